/* A loop whose lanes leave at different times and reach memory in no order, as in a sparse product,
 * runs faster as scalar code for one lane after another. Its values come and go through columns. */
#include "assembler/ir/cfg.h"
#include "assembler/vector_ir/lowering.h"

typedef struct Scalar {
    VirInst *value;  /* in the lane that is running */
    VirSlot *given;  /* the column of a value from outside, or of a header's phi, unless uniform */
    VirSlot *result; /* the column of a value that is used after the loop, or of a phi there */
    VirSlot *latest; /* a phi's value; or the latest of a value that has a result */
} Scalar;

typedef struct LaneLoop {
    Lowering *l;
    const IrLoop *loop;
    Arena arena;
    Scalar *scalars; /* by IrInst.id */
    VEC(const IrInst *) inputs, outputs;
    VEC(const IrBlock *) exits; /* where each edge that leaves goes */
    VirSlot *exit_taken;
    VirBlock **labels; /* by IrBlock.id, from the header's */
    VirBlock *finish;
} LaneLoop;

static Scalar *scalar_of(const LaneLoop *s, const IrInst *inst)
{
    return &s->scalars[inst->id];
}

/* ---- Columns ---- */

static VirSlot *new_column(const LaneLoop *s, IrType type)
{
    return vir_new_slot(s->l->kernel, type, VIR_VARYING, VIR_IN_COLUMN);
}

static void give(const LaneLoop *s, Scalar *scalar, VirInst *whole)
{
    scalar->value = whole;
    if (vir_is_uniform(s->l->kernel, whole))
        return;
    scalar->given = new_column(s, whole->type);
    vir_set(&s->l->b, scalar->given, whole, NULL);
}

static VirInst *take_given(const LaneLoop *s, const Scalar *scalar)
{
    if (!scalar->given)
        return scalar->value;
    VirInst *element =
        vir_emit(&s->l->b, VIR_LANE_GET, scalar->given->type, vir_uniform(s->l->kernel), 0, NULL);
    element->slot = scalar->given;
    return element;
}

static void set_element(const LaneLoop *s, VirSlot *column, VirInst *value)
{
    vir_statement(&s->l->b, VIR_LANE_SET, value)->slot = column;
}

/* ---- Before the lanes ---- */

static void note_use(LaneLoop *s, const IrInst *value)
{
    if (ir_loop_contains(s->loop, value->block) || scalar_of(s, value)->value)
        return;
    give(s, scalar_of(s, value), lower_operand(s->l, value));
    VEC_PUSH(&s->arena, &s->inputs, value);
}

static void prepare_block(LaneLoop *s, const IrBlock *block)
{
    VirKernel *kernel = s->l->kernel;
    s->l->block = block;
    IR_FOR_EACH_INST (inst, block) {
        Scalar *scalar = scalar_of(s, inst);
        bool is_output = s->l->plan->values[inst->id].held != NULL;
        for (uint32_t i = 0; inst->op != IR_PHI && i < inst->arg_count; i++)
            note_use(s, inst->args[i]);
        if (inst->op == IR_PHI || is_output)
            scalar->latest =
                vir_new_slot(kernel, inst->type, vir_uniform(kernel), VIR_IN_REGISTERS);
        if (is_output) {
            scalar->result = new_column(s, inst->type);
            VEC_PUSH(&s->arena, &s->outputs, inst);
        }
    }
    for (uint32_t i = 0; i < block->succ_count; i++) {
        const IrBlock *target = block->succs[i];
        IR_FOR_EACH_PHI (phi, target) {
            note_use(s, phi->args[ir_pred_index(target, block)]);
            if (!ir_loop_contains(s->loop, target) && !scalar_of(s, phi)->result)
                scalar_of(s, phi)->result = new_column(s, phi->type);
        }
    }
}

/* ---- One lane ---- */

static VirInst *lane_value(const LaneLoop *s, const IrInst *inst)
{
    Lowering *l = s->l;
    if (inst->op == IR_PHI)
        return vir_get(&l->b, scalar_of(s, inst)->latest);
    if (inst->op == IR_SPECIAL && inst->imm == IR_THREAD)
        return vir_emit(&l->b, VIR_LANE_THREAD, IR_I32, vir_uniform(l->kernel), 0, NULL);
    VirInst *lowered = lower_operation(l, inst, vir_uniform(l->kernel));
    for (uint32_t i = 0; i < inst->arg_count; i++)
        lowered->args[i] = scalar_of(s, inst->args[i])->value;
    if (ir_is_access(inst) && !ir_is_pure(inst)) {
        lowered->form = VIR_FORM_ONE_LANE;
        lower_address_facts(l, inst, lowered);
    }
    return inst->op == IR_CONST ? lowered : vir_place(&l->b, lowered);
}

static void lower_lane_instruction(const LaneLoop *s, const IrInst *inst)
{
    Scalar *scalar = scalar_of(s, inst);
    s->l->b.site = inst->site;
    scalar->value = lane_value(s, inst);
    if (scalar->latest && inst->op != IR_PHI)
        vir_set(&s->l->b, scalar->latest, scalar->value, NULL);
}

static VirBlock *label_of(const LaneLoop *s, const IrBlock *block)
{
    return s->labels[block->id - s->loop->header->id];
}

