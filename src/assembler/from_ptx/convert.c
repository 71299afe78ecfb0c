/* cvt. Its first type is the result's, and its second the operand's. */
#include <math.h>

#include "assembler/from_ptx/formats.h"

/* Clamps an integer to the range of `to`, without changing its width. */
static Value saturate_integer(Translator *t, Value x, bool is_signed, PtxWord to)
{
    uint64_t highest = low_bits(ptx_bits(to) - ptx_is_signed(to));
    bool may_exceed = highest < low_bits(width(x) - is_signed);
    if (may_exceed)
        x = op2_k(t, is_signed ? IR_SMIN : IR_UMIN, x, highest);
    if (is_signed && (may_exceed || !ptx_is_signed(to)))
        x = op2_k(t, IR_SMAX, x, ptx_is_signed(to) ? ~highest : 0);
    return x;
}

void expand_cvt_integer(Translator *t)
{
    PtxWord to = type_at(t, 0);
    bool is_signed = ptx_is_signed(type_at(t, 1));
    Value x = get(t, 1);
    if (has(t, PTX_SAT))
        x = saturate_integer(t, x, is_signed, to);
    put(t, resize(t, x, ir_type_of(to), is_signed));
}

/* In cvt, .ftz touches only an f32; and on hardware, not one that is to become an f16. */
static Value flush_single(Translator *t, Value x, PtxWord type)
{
    return type == PTX_F32 && type_at(t, 0) != PTX_F16 ? flush_if_asked(t, x, type) : x;
}

static Value get_float(Translator *t, unsigned index)
{
    PtxWord from = type_at(t, 1);
    return widen(t, flush_single(t, get(t, index), from), from);
}

void expand_cvt_to_integer(Translator *t)
{
    PtxWord to = type_at(t, 0);
    bool is_signed = ptx_is_signed(to);
    Value x = get_float(t, 1);
    Value whole = has(t, PTX_RZI) ? x : f_round(t, named_rounding(t), x);
    Value result =
        convert(t, is_signed ? IR_FTOS : IR_FTOU, ptx_bits(to) == 64 ? IR_I64 : IR_I32, whole);
    result = as(t, ir_type_of(to), saturate_integer(t, result, is_signed, to));
    if (x->type == IR_I64 || result->type == IR_I64)
        result = choose_k(t, is_nan(t, x), sign_mask(result), result);
    put(t, result);
}

/* An integer as an f32 or f64 rounded towards zero, and whether that lost anything. */
static Value truncate_to_float(Translator *t, Value x, bool is_signed, IrType type, Value *lost)
{
    unsigned precision = type == IR_I64 ? 53 : 24;
    Value size = is_signed ? op2(t, IR_SMAX, x, k_sub(t, 0, x)) : x;
    Value excess = lshr(t, k_like(t, x, low_bits(width(x) - precision)), op1(t, IR_CLZ, size));
    *lost = ne_k(t, band(t, size, excess), 0);
    Value result = convert(t, IR_UTOF, type, band(t, size, bnot(t, excess)));
    return is_signed ? choose(t, slt_k(t, x, 0), bor_k(t, result, sign_mask(result)), result)
                     : result;
}

void expand_cvt_from_integer(Translator *t)
{
    PtxWord to = type_at(t, 0), from = type_at(t, 1);
    IrType type = to == PTX_F64 ? IR_I64 : IR_I32;
    IrRounding rounding = named_rounding(t);
    bool is_signed = ptx_is_signed(from);
    bool is_exact = ptx_bits(from) < ir_type_bits(type);
    /* Where an f32 must round, an f16 has overflowed. */
    bool rounds_once = to == PTX_F16 || (rounding == IR_TO_NEAREST && to != PTX_BF16);
    Value x = resize(t, get(t, 1), ptx_bits(from) == 64 ? IR_I64 : IR_I32, is_signed), result, lost;
    if (is_exact || rounds_once) {
        result = convert(t, is_signed || ptx_bits(from) < 32 ? IR_STOF : IR_UTOF, type, x);
    } else {
        result = truncate_to_float(t, x, is_signed, type, &lost);
        if (to == PTX_BF16) {
            result = bor(t, result, as(t, type, lost));
        } else if (rounding != IR_TO_ZERO) {
            Value outward = f_cmp_k(t, rounding == IR_UPWARD ? IR_GREATER : IR_LESS, result, 0);
            result = add(t, result, as(t, type, band(t, lost, outward)));
        }
    }
    put(t, finish_float(t, result, to, rounding));
}

/* An infinity becomes the largest finite value, which is `step` below it. */
static Value keep_finite(Translator *t, Value x, PtxWord type, uint64_t step)
{
    if (!has(t, PTX_SATFINITE))
        return x;
    return choose(t, eq_k(t, magnitude_of(t, x), infinity_bits(type)), sub_k(t, x, step), x);
}

