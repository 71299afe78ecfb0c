/* mma and wmma.mma: gather each tile from the warp's registers, multiply, and deal the result out.
 * Doubles hold every element and every integer sum exactly. PTX does not say how float sums are
 * rounded. A warp's dense product is a chain of fused operations, as in specialised code; the
 * others are rounded once, at the end. */
#include "kernel_rt/routines/tiles.h"

#include <math.h>

#include "base/half.h"
#include "base/os/processor.h"
#include "kernel_rt/routines/routines.h"

/* It has no infinity, and one NaN of each sign. Its bits, one place lower, make a smaller half. */
static inline double e4m3_to_double(uint64_t bits)
{
    uint16_t half = (uint16_t)((bits & 0x80) << 8 | (bits & 0x7f) << 7);
    return (bits & 0x7f) == 0x7f ? NAN : half_to_float(half) * 256.0;
}

ALWAYS_INLINE double decode(TileType type, uint64_t bits)
{
    switch (type) {
    case TILE_F16: return half_to_float((uint16_t)bits);
    case TILE_BF16: return bfloat_to_float((uint16_t)bits);
    case TILE_E4M3: return e4m3_to_double(bits);
    case TILE_E5M2: return half_to_float((uint16_t)(bits << 8));
    case TILE_TF32: return f32_from_bits((uint32_t)bits & ~0x1fffU);
    case TILE_F32: return f32_from_bits((uint32_t)bits);
    case TILE_F64: return f64_from_bits(bits);
    case TILE_S32: return (double)sign_extend(bits, 32);
    case TILE_S8: return (double)sign_extend(bits, 8);
    case TILE_S4: return (double)sign_extend(bits, 4);
    default: return (double)(uint32_t)bits;
    }
}

double tile_decode(TileType type, uint64_t bits)
{
    return decode(type, bits);
}

ALWAYS_INLINE uint64_t encode(TileProduct product, double value)
{
    switch (product.d) {
    case TILE_F16: return double_to_half(value);
    case TILE_F32: return isnan(value) ? GPU_NAN : f32_bits((float)value);
    case TILE_F64: return f64_bits(value);
    default:
        return (uint32_t)(int64_t)(product.saturates ? fmin(fmax(value, INT32_MIN), INT32_MAX)
                                                     : value);
    }
}

static void find_lane_offsets(const Fragment *f, unsigned offsets[WARP_SIZE])
{
    offsets[0] = 0;
    for (unsigned lane = 1; lane < WARP_SIZE; lane++)
        offsets[lane] = offsets[lane & (lane - 1)] + f->lane_steps[trailing_zeros(lane)];
}

ALWAYS_INLINE void decode_lanes(TileType type, const uint64_t *lanes, unsigned shift, uint64_t mask,
                                double *values)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        values[lane] = decode(type, lanes[lane] >> shift & mask);
}

/* Reads only the first copy of repeated elements. */
VECTORISED static void gather(const Fragment *f, TileType type, CubinLanes *registers, double *tile)
{
    unsigned offsets[WARP_SIZE];
    find_lane_offsets(f, offsets);
    uint64_t mask = low_bits(f->element_bits);
    for (unsigned i = 0; i < f->tiles * f->rows * f->columns / WARP_SIZE; i++) {
        const uint64_t *lanes = registers[i / f->per_register];
        unsigned shift = i % f->per_register * f->element_bits;
        double *first = tile + fragment_offset(f->index_steps, i);
        double values[WARP_SIZE];
        /* With the type a constant, each of the common ones is a vector loop. */
        switch (type) {
        case TILE_F16: decode_lanes(TILE_F16, lanes, shift, mask, values); break;
        case TILE_BF16: decode_lanes(TILE_BF16, lanes, shift, mask, values); break;
        case TILE_F32: decode_lanes(TILE_F32, lanes, shift, mask, values); break;
        default: decode_lanes(type, lanes, shift, mask, values);
        }
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            first[offsets[lane]] = values[lane];
    }
}

void tile_gather(const Fragment *f, TileType type, CubinLanes *registers, double *tile)
{
    gather(f, type, registers, tile);
}

void tile_scatter(const Fragment *f, TileProduct product, const double *tile, CubinLanes *registers)
{
    unsigned offsets[WARP_SIZE];
    find_lane_offsets(f, offsets);
    for (unsigned i = 0; i < f->registers * f->per_register; i++) {
        uint64_t *lanes = registers[i / f->per_register];
        unsigned shift = i % f->per_register * f->element_bits;
        const double *first = tile + fragment_offset(f->index_steps, i);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            lanes[lane] = (shift ? lanes[lane] : 0) | encode(product, first[offsets[lane]])
                                                          << shift;
    }
}

