/* Shapes and divergence, found together: a branch diverges if its condition varies, and a phi
 * varies where diverged lanes meet. Joins are found by label propagation, as in Rosemann, Moll and
 * Hack, "An Abstract Interpretation for SPMD Divergence on Reducible Control Flow Graphs". */
#include "assembler/ir/cfg.h"
#include "assembler/vectorize/steps.h"

enum { MOST_RECOMPUTE_COST = 64, MOST_SHAPED_ARGS = 3 };

/* ---- Following the threads that diverge at a branch ---- */

typedef struct DivergenceWalk {
    const VectKernel *kernel;
    const IrBlock *branch;
    Divergence level;       /* DIVERGE_NONE only visits */
    const IrBlock **labels; /* by id: where the lanes that come here were last all on one way */
    uint32_t pending;
    bool some_escaped;
    DivergentBlockVisitor *visit;
    void *state;
} DivergenceWalk;

static void raise_level(uint8_t *level, Divergence to)
{
    *level = (uint8_t)max_u32(*level, to);
}

static void mark_divergent(const DivergenceWalk *walk, const IrBlock *block)
{
    BlockFacts *facts = &walk->kernel->blocks[block->id];
    raise_level(&facts->absent, walk->level);
    if (walk->level == DIVERGE_LANES && block->id > walk->branch->id)
        facts->last_split = max_u32(facts->last_split, walk->branch->id + 1);
    if (walk->visit)
        walk->visit(walk->state, block);
}

/* A NULL label stands for lanes of several iterations. */
static void follow_edge(DivergenceWalk *walk, const IrBlock *to, const IrBlock *label)
{
    if (walk->kernel->is_independent && to->starts_region) {
        walk->some_escaped = true;
        return;
    }
    const IrBlock **known = &walk->labels[to->id];
    walk->pending += !*known;
    if (!label || (*known && *known != label)) {
        raise_level(&walk->kernel->blocks[to->id].join, walk->level);
        label = to;
    }
    *known = label;
}

/* Some lanes go round again while others have left. */
static void diverge_at_loop(DivergenceWalk *walk, const IrLoop *loop)
{
    raise_level(&walk->kernel->loop_exits[loop->id], walk->level);
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = walk->kernel->fn->blocks.items[id];
        raise_level(&walk->kernel->blocks[id].absent, walk->level);
        if (walk->visit)
            walk->visit(walk->state, block);
        for (uint32_t i = 0; i < block->succ_count; i++)
            if (!ir_loop_contains(loop, block->succs[i]))
                follow_edge(walk, block->succs[i], NULL);
    }
}

static void propagate_divergence(DivergenceWalk *walk)
{
    const IrFunc *fn = walk->kernel->fn;
    Arena scratch = {0};
    walk->labels = ARENA_ARRAY(&scratch, const IrBlock *, fn->blocks.count);
    for (uint32_t i = 0; i < 2; i++)
        follow_edge(walk, walk->branch->succs[i], walk->branch->succs[i]);
    for (uint32_t id = walk->branch->id + 1; walk->pending + walk->some_escaped > 1; id++) {
        const IrBlock *block = fn->blocks.items[id];
        if (!walk->labels[id])
            continue;
        walk->pending--;
        walk->some_escaped |= block->succ_count == 0;
        mark_divergent(walk, block);
        for (uint32_t i = 0; i < block->succ_count; i++) {
            const IrBlock *succ = block->succs[i];
            if (succ->id > id || (walk->kernel->is_independent && succ->starts_region))
                follow_edge(walk, succ, walk->labels[id]);
            else if (ir_loop_contains(succ->loop, walk->branch))
                diverge_at_loop(walk, succ->loop);
        }
    }
    arena_free(&scratch);
}

void vect_visit_divergent_blocks(const VectKernel *kernel, const IrBlock *branch,
                                 DivergentBlockVisitor *visit, void *state)
{
    propagate_divergence(
        &(DivergenceWalk){kernel, branch, DIVERGE_NONE, .visit = visit, .state = state});
}

/* ---- Values at their uses ---- */

/* Who may have left, at different times, the loops that lie between a value and its use. */
static Divergence loops_left(const VectKernel *kernel, const IrInst *value, const IrBlock *at,
                             bool *any)
{
    uint8_t level = DIVERGE_NONE;
    for (const IrLoop *loop = value->block->loop; loop && !ir_loop_contains(loop, at);
         loop = loop->parent) {
        raise_level(&level, (Divergence)kernel->loop_exits[loop->id]);
        *any = true;
    }
    return (Divergence)level;
}

Route vect_route(const VectKernel *kernel, const IrInst *value, const IrBlock *at)
{
    bool leaves_loop = false;
    bool crosses = kernel->blocks[value->block->id].region != kernel->blocks[at->id].region;
    Divergence level = loops_left(kernel, value, at, &leaves_loop);
    if (!crosses && !leaves_loop)
        return ROUTE_DIRECT;
    if (kernel->values[value->id].recompute_cost)
        return ROUTE_RECOMPUTED;
    return level == DIVERGE_LANES || (crosses && kernel->is_independent) ? ROUTE_HELD : ROUTE_KEPT;
}

