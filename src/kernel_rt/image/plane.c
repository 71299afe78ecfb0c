/* Each loop treats all of a warp's lanes alike and has no branch, so that the C compiler makes
 * vectors of it. The arithmetic gives the same bits as sampler.c and texel.c. */
#include "kernel_rt/image/plane.h"

#include <math.h>
#include <string.h>

#include "base/float_bits.h"
#include "base/os/processor.h"
#include "kernel_rt/image/texel.h"

#define FOR_ALL_LANES(lane) for (unsigned lane = 0; lane < WARP_SIZE; lane++)

/* A position has one more bit of fraction than a weight, for rounding. */
enum { POSITION_BITS = WEIGHT_BITS + 1, EXPONENT_BITS = 0x7f800000 };

typedef int32_t Words[WARP_SIZE];

typedef struct Read {
    const Image *image;
    int32_t *last_offset; /* see prefetch_next */
    Words is_served;      /* all ones, or 0 */
    Words results[TEXEL_COMPONENTS];
} Read;

ALWAYS_INLINE int32_t all_if(bool condition)
{
    return -(int32_t)condition;
}

ALWAYS_INLINE int32_t clamped(int32_t index, int32_t size)
{
    int32_t above = index < 0 ? 0 : index;
    return above < size - 1 ? above : size - 1;
}

/* ---- From coordinates to texels ---- */

typedef struct Axis {
    const uint64_t *coordinates;
    int32_t size, step; /* in texels; and in bytes, from one to the next */
    bool is_normalized, clamps;
} Axis;

ALWAYS_INLINE Axis axis_of(const Image *image, const CubinLanes *values, unsigned number)
{
    const ImageLevel *level = &image->levels[0];
    CUaddress_mode mode = image->sampling.addressMode[number];
    bool is_normalized = image->sampling.flags & CU_TRSF_NORMALIZED_COORDINATES;
    return (Axis){
        .coordinates = values[CUBIN_IMAGE_X + number],
        .size = (int32_t)(number ? level->height : level->width),
        .step = (int32_t)(number ? level->pitch : image->texel_bytes),
        .is_normalized = is_normalized,
        .clamps =
            is_normalized ? mode == CU_TR_ADDRESS_MODE_CLAMP : mode != CU_TR_ADDRESS_MODE_BORDER,
    };
}

/* In texels, with POSITION_BITS of fraction. A lane whose position might not fit is left out. */
ALWAYS_INLINE void find_positions(Read *read, Axis axis, Words positions)
{
    float points[WARP_SIZE], limit = axis.is_normalized ? 0x1p21F / (float)axis.size : 0x1p21F;
    FOR_ALL_LANES(lane)
    {
        uint32_t bits = (uint32_t)axis.coordinates[lane];
        int32_t is_near = all_if((bits & INT32_MAX) < f32_bits(limit));
        read->is_served[lane] &= is_near;
        points[lane] = f32_from_bits(bits & (uint32_t)is_near);
    }
    if (!axis.is_normalized) {
        FOR_ALL_LANES(lane)
        positions[lane] = (int32_t)floorf(points[lane] * (1 << POSITION_BITS));
        return;
    }
    double scale = (double)axis.size / (1 << (FRACTION_BITS - POSITION_BITS));
    FOR_ALL_LANES(lane)
    positions[lane] = (int32_t)floor(floorf(points[lane] * (1 << FRACTION_BITS)) * scale);
}

ALWAYS_INLINE void add_exact(Read *read, Axis axis, Words offsets)
{
    FOR_ALL_LANES(lane)
    {
        uint32_t index = (uint32_t)axis.coordinates[lane];
        int32_t is_inside = all_if(index < (uint32_t)axis.size);
        read->is_served[lane] &= is_inside;
        offsets[lane] += ((int32_t)index & is_inside) * axis.step;
    }
}

