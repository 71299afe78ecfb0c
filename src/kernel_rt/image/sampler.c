/* Kernels' reads of textures: from coordinates to texels and their weights. */
#include <math.h>
#include <string.h>

#include "base/float_bits.h"
#include "kernel_rt/image/plane.h"
#include "kernel_rt/image/texel.h"

enum {
    BORDER = -1,
    MAX_QUADS = 4, /* two planes in each of two levels */
};

/* One lane's read. A cube has been reduced to the plane of one face. */
typedef struct Lookup {
    const Image *image;
    float point[3];
    int64_t slice;
    bool is_volume, is_normalized;
    bool is_one_row; /* has no y to be filtered along */
} Lookup;

/* Two neighbouring texels along an axis, and the weight of the second. */
typedef struct Span {
    int64_t first, second;
    int weight;
} Span;

static int64_t floor_to_fixed(float value, int fraction_bits)
{
    const float limit = 0x1p23F;
    float bounded = fabsf(value) <= limit ? value : isnan(value) ? 0 : copysignf(limit, value);
    double scaled = (double)bounded * (1 << fraction_bits);
    int64_t whole = (int64_t)scaled;
    return whole - ((double)whole > scaled);
}

/* In texels, with FRACTION_BITS of fraction. */
static int64_t position(const Lookup *lookup, unsigned axis, int64_t size)
{
    return floor_to_fixed(lookup->point[axis], FRACTION_BITS) * (lookup->is_normalized ? size : 1);
}

/* Only normalised coordinates can repeat. */
static CUaddress_mode address_mode(const Lookup *lookup, unsigned axis)
{
    CUaddress_mode mode = lookup->image->sampling.addressMode[axis];
    return lookup->is_normalized || mode == CU_TR_ADDRESS_MODE_BORDER ? mode
                                                                      : CU_TR_ADDRESS_MODE_CLAMP;
}

static int64_t resolve(int64_t index, int64_t size, CUaddress_mode mode)
{
    if ((uint64_t)index < (uint64_t)size)
        return index;
    if (mode == CU_TR_ADDRESS_MODE_BORDER)
        return BORDER;
    if (mode != CU_TR_ADDRESS_MODE_WRAP && mode != CU_TR_ADDRESS_MODE_MIRROR)
        return clamp_index(index, size);
    int64_t period = mode == CU_TR_ADDRESS_MODE_WRAP ? size : 2 * size, phase = index % period;
    phase += phase < 0 ? period : 0;
    return phase < size ? phase : period - 1 - phase;
}

static int64_t nearest(const Lookup *lookup, unsigned axis, int64_t size)
{
    return resolve(position(lookup, axis, size) >> FRACTION_BITS, size, address_mode(lookup, axis));
}

static Span span_around(const Lookup *lookup, unsigned axis, int64_t size)
{
    const int dropped = FRACTION_BITS - WEIGHT_BITS;
    CUaddress_mode mode = address_mode(lookup, axis);
    int64_t at =
        ((position(lookup, axis, size) + (1 << (dropped - 1))) >> dropped) - WEIGHT_ONE / 2;
    int64_t index = at >> WEIGHT_BITS;
    Span span = {resolve(index, size, mode), resolve(index + 1, size, mode),
                 (int)(at & (WEIGHT_ONE - 1))};
    if (mode == CU_TR_ADDRESS_MODE_CLAMP && span.first == span.second)
        span.weight = 0;
    return span;
}

static const char *texel_at(const Image *image, const ImageLevel *level, int64_t x, int64_t y,
                            int64_t slice)
{
    return (x | y | slice) < 0 ? NULL : image_row(level, y, slice) + x * image->texel_bytes;
}

static const char *nearest_texel(const Lookup *lookup, const ImageLevel *level)
{
    return texel_at(lookup->image, level, nearest(lookup, 0, level->width),
                    nearest(lookup, 1, level->height),
                    lookup->is_volume ? nearest(lookup, 2, level->slices) : lookup->slice);
}

static Quad make_quad(const Image *image, const ImageLevel *level, Span x, Span y, int64_t slice,
                      int weight)
{
    Quad quad = {.texels = {texel_at(image, level, x.first, y.first, slice),
                            texel_at(image, level, x.second, y.first, slice),
                            texel_at(image, level, x.first, y.second, slice),
                            texel_at(image, level, x.second, y.second, slice)}};
    share_weight(weight, x.weight, y.weight, quad.weights);
    return quad;
}

