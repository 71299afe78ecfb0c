#include "kernel_rt/image/texel.h"

#include <math.h>
#include <pthread.h>

#include "base/half.h"

enum { HALF_BITS = 11, SRGB_BITS = 8 };

/* The integer that stands for 1.0; 0 for a format that is not scaled. */
static int32_t scale_of(CUarray_format format)
{
    switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: return UINT8_MAX;
    case CU_AD_FORMAT_SIGNED_INT8: return INT8_MAX;
    case CU_AD_FORMAT_UNSIGNED_INT16: return UINT16_MAX;
    case CU_AD_FORMAT_SIGNED_INT16: return INT16_MAX;
    default: return 0;
    }
}

bool texels_are_integers(const Image *image)
{
    if (image->format == CU_AD_FORMAT_FLOAT || image->format == CU_AD_FORMAT_HALF)
        return false;
    return !scale_of(image->format) || (image->sampling.flags & CU_TRSF_READ_AS_INTEGER);
}

static bool is_srgb(const Image *image, unsigned channel)
{
    return (image->sampling.flags & CU_TRSF_SRGB) && channel < 3 &&
           image->format == CU_AD_FORMAT_UNSIGNED_INT8;
}

static int32_t stored_integer(CUarray_format format, const char *texel, unsigned channel)
{
    switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: return ((const uint8_t *)texel)[channel];
    case CU_AD_FORMAT_SIGNED_INT8: return ((const int8_t *)texel)[channel];
    case CU_AD_FORMAT_HALF:
    case CU_AD_FORMAT_UNSIGNED_INT16: return ((const uint16_t *)texel)[channel];
    case CU_AD_FORMAT_SIGNED_INT16: return ((const int16_t *)texel)[channel];
    default: return ((const int32_t *)texel)[channel];
    }
}

/* The border's colour is first put in the texels' format. */
static int32_t scaled_integer(const Image *image, const char *texel, unsigned channel)
{
    if (texel)
        return stored_integer(image->format, texel, channel);
    bool is_signed =
        image->format == CU_AD_FORMAT_SIGNED_INT8 || image->format == CU_AD_FORMAT_SIGNED_INT16;
    float colour = fminf(fmaxf(image->sampling.borderColor[channel], is_signed ? -1 : 0), 1);
    return (int32_t)(colour * (float)scale_of(image->format));
}

static float normalize(int32_t value, int32_t scale)
{
    return value < -scale ? -1 : (float)value / (float)scale;
}

static uint8_t srgb_encode(float linear)
{
    float x = fminf(fmaxf(linear, 0), 1);
    return (uint8_t)lroundf(UINT8_MAX *
                            (x <= 0.0031308F ? 12.92F * x : 1.055F * powf(x, 1 / 2.4F) - 0.055F));
}

static double srgb_exact(unsigned code)
{
    double x = code / (double)UINT8_MAX;
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

/* The hardware's table has 8-bit mantissas, and one exponent for each run of eight codes. */
typedef struct Srgb {
    float value;
    float scale; /* the power of two that has that exponent */
} Srgb;

static Srgb srgb_table[UINT8_MAX + 1];

static void fill_srgb_table(void)
{
    for (unsigned code = 0; code <= UINT8_MAX; code++) {
        double scale = fmax(ldexp(1, ilogb(srgb_exact(code | 7))), 0x1p-7);
        double unit = ldexp(scale, 1 - SRGB_BITS);
        srgb_table[code] = (Srgb){(float)(round(srgb_exact(code) / unit) * unit), (float)scale};
    }
}

static Srgb srgb_of(const Image *image, const char *texel, unsigned channel)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_srgb_table);
    return srgb_table[texel ? (uint8_t)texel[channel]
                            : srgb_encode(image->sampling.borderColor[channel])];
}

static float real_value(const Image *image, const char *texel, unsigned channel)
{
    if (texel && image->format == CU_AD_FORMAT_FLOAT)
        return ((const float *)texel)[channel];
    if (texel && image->format == CU_AD_FORMAT_HALF)
        return half_to_float(((const uint16_t *)texel)[channel]);
    int32_t scale = scale_of(image->format);
    if (!texel && !scale)
        return image->sampling.borderColor[channel];
    if (is_srgb(image, channel))
        return srgb_of(image, texel, channel).value;
    return normalize(scaled_integer(image, texel, channel), scale);
}

void texel_read(const Image *image, const char *texel, uint32_t result[TEXEL_COMPONENTS])
{
    bool integers = texels_are_integers(image);
    for (unsigned i = 0; i < image->channels; i++) {
        if (!integers)
            result[i] = f32_bits(real_value(image, texel, i));
        else if (texel)
            result[i] = (uint32_t)stored_integer(image->format, texel, i);
        else
            result[i] = f32_bits(image->sampling.borderColor[i]);
    }
}

/* ---- Blending ---- */

