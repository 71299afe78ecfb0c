/* Runs one block of a kernel that has regions, with independent thread scheduling.
 * (Lockstep kernels need none of this: call their run_blocks.) */
#pragma once

#include <stdbool.h>

#include "format/cubin/cubin.h"

/* The x, y and z of the one at `index` among things of that extent. */
static inline CubinDim dim_at(CubinDim extent, uint64_t index)
{
    if (index < extent.x)
        return (CubinDim){(uint32_t)index, 0, 0};
    uint64_t row = index / extent.x;
    return (CubinDim){(uint32_t)(index % extent.x), (uint32_t)(row % extent.y),
                      (uint32_t)(row / extent.y)};
}

/* Lanes of one warp that are at the same place. */
typedef struct ExecPath {
    uint32_t region, mask;
    uint32_t arg; /* of a wait: see CubinWait */
} ExecPath;

typedef struct ExecPaths {
    uint32_t count;
    ExecPath items[WARP_SIZE];
} ExecPaths;

/* It rings when those bits of a word no longer have that value. */
typedef struct ExecAlarm {
    const uint64_t *word; /* NULL for none */
    uint64_t bits, value;
} ExecAlarm;

typedef struct ExecWarp {
    uint32_t alive;
    uint32_t signed_in;                     /* a bit for the barrier that has counted this warp */
    uint32_t at_cluster_barrier;            /* lanes that have arrived in its current phase */
    uint32_t polled_mask, polls, reprieves; /* who last went round a polling loop, and how often */
    uint32_t holds;                         /* times that pollers have kept the rest waiting */
    uint64_t held_state;                    /* a hash of its frame, at one of those times */
    bool is_spinning;                       /* that hash has stopped changing */
    bool is_sleepy;                         /* its latest region has called exec_sleep */
    ExecAlarm alarm;                        /* for the lanes that rest */
    ExecPaths ready;                        /* by descending region */
    ExecPaths resting;                      /* pollers that have given way to others */
    ExecPaths at_warp_sync, at_barrier;
} ExecWarp;

typedef struct ExecBarrier {
    uint32_t arrived;  /* threads */
    uint32_t expected; /* threads; 0 for all that are alive */
} ExecBarrier;

typedef struct ExecBlock ExecBlock;

/* Told of each synchronisation just before the waiting lanes go on. Either may be NULL. */
typedef struct ExecObserver {
    void (*barrier)(ExecBlock *block, uint32_t number);
    void (*warp_sync)(ExecBlock *block, uint32_t warp, uint32_t members, uint32_t present);
} ExecObserver;

struct ExecBlock {
    /* Set by the caller, before exec_begin. */
    const CubinKernel *kernel;
    CubinContext *context;
    const ExecObserver *observer; /* or NULL */
    uint64_t shuffle;             /* a seed for the order of warps; 0 for ascending */
    /* As before compute capability 7.0: while lanes go round a loop, the rest of their warp waits.
     * The caller may clear this whenever the block has given way. */
    bool holds_warps;

    uint32_t warp_count, warps_alive, threads_alive;
    ExecBarrier barriers[CUBIN_ALL_BARRIERS];
    ExecWarp warps[CUBIN_MAX_BLOCK_THREADS / WARP_SIZE];
};

typedef enum ExecStatus {
    EXEC_DONE,
    EXEC_POLLING,  /* it is waiting in a loop: let other blocks run, then resume it */
    EXEC_DEADLOCK, /* every thread waits at a barrier that cannot complete */
} ExecStatus;

void exec_begin(ExecBlock *block, CubinDim index);
/* Takes over some lanes of context->warp from lockstep code, to go on at a region. Lanes that are
 * never taken over have finished. Then call exec_resume. */
void exec_take_over(ExecBlock *block, uint32_t region, uint32_t mask);
/* May be called on any worker. A fault leaves through the driver's service or signal handler. */
ExecStatus exec_resume(ExecBlock *block);
/* For a service. If the running lanes now go round a polling loop, they sleep until those bits of a
 * word in shared memory change, or until the block has nothing else to do. */
void exec_sleep(ExecBlock *block, const uint64_t *word, uint64_t bits);
/* After EXEC_POLLING: whether some lanes are held up by others that make no progress of their own.
 * Those may be waiting for them. */
bool exec_is_held_by_spinning(const ExecBlock *block);
