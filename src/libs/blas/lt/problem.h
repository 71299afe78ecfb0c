/* A product and its four layouts, and whether a GPU has a kernel for them. */
#pragma once

#include "libs/blas/gemm_rules.h"
#include "libs/blas/lt/layout.h"

/* The bits of a cublasLtEpilogue_t. */
enum {
    EPILOGUE_RELU = 2,
    EPILOGUE_BIAS = 4,
    EPILOGUE_DRELU = 8,
    EPILOGUE_BGRAD = 16,
    EPILOGUE_GELU = 32,
    EPILOGUE_DGELU = 64,
    EPILOGUE_AUX = 128,
    EPILOGUE_BGRADA = 256,
    EPILOGUE_BGRADB = 512,
    WRITES_BIAS = EPILOGUE_BGRAD | EPILOGUE_BGRADA | EPILOGUE_BGRADB,
    USES_BIAS = EPILOGUE_BIAS | WRITES_BIAS,
    READS_AUX = EPILOGUE_DRELU | EPILOGUE_DGELU,
    AUX_IS_MASK = EPILOGUE_RELU | EPILOGUE_DRELU
};

typedef struct Problem {
    Product product; /* with its default types filled in */
    Layout a, b, c, d;
    int m, n, k;
} Problem;

static inline bool problem_has(const Problem *problem, unsigned epilogue_bits)
{
    return problem->product.epilogue & epilogue_bits;
}

/* Copies and checks the descriptors. False if the call has failed. */
bool problem_read(Call *call, Problem *problem, cublasLtMatmulDesc_t product,
                  cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                  cublasLtMatrixLayout_t d);
/* Needs only the types of the layouts, and the product's compute and scale types. */
void problem_check_types(Call *call, const Problem *problem);
/* The rules that only the call of cublasLtMatmul can break. */
void problem_check_addresses(Call *call, const Problem *problem, const void *a, const void *b,
                             const void *c, const void *d);

/* A row-major D is computed as its column-major transpose, for which A and B change places. */
static inline bool problem_is_transposed(const Problem *problem)
{
    return problem->d.order == CUBLASLT_ORDER_ROW;
}

/* Whether the column-major product takes this factor's memory transposed. */
static inline bool factor_is_transposed(const Problem *problem, const Layout *factor,
                                        cublasOperation_t op)
{
    bool is_by_rows = factor->order == CUBLASLT_ORDER_ROW;
    return (op != CUBLAS_OP_N) ^ is_by_rows ^ problem_is_transposed(problem);
}

/* Of the column-major product. */
GemmShape problem_shape(const Problem *problem);
