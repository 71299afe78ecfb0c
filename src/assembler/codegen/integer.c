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

static Ref as_halves(const Emitter *e, Ref words)
{
    LLVMTypeRef type = LLVMVectorType(int_type(e, 16), 2 * max_u32(vector_length(words), 1));
    return LLVMBuildBitCast(e->builder, words, type, "");
}

Ref pair_products(const Emitter *e, Ref x, Ref y)
{
    static const char *const instructions[WARP_SIZE + 1] = {[4] = "llvm.x86.sse2.pmadd.wd",
                                                            [8] = "llvm.x86.avx2.pmadd.wd",
                                                            [16] = "llvm.x86.avx512.pmaddw.d.512"};
    unsigned lanes = vector_length(x), indices[2][WARP_SIZE];
    Ref args[] = {as_halves(e, x), as_halves(e, y)}, terms[2];
    if (e->options->cpu != CUBIN_CPU_ARM64 && lanes == e->kernel->plan->options.vector_lanes)
        return intrinsic(e, instructions[lanes], NULL, 0, args, 2);
    Ref all = binary(e, LLVMMul, resize(e, args[0], 32, true), resize(e, args[1], 32, true));
    for (unsigned half = 0; half < 2; half++) {
        for (unsigned i = 0; i < max_u32(lanes, 1); i++)
            indices[half][i] = 2 * i + half;
        terms[half] = shuffle(e, all, NULL, indices[half], max_u32(lanes, 1));
    }
    return LLVMBuildBitCast(e->builder, binary(e, LLVMAdd, terms[0], terms[1]), LLVMTypeOf(x), "");
}

/* Extends the low or the high byte of each half of a word. */
static Ref extend_bytes(const Emitter *e, Ref words, bool is_high, bool is_signed)
{
    Ref halves = as_halves(e, words);
    halves = is_high ? halves : binary_imm(e, LLVMShl, halves, 8);
    halves = binary_imm(e, is_signed ? LLVMAShr : LLVMLShr, halves, 8);
    return LLVMBuildBitCast(e->builder, halves, LLVMTypeOf(words), "");
}

static Ref dot_product(const Emitter *e, IrOp op, Ref x, Ref y)
{
    Ref sums[2];
    for (unsigned is_high = 0; is_high < 2; is_high++)
        sums[is_high] = pair_products(e, extend_bytes(e, x, is_high, op != IR_UDOT),
                                      extend_bytes(e, y, is_high, op == IR_SDOT));
    return binary(e, LLVMAdd, sums[0], sums[1]);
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

static Ref quotient_of(const Emitter *e, Ref x, Ref y, bool is_signed)
{
    return vector_length(x) && width_of(x) <= 32 && !LLVMIsConstant(y)
               ? divide_in_doubles(e, x, y, is_signed)
               : binary(e, is_signed ? LLVMSDiv : LLVMUDiv, x, y);
}

/* A size_t mostly holds a small number. Other vectors are divided a lane at a time. */
static Ref wide_quotient_of(const Emitter *e, Ref x, Ref y, bool is_signed)
{
    Ref both = binary(e, LLVMOr, x, y), quotient = new_cell(e, LLVMTypeOf(x));
    Ref large = bits_of(e, compare(e, LLVMIntUGT, both, const_like(x, INT32_MAX)));
    Label slow = new_label(e, "large"), quick = new_label(e, "small"), end = new_label(e, "end");
    branch_rarely(e, LLVMBuildIsNotNull(e->builder, large, ""), slow, quick);
    place_label(e, slow);
    write_cell(e, quotient, quotient_of(e, x, y, is_signed));
    jump_to(e, end);
    place_label(e, quick);
    Ref narrow = quotient_of(e, resize(e, x, 32, false), resize(e, y, 32, false), true);
    write_cell(e, quotient, resize(e, narrow, 64, false));
    end_if(e, end);
    return read_cell(e, quotient);
}

static Ref divide(const Emitter *e, Ref x, Ref y, bool is_signed, bool wants_remainder)
{
    Ref ones = const_like(y, UINT64_MAX), by_zero = compare(e, LLVMIntEQ, y, const_like(y, 0));
    Ref by_minus_one =
        is_signed ? compare(e, LLVMIntEQ, y, ones) : LLVMConstNull(LLVMTypeOf(by_zero));
    Ref safe = choose(e, binary(e, LLVMOr, by_zero, by_minus_one), const_like(y, 1), y);
    bool is_wide = vector_length(x) && width_of(x) == 64 && vect_is_specialised(e->kernel->plan);
    Ref quotient =
        is_wide ? wide_quotient_of(e, x, safe, is_signed) : quotient_of(e, x, safe, is_signed);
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
    case IR_SDOT:
    case IR_UDOT:
    case IR_SUDOT: return dot_product(e, op, x, y);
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
