/* How the threads of a kernel are to be run as vectors: everything that code generation needs.
 *
 * A group of threads, a warp or several, runs as one masked vector. The kernel is cut into regions
 * wherever threads may have to wait. Within a region, blocks run in order, each for the lanes that
 * have reached it. Between regions there are two schedules:
 *
 *   lockstep  Every group of a team of blocks runs one region, then all go on to the next.
 *             A barrier costs nothing more, and values keep their shapes across it.
 *   free      Each thread has its own next region, and src/kernel_rt chooses who runs. This serves
 *             any program: locks, named barriers, recursion, warps that meet from two branches. */
#pragma once

#include "assembler/vectorize/shape.h"

enum { SIMT_LINE_BYTES = 64 }; /* of a CPU's cache */

typedef struct SimtOptions {
    CubinDim block;        /* zeros for generic code */
    uint32_t vector_lanes; /* 32-bit lanes in a register of the CPU */
    uint32_t vector_registers;
    bool is_observed; /* the checker or a debugger: plain memory layout, and every wait is the
                       * scheduler's
                       */
    bool follows_whole_barriers; /* the observer needs no scheduler for those */
} SimtOptions;

typedef struct BlockFacts {
    IrBlock *region;        /* its first block */
    uint32_t region_number; /* of a first block: its index in SimtKernel.regions */
    uint32_t last_split; /* 1 + the id of the latest branch before it that may send lanes past it */
    uint8_t join;   /* a Disagreement: who may arrive by different edges, or at different times */
    uint8_t absent; /* a Disagreement: who may be elsewhere while it runs */
    uint8_t branch; /* a Disagreement: who may leave by different edges */
} BlockFacts;

/* Where a value waits for a use that the region's own code does not lead to directly. */
typedef enum SlotHome { HOME_NONE, HOME_REGISTER, HOME_TEAM, HOME_FRAME } SlotHome;

typedef struct Slot {
    Shape shape;
    IrType type;
    SlotHome home;
    bool is_masked;  /* a write leaves idle lanes alone */
    uint32_t offset; /* in the group's frame */
    uint32_t id;
} Slot;

typedef struct ValueFacts {
    Shape shape;
    Shape likely;    /* specialised: what it would be if lanes never parted */
    uint16_t period; /* lanes this far apart hold the same: a power of two, at most the group */
    uint8_t recompute_cost; /* 0 unless it follows cheaply from the thread's place and parameters */
    bool is_used;
    bool is_fixed; /* it follows from the thread's number alone */
    const uint64_t *thread_values;
    uint32_t result_count; /* of those that RESULT reads */
    Slot *incoming;        /* a phi's, written on each edge */
    Slot *kept;            /* its latest value */
    Slot *held;            /* for each lane, its value when that lane last made it */
} ValueFacts;

typedef struct SimtKernel {
    Arena *arena;
    IrFunc *fn;
    SimtOptions options;
    Geometry geometry;
    bool is_free, polls;
    bool ignores_y, ignores_z; /* of its threads' places in the block */
    bool has_rows_of_blocks;   /* it reads blockIdx.y */
    bool shares_columns;       /* see CUBIN_KERNEL_SHARES_COLUMNS */
    bool has_region_functions; /* so nothing stays in a register from one region to the next */

    VEC(CubinObject) shared_objects;
    uint32_t shared_bytes, local_bytes, frame_bytes;
    uint8_t *zero_bits; /* see CubinKernel; or NULL */

    IrBlocks regions;    /* their first blocks, in the order in which they should run */
    BlockFacts *blocks;  /* by IrBlock.id */
    ValueFacts *values;  /* by IrInst.id */
    uint8_t *loop_exits; /* by IrLoop.id, a Disagreement: who may leave at different times */
    uint32_t slot_count;
    uint32_t *pending_masks; /* lockstep, by IrBlock.id: where the frame holds a region's lanes */
    uint32_t exchange;       /* free: where the frame holds published values */
} SimtKernel;

/* Places shared variables. This is all that a kernel's descriptor needs without its code. */
SimtKernel *simt_begin(Arena *arena, IrFunc *fn, uint32_t local_bytes, SimtOptions options);
/* Needs a kernel in SSA form, without calls. Rewrites it. */
void simt_plan(SimtKernel *kernel);
void simt_print(Text *out, const SimtKernel *kernel);
/* A note that tells the user how the kernel is scheduled. */
void simt_explain(Diag *diag, const SimtKernel *kernel);

/* How a value gets to a block that uses it. A phi uses its operand in the predecessor. */
typedef enum Route { ROUTE_DIRECT, ROUTE_RECOMPUTED, ROUTE_KEPT, ROUTE_HELD } Route;

Route simt_route(const SimtKernel *kernel, const IrInst *value, const IrBlock *at);
Shape simt_shape_at(const SimtKernel *kernel, const IrInst *value, const IrBlock *at);

/* Whether it is an addition, or an OR that might as well be one. */
bool simt_is_sum(const SimtKernel *kernel, const IrInst *inst);

/* Whether a lane can make it with one plain or locked instruction. */
bool simt_is_simple_atomic(const IrInst *inst);
bool simt_runs_lane_by_lane(const SimtKernel *kernel, const IrLoop *loop);

/* Needs its operands' facts. */
bool simt_is_fixed(const SimtKernel *kernel, const IrInst *inst);
/* What a fixed value is in each thread of the block; NULL for any other value. */
const uint64_t *simt_thread_values(const SimtKernel *kernel, const IrInst *value);

static inline bool simt_is_specialised(const SimtKernel *kernel)
{
    return kernel->options.block.x != 0;
}

static inline uint32_t simt_block_threads(const SimtKernel *kernel)
{
    return kernel->options.block.x * kernel->options.block.y * kernel->options.block.z;
}

/* Going there finishes a thread, so it needs no code. */
static inline bool simt_is_end(const IrBlock *block)
{
    return block->first->op == IR_EXIT && block->id != 0;
}