static void lower_lane_edge(LaneLoop *s, const IrBlock *from, const IrBlock *to)
{
    const VirBuilder *b = &s->l->b;
    bool stays = ir_loop_contains(s->loop, to);
    IR_FOR_EACH_PHI (phi, to) {
        VirInst *value = scalar_of(s, phi->args[ir_pred_index(to, from)])->value;
        if (stays)
            vir_set(b, scalar_of(s, phi)->latest, value, NULL);
        else
            set_element(s, scalar_of(s, phi)->result, value);
    }
    if (!stays) {
        set_element(s, s->exit_taken, vir_const(b->kernel, IR_I32, s->exits.count));
        VEC_PUSH(&s->arena, &s->exits, to);
    }
    vir_statement(b, VIR_GOTO, NULL)->blocks[0] = stays ? label_of(s, to) : s->finish;
}

static void lower_lane_block(LaneLoop *s, const IrBlock *block)
{
    Lowering *l = s->l;
    VirBody *body = l->b.body;
    l->block = block;
    lower_into(l, body);
    vir_statement(&l->b, VIR_LABEL, NULL)->blocks[0] = label_of(s, block);
    IR_FOR_EACH_INST (inst, block)
        if (inst != block->last)
            lower_lane_instruction(s, inst);
    if (block->succ_count == 2) {
        VirInst *test = vir_statement(&l->b, VIR_IF, scalar_of(s, block->last->args[0])->value);
        lower_into(l, &test->bodies[0]);
        lower_lane_edge(s, block, block->succs[0]);
        lower_into(l, body);
    }
    lower_lane_edge(s, block, block->succs[block->succ_count - 1]);
}

static void lower_one_lane(LaneLoop *s)
{
    const VirBuilder *b = &s->l->b;
    const IrBlock *header = s->loop->header;
    VEC_FOR_EACH (input, &s->inputs)
        scalar_of(s, *input)->value = take_given(s, scalar_of(s, *input));
    IR_FOR_EACH_PHI (phi, header)
        vir_set(b, scalar_of(s, phi)->latest, take_given(s, scalar_of(s, phi)), NULL);
    for (uint32_t id = header->id; id <= s->loop->last; id++)
        lower_lane_block(s, s->l->plan->fn->blocks.items[id]);
    vir_statement(b, VIR_LABEL, NULL)->blocks[0] = s->finish;
    VEC_FOR_EACH (output, &s->outputs) {
        const Scalar *scalar = scalar_of(s, *output);
        set_element(s, scalar->result, vir_get(b, scalar->latest));
    }
}

/* ---- After the lanes ---- */

static void copy_result(const LaneLoop *s, const IrInst *value, const SpillSlot *to, VirInst *lanes)
{
    Lowering *l = s->l;
    vir_set(&l->b, lower_slot(l, value, to), vir_get(&l->b, scalar_of(s, value)->result), lanes);
}

static void send_lanes_on(const LaneLoop *s)
{
    Lowering *l = s->l;
    VEC_FOR_EACH (output, &s->outputs)
        copy_result(s, *output, l->plan->values[(*output)->id].held, l->mask);
    VirInst *taken = vir_get(&l->b, s->exit_taken);
    for (uint32_t number = 0; number < s->exits.count; number++) {
        const IrBlock *target = s->exits.items[number];
        VirInst *lanes = l->mask;
        if (s->exits.count > 1)
            lanes = vir_and(&l->b, lanes, vir_binary_imm(&l->b, IR_EQ, taken, number));
        IR_FOR_EACH_PHI (phi, target)
            copy_result(s, phi, l->plan->values[phi->id].incoming, lanes);
        lower_send(l, target, lanes, vir_bool(l->kernel, true));
    }
}

void lower_lane_by_lane(Lowering *l, const IrLoop *loop)
{
    const IrFunc *fn = l->plan->fn;
    uint32_t first = loop->header->id;
    LaneLoop s = {.l = l, .loop = loop};
    s.scalars = ARENA_ARRAY(&s.arena, Scalar, fn->inst_count);
    s.labels = ARENA_ARRAY(&s.arena, VirBlock *, loop->last + 1 - first);
    s.exit_taken = new_column(&s, IR_I32);
    IR_FOR_EACH_PHI (phi, loop->header)
        give(&s, scalar_of(&s, phi),
             vir_get(&l->b, lower_slot(l, phi, l->plan->values[phi->id].incoming)));
    for (uint32_t id = first; id <= loop->last; id++) {
        const char *name =
            arena_printf(l->kernel->arena, "lane.%s", l->kernel->blocks.items[id]->name);
        s.labels[id - first] = vir_new_block(l->kernel, VIR_BLOCK_LABEL, name);
        prepare_block(&s, fn->blocks.items[id]);
    }
    s.finish = vir_new_block(l->kernel, VIR_BLOCK_LABEL, "lane.done");

    VirBody *outside = l->b.body;
    VirInst *lanes = vir_statement(&l->b, VIR_FOR_LANES, NULL);
    lanes->mask = l->mask;
    lower_into(l, &lanes->bodies[0]);
    lower_one_lane(&s);
    lower_into(l, outside);
    send_lanes_on(&s);
    arena_free(&s.arena);
}
