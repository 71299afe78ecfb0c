/* What the checker keeps for a running kernel, and for each of its blocks. */
#pragma once

#include "format/cubin/check_hooks.h"
#include "tools/check/layer/task.h"

enum { MOST_WARPS = CUBIN_MAX_BLOCK_THREADS / WARP_SIZE };

typedef struct Async Async;
typedef struct Block Block;
typedef struct Cluster Cluster;

/* One of the accesses in a kernel's code. */
typedef struct Spot {
    uint32_t site;
    bool steers, is_pretest;
    bool has_warned; /* of being a pretest */
    bool is_bulk_store;
} Spot;

struct Launch {
    Task *task;
    const CubinKernel *kernel;
    CubinDim extent, shape;
    uint32_t shared_bytes, local_bytes; /* of a block, of a thread */
    unsigned block_shift;               /* where a stamp has its block */
    bool polls;
    atomic_bool has_reported_fault; /* the one that is about to end it */

    Lock lock;
    bool is_announced; /* `traits` and `spots` are set, by the first CHECK_BEGIN */
    HookKernel traits;
    Spot *spots;
    Block *blocks; /* running or spare */
    Cluster *clusters;
    _Atomic(_Atomic uint64_t *) proxy_fence_times; /* proxy.c's own */

    /* What flags carry from thread to thread. The lock is held across each access to one. */
    Lock flag_lock;
    Arena flag_arena;
    Map flags;
    _Atomic uint32_t unfenced_lock_site; /* where a lock was taken with no fence to suit; or 0 */
    atomic_bool polls_host;              /* it tests a flag that the host can write */
};

typedef enum Area { AREA_NONE, AREA_GLOBAL, AREA_SHARED, AREA_LOCAL, AREA_PARAM } Area;

/* The object that an access is meant for. Each spot remembers its last. */
typedef struct Target {
    uint64_t root, root_span; /* the roots that lead to it */
    uint64_t start, size;
    uint64_t thread_stride; /* local memory: `root` and `start` are thread 0's */
    Area area;
    bool is_defined; /* shared memory: all of it, as of that era and that barrier */
    uint64_t era, reviewed_at;
    Use *use;                    /* global memory */
    const CubinObject *variable; /* shared and local memory; NULL for the whole of either */
    Block *peer;                 /* shared memory of another block in the cluster */
} Target;

/* See permits.h. */
typedef struct Permits {
    HookPermit *by_spot;
    uint16_t *granted; /* the spots that have one */
    uint32_t granted_count;
} Permits;

/* What threads know of others' accesses, beyond their own block's barriers. */
typedef struct Knowledge {
    Clock *acquired;
    Clock *released[2]; /* what a flag would now carry: within the block, and beyond it */
    Clock *awaiting[2]; /* what a lock has brought, for the next fence of that scope to acquire */
} Knowledge;

/* A zero that a lane has replaced by compare-and-swap or exchange. It is a lock if the lane later
 * puts zero back. The arrays are by scope, as in Knowledge. */
typedef struct Claim {
    uint64_t address;
    uint32_t lane, site;
    uint32_t fences[2];
    bool has_early_access[2]; /* before the first fence */
} Claim;

/* Lanes that met from two places in the code. Those at the later may just have skipped the earlier.
 */
typedef struct Shortcut {
    uint32_t lanes, region; /* the later */
    uint32_t site, caller;  /* the earlier, and a lane that was there */
} Shortcut;

