/* A launch in progress, and the block contexts in which its blocks run. */
#pragma once

#include "driver/cpu/launch/fault.h"
#include "driver/cpu/launch/parking.h"
#include "driver/cpu/module/module.h"
#include "driver/cpu/sched/signals.h"
#include "driver/cpu/sched/stream.h"
#include "driver/tool.h"
#include "format/cubin/services.h"
#include "kernel_rt/block.h"
#include "kernel_rt/print.h"

typedef struct BlockContext BlockContext;
typedef struct Cluster Cluster;

struct Grid {
    Op op; /* op.note is the tool's */
    CubinLaunch launch;
    Context *context;
    Function *function;
    Code *shaped;               /* the record of this block shape */
    const CubinKernel *generic; /* what runs unless that has better */
    uint64_t block_count;
    uint64_t cluster_count; /* without clusters, each block counts as one */
    uint64_t peers;         /* the context's, at the launch */
    bool cooperative;
    bool bounds_shared;      /* an overrun of shared memory faults */
    bool has_dynamic_shared; /* its kernel declares some, whatever size the launch gave */
    bool aligns_shared;      /* to more than CUBIN_SHARED_ALIGNMENT */
    bool is_swizzled;        /* settled at the launch, as the code may change midway */
    CUdeviceptr workspace;   /* of grid synchronisation */
    uint64_t shuffle;        /* a seed for its order; 0 for ascending */
    char before_shared[64];  /* keeps what the workers write out of the lines that kernels read */
    _Atomic uint64_t next_block;
    _Atomic uint64_t batch;                      /* how many blocks make a step */
    _Atomic uint64_t busy_ns;                    /* of all workers */
    _Atomic uint64_t stepped_at_ns, patience_ns; /* if it traps: see is_stalled */
    Parking parking;
    char after_shared[48];
    _Alignas(16) char params[];
};

/* A stretch of memory in the scratch zone, with unmapped addresses on either side. */
typedef struct Scratch {
    char *bytes;
    size_t size;
    struct Range *range;
} Scratch;

/* Memory that pointers_resolve has found a launch may use. */
typedef struct Reachable {
    uint64_t start, size;
    bool is_writable;
} Reachable;

enum { REACHABLE_KEPT = 8 };

/* Asynchronous copies that have not been made yet: see deferred.c. */
typedef struct DeferredList {
    struct Deferred *items; /* from malloc */
    size_t count, capacity;
} DeferredList;

/* All that one block needs. */
struct BlockContext {
    CubinContext context; /* first, so that services can find the rest */
    ToolBlock tool;       /* context.owner points here */
    Grid *grid;
    const CubinKernel *kernel; /* the code that is running */
    bool is_specialised;
    bool is_watched;        /* between the tool's block_began and block_ended */
    struct DryRun *dry_run; /* while it runs again to place a fault, and so must have no effects */

    Catcher catcher;
    Fault fault;
    uint64_t first_suspect, suspect_count; /* the blocks that a dry run must try, if it is known */
    Scratch shared, local, frames;
    Scratch shared_slots; /* for coarsened blocks that have dynamic shared memory */
    bool has_canary;      /* after its shared memory */
    uint32_t shared_gap;  /* bytes between the two, or before the guard page, for alignment */
    Cluster *cluster;     /* that this block is in, if that has several */
    Cluster *hosted;      /* whose turns are taken in this context's name; kept for the next */
    struct LateProducts *products; /* one for each warp; or NULL */
    DeferredList deferred;
    Reachable reachable[REACHABLE_KEPT];
    uint32_t reachable_count; /* that have been found; the latest are kept */
    uint64_t spinning_since_ns;
    PrintBuffer printed;
    Parked parked;
    BlockContext *next;
    ExecBlock scheduler;
};

/* For a service. */
static inline BlockContext *block_context_of(const CubinContext *context)
{
    return (BlockContext *)context;
}

static inline uint32_t grid_block_threads(const Grid *grid)
{
    return grid->launch.block.x * grid->launch.block.y * grid->launch.block.z;
}

static inline bool grid_has_clusters(const Grid *grid)
{
    return grid->cluster_count != grid->block_count;
}

/* Sets the operation's class and its width, and the state of its scheduling. */
void grid_prepare(Grid *grid);

/* NULL if there is no memory. */
BlockContext *block_context_take(void);
void block_context_give_back(BlockContext *block);

/* Each of these catches faults. After one, the context has its error and the blocks are over. */

/* Runs blocks that wait for nothing outside themselves, to their end. */
void block_context_run(BlockContext *block, Grid *grid, const CubinKernel *kernel, uint64_t first,
                       uint64_t count);
/* Starts a block that may, or goes on with it. True once it is over. */
bool block_context_begin(BlockContext *block, Grid *grid, const CubinKernel *kernel,
                         uint64_t index);
bool block_context_resume(BlockContext *block);
/* For a kernel that has both schedules. Returns how many of the blocks are over. If that is not
 * all, the next has left lockstep and must be resumed, and the rest have not begun. */
uint64_t block_context_try_lockstep(BlockContext *block, Grid *grid, const CubinKernel *kernel,
                                    uint64_t first, uint64_t count);
/* For a block that has begun, and will not be resumed. */
void block_context_abandon(BlockContext *block);

/* False if there is no room. What it held is lost if it must grow. */
bool scratch_reserve(Scratch *scratch, size_t size);
/* Likewise for slots that lie CUBIN_CLUSTER_STRIDE apart, with unmapped addresses between them. */
enum { SCRATCH_SLOT_BYTES = 512 << 10 };
bool scratch_reserve_slots(Scratch *scratch, uint32_t count);
void scratch_release(Scratch *scratch);
/* Takes addresses for `count` stretches, CUBIN_CLUSTER_STRIDE apart. Release each before the row.
 */
bool scratch_reserve_row(Scratch *row, uint32_t count);
/* Maps one of them, with room for any block's shared memory. */
bool scratch_map_in_row(Scratch *scratch, const Scratch *row, uint32_t index);

/* The table for CubinLaunch.services. A service that nobody has installed says so, and faults. */
CubinService *const *services_table(void);
