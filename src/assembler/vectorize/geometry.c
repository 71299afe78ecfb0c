/* Choices that change only speed: how many threads make a vector, and in what order groups run. */
#include "assembler/ir/cfg.h"
#include "assembler/vectorize/addresses.h"
#include "assembler/vectorize/progress.h"
#include "assembler/vectorize/rare.h"
#include "assembler/vectorize/steps.h"

enum {
    WIDEST_GROUP = 256,
    MOST_SEGMENTS = 8,
    MOST_VECTORS = 8,               /* native ones, in a group */
    ACCESS_INSTRUCTIONS = 6,        /* what its tests and its fallback add */
    SERVICE_INSTRUCTIONS = 30,      /* to pass its operands and results */
    MOST_LANE_INSTRUCTIONS = 60000, /* instructions times lanes: bounds the assembler's time */
    RARE_DISCOUNT = 4,              /* rare code gets no versions, and much of it is scalar */
    COARSENING_FOR_ROWS = 1024,     /* blocks side by side, so that their rows make long streams */
    COARSENING_FOR_UNEVEN_ROWS =
        32,                  /* where blocks differ in cost, more would leave workers idle */
    MOST_STREAMING_ROWS = 4, /* at once: memory serves a few streams best */
    INTERCHANGED_THREADS = 4096,
    MOST_COARSE_SHARED_BYTES = 64 << 10,
};

void vect_set_lanes(VectKernel *kernel, uint32_t lanes)
{
    uint32_t threads =
        vect_is_specialised(kernel) ? vect_block_threads(kernel) : CUBIN_MAX_BLOCK_THREADS;
    kernel->geometry.lanes = lanes;
    kernel->geometry.shortest_segment = lanes / MOST_SEGMENTS;
    kernel->geometry.threads = (uint32_t)align_up(threads, lanes);
    ir_invalidate(kernel->fn, ANALYSIS_SHAPES);
}

bool vect_is_lanewise_service(CubinServiceId service)
{
    switch (service) {
    case CUBIN_SERVICE_FAULT:
    case CUBIN_SERVICE_ASSERT:
    case CUBIN_SERVICE_PRINTF:
    case CUBIN_SERVICE_TEXTURE:
    case CUBIN_SERVICE_SURFACE_LOAD:
    case CUBIN_SERVICE_SURFACE_STORE:
    case CUBIN_SERVICE_IMAGE_QUERY:
    case CUBIN_SERVICE_MALLOC:
    case CUBIN_SERVICE_FREE:
    case CUBIN_SERVICE_CLOCK:
    case CUBIN_SERVICE_LEAVE:
    case CUBIN_SERVICE_ROUNDED:
    case CUBIN_SERVICE_FIND_BIT: return true;
    default: return false;
    }
}

static bool needs_one_warp(const IrInst *inst)
{
    return inst->op == IR_SERVICE ? !vect_is_lanewise_service((CubinServiceId)inst->service)
                                  : ir_op_info[inst->op].effects & FX_WARP;
}

/* How many messages a thread may print: 2 stands for several. */
static uint32_t messages_of(const IrInst *inst)
{
    bool prints = inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_PRINTF;
    return prints ? 1 + (inst->block->loop != NULL) : 0;
}

typedef struct Survey {
    uint32_t instructions, rare_instructions, irregular_accesses, messages;
    bool needs_warps, has_divergent_loop, walks_columns;
    bool has_barrier, runs_alone; /* it uses something that a context has only one of */
} Survey;

/* A loop around a compare-and-swap works lane by lane, so a wide group wastes nothing on it. Nor
 * does it on a loop that waits. */
static bool is_mostly_swap(const VectKernel *kernel, const IrLoop *loop)
{
    const IrBlock *latch = kernel->fn->blocks.items[loop->last];
    return vect_classify_swap_loop(kernel, loop) != SWAP_OTHER ||
           vect_leaves_lockstep(VEC_LAST(&latch->preds));
}

static bool heads_divergent_loop(const VectKernel *kernel, const IrBlock *block)
{
    return ir_is_header(block) && !block->starts_region &&
           kernel->loop_exits[block->loop->id] == DIVERGE_LANES &&
           !is_mostly_swap(kernel, block->loop);
}

static Survey survey(const VectKernel *kernel)
{
    Survey found = {.runs_alone = kernel->local_bytes || kernel->polls};
    const IrBlock **rare_sides = vect_find_rare_blocks(kernel);
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        const IrBlock *rare_side = rare_sides[block->id];
        /* What data makes threads print has no order that a program could count on. */
        bool prints_in_order = !rare_side || vect_is_chosen_by_index(kernel, rare_side);
        found.has_divergent_loop |= !rare_side && heads_divergent_loop(kernel, block);
        IR_FOR_EACH_INST (inst, block) {
            *(rare_side ? &found.rare_instructions : &found.instructions) +=
                (inst->arg_count != 0) + (inst->op == IR_SERVICE ? SERVICE_INSTRUCTIONS : 0);
            found.needs_warps |= needs_one_warp(inst);
            found.messages += prints_in_order ? messages_of(inst) : 0;
            found.has_barrier |= inst->op == IR_BARRIER;
            found.runs_alone |= inst->op == IR_SERVICE ||
                                (ir_is_access(inst) && inst->access.space == IR_SPACE_VOTES);
            if (!ir_is_access(inst) || rare_side)
                continue;
            found.instructions += ir_is_pure(inst) ? 0 : ACCESS_INSTRUCTIONS;
            found.irregular_accesses +=
                shape_is_varying(vect_shape_at(kernel, inst->args[0], block));
            found.walks_columns |= address_is_row_apart(kernel, inst->args[0]);
        }
    }
    return found;
}

