/* The matrix product behind cuBLAS and cuBLASLt, for every type. OpenBLAS multiplies copies of the
 * factors in a type that it has, or the factors themselves if they are of one. */
#pragma once

#include <cuda.h>

#include "libs/blas/epilogue.h"

typedef enum {
    ARITHMETIC_FULL,
    ARITHMETIC_TF32,         /* the factors are rounded to TF32 first */
    ARITHMETIC_HALF,         /* sums are rounded to half after each 16 terms, as by a tensor core */
    ARITHMETIC_PEDANTIC_HALF /* sums are rounded to half after each term */
} Arithmetic;

/* No product of this depth or less is taken in slabs. */
enum { SHORTEST_SLAB = 1024 };

enum { SCALE_BLOCK = 128 };

/* Scales for a factor whose columns run along the product's depth. An element's scale is
 * values[row / SCALE_BLOCK * row_step + column / columns * column_step]. */
typedef struct {
    const float *values;
    int columns;
    ptrdiff_t row_step, column_step;
} BlockScales;

typedef struct Factor {
    Matrix matrix;
    char op;            /* 'N', 'T' or 'C' */
    BlockScales scales; /* optional, for FP8 */
} Factor;

typedef struct Matmul {
    Factor a, b; /* not read if the depth is zero */
    int depth;
    Arithmetic arithmetic;
    Epilogue epilogue;
} Matmul;

CUresult matmul_run(const Matmul *matmul);
