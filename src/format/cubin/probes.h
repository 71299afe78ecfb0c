/* What code with CUBIN_HOOKS_PREDICT records, besides the counters of counters.h.
 *
 * Each warp counts its visits to each of the PTX's blocks, inline. It calls C for a visit or an
 * access only if its bit is set in the block's `traced_warps`, or if the access may touch one of
 * the cache lines that are sampled. */
#pragma once

#include "format/cubin/cubin.h"

typedef struct CubinProbe {
    uint64_t visits[WARP_SIZE]; /* by warp */
    uint32_t traced_warps;
} CubinProbe;

/* It ends where CubinContext.counters begins. */
typedef struct CubinProbes {
    CubinProbe *blocks;           /* numbered as in ptx/blocks.h */
    uint64_t progress[WARP_SIZE]; /* by warp: its visits to all blocks */
} CubinProbes;

/* When else an access calls C. */
typedef enum CubinProbeRule {
    CUBIN_PROBE_IF_TRACED,
    CUBIN_PROBE_IF_SAMPLED,
    CUBIN_PROBE_ALWAYS,
} CubinProbeRule;

/* The `imm` of PROBE_VISIT and PROBE_ACCESS. */
typedef union CubinProbeSite {
    struct {
        uint64_t block : 32;
        uint64_t place : 30; /* of the instruction, in its block */
        uint64_t rule : 2;
    };
    uint64_t imm;
} CubinProbeSite;

/* One line in 256 is sampled. Multiplying by the golden ratio spreads those evenly along any
 * stride. */
enum { CUBIN_LINE_BITS = 7, CUBIN_SAMPLED_HASHES = 1 << 24 };
#define CUBIN_LINE_MULTIPLIER 0x9e3779b1U

/* A line is sampled if this is below CUBIN_SAMPLED_HASHES. */
static inline uint32_t cubin_line_hash(uint64_t address)
{
    return ((uint32_t)address >> CUBIN_LINE_BITS) * CUBIN_LINE_MULTIPLIER;
}