/* The most 32-bit vector values that are alive at once in the deepest loops, taking each to live
 * from its definition to its last use in block order. */
static uint32_t vector_pressure(const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    bool *alive = ARENA_ARRAY(kernel->arena, bool, fn->inst_count);
    uint32_t deepest = 0, pressure = 0, most = 1;
    const IrBlock **rare_sides = vect_find_rare_blocks(kernel);
    VEC_FOR_EACH (loop, &fn->loops)
        deepest = max_u32(deepest, rare_sides[(*loop)->header->id] ? 0 : (*loop)->depth);
    for (uint32_t id = fn->blocks.count; id-- > 0;) {
        const IrBlock *block = fn->blocks.items[id];
        for (const IrInst *inst = block->last; inst; inst = inst->prev) {
            if (alive[inst->id])
                pressure -= ir_type_bits(inst->type) / 32;
            alive[inst->id] = false;
            for (uint32_t i = 0; inst->op != IR_PHI && i < inst->arg_count; i++) {
                const IrInst *arg = inst->args[i];
                if (!alive[arg->id] && shape_is_varying(kernel->values[arg->id].shape)) {
                    alive[arg->id] = true;
                    pressure += ir_type_bits(arg->type) / 32;
                }
            }
            if (!rare_sides[id] && (block->loop ? block->loop->depth : 0) == deepest)
                most = max_u32(most, pressure);
        }
    }
    return most;
}

static bool gains_from_long_rows(const VectKernel *kernel, const Survey *found)
{
    return kernel->options.block.x < vect_block_threads(kernel) && !found->has_barrier &&
           !kernel->shared_objects.count && !found->walks_columns;
}

/* Wider groups share scalar work, and give the CPU independent chains, until registers run out. */
static uint32_t widest_worthwhile(const VectKernel *kernel, const Survey *found)
{
    const VectOptions *options = &kernel->options;
    uint32_t lanes = options->vector_lanes * options->vector_registers / vector_pressure(kernel);
    uint32_t instructions = found->instructions + found->rare_instructions / RARE_DISCOUNT;
    lanes = min_u32(lanes, MOST_LANE_INSTRUCTIONS / max_u32(instructions, 1));
    lanes = min_u32(lanes, options->vector_lanes * (MOST_VECTORS >> found->has_divergent_loop));
    if (gains_from_long_rows(kernel, found) && !kernel->fn->loops.count)
        lanes = min_u32(lanes, MOST_STREAMING_ROWS * options->block.x);
    /* A wider group would change the order of several messages. */
    return found->needs_warps || found->messages > 1 ? WARP_SIZE : min_u32(lanes, WIDEST_GROUP);
}

/* A wider group must not turn any access into a gather. */
bool vect_widen_groups(VectKernel *kernel)
{
    if (kernel->geometry.lanes != WARP_SIZE)
        return false;
    vect_require(kernel, ANALYSIS_ADDRESSES);
    Survey narrow = survey(kernel);
    uint32_t threads = kernel->geometry.threads, widest = widest_worthwhile(kernel, &narrow);
    for (uint32_t lanes = WIDEST_GROUP; lanes > WARP_SIZE; lanes /= 2) {
        if (lanes > widest || threads % lanes)
            continue;
        vect_set_lanes(kernel, lanes);
        vect_require(kernel, ANALYSIS_ADDRESSES);
        if (survey(kernel).irregular_accesses <= narrow.irregular_accesses)
            return true;
        vect_set_lanes(kernel, WARP_SIZE);
    }
    return false;
}

static bool strides_by_grid(const VectKernel *kernel, const IrLoop *loop)
{
    IR_FOR_EACH_PHI (phi, loop->header) {
        const Step *step = address_trip_step(kernel, phi, loop);
        if (kernel->values[phi->id].shape.stride && step && step->has_grid_size)
            return true;
    }
    return false;
}

static bool writes_new_vector(const VectKernel *kernel, const IrInst *inst, const IrLoop *loop)
{
    if (inst->op != IR_STORE || inst->access.space != IR_SPACE_GLOBAL || inst->block->loop != loop)
        return false;
    const IrInst *address = inst->args[0];
    return kernel->values[address->id].shape.stride == ir_access_bytes(inst->access) &&
           address_moves_in(kernel, address, loop);
}

