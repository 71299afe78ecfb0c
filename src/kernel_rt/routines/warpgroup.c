/* One warp's part of a wgmma: its 16 rows of A times all of B, eight columns at a time. The layouts
 * in shared memory are the canonical ones of the PTX manual. */
#include <string.h>

#include "base/os/processor.h"
#include "base/util.h"
#include "kernel_rt/fault.h"
#include "kernel_rt/routines/half_products.h"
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
    return row / CORE_ROWS * down + row % CORE_ROWS * matrix->span +
           (bytes >> __builtin_ctz(matrix->span)) * across + (bytes & (matrix->span - 1));
}

static uint32_t swizzle(const SharedMatrix *matrix, uint32_t distance)
{
    uint32_t address = matrix->start + distance;
    uint32_t line = (address >> LINE_SHIFT) - matrix->base_offset;
    return address ^ (line * CHUNK_BYTES & (matrix->span - CHUNK_BYTES));
}

static void check_chunk(const SharedMatrix *matrix, uint32_t address)
{
    if (address >= matrix->shared_bytes)
        exec_fault(matrix->context, 1, CUBIN_FAULT_BAD_DESCRIPTOR, &(CubinLanes){address});
}

static const uint8_t *find_chunk(const SharedMatrix *matrix, uint32_t row, uint32_t chunk)
{
    uint32_t address = swizzle(matrix, distance_to(matrix, row, chunk));
    check_chunk(matrix, address);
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
    unsigned depth = fragment->columns;
    if (p.a_is_shared) {
        SharedMatrix matrix = read_descriptor(context, values, WARPGROUP_A);
        matrix.type = p.a;
        matrix.element_bits = fragment->element_bits;
        matrix.is_transposed = p.a_is_transposed;
        for (unsigned row = 0; row < p.m; row += CORE_ROWS)
            read_strip(&matrix, context->warp % WARPS * p.m + row, depth, a + row * depth, depth,
                       1);
    } else {
        tile_gather(fragment, p.a, values + WARPGROUP_A, a);
    }
    for (unsigned i = 0; p.negates && i < p.m * depth; i++)
        a[i] = -a[i]; // NOLINT(clang-analyzer-core.uninitialized.Assign): all have been read
}

/* Copies strips of 16-bit elements, from strip `first`, each as HalfOperands has those of B. */
VECTORISED static void pack_strips(SharedMatrix matrix, uint32_t first, uint32_t count,
                                   uint16_t *restrict to)
{
    enum { CHUNKS = 2 * CORE_ROWS };
    const char *shared = matrix.context->shared;
    uint32_t within[CHUNKS], addresses[CHUNKS];
    for (uint32_t i = 0; i < CHUNKS; i++)
        within[i] =
            matrix.is_transposed ? distance_to(&matrix, i, 0) : distance_to(&matrix, i / 2, i % 2);
    for (uint32_t strip = first; strip < first + count; strip++) {
        uint32_t start = matrix.is_transposed ? distance_to(&matrix, 0, strip)
                                              : distance_to(&matrix, strip * CORE_ROWS, 0);
        uint32_t highest = 0;
        for (uint32_t i = 0; i < CHUNKS; i++) {
            addresses[i] = swizzle(&matrix, start + within[i]);
            highest = max_u32(highest, addresses[i]);
        }
        check_chunk(&matrix, highest);
        for (uint32_t i = 0; i < CHUNKS; i++, to += CHUNK_BYTES / sizeof *to)
            memcpy(to, shared + addresses[i], CHUNK_BYTES);
    }
}

static void pack_shared_a(CubinContext *context, TileProduct p, CubinLanes *values,
                          HalfOperands *operands)
{
    SharedMatrix matrix = read_descriptor(context, values, WARPGROUP_A);
    matrix.is_transposed = p.a_is_transposed;
    uint16_t strips[2][CORE_ROWS * HALF_DEPTH];
    pack_strips(matrix, context->warp % WARPS * 2, 2, (uint16_t *)strips);
    for (size_t k = 0; p.a_is_transposed && k < HALF_DEPTH; k++)
        for (size_t row = 0; row < HALF_ROWS; row += CORE_ROWS)
            memcpy(&operands->a[k][row], &strips[row / CORE_ROWS][k * CORE_ROWS], CHUNK_BYTES);
    for (size_t k = 0; !p.a_is_transposed && k < HALF_DEPTH; k++)
        for (size_t row = 0; row < HALF_ROWS; row++)
            operands->a[k][row] = ((const uint16_t *)strips)[row * HALF_DEPTH + k];
}

static void pack_register_a(CubinLanes *registers, HalfOperands *operands)
{
    for (size_t i = 0; i < WARPGROUP_FIRST_D - WARPGROUP_A; i++) {
        for (size_t lane = 0; lane < WARP_SIZE; lane++) {
            size_t row = i % 2 * CORE_ROWS + lane / 4, k = i / 2 * 8 + lane % 4 * 2;
            operands->a[k][row] = (uint16_t)registers[i][lane];
            operands->a[k + 1][row] = (uint16_t)(registers[i][lane] >> 16);
        }
    }
}

static void multiply_in_floats(CubinContext *context, TileProduct p, CubinLanes *values)
{
    HalfOperands operands;
    if (p.a_is_shared)
        pack_shared_a(context, p, values, &operands);
    else
        pack_register_a(values + WARPGROUP_A, &operands);
    SharedMatrix matrix = read_descriptor(context, values, WARPGROUP_B);
    matrix.is_transposed = p.b_is_transposed;
    pack_strips(matrix, 0, p.strips, (uint16_t *)operands.b);
    if (!values[WARPGROUP_KEEPS_D][0])
        memset(values + WARPGROUP_FIRST_D, 0, p.strips * 4 * sizeof *values);
    multiply_halves(p, &operands, values + WARPGROUP_FIRST_D);
}

void routine_multiply_shared(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)mask;
    TileProduct p = {imm};
    if (is_half_product(p)) {
        multiply_in_floats(context, p, values);
        return;
    }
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
        if (p.is_sparse)
            tile_multiply_sparse(p, &f[0], values[WARPGROUP_METADATA], a, b, sums);
        else
            tile_multiply(p, 1, a, b, sums);
        tile_scatter(&f[3], p, sums, d);
    }
}

uint32_t warpgroup_chunks(CubinContext *context, uint64_t imm, CubinLanes *values, unsigned operand,
                          uint32_t offsets[WARPGROUP_MOST_CHUNKS])
{
    TileProduct p = {imm};
    bool is_a = operand == WARPGROUP_A;
    if (is_a && !p.a_is_shared)
        return 0;
    SharedMatrix matrix = read_descriptor(context, values, operand);
    matrix.is_transposed = is_a ? p.a_is_transposed : p.b_is_transposed;
    uint32_t first_row = is_a ? context->warp % WARPS * p.m : 0;
    uint32_t per_row = p.is_sparse && !is_a ? 4 : 2, depth = p.is_sparse && is_a ? p.k / 2 : p.k;
    uint32_t count = (uint32_t)(is_a ? p.m : p.strips * p.n) * per_row;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = first_row + i / per_row;
        const uint8_t *chunk = matrix.is_transposed
                                   ? find_chunk(&matrix, i % depth, row / CORE_ROWS)
                                   : find_chunk(&matrix, row, i % per_row);
        offsets[i] = (uint32_t)(chunk - (const uint8_t *)context->shared);
    }
    return count;
}
