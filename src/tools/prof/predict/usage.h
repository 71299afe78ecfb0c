/* How much of each part of a GPU some operations use, summed over a launch. */
#pragma once

#include "tools/prof/predict/observe.h"

typedef enum Use {
    /* First come the GpuPipes, in instructions of a warp; for GPU_L1, in cycles. */
    USE_L1_READS = GPU_PIPE_COUNT, /* in sectors, as are the next eight */
    USE_L2_READS,
    USE_L2_WRITES,
    USE_L2_ATOMICS,
    USE_DRAM_READS,
    USE_DRAM_WRITES,
    /* A request for part of a line costs more than its sectors: so many more. */
    USE_L2_READ_WASTE,
    USE_L2_WRITE_WASTE,
    USE_DRAM_WASTE,
    USE_L2_REQUESTS,   /* each is for one line */
    USE_ATOMIC_CYCLES, /* of the busiest slice of the L2 cache */
    USE_COUNT,
} Use;

typedef struct Usage {
    double of[USE_COUNT];
} Usage;

typedef struct OpUsage {
    Usage actual;
    Usage ideal;      /* with its addresses in the best order, and nothing contended */
    double far_share; /* of its requests to the L2 cache: those that wait for memory */
} OpUsage;

/* l1.c: plays the traces through one multiprocessor's L1 cache, and marks the accesses that miss.
 * Adds the use of that cache, and the traffic that leaves it, to each operation's. */
void model_l1(Observation *observation, OpUsage *ops);

/* l2.c: the L2 cache of one device, which lasts from one launch to the next. */
typedef struct L2Cache L2Cache;

L2Cache *l2_new(Arena *arena, const GpuCard *card);
void l2_empty(L2Cache *cache);
/* Adds the traffic with memory to each operation's. */
void l2_run_launch(L2Cache *cache, Observation *observation, OpUsage *ops);
/* For a copy or a fill. Returns the bytes that go to or come from memory. */
double l2_run_range(L2Cache *cache, uint64_t address, uint64_t bytes, bool writes);

/* latency.c: the cycles that a block's slowest warp takes if it never waits for another warp's
 * turn, averaged over the blocks. `by_op` receives each operation's part in the longest waits. */
double model_latency(Observation *observation, const OpUsage *ops, double *by_op);
