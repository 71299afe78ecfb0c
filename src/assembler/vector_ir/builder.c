#include "assembler/vector_ir/builder.h"

VirInst *vir_place(const VirBuilder *b, VirInst *inst)
{
    vir_insert(b->body, b->before, inst);
    return inst;
}

static VirInst *make(const VirBuilder *b, VirOp op, IrType type, Shape shape, uint32_t arg_count,
                     VirInst *const *args)
{
    VirInst *inst = vir_new_inst(b->kernel, op, type, shape, arg_count);
    inst->site = b->site;
    for (uint32_t i = 0; i < arg_count; i++)
        inst->args[i] = args[i];
    return inst;
}

VirInst *vir_emit(const VirBuilder *b, VirOp op, IrType type, Shape shape, uint32_t arg_count,
                  VirInst *const *args)
{
    return vir_place(b, make(b, op, type, shape, arg_count, args));
}

VirInst *vir_statement(const VirBuilder *b, VirOp op, VirInst *arg)
{
    return vir_emit(b, op, IR_VOID, VIR_VARYING, arg != NULL, &arg);
}

/* ---- Constants ---- */

VirInst *vir_const(VirKernel *kernel, IrType type, uint64_t value)
{
    VirInst *inst = vir_new_inst(kernel, IR_CONST, type, vir_uniform(kernel), 0);
    inst->imm = value & low_bits(ir_type_bits(type));
    return inst;
}

VirInst *vir_bool(VirKernel *kernel, bool value)
{
    return vir_const(kernel, IR_I1, value);
}

VirInst *vir_lanes(VirKernel *kernel, const uint64_t *words)
{
    VirInst *inst = vir_new_inst(kernel, VIR_LANES, IR_I1, VIR_VARYING, 0);
    inst->lanes = arena_copy(kernel->arena, words, VIR_MASK_WORDS * sizeof *words);
    uint32_t segment = kernel->geometry->lanes;
    for (uint32_t lane = 1; lane < kernel->geometry->lanes; lane++)
        if (vir_has_lane(inst, lane) != vir_has_lane(inst, lane - 1))
            segment = min_u32(segment, 1U << trailing_zeros(lane));
    if (segment == kernel->geometry->lanes)
        return vir_bool(kernel, vir_has_lane(inst, 0));
    if (segment >= kernel->geometry->shortest_segment)
        inst->shape.segment = (uint16_t)segment;
    return inst;
}

/* ---- Folding ---- */

static bool is_logic(const VirInst *inst)
{
    return inst->type == IR_I1 && (inst->op == IR_AND || inst->op == IR_OR || inst->op == IR_XOR);
}

static VirInst *fold_constant_masks(VirKernel *kernel, const VirInst *inst)
{
    uint64_t words[VIR_MASK_WORDS] = {0};
    for (uint32_t lane = 0; lane < kernel->geometry->lanes; lane++) {
        bool x = vir_has_lane(inst->args[0], lane), y = vir_has_lane(inst->args[1], lane);
        bool is_on = inst->op == IR_AND ? x && y : inst->op == IR_OR ? x || y : x != y;
        words[lane / 64] |= (uint64_t)is_on << lane % 64;
    }
    return vir_lanes(kernel, words);
}

static VirInst *fold_logic(VirKernel *kernel, const VirInst *inst)
{
    for (unsigned side = 0; side < 2; side++) {
        VirInst *one = inst->args[side], *other = inst->args[!side];
        if (vir_is_const(one, inst->op == IR_AND))
            return other;
        if (one->op == IR_CONST && inst->op != IR_XOR)
            return one;
    }
    bool is_constant = vir_is_constant(inst->args[0]) && vir_is_constant(inst->args[1]);
    return is_constant ? fold_constant_masks(kernel, inst) : NULL;
}

static VirInst *fold_scalars(VirKernel *kernel, const VirInst *inst)
{
    uint64_t args[IR_MOST_PURE_ARGS] = {0}, result = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (inst->args[i]->op != IR_CONST)
            return NULL;
        args[i] = inst->args[i]->imm;
    }
    return vir_evaluate(inst, args, &result) ? vir_const(kernel, inst->type, result) : NULL;
}

