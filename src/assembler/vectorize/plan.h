/* How the threads of a kernel are to be run as vectors: everything that code generation needs.
 *
 * A group of threads, a warp or several, runs as one masked vector. The kernel is cut into regions
 * wherever threads may have to wait. Within a region, blocks run in order, each for the lanes that
 * have reached it. Between regions there are two schedules:
 *
 *   lockstep     Every group of a coarse block (neighbouring blocks that are run as one) runs one
 *                region, then all go on to the next. A barrier costs nothing more, and values
 *                keep their shapes across it.
 *   independent  Each thread has its own next region, and src/kernel_rt chooses who runs. This
 *                serves any program: locks, named barriers, recursion, warps that meet from two
 *                branches.
 *
 * A kernel whose loops may wait for other threads has both: see speculate.c. */
#pragma once

#include "assembler/ir/verify.h"
#include "assembler/vectorize/shape.h"

enum { VECT_LINE_BYTES = 64 }; /* of a CPU's cache */

typedef struct VectOptions {
    CubinDim block;        /* zeros for generic code */
    uint32_t vector_lanes; /* 32-bit lanes in a register of the CPU */
    uint32_t vector_registers;
    bool is_observed; /* the checker or a debugger: plain memory layout, and every wait is the
                       * scheduler's
                       */
    bool follows_whole_barriers; /* the observer needs no scheduler for those */
    CubinCpu cpu;
    Diag *explanation; /* receives notes for the user; or NULL */
} VectOptions;

typedef struct BlockFacts {
    IrBlock *region;        /* its first block */
    uint32_t region_number; /* of a first block: its index in VectKernel.regions */
    uint32_t last_split; /* 1 + the id of the latest branch before it that may send lanes past it */
    uint8_t join;       /* a Divergence: who may arrive by different edges, or at different times */
    uint8_t absent;     /* a Divergence: who may be elsewhere while it runs */
    uint8_t branch;     /* a Divergence: who may leave by different edges */
    bool lacks_leavers; /* some of a group's lanes may have left lockstep before it */
} BlockFacts;

/* Where a value waits for a use that the region's own code does not lead to directly. */
typedef enum SpillHome { HOME_NONE, HOME_REGISTER, HOME_COARSE_BLOCK, HOME_FRAME } SpillHome;

typedef struct SpillSlot {
    Shape shape;
    IrType type;
    SpillHome home;
    bool is_masked;  /* a write leaves idle lanes alone */
    uint32_t offset; /* in the group's frame */
    uint32_t id;
} SpillSlot;

typedef struct ValueFacts {
    Shape shape;
    Shape likely;    /* specialised: what it would be if lanes never diverged */
    uint16_t period; /* lanes this far apart hold the same: a power of two, at most the group */
    uint8_t recompute_cost; /* 0 unless it follows cheaply from the thread's place and parameters */
    bool is_used;
    bool is_fixed; /* it follows from the thread's number alone */
    const uint64_t *thread_values;
    uint32_t result_count; /* of those that RESULT reads */
    SpillSlot *incoming;   /* a phi's, written on each edge */
    SpillSlot *kept;       /* its latest value */
    SpillSlot *held;       /* for each lane, its value when that lane last made it */
} ValueFacts;

/* How far a kernel has come. One pass takes it to each stage, and cannot be repeated. */
typedef enum VectStage {
    STAGE_SOURCE,
    STAGE_PLACED,    /* it has no calls, and its shared and local memory are laid out */
    STAGE_LOWERED,   /* thread indices and those addresses are arithmetic on THREAD */
    STAGE_SCHEDULED, /* it is known to run in lockstep or independently */
    STAGE_REGIONS,
    STAGE_VECTOR, /* it is in the vector IR */
    STAGE_FORMS,  /* each access has a form */
} VectStage;

typedef struct Affine Affine;       /* see addresses.h */
typedef struct VirKernel VirKernel; /* see vector_ir/vir.h */

