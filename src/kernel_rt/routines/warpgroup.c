/* One warp's part of a wgmma: its 16 rows of A times all of B, eight columns at a time. The layouts
 * in shared memory are the canonical ones of the PTX manual. */
#include <string.h>

#include "base/util.h"
#include "kernel_rt/fault.h"
#include "kernel_rt/routines/routines.h"
#include "kernel_rt/routines/tiles.h"

enum { WARPS = 4, CHUNK_BYTES = 16, CORE_ROWS = 8, LINE_SHIFT = 7, FIELD_MASK = 0x3fff };

typedef struct SharedMatrix {
    CubinContext *context;
    uint32_t shared_bytes;
    uint32_t start, leading_bytes, stride_bytes, base_offset;
    uint32_t span; /* of the swizzle, in bytes; one chunk for none */
    TileType type;
    unsigned element_bits;
    bool is_transposed; /* neighbours in memory are in different rows of A, or columns of B */
} SharedMatrix;

static SharedMatrix read_descriptor(CubinContext *context, CubinLanes *values, unsigned index)
{
    static const uint8_t spans[] = {CHUNK_BYTES, 128, 64, 32};
    uint64_t bits = values[index][0];
    return (SharedMatrix){.context = context,
                          .shared_bytes = (uint32_t)values[WARPGROUP_SHARED_BYTES][0],
                          .start = (uint32_t)(bits & FIELD_MASK) * CHUNK_BYTES,
                          .leading_bytes = (uint32_t)(bits >> 16 & FIELD_MASK) * CHUNK_BYTES,
                          .stride_bytes = (uint32_t)(bits >> 32 & FIELD_MASK) * CHUNK_BYTES,
                          .base_offset = bits >> 49 & 7,
                          .span = spans[bits >> 62]};
}

/* From the matrix's start to a chunk. Rows come in groups of eight, and each is a line of chunks:
 * along K, or if the matrix is transposed, along M or N. */
static uint32_t distance_to(const SharedMatrix *matrix, uint32_t row, uint32_t chunk)
{
    uint32_t bytes = chunk * CHUNK_BYTES;
    bool swaps_strides = matrix->is_transposed && matrix->span == CHUNK_BYTES;
    uint32_t across = swaps_strides ? matrix->stride_bytes : matrix->leading_bytes;
    uint32_t down = swaps_strides ? matrix->leading_bytes : matrix->stride_bytes;
    return row / CORE_ROWS * down + row % CORE_ROWS * matrix->span + bytes / matrix->span * across +
           bytes % matrix->span;
}

static const uint8_t *find_chunk(const SharedMatrix *matrix, uint32_t row, uint32_t chunk)
{
    uint32_t address = matrix->start + distance_to(matrix, row, chunk);
    uint32_t line = (address >> LINE_SHIFT) - matrix->base_offset;
    address ^= line * CHUNK_BYTES & (matrix->span - CHUNK_BYTES);
    if (address + CHUNK_BYTES > align_up(matrix->shared_bytes, CHUNK_BYTES))
        exec_fault(matrix->context, 1, CUBIN_FAULT_BAD_DESCRIPTOR, &(CubinLanes){address});
    return (const uint8_t *)matrix->context->shared + address;
}

static void decode_chunk(const SharedMatrix *matrix, const uint8_t *chunk, double *to, size_t step)
{
    uint32_t words[CHUNK_BYTES / sizeof(uint32_t)];
    memcpy(words, chunk, sizeof words);
    uint64_t mask = low_bits(matrix->element_bits);
    for (unsigned bit = 0; bit < 8 * CHUNK_BYTES; bit += matrix->element_bits, to += step)
        *to = tile_decode(matrix->type, words[bit / 32] >> bit % 32 & mask);
}

/* Eight rows of A, or columns of B, from `first`. Element k of the i'th goes to
 * to[i * outer_step + k * k_step]. */
