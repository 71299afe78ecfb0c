/* Waiting for the work of whole contexts. */
#pragma once

#include "driver/cpu/core/context.h"

/* Waits for every stream, and delivers what kernels printed. Returns the sticky error. */
CUresult context_wait(Context *context);
/* The same, before its memory goes, and for the work of other contexts that borrows from it. */
CUresult context_wait_to_free(Context *context);
/* Waits for the work that may use memory of that device and owner. Memory with no owner is all its
 * device's contexts', and memory with no device is everyone's. */
void contexts_wait_for_users(const Device *device, const Context *owner);

/* What the end of any wait does: gives back pools' memory, and delivers what kernels printed. */
void wait_settle(void);