Shape vect_shape_at(const VectKernel *kernel, const IrInst *value, const IrBlock *at)
{
    Shape shape = kernel->values[value->id].shape;
    Route route = vect_route(kernel, value, at);
    bool leaves_loop = false;
    if (shape.segment && route == ROUTE_HELD)
        return shape_scattered(shape);
    if (route == ROUTE_KEPT)
        raise_level(&shape.source, loops_left(kernel, value, at, &leaves_loop));
    return shape;
}

bool vect_is_sum(const VectKernel *kernel, const IrInst *inst)
{
    return inst->op == IR_ADD ||
           (inst->op == IR_OR &&
            shapes_are_disjoint(vect_shape_at(kernel, inst->args[0], inst->block),
                                vect_shape_at(kernel, inst->args[1], inst->block)));
}

/* ---- The fixed point ---- */

/* Low bits that are zero because of what a value is the address of. */
static unsigned given_alignment(const VectKernel *kernel, const IrInst *inst)
{
    if (inst->op == IR_SYMBOL)
        return trailing_zeros(max_u32(kernel->fn->module->variables.items[inst->imm].alignment, 1));
    uint64_t offset = vect_parameter_offset(kernel, inst);
    return kernel->zero_bits && offset < kernel->fn->param_bytes
               ? trailing_zeros(kernel->zero_bits[offset] + 1U)
               : 0;
}

static uint8_t recompute_cost(const VectKernel *kernel, const IrInst *inst)
{
    if (!ir_is_pure(inst))
        return 0;
    uint32_t cost =
        inst->op == IR_FDIV || inst->op == IR_FSQRT || inst->op == IR_SDIV || inst->op == IR_SREM
            ? MOST_RECOMPUTE_COST / 2
            : 1;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        uint32_t arg_cost = kernel->values[inst->args[i]->id].recompute_cost;
        if (!arg_cost)
            return 0;
        cost += inst->args[i]->arg_count ? arg_cost : 0;
    }
    return cost <= MOST_RECOMPUTE_COST ? (uint8_t)cost : 0;
}

static Shape shape_of_phi(const VectKernel *kernel, const IrInst *phi)
{
    const IrBlock *block = phi->block;
    Divergence join = (Divergence)kernel->blocks[block->id].join;
    Shape shape = {0};
    for (uint32_t i = 0; i < phi->arg_count; i++)
        shape = shape_meet(&kernel->geometry, shape,
                           vect_shape_at(kernel, phi->args[i], block->preds.items[i]));
    /* A counter would otherwise widen by a bit a round. */
    Shape old = kernel->values[phi->id].shape;
    if (old.segment && shape.width > old.width)
        shape.width = (uint8_t)ir_type_bits(phi->type);
    if (join == DIVERGE_LANES || (kernel->is_independent && block->starts_region))
        return shape_scattered(shape);
    raise_level(&shape.source, join);
    return shape;
}

static bool has_shape(const IrInst *inst)
{
    return inst->type != IR_VOID || inst->op == IR_LOAD || inst->op == IR_SERVICE ||
           inst->op == IR_MATRIX_LOAD;
}

/* What follows from threadIdx.x alone is the same in each row of a block. */
static uint32_t period_of(const VectKernel *kernel, const IrInst *inst, Shape shape)
{
    uint32_t lanes = kernel->geometry.lanes, period = 1;
    if (shape_is_uniform(&kernel->geometry, shape))
        return 1;
    if (shape_is_varying(shape) || !inst->arg_count || !(ir_is_pure(inst) || inst->op == IR_PHI))
        return lanes;
    const IrInst *x = inst->args[0];
    if (inst->op == IR_AND && x->op == IR_SPECIAL && x->imm == IR_THREAD &&
        ir_is_const(inst->args[1], shape.segment - 1U))
        return shape.segment;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        period = max_u32(period, kernel->values[inst->args[i]->id].period);
    return period;
}

static bool update_value(VectKernel *kernel, const IrInst *inst)
{
    Shape shape = {0};
    if (inst->op == IR_PHI) {
        shape = shape_of_phi(kernel, inst);
    } else {
        Shape args[MOST_SHAPED_ARGS] = {0};
        for (uint32_t i = 0; i < min_u32(inst->arg_count, MOST_SHAPED_ARGS); i++)
            args[i] = vect_shape_at(kernel, inst->args[i], inst->block);
        shape = shape_of_result(&kernel->geometry, inst, args);
        shape.zeros = (uint8_t)max_u32(shape.zeros, given_alignment(kernel, inst));
    }
    Shape *known = &kernel->values[inst->id].shape;
    shape = shape_meet(&kernel->geometry, *known, shape);
    uint16_t *period = &kernel->values[inst->id].period, old_period = *period;
    *period = (uint16_t)max_u32(*period, period_of(kernel, inst, shape));
    bool changed = !shape_equal(shape, *known) || *period != old_period;
    *known = shape;
    return changed;
}

static bool leaves_serial_loop(const IrBlock *branch)
{
    return branch->loop && branch->loop->header->forces_divergence &&
           ir_exits_loop(branch->loop, branch);
}

