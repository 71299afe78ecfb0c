#include "assembler/ir/builder.h"

#include "base/float_bits.h"

IrInst *ir_emit(IrBuilder *b, IrOp op, IrType type, uint64_t imm, uint32_t arg_count,
                IrInst *const *args)
{
    IrInst *inst = ir_new_inst(b->fn, op, type, arg_count);
    inst->imm = imm;
    inst->site = b->site;
    for (uint32_t i = 0; i < arg_count; i++)
        inst->args[i] = args[i];
    ir_insert(b->block, b->before, inst);
    return inst;
}

IrInst *ir_leaf(IrBuilder *b, IrOp op, IrType type, uint64_t imm)
{
    return ir_emit(b, op, type, imm, 0, NULL);
}

IrInst *ir_const(IrBuilder *b, IrType type, uint64_t value)
{
    return ir_leaf(b, IR_CONST, type, value & low_bits(ir_type_bits(type)));
}

IrInst *ir_const_f32(IrBuilder *b, float value)
{
    return ir_const(b, IR_I32, f32_bits(value));
}

IrInst *ir_const_f64(IrBuilder *b, double value)
{
    return ir_const(b, IR_I64, f64_bits(value));
}

IrInst *ir_special(IrBuilder *b, IrSpecial which)
{
    return ir_leaf(b, IR_SPECIAL, which == IR_GRID_ID ? IR_I64 : IR_I32, which);
}

IrInst *ir_unary(IrBuilder *b, IrOp op, IrInst *x)
{
    return ir_emit(b, op, x->type, 0, 1, &x);
}

IrInst *ir_binary(IrBuilder *b, IrOp op, IrInst *x, IrInst *y)
{
    return ir_emit(b, op, ir_is_comparison(op) ? IR_I1 : x->type, 0, 2, (IrInst *[]){x, y});
}

IrInst *ir_binary_imm(IrBuilder *b, IrOp op, IrInst *x, uint64_t y)
{
    return ir_binary(b, op, x, ir_const(b, x->type, y));
}

IrInst *ir_not(IrBuilder *b, IrInst *x)
{
    return ir_binary_imm(b, IR_XOR, x, UINT64_MAX);
}

IrInst *ir_fma(IrBuilder *b, IrInst *x, IrInst *y, IrInst *z)
{
    return ir_emit(b, IR_FMA, x->type, 0, 3, (IrInst *[]){x, y, z});
}

IrInst *ir_fround(IrBuilder *b, IrRounding rounding, IrInst *x)
{
    return ir_emit(b, IR_FROUND, x->type, rounding, 1, &x);
}

IrInst *ir_fcmp(IrBuilder *b, unsigned relations, IrInst *x, IrInst *y)
{
    return ir_emit(b, IR_FCMP, IR_I1, relations, 2, (IrInst *[]){x, y});
}

IrInst *ir_select(IrBuilder *b, IrInst *condition, IrInst *if_true, IrInst *if_false)
{
    return ir_emit(b, IR_SELECT, if_true->type, 0, 3, (IrInst *[]){condition, if_true, if_false});
}

IrInst *ir_convert(IrBuilder *b, IrOp op, IrType type, IrInst *x)
{
    return ir_emit(b, op, type, 0, 1, &x);
}

IrInst *ir_resize(IrBuilder *b, IrInst *x, IrType type, bool is_signed)
{
    if (type == x->type)
        return x;
    IrOp extension = is_signed ? IR_SEXT : IR_ZEXT;
    return ir_convert(b, type < x->type ? IR_TRUNC : extension, type, x);
}

IrInst *ir_get(IrBuilder *b, uint32_t var)
{
    return ir_leaf(b, IR_VAR_GET, b->fn->vars.items[var], var);
}

void ir_set(IrBuilder *b, uint32_t var, IrInst *value)
{
    ir_emit(b, IR_VAR_SET, IR_VOID, var, 1, &value);
}

void ir_load(IrBuilder *b, IrAccess access, IrInst *address, int64_t offset, IrInst **elements)
{
    IrType element = (IrType)access.element;
    IrInst *load =
        ir_emit(b, IR_LOAD, access.count == 1 ? element : IR_VOID, (uint64_t)offset, 1, &address);
    load->access = access;
    for (uint32_t i = 0; i < access.count; i++)
        elements[i] = access.count == 1 ? load : ir_result(b, load, i, element);
}

void ir_store(IrBuilder *b, IrAccess access, IrInst *address, int64_t offset,
              IrInst *const *elements)
{
    IrInst *args[1 + IR_MAX_ELEMENTS] = {address};
    for (uint32_t i = 0; i < access.count; i++)
        args[1 + i] = elements[i];
    ir_emit(b, IR_STORE, IR_VOID, (uint64_t)offset, 1U + access.count, args)->access = access;
}

IrInst *ir_atomic(IrBuilder *b, IrAccess access, IrInst *address, int64_t offset, IrInst *operand,
                  IrInst *new_value)
{
    IrInst *atomic = ir_emit(b, IR_ATOMIC, operand->type, (uint64_t)offset, new_value ? 3 : 2,
                             (IrInst *[]){address, operand, new_value});
    atomic->access = access;
    atomic->access.element = (uint8_t)operand->type;
    atomic->access.count = 1;
    return atomic;
}

void ir_fence(IrBuilder *b, IrOrder order, IrScope scope)
{
    ir_leaf(b, IR_FENCE, IR_VOID, 0)->access =
        (IrAccess){.order = (uint8_t)order, .scope = (uint8_t)scope};
}

IrInst *ir_service(IrBuilder *b, CubinServiceId service, uint64_t imm, uint32_t arg_count,
                   IrInst *const *args)
{
    IrInst *call = ir_emit(b, IR_SERVICE, IR_VOID, imm, arg_count, args);
    call->service = (uint16_t)service;
    return call;
}

IrInst *ir_result(IrBuilder *b, IrInst *of, uint32_t number, IrType type)
{
    return ir_emit(b, IR_RESULT, type, number, 1, &of);
}

static void add_edge(IrBuilder *b, IrBlock *target)
{
    b->block->succs[b->block->succ_count++] = target;
    VEC_PUSH(b->fn->module->arena, &target->preds, b->block);
    ir_invalidate(b->fn, ANALYSIS_CFG);
}

void ir_jump(IrBuilder *b, IrBlock *target)
{
    ir_leaf(b, IR_JUMP, IR_VOID, 0);
    add_edge(b, target);
}

void ir_branch(IrBuilder *b, IrInst *condition, IrBlock *if_true, IrBlock *if_false)
{
    /* No two edges join the same blocks, so a predecessor names an edge. */
    if (if_true == if_false) {
        ir_jump(b, if_true);
        return;
    }
    ir_emit(b, IR_BRANCH, IR_VOID, 0, 1, &condition);
    add_edge(b, if_true);
    add_edge(b, if_false);
}
