#include "assembler/codegen/fallback.h"

static Ref read_flag(const Emitter *e, size_t offset)
{
    Ref flag = load(e, e->i8, field(e, e->fn.context, offset), MEMORY_OURS);
    return compare(e, LLVMIntNE, flag, const_like(flag, 0));
}

Ref has_left_lockstep(const Emitter *e)
{
    return read_flag(e, offsetof(CubinContext, has_left));
}

void note_leavers_before_region(const Emitter *e)
{
    if (e->kernel->plan->fallback)
        store(e, resize(e, has_left_lockstep(e), 8, false),
              field(e, e->fn.context, offsetof(CubinContext, had_left)), MEMORY_OURS);
}

void emit_has_left(Emitter *e, const VirInst *inst)
{
    Ref flag = inst->op == IR_HAD_LEFT ? read_flag(e, offsetof(CubinContext, had_left))
                                       : has_left_lockstep(e);
    Value answer = uniform_value(e, IR_I1, flag);
    define(e, inst, &answer);
}

/* The lanes that the service has just taken. It was not called for a warp without any. */
static Value leaving_lanes(const Emitter *e, const VirInst *inst, Ref first_warp)
{
    Value mask = mask_of(e, inst);
    Ref words = offset_by(e, field(e, e->fn.context, offsetof(CubinContext, leaving)),
                          binary_imm(e, LLVMMul, first_warp, sizeof(uint32_t)));
    Value taken = mask_from_bits(e, load(e, int_type(e, e->geometry->lanes), words, MEMORY_OURS));
    return mask_and(e, &mask, &taken);
}

void emit_hand_over(Emitter *e, const VirInst *inst)
{
    Value given = operand(e, inst->args[0]), value = as_vectors(e, &given);
    size_t frame_bytes = e->kernel->plan->fallback_frame_bytes;
    Ref first_warp = resize(e, binary_imm(e, LLVMUDiv, e->at.first_thread, WARP_SIZE), 64, false);
    Ref frames = load_constant(e, e->pointer, e->fn.context, offsetof(CubinContext, frames));
    frames = offset_by(e, frames, binary_imm(e, LLVMMul, first_warp, frame_bytes));
    Value mask = leaving_lanes(e, inst, first_warp);
    for (size_t i = 0, lane = 0; i < e->native_vectors; i++, lane += e->native_lanes) {
        size_t offset = inst->imm + lane % WARP_SIZE * ir_type_bytes(value.type);
        Ref place = field(e, frames, lane / WARP_SIZE * frame_bytes + offset);
        Ref old = load_part(e, value.type, value.shape, place);
        store_part(e, value.type, choose(e, mask.parts[i], value.parts[i], old), place);
    }
}

void emit_pause(Emitter *e, const VirInst *inst)
{
    (void)inst;
    if (e->kernel->plan->fallback)
        store(e, LLVMConstInt(e->i8, 1, false),
              field(e, e->fn.context, offsetof(CubinContext, has_waited)), MEMORY_OURS);
}
