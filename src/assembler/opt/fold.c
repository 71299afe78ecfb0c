/* Only the rules that lay addresses and conditions bare for the vectoriser's analyses: the PTX has
 * been optimised already, and LLVM comes after. */
#include "assembler/opt/fold.h"

static uint64_t all_ones(const IrInst *inst)
{
    return low_bits(ir_type_bits(inst->type));
}

static bool is_const(const IrInst *inst)
{
    return inst->op == IR_CONST;
}

/* Whether `inst` is `op` with a constant second operand. */
static bool is_with_const(const IrInst *inst, IrOp op)
{
    return inst->op == op && is_const(inst->args[1]);
}

bool opt_evaluate(const IrInst *inst, const uint64_t *args, uint64_t *result)
{
    unsigned bits = ir_type_bits(inst->args[0]->type);
    uint64_t x = args[0], y = args[inst->arg_count - 1];
    int64_t sx = sign_extend(x, bits), sy = sign_extend(y, bits);
    switch (inst->op) {
    case IR_ADD: *result = x + y; break;
    case IR_SUB: *result = x - y; break;
    case IR_MUL: *result = x * y; break;
    case IR_UDIV: *result = y ? x / y : UINT64_MAX; break;
    case IR_UREM: *result = y ? x % y : UINT64_MAX; break;
    case IR_SDIV: *result = sy == -1 ? -x : sy ? (uint64_t)(sx / sy) : UINT64_MAX; break;
    case IR_SREM: *result = sy == -1 ? 0 : sy ? (uint64_t)(sx % sy) : UINT64_MAX; break;
    case IR_SELECT: *result = x ? args[1] : y; break;
    case IR_AND: *result = x & y; break;
    case IR_OR: *result = x | y; break;
    case IR_XOR: *result = x ^ y; break;
    case IR_SHL: *result = y < bits ? x << y : 0; break;
    case IR_LSHR: *result = y < bits ? x >> y : 0; break;
    case IR_ASHR: *result = (uint64_t)(sx >> min_u64(y, bits - 1)); break;
    case IR_UMIN: *result = min_u64(x, y); break;
    case IR_UMAX: *result = max_u64(x, y); break;
    case IR_SMIN: *result = sx < sy ? x : y; break;
    case IR_SMAX: *result = sx > sy ? x : y; break;
    case IR_EQ: *result = x == y; break;
    case IR_NE: *result = x != y; break;
    case IR_ULT: *result = x < y; break;
    case IR_ULE: *result = x <= y; break;
    case IR_SLT: *result = sx < sy; break;
    case IR_SLE: *result = sx <= sy; break;
    case IR_ZEXT:
    case IR_TRUNC: *result = x; break;
    case IR_SEXT: *result = (uint64_t)sx; break;
    default: return false;
    }
    *result &= all_ones(inst);
    return true;
}

static IrInst *fold_constants(IrBuilder *b, IrInst *inst)
{
    uint64_t args[IR_MOST_PURE_ARGS] = {0}, result = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (!is_const(inst->args[i]))
            return NULL;
        args[i] = inst->args[i]->imm;
    }
    return opt_evaluate(inst, args, &result) ? ir_const(b, inst->type, result) : NULL;
}

static IrInst *fold_resize(IrBuilder *b, IrInst *inst)
{
    IrInst *x = inst->args[0];
    if (x->op != IR_ZEXT && x->op != IR_SEXT && x->op != IR_TRUNC)
        return NULL;
    if (inst->op == IR_TRUNC || x->op == IR_ZEXT || x->op == inst->op)
        return ir_resize(b, x->args[0], inst->type, x->op == IR_SEXT);
    return NULL;
}

static IrInst *low_half(IrBuilder *b, IrInst *x, bool is_signed)
{
    return ir_resize(b, ir_resize(b, x, IR_I32, false), IR_I64, is_signed);
}

static IrInst *fold_and(IrBuilder *b, IrInst *inst, IrInst *x, uint64_t mask)
{
    if (mask == 0)
        return inst->args[1];
    if (mask == all_ones(inst))
        return x;
    /* LLVM spells a scaled, zero-extended index as a mask. */
    unsigned shift = trailing_zeros(mask);
    if (inst->type != IR_I64 || mask >> shift != UINT32_MAX)
        return NULL;
    if (shift == 0)
        return low_half(b, x, false);
    if (is_with_const(x, IR_SHL) && x->args[1]->imm == shift)
        return ir_binary_imm(b, IR_SHL, low_half(b, x->args[0], false), shift);
    return NULL;
}

/* And a scaled, sign-extended one as a pair of shifts. */
static IrInst *fold_ashr(IrBuilder *b, IrInst *inst, IrInst *x, uint64_t count)
{
    if (inst->type == IR_I64 && count <= 32 && is_with_const(x, IR_SHL) && x->args[1]->imm == 32)
        return ir_binary_imm(b, IR_SHL, low_half(b, x->args[0], true), 32 - count);
    return NULL;
}

