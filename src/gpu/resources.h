/* The registers and stack that NVIDIA's assembler is likely to give a kernel. */
#pragma once

#include "gpu/listing.h"

typedef struct GpuResources {
    uint32_t registers;
    uint32_t stack_bytes; /* arrays and spills, without any recursion */
} GpuResources;

GpuResources gpu_estimate_resources(const GpuListing *listing, const GpuCard *card);
