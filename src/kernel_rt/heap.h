/* malloc and free in kernels, from a heap of the size that the context's limit gives. */
#pragma once

#include "driver/cpu/core/context.h"
#include "format/cubin/cubin.h"

CubinService service_malloc, service_free;

void device_heap_destroy(Context *context);