ALWAYS_INLINE void add_nearest(Read *read, Axis axis, Words offsets)
{
    Words positions;
    find_positions(read, axis, positions);
    FOR_ALL_LANES(lane)
    {
        int32_t index = positions[lane] >> POSITION_BITS, inside = clamped(index, axis.size);
        read->is_served[lane] &= all_if(index == inside) | all_if(axis.clamps);
        offsets[lane] += inside * axis.step;
    }
}

/* Two neighbouring texels along an axis, as offsets in bytes, and the weight of the second. */
typedef struct Spans {
    Words offsets[2], weights;
} Spans;

ALWAYS_INLINE void find_spans(Read *read, Axis axis, Spans *spans)
{
    Words positions;
    find_positions(read, axis, positions);
    FOR_ALL_LANES(lane)
    {
        int32_t at = ((positions[lane] + 1) >> 1) - WEIGHT_ONE / 2, index = at >> WEIGHT_BITS;
        int32_t first = clamped(index, axis.size), second = clamped(index + 1, axis.size);
        int32_t is_inside = all_if(first != second);
        read->is_served[lane] &= is_inside | all_if(axis.clamps);
        spans->offsets[0][lane] = first * axis.step;
        spans->offsets[1][lane] = second * axis.step;
        spans->weights[lane] = at & (WEIGHT_ONE - 1) & is_inside;
    }
}

/* ---- Texels ---- */

ALWAYS_INLINE void load_channel(const Image *image, const Words offsets, unsigned channel,
                                int32_t *restrict loaded)
{
    if (!texels_are_words(image)) {
        const uint8_t *bytes = (const uint8_t *)image->levels[0].texels + channel;
        FOR_ALL_LANES(lane)
        loaded[lane] = bytes[offsets[lane]];
        return;
    }
    const char *words = image->levels[0].texels + channel * sizeof(int32_t);
    uint32_t gaps = 0;
    FOR_ALL_LANES(lane)
    gaps |= (uint32_t)(offsets[lane] - offsets[0]) - lane * (uint32_t)sizeof(int32_t);
    if (!gaps) {
        memcpy(loaded, words + offsets[0], sizeof(Words));
        return;
    }
    FOR_ALL_LANES(lane)
    memcpy(&loaded[lane], words + offsets[lane], sizeof(int32_t));
}

/* Where a texel is one word, both of a span's are one load. At an edge the second has no weight. */
ALWAYS_INLINE void load_pairs(const Image *image, const Spans *across, const Words rows,
                              int32_t *restrict firsts, int32_t *restrict seconds)
{
    const char *texels = image->levels[0].texels;
    int32_t last_pair = (int32_t)((image->levels[0].width - 2) * sizeof(int32_t));
    Words starts;
    uint64_t pairs[WARP_SIZE];
    FOR_ALL_LANES(lane)
    starts[lane] = rows[lane] + clamped(across->offsets[0][lane], last_pair + 1);
    FOR_ALL_LANES(lane)
    memcpy(&pairs[lane], texels + starts[lane], sizeof *pairs);
    FOR_ALL_LANES(lane)
    {
        seconds[lane] = (int32_t)(pairs[lane] >> 32);
        firsts[lane] = across->offsets[0][lane] > last_pair ? seconds[lane] : (int32_t)pairs[lane];
    }
}

/* A walk through a rotated or warped image keeps coming to new rows, which the CPU does not
 * foresee. But a warp's read mostly moves by the same step from one block, or one trip, to the
 * next. */
ALWAYS_INLINE void prefetch_next(const Read *read, const Words offsets, const Words lower_offsets)
{
    enum { LANES_APART = 4, STEPS_AHEAD = 2 };
    int64_t step = (int64_t)offsets[0] - *read->last_offset;
    uintptr_t ahead = (uintptr_t)read->image->levels[0].texels + (uint64_t)(STEPS_AHEAD * step);
    *read->last_offset = offsets[0];
    for (unsigned lane = 0; lane < WARP_SIZE; lane += LANES_APART) {
        __builtin_prefetch((const void *)(ahead + (uint32_t)offsets[lane]));
        __builtin_prefetch((const void *)(ahead + (uint32_t)lower_offsets[lane + LANES_APART - 1]));
    }
}

