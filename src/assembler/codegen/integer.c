/* Integer operations, with the IR's results for what LLVM leaves undefined. */
#include "assembler/codegen/instructions.h"

static unsigned width_of(Ref value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetIntTypeWidth(vector_length(value) ? LLVMGetElementType(type) : type);
}

static Ref multiply_high(const Emitter *e, Ref x, Ref y, bool is_signed)
{
    unsigned bits = width_of(x);
    Ref product =
        binary(e, LLVMMul, resize(e, x, 2 * bits, is_signed), resize(e, y, 2 * bits, is_signed));
    return resize(e, binary_imm(e, LLVMLShr, product, bits), bits, false);
}

/* CPUs have no vector integer division. Adding a half keeps the true quotient further from a whole
 * number than a double's rounding can take it; and a reciprocal can leave a loop. */
static Ref divide_in_doubles(const Emitter *e, Ref x, Ref y, bool is_signed)
{
    LLVMTypeRef scalar = LLVMDoubleTypeInContext(e->llvm), real = type_like(x, scalar);
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    Ref dividend = LLVMBuildCast(e->builder, to_real, x, real, ""),
        half = splat(e, LLVMConstReal(scalar, 0.5), vector_length(x));
    Ref one = splat(e, LLVMConstReal(scalar, 1), vector_length(x));
    Ref reciprocal = binary(e, LLVMFDiv, one, LLVMBuildCast(e->builder, to_real, y, real, ""));
    if (is_signed)
        half = simple_intrinsic(e, "llvm.copysign", (Ref[]){half, dividend}, 2);
    Ref quotient = binary(e, LLVMFMul, binary(e, LLVMFAdd, dividend, half), reciprocal);
    return LLVMBuildCast(e->builder, is_signed ? LLVMFPToSI : LLVMFPToUI, quotient, LLVMTypeOf(x),
                         "");
}

static Ref divide(const Emitter *e, Ref x, Ref y, bool is_signed, bool wants_remainder)
{
    Ref ones = const_like(y, UINT64_MAX), by_zero = compare(e, LLVMIntEQ, y, const_like(y, 0));
    Ref by_minus_one =
        is_signed ? compare(e, LLVMIntEQ, y, ones) : LLVMConstNull(LLVMTypeOf(by_zero));
    Ref safe = choose(e, binary(e, LLVMOr, by_zero, by_minus_one), const_like(y, 1), y);
    Ref quotient = vector_length(x) && width_of(x) <= 32 && !LLVMIsConstant(safe)
                       ? divide_in_doubles(e, x, safe, is_signed)
                       : binary(e, is_signed ? LLVMSDiv : LLVMUDiv, x, safe);
    Ref result = wants_remainder
                     ? binary(e, LLVMSub, x, binary(e, LLVMMul, quotient, safe))
                     : choose(e, by_minus_one, LLVMBuildNeg(e->builder, x, ""), quotient);
    return choose(e, by_zero, ones, result);
}

static Ref shift(const Emitter *e, LLVMOpcode op, Ref x, Ref count)
{
    Ref limit = const_like(count, width_of(x) - 1), fits = compare(e, LLVMIntULE, count, limit);
    if (op == LLVMAShr)
        return binary(e, op, x, choose(e, fits, count, limit));
    Ref shifted = binary(e, op, x, count);
    return is_all_on(fits) ? shifted : choose(e, fits, shifted, const_like(x, 0));
}

Ref emit_integer_op(const Emitter *e, IrOp op, Ref x, Ref y)
{
    switch (op) {
    case IR_ADD: return binary(e, LLVMAdd, x, y);
    case IR_SUB: return binary(e, LLVMSub, x, y);
    case IR_MUL: return binary(e, LLVMMul, x, y);
    case IR_AND: return binary(e, LLVMAnd, x, y);
    case IR_OR: return binary(e, LLVMOr, x, y);
    case IR_XOR: return binary(e, LLVMXor, x, y);
    case IR_UMULHI: return multiply_high(e, x, y, false);
    case IR_SMULHI: return multiply_high(e, x, y, true);
    case IR_UDIV: return divide(e, x, y, false, false);
    case IR_SDIV: return divide(e, x, y, true, false);
    case IR_UREM: return divide(e, x, y, false, true);
    case IR_SREM: return divide(e, x, y, true, true);
    case IR_SHL: return shift(e, LLVMShl, x, y);
    case IR_LSHR: return shift(e, LLVMLShr, x, y);
    case IR_ASHR: return shift(e, LLVMAShr, x, y);
    case IR_UMIN: return simple_intrinsic(e, "llvm.umin", (Ref[]){x, y}, 2);
    case IR_UMAX: return simple_intrinsic(e, "llvm.umax", (Ref[]){x, y}, 2);
    case IR_SMIN: return simple_intrinsic(e, "llvm.smin", (Ref[]){x, y}, 2);
    case IR_SMAX: return simple_intrinsic(e, "llvm.smax", (Ref[]){x, y}, 2);
    case IR_POPC: return simple_intrinsic(e, "llvm.ctpop", &x, 1);
    case IR_CLZ: return simple_intrinsic(e, "llvm.ctlz", (Ref[]){x, LLVMConstNull(e->i1)}, 2);
    case IR_BREV: return simple_intrinsic(e, "llvm.bitreverse", &x, 1);
    case IR_EQ: return compare(e, LLVMIntEQ, x, y);
    case IR_NE: return compare(e, LLVMIntNE, x, y);
    case IR_ULT: return compare(e, LLVMIntULT, x, y);
    case IR_ULE: return compare(e, LLVMIntULE, x, y);
    case IR_SLT: return compare(e, LLVMIntSLT, x, y);
    case IR_SLE: return compare(e, LLVMIntSLE, x, y);
    default: return NULL;
    }
}

Ref emit_arithmetic(const Emitter *e, const VirInst *inst, Ref *args)
{
    if (inst->op == IR_SELECT)
        return choose(e, args[0], args[1], args[2]);
    if (inst->op == IR_ZEXT || inst->op == IR_SEXT || inst->op == IR_TRUNC)
        return resize(e, args[0], ir_type_bits(inst->type), inst->op == IR_SEXT);
    Ref result = emit_integer_op(e, (IrOp)inst->op, args[0], args[1]);
    return result ? result : emit_float_op(e, inst, args);
}