/* Writes the quads that give a level its share of the result, and returns how many. */
static unsigned filter(const Lookup *lookup, const ImageLevel *level, int weight, Quad *quads)
{
    const Image *image = lookup->image;
    Span x = span_around(lookup, 0, level->width);
    Span y = lookup->is_one_row ? (Span){0} : span_around(lookup, 1, level->height);
    if (!lookup->is_volume) {
        quads[0] = make_quad(image, level, x, y, lookup->slice, weight);
        return 1;
    }
    Span z = span_around(lookup, 2, level->slices);
    int behind = (weight * z.weight + WEIGHT_ONE / 2) >> WEIGHT_BITS;
    quads[0] = make_quad(image, level, x, y, z.first, weight - behind);
    quads[1] = make_quad(image, level, x, y, z.second, behind);
    return 2;
}

static void read_one(const Image *image, const char *texel, uint32_t *result)
{
    if (!texel || !texels_are_words(image)) {
        texel_read(image, texel, result);
        return;
    }
    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
        result[i] = i < image->channels ? ((const uint32_t *)texel)[i] : 0;
}

/* `detail` is a level's number, with WEIGHT_BITS of fraction. */
static void sample(const Lookup *lookup, int detail, uint32_t *result)
{
    const Image *image = lookup->image;
    const ImageLevel *level = &image->levels[detail >> WEIGHT_BITS];
    int coarser = detail % WEIGHT_ONE;
    bool is_linear = image->sampling.filterMode == CU_TR_FILTER_MODE_LINEAR;
    if ((!is_linear && !coarser) || texels_are_integers(image)) {
        read_one(image, nearest_texel(lookup, level), result);
        return;
    }
    Quad quads[MAX_QUADS];
    unsigned count = 0;
    for (int i = 0; i <= (coarser > 0); i++) {
        int weight = i ? coarser : WEIGHT_ONE - coarser;
        if (is_linear)
            count += filter(lookup, level + i, weight, quads + count);
        else
            quads[count++] = (Quad){{nearest_texel(lookup, level + i)}, {weight}};
    }
    texel_blend(image, quads, count, result);
}

static void gather(const Lookup *lookup, unsigned component, uint32_t *result)
{
    static const unsigned anticlockwise_from_lower_left[] = {2, 3, 1, 0};
    Quad quads[MAX_QUADS];
    filter(lookup, &lookup->image->levels[0], WEIGHT_ONE, quads);
    for (unsigned i = 0; i < QUAD_TEXELS; i++) {
        uint32_t texel[TEXEL_COMPONENTS] = {0};
        read_one(lookup->image, quads[0].texels[anticlockwise_from_lower_left[i]], texel);
        result[i] = texel[component];
    }
}

/* ---- A lane's arguments ---- */

static float float_argument(const CubinLanes *values, unsigned index, unsigned lane)
{
    return f32_from_bits((uint32_t)values[index][lane]);
}

/* The faces are +x, -x, +y, -y, +z, -z, each seen from inside. Returns the one that is hit. */
static int project_on_cube(float point[3])
{
    float x = point[0], y = point[1], z = point[2];
    int axis = fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y) ? 2 : fabsf(y) >= fabsf(x);
    int face = 2 * axis + (point[axis] < 0);
    float distance = fabsf(point[axis]);
    const float across[CUBE_FACES] = {-z, z, x, x, x, -x};
    const float down[CUBE_FACES] = {-y, -y, z, -z, -y, -y};
    point[0] = across[face] / distance * 0.5F + 0.5F;
    point[1] = down[face] / distance * 0.5F + 0.5F;
    return face;
}

static Lookup make_lookup(const Image *image, CubinGeometry geometry, const CubinLanes *values,
                          unsigned lane)
{
    Lookup lookup = {
        .image = image,
        .is_volume = geometry == CUBIN_IMAGE_3D,
        .is_normalized = image->sampling.flags & CU_TRSF_NORMALIZED_COORDINATES,
        .is_one_row = geometry == CUBIN_IMAGE_1D_LAYERED,
        .slice = (uint32_t)values[CUBIN_IMAGE_LAYER][lane],
    };
    for (unsigned axis = 0; axis < 3; axis++)
        lookup.point[axis] = float_argument(values, CUBIN_IMAGE_X + axis, lane);
    int64_t slices = image->levels[0].slices;
    if (geometry_is_cube(geometry)) {
        lookup.is_normalized = true;
        lookup.slice =
            clamp_index(lookup.slice, (slices + CUBE_FACES - 1) / CUBE_FACES) * CUBE_FACES;
        lookup.slice += project_on_cube(lookup.point);
    }
    lookup.slice = clamp_index(lookup.slice, slices);
    return lookup;
}

