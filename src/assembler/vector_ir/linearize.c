/* Blocks are laid out in order, each inside the test of its parent, so that a value is in a
 * register wherever it is used. A uniform branch passes on a flag, which LLVM threads back into a
 * jump; a divergent one passes on a mask. Compare Moll and Hack, "Partial Control-Flow
 * Linearization". */
#include "assembler/vector_ir/linearize.h"

#include "assembler/ir/cfg.h"
#include "assembler/opt/traits.h"
#include "assembler/vector_ir/lowering.h"
#include "assembler/vectorize/rare.h"

#define ELSEWHERE UINT32_MAX

static uint32_t furthest_successor(const IrBlock *block)
{
    uint32_t furthest = vect_leaves_lockstep(block) ? ELSEWHERE : 0;
    for (uint32_t i = 0; i < block->succ_count; i++)
        furthest =
            max_u32(furthest, block->succs[i]->starts_region ? ELSEWHERE : block->succs[i]->id);
    return furthest;
}

static uint32_t *find_furthest_edges(Arena *arena, const IrFunc *fn)
{
    uint32_t *furthest = ARENA_ARRAY(arena, uint32_t, fn->blocks.count);
    for (uint32_t id = fn->blocks.count; id-- > 0;) {
        const IrBlock *block = fn->blocks.items[id];
        furthest[id] = max_u32(furthest[id], furthest_successor(block));
        if (block->parent)
            furthest[block->parent->id] = max_u32(furthest[block->parent->id], furthest[id]);
    }
    return furthest;
}

/* ---- How lanes wait for each block ---- */

static bool heads_own_loop(const IrBlock *block)
{
    return ir_is_header(block) && !block->starts_region;
}

static VirBlockKind kind_of(const VectKernel *plan, const IrBlock *block)
{
    const BlockFacts *facts = &plan->blocks[block->id];
    if (block->starts_region && plan->is_independent)
        return VIR_REGION_INDEPENDENT;
    if (block->starts_region)
        return facts->absent == DIVERGE_NONE ? VIR_REGION_WHOLE : VIR_REGION_PENDING;
    bool may_lack_lanes =
        heads_own_loop(block)
            ? plan->loop_exits[block->loop->id] == DIVERGE_LANES || facts->lacks_leavers
            : facts->last_split > block->parent->id;
    return may_lack_lanes ? VIR_BLOCK_MASKED : VIR_BLOCK_UNIFORM;
}

static bool is_side(const IrBlock *block)
{
    const IrBlock *from = block->preds.count == 1 ? block->preds.items[0] : NULL;
    return from && !block->starts_region && from->succ_count == 2 && from->loop == block->loop;
}

/* The one edge from a side of a divergent branch is like the branch's own untaken ones. */
static bool may_run_empty(const VectKernel *plan, const IrBlock *side)
{
    bool is_leaf = side->subtree_end == side->id + 1 && side->succ_count == 1;
    return is_leaf && !side->succs[0]->starts_region && !ir_is_header(side->succs[0]) &&
           plan->blocks[side->parent->id].branch == DIVERGE_LANES;
}

/* The place of the instruction that made lanes wait for this region. */
static uint32_t wait_site(const IrBlock *head)
{
    return head->wait > CUBIN_WAIT_POLL ? head->preds.items[0]->last->prev->site : head->last->site;
}

static void declare_block(const Lowering *l, const IrBlock *block, const IrBlock *rare_side)
{
    const char *name = block->name ? block->name : arena_printf(l->kernel->arena, "b%u", block->id);
    VirBlock *declared = vir_new_block(l->kernel, kind_of(l->plan, block), name);
    declared->is_entry = block->id == 0;
    declared->is_side = is_side(block);
    declared->is_rare = block == rare_side;
    declared->may_run_empty = declared->is_side && may_run_empty(l->plan, block);
    declared->offset = l->plan->pending_masks[block->id];
    if (declared->kind == VIR_REGION_INDEPENDENT) {
        declared->wait = block->wait;
        declared->wait_site = wait_site(block);
    }
}

/* NULL for the end of the thread, which needs no code. */
static VirBlock *block_of(const Lowering *l, const IrBlock *block)
{
    return vect_is_end(block) ? NULL : l->kernel->blocks.items[block->id];
}

