/* Float arithmetic whose result PTX defines exactly. */
#include <math.h>

#include "assembler/from_ptx/formats.h"
#include "base/float_bits.h"
#include "format/cubin/tensor_map.h"
#include "kernel_rt/routines/routines.h"

static bool is_directed(const Translator *t)
{
    return named_rounding(t) != IR_TO_NEAREST;
}

/* x + y rounded to odd. Knuth's two-sum gives the error of the nearest sum exactly. */
static Value add_to_odd(Translator *t, Value x, Value y)
{
    Value sum = f_add(t, x, y), y_part = f_sub(t, sum, x);
    Value error = f_add(t, f_sub(t, x, f_sub(t, sum, y_part)), f_sub(t, y, y_part));
    Value overshot = lshr_k(t, bxor(t, sum, error), width(sum) - 1);
    return choose(t, f_cmp_k(t, IR_LESS | IR_GREATER, error, 0), bor_k(t, sub(t, sum, overshot), 1),
                  sum);
}

/* Rounding downward, terms that cancel give -0: the negative of what their negatives give. */
static Value directed_sum(Translator *t, Value x, Value y)
{
    if (named_rounding(t) != IR_DOWNWARD)
        return add_to_odd(t, x, y);
    return op1(t, IR_FNEG, add_to_odd(t, op1(t, IR_FNEG, x), op1(t, IR_FNEG, y)));
}

/* A double that lies on the same side of every float as the exact result. A product is exact, and
 * an inexact quotient or root is never near enough to a float to be rounded to it. */
static Value in_doubles(Translator *t, unsigned operation, const Value *x)
{
    switch (operation) {
    case ROUNDED_ADD: return directed_sum(t, x[0], x[1]);
    case ROUNDED_SUB: return directed_sum(t, x[0], op1(t, IR_FNEG, x[1]));
    case ROUNDED_MUL: return f_mul(t, x[0], x[1]);
    case ROUNDED_DIV: return f_div(t, x[0], x[1]);
    case ROUNDED_FMA: return directed_sum(t, f_mul(t, x[0], x[1]), x[2]);
    default: return op1(t, IR_FSQRT, x[0]);
    }
}

static Value directed(Translator *t, unsigned operation, uint32_t count, const Value *args)
{
    if (args[0]->type == IR_I64)
        return ask(t, CUBIN_SERVICE_ROUNDED, operation | rounding_flags(t) | ROUNDED_DOUBLE, IR_I64,
                   count, args);
    Value wide[3] = {0};
    for (uint32_t i = 0; i < count; i++)
        wide[i] = convert(t, IR_FCVT, IR_I64, args[i]);
    Value result = narrow(t, in_doubles(t, operation, wide), PTX_F32, named_rounding(t));
    return choose_k(t, is_nan(t, result), GPU_NAN, result);
}

/* An f32 has over twice the bits of either half format, so rounding twice does no harm here. */
static Value binary(Translator *t, const Value *args)
{
    static const IrOp ops[] = {
        [ROUNDED_ADD] = IR_FADD, [ROUNDED_SUB] = IR_FSUB, [ROUNDED_MUL] = IR_FMUL};
    unsigned operation = named(t, "add")   ? ROUNDED_ADD
                         : named(t, "sub") ? ROUNDED_SUB
                                           : ROUNDED_MUL;
    return is_directed(t) ? directed(t, operation, 2, args)
                          : op2(t, ops[operation], args[0], args[1]);
}

/* For a function whose result doubles with its first and third operands. */
static Value with_underflow(Translator *t, FloatFunction *function, const Value *args)
{
    Value result = function(t, args);
    PtxWord type = scalar_of(type_at(t, 0));
    if (!has(t, PTX_FTZ) || type == PTX_F64 || has(t, PTX_APPROX) || has(t, PTX_FULL))
        return result;
    if (type == PTX_F16) { /* which has not been rounded yet */
        Value is_tiny = f_cmp_k(t, IR_LESS, f_abs(t, result), 0x1p-14 - 0x1p-26);
        return choose(t, is_tiny, sign_of(t, result), result);
    }
    Value doubled[] = {f_add(t, args[0], args[0]), args[1],
                       args[2] ? f_add(t, args[2], args[2]) : NULL};
    return flush_result(t, result, function(t, doubled));
}

static Value product(Translator *t, const Value *args)
{
    return with_underflow(t, binary, args);
}

void expand_float_binary(Translator *t)
{
    map_floats(t, named(t, "mul") ? product : binary);
}

static Value unflushed_fused(Translator *t, const Value *args)
{
    PtxWord type = scalar_of(type_at(t, 0));
    if (type == PTX_F16)
        return add_to_odd(t, f_mul(t, args[0], args[1]), args[2]);
    if (type == PTX_BF16) { /* whose products overflow an f32 */
        Value wide[3];
        for (int i = 0; i < 3; i++)
            wide[i] = convert(t, IR_FCVT, IR_I64, args[i]);
        return add_to_odd(t, f_mul(t, wide[0], wide[1]), wide[2]);
    }
    return is_directed(t) ? directed(t, ROUNDED_FMA, 3, args) : f_fma(t, args[0], args[1], args[2]);
}

static Value fused(Translator *t, const Value *args)
{
    return with_underflow(t, unflushed_fused, args);
}

