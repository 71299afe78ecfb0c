/* What one warp's access asks of a multiprocessor's L1 cache or shared memory. */
#pragma once

#include "format/cubin/probes.h"
#include "gpu/listing.h"

enum { LINE_BYTES = 1 << CUBIN_LINE_BITS, SECTOR_BYTES = 32, LINE_SECTORS = 4 };

typedef struct LineUse {
    uint64_t line;
    uint32_t words;                /* a bit for each */
    uint8_t repeats[LINE_SECTORS]; /* in each sector, the most lanes that use one word */
} LineUse;

typedef struct Request {
    GpuSpace space;         /* never GPU_GENERIC */
    uint32_t passes;        /* cycles of the L1 cache */
    uint32_t fewest_passes; /* with the best layout */
    uint32_t line_count;
    LineUse lines[WARP_SIZE];
} Request;

/* `owner` tells apart the warps of one multiprocessor, which each have their own local memory. */
void request_describe(Request *request, const GpuOp *op, GpuSpace space, uint32_t mask,
                      const uint64_t *addresses, uint32_t owner);
/* Only the lines, for global memory or an image. */
void request_find_lines(Request *request, const GpuOp *op, uint32_t mask,
                        const uint64_t *addresses);

/* The words of a line that so many bytes at an address cover. */
static inline uint32_t words_at(uint64_t address, uint32_t bytes)
{
    return (uint32_t)(low_bits((unsigned)div_round_up(bytes, 4)) << address % LINE_BYTES / 4);
}

/* A bit for each sector that has any of the words. */
static inline uint32_t sectors_of(uint32_t words)
{
    return !!(words & 0xff) | !!(words & 0xff00) << 1 | !!(words & 0xff0000) << 2 |
           !!(words & 0xff000000) << 3;
}

static inline uint32_t count_bits(uint32_t bits)
{
    return (uint32_t)__builtin_popcount(bits);
}
