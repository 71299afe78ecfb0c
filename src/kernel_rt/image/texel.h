/* Reading and blending texels, with the arithmetic of NVIDIA's texture units. It was found by
 * experiment on an H100; tests/runtime/sampling.cu holds the results, bit for bit. */
#pragma once

#include "kernel_rt/image/image.h"

enum { TEXEL_COMPONENTS = 4, WEIGHT_BITS = 8, WEIGHT_ONE = 1 << WEIGHT_BITS, QUAD_TEXELS = 4 };

/* Four neighbours in a plane, x varying first, and their weights. The border's texels are NULL. */
typedef struct Quad {
    const char *texels[QUAD_TEXELS];
    int weights[QUAD_TEXELS];
} Quad;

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