/* ENTER or LOOP, with the builder left in its body. */
static VirInst *open_block(Lowering *l, VirOp op, const IrBlock *block)
{
    VirBlock *target = block_of(l, block);
    IrType type = target->kind == VIR_BLOCK_UNIFORM ? IR_VOID : IR_I1;
    VirInst *inst = vir_emit(&l->b, op, type, VIR_VARYING, 0, NULL);
    inst->blocks[0] = target;
    lower_into(l, &inst->bodies[0]);
    return inst;
}

static VirInst *mask_within(VirInst *opened, VirInst *outer_mask)
{
    return opened->type == IR_VOID ? outer_mask : opened;
}

static void clear_block(Lowering *l, const IrBlock *block)
{
    vir_statement(&l->b, VIR_CLEAR, NULL)->blocks[0] = block_of(l, block);
}

static void forget(Lowering *l, const IrInst *value, const SpillSlot *slot)
{
    if (slot && slot->home == HOME_REGISTER)
        vir_statement(&l->b, VIR_FORGET, NULL)->slot = lower_slot(l, value, slot);
}

/* ---- Edges ---- */

void lower_send(Lowering *l, const IrBlock *target, VirInst *lanes, VirInst *taken)
{
    VirBlock *block = block_of(l, target);
    if (!block)
        return;
    bool is_flag = block->kind == VIR_BLOCK_UNIFORM || block->kind == VIR_REGION_WHOLE;
    VirInst *send = vir_statement(&l->b, VIR_SEND, is_flag ? taken : NULL);
    send->blocks[0] = block;
    send->mask = is_flag ? NULL : lanes;
}

/* Whether the phi's slot has had this operand since it was made. */
static bool is_coalesced(const Lowering *l, const IrInst *phi, const IrInst *operand)
{
    const SpillSlot *slot = l->plan->values[phi->id].incoming;
    const ValueFacts *facts = &l->plan->values[operand->id];
    return operand != phi && (facts->kept == slot || facts->held == slot);
}

static void lower_edge(Lowering *l, const IrBlock *target, VirInst *lanes, VirInst *taken)
{
    /* One phi may be another's operand, so all are read before any is written. */
    uint32_t index = ir_pred_index(target, l->block);
    VirInsts values = {0};
    IR_FOR_EACH_PHI (phi, target)
        VEC_PUSH(l->kernel->arena, &values,
                 is_coalesced(l, phi, phi->args[index]) ? NULL
                                                        : lower_operand(l, phi->args[index]));
    const IrInst *phi = target->first;
    VEC_FOR_EACH (value, &values) {
        if (*value)
            vir_set(&l->b, lower_slot(l, phi, l->plan->values[phi->id].incoming), *value, lanes);
        phi = phi->next;
    }
    lower_send(l, target, lanes, taken);
}

static void lower_branch(Lowering *l, const IrBlock *block)
{
    VirInst *condition = lower_operand(l, block->last->args[0]);
    VirInst *fork = vir_statement(&l->b, VIR_FORK, condition);
    fork->mask = l->mask;
    fork->flags = block->succs[0]->loop != block->succs[1]->loop ? VIR_EXITS : 0;
    for (unsigned side = 0; side < 2; side++) {
        fork->blocks[side] = block_of(l, block->succs[side]);
        lower_into(l, &fork->bodies[side]);
        VirInst *takes_side = side ? vir_not(&l->b, condition) : condition;
        lower_edge(l, block->succs[side], vir_and(&l->b, l->mask, takes_side),
                   vir_is_uniform(l->kernel, condition) ? takes_side : vir_bool(l->kernel, true));
    }
    lower_into(l, fork->body);
}

static void lower_terminator(Lowering *l, const IrBlock *block)
{
    /* The jump after a barrier has the next line, which the lanes have not reached. */
    if (block->succ_count != 1 || !block->succs[0]->starts_region)
        l->b.site = block->last->site;
    if (block->succ_count == 1 && !vect_leaves_lockstep(block))
        lower_edge(l, block->succs[0], l->mask, vir_bool(l->kernel, true));
    if (block->succ_count == 2)
        lower_branch(l, block);
}

