#include "assembler/codegen/control.h"

#include "assembler/codegen/lanes.h"
#include "assembler/codegen/schedule.h"

/* ---- Where lanes wait ---- */

/* A masked block has cells for its native vectors, and two that spare it most tests. */
enum { CELL_ALL_ARRIVED, CELL_SOME_MAY_HAVE, CELL_FIRST_VECTOR };

static Ref arrival_cell(Emitter *e, const VirBlock *block, uint32_t index)
{
    Ref **cells = &e->made.blocks[block->id];
    if (!*cells)
        *cells = ARENA_ARRAY(e->arena, Ref, CELL_FIRST_VECTOR + e->native_vectors);
    if (!(*cells)[index])
        (*cells)[index] =
            new_cell(e, index < CELL_FIRST_VECTOR ? e->i1 : LLVMVectorType(e->i1, e->native_lanes));
    return (*cells)[index];
}

Ref arrival_flag(Emitter *e, const VirBlock *block)
{
    if (vir_is_region(block) && e->fn.region_flags)
        return field(e, e->fn.region_flags, block->number);
    return arrival_cell(e, block, CELL_ALL_ARRIVED);
}

static Value arrived_mask(Emitter *e, const VirBlock *block)
{
    Value mask = varying_value(IR_I1);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        mask.parts[i] = read_cell(e, arrival_cell(e, block, CELL_FIRST_VECTOR + i));
    return mask;
}

void emit_arrived(Emitter *e, const VirInst *inst)
{
    Value mask = arrived_mask(e, inst->blocks[0]);
    define(e, inst, &mask);
}

void emit_clear(Emitter *e, const VirInst *inst)
{
    const VirBlock *block = inst->blocks[0];
    uint32_t cells = block->kind == VIR_BLOCK_MASKED ? CELL_FIRST_VECTOR + e->native_vectors : 1;
    for (uint32_t i = 0; i < cells; i++) {
        Ref cell = arrival_cell(e, block, i);
        write_cell(e, cell, LLVMConstNull(LLVMGetAllocatedType(cell)));
    }
}

/* ---- Sending ---- */

static void add_arrivals(Emitter *e, const VirBlock *block, const Value *lanes)
{
    Value earlier = arrived_mask(e, block);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        write_cell(e, arrival_cell(e, block, CELL_FIRST_VECTOR + i),
                   binary(e, LLVMOr, earlier.parts[i], lanes->parts[i]));
    write_cell(e, arrival_cell(e, block, CELL_SOME_MAY_HAVE), LLVMConstAllOnes(e->i1));
    if (mask_is_full(e, lanes))
        write_cell(e, arrival_flag(e, block), LLVMConstAllOnes(e->i1));
}

static void add_to_pending(Emitter *e, const VirBlock *head, const Value *lanes)
{
    Ref bits = mask_bits(e, lanes), place = field(e, e->at.frame, head->offset);
    store(e, binary(e, LLVMOr, load(e, LLVMTypeOf(bits), place, MEMORY_OURS), bits), place,
          MEMORY_OURS);
    Ref any = compare(e, LLVMIntNE, bits, const_like(bits, 0)), flag = arrival_flag(e, head);
    write_cell(e, flag, binary(e, LLVMOr, load(e, e->i1, flag, MEMORY_OURS), any));
}

static void leave_for_scheduler(Emitter *e, const VirBlock *head, const Value *lanes)
{
    Ref counter = field(e, e->fn.context, offsetof(CubinContext, exit_count)),
        bits = mask_bits(e, lanes);
    Label end = begin_if(e, compare(e, LLVMIntNE, bits, const_i32(e, 0)), "leave");
    Ref count = load(e, e->i32, counter, MEMORY_OURS);
    Ref exit = offset_by(e, field(e, e->fn.context, offsetof(CubinContext, exits)),
                         binary_imm(e, LLVMMul, count, sizeof(CubinExit)));
    store(e, const_i32(e, head->number), field(e, exit, offsetof(CubinExit, region)), MEMORY_OURS);
    store(e, bits, field(e, exit, offsetof(CubinExit, mask)), MEMORY_OURS);
    store(e, binary_imm(e, LLVMAdd, count, 1), counter, MEMORY_OURS);
    end_if(e, end);
}

