/* Float operations. A value gives the same bits whether it is a scalar or a vector, so generic and
 * specialised code agree. */
#include <assert.h>
#include <math.h>

#include "assembler/codegen/instructions.h"

LLVMTypeRef real_type(const Emitter *e, IrType type)
{
    if (type == IR_I16)
        return LLVMHalfTypeInContext(e->llvm);
    return type == IR_I32 ? LLVMFloatTypeInContext(e->llvm) : LLVMDoubleTypeInContext(e->llvm);
}

static Ref cast(const Emitter *e, LLVMOpcode op, Ref value, LLVMTypeRef element)
{
    return LLVMBuildCast(e->builder, op, value, type_like(value, element), "");
}

Ref as_real(const Emitter *e, Ref bits, IrType type)
{
    return cast(e, LLVMBitCast, bits, real_type(e, type));
}

Ref as_bits(const Emitter *e, Ref real, IrType type)
{
    return cast(e, LLVMBitCast, real, element_type(e, type));
}

Ref real_like(const Emitter *e, Ref like, double value)
{
    LLVMTypeRef type = LLVMTypeOf(like);
    if (!vector_length(like))
        return LLVMConstReal(type, value);
    return splat(e, LLVMConstReal(LLVMGetElementType(type), value), vector_length(like));
}

static Ref compare_reals(const Emitter *e, LLVMRealPredicate how, Ref x, Ref y)
{
    return LLVMBuildFCmp(e->builder, how, x, y, "");
}

static Ref fused(const Emitter *e, Ref x, Ref y, Ref z)
{
    return simple_intrinsic(e, "llvm.fma", (Ref[]){x, y, z}, 3);
}

/* AVX-512's 14-bit estimate. */
static Ref estimate_rsqrt(const Emitter *e, Ref x)
{
    enum { LANES = 16 };
    unsigned lanes = vector_length(x);
    if (!lanes)
        return LLVMBuildExtractElement(e->builder, estimate_rsqrt(e, splat(e, x, LANES)),
                                       const_i32(e, 0), "");
    Ref estimates[VIR_MOST_PARTS];
    for (unsigned i = 0; i < lanes / LANES; i++) {
        Ref part = subvector(e, x, i * LANES, LANES);
        Ref args[] = {part, LLVMConstNull(LLVMTypeOf(part)), LLVMConstAllOnes(int_type(e, LANES))};
        estimates[i] = intrinsic(e, "llvm.x86.avx512.rsqrt14.ps.512", NULL, 0, args, 3);
    }
    return concatenate(e, estimates, lanes / LANES);
}

static Ref reciprocal_root(const Emitter *e, Ref x, IrType type)
{
    if (type != IR_I32 || e->options->cpu != CUBIN_CPU_X86_64_V4)
        return binary(e, LLVMFDiv, real_like(e, x, 1), simple_intrinsic(e, "llvm.sqrt", &x, 1));
    Ref guess = estimate_rsqrt(e, x),
        half_guess = binary(e, LLVMFMul, guess, real_like(e, x, -0.5));
    Ref error = fused(e, binary(e, LLVMFMul, x, guess), half_guess, real_like(e, x, 0.5));
    /* The Newton step makes NaNs of zero and infinity, where the estimate is exact. */
    return choose(e, compare_reals(e, LLVMRealORD, error, error), fused(e, guess, error, guess),
                  guess);
}

/* Arithmetic never gives a signalling NaN. */
static bool is_quiet(const VirInst *value)
{
    bool only_changes_sign = value->op == IR_FNEG || value->op == IR_FABS;
    bool gives_integer = value->op == IR_FTOS || value->op == IR_FTOU;
    return (vir_effects(value) & FX_FLOAT) && !only_changes_sign && !gives_integer;
}

/* AVX-512's vrangeps treats zeros and quiet NaNs as PTX does, where LLVM would take seven
 * instructions. It takes fewer if an operand is a constant. */
