/* The addresses that allocation nodes use. An extent costs nothing until a launch occupies it. Once
 * vacated it keeps its pages for the next launch, but only while all extents together hold little
 * more than the most that was ever in use at once. */
#pragma once

#include "driver/cpu/core/context.h"
#include "driver/cpu/sched/queue.h"

typedef struct Extent Extent;

/* It is a handle, which the caller releases. */
CUresult extent_create(Device *device, size_t size, Extent **result);
CUdeviceptr extent_address(const Extent *extent);
/* Whether an allocation of this size fits, and wastes little. */
bool extent_suits(const Extent *extent, size_t size);

/* For the work that enters the queue from now on. */
CUresult extent_occupy(Extent *extent, Queue *queue);
void extent_vacate(Extent *extent, Point after_last_use);