/* All threads make the same trips, and each trip writes a new plane: a sweep through a volume. */
static bool writes_planes(const VectKernel *kernel, const IrLoop *loop)
{
    bool writes = false;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        IR_FOR_EACH_INST (inst, kernel->fn->blocks.items[id]) {
            if (inst->op == IR_BARRIER)
                return false;
            writes |= writes_new_vector(kernel, inst, loop);
        }
    }
    return writes && kernel->loop_exits[loop->id] < DIVERGE_GROUPS;
}

/* A loop whose header starts a region is outside the loop over groups. */
bool vect_interchange_loops(VectKernel *kernel)
{
    vect_require(kernel, ANALYSIS_ADDRESSES);
    bool changed = false;
    VEC_FOR_EACH (loop, &kernel->fn->loops) {
        IrBlock *header = (*loop)->header;
        if (!header->starts_region &&
            (strides_by_grid(kernel, *loop) || writes_planes(kernel, *loop)))
            changed = header->starts_region = true;
    }
    return ir_pass_done(kernel->fn, changed, ANALYSIS_CFG);
}

/* As the right-hand matrix of a product is. */
static bool is_read_by_column_of_blocks(const VectKernel *kernel, const IrInst *inst)
{
    bool loads_in_loop =
        inst->op == IR_LOAD && inst->access.space <= IR_SPACE_GLOBAL && inst->block->loop;
    return loads_in_loop && address_depends_on(kernel, inst->args[0], AXIS_BLOCK_X) &&
           !address_depends_on(kernel, inst->args[0], AXIS_BLOCK_Y);
}

static bool shares_columns(const VectKernel *kernel)
{
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            if (is_read_by_column_of_blocks(kernel, inst))
                return kernel->has_rows_of_blocks;
    return false;
}

/* In a grid no wider than this, a global thread index is a positive int, so dividing it keeps its
 * shape. */
static uint32_t widest_grid(uint32_t block_x)
{
    return block_x > 1 ? (1U << 31) >> (32 - __builtin_clz(block_x - 1)) : INT32_MAX;
}

/* Such a kernel is written for huge grids, and gains little from a bound on them. */
static bool indexes_in_64_bits(const IrFunc *fn)
{
    bool widens = false;
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            for (uint32_t i = 0; i < inst->arg_count; i++) {
                if (inst->args[i]->op != IR_SPECIAL || inst->args[i]->imm != IR_CTAID_X)
                    continue;
                if (inst->op == IR_MUL || inst->op == IR_SHL)
                    return false;
                widens |= inst->op == IR_ZEXT || inst->op == IR_SEXT;
            }
        }
    }
    return widens;
}

void vect_complete_geometry(VectKernel *kernel)
{
    Geometry *geometry = &kernel->geometry;
    geometry->coarsening = max_u32(geometry->coarsening, 1);
    if (!geometry->max_grid_x)
        geometry->max_grid_x =
            indexes_in_64_bits(kernel->fn) ? INT32_MAX : widest_grid(kernel->options.block.x);
    vect_set_lanes(kernel, geometry->lanes ? geometry->lanes : WARP_SIZE);
}

bool vect_geometry_is_possible(const VectKernel *kernel)
{
    const Geometry *geometry = &kernel->geometry;
    if (geometry->lanes == WARP_SIZE && geometry->coarsening == 1)
        return true;
    uint32_t widest = min_u32(kernel->options.vector_lanes * MOST_VECTORS, WIDEST_GROUP);
    return vect_is_specialised(kernel) && !kernel->is_independent && geometry->lanes >= WARP_SIZE &&
           geometry->lanes <= widest;
}

static bool has_interchanged_loop(const VectKernel *kernel)
{
    VEC_FOR_EACH (loop, &kernel->fn->loops)
        if ((*loop)->header->starts_region)
            return true;
    return false;
}

bool vect_swizzle_blocks(VectKernel *kernel)
{
    vect_require(kernel, ANALYSIS_ADDRESSES);
    bool may_swizzle =
        !kernel->shares_columns && !has_interchanged_loop(kernel) && !survey(kernel).runs_alone;
    if (!may_swizzle || !shares_columns(kernel))
        return false;
    kernel->shares_columns = true;
    return true;
}

static uint32_t choose_coarsening(const VectKernel *kernel)
{
    Survey found = survey(kernel);
    uint32_t blocks_that_fit = MOST_COARSE_SHARED_BYTES / max_u32(kernel->shared_bytes, 1);
    if (found.runs_alone || kernel->shares_columns)
        return 1;
    if (has_interchanged_loop(kernel))
        return max_u32(1,
                       min_u32(INTERCHANGED_THREADS / kernel->geometry.threads, blocks_that_fit));
    if (gains_from_long_rows(kernel, &found))
        return found.has_divergent_loop ? COARSENING_FOR_UNEVEN_ROWS : COARSENING_FOR_ROWS;
    return 1;
}

bool vect_coarsen_blocks(VectKernel *kernel)
{
    vect_require(kernel, ANALYSIS_ADDRESSES);
    uint32_t before = kernel->geometry.coarsening;
    if (before == 1)
        kernel->geometry.coarsening = choose_coarsening(kernel);
    return ir_pass_done(kernel->fn, kernel->geometry.coarsening != before, ANALYSIS_CFG);
}