/* The hardware looks eight bits of the mantissa up in a table, which holds the logarithm of the
 * middle of each interval: rounded to nearest, but down at the entries listed. */
static float table_log2(float value)
{
    static const uint8_t lower[] = {0,   61,  86,  108, 109, 110, 111,
                                    115, 116, 117, 141, 162, 170, 255};
    if (!isnormal(value))
        return log2f(value);
    uint8_t entry = (uint8_t)(f32_bits(value) >> 15);
    float fraction = log2f(1 + ((float)entry + 0.5F) / WEIGHT_ONE) * WEIGHT_ONE;
    fraction = memchr(lower, entry, sizeof lower) ? floorf(fraction) : roundf(fraction);
    return logbf(value) + fraction / WEIGHT_ONE;
}

/* What a lookup with gradients covers. Lengths are in texels of the top level. */
typedef struct Footprint {
    float major, minor; /* the lengths of the two steps, the longer first */
    float step[3];      /* the longer one, in the lookup's coordinates */
} Footprint;

static Footprint read_footprint(const Lookup *lookup, const CubinLanes *values, unsigned lane)
{
    const ImageLevel *top = &lookup->image->levels[0];
    const int64_t sizes[3] = {top->width, top->height, lookup->is_volume ? top->slices : 0};
    float steps[2][3], squared[2] = {0};
    for (unsigned direction = 0; direction < 2; direction++) {
        for (unsigned axis = 0; axis < 3; axis++) {
            steps[direction][axis] =
                float_argument(values, CUBIN_TEXTURE_DETAIL + 3 * direction + axis, lane);
            float texels =
                steps[direction][axis] * (lookup->is_normalized ? (float)sizes[axis] : 1);
            squared[direction] += texels * texels;
        }
    }
    const float *longer = steps[squared[1] > squared[0]];
    return (Footprint){sqrtf(fmaxf(0, fmaxf(squared[0], squared[1]))),
                       sqrtf(fminf(squared[0], squared[1])),
                       {longer[0], longer[1], longer[2]}};
}

static int choose_detail(const Lookup *lookup, float wanted)
{
    const CUDA_TEXTURE_DESC *sampling = &lookup->image->sampling;
    wanted = fmaxf(wanted + sampling->mipmapLevelBias, sampling->minMipmapLevelClamp);
    int64_t detail = floor_to_fixed(fminf(wanted, sampling->maxMipmapLevelClamp), WEIGHT_BITS);
    if (sampling->mipmapFilterMode != CU_TR_FILTER_MODE_LINEAR)
        detail = (detail + WEIGHT_ONE / 2) & -WEIGHT_ONE;
    return (int)clamp_index(detail, (int64_t)(lookup->image->level_count - 1) * WEIGHT_ONE + 1);
}

/* How many times as long as it is wide the filter may take the footprint to be. */
static float anisotropy(const Lookup *lookup, const Footprint *footprint)
{
    enum { MOST = 16 };
    const CUDA_TEXTURE_DESC *sampling = &lookup->image->sampling;
    bool blends =
        sampling->filterMode == CU_TR_FILTER_MODE_LINEAR && !texels_are_integers(lookup->image);
    if (!blends || !isfinite(footprint->major))
        return 1;
    float ratio = footprint->major / fmaxf(footprint->minor, 1);
    return fmaxf(1, fminf(ratio, (float)min_u32(sampling->maxAnisotropy, MOST)));
}

/* Pairs of taps go outwards along the longer step, a footprint's width apart. Each weighs as much
 * as the footprint covers of its stretch. */
static void sample_along(const Lookup *lookup, const Footprint *footprint, float ratio, int detail,
                         uint32_t *result)
{
    float sums[TEXEL_COMPONENTS] = {0};
    for (int tap = 0; tap < 2 * (int)ceilf(ratio / 2); tap++) {
        int pair = tap / 2;
        float distance = fminf((float)pair + 0.5F, ratio < 2 ? (ratio - 1) / 2 : ratio);
        float weight = fminf(ratio / 2 - (float)pair, 1) / ratio;
        uint32_t texel[TEXEL_COMPONENTS] = {0};
        Lookup moved = *lookup;
        for (unsigned axis = 0; axis < 3; axis++)
            moved.point[axis] += footprint->step[axis] * (tap % 2 ? distance : -distance) / ratio;
        sample(&moved, detail, texel);
        for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
            sums[i] += weight * f32_from_bits(texel[i]);
    }
    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
        result[i] = f32_bits(sums[i]);
}

