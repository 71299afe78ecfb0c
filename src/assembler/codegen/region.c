/* Blocks are laid out in order, each inside the test of its parent, so that a value is in a
 * register wherever it is used. A uniform branch passes on a flag, which LLVM threads back into a
 * jump; a divergent one passes on a mask. Compare Moll and Hack, "Partial Control-Flow
 * Linearization". */
#include "assembler/codegen/region.h"

#include "assembler/codegen/bounds.h"
#include "assembler/codegen/debug.h"
#include "assembler/codegen/serial.h"
#include "assembler/ir/cfg.h"

#define ELSEWHERE UINT32_MAX

static uint32_t furthest_successor(const IrBlock *block)
{
    uint32_t furthest = 0;
    for (uint32_t i = 0; i < block->succ_count; i++)
        furthest =
            max_u32(furthest, block->succs[i]->starts_region ? ELSEWHERE : block->succs[i]->id);
    return furthest;
}

void prepare_regions(Emitter *e)
{
    const IrFunc *fn = e->kernel->fn;
    e->furthest = ARENA_ARRAY(e->arena, uint32_t, fn->blocks.count);
    for (uint32_t id = fn->blocks.count; id-- > 0;) {
        const IrBlock *block = fn->blocks.items[id];
        e->furthest[id] = max_u32(e->furthest[id], furthest_successor(block));
        if (block->parent)
            e->furthest[block->parent->id] =
                max_u32(e->furthest[block->parent->id], e->furthest[id]);
    }
}

/* ---- Arriving ---- */

static bool heads_own_loop(const IrBlock *block)
{
    return ir_is_header(block) && !block->starts_region;
}

/* Whether a block can be reached by only some of the lanes of its parent, or of its loop. */
static bool has_own_mask(const Emitter *e, const IrBlock *block)
{
    if (heads_own_loop(block))
        return e->kernel->loop_exits[block->loop->id] == DIVERGE_LANES;
    return e->kernel->blocks[block->id].last_split > block->parent->id;
}

/* A block with a mask of its own has cells for its native vectors, and two that spare it most
 * tests. */
enum { CELL_ALL_ARRIVED, CELL_SOME_MAY_HAVE, CELL_FIRST_VECTOR };

static Ref arrival_cell(Emitter *e, const IrBlock *block, uint32_t index)
{
    Ref **cells = &e->arrivals[block->id];
    if (!*cells)
        *cells = ARENA_ARRAY(e->arena, Ref, CELL_FIRST_VECTOR + e->native_vectors);
    if (!(*cells)[index])
        (*cells)[index] =
            new_cell(e, index < CELL_FIRST_VECTOR ? e->i1 : LLVMVectorType(e->i1, e->native_lanes));
    return (*cells)[index];
}

Ref arrival_flag(Emitter *e, const IrBlock *block)
{
    if (block->starts_region && e->region_flags)
        return field(e, e->region_flags, e->kernel->blocks[block->id].region_number);
    return arrival_cell(e, block, CELL_ALL_ARRIVED);
}

static Value arrived_mask(Emitter *e, const IrBlock *block)
{
    Value mask = varying_value(IR_I1);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        mask.parts[i] = read_cell(e, arrival_cell(e, block, CELL_FIRST_VECTOR + i));
    return mask;
}

static void add_arrivals(Emitter *e, const IrBlock *block, const Value *lanes)
{
    Value earlier = arrived_mask(e, block);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        write_cell(e, arrival_cell(e, block, CELL_FIRST_VECTOR + i),
                   binary(e, LLVMOr, earlier.parts[i], lanes->parts[i]));
    write_cell(e, arrival_cell(e, block, CELL_SOME_MAY_HAVE), LLVMConstAllOnes(e->i1));
    if (mask_is_full(e, lanes))
        write_cell(e, arrival_flag(e, block), LLVMConstAllOnes(e->i1));
}

static void clear_arrivals(Emitter *e, const IrBlock *block)
{
    for (uint32_t i = 0; i < (has_own_mask(e, block) ? CELL_FIRST_VECTOR + e->native_vectors : 1);
         i++) {
        Ref cell = arrival_cell(e, block, i);
        write_cell(e, cell, LLVMConstNull(LLVMGetAllocatedType(cell)));
    }
}

/* Goes to `full`, if that is given and every lane has arrived, or to `empty` if none has. Otherwise
 * it goes on, and returns those that have. */
