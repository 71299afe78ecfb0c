/* Column-major matrices of any element type, at host addresses, and conversions between them. */
#pragma once

#include "libs/common/element.h"

typedef struct Matrix {
    void *elements;
    cudaDataType type;
    int rows, columns;
    ptrdiff_t leading;
} Matrix;

static inline void *matrix_at(Matrix matrix, ptrdiff_t row, ptrdiff_t column)
{
    return (char *)matrix.elements +
           (row + column * matrix.leading) * (ptrdiff_t)element_size(matrix.type);
}

/* The elements are for the caller to free, and are NULL if memory ran out. */
Matrix matrix_new(cudaDataType type, int rows, int columns);

/* Both are real or both complex, and of one shape. */
void matrix_convert(Matrix to, Matrix from);
/* Of floats, real or complex. */
void matrix_round_to_tf32(Matrix matrix);
/* Stores the sum of each row of a real matrix in the one column of `sums`. */
void matrix_sum_rows(Matrix sums, Matrix matrix);

/* How many columns are worth a thread of their own. */
size_t matrix_grain(Matrix matrix);

/* Loops that must be quick take a column in lines of at most LINE real elements. */
enum { LINE = 256 };
void line_load(cudaDataType type, const void *from, double *to, int count);
void line_store(cudaDataType type, void *to, const double *from, int count);

static inline int line_length(ptrdiff_t first, ptrdiff_t end)
{
    return end - first < LINE ? (int)(end - first) : LINE;
}