static VirInst *fold_reduction(VirKernel *kernel, const VirInst *inst)
{
    VirInst *mask = inst->args[0];
    if (vir_is_uniform(kernel, mask))
        return mask;
    return mask->op == VIR_LANES ? vir_bool(kernel, inst->op == VIR_ANY) : NULL;
}

static VirInst *folded(VirKernel *kernel, const VirInst *inst)
{
    if (inst->op == VIR_ANY || inst->op == VIR_ALL)
        return fold_reduction(kernel, inst);
    /* A constant is flat, so it cannot stand for a value that is said to have a stride. */
    if (!vir_is_arithmetic(inst) || inst->shape.stride)
        return NULL;
    VirInst *constant = fold_scalars(kernel, inst);
    return constant || !is_logic(inst) ? constant : fold_logic(kernel, inst);
}

VirInst *vir_fold(const VirBuilder *b, VirInst *inst)
{
    VirInst *equal = folded(b->kernel, inst);
    return equal ? equal : vir_place(b, inst);
}

/* ---- Arithmetic ---- */

static VirInst *arithmetic(const VirBuilder *b, IrOp op, IrType type, uint32_t arg_count,
                           VirInst *const *args)
{
    Shape shape = vir_uniform(b->kernel);
    for (uint32_t i = 0; i < arg_count; i++)
        shape.segment = (uint16_t)min_u32(
            shape.segment, shape_is_flat(args[i]->shape) ? args[i]->shape.segment : 1);
    return vir_fold(b, make(b, op, type, shape, arg_count, args));
}

VirInst *vir_binary(const VirBuilder *b, IrOp op, VirInst *x, VirInst *y)
{
    if ((op == IR_ADD || op == IR_SUB) && vir_is_const(y, 0))
        return x;
    if (x == y && (op == IR_ULE || op == IR_SLE))
        return vir_bool(b->kernel, true);
    return arithmetic(b, op, ir_is_comparison(op) ? IR_I1 : x->type, 2, (VirInst *[]){x, y});
}

VirInst *vir_binary_imm(const VirBuilder *b, IrOp op, VirInst *x, uint64_t y)
{
    return vir_binary(b, op, x, vir_const(b->kernel, x->type, y));
}

VirInst *vir_select(const VirBuilder *b, VirInst *condition, VirInst *if_true, VirInst *if_false)
{
    return arithmetic(b, IR_SELECT, if_true->type, 3, (VirInst *[]){condition, if_true, if_false});
}

VirInst *vir_resize(const VirBuilder *b, VirInst *x, IrType type, bool is_signed)
{
    if (type == x->type)
        return x;
    return arithmetic(b, type < x->type ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT, type, 1, &x);
}

VirInst *vir_special(const VirBuilder *b, IrSpecial which)
{
    Shape shape = vir_uniform(b->kernel);
    shape.stride = which == IR_THREAD;
    VirInst *inst = vir_emit(b, IR_SPECIAL, IR_I32, shape, 0, NULL);
    inst->imm = which;
    return inst;
}

/* ---- Masks ---- */

VirInst *vir_not(const VirBuilder *b, VirInst *x)
{
    return vir_binary_imm(b, IR_XOR, x, 1);
}

VirInst *vir_and(const VirBuilder *b, VirInst *x, VirInst *y)
{
    return vir_binary(b, IR_AND, x, y);
}

VirInst *vir_or(const VirBuilder *b, VirInst *x, VirInst *y)
{
    return vir_binary(b, IR_OR, x, y);
}

VirInst *vir_side(const VirBuilder *b, VirInst *mask, VirInst *condition, unsigned side)
{
    return vir_and(b, mask, side ? vir_not(b, condition) : condition);
}

static VirInst *test(const VirBuilder *b, VirOp op, VirInst *x)
{
    return vir_fold(b, make(b, op, IR_I1, vir_uniform(b->kernel), 1, &x));
}