static Value sort_arrivals(Emitter *e, const IrBlock *block, Label full, Label empty)
{
    if (full)
        leave_if(e, read_cell(e, arrival_flag(e, block)), full);
    if (vect_is_specialised(e->kernel))
        leave_unless(e, read_cell(e, arrival_cell(e, block, CELL_SOME_MAY_HAVE)), empty);
    Value mask = arrived_mask(e, block);
    if (full)
        leave_if(e, every_lane(e, &mask), full);
    leave_unless(e, any_lane(e, &mask), empty);
    return mask;
}

bool has_pending_mask(const Emitter *e, const IrBlock *head)
{
    return e->kernel->blocks[head->id].absent != DIVERGE_NONE;
}

Ref pending_mask(const Emitter *e, const IrBlock *head)
{
    return field(e, e->frame, e->kernel->pending_masks[head->id]);
}

/* ---- Leaving ---- */

static void leave_for_scheduler(Emitter *e, const IrBlock *head, const Value *lanes)
{
    Ref counter = field(e, e->context, offsetof(CubinContext, exit_count)),
        bits = mask_bits(e, lanes);
    Label end = begin_if(e, compare(e, LLVMIntNE, bits, const_i32(e, 0)), "leave");
    Ref count = load(e, e->i32, counter, MEMORY_OURS);
    Ref exit = offset_by(e, field(e, e->context, offsetof(CubinContext, exits)),
                         binary_imm(e, LLVMMul, count, sizeof(CubinExit)));
    store(e, const_i32(e, e->kernel->blocks[head->id].region_number),
          field(e, exit, offsetof(CubinExit, region)), MEMORY_OURS);
    store(e, bits, field(e, exit, offsetof(CubinExit, mask)), MEMORY_OURS);
    store(e, binary_imm(e, LLVMAdd, count, 1), counter, MEMORY_OURS);
    end_if(e, end);
}

static void add_to_pending(Emitter *e, const IrBlock *head, const Value *lanes)
{
    Ref bits = mask_bits(e, lanes), place = pending_mask(e, head), flag = arrival_flag(e, head);
    store(e, binary(e, LLVMOr, load(e, LLVMTypeOf(bits), place, MEMORY_OURS), bits), place,
          MEMORY_OURS);
    Ref any = compare(e, LLVMIntNE, bits, const_like(bits, 0));
    write_cell(e, flag, binary(e, LLVMOr, load(e, e->i1, flag, MEMORY_OURS), any));
}

static void pass_phi_operands(Emitter *e, const IrBlock *target, const Value *lanes)
{
    uint32_t index = ir_pred_index(target, e->block), count = 0;
    IR_FOR_EACH_PHI (phi, target)
        count++;
    /* One phi may be another's operand, so all are read before any is written. */
    Arena scratch = {0};
    Value *values = ARENA_ARRAY(&scratch, Value, count), *next = values;
    IR_FOR_EACH_PHI (phi, target)
        *next++ = operand(e, phi->args[index]);
    IR_FOR_EACH_PHI (phi, target)
        write_slot(e, e->kernel->values[phi->id].incoming, values++, lanes);
    arena_free(&scratch);
}

void send_lanes(Emitter *e, const IrBlock *target, const Value *lanes, Ref taken)
{
    if (vect_is_end(target))
        return;
    if (target->starts_region && e->kernel->is_independent) {
        leave_for_scheduler(e, target, lanes);
    } else if (target->starts_region && has_pending_mask(e, target)) {
        add_to_pending(e, target, lanes);
    } else if (target->starts_region || !has_own_mask(e, target)) {
        write_cell(e, arrival_flag(e, target), taken);
    } else {
        add_arrivals(e, target, lanes);
    }
}

static void emit_edge(Emitter *e, const IrBlock *target, const Value *lanes, Ref taken)
{
    if (mask_is_empty(e, lanes))
        return;
    pass_phi_operands(e, target, lanes);
    send_lanes(e, target, lanes, taken);
}

static void emit_both_edges(Emitter *e, const IrBlock *block, const Value *condition)
{
    bool is_uniform = shape_is_uniform(e->geometry, condition->shape);
    for (uint32_t i = 0; i < 2; i++) {
        Value lanes = mask_and(e, &e->mask, condition, i == 0);
        Ref taken = !is_uniform ? LLVMConstAllOnes(e->i1)
                    : i == 0    ? condition->parts[0]
                                : LLVMBuildNot(e->builder, condition->parts[0], "");
        const IrBlock *target = block->succs[i];
        emit_edge(e, target, &lanes, taken);
        if (target->preds.count == 1 && target->parent == block && target->loop == block->loop &&
            value_is_constant(e, &lanes)) {
            e->direct_masks[target->id] = ARENA_NEW(e->arena, Value);
            *e->direct_masks[target->id] = lanes;
        }
    }
}

