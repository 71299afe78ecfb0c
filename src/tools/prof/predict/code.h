/* What the model knows of a kernel before it runs. */
#pragma once

#include "gpu/resources.h"
#include "tools/prof/model/activity.h"

typedef struct CodeLine {
    Name file;
    uint32_t number;
} CodeLine;

typedef struct KernelCode {
    const GpuCard *card;
    const GpuListing *listing;
    GpuResources resources;
    CodeLine *lines; /* by operation; for the caller to fill in */
    /* The listing's blocks have numbers in this range of their module's. */
    uint32_t first_number, number_count;
    uint32_t *block_indices; /* by number, from the first */
    uint32_t *rough_cycles;  /* by block: good enough to tell which warp takes longest */
    bool has_loops, has_barriers, has_atomics;
} KernelCode;

KernelCode *kernel_code_new(const GpuListing *listing, const GpuCard *card);

static inline uint32_t kernel_code_block(const KernelCode *code, uint32_t number)
{
    return code->block_indices[number - code->first_number];
}