/* Times are the block's. */
typedef struct Warp {
    uint64_t synced_at;           /* the last __syncwarp of all its lanes */
    uint64_t met_at;              /* the last warp operation of any kind */
    uint64_t (*pairs)[WARP_SIZE]; /* [a][b]: lane a has synchronised with lane b's time */
    bool has_pairs;
    Knowledge knowledge;

    uint32_t site, poll_site; /* of its latest access, and of the latest that tested a flag */
    HookSyncPoint sync_point;
    uint32_t syncing_lanes;  /* those that wait at a __syncwarp */
    uint32_t offering_lanes; /* those whose entry of `offered` is not 0 */
    uint32_t bypassing_lanes, bypass_site;
    uint64_t bypassed;
    Shortcut shortcut;
    Claim claim;
    uint32_t callers[1 << HOOK_OPERATION_BITS]; /* the lanes that wait, by their operation */
    uint32_t last_offering;                     /* as of each lane's last synchronisation point */
    uint32_t offered[WARP_SIZE];                /* shadows of values to be shuffled */
    uint32_t last_offered[WARP_SIZE];
    uint32_t company[WARP_SIZE]; /* the lanes that were at that synchronisation point */
} Warp;

struct Block {
    Launch *launch;
    CubinContext *context;
    Block *next;
    atomic_bool is_running;
    bool may_move; /* to another context: it ran code that gives way to other blocks */
    uint64_t shared_start, local_start; /* device addresses */
    Target *targets;                    /* by spot; NULL until the launch is announced */
    Permits permits;
    uint8_t *shared_shadow, *local_shadow;
    Stamp *shared_stamps;
    size_t shared_words;
    uint64_t shared_era, first_era; /* a new one begins whenever shared memory loses definedness */
    Cluster *cluster;               /* or NULL */
    uint32_t rank;
    Async *async; /* or NULL */

    /* The rest starts afresh for each block. */
    Stamp base; /* its number, where a stamp has it */
    uint64_t now, barrier_at;
    bool is_exhausted; /* its time no longer fits a stamp */
    bool has_knowledge;
    bool has_wild_address; /* an address was computed from an undefined value */
    bool has_changed_memory;
    uint32_t loose_barriers; /* a bit for each number */
    HookSyncPoint barrier;
    uint32_t bad_accesses;
    _Atomic uint64_t polled_ns;
    Knowledge arrivals[CUBIN_ALL_BARRIERS];
    uint32_t warp_count;
    Warp warps[];
};

/* Needs the launch's lock. */
#define FOR_EACH_RUNNING_BLOCK(block, launch)                               \
    for (const Block *block = (launch)->blocks; block; block = block->next) \
        if (block->is_running)

static inline Spot *launch_spot(const Launch *launch, Stamp stamp)
{
    return &launch->spots[stamp >> STAMP_SPOT_SHIFT & HOOK_LAST_SPOT];
}

static inline Block *block_of(const CubinContext *context)
{
    return tool_block(context)->note;
}

static inline Warp *block_warp(Block *block)
{
    return &block->warps[block->context->warp];
}

static inline uint32_t block_thread(const Block *block, uint32_t lane)
{
    return block->context->warp * WARP_SIZE + lane;
}

static inline Place block_place(const Block *block, uint32_t site)
{
    return place_on_device(block->launch->task->lines, site);
}

/* For a block that is ending: whether a fault has cut it short. */
static inline bool block_is_abandoned(const Block *block)
{
    const ToolBlock *tool = tool_block(block->context);
    return block->launch->has_reported_fault ||
           (!tool->kernel->run_blocks && tool->scheduler->warps_alive);
}

/* About the access or hook that is running. */
static inline Topic block_topic(const Block *block, CheckKind kind)
{
    return (Topic){kind, .place = block_place(block, block->context->site),
                   .order = block->launch->task->order};
}

Culprit block_culprit(const Block *block, uint32_t thread);
/* Ends a finding in a kernel. */
void block_end_finding(const Block *block, Draft *draft, const char *help);

/* Prepares a task for a kernel's launch, and guards what its arguments point to. */
void launch_prepare(Task *task, const Work *work);
void launch_guard_arguments(const Task *task, const Work *work);
void launch_end(Task *task);
/* The history of an object that the kernel may write. */
void launch_keep_history(Launch *launch, Use *use);

/* For CpuTool. */
void launch_begin_block(CubinContext *context);
void launch_end_block(CubinContext *context);
CubinService launch_announce;