/* A branch that all lanes are seen to take is a jump; masks are made only for the rest. */
static void emit_judged_edges(Emitter *e, const IrBlock *block, Verdict verdict, bool is_exact)
{
    Label end = new_label(e, "sent");
    for (uint32_t i = 0; i < 2; i++) {
        Label next = new_label(e, "unsettled");
        if (i == 0 || !is_exact)
            leave_unless(e, i ? verdict.none : verdict.all, next);
        emit_edge(e, block->succs[i], &e->mask, LLVMConstAllOnes(e->i1));
        jump_to(e, end);
        place_label(e, next);
    }
    if (!is_exact) {
        Value condition = operand_afresh(e, block->last->args[0]);
        for (uint32_t i = 0; i < 2; i++) {
            Value lanes = mask_and(e, &e->mask, &condition, i == 0);
            emit_edge(e, block->succs[i], &lanes, LLVMConstAllOnes(e->i1));
        }
    }
    end_if(e, end);
}

static void emit_terminator(Emitter *e, const IrBlock *block)
{
    /* The jump after a barrier has the next line, which the lanes have not reached. */
    if (block->succ_count != 1 || !block->succs[0]->starts_region)
        lines_set(e, block->last->site);
    if (block->succ_count == 1)
        emit_edge(e, block->succs[0], &e->mask, LLVMConstAllOnes(e->i1));
    if (block->succ_count < 2)
        return;
    Value condition = operand(e, block->last->args[0]);
    bool is_uniform = shape_is_uniform(e->geometry, condition.shape);
    bool may_judge = vect_is_specialised(e->kernel) && !value_is_constant(e, &condition) &&
                     (is_uniform || mask_is_full(e, &e->mask));
    bool may_leave_loop = block->succs[0]->loop != block->succs[1]->loop;
    for (uint32_t i = 0; i < 2; i++)
        may_judge &=
            is_uniform || may_leave_loop || !runs_harmlessly_when_empty(e, block->succs[i]);
    Verdict verdict;
    if (may_judge && judge_condition(e, block->last->args[0], &verdict))
        emit_judged_edges(e, block, verdict, is_uniform);
    else
        emit_both_edges(e, block, &condition);
}

/* ---- Blocks ---- */

static void emit_subtree(Emitter *e, const IrBlock *block, const Value *mask);

static void emit_body(Emitter *e, const IrBlock *block, const Value *mask)
{
    e->block = block;
    e->mask = *mask;
    debug_choose_thread(e);
    IR_FOR_EACH_INST (inst, block) {
        if (inst->op == IR_PHI) {
            const SpillSlot *slot = e->kernel->values[inst->id].incoming;
            Value value =
                slot->home == HOME_COARSE_BLOCK ? *e->coarse_phis[inst->id] : read_slot(e, slot);
            define(e, inst, &value);
        } else if (inst != block->last) {
            emit_instruction(e, inst);
        }
    }
    emit_terminator(e, block);
}

/* With every lane on, masks fold away; and usually every lane is on. Returns where the copy of the
 * blocks up to `end` for that case is to go, or NULL if there is to be none. */
static Label plan_full_version(Emitter *e, const IrBlock *root, uint32_t end)
{
    uint32_t cost = cost_of_full_version(e, root, end);
    if (!cost || cost > e->version_budget)
        return NULL;
    e->version_budget -= cost;
    return new_label(e, "full");
}

/* Emits the version for `mask` here, and any other at `full`. */
static void emit_versions(Emitter *e, const IrBlock *block, const Value *mask, Label full,
                          Label end)
{
    uint32_t budget = e->version_budget;
    e->version_budget = full ? 0 : budget;
    emit_subtree(e, block, mask);
    if (full) {
        Value all = constant_mask(e, true);
        e->version_budget = budget;
        jump_to(e, end);
        place_label(e, full);
        emit_subtree(e, block, &all);
    }
    end_if(e, end);
}

static void emit_child(Emitter *e, const IrBlock *child, const Value *parent_mask, bool is_certain)
{
    const char *name = arena_printf(e->arena, "b%u", child->id);
    const Value *direct = e->direct_masks[child->id];
    e->direct_masks[child->id] = NULL;
    if (is_certain) {
        emit_subtree(e, child, parent_mask);
    } else if (direct) {
        if (!mask_is_empty(e, direct))
            emit_subtree(e, child, direct);
    } else if (!has_own_mask(e, child)) {
        Label end = begin_if(e, read_cell(e, arrival_flag(e, child)), name);
        emit_subtree(e, child, parent_mask);
        end_if(e, end);
    } else if (runs_harmlessly_when_empty(e, child)) {
        Value mask = arrived_mask(e, child);
        e->may_be_empty = true;
        emit_body(e, child, &mask);
        e->may_be_empty = false;
    } else {
        Label full = plan_full_version(e, child, child->subtree_end), end = new_label(e, name);
        Value mask = sort_arrivals(e, child, full, end);
        emit_versions(e, child, &mask, full, end);
    }
    clear_arrivals(e, child);
    IR_FOR_EACH_PHI (phi, child)
        forget_slot(e, e->kernel->values[phi->id].incoming);
}