static IrInst *fold_with_const(IrBuilder *b, IrInst *inst, IrInst *x, uint64_t c)
{
    switch (inst->op) {
    case IR_SUB: return ir_binary_imm(b, IR_ADD, x, -c);
    case IR_ADD:
    case IR_XOR:
        if (c == 0)
            return x;
        if (!is_with_const(x, inst->op))
            return NULL;
        return ir_binary_imm(b, inst->op, x->args[0],
                             inst->op == IR_ADD ? c + x->args[1]->imm : c ^ x->args[1]->imm);
    case IR_OR: return c == 0 ? x : c == all_ones(inst) ? inst->args[1] : NULL;
    case IR_AND: return fold_and(b, inst, x, c);
    case IR_MUL:
        if (c == 0)
            return inst->args[1];
        return is_power_of_two(c) ? ir_binary_imm(b, IR_SHL, x, trailing_zeros(c)) : NULL;
    case IR_UDIV:
        return is_power_of_two(c) ? ir_binary_imm(b, IR_LSHR, x, trailing_zeros(c)) : NULL;
    case IR_UREM: return is_power_of_two(c) ? ir_binary_imm(b, IR_AND, x, c - 1) : NULL;
    case IR_SHL:
    case IR_LSHR:
        return c == 0 ? x : c >= ir_type_bits(inst->type) ? ir_const(b, inst->type, 0) : NULL;
    case IR_ASHR: return c == 0 ? x : fold_ashr(b, inst, x, c);
    default: return NULL;
    }
}

enum { MOST_OFFSET_TERMS = 256 };

/* The values that an offset is made from, as far as they have been searched. */
typedef struct Terms {
    const IrInst *items[MOST_OFFSET_TERMS];
    uint32_t count;
} Terms;

/* Whether `value` may be the distance between two generic addresses. Adding that to an address can
 * carry it out of its window. Such a distance needs 64 bits, and only the kernel can work it out.
 */
static bool may_be_distance(const IrInst *value, Terms *seen)
{
    while (value->replacement)
        value = value->replacement;
    if (value->type != IR_I64)
        return false;
    if (value->op == IR_WINDOW || (!ir_is_pure(value) && value->op != IR_PHI))
        return value->op != IR_RESULT || value->args[0]->access.space != IR_SPACE_PARAM;
    for (uint32_t i = 0; i < seen->count; i++)
        if (seen->items[i] == value)
            return false;
    if (seen->count == MOST_OFFSET_TERMS)
        return true;
    seen->items[seen->count++] = value;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (may_be_distance(value->args[i], seen))
            return true;
    return false;
}

/* If `address` is a generic one made from `*space`, gives the address in that space. */
static IrInst *leave_window(IrBuilder *b, IrInst *address, IrSpace *space, unsigned depth)
{
    if (address->op == IR_WINDOW) {
        *space = (IrSpace)address->imm;
        return ir_const(b, IR_I64, 0);
    }
    if (address->op != IR_ADD || depth == 0)
        return NULL;
    for (uint32_t i = 0; i < 2; i++) {
        IrInst *inner = leave_window(b, address->args[i], space, depth - 1);
        IrInst *offset = address->args[1 - i];
        if (inner)
            return may_be_distance(offset, &(Terms){0}) ? NULL
                                                        : ir_binary(b, IR_ADD, inner, offset);
    }
    return NULL;
}

enum { WINDOW_SEARCH_DEPTH = 5 };

static IrInst *fold_sub(IrBuilder *b, IrInst *x, IrInst *y)
{
    if (x == y)
        return ir_const(b, x->type, 0);
    if (x->op == IR_ADD && (x->args[0] == y || x->args[1] == y))
        return x->args[x->args[0] == y];
    return NULL;
}

static IrInst *fold_access(IrBuilder *b, IrInst *inst)
{
    IrInst *address = inst->args[0];
    if (is_with_const(address, IR_ADD)) {
        inst->imm += address->args[1]->imm;
        inst->args[0] = address->args[0];
        return inst;
    }
    IrSpace space = IR_SPACE_GENERIC;
    if (inst->access.space != IR_SPACE_GENERIC ||
        !(address = leave_window(b, address, &space, WINDOW_SEARCH_DEPTH)))
        return NULL;
    inst->args[0] = address;
    inst->access.space = (uint8_t)space;
    return inst;
}

static IrInst *fold_select(IrBuilder *b, IrInst *inst)
{
    IrInst *condition = inst->args[0];
    if (is_const(condition))
        return inst->args[condition->imm ? 1 : 2];
    if (inst->args[1] == inst->args[2])
        return inst->args[1];
    if (is_with_const(condition, IR_XOR) && condition->args[1]->imm)
        return ir_select(b, condition->args[0], inst->args[2], inst->args[1]);
    return NULL;
}

static IrInst *fold_phi(IrInst *phi)
{
    IrInst *only = NULL;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        if (phi->args[i] == phi || phi->args[i] == only)
            continue;
        if (only)
            return NULL;
        only = phi->args[i];
    }
    return only;
}

IrInst *opt_fold(IrBuilder *b, IrInst *inst)
{
    if (inst->op == IR_PHI)
        return fold_phi(inst);
    if (ir_is_access(inst))
        return fold_access(b, inst);
    if (inst->op == IR_FUNCTION)
        return ir_const(b, IR_I64, ir_function_address((uint32_t)inst->imm));
    if (!inst->arg_count || !ir_is_pure(inst))
        return NULL;
    if (inst->op == IR_SELECT)
        return fold_select(b, inst);
    IrInst *constant = fold_constants(b, inst), *x = inst->args[0];
    if (constant)
        return constant;
    if (inst->op == IR_ZEXT || inst->op == IR_SEXT || inst->op == IR_TRUNC)
        return fold_resize(b, inst);
    if (inst->arg_count != 2)
        return NULL;
    IrInst *y = inst->args[1];
    if (is_const(y))
        return fold_with_const(b, inst, x, y->imm);
    if (is_const(x) && (ir_op_info[inst->op].effects & FX_COMMUTES))
        return ir_binary(b, inst->op, y, x);
    return inst->op == IR_SUB ? fold_sub(b, x, y) : NULL;
}