/* With .oob, a factor that a tensor copy has filled with its NaN makes the result 0. */
static Value fused_unless_filled(Translator *t, unsigned index)
{
    Value result = map_element(t, fused, index);
    for (unsigned factor = 1; factor <= 2; factor++) {
        Value size = magnitude_of(t, element_of(t, get(t, factor), type_at(t, 0), index));
        result = choose_k(t, eq_k(t, size, (uint16_t)TENSOR_NANS), 0, result);
    }
    return result;
}

void expand_fma(Translator *t)
{
    if (!has(t, PTX_OOB))
        map_floats(t, fused);
    else if (is_float_pair(type_at(t, 0)))
        put(t, join(t, (Value[]){fused_unless_filled(t, 0), fused_unless_filled(t, 1)}, 2));
    else
        put(t, fused_unless_filled(t, 0));
}

static Value unflushed_quotient(Translator *t, const Value *args)
{
    Value divisor = args[1];
    /* div.approx multiplies by a reciprocal, which is flushed to zero. */
    if (has(t, PTX_APPROX))
        divisor = choose(t, f_cmp_k(t, IR_GREATER, f_abs(t, divisor), 0x1p126),
                         f_mul_k(t, divisor, INFINITY), divisor);
    return is_directed(t) ? directed(t, ROUNDED_DIV, 2, args) : f_div(t, args[0], divisor);
}

static Value quotient(Translator *t, const Value *args)
{
    return with_underflow(t, unflushed_quotient, args);
}

void expand_float_div(Translator *t)
{
    map_floats(t, quotient);
}

/* The fast f64 forms look at, and give, only the upper 32 bits. */
static Value coarsen(Translator *t, Value x)
{
    if (x->type != IR_I64 || !has(t, PTX_FTZ) || !has(t, PTX_APPROX))
        return x;
    uint64_t upper = ~low_bits(32);
    x = band_k(t, x, upper);
    return choose_k(t, is_nan(t, x), INT64_MAX & upper, x);
}

static Value reciprocal(Translator *t, const Value *args)
{
    Value operands[] = {kf_like(t, args[0], 1), coarsen(t, args[0])};
    return is_directed(t) ? directed(t, ROUNDED_DIV, 2, operands)
                          : coarsen(t, f_div(t, operands[0], operands[1]));
}

void expand_rcp(Translator *t)
{
    map_floats(t, reciprocal);
}

static Value root(Translator *t, const Value *args)
{
    return is_directed(t) ? directed(t, ROUNDED_SQRT, 1, args) : op1(t, IR_FSQRT, args[0]);
}

void expand_sqrt(Translator *t)
{
    map_floats(t, root);
}

static Value reciprocal_root(Translator *t, const Value *args)
{
    return coarsen(t, op1(t, IR_FRSQRT, coarsen(t, args[0])));
}

void expand_rsqrt(Translator *t)
{
    map_floats(t, reciprocal_root);
}

static Value change_sign(Translator *t, const Value *args)
{
    return op1(t, named(t, "abs") ? IR_FABS : IR_FNEG, args[0]);
}

void expand_float_sign(Translator *t)
{
    map_floats(t, change_sign);
}

void expand_copysign(Translator *t)
{
    put(t, bor(t, sign_of(t, get(t, 1)), magnitude_of(t, get(t, 2))));
}

static Value extreme(Translator *t, const Value *args)
{
    IrOp op = named(t, "min") ? IR_FMIN : IR_FMAX;
    Value x = args[0], y = args[1];
    Value result = has(t, PTX_XORSIGN) ? op2(t, op, f_abs(t, x), f_abs(t, y)) : op2(t, op, x, y);
    return has(t, PTX_KEEP_NAN) ? choose_k(t, f_cmp(t, IR_UNORDERED, x, y), INT32_MAX, result)
                                : result;
}

/* The signs are the operands' own: widening a NaN loses its sign. */
static Value with_xor_of_signs(Translator *t, Value size, unsigned index)
{
    PtxWord type = type_at(t, 0);
    Value signs = element_of(t, bxor(t, get(t, 1), get(t, 2)), type, index);
    return choose(t, ult_k(t, size, infinity_bits(scalar_of(type)) + 1),
                  bor(t, size, sign_of(t, signs)), size);
}

void expand_float_extreme(Translator *t)
{
    unsigned count = is_float_pair(type_at(t, 0)) ? 2 : 1;
    Value results[2];
    for (unsigned i = 0; i < count; i++) {
        results[i] = map_element(t, extreme, i);
        if (has(t, PTX_XORSIGN))
            results[i] = with_xor_of_signs(t, results[i], i);
    }
    put(t, join(t, results, count));
}

void expand_testp(Translator *t)
{
    Value size = magnitude_of(t, get(t, 1));
    uint64_t infinity = infinity_bits(type_at(t, 0)), least_normal = infinity & -infinity;
    Value is_finite = ult_k(t, size, infinity);
    Value is_subnormal = ult_k(t, sub_k(t, size, 1), least_normal - 1);
    switch (word_among(t, PTX_FINITE, PTX_SUBNORMAL)) {
    case PTX_FINITE: put(t, is_finite); break;
    case PTX_INFINITE: put(t, eq_k(t, size, infinity)); break;
    case PTX_NUMBER: put(t, ult_k(t, size, infinity + 1)); break;
    case PTX_NOTANUMBER: put(t, bnot(t, ult_k(t, size, infinity + 1))); break;
    case PTX_SUBNORMAL: put(t, is_subnormal); break;
    default: put(t, band(t, is_finite, bnot(t, is_subnormal))); break; /* zero counts as normal */
    }
}