static Value convert_float(Translator *t, unsigned index, PtxWord to)
{
    Value x = get_float(t, index);
    if (word_among(t, PTX_RNI, PTX_RPI))
        x = f_round(t, named_rounding(t), x);
    if (to == PTX_F64 && x->type != IR_I64)
        x = convert(t, IR_FCVT, IR_I64, x);
    Value result = finish_float(t, x, to, named_rounding(t));
    if (has(t, PTX_FTZ) && to == PTX_F32 && x->type == IR_I64)
        result = flush_result(t, result, narrow(t, f_add(t, x, x), to, named_rounding(t)));
    return keep_finite(t, flush_single(t, result, to), to, 1);
}

void expand_cvt_float(Translator *t)
{
    put(t, convert_float(t, 1, type_at(t, 0)));
}

void expand_cvt_pair(Translator *t)
{
    PtxWord to = scalar_of(type_at(t, 0));
    put(t, join(t, (Value[]){convert_float(t, 2, to), convert_float(t, 1, to)}, 2));
}

void expand_cvt_tf32(Translator *t)
{
    enum { DROPPED = 13, UNIT = 1 << DROPPED };
    Value x = finish_float(t, get(t, 1), PTX_F32, IR_TO_NEAREST), rounded = x;
    if (has(t, PTX_RNA))
        rounded = add_k(t, x, UNIT / 2);
    else if (has(t, PTX_RN))
        rounded = add(t, add_k(t, x, UNIT / 2 - 1), field(t, x, DROPPED, 1, false));
    rounded = choose(t, is_nan(t, x), has(t, PTX_RNA) ? x : k32(t, INT32_MAX), rounded);
    put(t, keep_finite(t, band_k(t, rounded, ~low_bits(DROPPED)), PTX_F32, UNIT));
}

typedef struct Fp8 {
    int fraction_bits, bias;
    double largest;
} Fp8;

static Fp8 fp8_format(PtxWord pair)
{
    return pair == PTX_E4M3X2 ? (Fp8){3, 7, 448} : (Fp8){2, 15, 57344};
}

static Value single_to_fp8(Translator *t, Value x, Fp8 format)
{
    unsigned dropped = 23 - (unsigned)format.fraction_bits;
    x = finish_float(t, x, PTX_F32, IR_TO_NEAREST);
    Value size = op2(t, IR_FMIN, f_abs(t, x), kf_like(t, x, format.largest));
    Value rounded =
        add(t, add_k(t, size, low_bits(dropped - 1)), field(t, size, dropped, 1, false));
    Value normal = sub_k(t, lshr_k(t, rounded, dropped),
                         (uint64_t)(127 - format.bias) << format.fraction_bits);
    /* The last place of this sum is worth the least subnormal. */
    Value subnormal = f_add_k(t, size, ldexp(1, (int)dropped + 1 - format.bias));
    Value code = choose(t, f_cmp_k(t, IR_LESS, size, ldexp(1, 1 - format.bias)), subnormal, normal);
    code = bor(t, code, lshr_k(t, sign_of(t, x), 24));
    return as(t, IR_I8, choose_k(t, is_nan(t, x), INT8_MAX, code));
}

void expand_cvt_to_fp8(Translator *t)
{
    Value codes[2];
    for (unsigned i = 0; i < 2; i++) {
        Value x = type_at(t, 1) == PTX_F32 ? get(t, 2 - i)
                                           : widen(t, piece(t, get(t, 1), IR_I16, i), PTX_F16);
        codes[i] = single_to_fp8(t, x, fp8_format(type_at(t, 0)));
    }
    put(t, join(t, codes, 2));
}

/* Its fields are put where a half has them, and the difference of the biases multiplied away. */
static Value fp8_to_half(Translator *t, Value code, Fp8 format)
{
    Value size = as(t, IR_I16, magnitude_of(t, code));
    Value half = bor(t, shl_k(t, as(t, IR_I16, sign_of(t, code)), 8),
                     shl_k(t, size, (uint64_t)(10 - format.fraction_bits)));
    Value x = f_mul_k(t, widen(t, half, PTX_F16), ldexp(1, 15 - format.bias));
    x = choose_k(t, eq_k(t, size, INT8_MAX), INT32_MAX, x);
    return finish_float(t, x, PTX_F16, IR_TO_NEAREST);
}

void expand_cvt_from_fp8(Translator *t)
{
    Value halves[2];
    for (unsigned i = 0; i < 2; i++)
        halves[i] = fp8_to_half(t, piece(t, get(t, 1), IR_I8, i), fp8_format(type_at(t, 1)));
    put(t, join(t, halves, 2));
}

void expand_cvt_pack(Translator *t)
{
    PtxWord to = type_at(t, 0);
    Value result = is_given(t, 3) ? get(t, 3) : k32(t, 0);
    for (unsigned i = 1; i <= 2; i++) {
        Value clamped = clamp_to_bits(t, get(t, i), ptx_bits(to), ptx_is_signed(to));
        result = bor(t, shl_k(t, result, ptx_bits(to)), band_k(t, clamped, low_bits(ptx_bits(to))));
    }
    put(t, result);
}