static bool update_branch(VectKernel *kernel, const IrBlock *block)
{
    Shape condition = vect_shape_at(kernel, block->last->args[0], block);
    bool agrees = shape_is_uniform(&kernel->geometry, condition) && !leaves_serial_loop(block);
    Divergence level = agrees ? (Divergence)condition.source : DIVERGE_LANES;
    if (level <= kernel->blocks[block->id].branch)
        return false;
    kernel->blocks[block->id].branch = (uint8_t)level;
    propagate_divergence(&(DivergenceWalk){kernel, block, level, .visit = NULL});
    return true;
}

static bool update_likely_shape(const VectKernel *kernel, const IrInst *inst)
{
    Shape *known = &kernel->values[inst->id].likely, shape = *known, args[MOST_SHAPED_ARGS] = {0};
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Shape arg = kernel->values[inst->args[i]->id].likely;
        if (inst->op == IR_PHI)
            shape = shape_meet(&kernel->geometry, shape, arg);
        else if (i < MOST_SHAPED_ARGS)
            args[i] = arg;
    }
    if (inst->op != IR_PHI)
        shape =
            shape_meet(&kernel->geometry, shape, shape_of_result(&kernel->geometry, inst, args));
    else if (known->segment && shape.width > known->width)
        shape.width = (uint8_t)ir_type_bits(inst->type);
    bool changed = !shape_equal(shape, *known);
    *known = shape;
    return changed;
}

void vect_find_likely_shapes(VectKernel *kernel)
{
    for (uint32_t id = 0; id < kernel->value_count; id++)
        kernel->values[id].likely = (Shape){0};
    for (bool changed = vect_is_specialised(kernel); changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, kernel->fn)
            IR_FOR_EACH_INST (inst, block)
                if (has_shape(inst))
                    changed |= update_likely_shape(kernel, inst);
    }
}

/* ---- Lanes that leave lockstep ---- */

/* They change no shape, as they never come back; but masks must do without them. All other threads
 * follow them at the next barrier. */
static void mark_without_leavers(const VectKernel *kernel, const IrBlock *block,
                                 const IrBlock *leaving, Divergence level, bool *is_reached)
{
    if (is_reached[block->id] || block->wait == CUBIN_WAIT_BARRIER)
        return;
    is_reached[block->id] = true;
    BlockFacts *facts = &kernel->blocks[block->id];
    raise_level(&facts->absent, level);
    facts->lacks_leavers |= level == DIVERGE_LANES;
    if (level == DIVERGE_LANES && block->id > leaving->id)
        facts->last_split = max_u32(facts->last_split, leaving->id);
    for (uint32_t i = 0; i < block->succ_count; i++)
        mark_without_leavers(kernel, block->succs[i], leaving, level, is_reached);
}

static void account_for_leavers(const VectKernel *kernel)
{
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        if (!vect_leaves_lockstep(block) || block->dominator->wait == CUBIN_WAIT_BARRIER)
            continue;
        Divergence level = (Divergence)max_u32(kernel->blocks[block->id].absent, DIVERGE_GROUPS);
        mark_without_leavers(kernel, block->succs[0], block, level,
                             ARENA_ARRAY(kernel->arena, bool, kernel->fn->blocks.count));
    }
}

static void find_regions(VectKernel *kernel)
{
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        kernel->blocks[block->id].region = block->starts_region || !block->dominator
                                               ? block
                                               : kernel->blocks[block->dominator->id].region;
}

void vect_find_shapes(VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    kernel->blocks = ARENA_ARRAY(kernel->arena, BlockFacts, fn->blocks.count);
    kernel->values = ARENA_ARRAY(kernel->arena, ValueFacts, fn->inst_count);
    kernel->loop_exits = ARENA_ARRAY(kernel->arena, uint8_t, fn->loops.count);
    kernel->value_count = fn->inst_count;
    kernel->has_rows_of_blocks = false;
    find_regions(kernel);
    for (uint32_t i = 0; i < kernel->regions.count; i++)
        kernel->blocks[kernel->regions.items[i]->id].region_number = i;
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            kernel->values[inst->id].recompute_cost = recompute_cost(kernel, inst);
            kernel->values[inst->id].is_fixed = vect_is_fixed(kernel, inst);
            kernel->has_rows_of_blocks |= inst->op == IR_SPECIAL && inst->imm == IR_CTAID_Y;
            for (uint32_t i = 0; i < inst->arg_count; i++)
                kernel->values[inst->args[i]->id].is_used = true;
            if (inst->op == IR_RESULT) {
                uint32_t *count = &kernel->values[inst->args[0]->id].result_count;
                *count = max_u32(*count, (uint32_t)inst->imm + 1);
            }
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, fn) {
            IR_FOR_EACH_INST (inst, block)
                if (has_shape(inst))
                    changed |= update_value(kernel, inst);
            if (block->succ_count == 2)
                changed |= update_branch(kernel, block);
        }
    }
    if (kernel->stage >= STAGE_REGIONS)
        account_for_leavers(kernel);
}
