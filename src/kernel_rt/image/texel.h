/* Reading and blending texels, with the arithmetic of NVIDIA's texture units. It was found by
 * experiment on an H100; tests/runtime/sampling.cu holds the results, bit for bit. */
#pragma once

#include "base/float_bits.h"
#include "kernel_rt/image/image.h"

enum { TEXEL_COMPONENTS = 4, WEIGHT_BITS = 8, WEIGHT_ONE = 1 << WEIGHT_BITS, QUAD_TEXELS = 4 };
enum { FRACTION_BITS = 21 }; /* of a coordinate, before it is scaled to the texture's size */
enum { FLOAT_BITS = 24, GUARD_BITS = 4 };

/* Four neighbours in a plane, x varying first, and their weights. The border's texels are NULL. */
typedef struct Quad {
    const char *texels[QUAD_TEXELS];
    int weights[QUAD_TEXELS];
} Quad;

/* `weight` is divided along x and then along y, with the hardware's rounding. */
static inline void share_weight(int weight, int x, int y, int shares[QUAD_TEXELS])
{
    const int half = WEIGHT_ONE / 2;
    int right = (weight * x + half) >> WEIGHT_BITS, left = weight - right;
    shares[2] = (left * y + half - 1) >> WEIGHT_BITS;
    shares[3] = (right * y + half) >> WEIGHT_BITS;
    shares[0] = left - shares[2];
    shares[1] = right - shares[3];
}

static inline double power_of_two(int exponent)
{
    return f64_from_bits((uint64_t)(exponent + 1023) << 52);
}

/* Each gives the image's channels as a kernel sees them: the bits of floats, or integers. */
void texel_read(const Image *image, const char *texel, uint32_t result[TEXEL_COMPONENTS]);
/* The weights of all the quads add up to WEIGHT_ONE. */
void texel_blend(const Image *image, const Quad *quads, unsigned count,
                 uint32_t result[TEXEL_COMPONENTS]);

/* The same where one texel has all the weight. False if that is no quicker. */
bool texel_blend_one(const Image *image, const char *texel, uint32_t result[TEXEL_COMPONENTS]);

/* Whether texel_read gives the very words that are stored. */
static inline bool texels_are_words(const Image *image)
{
    return image->texel_bytes == sizeof(uint32_t) * image->channels;
}

/* Integers cannot be blended. */
bool texels_are_integers(const Image *image);