/* A child is certain to run when no edge so far has gone past it. Returns the furthest edge. */
static uint32_t emit_children(Emitter *e, uint32_t first, uint32_t end, const Value *mask,
                              uint32_t furthest)
{
    for (uint32_t id = first; id < end; id = e->kernel->fn->blocks.items[id]->subtree_end) {
        const IrBlock *child = e->kernel->fn->blocks.items[id];
        if (!child->starts_region)
            emit_child(e, child, mask, furthest <= id);
        furthest = max_u32(furthest, e->furthest[id]);
    }
    return furthest;
}

/* Returns the furthest edge. */
static uint32_t emit_iteration(Emitter *e, const IrBlock *header, const Value *mask)
{
    clear_arrivals(e, header);
    emit_body(e, header, mask);
    return emit_children(e, header->id + 1, header->loop->last + 1, mask,
                         furthest_successor(header));
}

/* Lanes only ever leave, so a copy for all of them can run first and hand over to the other. */
static void emit_full_iterations(Emitter *e, const IrBlock *header, Label full, Label end)
{
    Label top = new_label(e, "all"), rest = new_label(e, "some");
    Value all = constant_mask(e, true);
    end_if(e, top);
    sort_arrivals(e, header, full, end);
    jump_to(e, rest);
    place_label(e, full);
    emit_iteration(e, header, &all);
    jump_to(e, top);
    place_label(e, rest);
}

static void emit_loop(Emitter *e, const IrBlock *header, const Value *entry_mask)
{
    bool diverges = has_own_mask(e, header);
    Label top = new_label(e, arena_printf(e->arena, "loop%u", header->id)),
          end = new_label(e, "done");
    Label full = diverges && mask_is_full(e, entry_mask)
                     ? plan_full_version(e, header, header->loop->last + 1)
                     : NULL;
    if (full)
        emit_full_iterations(e, header, full, end);
    uint32_t budget = e->version_budget;
    e->version_budget = full ? 0 : budget;
    end_if(e, top);
    Value mask = diverges ? arrived_mask(e, header) : *entry_mask;
    uint32_t furthest = emit_iteration(e, header, &mask);
    e->version_budget = full ? budget : e->version_budget;
    if (diverges)
        mask = arrived_mask(e, header);
    LLVMBuildCondBr(e->builder,
                    diverges ? any_lane(e, &mask) : read_cell(e, arrival_flag(e, header)), top,
                    end);
    place_label(e, end);
    emit_children(e, header->loop->last + 1, header->subtree_end, entry_mask, furthest);
}

static void emit_subtree(Emitter *e, const IrBlock *block, const Value *mask)
{
    if (heads_own_loop(block) && vect_runs_lane_by_lane(e->kernel, block->loop)) {
        e->mask = *mask;
        emit_lane_by_lane(e, block->loop);
        emit_children(e, block->loop->last + 1, block->subtree_end, mask, ELSEWHERE);
        return;
    }
    if (heads_own_loop(block)) {
        emit_loop(e, block, mask);
        return;
    }
    emit_body(e, block, mask);
    emit_children(e, block->id + 1, block->subtree_end, mask, furthest_successor(block));
}

static void forget_loop_values(Emitter *e, const IrBlock *head)
{
    const IrBlocks *blocks = &e->kernel->fn->blocks;
    for (uint32_t id = head->id + 1; id < head->subtree_end;) {
        const IrBlock *block = blocks->items[id];
        id = block->starts_region ? block->subtree_end : id + 1;
        for (const IrInst *inst = block->first; inst && !block->starts_region; inst = inst->next) {
            forget_slot(e, e->kernel->values[inst->id].kept);
            forget_slot(e, e->kernel->values[inst->id].held);
        }
    }
}

void emit_region(Emitter *e, const IrBlock *head, Ref lanes)
{
    Value mask = mask_from_bits(e, lanes);
    forget_loop_values(e, head);
    Label full = LLVMIsConstant(lanes) ? NULL : plan_full_version(e, head, head->subtree_end);
    if (full)
        leave_if(e, compare(e, LLVMIntEQ, lanes, LLVMConstAllOnes(LLVMTypeOf(lanes))), full);
    emit_versions(e, head, &mask, full, new_label(e, "end"));
}