ALWAYS_INLINE void normalize(Words values, float scale)
{
    FOR_ALL_LANES(lane)
    values[lane] = (int32_t)f32_bits((float)values[lane] / scale);
}

ALWAYS_INLINE void pick(Read *read, const CubinLanes *values, bool is_exact)
{
    const Image *image = read->image;
    Words offsets = {0};
    for (unsigned number = 0; number < 2; number++) {
        if (is_exact)
            add_exact(read, axis_of(image, values, number), offsets);
        else
            add_nearest(read, axis_of(image, values, number), offsets);
    }
    prefetch_next(read, offsets, offsets);
    for (unsigned channel = 0; channel < image->channels; channel++) {
        load_channel(image, offsets, channel, read->results[channel]);
        if (!texels_are_words(image) && !texels_are_integers(image))
            normalize(read->results[channel], UINT8_MAX);
    }
}

/* ---- Blending ---- */

/* For each corner of the lanes' quads, x varying first. */
typedef Words Corners[QUAD_TEXELS];

ALWAYS_INLINE void blend_bytes(Corners texels, Corners weights, Words result)
{
    FOR_ALL_LANES(lane)
    {
        int32_t sum = 0;
        for (unsigned i = 0; i < QUAD_TEXELS; i++)
            sum += weights[i][lane] * texels[i][lane];
        result[lane] = (sum * 0x101 + WEIGHT_ONE / 2) >> WEIGHT_BITS;
    }
    normalize(result, UINT16_MAX);
}

/* Leaves out the lanes that meet an infinity or a NaN. Gives each other lane's largest exponent. */
ALWAYS_INLINE void keep_finite(Read *read, Corners texels, Corners weights, Words exponents)
{
    FOR_ALL_LANES(lane)
    {
        int32_t largest = 0;
        for (unsigned i = 0; i < QUAD_TEXELS; i++) {
            int32_t bits = texels[i][lane] & all_if(weights[i][lane] != 0);
            int32_t exponent = bits & EXPONENT_BITS;
            largest = exponent > largest ? exponent : largest;
            texels[i][lane] = bits & all_if(exponent != EXPONENT_BITS);
        }
        read->is_served[lane] &= all_if(largest != EXPONENT_BITS);
        exponents[lane] = largest >> 23;
    }
}

/* Doubles hold every step exactly, until the last rounding. */
ALWAYS_INLINE void blend_floats(Read *read, Corners texels, Corners weights, Words result)
{
    const uint64_t last_place = (uint64_t)1 << (53 - FLOAT_BITS);
    Words exponents;
    keep_finite(read, texels, weights, exponents);
    FOR_ALL_LANES(lane)
    {
        int exponent = exponents[lane] - 126 - (FLOAT_BITS + GUARD_BITS);
        double scale = power_of_two(-exponent), sum = 0;
        for (unsigned i = 0; i < QUAD_TEXELS; i++) {
            int32_t cut = (int32_t)(f32_from_bits((uint32_t)texels[i][lane]) * scale);
            sum += (double)weights[i][lane] * cut;
        }
        uint64_t bits = f64_bits(sum * power_of_two(exponent - WEIGHT_BITS));
        result[lane] =
            (int32_t)f32_bits((float)f64_from_bits((bits + last_place / 2) & -last_place));
    }
}