/* Scaled integers are widened to 16 bits, and the result is rounded to as many. */
static float blend_scaled(const Image *image, const Quad *quads, unsigned count, unsigned channel)
{
    int32_t sum = 0, half = WEIGHT_ONE / 2;
    for (const Quad *quad = quads; quad < quads + count; quad++)
        for (unsigned i = 0; i < QUAD_TEXELS; i++)
            sum += quad->weights[i] * scaled_integer(image, quad->texels[i], channel);
    switch (image->format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
        return normalize((sum * 0x101 + half) >> WEIGHT_BITS, UINT16_MAX);
    case CU_AD_FORMAT_SIGNED_INT8:
        return normalize(sum + ((sum + (sum >> 12) * 16 + 64) >> 7), INT16_MAX);
    default: return normalize((sum + half) >> WEIGHT_BITS, scale_of(image->format));
    }
}

/* A number in fixed point: mantissa * 2^exponent. */
typedef struct Fixed {
    int64_t mantissa;
    int exponent;
} Fixed;

/* Each value is cut off so many bits below the leading place of the largest. */
static Fixed weigh(const float values[QUAD_TEXELS], const int weights[QUAD_TEXELS],
                   uint32_t largest, int bits)
{
    int exponent = (int)(largest >> 23) - 126 - bits;
    double scale = power_of_two(-exponent);
    int64_t sum = 0;
    for (unsigned i = 0; i < QUAD_TEXELS; i++)
        sum += weights[i] * (int64_t)(values[i] * scale);
    return (Fixed){sum, exponent - WEIGHT_BITS};
}

static int64_t mantissa_at(Fixed value, int exponent)
{
    int gap = exponent - value.exponent;
    return gap < 0 ? value.mantissa * ((int64_t)1 << -gap)
                   : value.mantissa >> min_u32((uint32_t)gap, 63);
}

/* The sum's last place moves in steps of four bits. */
static Fixed add_fixed(Fixed a, Fixed b)
{
    int exponent = (((a.exponent > b.exponent ? a.exponent : b.exponent) + 2) & ~3) - 2;
    return (Fixed){mantissa_at(a, exponent) + mantissa_at(b, exponent), exponent};
}

/* Ties go away from zero. */
static float round_fixed(Fixed value, unsigned precision)
{
    uint64_t last_place = (uint64_t)1 << (53 - precision);
    uint64_t bits = f64_bits((double)value.mantissa * power_of_two(value.exponent));
    return (float)f64_from_bits((bits + last_place / 2) & -last_place);
}

static float blend_real(const Image *image, const Quad *quads, unsigned count, unsigned channel)
{
    Fixed sum = {0, INT16_MIN};
    float not_finite = 0;
    bool srgb = is_srgb(image, channel);
    for (const Quad *quad = quads; quad < quads + count; quad++) {
        float values[QUAD_TEXELS];
        uint32_t largest = 0;
        for (unsigned i = 0; i < QUAD_TEXELS; i++) {
            values[i] = quad->weights[i] ? real_value(image, quad->texels[i], channel) : 0;
            float size = srgb && quad->weights[i] ? srgb_of(image, quad->texels[i], channel).scale
                                                  : fabsf(values[i]);
            largest = max_u32(largest, f32_bits(size));
        }
        if (largest < f32_bits(INFINITY))
            sum = add_fixed(sum, weigh(values, quad->weights, largest,
                                       srgb ? SRGB_BITS : FLOAT_BITS + GUARD_BITS));
        else
            not_finite += values[0] + values[1] + values[2] + values[3];
    }
    if (not_finite != 0)
        return not_finite;
    return round_fixed(sum, srgb || image->format == CU_AD_FORMAT_HALF ? HALF_BITS : FLOAT_BITS);
}

void texel_blend(const Image *image, const Quad *quads, unsigned count,
                 uint32_t result[TEXEL_COMPONENTS])
{
    for (unsigned i = 0; i < image->channels; i++)
        result[i] = f32_bits(scale_of(image->format) && !is_srgb(image, i)
                                 ? blend_scaled(image, quads, count, i)
                                 : blend_real(image, quads, count, i));
}

bool texel_blend_one(const Image *image, const char *texel, uint32_t result[TEXEL_COMPONENTS])
{
    bool is_exact = true;
    for (unsigned i = 0; i < image->channels && is_exact; i++) {
        if (image->format == CU_AD_FORMAT_FLOAT) {
            result[i] = ((const uint32_t *)texel)[i];
            is_exact = !result[i] || isnormal(f32_from_bits(result[i]));
        } else if (image->format == CU_AD_FORMAT_UNSIGNED_INT8 && !is_srgb(image, i)) {
            result[i] = f32_bits(normalize((uint8_t)texel[i] * 0x101, UINT16_MAX));
        } else {
            is_exact = false;
        }
    }
    return is_exact;
}
