/* Watches one launch as it runs on the CPU. Three things are gathered:
 *
 *   - from every block, how often each warp visits each part of the code, and every atomic;
 *   - from every block, the accesses to a sample of the cache lines, for the model of the L2 cache;
 *   - from the blocks that one multiprocessor would run, a trace of each warp.
 *
 * None of it depends on the order in which the CPU runs the blocks. */
#pragma once

#include "base/sync.h"
#include "tools/prof/predict/code.h"
#include "tools/prof/predict/request.h"

typedef struct LaunchShape {
    uint64_t blocks;
    uint32_t threads, shared_bytes;
} LaunchShape;

/* A word of a warp's trace. An access is followed by an AccessWord, and a LineWord for each line.
 */
typedef union TraceWord {
    struct {
        uint32_t is_access : 1;
        uint32_t misses : 1; /* set by the model of the L1 cache: the warp waits for the L2 */
        uint32_t index : 30; /* of a block or an operation */
    } event;
    struct {
        uint32_t space : 4, line_count : 6, fewest_passes : 6, passes : 16;
    } access;
    struct {
        uint32_t sectors : 4, tag : 28;
    } line;
} TraceWord;

typedef struct WarpTrace {
    VEC(TraceWord) words;
    uint32_t events;
} WarpTrace;

typedef struct TracedBlock {
    Arena arena;
    WarpTrace warps[WARP_SIZE];
} TracedBlock;

/* What a warp did to a sampled line. */
typedef struct LineEvent {
    uint64_t line;
    uint64_t time; /* in an order like the GPU's */
    uint32_t op, warp;
    uint32_t read_words, written_words;
} LineEvent;

typedef struct LineEvents {
    LineEvent *items; /* from malloc */
    size_t count, capacity;
} LineEvents;

enum { GRID_SLICES = 32, ATOMIC_BUCKETS = 1024, TICKS_PER_CYCLE = 100 };

/* Consecutive blocks of the grid: the rough cycles of their slowest warps. */
typedef struct Slice {
    uint64_t sum, longest;
} Slice;

/* Sums over the grid. */
typedef struct Visits {
    uint64_t *of_all, *of_slowest; /* warps, by block of the listing */
    /* The time of atomics, by a hash of their address and by operation; NULL if there are none. */
    uint64_t *slice_ticks, *op_ticks;
    Slice slices[GRID_SLICES];
} Visits;

typedef struct Observer Observer;

typedef struct Observation {
    Arena arena;
    const KernelCode *code;
    LaunchShape shape;
    GpuOccupancy occupancy;
    uint32_t warps;    /* in a block */
    uint32_t resident; /* blocks on the multiprocessor that is traced */
    uint64_t waves;
    uint32_t traced_waves;
    TracedBlock *traced; /* `resident` for each of those waves */
    Visits visits;       /* complete after observation_end */

    Lock lock; /* for the arena and the rest */
    Observer *observers;
    LineEvents events;
    _Atomic uint32_t sampled_hashes; /* falls if there are too many events */
} Observation;

Observation *observation_begin(const KernelCode *code, LaunchShape shape);
/* After the last block. */
void observation_end(Observation *observation);
size_t observation_bytes(const Observation *observation);
void observation_free(Observation *observation);

/* One for each context that runs blocks, which only one thread uses at a time. */
Observer *observer_new(Observation *observation, CubinProbes *probes);
void observer_begin_block(Observer *observer, uint64_t index);
void observer_end_block(Observer *observer);
void observer_visit(Observer *observer, uint32_t warp, CubinProbeSite site);
/* `space` is where the addresses lie, if they are generic. */
void observer_access(Observer *observer, uint32_t warp, CubinProbeSite site, uint32_t mask,
                     const uint64_t *addresses, GpuSpace generic_space);