ALWAYS_INLINE void filter(Read *read, const CubinLanes *values)
{
    const Image *image = read->image;
    Spans across, down;
    Corners offsets, weights, texels;
    find_spans(read, axis_of(image, values, 0), &across);
    find_spans(read, axis_of(image, values, 1), &down);
    FOR_ALL_LANES(lane)
    {
        int shares[QUAD_TEXELS];
        share_weight(WEIGHT_ONE, across.weights[lane], down.weights[lane], shares);
        for (unsigned i = 0; i < QUAD_TEXELS; i++) {
            weights[i][lane] = shares[i];
            offsets[i][lane] = across.offsets[i % 2][lane] + down.offsets[i / 2][lane];
        }
    }
    prefetch_next(read, offsets[0], offsets[3]);
    bool has_pairs =
        image->texel_bytes == sizeof(int32_t) && image->channels == 1 && image->levels[0].width > 1;
    for (unsigned channel = 0; channel < image->channels; channel++) {
        for (unsigned i = 0; has_pairs && i < QUAD_TEXELS; i += 2)
            load_pairs(image, &across, down.offsets[i / 2], texels[i], texels[i + 1]);
        for (unsigned i = 0; !has_pairs && i < QUAD_TEXELS; i++)
            load_channel(image, offsets[i], channel, texels[i]);
        if (texels_are_words(image))
            blend_floats(read, texels, weights, read->results[channel]);
        else
            blend_bytes(texels, weights, read->results[channel]);
    }
}

/* ---- The whole ---- */

ALWAYS_INLINE bool suits(const Image *image)
{
    const ImageLevel *level = &image->levels[0];
    bool has_plain_bytes =
        image->format == CU_AD_FORMAT_UNSIGNED_INT8 && !(image->sampling.flags & CU_TRSF_SRGB);
    uint64_t extent =
        (uint64_t)(level->height - 1) * level->pitch + (uint64_t)level->width * image->texel_bytes;
    return (texels_are_words(image) || has_plain_bytes) && level->width > 0 && extent <= INT32_MAX;
}

/* Lanes that are not served keep their arguments. Returns those that are. */
ALWAYS_INLINE uint32_t put_results(const Read *read, CubinLanes *values)
{
    uint32_t served = 0;
    FOR_ALL_LANES(lane)
    served |= (uint32_t)read->is_served[lane] & 1U << lane;
    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++) {
        if (served != UINT32_MAX) {
            FOR_EACH_LANE (lane, served)
                values[i][lane] = i < read->image->channels ? (uint32_t)read->results[i][lane] : 0;
        } else if (i < read->image->channels) {
            FOR_ALL_LANES(lane)
            values[i][lane] = (uint32_t)read->results[i][lane];
        } else {
            FOR_ALL_LANES(lane)
            values[i][lane] = 0;
        }
    }
    return served;
}

VECTORISED static uint32_t read_warp(const Image *image, int32_t *last_offset, bool is_exact,
                                     uint32_t mask, CubinLanes *values)
{
    Read read;
    read.image = image;
    read.last_offset = last_offset;
    FOR_ALL_LANES(lane)
    read.is_served[lane] =
        all_if(values[CUBIN_IMAGE_HANDLE][lane] == (uintptr_t)image) & all_if(mask >> lane & 1);
    if (is_exact)
        pick(&read, values, true);
    else if (image->sampling.filterMode != CU_TR_FILTER_MODE_LINEAR || texels_are_integers(image))
        pick(&read, values, false);
    else
        filter(&read, values);
    return put_results(&read, values);
}

uint32_t plane_read(const CubinContext *context, const Image *image, bool has_integer_coordinates,
                    uint32_t mask, CubinLanes *values)
{
    enum { SITES = 8, WARPS = CUBIN_MAX_BLOCK_THREADS / WARP_SIZE };
    static _Thread_local int32_t last_offsets[SITES][WARPS];
    enum { FEWEST_LANES = 6 }; /* for fewer, scalar code is quicker */
    if (!suits(image) || __builtin_popcount(mask) < FEWEST_LANES)
        return mask;
    int32_t *last_offset = &last_offsets[context->site % SITES][context->warp % WARPS];
    return mask & ~read_warp(image, last_offset, has_integer_coordinates, mask, values);
}