static Ref extreme(const Emitter *e, const VirInst *inst, Ref *x)
{
    enum { LANES = 16, KEEP_SIGN = 4, CURRENT_ROUNDING = 4 };
    bool is_max = inst->op == IR_FMAX;
    bool has_instruction = e->options->cpu == CUBIN_CPU_X86_64_V4 && inst->type == IR_I32 &&
                           vector_length(x[0]) == LANES;
    if (!has_instruction || LLVMIsConstant(x[0]) || LLVMIsConstant(x[1]))
        return simple_intrinsic(e, is_max ? "llvm.maximumnum" : "llvm.minimumnum", x, 2);
    Ref args[] = {x[0],
                  x[1],
                  const_i32(e, KEEP_SIGN | is_max),
                  LLVMConstNull(LLVMTypeOf(x[0])),
                  LLVMConstAllOnes(int_type(e, LANES)),
                  const_i32(e, CURRENT_ROUNDING)};
    for (unsigned i = 0; i < 2; i++)
        if (!is_quiet(inst->args[i]))
            args[i] = simple_intrinsic(e, "llvm.canonicalize", &x[i], 1);
    return intrinsic(e, "llvm.x86.avx512.mask.range.ps.512", NULL, 0, args, ARRAY_LEN(args));
}

/* LLVM's saturating conversions are not vectorised. */
static Ref to_integer(const Emitter *e, Ref x, IrType type, bool is_signed)
{
    unsigned bits = ir_type_bits(type) - is_signed;
    double limit = ldexp(1, (int)bits);
    Ref result = cast(e, is_signed ? LLVMFPToSI : LLVMFPToUI, x, element_type(e, type));
    result = choose(e, compare_reals(e, LLVMRealOGE, x, real_like(e, x, limit)),
                    const_like(result, low_bits(bits)), result);
    if (is_signed)
        result = choose(e, compare_reals(e, LLVMRealOLE, x, real_like(e, x, -limit)),
                        const_like(result, ~low_bits(bits)), result);
    Ref gives_zero = is_signed ? compare_reals(e, LLVMRealUNO, x, x)
                               : compare_reals(e, LLVMRealULE, x, real_like(e, x, 0));
    return choose(e, gives_zero, const_like(result, 0), result);
}

enum { HALF_SHIFT = 13, HALF_INFINITY = 0x7c00, FLOAT_INFINITY = 0x7f800000, EXPONENT_GAP = 112 };

/* For CPUs with no instruction, where LLVM would call a library that the process may not have. */
static Ref widen_half_by_hand(const Emitter *e, Ref half)
{
    Ref bits = resize(e, half, 32, false), size = binary_imm(e, LLVMAnd, bits, INT16_MAX);
    Ref moved = binary_imm(e, LLVMShl, size, HALF_SHIFT), tiny = as_real(e, moved, IR_I32);
    Ref finite =
        as_bits(e, binary(e, LLVMFMul, tiny, real_like(e, tiny, ldexp(1, EXPONENT_GAP))), IR_I32);
    Ref is_finite = compare(e, LLVMIntULT, size, const_like(size, HALF_INFINITY));
    Ref sign = binary_imm(e, LLVMShl, binary(e, LLVMXor, bits, size), 16);
    return binary(e, LLVMOr, sign,
                  choose(e, is_finite, finite, binary_imm(e, LLVMOr, moved, FLOAT_INFINITY)));
}