/* ---- Blocks ---- */

static void lower_subtree(Lowering *l, const IrBlock *block, VirInst *mask);

static VirInst *read_phi(Lowering *l, const IrInst *phi)
{
    VirInst *value = vir_get(&l->b, lower_slot(l, phi, l->plan->values[phi->id].incoming));
    value->name = phi->name;
    return value;
}

static void lower_block(Lowering *l, const IrBlock *block, VirInst *mask)
{
    l->block = block;
    l->mask = mask;
    if (l->plan->fn->module->options.debug) {
        /* Not part of the next line, so that a breakpoint there finds it done. */
        l->b.site = l->plan->fn->site;
        vir_statement(&l->b, VIR_FOCUS, NULL)->mask = mask;
    }
    IR_FOR_EACH_INST (inst, block) {
        if (inst->op == IR_PHI)
            lower_define(l, inst, l->values[inst->id] ? l->values[inst->id] : read_phi(l, inst));
        else if (inst != block->last)
            lower_instruction(l, inst);
    }
    lower_terminator(l, block);
}

static void lower_child(Lowering *l, const IrBlock *child, VirInst *parent_mask, bool is_certain)
{
    VirBody *outside = l->b.body;
    lower_subtree(l, child,
                  is_certain ? parent_mask
                             : mask_within(open_block(l, VIR_ENTER, child), parent_mask));
    lower_into(l, outside);
    clear_block(l, child);
    IR_FOR_EACH_PHI (phi, child)
        forget(l, phi, l->plan->values[phi->id].incoming);
}

/* A child is certain to run when no edge so far has gone past it. Returns the furthest edge. */
static uint32_t lower_children(Lowering *l, uint32_t first, uint32_t end, VirInst *mask,
                               uint32_t furthest)
{
    const IrBlocks *blocks = &l->plan->fn->blocks;
    for (uint32_t id = first; id < end; id = blocks->items[id]->subtree_end) {
        if (!blocks->items[id]->starts_region)
            lower_child(l, blocks->items[id], mask, furthest <= id);
        furthest = max_u32(furthest, l->furthest[id]);
    }
    return furthest;
}

/* Returns the furthest edge. */
static uint32_t lower_loop(Lowering *l, const IrBlock *header, VirInst *entry_mask)
{
    if (vect_runs_lane_by_lane(l->plan, header->loop)) {
        l->mask = entry_mask;
        lower_lane_by_lane(l, header->loop);
        return ELSEWHERE;
    }
    VirInst *loop = open_block(l, VIR_LOOP, header), *mask = mask_within(loop, entry_mask);
    loop->mask = entry_mask;
    clear_block(l, header);
    lower_block(l, header, mask);
    uint32_t furthest =
        lower_children(l, header->id + 1, header->loop->last + 1, mask, furthest_successor(header));
    lower_into(l, loop->body);
    return furthest;
}

static void lower_subtree(Lowering *l, const IrBlock *block, VirInst *mask)
{
    if (heads_own_loop(block)) {
        uint32_t furthest = lower_loop(l, block, mask);
        lower_children(l, block->loop->last + 1, block->subtree_end, mask, furthest);
    } else {
        lower_block(l, block, mask);
        lower_children(l, block->id + 1, block->subtree_end, mask, furthest_successor(block));
    }
}

/* ---- Regions ---- */

static void forget_loop_values(Lowering *l, const IrBlock *head)
{
    const IrBlocks *blocks = &l->plan->fn->blocks;
    for (uint32_t id = head->id + 1; id < head->subtree_end;) {
        const IrBlock *block = blocks->items[id];
        id = block->starts_region ? block->subtree_end : id + 1;
        for (const IrInst *inst = block->first; inst && !block->starts_region; inst = inst->next) {
            forget(l, inst, l->plan->values[inst->id].kept);
            forget(l, inst, l->plan->values[inst->id].held);
        }
    }
}

