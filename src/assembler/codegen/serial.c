#include "assembler/codegen/serial.h"

#include "assembler/codegen/access.h"
#include "assembler/codegen/lanes.h"
#include "assembler/codegen/lines.h"
#include "assembler/codegen/prefetch.h"
#include "assembler/codegen/region.h"
#include "assembler/ir/cfg.h"

typedef struct Scalar {
    Column given;  /* of a value from outside, or a phi of the header */
    Column result; /* of a value that is used after the loop, or of a phi there */
    Ref cell;      /* a phi's; or the latest of a value that has a result */
    Ref items[IR_MAX_ELEMENTS];
} Scalar;

typedef struct Serial {
    Emitter *e;
    const IrLoop *loop;
    Arena arena;
    Scalar **scalars; /* by IrInst.id */
    VEC(const IrInst *) inputs, outputs;
    VEC(const IrBlock *) exits; /* where each edge that leaves goes */
    Column exit_taken;
    Label *labels; /* by IrBlock.id, from the header's */
    Label finish;
    Ref lane;
} Serial;

static Scalar *scalar_of(Serial *s, const IrInst *inst)
{
    if (!s->scalars[inst->id])
        s->scalars[inst->id] = ARENA_NEW(&s->arena, Scalar);
    return s->scalars[inst->id];
}

static void note_use(Serial *s, const IrInst *value)
{
    if (ir_loop_contains(s->loop, value->block) || scalar_of(s, value)->given.type)
        return;
    Value whole = operand(s->e, value);
    scalar_of(s, value)->given = column_of(s->e, &whole);
    VEC_PUSH(&s->arena, &s->inputs, value);
}

static void prepare_block(Serial *s, const IrBlock *block)
{
    Emitter *e = s->e;
    e->block = block;
    IR_FOR_EACH_INST (inst, block) {
        Scalar *scalar = scalar_of(s, inst);
        const ValueFacts *facts = &e->kernel->values[inst->id];
        for (uint32_t i = 0; inst->op != IR_PHI && i < inst->arg_count; i++)
            note_use(s, inst->args[i]);
        if (inst->op == IR_PHI || facts->held)
            scalar->cell = new_cell(e, element_type(e, inst->type));
        if (facts->held) {
            scalar->result = new_column(e, inst->type);
            VEC_PUSH(&s->arena, &s->outputs, inst);
        }
    }
    for (uint32_t i = 0; i < block->succ_count; i++) {
        const IrBlock *target = block->succs[i];
        IR_FOR_EACH_PHI (phi, target) {
            note_use(s, phi->args[ir_pred_index(target, block)]);
            if (!ir_loop_contains(s->loop, target) && !scalar_of(s, phi)->result.type)
                scalar_of(s, phi)->result = new_column(e, phi->type);
        }
    }
}

static Ref lane_operand(Serial *s, const IrInst *value)
{
    return scalar_of(s, value)->items[0];
}

static void emit_lane_access(Serial *s, const IrInst *inst, Ref *items)
{
    Emitter *e = s->e;
    Access access = describe_access(e, inst);
    Ref address = lane_operand(s, inst->args[0]);
    if (access.is_private)
        address = resize(e, resize(e, address, 32, false), 64, true);
    for (uint32_t i = 1; i < inst->arg_count; i++)
        items[i - 1] = lane_operand(s, inst->args[i]);
    explain_access(e, inst, access.is_load ? "scalar load" : "scalar store",
                   "threads run this loop one at a time, as their trips and addresses differ");
    check_lane_alignment(e, &access, s->lane, address);
    Ref pointer = offset_by(e, access.base, address);
    prefetch_beyond(e, pointer, access.ahead);
    access_for_lane(e, &access, pointer, items);
}

static void emit_lane_instruction(Serial *s, const IrInst *inst)
{
    Emitter *e = s->e;
    Scalar *scalar = scalar_of(s, inst);
    Ref *items = scalar->items, args[IR_MOST_PURE_ARGS] = {0};
    lines_set(e, inst->site);
    if (inst->op == IR_PHI) {
        items[0] = read_cell(e, scalar->cell);
    } else if (inst->op == IR_RESULT) {
        items[0] = scalar_of(s, inst->args[0])->items[inst->imm];
    } else if (!ir_is_pure(inst)) {
        emit_lane_access(s, inst, items);
    } else if (!inst->arg_count || inst->op == IR_LOAD) {
        items[0] = emit_leaf(e, inst);
        if (inst->op == IR_SPECIAL && inst->imm == IR_THREAD)
            items[0] = binary(e, LLVMAdd, items[0], resize(e, s->lane, 32, false));
    } else {
        for (uint32_t i = 0; i < inst->arg_count; i++)
            args[i] = lane_operand(s, inst->args[i]);
        items[0] = emit_arithmetic(e, inst, args);
    }
    if (scalar->cell)
        write_cell(e, scalar->cell, items[0]);
}