/* How a lane reads a mipmap. Only a ratio above 1 has a footprint. */
typedef struct LevelChoice {
    int detail;
    float ratio;
    Footprint footprint;
} LevelChoice;

static LevelChoice choose_levels(const Lookup *lookup, uint64_t imm, const CubinLanes *values,
                                 unsigned lane)
{
    if (!(imm & CUBIN_TEXTURE_GRADIENTS)) {
        float level =
            imm & CUBIN_TEXTURE_LEVEL ? float_argument(values, CUBIN_TEXTURE_DETAIL, lane) : 0;
        return (LevelChoice){.detail = choose_detail(lookup, level), .ratio = 1};
    }
    Footprint footprint = read_footprint(lookup, values, lane);
    float ratio =
        geometry_is_cube(imm & CUBIN_IMAGE_GEOMETRY_MASK) ? 1 : anisotropy(lookup, &footprint);
    return (LevelChoice){choose_detail(lookup, table_log2(footprint.major / ratio)), ratio,
                         footprint};
}

static void sample_levels(const Lookup *lookup, uint64_t imm, const CubinLanes *values,
                          unsigned lane, uint32_t *result)
{
    LevelChoice choice = choose_levels(lookup, imm, values, lane);
    if (choice.ratio > 1)
        sample_along(lookup, &choice.footprint, choice.ratio, choice.detail, result);
    else
        sample(lookup, choice.detail, result);
}

/* With integer coordinates nothing is filtered, and all that is outside is zero. */
static const char *fetched_texel(const Image *image, const CubinLanes *values, unsigned lane)
{
    const ImageLevel *level = &image->levels[0];
    int64_t x = (uint32_t)values[CUBIN_IMAGE_X][lane], y = (uint32_t)values[CUBIN_IMAGE_Y][lane];
    int64_t slice = (uint32_t)(values[CUBIN_IMAGE_Z][lane] | values[CUBIN_IMAGE_LAYER][lane]);
    bool is_inside = x < level->width && y < level->height && slice < level->slices;
    return is_inside ? texel_at(image, level, x, y, slice) : NULL;
}

const char *texture_nearest_texel(const Image *image, uint64_t imm, const CubinLanes *values,
                                  unsigned lane)
{
    if (imm & CUBIN_TEXTURE_INTEGER_COORDINATES)
        return fetched_texel(image, values, lane);
    if (image->levels[0].width == 0)
        return NULL;
    Lookup lookup = make_lookup(image, imm & CUBIN_IMAGE_GEOMETRY_MASK, values, lane);
    bool has_levels = image->level_count > 1 && !(imm & CUBIN_TEXTURE_GATHER);
    int detail = has_levels ? choose_levels(&lookup, imm, values, lane).detail : 0;
    return nearest_texel(&lookup, &image->levels[(detail + WEIGHT_ONE / 2) >> WEIGHT_BITS]);
}

static void read_lane(const Image *image, uint64_t imm, const CubinLanes *values, unsigned lane,
                      uint32_t *result)
{
    if (imm & CUBIN_TEXTURE_INTEGER_COORDINATES) {
        const char *texel = fetched_texel(image, values, lane);
        if (texel)
            read_one(image, texel, result);
        return;
    }
    if (image->levels[0].width == 0)
        return;
    Lookup lookup = make_lookup(image, imm & CUBIN_IMAGE_GEOMETRY_MASK, values, lane);
    if (imm & CUBIN_TEXTURE_GATHER)
        gather(&lookup, (imm >> CUBIN_TEXTURE_COMPONENT_SHIFT) % TEXEL_COMPONENTS, result);
    else if (image->level_count > 1)
        sample_levels(&lookup, imm, values, lane, result);
    else
        sample(&lookup, 0, result);
}

static void put_result(CubinLanes *values, unsigned lane, const uint32_t *result)
{
    for (unsigned i = 0; i < TEXEL_COMPONENTS; i++)
        values[i][lane] = result[i];
}

/* ---- The usual read: inside a line or a plane, with one level ---- */

typedef enum { COORDINATES_INTEGER, COORDINATES_TEXELS, COORDINATES_NORMALIZED } Coordinates;