static void read_strip(const SharedMatrix *matrix, uint32_t first, unsigned depth, double *to,
                       size_t outer_step, size_t k_step)
{
    unsigned per_chunk = 8 * CHUNK_BYTES / matrix->element_bits;
    /* Only 16-bit elements are transposed, so a strip is then one chunk wide. */
    for (unsigned k = 0; matrix->is_transposed && k < depth; k++)
        decode_chunk(matrix, find_chunk(matrix, k, first / per_chunk), to + k * k_step, outer_step);
    for (unsigned i = 0; !matrix->is_transposed && i < CORE_ROWS; i++)
        for (unsigned k = 0; k < depth; k += per_chunk)
            decode_chunk(matrix, find_chunk(matrix, first + i, k / per_chunk),
                         to + i * outer_step + k * k_step, k_step);
}

static void read_a(CubinContext *context, TileProduct p, const Fragment *fragment,
                   CubinLanes *values, double *a)
{
    if (p.a_is_shared) {
        SharedMatrix matrix = read_descriptor(context, values, WARPGROUP_A);
        matrix.type = p.a;
        matrix.element_bits = fragment->element_bits;
        matrix.is_transposed = p.a_is_transposed;
        for (unsigned row = 0; row < p.m; row += CORE_ROWS)
            read_strip(&matrix, context->warp % WARPS * p.m + row, p.k, a + row * p.k, p.k, 1);
    } else {
        tile_gather(fragment, p.a, values + WARPGROUP_A, a);
    }
    for (unsigned i = 0; p.negates && i < p.m * p.k; i++)
        a[i] = -a[i]; // NOLINT(clang-analyzer-core.uninitialized.Assign): all have been read
}

void routine_multiply_shared(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)mask;
    TileProduct p = {imm};
    Fragment f[4];
    fragments_of_product(p, f);
    double a[MAX_INPUT_ELEMENTS], b[MAX_INPUT_ELEMENTS / 2];
    read_a(context, p, &f[0], values, a);
    SharedMatrix matrix = read_descriptor(context, values, WARPGROUP_B);
    matrix.type = p.b;
    matrix.element_bits = f[1].element_bits;
    matrix.is_transposed = p.b_is_transposed;
    for (unsigned strip = 0; strip < p.strips; strip++) {
        CubinLanes *d = values + WARPGROUP_FIRST_D + strip * f[3].registers;
        double sums[MAX_OUTPUT_ELEMENTS / 2] = {0};
        read_strip(&matrix, strip * p.n, p.k, b, 1, p.n);
        if (values[WARPGROUP_KEEPS_D][0])
            tile_gather(&f[2], p.c, d, sums);
        tile_multiply(p, 1, a, b, sums);
        tile_scatter(&f[3], p, sums, d);
    }
}

uint32_t warpgroup_chunks(CubinContext *context, uint64_t imm, CubinLanes *values, unsigned operand,
                          uint32_t offsets[WARPGROUP_MOST_CHUNKS])
{
    enum { CHUNKS_PER_ROW = 2 };
    TileProduct p = {imm};
    bool is_a = operand == WARPGROUP_A;
    if (is_a && !p.a_is_shared)
        return 0;
    SharedMatrix matrix = read_descriptor(context, values, operand);
    matrix.is_transposed = is_a ? p.a_is_transposed : p.b_is_transposed;
    uint32_t first_row = is_a ? context->warp % WARPS * p.m : 0;
    uint32_t count = (uint32_t)(is_a ? p.m : p.strips * p.n) * CHUNKS_PER_ROW;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = first_row + i / CHUNKS_PER_ROW;
        const uint8_t *chunk = matrix.is_transposed ? find_chunk(&matrix, i % p.k, row / CORE_ROWS)
                                                    : find_chunk(&matrix, row, i % CHUNKS_PER_ROW);
        offsets[i] = (uint32_t)(chunk - (const uint8_t *)context->shared);
    }
    return count;
}
