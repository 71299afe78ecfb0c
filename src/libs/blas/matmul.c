#include "libs/blas/matmul.h"

#include <stdlib.h>

#include "base/os/processor.h"
#include "libs/blas/slabs.h"
#include "libs/common/openblas.h"
#include "libs/common/parallel.h"

static void *gemm_routine(cudaDataType type)
{
    static void *_Atomic routines[CUDA_C_64F + 1];
    if (!routines[type])
        routines[type] = openblas_routine(type, "gemm");
    return routines[type];
}

/* The part of a product that starts at a row, a column and a term. */
typedef struct {
    int row, column, first, terms;
} Block;

/* out = alpha op(A) op(B) + beta out, for one block of a product whose factors are of out's type.
 */
static void gemm(const Matmul *p, Block block, Wide alpha, Wide beta, Matrix out)
{
    Factor a = p->a, b = p->b;
    if (block.terms > 0) {
        a.matrix.elements = a.op == 'N' ? matrix_at(a.matrix, block.row, block.first)
                                        : matrix_at(a.matrix, block.first, block.row);
        b.matrix.elements = b.op == 'N' ? matrix_at(b.matrix, block.first, block.column)
                                        : matrix_at(b.matrix, block.column, block.first);
    }
    int lda = (int)max_u64(a.matrix.leading, 1), ldb = (int)max_u64(b.matrix.leading, 1);
    int ldc = (int)out.leading;
    Wide scalars[2];
    element_store(out.type, &scalars[0], 0, alpha);
    element_store(out.type, &scalars[1], 0, beta);
    FORTRAN(gemm_routine(out.type), &a.op, &b.op, &out.rows, &out.columns, &block.terms,
            &scalars[0], a.matrix.elements, &lda, b.matrix.elements, &ldb, &scalars[1],
            out.elements, &ldc);
}

static void sum_slab(const void *matmul, int first, int count, Matrix sums)
{
    gemm(matmul, (Block){.first = first, .terms = count}, 1, 0, sums);
}

/* OpenBLAS's kernels for small results add all their terms in one run. For large results it makes
 * slabs of its own, and adds those in turn. */
static int slab_for(Matrix d)
{
    return (size_t)d.rows * d.columns <= 4096 ? SHORTEST_SLAB : 16 * SHORTEST_SLAB;
}

/* Does what float_to_half and half_to_float would, in a third of the instructions. */
static VECTORISED void round_to_half(float *values, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t power = f32_bits(values[i]) & f32_bits(INFINITY);
        power = min_u32(max_u32(power, f32_bits(0x1p-14F)), f32_bits(0x1p16F));
        /* Floats near this one are as far apart as the halves near the value. */
        float shifter = f32_from_bits(power) * 0x1.8p13F;
        float rounded = values[i] + shifter - shifter;
        /* This overflows just where a half would. */
        values[i] = rounded * 0x1p112F * 0x1p-112F;
    }
}

/* A tile stays in the cache, and is too small for OpenBLAS to start threads of its own. */
enum { TILE_ROWS = 128, TILE_COLUMNS = 48 };

typedef struct {
    const Matmul *matmul;
    Matrix sums;
    size_t tiles_in_column;
} HalfSums;

static bool sum_tiles_in_half(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    const HalfSums *work = context;
    const int depth = work->matmul->depth;
    const int step = work->matmul->arithmetic == ARITHMETIC_HALF ? 16 : 1;
    _Alignas(64) float values[TILE_ROWS * TILE_COLUMNS];
    for (size_t index = begin; index < end; index++) {
        Block block = {.row = (int)(index % work->tiles_in_column) * TILE_ROWS,
                       .column = (int)(index / work->tiles_in_column) * TILE_COLUMNS};
        Matrix part = work->sums;
        part.elements = matrix_at(part, block.row, block.column);
        part.rows = (int)min_u64(TILE_ROWS, part.rows - block.row);
        part.columns = (int)min_u64(TILE_COLUMNS, part.columns - block.column);
        Matrix tile = {values, CUDA_R_32F, part.rows, part.columns, part.rows};
        for (; block.first < depth; block.first += block.terms) {
            block.terms = (int)min_u64(step, depth - block.first);
            gemm(work->matmul, block, 1, block.first > 0, tile);
            round_to_half(values, tile.rows * tile.columns);
        }
        matrix_convert(part, tile);
    }
    return true;
}

