/* The inner loops that must be fast, compiled for each of the BLAS's four types. */
#pragma once

#include "libs/sparse/matrix.h"

/* All values are of one type, and dense inputs are packed as by dense_new. */
typedef struct Operands {
    Sparse a;
    Dense x, y;
    Wide alpha, beta;
    const void *diagonal;
} Operands;

typedef struct Loops {
    /* y = alpha a x + beta y, for a CSR matrix and a vector. It checks each offset and index as it
     * goes, which is cheaper than reading them twice, and fails silently at a bad one. */
    RowsBody *multiply_vector;
    /* The same for a CSC matrix that has been checked. */
    void (*scatter_vector)(const Operands *operands);
    /* y = alpha a x + beta y, for a CSR matrix. */
    RowsBody *multiply_matrix;
    /* a = alpha x y' + beta a, on the pattern of a CSR matrix. */
    RowsBody *sample_product;
    /* Some columns of y = alpha (a + diagonal)^-1 y, where a is strictly triangular CSR. */
    bool (*substitute)(void *operands, unsigned share, size_t begin, size_t end);
} Loops;

const Loops *loops_for(cudaDataType type);