void emit_send(Emitter *e, const VirInst *inst)
{
    const VirBlock *block = inst->blocks[0];
    if (!inst->mask) {
        write_cell(e, arrival_flag(e, block), scalar_operand(e, inst->args[0]));
        return;
    }
    Value lanes = mask_of(e, inst);
    if (block->kind == VIR_REGION_INDEPENDENT)
        leave_for_scheduler(e, block, &lanes);
    else if (block->kind == VIR_REGION_PENDING)
        add_to_pending(e, block, &lanes);
    else
        add_arrivals(e, block, &lanes);
}

void emit_fork(Emitter *e, const VirInst *inst)
{
    for (unsigned side = 0; side < 2; side++)
        emit_body(e, &inst->bodies[side]);
}

/* ---- Entering ---- */

/* These two go to `full`, if that is given and every lane has come, or to `empty` if none has.
 * Otherwise they go on, and return those that have. */

static Value sort_arrivals(Emitter *e, const VirBlock *block, Label full, Label empty)
{
    if (full)
        leave_if(e, read_cell(e, arrival_flag(e, block)), full);
    if (vect_is_specialised(e->kernel->plan))
        leave_unless(e, read_cell(e, arrival_cell(e, block, CELL_SOME_MAY_HAVE)), empty);
    Value mask = arrived_mask(e, block);
    if (full)
        leave_if(e, every_lane(e, &mask), full);
    leave_unless(e, any_lane(e, &mask), empty);
    return mask;
}

static Value sort_region_arrivals(Emitter *e, const VirBlock *head, Label full, Label empty)
{
    Ref bits = NULL;
    if (head->kind == VIR_REGION_PENDING) {
        Ref place = field(e, e->at.frame, head->offset);
        bits = load(e, int_type(e, e->geometry->lanes), place, MEMORY_OURS);
        leave_unless(e, compare(e, LLVMIntNE, bits, const_like(bits, 0)), empty);
        store(e, const_like(bits, 0), place, MEMORY_OURS);
    } else {
        bits = head->kind == VIR_REGION_WHOLE ? existing_threads(e) : LLVMGetParam(e->fn.self, 1);
    }
    Value mask = mask_from_bits(e, bits);
    if (full)
        leave_if(e, compare(e, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits))), full);
    return mask;
}

static Label label_for_full_version(const Emitter *e, const VirInst *inst)
{
    return inst->bodies[1].first ? new_label(e, "full") : NULL;
}

void emit_enter(Emitter *e, const VirInst *inst)
{
    const VirBlock *block = inst->blocks[0];
    Label full = label_for_full_version(e, inst);
    Label end = new_label(e, arena_printf(e->arena, "after.%s", block->name));
    if (block->is_rare && !vir_is_region(block)) {
        Label some = new_label(e, "rare");
        uint32_t cell = block->kind == VIR_BLOCK_MASKED ? CELL_SOME_MAY_HAVE : CELL_ALL_ARRIVED;
        branch_rarely(e, read_cell(e, arrival_cell(e, block, cell)), some, end);
        place_label(e, some);
    }
    if (block->kind == VIR_BLOCK_UNIFORM) {
        leave_unless(e, read_cell(e, arrival_flag(e, block)), end);
    } else {
        Value mask = vir_is_region(block) ? sort_region_arrivals(e, block, full, end)
                                          : sort_arrivals(e, block, full, end);
        define(e, inst, &mask);
    }
    emit_body(e, &inst->bodies[0]);
    if (full) {
        jump_to(e, end);
        place_label(e, full);
        emit_body(e, &inst->bodies[1]);
    }
    end_if(e, end);
}

/* Lanes only ever leave, so the version for all of them can run first and hand over to the other.
 */
static void emit_full_trips(Emitter *e, const VirInst *loop, Label full, Label end)
{
    Label top = new_label(e, "all"), rest = new_label(e, "some");
    end_if(e, top);
    sort_arrivals(e, loop->blocks[0], full, end);
    jump_to(e, rest);
    place_label(e, full);
    emit_body(e, &loop->bodies[1]);
    jump_to(e, top);
    place_label(e, rest);
}

