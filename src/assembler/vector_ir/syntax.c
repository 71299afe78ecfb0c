#include "assembler/vector_ir/text.h"

#define AS_WORD(id, text) text,

static const IrWords homes = IR_WORDS("a home", "registers", "frame", "column", "tiles");
static const IrWords kinds =
    IR_WORDS("a kind of block", "uniform", "masked", "label", "whole", "pending", "independent");
static const IrWords forms = IR_WORDS("a form", VIR_FORMS(AS_WORD));
const IrWords vir_role_words = IR_WORDS("a role", VIR_ROLES(AS_WORD));
const IrWords vir_flag_words = IR_WORDS("a flag", VIR_FLAGS(AS_WORD));

const IrField vir_kernel_fields[] = {
    IR_FIELD("native", VirKernel, native_lanes, FIELD_POWER_OF_TWO, .most = WARP_SIZE),
    IR_FIELD("frame_bytes", VirKernel, frame_bytes, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("tile_bytes", VirKernel, tile_bytes, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("memo_bytes", VirKernel, memo_bytes, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("memo_tag_bytes", VirKernel, memo_tag_bytes, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("exchange", VirKernel, exchange, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("traits", VirKernel, traits, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("loops", VirKernel, has_loops, FIELD_FLAG),
    IR_FIELD("size", VirKernel, size, FIELD_NUMBER, .most = UINT32_MAX),
    IR_FIELD("budget", VirKernel, copy_budget, FIELD_NUMBER, .most = VIR_COPY_BUDGET),
    {0},
};

const IrField vir_slot_fields[] = {
    IR_FIELD("home", VirSlot, home, FIELD_WORD, .words = &homes),
    IR_FIELD("offset", VirSlot, offset, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("masked", VirSlot, is_masked, FIELD_FLAG),
    {0},
};

const IrField vir_block_fields[] = {
    IR_FIELD("kind", VirBlock, kind, FIELD_WORD, .words = &kinds, .shows_zero = true),
    IR_FIELD("entry", VirBlock, is_entry, FIELD_FLAG),
    IR_FIELD("side", VirBlock, is_side, FIELD_FLAG),
    IR_FIELD("may_run_empty", VirBlock, may_run_empty, FIELD_FLAG),
    IR_FIELD("rare", VirBlock, is_rare, FIELD_FLAG),
    IR_FIELD("speculated", VirBlock, is_speculated, FIELD_FLAG),
    IR_FIELD("offset", VirBlock, offset, FIELD_NUMBER, .most = INT32_MAX),
    IR_FIELD("wait", VirBlock, wait, FIELD_WORD, .words = &ir_wait_words),
    IR_FIELD("site", VirBlock, wait_site, FIELD_SITE),
    {0},
};

const IrField vir_inst_fields[] = {
    IR_FIELD("shift", VirInst, shift, FIELD_NUMBER, .most = VIR_LARGEST_SHIFT),
    IR_FIELD("period", VirInst, period, FIELD_POWER_OF_TWO, .most = VIR_MOST_LANES),
    IR_FIELD("count", VirInst, count, FIELD_NUMBER, .most = VIR_MOST_RESULTS),
    {0},
};

const IrField vir_form_fields[] = {
    IR_FIELD("form", VirInst, form, FIELD_WORD, .words = &forms, .shows_zero = true),
    {0},
};

const IrField vir_served_access_fields[] = {
    IR_FIELD("space", VirInst, access.space, FIELD_WORD, .words = &ir_space_words),
    IR_FIELD("element", VirInst, access.element, FIELD_WORD, .words = &ir_type_words),
    IR_FIELD("elements", VirInst, access.count, FIELD_POWER_OF_TWO, .most = IR_MAX_ELEMENTS),
    {0},
};

const char *vir_second_body_word(VirOp op)
{
    return op == VIR_REGION ? "then" : op == VIR_ENTER || op == VIR_LOOP ? "full" : "else";
}

bool vir_has_address(const VirInst *inst)
{
    return inst->op == IR_LOAD || inst->op == IR_STORE || inst->op == IR_ATOMIC ||
           (vir_op_info(inst->op).names & HAS_ACCESS);
}

IrType vir_implied_type(const VirInst *inst, uint32_t index)
{
    if (vir_has_address(inst))
        return index ? (IrType)inst->access.element : IR_I64;
    if (index == 0)
        return inst->slot ? inst->slot->type : IR_VOID;
    const VirInst *previous = inst->args[index - 1];
    return previous && previous->type > IR_I1 ? previous->type : IR_VOID;
}