/* A decision that is added here needs a field in text.c, so that it is printed and read back. */
typedef struct VectKernel {
    Arena *arena;
    IrFunc *fn;
    VectOptions options;
    VectStage stage;
    Geometry geometry;
    bool is_independent, polls;
    bool waits_converge;       /* lockstep would satisfy every barrier and warp operation */
    bool ignores_y, ignores_z; /* of its threads' places in the block */
    bool shares_columns;       /* see CUBIN_KERNEL_SHARES_COLUMNS */
    bool zeroes_subnormals;    /* it runs in the CPU's mode that takes them for zero */
    bool has_region_functions; /* so nothing stays in a register from one region to the next */

    /* Lockstep on speculation. The fallback is a later kernel of the module, with the same name. */
    struct VectKernel *fallback;
    uint32_t fallback_frame_bytes; /* for each warp; they come before the kernel's own frames */
    bool is_fallback;
    bool is_cold; /* a fallback that is made as generic code is, to save the assembler's time */

    VEC(CubinObject) shared_objects;
    uint32_t shared_bytes, local_bytes;
    uint8_t *zero_bits; /* see CubinKernel; or NULL */
    IrBlocks regions;   /* their first blocks, in the order in which they should run */
    VirKernel *vir;     /* from STAGE_VECTOR on, when `fn` has no blocks */

    /* ANALYSIS_SHAPES. The two analyses that rest on it fill in more of each value's facts. */
    BlockFacts *blocks;  /* by IrBlock.id */
    ValueFacts *values;  /* by IrInst.id */
    uint8_t *loop_exits; /* by IrLoop.id, a Divergence: who may leave at different times */
    uint32_t value_count;
    bool has_rows_of_blocks; /* it reads blockIdx.y */

    /* ANALYSIS_SPILL_SLOTS */
    uint32_t slot_count, frame_bytes;
    uint32_t *pending_masks; /* lockstep, by IrBlock.id: where the frame holds a region's lanes */
    uint32_t exchange;       /* independent: where the frame holds published values */

    /* ANALYSIS_ADDRESSES */
    Affine *addresses; /* by IrInst.id */
} VectKernel;

VectKernel *vect_new_kernel(IrFunc *fn);
/* Must come before any pass or analysis, and after the kernel's text has been read. */
void vect_configure(VectKernel *kernel, VectOptions options);

void vect_set_lanes(VectKernel *kernel, uint32_t lanes);
bool vect_geometry_is_possible(const VectKernel *kernel);

static inline bool vect_has_code(const VectKernel *kernel)
{
    return kernel->fn->blocks.count || kernel->vir;
}

/* Computes those of the analyses that are not valid. Shapes need vect_can_find_shapes. */
void vect_require(VectKernel *kernel, unsigned analyses);
/* Needs ANALYSIS_CFG. */
bool vect_can_find_shapes(const VectKernel *kernel);
/* Checks the IR, the rules of the kernel's stage, and every analysis that is said to be valid. */
IrFault vect_verify(VectKernel *kernel);

/* A note that tells the user how the kernel is scheduled. */
void vect_explain(Diag *diag, const VectKernel *kernel);

/* How a value gets to a block that uses it. A phi uses its operand in the predecessor. */
typedef enum Route { ROUTE_DIRECT, ROUTE_RECOMPUTED, ROUTE_KEPT, ROUTE_HELD } Route;

Route vect_route(const VectKernel *kernel, const IrInst *value, const IrBlock *at);
Shape vect_shape_at(const VectKernel *kernel, const IrInst *value, const IrBlock *at);

/* Whether it is an addition, or an OR that might as well be one. */
bool vect_is_sum(const VectKernel *kernel, const IrInst *inst);

/* Whether the service treats each lane by itself, so a wide group can call it for each warp. */
bool vect_is_lanewise_service(CubinServiceId service);
/* Whether it can be inline code. */
bool vect_is_simple_atomic(IrAccess access);
/* Whether the loop is marked to, and can. Needs shapes. */
bool vect_runs_lane_by_lane(const VectKernel *kernel, const IrLoop *loop);

/* Needs its operands' facts. */
bool vect_is_fixed(const VectKernel *kernel, const IrInst *inst);
/* What a fixed value is in each thread of the block; NULL for any other value. */
const uint64_t *vect_thread_values(const VectKernel *kernel, const IrInst *value);

static inline bool vect_is_specialised(const VectKernel *kernel)
{
    return kernel->options.block.x != 0;
}

static inline bool vect_has_dynamic_shared(const VectKernel *kernel)
{
    return kernel->shared_objects.count && VEC_LAST(&kernel->shared_objects).size == 0;
}

static inline uint32_t vect_block_threads(const VectKernel *kernel)
{
    return kernel->options.block.x * kernel->options.block.y * kernel->options.block.z;
}

/* Whether the block hands its lanes over to the fallback. They never take its jump. */
static inline bool vect_leaves_lockstep(const IrBlock *block)
{
    return block->first->op == IR_SERVICE && block->first->service == CUBIN_SERVICE_LEAVE;
}

/* Going there finishes a thread, so it needs no code. */
static inline bool vect_is_end(const IrBlock *block)
{
    return block->first->op == IR_EXIT && block->id != 0;
}