static void emit_lane_edge(Serial *s, const IrBlock *from, const IrBlock *to)
{
    Emitter *e = s->e;
    bool stays = ir_loop_contains(s->loop, to);
    IR_FOR_EACH_PHI (phi, to) {
        Ref value = lane_operand(s, phi->args[ir_pred_index(to, from)]);
        if (stays)
            write_cell(e, scalar_of(s, phi)->cell, value);
        else
            write_column(e, &scalar_of(s, phi)->result, s->lane, value);
    }
    if (!stays) {
        write_column(e, &s->exit_taken, s->lane, const_i32(e, s->exits.count));
        VEC_PUSH(&s->arena, &s->exits, to);
    }
    jump_to(e, stays ? s->labels[to->id - s->loop->header->id] : s->finish);
}

static void emit_lane_block(Serial *s, const IrBlock *block)
{
    Emitter *e = s->e;
    place_label(e, s->labels[block->id - s->loop->header->id]);
    IR_FOR_EACH_INST (inst, block)
        if (inst != block->last)
            emit_lane_instruction(s, inst);
    if (block->succ_count == 2) {
        Label otherwise = new_label(e, "");
        leave_unless(e, lane_operand(s, block->last->args[0]), otherwise);
        emit_lane_edge(s, block, block->succs[0]);
        place_label(e, otherwise);
    }
    emit_lane_edge(s, block, block->succs[block->succ_count - 1]);
}

static void emit_one_lane(Serial *s)
{
    Emitter *e = s->e;
    const IrBlock *header = s->loop->header;
    VEC_FOR_EACH (input, &s->inputs)
        scalar_of(s, *input)->items[0] = read_column(e, &scalar_of(s, *input)->given, s->lane);
    IR_FOR_EACH_PHI (phi, header)
        write_cell(e, scalar_of(s, phi)->cell, read_column(e, &scalar_of(s, phi)->given, s->lane));
    jump_to(e, s->labels[0]);
    for (uint32_t id = header->id; id <= s->loop->last; id++)
        emit_lane_block(s, e->kernel->fn->blocks.items[id]);
    place_label(e, s->finish);
    VEC_FOR_EACH (output, &s->outputs) {
        const Scalar *scalar = scalar_of(s, *output);
        write_column(e, &scalar->result, s->lane, read_cell(e, scalar->cell));
    }
}

static void send_lanes_on(Serial *s)
{
    Emitter *e = s->e;
    VEC_FOR_EACH (output, &s->outputs) {
        Value value = whole_column(e, &scalar_of(s, *output)->result);
        write_slot(e, e->kernel->values[(*output)->id].held, &value, &e->mask);
    }
    Value taken = whole_column(e, &s->exit_taken);
    for (uint32_t number = 0; number < s->exits.count; number++) {
        const IrBlock *target = s->exits.items[number];
        Value lanes = e->mask;
        for (uint32_t i = 0; s->exits.count > 1 && i < e->native_vectors; i++)
            lanes.parts[i] =
                binary(e, LLVMAnd, lanes.parts[i],
                       compare(e, LLVMIntEQ, taken.parts[i], const_like(taken.parts[i], number)));
        IR_FOR_EACH_PHI (phi, target) {
            Value value = whole_column(e, &scalar_of(s, phi)->result);
            write_slot(e, e->kernel->values[phi->id].incoming, &value, &lanes);
        }
        send_lanes(e, target, &lanes, LLVMConstAllOnes(e->i1));
    }
}

void emit_lane_by_lane(Emitter *e, const IrLoop *loop)
{
    const IrFunc *fn = e->kernel->fn;
    uint32_t first = loop->header->id;
    Serial s = {e, loop, .exit_taken = new_column(e, IR_I32), .finish = new_label(e, "finish")};
    s.scalars = ARENA_ARRAY(&s.arena, Scalar *, fn->inst_count);
    s.labels = ARENA_ARRAY(&s.arena, Label, loop->last + 1 - first);
    IR_FOR_EACH_PHI (phi, loop->header) {
        Value start = read_slot(e, e->kernel->values[phi->id].incoming);
        scalar_of(&s, phi)->given = column_of(e, &start);
    }
    for (uint32_t id = first; id <= loop->last; id++) {
        s.labels[id - first] = new_label(e, "");
        prepare_block(&s, fn->blocks.items[id]);
    }
    LaneLoop lanes = begin_lanes(e, 1);
    s.lane = lanes.lane;
    emit_one_lane(&s);
    end_lanes(e, &lanes);
    send_lanes_on(&s);
    arena_free(&s.arena);
}
