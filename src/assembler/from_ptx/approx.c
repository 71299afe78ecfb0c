/* The approximate functions, as short branch-free polynomials that stay within PTX's bounds.
 * The coefficients are minimax fits, lowest power first. */
#include <float.h>
#include <math.h>

#include "assembler/from_ptx/formats.h"

static Value horner(Translator *t, Value x, const float *coefficients, size_t count)
{
    Value sum = kf_like(t, x, coefficients[--count]);
    while (count > 0)
        sum = f_fma(t, sum, x, kf_like(t, x, coefficients[--count]));
    return sum;
}

#define POLYNOMIAL(t, x, coefficients) horner(t, x, coefficients, ARRAY_LEN(coefficients))

static Value choose_f(Translator *t, Value condition, double if_true, Value if_false)
{
    return choose(t, condition, kf_like(t, if_false, if_true), if_false);
}

/* A NaN passes through. */
static Value clamp(Translator *t, Value x, double lowest, double highest)
{
    x = choose_f(t, f_cmp_k(t, IR_LESS, x, lowest), lowest, x);
    return choose_f(t, f_cmp_k(t, IR_GREATER, x, highest), highest, x);
}

/* Gives 0 in place of a subnormal. */
static Value power_of_two(Translator *t, Value x)
{
    static const float on_0_to_1[] = {1,
                                      0x1.62e42cp-1F,
                                      0x1.ebfd58p-3F,
                                      0x1.c68910p-5F,
                                      0x1.3d0b9ap-7F,
                                      0x1.46d610p-10F,
                                      0x1.c5422cp-13F};
    x = clamp(t, x, -127, 128);
    Value whole = f_round(t, IR_DOWNWARD, x);
    /* The sum has the biased exponent in its lowest bits: 0 gives zero, and 255 infinity. */
    Value scale = shl_k(t, f_add_k(t, whole, 0x1p23 + 127), 23);
    return f_mul(t, POLYNOMIAL(t, f_sub(t, x, whole), on_0_to_1), scale);
}

static Value exponential(Translator *t, const Value *args)
{
    Value x = args[0];
    if (has(t, PTX_FTZ) || type_at(t, 0) != PTX_F32)
        return power_of_two(t, x);
    Value is_tiny = f_cmp_k(t, IR_LESS, x, -126);
    Value scaled = power_of_two(t, choose(t, is_tiny, f_add_k(t, x, 32), x));
    return f_mul(t, scaled, choose_f(t, is_tiny, 0x1p-32, kf_like(t, x, 1)));
}

void expand_ex2(Translator *t)
{
    if (type_at(t, 0) == PTX_F32) /* needs no flushing: 2^x is 1 for any subnormal x */
        put(t, exponential(t, (Value[]){get(t, 1)}));
    else
        map_floats(t, exponential);
}

/* x = 2^exponent * (1 + f), with 1 + f between the square roots of a half and of two. */
void expand_lg2(Translator *t)
{
    static const float over_f[] = {0x1.715472p+0F,  -0x1.7155bap-1F, 0x1.ec7b64p-2F,
                                   -0x1.70bab0p-2F, 0x1.259694p-2F,  -0x1.001236p-2F,
                                   0x1.e527c4p-3F,  -0x1.2a7c96p-3F};
    enum { ROOT_OF_HALF = 0x3f3504f3 };
    Value x = get(t, 1), is_tiny = f_cmp_k(t, IR_LESS, f_abs(t, x), FLT_MIN);
    if (!has(t, PTX_FTZ))
        x = choose(t, is_tiny, f_mul_k(t, x, 0x1p24), x);
    Value offset = sub_k(t, x, ROOT_OF_HALF), exponent = ashr_k(t, offset, 23);
    if (!has(t, PTX_FTZ))
        exponent = sub(t, exponent, choose_k(t, is_tiny, 24, k32(t, 0)));
    Value f = f_sub_k(t, add_k(t, band_k(t, offset, low_bits(23)), ROOT_OF_HALF), 1);
    Value result = f_fma(t, f, POLYNOMIAL(t, f, over_f), convert(t, IR_STOF, IR_I32, exponent));

    result = choose_f(t, f_cmp_k(t, IR_EQUAL, x, INFINITY), INFINITY, result);
    result = choose_k(t, f_cmp_k(t, IR_LESS | IR_UNORDERED, x, 0), INT32_MAX, result);
    put(t, choose_f(t, has(t, PTX_FTZ) ? is_tiny : f_cmp_k(t, IR_EQUAL, x, 0), -INFINITY, result));
}

/* As the hardware does, this counts the angle in turns and drops the whole ones. */
static Value sine(Translator *t, const Value *args)
{
    static const float over_turns[] = {0x1.921fb6p+2F, -0x1.4abbc4p+5F, 0x1.4668b0p+6F,
                                       -0x1.324cc8p+6F, 0x1.3dafd4p+5F};
    Value turns = f_mul_k(t, args[0], 0.5 * M_1_PI), folded;
    if (named(t, "cos")) {
        Value part = f_abs(t, f_sub(t, turns, f_round(t, IR_TO_NEAREST, turns)));
        folded = f_sub(t, kf_like(t, turns, 0.25), part);
    } else {
        Value part = f_sub(t, turns, f_round(t, IR_TO_NEAREST, turns));
        Value half = choose_f(t, f_cmp_k(t, IR_LESS, part, 0), -0.5, kf_like(t, part, 0.5));
        folded =
            choose(t, f_cmp_k(t, IR_GREATER, f_abs(t, part), 0.25), f_sub(t, half, part), part);
        folded = choose(t, f_cmp_k(t, IR_EQUAL, turns, 0), turns, folded);
    }
    return f_mul(t, folded, POLYNOMIAL(t, f_mul(t, folded, folded), over_turns));
}

void expand_sine(Translator *t)
{
    map_floats(t, sine);
}

/* The [7/6] Pade approximant, which reaches 1 just below 5. */
static Value hyperbolic_tangent(Translator *t, const Value *args)
{
    static const float above[] = {1, 17325.0F / 135135, 378.0F / 135135, 1.0F / 135135};
    static const float below[] = {1, 62370.0F / 135135, 3150.0F / 135135, 28.0F / 135135};
    Value x = clamp(t, args[0], -5, 5), square = f_mul(t, x, x);
    Value ratio = f_div(t, f_mul(t, x, POLYNOMIAL(t, square, above)), POLYNOMIAL(t, square, below));
    return clamp(t, ratio, -1, 1);
}

void expand_tanh(Translator *t)
{
    map_floats(t, hyperbolic_tangent);
}
