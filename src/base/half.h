/* Half and bfloat16 numbers, as their bits. Narrowing rounds to nearest even, and gives the one NaN
 * that a GPU gives. Nothing here branches, so loops over these functions can be vectorised. */
#pragma once

#include <math.h>

#include "base/float_bits.h"
#include "base/util.h"

enum { HALF_NAN = 0x7fff, HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00 };

/* Exact. A NaN keeps its payload. */
static inline float half_to_float(uint16_t half)
{
    uint32_t magnitude = half & ~HALF_SIGN, shifted = magnitude << 13;
    /* A subnormal is scaled as an integer: arithmetic on a subnormal float is slow. */
    uint32_t bits = magnitude < 0x400           ? f32_bits((float)(int)magnitude * 0x1p-24F)
                    : magnitude < HALF_INFINITY ? shifted + ((127U - 15) << 23)
                                                : shifted | 0x7f800000;
    return f32_from_bits(bits | (uint32_t)(half & HALF_SIGN) << 16);
}

static inline uint16_t float_to_half(float value)
{
    uint32_t sign = f32_bits(value) >> 16 & HALF_SIGN, bits = f32_bits(fabsf(value));
    /* A float just above 1/2 has the spacing of the subnormal halves. */
    uint32_t subnormal = f32_bits(fabsf(value) + 0.5F) - f32_bits(0.5F);
    uint32_t normal = (bits - ((127U - 15) << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    uint32_t magnitude = fabsf(value) < 0x1p-14F ? subnormal : min_u32(normal, HALF_INFINITY);
    return isnan(value) ? HALF_NAN : sign | magnitude;
}

/* Rounds to odd, after which rounding to a narrower type is as good as rounding once. */
static inline float double_to_odd_float(double value)
{
    float rounded = (float)value;
    uint32_t toward_zero = f32_bits(rounded) - (fabs(rounded) > fabs(value));
    return f32_from_bits(toward_zero | (rounded != value));
}

static inline uint16_t double_to_half(double value)
{
    return float_to_half(double_to_odd_float(value));
}

static inline float bfloat_to_float(uint16_t bfloat)
{
    return f32_from_bits((uint32_t)bfloat << 16);
}

static inline uint16_t float_to_bfloat(float value)
{
    uint32_t bits = f32_bits(value);
    return isnan(value) ? HALF_NAN : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