static void sum_in_half(const Matmul *p, Matrix sums)
{
    enum { TERMS_PER_SHARE = 1024 };
    HalfSums work = {p, sums, div_round_up(sums.rows, TILE_ROWS)};
    parallel_for(work.tiles_in_column * div_round_up(sums.columns, TILE_COLUMNS),
                 TERMS_PER_SHARE / p->depth, sum_tiles_in_half, &work);
}

static bool multiply_through_sums(const Matmul *p, cudaDataType type)
{
    Epilogue epilogue = p->epilogue;
    epilogue.computes_in_half = p->arithmetic >= ARITHMETIC_HALF;
    Matrix sums = matrix_new(type, epilogue.d.rows, epilogue.d.columns);
    if (!sums.elements)
        return false;
    bool succeeded = true;
    if (epilogue.computes_in_half && p->depth > 0)
        sum_in_half(p, sums);
    else if (p->depth > slab_for(sums))
        succeeded = sum_in_slabs(sums, p->depth, slab_for(sums), sum_slab, p);
    else
        sum_slab(p, 0, p->depth, sums);
    if (succeeded)
        epilogue_apply(&epilogue, sums);
    free(sums.elements);
    return succeeded;
}

static void multiply_into_d(const Matmul *p)
{
    Epilogue rest = p->epilogue;
    if (rest.beta != 0 && rest.c.elements != rest.d.elements)
        matrix_convert(rest.d, rest.c);
    gemm(p, (Block){.terms = p->depth}, rest.alpha, rest.beta, rest.d);
    if (!epilogue_is_extended(&rest))
        return;
    rest.alpha = 1;
    rest.beta = 0;
    epilogue_apply(&rest, rest.d);
}

/* The factors are of `type` by now. */
static bool multiply(const Matmul *p, cudaDataType type)
{
    const Epilogue *e = &p->epilogue;
    bool suits_blas = e->d.type == type && !e->alphas && p->depth <= slab_for(e->d);
    if (!suits_blas)
        return multiply_through_sums(p, type);
    multiply_into_d(p);
    return true;
}

static void apply_scales(Matrix floats, BlockScales scales)
{
    for (int j = 0; j < floats.columns; j++) {
        float *column = matrix_at(floats, 0, j);
        const float *values = scales.values + j / scales.columns * scales.column_step;
        for (int i = 0; i < floats.rows; i++)
            column[i] *= values[i / SCALE_BLOCK * scales.row_step];
    }
}

/* Replaces the factor's matrix with a copy, whose elements are NULL if memory ran out. */
static void copy_factor(Factor *factor, cudaDataType type, Arithmetic arithmetic)
{
    const Matrix original = factor->matrix;
    factor->matrix = matrix_new(type, original.rows, original.columns);
    if (!factor->matrix.elements)
        return;
    matrix_convert(factor->matrix, original);
    if (arithmetic == ARITHMETIC_TF32)
        matrix_round_to_tf32(factor->matrix);
    if (factor->scales.values)
        apply_scales(factor->matrix, factor->scales);
}

static cudaDataType working_type(const Matmul *p)
{
    /* A float holds any sum of this many products of bytes exactly. */
    enum { EXACT_DEPTH = 1 << 10 };
    const cudaDataType type = p->a.matrix.type;
    if (is_blas_type(type))
        return type;
    if (type == CUDA_R_8I && p->depth > EXACT_DEPTH)
        return CUDA_R_64F;
    return is_complex(type) ? CUDA_C_32F : CUDA_R_32F;
}

CUresult matmul_run(const Matmul *matmul)
{
    const cudaDataType type = working_type(matmul);
    bool needs_copies = matmul->a.matrix.type != type || matmul->arithmetic == ARITHMETIC_TF32;
    if (!needs_copies || matmul->depth == 0)
        return multiply(matmul, type) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;

    Matmul copy = *matmul;
    copy_factor(&copy.a, type, copy.arithmetic);
    copy_factor(&copy.b, type, copy.arithmetic);
    bool succeeded = copy.a.matrix.elements && copy.b.matrix.elements && multiply(&copy, type);
    free(copy.a.matrix.elements);
    free(copy.b.matrix.elements);
    return succeeded ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}
