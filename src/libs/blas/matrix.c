#include "libs/blas/matrix.h"

#include <stdlib.h>

#include "base/os/memory.h"
#include "base/os/processor.h"
#include "libs/common/parallel.h"

/* A large copy is fresh from the system, and faulting in its small pages would cost more than
 * filling them. */
static void *allocate(size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20 };
    void *memory = NULL;
    if (bytes < HUGE_PAGE)
        return malloc(bytes);
    if (posix_memalign(&memory, HUGE_PAGE, bytes) == 0)
        memory_prefer_huge_pages(memory, bytes / HUGE_PAGE * HUGE_PAGE, true);
    return memory;
}

Matrix matrix_new(cudaDataType type, int rows, int columns)
{
    size_t leading = max_u64(rows, 1), bytes;
    bool overflows =
        __builtin_mul_overflow(leading * max_u64(columns, 1), element_size(type), &bytes);
    return (Matrix){overflows ? NULL : allocate(bytes), type, rows, columns, (ptrdiff_t)leading};
}

size_t matrix_grain(Matrix matrix)
{
    enum { ELEMENTS_PER_SHARE = 1 << 17 };
    return div_round_up(ELEMENTS_PER_SHARE, max_u64(matrix.rows, 1));
}

/* These types get loops of their own, which the compiler vectorises. */
#define QUICK_TYPES(X) \
    X(CUDA_R_32F) X(CUDA_R_64F) X(CUDA_R_16F) X(CUDA_R_16BF) X(CUDA_R_8I) X(CUDA_R_8F_E4M3)

ELEMENT_INLINE void load_each(cudaDataType type, const void *from, double *restrict to, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = (double)element_load(type, from, i);
}

ELEMENT_INLINE void store_each(cudaDataType type, void *restrict to, const double *from, int count)
{
    for (int i = 0; i < count; i++)
        element_store(type, to, i, from[i]);
}

static VECTORISED void load_line(cudaDataType type, const void *from, double *to, int count)
{
#define LOAD(quick) \
    case quick: load_each(quick, from, to, count); break;
    switch (type) {
        QUICK_TYPES(LOAD)
    default: load_each(type, from, to, count); break;
    }
}

static VECTORISED void store_line(cudaDataType type, void *to, const double *from, int count)
{
#define STORE(quick) \
    case quick: store_each(quick, to, from, count); break;
    switch (type) {
        QUICK_TYPES(STORE)
    default: store_each(type, to, from, count); break;
    }
}

/* The vectorised functions stay static, since the compiler would export their resolvers. */
void line_load(cudaDataType type, const void *from, double *to, int count)
{
    load_line(type, from, to, count);
}

void line_store(cudaDataType type, void *to, const double *from, int count)
{
    store_line(type, to, from, count);
}

static ptrdiff_t parts_in_column(Matrix matrix)
{
    return (ptrdiff_t)matrix.rows * (is_complex(matrix.type) ? 2 : 1);
}

static void convert_column(Matrix to, Matrix from, ptrdiff_t column)
{
    const cudaDataType to_type = real_part_type(to.type), from_type = real_part_type(from.type);
    const ptrdiff_t parts = parts_in_column(from);
    char *out = matrix_at(to, 0, column);
    const char *in = matrix_at(from, 0, column);
    if (to.type == from.type) {
        memmove(out, in, parts * element_size(to_type));
        return;
    }
    for (ptrdiff_t i = 0; i < parts; i += LINE) {
        double line[LINE];
        load_line(from_type, in + i * element_size(from_type), line, line_length(i, parts));
        store_line(to_type, out + i * element_size(to_type), line, line_length(i, parts));
    }
}

static bool convert_columns(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    const Matrix *pair = context;
    for (size_t column = begin; column < end; column++)
        convert_column(pair[0], pair[1], (ptrdiff_t)column);
    return true;
}

void matrix_convert(Matrix to, Matrix from)
{
    parallel_for(from.columns, matrix_grain(from), convert_columns, (Matrix[]){to, from});
}

/* TF32 is a float with 13 fewer bits of fraction. */
static VECTORISED bool round_columns(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    enum { DROPPED = 13, DROPPED_MASK = (1 << DROPPED) - 1 };
    const Matrix *matrix = context;
    const ptrdiff_t parts = parts_in_column(*matrix);
    for (size_t column = begin; column < end; column++) {
        float *values = matrix_at(*matrix, 0, (ptrdiff_t)column);
        for (ptrdiff_t i = 0; i < parts; i++) {
            uint32_t bits = f32_bits(values[i]);
            bits = (bits + DROPPED_MASK / 2 + (bits >> DROPPED & 1)) & ~(uint32_t)DROPPED_MASK;
            values[i] = isnan(values[i]) ? values[i] : f32_from_bits(bits);
        }
    }
    return true;
}

void matrix_round_to_tf32(Matrix matrix)
{
    parallel_for(matrix.columns, matrix_grain(matrix), round_columns, &matrix);
}

static bool sum_lines(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    const Matrix sums = ((const Matrix *)context)[0], matrix = ((const Matrix *)context)[1];
    for (ptrdiff_t top = (ptrdiff_t)begin * LINE; top < (ptrdiff_t)end * LINE; top += LINE) {
        const int count = line_length(top, matrix.rows);
        double totals[LINE] = {0}, line[LINE];
        for (int column = 0; column < matrix.columns; column++) {
            load_line(matrix.type, matrix_at(matrix, top, column), line, count);
            for (int i = 0; i < count; i++)
                totals[i] += line[i];
        }
        store_line(sums.type, matrix_at(sums, top, 0), totals, count);
    }
    return true;
}

void matrix_sum_rows(Matrix sums, Matrix matrix)
{
    size_t grain = matrix_grain((Matrix){.rows = matrix.columns}) / LINE;
    parallel_for(div_round_up(matrix.rows, LINE), grain, sum_lines, (Matrix[]){sums, matrix});
}