void emit_loop(Emitter *e, const VirInst *inst)
{
    const VirBlock *header = inst->blocks[0];
    bool diverges = header->kind == VIR_BLOCK_MASKED;
    Label top = new_label(e, arena_printf(e->arena, "loop.%s", header->name)),
          end = new_label(e, "done"), full = label_for_full_version(e, inst);
    if (full)
        emit_full_trips(e, inst, full, end);
    end_if(e, top);
    if (diverges)
        emit_arrived(e, inst);
    emit_body(e, &inst->bodies[0]);
    Value again = diverges ? arrived_mask(e, header)
                           : uniform_value(e, IR_I1, read_cell(e, arrival_flag(e, header)));
    LLVMBuildCondBr(e->builder, any_lane(e, &again), top, end);
    place_label(e, end);
}

/* ---- Guards ---- */

static uint32_t yield_count(const VirInst *guard)
{
    const VirInst *last = guard->bodies[0].last;
    return last && last->op == VIR_YIELD ? last->arg_count : 0;
}

/* Emits one body, and returns what it yields. */
static Value *emit_side(Emitter *e, const VirInst *guard, unsigned side)
{
    emit_body(e, &guard->bodies[side]);
    Value *results = yield_count(guard) ? ARENA_ARRAY(e->arena, Value, yield_count(guard)) : NULL;
    for (uint32_t i = 0; results && i < yield_count(guard); i++) {
        Value yielded = operand(e, guard->bodies[side].last->args[i]);
        results[i] = reshaped(e, &yielded, guard->shape);
    }
    return results;
}

static void merge(const Emitter *e, Value *first, const Value *second, Label *from)
{
    for (uint32_t part = 0; part < part_count(e, first->shape); part++) {
        Ref phi = LLVMBuildPhi(e->builder, LLVMTypeOf(first->parts[part]), "");
        LLVMAddIncoming(phi, (Ref[]){first->parts[part], second->parts[part]}, from, 2);
        first->parts[part] = phi;
    }
}

void emit_if(Emitter *e, const VirInst *inst)
{
    Ref condition = scalar_operand(e, inst->args[0]);
    if (LLVMIsAConstantInt(condition)) {
        e->made.values[inst->id] = emit_side(e, inst, LLVMIsNull(condition) != 0);
        return;
    }
    bool is_rare = inst->flags & VIR_RARE;
    Label sides[] = {new_label(e, "then"), new_label(e, is_rare ? "rare" : "else")},
          end = new_label(e, "end");
    if (is_rare)
        branch_rarely(e, LLVMBuildNot(e->builder, condition, ""), sides[1], sides[0]);
    else
        LLVMBuildCondBr(e->builder, condition, sides[0], sides[1]);
    Value *results[2];
    for (unsigned i = 0; i < 2; i++) {
        /* LLVM makes shorter tests when the rare side comes first. */
        unsigned side = is_rare ? !i : i;
        place_label(e, sides[side]);
        results[side] = emit_side(e, inst, side);
        sides[side] = LLVMGetInsertBlock(e->builder);
        jump_to(e, end);
    }
    place_label(e, end);
    for (uint32_t i = 0; results[0] && i < yield_count(inst); i++)
        merge(e, &results[0][i], &results[1][i], sides);
    e->made.values[inst->id] = results[0];
}

/* ---- Scalar code ---- */

void emit_for_lanes(Emitter *e, const VirInst *inst)
{
    for (const VirInst *inner = inst->bodies[0].first; inner; inner = inner->next)
        if (inner->op == VIR_LABEL)
            e->made.labels[inner->blocks[0]->id] = new_label(e, "");
    Value mask = mask_of(e, inst);
    LaneLoop loop = begin_lanes(e, &mask, 1);
    e->at.lane = loop.lane;
    emit_body(e, &inst->bodies[0]);
    e->at.lane = NULL;
    end_lanes(e, &loop);
}

void emit_label(Emitter *e, const VirInst *inst)
{
    end_if(e, e->made.labels[inst->blocks[0]->id]);
}

void emit_goto(Emitter *e, const VirInst *inst)
{
    jump_to(e, e->made.labels[inst->blocks[0]->id]);
    place_label(e, new_label(e, "unreached"));
}
