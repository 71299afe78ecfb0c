/* What malloc and free in kernels draw on. Any thread may call these. */
#pragma once

#include "base/util.h"

typedef struct DeviceHeap DeviceHeap;

/* Over those device addresses. NULL if there is no memory. */
DeviceHeap *heap_create(uint64_t start, uint64_t size);
/* Takes NULL too. */
void heap_destroy(DeviceHeap *heap);

/* 0 if there is no room. */
uint64_t heap_take(DeviceHeap *heap, uint64_t size);
/* False unless a piece starts there. */
bool heap_give_back(DeviceHeap *heap, uint64_t address);
