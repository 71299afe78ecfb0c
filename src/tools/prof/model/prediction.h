/* What the model says of one launch. */
#pragma once

#include "tools/prof/model/activity.h"

/* What may limit a kernel: id, its key in a trace, its name in reports, and what to do about it.
 * The first eleven are the units of gpu/card.h, in the same order. */
/* clang-format off */
#define LIMITS(X)                                                                                  \
    X(ISSUE, "issue", "instruction issue",                                                         \
      "Run fewer instructions: give each thread more elements, so that they share its indexing.")  \
    X(FLOAT, "float", "float arithmetic",                                                          \
      "The float units are busy. Only less arithmetic, or tensor cores for a matrix product, will help.") \
    X(INTEGER, "logic", "logic and comparisons",                                                   \
      "Simplify the indexing and the conditions, and move them out of inner loops.")               \
    X(MULTIPLY, "multiply", "integer multiplication",                                              \
      "Step a pointer instead of multiplying an index, and keep indices in 32 bits.")              \
    X(HALF, "half", "half-precision arithmetic",                                                   \
      "Work on pairs with half2, or use tensor cores for a matrix product.")                       \
    X(DOUBLE, "double", "double arithmetic",                                                       \
      "Use floats where they are exact enough, and write their literals as 1.0f.")                 \
    X(SPECIAL, "special", "special functions",                                                     \
      "Take fewer roots, divisions and conversions: multiply by a reciprocal that is computed once.") \
    X(TENSOR, "tensor", "tensor cores", "The tensor cores are busy, which is as it should be.")    \
    X(TEXTURE, "texture", "texture units", "Fetch fewer, wider texels.")                           \
    X(BARRIER, "barrier", "barriers", "Do more between barriers, and let each warp finish with shuffles.") \
    X(L1, "l1", "L1 cache and shared memory",                                                      \
      "Load less for each result: let each thread compute several results from values in registers.") \
    X(L2, "l2", "L2 cache bandwidth",                                                              \
      "Coalesce the accesses, and keep what a block reads more than once in shared memory.")       \
    X(DRAM, "dram", "memory bandwidth",                                                            \
      "Move fewer bytes: use all of each sector, join kernels that pass over the same data, or use narrower types.") \
    X(ATOMICS, "atomics", "atomics on one address",                                                \
      "Combine values in a warp or a block first, and let one thread make the atomic.")            \
    X(BLOCKS, "blocks", "the rate at which blocks start",                                          \
      "Launch fewer blocks, with more threads or more work in each.")                              \
    X(LATENCY, "latency", "latency",                                                               \
      "Warps wait more than they work. Keep more of them resident, or give each thread several independent loads.")
/* clang-format on */

#define AS_LIMIT(id, ...) LIMIT_##id,
typedef enum Limit { LIMITS(AS_LIMIT) LIMIT_COUNT } Limit;
#undef AS_LIMIT

typedef struct LimitInfo {
    const char *key, *name, *advice;
} LimitInfo;

extern const LimitInfo limit_info[LIMIT_COUNT];

/* The members of a Prediction that are plain numbers. A trace has them under these names. */
/* clang-format off */
#define PREDICTION_FIGURES(X)                                                                  \
    X(ns) X(blocks) X(threads) X(registers) X(stack_bytes) X(static_shared) X(dynamic_shared)  \
    /* Blocks that fit a multiprocessor: in all, and by each resource. */                      \
    X(resident) X(by_slots) X(by_warps) X(by_registers) X(by_shared)                           \
    X(occupancy) X(achieved_occupancy) /* shares of 1 */                                       \
    X(waves)                                                                                   \
    X(instructions) /* of warps */                                                             \
    X(single_flops) X(double_flops) X(half_flops) X(tensor_flops)                              \
    X(l1_read_bytes) X(l2_read_bytes) X(l2_write_bytes) X(dram_read_bytes) X(dram_write_bytes) \
    X(mended_ns)  /* with the worst line mended; 0 if mending no line would gain much */       \
    X(line_share) /* the worst line's part of what limits the kernel */
/* clang-format on */

typedef struct Prediction {
#define AS_FIGURE(name) double name;
    PREDICTION_FIGURES(AS_FIGURE)
#undef AS_FIGURE
    double limit_ns[LIMIT_COUNT]; /* the time if nothing else limited it */
    Name file;                    /* of the worst line */
    uint32_t line;
    uint32_t grid[3], block[3];
    uint32_t context, stream;
} Prediction;

Limit prediction_limit(const Prediction *prediction);
