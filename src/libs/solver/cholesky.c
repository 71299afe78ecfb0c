/* The Cholesky factorisation, and the other routines on one triangle of a matrix. */
#include "libs/solver/families.h"
#include "libs/solver/lapack.h"

#define DEFINE_IN_PLACE(name)                                                                    \
    static bool name(Run *run, void *context)                                                    \
    {                                                                                            \
        Problem *p = context;                                                                    \
        LAPACK(run, p, #name, &p->fill, &p->n, MATRIX(p->a), INFO);                              \
        return true;                                                                             \
    }                                                                                            \
    void solver_##name(Call *call, cublasFillMode_t fill, int64_t n, const void *a, int64_t lda) \
    {                                                                                            \
        arg_triangle(call, fill, n, a, lda, ARRAY_UPDATE);                                       \
        call->kernel = name;                                                                     \
    }
DEFINE_IN_PLACE(potri)
DEFINE_IN_PLACE(lauum)

static bool potrf(Run *run, void *context)
{
    Problem *p = context;
    int info = LAPACK(run, p, "potrf", &p->fill, &p->n, MATRIX(p->a), INFO);
    /* OpenBLAS takes a NaN for a positive pivot. */
    for (int i = 0; !info && i < p->n; i++)
        if (isnan((double)element_load(p->type, matrix_at(p, p->a, i, i), 0)))
            info = i + 1;
    set_info(p, info);
    return true;
}

void solver_potrf(Call *call, cublasFillMode_t fill, int64_t n, const void *a, int64_t lda)
{
    arg_triangle(call, fill, n, a, lda, ARRAY_UPDATE);
    call->kernel = potrf;
}

void solver_potrf_64(Call *call, cusolverDnParams_t parameters, cublasFillMode_t fill, int64_t n,
                     cudaDataType type, const void *a, int64_t lda, cudaDataType compute)
{
    (void)parameters;
    arg_type(call, type, compute);
    solver_potrf(call, fill, n, a, lda);
}

/* Every matrix described so far is an array of pointers. */
static void arg_pointer_batch(Call *call, int *info, int count)
{
    for (size_t i = 0; i < call->operation.operand_count; i++)
        call->operation.operands[i].is_indirect = true;
    call->position++;
    call->problem.info = info;
    arg_batch(call, count);
}

void solver_potrf_batched(Call *call, cublasFillMode_t fill, int n, const void *a, int lda,
                          int *info, int count)
{
    solver_potrf(call, fill, n, a, lda);
    arg_pointer_batch(call, info, count);
}

static bool potrs(Run *run, void *context)
{
    Problem *p = context;
    if (run->member > 0)
        p->info = NULL;
    LAPACK(run, p, "potrs", &p->fill, &p->n, &p->k, MATRIX(p->a), MATRIX(p->b), INFO);
    return true;
}

void solver_potrs(Call *call, cublasFillMode_t fill, int64_t n, int64_t sides, const void *a,
                  int64_t lda, void *b, int64_t ldb, int *info)
{
    arg_symmetric_system(call, fill, n, sides, a, lda);
    arg_matrix(call, &call->problem.b, b, ldb, n, sides, ARRAY_UPDATE);
    call->problem.info = info;
    call->kernel = potrs;
}

void solver_potrs_64(Call *call, cusolverDnParams_t parameters, cublasFillMode_t fill, int64_t n,
                     int64_t sides, cudaDataType type, const void *a, int64_t lda,
                     cudaDataType type_b, void *b, int64_t ldb, int *info)
{
    (void)parameters;
    arg_type(call, type, type_b);
    solver_potrs(call, fill, n, sides, a, lda, b, ldb, info);
}

void solver_potrs_batched(Call *call, cublasFillMode_t fill, int n, int sides, const void *a,
                          int lda, void *b, int ldb, int *info, int count)
{
    solver_potrs(call, fill, n, sides, a, lda, b, ldb, info);
    require(call, sides <= 1, "nrhs must be 1");
    arg_pointer_batch(call, info, count);
    call->shares_info = true;
}

static bool trtri(Run *run, void *context)
{
    Problem *p = context;
    LAPACK(run, p, "trtri", &p->fill, &p->diagonal, &p->n, MATRIX(p->a), INFO);
    return true;
}

void solver_trtri_64(Call *call, cublasFillMode_t fill, cublasDiagType_t diagonal, int64_t n,
                     cudaDataType type, const void *a, int64_t lda)
{
    Problem *p = &call->problem;
    arg_type(call, type, type);
    arg_fill(call, fill);
    arg_letter(call, &p->diagonal, diagonal, "NU",
               "diag must be CUBLAS_DIAG_NON_UNIT or CUBLAS_DIAG_UNIT");
    arg_outer(call, &p->n, n);
    arg_matrix(call, &p->a, a, lda, n, n, ARRAY_UPDATE)->has_gaps = true;
    call->kernel = trtri;
}