VirInst *vir_any(const VirBuilder *b, VirInst *mask)
{
    return test(b, VIR_ANY, mask);
}

VirInst *vir_all(const VirBuilder *b, VirInst *mask)
{
    return test(b, VIR_ALL, mask);
}

/* ---- Segments ---- */

VirInst *vir_wraps(const VirBuilder *b, VirInst *x)
{
    return x->shape.jump ? test(b, VIR_WRAPS, x) : vir_bool(b->kernel, false);
}

VirInst *vir_restride(const VirBuilder *b, VirInst *x, uint32_t segment, int64_t stride)
{
    Shape shape = {.stride = stride, .segment = (uint16_t)segment};
    if (shape_equal(shape, x->shape) || (x->op == IR_CONST && !stride))
        return x;
    return vir_emit(b, VIR_RESTRIDE, x->type, shape, 1, &x);
}

VirInst *vir_firsts(const VirBuilder *b, VirInst *x)
{
    return vir_restride(b, x, x->shape.segment, 0);
}

VirInst *vir_lasts(const VirBuilder *b, VirInst *x)
{
    return vir_binary_imm(b, IR_ADD, vir_firsts(b, x),
                          (uint64_t)x->shape.stride * (x->shape.segment - 1U));
}

/* ---- Slots and results ---- */

VirInst *vir_get(const VirBuilder *b, VirSlot *slot)
{
    VirInst *inst = vir_emit(b, VIR_GET, slot->type, slot->shape, 0, NULL);
    inst->slot = slot;
    return inst;
}

void vir_set(const VirBuilder *b, VirSlot *slot, VirInst *value, VirInst *mask)
{
    VirInst *inst = vir_statement(b, VIR_SET, value);
    inst->slot = slot;
    inst->mask = slot->is_masked ? mask : NULL;
}

VirInst *vir_result(const VirBuilder *b, VirInst *of, uint32_t number, IrType type)
{
    VirInst *inst = vir_emit(b, IR_RESULT, type, VIR_VARYING, 1, &of);
    inst->imm = number;
    return inst;
}

/* ---- Larger edits ---- */

static VirInst *rematerialise(const VirBuilder *b, VirInst *value, unsigned depth)
{
    if (!depth || !vir_is_arithmetic(value) || !shape_is_varying(value->shape))
        return value;
    VirInst *clone = vir_clone_inst(b->kernel, value);
    clone->site = b->site;
    for (uint32_t i = 0; i < clone->arg_count; i++)
        clone->args[i] = rematerialise(b, clone->args[i], depth - 1);
    return vir_place(b, clone);
}

VirInst *vir_rematerialise(const VirBuilder *b, VirInst *value)
{
    enum { DEEPEST = 6 };
    return rematerialise(b, value, DEEPEST);
}

static void yield_loaded(const VirBuilder *b, VirInst *load)
{
    VirInst *elements[IR_MAX_ELEMENTS] = {load};
    uint32_t count = load->access.count;
    for (uint32_t i = 0; count > 1 && i < count; i++)
        elements[i] = vir_result(b, load, i, (IrType)load->access.element);
    vir_emit(b, VIR_YIELD, IR_VOID, VIR_VARYING, count, elements);
}

void vir_guard_access(VirKernel *kernel, VirInst *access, VirInst *condition, VirInst **copies)
{
    for (unsigned i = 0; i < 2; i++)
        copies[i] = vir_clone_inst(kernel, access);
    VirInst *guard = access;
    vir_reset_inst(kernel, guard, VIR_IF, 1);
    guard->args[0] = condition;
    for (unsigned i = 0; i < 2; i++) {
        VirBuilder b = vir_within(kernel, guard, i);
        vir_place(&b, copies[i]);
        if (copies[i]->op == IR_LOAD)
            yield_loaded(&b, copies[i]);
    }
}

VirInst *vir_guarded_access(const VirInst *guard, unsigned body)
{
    VirInst *inst = guard->bodies[body].first;
    while (inst && !vir_is_access(inst))
        inst = inst->next;
    return inst;
}