/* As `position` gives it, or else one far outside. Comparing the bits sends negatives there too. */
static uint64_t position_inside(uint64_t argument, Coordinates coordinates, uint64_t size)
{
    uint32_t bits = (uint32_t)argument;
    if (coordinates == COORDINATES_INTEGER)
        return (uint64_t)bits << FRACTION_BITS;
    if (bits >= f32_bits(coordinates == COORDINATES_TEXELS ? 0x1p23F : 1))
        return INT64_MAX;
    uint64_t fixed = (uint64_t)(int64_t)(f32_from_bits(bits) * (1 << FRACTION_BITS));
    return coordinates == COORDINATES_TEXELS ? fixed : fixed * size;
}

/* False near an edge, where the address mode has a say. */
static bool span_inside(uint64_t position, int64_t size, Span *span)
{
    const int dropped = FRACTION_BITS - WEIGHT_BITS;
    int64_t at = (int64_t)((position + (1 << (dropped - 1))) >> dropped) - WEIGHT_ONE / 2;
    *span = (Span){at >> WEIGHT_BITS, (at >> WEIGHT_BITS) + 1, (int)(at & (WEIGHT_ONE - 1))};
    return at >= 0 && span->second < size;
}

static bool filter_inside(const Image *image, uint64_t x, uint64_t y, uint32_t *result)
{
    const ImageLevel *level = &image->levels[0];
    Span across, down;
    if (!span_inside(x, level->width, &across) || !span_inside(y, level->height, &down))
        return false;
    if (!across.weight && !down.weight &&
        texel_blend_one(image, texel_at(image, level, across.first, down.first, 0), result))
        return true;
    Quad quad = make_quad(image, level, across, down, 0, WEIGHT_ONE);
    texel_blend(image, &quad, 1, result);
    return true;
}

static bool pick_inside(const Image *image, uint64_t x, uint64_t y, uint32_t *result)
{
    const ImageLevel *level = &image->levels[0];
    int64_t column = (int64_t)(x >> FRACTION_BITS), row = (int64_t)(y >> FRACTION_BITS);
    if (column >= level->width || row >= level->height)
        return false;
    read_one(image, image_row(level, row, 0) + column * image->texel_bytes, result);
    return true;
}

/* Returns the lanes that are left. */
static uint32_t read_inside(const Image *image, Coordinates coordinates, uint32_t mask,
                            CubinLanes *restrict values)
{
    uint64_t width = (uint64_t)image->levels[0].width, height = (uint64_t)image->levels[0].height;
    bool filters = coordinates != COORDINATES_INTEGER && !texels_are_integers(image) &&
                   image->sampling.filterMode == CU_TR_FILTER_MODE_LINEAR;
    uint32_t left = 0;
    FOR_EACH_LANE (lane, mask) {
        uint32_t result[TEXEL_COMPONENTS] = {0};
        uint64_t x = position_inside(values[CUBIN_IMAGE_X][lane], coordinates, width);
        uint64_t y = position_inside(values[CUBIN_IMAGE_Y][lane], coordinates, height);
        if (values[CUBIN_IMAGE_HANDLE][lane] == (uintptr_t)image &&
            (filters ? filter_inside(image, x, y, result) : pick_inside(image, x, y, result)))
            put_result(values, lane, result);
        else
            left |= 1U << lane;
    }
    return left;
}

__attribute__((flatten)) void texture_service(CubinContext *context, uint32_t mask, uint64_t imm,
                                              CubinLanes *values)
{
    if (!mask)
        return;
    const Image *image = image_of_lane(context, values, (unsigned)__builtin_ctz(mask), false);
    if ((imm & ~(uint64_t)CUBIN_TEXTURE_INTEGER_COORDINATES) <= CUBIN_IMAGE_2D &&
        image->level_count == 1) {
        mask = plane_read(context, image, imm & CUBIN_TEXTURE_INTEGER_COORDINATES, mask, values);
        if (imm & CUBIN_TEXTURE_INTEGER_COORDINATES)
            mask = read_inside(image, COORDINATES_INTEGER, mask, values);
        else if (image->sampling.flags & CU_TRSF_NORMALIZED_COORDINATES)
            mask = read_inside(image, COORDINATES_NORMALIZED, mask, values);
        else
            mask = read_inside(image, COORDINATES_TEXELS, mask, values);
    }
    FOR_EACH_LANE (lane, mask) {
        uint32_t result[TEXEL_COMPONENTS] = {0};
        if ((uintptr_t)image != values[CUBIN_IMAGE_HANDLE][lane])
            image = image_of_lane(context, values, lane, false);
        read_lane(image, imm, values, lane, result);
        put_result(values, lane, result);
    }
}