static void open_loops_over_groups(Lowering *l, const IrBlock *head)
{
    const Geometry *geometry = &l->plan->geometry;
    /* The first group may overwrite these before the last has begun. */
    IR_FOR_EACH_PHI (phi, head)
        if (l->plan->values[phi->id].incoming->home == HOME_COARSE_BLOCK)
            l->values[phi->id] = read_phi(l, phi);
    lower_into(l, &vir_statement(&l->b, VIR_FOR_BLOCKS, NULL)->bodies[0]);
    VirInst *groups = vir_statement(&l->b, VIR_FOR_GROUPS, NULL);
    groups->count = vect_is_specialised(l->plan) ? geometry->threads / geometry->lanes : 0;
    lower_into(l, &groups->bodies[0]);
}

static VirInst *lower_region(Lowering *l, const IrBlock *head, VirBody *parent)
{
    const VectKernel *plan = l->plan;
    VirBlock *block = block_of(l, head);
    vir_add_region(l->kernel, block);
    l->b = (VirBuilder){l->kernel, parent, NULL, plan->fn->site};
    VirInst *region = vir_statement(&l->b, VIR_REGION, NULL);
    region->blocks[0] = block;
    lower_into(l, &region->bodies[0]);
    if (block->kind != VIR_REGION_INDEPENDENT)
        open_loops_over_groups(l, head);
    forget_loop_values(l, head);
    bool comes_whole = !plan->is_independent && plan->blocks[head->id].absent < DIVERGE_LANES &&
                       vect_block_threads(plan) == plan->geometry.threads;
    bool is_sure = comes_whole && block->kind == VIR_REGION_WHOLE;
    VirInst *arrived = is_sure ? NULL : open_block(l, VIR_ENTER, head);
    lower_subtree(l, head, comes_whole ? vir_bool(l->kernel, true) : arrived);
    return region;
}

/* Lowers the regions that are left and lie before block `end`. */
static void lower_regions(Lowering *l, VirBody *parent, uint32_t end)
{
    const IrBlocks *heads = &l->plan->regions;
    for (uint32_t next = 0; (next = l->kernel->regions.count) < heads->count;) {
        const IrBlock *head = heads->items[next];
        if (head->id >= end)
            return;
        VirInst *region = lower_region(l, head, parent);
        if (!l->plan->is_independent && ir_is_header(head)) {
            region->flags |= VIR_REPEATS;
            lower_regions(l, &region->bodies[1], head->loop->last + 1);
        }
    }
}

static VirKernel *begin_kernel(VectKernel *plan)
{
    const IrFunc *fn = plan->fn;
    VirKernel *kernel = vir_new_kernel(plan);
    kernel->native_lanes = vir_native_lanes(plan);
    kernel->frame_bytes = plan->frame_bytes;
    kernel->exchange = plan->exchange;
    kernel->traits = opt_kernel_traits(fn);
    kernel->has_loops = fn->loops.count || fn->is_irreducible;
    kernel->copy_budget = vect_is_specialised(plan) ? VIR_COPY_BUDGET : 0;
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            kernel->size += inst->arg_count != 0;
    return kernel;
}

bool vir_linearize(VectKernel *plan)
{
    IrFunc *fn = plan->fn;
    unsigned for_speed = ANALYSIS_LIKELY_SHAPES | ANALYSIS_ADDRESSES;
    vect_require(plan, ANALYSIS_SPILL_SLOTS | (vect_is_specialised(plan) ? for_speed : 0));
    Arena scratch = {0};
    Lowering l = {.plan = plan,
                  .kernel = begin_kernel(plan),
                  .values = ARENA_ARRAY(&scratch, VirInst *, fn->inst_count),
                  .recomputed = ARENA_ARRAY(&scratch, Recomputed, fn->inst_count),
                  .slots = ARENA_ARRAY(&scratch, VirSlot *, plan->slot_count),
                  .furthest = find_furthest_edges(&scratch, fn)};
    const IrBlock **rare_sides = vect_find_rare_blocks(plan);
    IR_FOR_EACH_BLOCK (block, fn)
        declare_block(&l, block, rare_sides[block->id]);
    lower_regions(&l, &l.kernel->body, ELSEWHERE);
    arena_free(&scratch);
    plan->vir = l.kernel;
    plan->stage = STAGE_VECTOR;
    fn->blocks.count = fn->loops.count = plan->regions.count = 0;
    return ir_pass_done(fn, true, ANALYSIS_NONE);
}
