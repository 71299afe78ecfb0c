/* The two 8-bit floats. Narrowing rounds to nearest even and saturates, as cuBLASLt's does. */
#pragma once

#include "base/half.h"

enum { FP8_NAN = 0x7f, FP8_SIGN = 0x80 };

/* E5M2 is the top byte of a half. */
static inline float e5m2_to_float(uint8_t bits)
{
    return half_to_float((uint16_t)(bits << 8));
}

/* E4M3 has no infinity, and a bias that is 8 less than a half's. */
static inline float e4m3_to_float(uint8_t bits)
{
    uint16_t half = (uint16_t)((bits & FP8_SIGN) << 8 | (bits & ~FP8_SIGN) << 7);
    return (bits & ~FP8_SIGN) == FP8_NAN ? NAN : half_to_float(half) * 0x1p8F;
}

static inline uint8_t float_to_fp8(float value, int fraction_bits, int bias, float largest)
{
    if (isnan(value))
        return FP8_NAN;
    float magnitude = fminf(fabsf(value), largest);
    int exponent = magnitude < ldexpf(1, 1 - bias) ? 1 - bias : ilogbf(magnitude);
    /* The leading one of a normal number adds one to the exponent's field. */
    int significand = (int)rintf(ldexpf(magnitude, fraction_bits - exponent));
    int bits = ((exponent + bias - 1) << fraction_bits) + significand;
    return (uint8_t)(signbit(value) ? FP8_SIGN | bits : bits);
}

static inline uint8_t float_to_e4m3(float value)
{
    return float_to_fp8(value, 3, 7, 448);
}

static inline uint8_t float_to_e5m2(float value)
{
    return float_to_fp8(value, 2, 15, 57344);
}