enum { STRIP_ROWS = 8, STRIP_COLUMNS = 8 }; /* every shape's m and n are multiples of these */

typedef double Strip
    __attribute__((vector_size(STRIP_COLUMNS * sizeof(double)), aligned(sizeof(double))));

typedef float FloatStrip __attribute__((vector_size(STRIP_COLUMNS * sizeof(float))));

/* Each product is exact in a double, so fusing it with the sum changes nothing. It has no more bits
 * than a float, so rounding that sum again gives just what a fused operation on floats would. */
VECTORISED static void multiply_strips(TileProduct p, bool in_floats, const double *a,
                                       const double *b, double *sums)
{
    Strip rows[STRIP_ROWS];
    for (unsigned row = 0; row < STRIP_ROWS; row++)
        rows[row] = *(const Strip *)(sums + row * p.n);
    for (unsigned k = 0; k < p.k; k++, b += p.n) {
        for (unsigned row = 0; row < STRIP_ROWS; row++)
            rows[row] += a[row * p.k + k] * *(const Strip *)b;
        for (unsigned row = 0; in_floats && row < STRIP_ROWS; row++)
            rows[row] =
                __builtin_convertvector(__builtin_convertvector(rows[row], FloatStrip), Strip);
    }
    for (unsigned row = 0; row < STRIP_ROWS; row++)
        *(Strip *)(sums + row * p.n) = rows[row];
}

static void count_differences(TileProduct p, const double *a, const double *b, double *sums)
{
    for (unsigned row = 0; row < p.m; row++)
        for (unsigned k = 0; k < p.k; k++)
            for (unsigned column = 0; column < p.n; column++)
                sums[row * p.n + column] += a[row * p.k + k] != b[k * p.n + column];
}

/* The column that element `index` of a sparse row stands in. Two bits of metadata place a granule
 * among four, and a quad of lanes holds the bits for two rows that are eight apart. */
static unsigned sparse_column(TileProduct p, const Fragment *a, const uint64_t *metadata,
                              unsigned row, unsigned index)
{
    bool is_float = a->element_bits >= 16;
    unsigned granule_bits = is_float ? 16 : 8, position = index * a->element_bits;
    unsigned granule = position / granule_bits,
             lanes = a->columns * a->element_bits / granule_bits / 8;
    unsigned lane = p.selector * lanes + (is_float ? granule / 8 : granule / 16 * 2 + row / 8);
    unsigned pair = is_float ? row / 8 * 8 + granule % 8 : granule % 16;
    unsigned place = granule / 2 * 4 + (metadata[row % 8 * 4 + lane % 4] >> 2 * pair & 3);
    return (place * granule_bits + position % granule_bits) / a->element_bits;
}

/* NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): gather fills every element */
void tile_multiply_sparse(TileProduct p, const Fragment *f, const uint64_t *metadata,
                          const double *a, const double *b, double *sums)
{
    for (unsigned row = 0; row < p.m; row++, sums += p.n) {
        for (unsigned index = 0; index < f->columns; index++, a++) {
            const double *b_row = b + sparse_column(p, f, metadata, row, index) * p.n;
            for (unsigned j = 0; j < p.n; j++)
                sums[j] += *a * b_row[j];
        }
    }
}

/* NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult) */

void tile_multiply(TileProduct p, unsigned tiles, const double *a, const double *b, double *sums)
{
    if (p.a == TILE_F64) {
        rounded_multiply_tiles(p, a, b, sums);
        return;
    }
    if (p.counts_xor) {
        count_differences(p, a, b, sums);
        return;
    }
    bool in_floats = p.d != TILE_S32 && !p.strips;
    for (unsigned row = 0; row < tiles * p.m; row += STRIP_ROWS)
        for (unsigned column = 0; column < p.n; column += STRIP_COLUMNS)
            multiply_strips(p, in_floats, a + row * p.k, b + row / p.m * p.k * p.n + column,
                            sums + row * p.n + column);
}

void routine_multiply_tiles(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)context, (void)mask;
    TileProduct p = {imm};
    Fragment f[4];
    fragments_of_product(p, f);
    double a[MAX_INPUT_ELEMENTS], b[MAX_INPUT_ELEMENTS / 2], sums[MAX_OUTPUT_ELEMENTS];
    tile_gather(&f[0], p.a, values, a);
    tile_gather(&f[1], p.b, values + f[0].registers, b);
    CubinLanes *c = values + f[0].registers + f[1].registers;
    tile_gather(&f[2], p.c, c, sums);
    if (p.is_sparse)
        tile_multiply_sparse(p, &f[0], c[f[2].registers], a, b, sums);
    else
        tile_multiply(p, f[2].tiles, a, b, sums);
    tile_scatter(&f[3], p, sums, values);
}