static Ref narrow_to_half_by_hand(const Emitter *e, Ref bits)
{
    enum { SMALLEST_NORMAL = (EXPONENT_GAP + 1) << 23, ONE_HALF = 0x3f000000 };
    Ref size = binary_imm(e, LLVMAnd, bits, INT32_MAX), real = as_real(e, size, IR_I32);
    /* Beside 0.5, a float's last place is the smallest half, so the addition does the rounding. */
    Ref subnormal = binary_imm(
        e, LLVMSub, as_bits(e, binary(e, LLVMFAdd, real, real_like(e, real, 0.5)), IR_I32),
        ONE_HALF);
    Ref odd = binary_imm(e, LLVMAnd, binary_imm(e, LLVMLShr, size, HALF_SHIFT), 1);
    Ref rounded = binary_imm(e, LLVMAdd, binary(e, LLVMAdd, size, odd),
                             low_bits(HALF_SHIFT - 1) - ((uint64_t)EXPONENT_GAP << 23));
    Ref normal = emit_integer_op(e, IR_UMIN, binary_imm(e, LLVMLShr, rounded, HALF_SHIFT),
                                 const_like(size, HALF_INFINITY));
    Ref result = choose(e, compare(e, LLVMIntULT, size, const_like(size, SMALLEST_NORMAL)),
                        subnormal, normal);
    result = binary(e, LLVMOr, result, binary_imm(e, LLVMLShr, binary(e, LLVMXor, bits, size), 16));
    return resize(
        e,
        choose(e, compare_reals(e, LLVMRealUNO, real, real), const_like(size, INT16_MAX), result),
        16, false);
}

Ref convert_float(const Emitter *e, Ref bits, IrType from, IrType to)
{
    if (e->options->cpu < CUBIN_CPU_X86_64_V3 && (from == IR_I16 || to == IR_I16))
        return from == IR_I16 ? widen_half_by_hand(e, bits) : narrow_to_half_by_hand(e, bits);
    return as_bits(
        e, cast(e, to > from ? LLVMFPExt : LLVMFPTrunc, as_real(e, bits, from), real_type(e, to)),
        to);
}

static Ref real_result(const Emitter *e, const VirInst *inst, Ref *x)
{
    static const char *const roundings[] = {[IR_TO_NEAREST] = "llvm.rint",
                                            [IR_TO_ZERO] = "llvm.trunc",
                                            [IR_DOWNWARD] = "llvm.floor",
                                            [IR_UPWARD] = "llvm.ceil"};
    switch (inst->op) {
    case IR_FADD: return binary(e, LLVMFAdd, x[0], x[1]);
    case IR_FSUB: return binary(e, LLVMFSub, x[0], x[1]);
    case IR_FMUL: return binary(e, LLVMFMul, x[0], x[1]);
    case IR_FDIV: return binary(e, LLVMFDiv, x[0], x[1]);
    case IR_FMA: return fused(e, x[0], x[1], x[2]);
    case IR_FSQRT: return simple_intrinsic(e, "llvm.sqrt", x, 1);
    case IR_FRSQRT: return reciprocal_root(e, x[0], inst->type);
    case IR_FNEG: return LLVMBuildFNeg(e->builder, x[0], "");
    case IR_FABS: return simple_intrinsic(e, "llvm.fabs", x, 1);
    case IR_FMIN:
    case IR_FMAX: return extreme(e, inst, x);
    default: assert(inst->op == IR_FROUND); return simple_intrinsic(e, roundings[inst->imm], x, 1);
    }
}

Ref emit_float_op(const Emitter *e, const VirInst *inst, Ref *args)
{
    IrType from = inst->args[0]->type;
    if (inst->op == IR_FCVT)
        return convert_float(e, args[0], from, inst->type);
    if (inst->op == IR_STOF || inst->op == IR_UTOF)
        return as_bits(e,
                       cast(e, inst->op == IR_STOF ? LLVMSIToFP : LLVMUIToFP, args[0],
                            real_type(e, inst->type)),
                       inst->type);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] = as_real(e, args[i], from);
    if (inst->op == IR_FCMP) /* LLVM's predicates are made of the same bits */
        return compare_reals(e, (LLVMRealPredicate)inst->imm, args[0], args[1]);
    if (inst->op == IR_UNDERFLOWS)
        return compare_reals(e, LLVMRealOLT, simple_intrinsic(e, "llvm.fabs", args, 1),
                             real_like(e, args[0], 0x1p-125));
    if (inst->op == IR_FTOS || inst->op == IR_FTOU)
        return to_integer(e, args[0], inst->type, inst->op == IR_FTOS);
    return as_bits(e, real_result(e, inst, args), inst->type);
}
