/* Reductions by Householder reflections (QR, bidiagonal, tridiagonal), and the orthogonal matrices
 * that they leave in compact form. */
#include "libs/solver/families.h"
#include "libs/solver/lapack.h"

#define KERNEL(name, stem, ...)                        \
    static bool name(Run *run, void *context)          \
    {                                                  \
        Problem *p = context;                          \
        LAPACK(run, p, stem, __VA_ARGS__, WORK, INFO); \
        return true;                                   \
    }

KERNEL(geqrf, "geqrf", &p->m, &p->n, MATRIX(p->a), p->tau)
KERNEL(gebrd, "gebrd", &p->m, &p->n, MATRIX(p->a), p->values, p->off_diagonal, p->tau, p->right_tau)
KERNEL(sytrd, "sytrd/hetrd", &p->fill, &p->n, MATRIX(p->a), p->values, p->off_diagonal, p->tau)
KERNEL(orgqr, "orgqr/ungqr", &p->m, &p->n, &p->k, MATRIX(p->a), p->tau)
KERNEL(orgbr, "orgbr/ungbr", &p->side, &p->m, &p->n, &p->k, MATRIX(p->a), p->tau)
KERNEL(orgtr, "orgtr/ungtr", &p->fill, &p->n, MATRIX(p->a), p->tau)

/* LAPACK writes to the reflectors while it applies them, and another stream may be reading them. */
static bool ormqr(Run *run, void *context)
{
    Problem *p = context;
    Matrix a = matrix_duplicate(run, p, p->a, p->side == 'L' ? p->m : p->n, p->k);
    LAPACK(run, p, "ormqr/unmqr", &p->side, &p->op, &p->m, &p->n, &p->k, MATRIX(a), p->tau,
           MATRIX(p->c), WORK, INFO);
    return true;
}

static bool ormtr(Run *run, void *context)
{
    Problem *p = context;
    int order = p->side == 'L' ? p->m : p->n;
    Matrix a = matrix_duplicate(run, p, p->a, order, order);
    LAPACK(run, p, "ormtr/unmtr", &p->side, &p->fill, &p->op, &p->m, &p->n, MATRIX(a), p->tau,
           MATRIX(p->c), WORK, INFO);
    return true;
}

static void arg_qr(Call *call, int64_t m, int64_t n, const void *a, int64_t lda, const void *tau)
{
    Problem *p = &call->problem;
    arg_general(call, m, n, a, lda);
    arg_elements(call, &p->tau, tau, min_u32(p->m, p->n), ARRAY_WRITE);
    call->kernel = geqrf;
}

void solver_geqrf(Call *call, int m, int n, void *a, int lda, void *tau, void *workspace,
                  int length, int *info)
{
    arg_qr(call, m, n, a, lda, tau);
    arg_workspace(call, workspace, length, info);
}

void solver_geqrf_64(Call *call, cusolverDnParams_t parameters, int64_t m, int64_t n,
                     cudaDataType type, const void *a, int64_t lda, cudaDataType type_tau,
                     const void *tau, cudaDataType compute)
{
    (void)parameters;
    arg_type(call, type, compute);
    require_type(call, type_tau, type);
    arg_qr(call, m, n, a, lda, tau);
}

void solver_gebrd(Call *call, int m, int n, void *a, int lda, void *diagonal, void *off_diagonal,
                  void *left_tau, void *right_tau, void *workspace, int length, int *info)
{
    Problem *p = &call->problem;
    arg_general(call, m, n, a, lda);
    SUPPORT(call, m >= n, "a matrix with fewer rows than columns");
    arg_reals(call, &p->values, diagonal, p->n);
    arg_reals(call, &p->off_diagonal, off_diagonal, p->n - 1);
    arg_elements(call, &p->tau, left_tau, p->n, ARRAY_WRITE);
    arg_elements(call, &p->right_tau, right_tau, p->n, ARRAY_WRITE);
    arg_workspace(call, workspace, length, info);
    call->kernel = gebrd;
}

void solver_sytrd(Call *call, cublasFillMode_t fill, int n, const void *a, int lda,
                  const void *diagonal, const void *off_diagonal, const void *tau)
{
    Problem *p = &call->problem;
    arg_triangle(call, fill, n, a, lda, ARRAY_UPDATE);
    arg_reals(call, &p->values, diagonal, p->n);
    arg_reals(call, &p->off_diagonal, off_diagonal, p->n - 1);
    arg_elements(call, &p->tau, tau, p->n - 1, ARRAY_WRITE);
    call->kernel = sytrd;
}

void solver_orgqr(Call *call, int m, int n, int k, const void *a, int lda, const void *tau)
{
    Problem *p = &call->problem;
    arg_outer(call, &p->m, m);
    arg_outer(call, &p->n, n);
    require(call, n <= m, "n is greater than m");
    arg_inner(call, &p->k, k);
    require(call, k <= n, "k is greater than n");
    arg_matrix(call, &p->a, a, lda, m, n, ARRAY_UPDATE);
    arg_elements(call, &p->tau, tau, k, ARRAY_READ);
    call->kernel = orgqr;
}

void solver_orgbr(Call *call, cublasSideMode_t side, int m, int n, int k, const void *a, int lda,
                  const void *tau)
{
    Problem *p = &call->problem;
    arg_letter(call, &p->side, side, "QP", "side must be CUBLAS_SIDE_LEFT or CUBLAS_SIDE_RIGHT");
    int order = side == CUBLAS_SIDE_LEFT ? m : n, wanted = side == CUBLAS_SIDE_LEFT ? n : m;
    int reflectors = order < k ? order : k;
    arg_outer(call, &p->m, m);
    arg_outer(call, &p->n, n);
    require(call, wanted <= order && wanted >= reflectors,
            "m and n do not fit the reflectors: for Q, m >= n >= min(m, k); for P, n >= m >= "
            "min(n, k)");
    arg_inner(call, &p->k, k);
    arg_matrix(call, &p->a, a, lda, m, n, ARRAY_UPDATE);
    arg_elements(call, &p->tau, tau, reflectors, ARRAY_READ);
    call->kernel = orgbr;
}

void solver_orgtr(Call *call, cublasFillMode_t fill, int n, const void *a, int lda, const void *tau)
{
    arg_triangle(call, fill, n, a, lda, ARRAY_UPDATE);
    arg_elements(call, &call->problem.tau, tau, call->problem.n - 1, ARRAY_READ);
    call->kernel = orgtr;
}

static void arg_product_shape(Call *call, cublasOperation_t op, int m, int n)
{
    Problem *p = &call->problem;
    arg_op(call, op);
    require(call, !is_complex(p->type) || op != CUBLAS_OP_T,
            "for complex data, trans must be CUBLAS_OP_N or CUBLAS_OP_C");
    arg_outer(call, &p->m, m);
    arg_outer(call, &p->n, n);
}

void solver_ormqr(Call *call, cublasSideMode_t side, cublasOperation_t op, int m, int n, int k,
                  const void *a, int lda, const void *tau, const void *c, int ldc)
{
    Problem *p = &call->problem;
    int order = side == CUBLAS_SIDE_LEFT ? m : n;
    arg_side(call, side);
    arg_product_shape(call, op, m, n);
    arg_outer(call, &p->k, k);
    require(call, k <= order, "k is greater than the order of Q");
    arg_matrix(call, &p->a, a, lda, order, k, ARRAY_READ);
    arg_elements(call, &p->tau, tau, k, ARRAY_READ);
    arg_matrix(call, &p->c, c, ldc, m, n, ARRAY_UPDATE);
    call->kernel = ormqr;
}

void solver_ormtr(Call *call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
                  int m, int n, const void *a, int lda, const void *tau, const void *c, int ldc)
{
    Problem *p = &call->problem;
    int64_t order = side == CUBLAS_SIDE_LEFT ? m : n;
    arg_side(call, side);
    arg_fill(call, fill);
    arg_product_shape(call, op, m, n);
    arg_matrix(call, &p->a, a, lda, order, order, ARRAY_READ);
    arg_elements(call, &p->tau, tau, order - 1, ARRAY_READ);
    arg_matrix(call, &p->c, c, ldc, m, n, ARRAY_UPDATE);
    call->kernel = ormtr;
}

static bool larft(Run *run, void *context)
{
    Problem *p = context;
    Matrix triangle = matrix_new(run, p, p->k, p->k);
    LAPACK(run, p, "larft", &p->op, "C", &p->n, &p->k, MATRIX(p->a), p->tau, MATRIX(triangle));
    matrix_copy(p, p->c, triangle, p->k, p->k);
    return true;
}

void solver_larft_64(Call *call, cusolverDnParams_t parameters, cusolverDirectMode_t direction,
                     cusolverStorevMode_t storage, int64_t n, int64_t k, cudaDataType type,
                     const void *v, int64_t ldv, cudaDataType type_tau, const void *tau,
                     cudaDataType type_t, const void *t, int64_t ldt, cudaDataType compute, ...)
{
    (void)parameters;
    Problem *p = &call->problem;
    arg_type(call, type, compute);
    require_type(call, type_tau, type);
    require_type(call, type_t, type);
    arg_letter(call, &p->op, direction, "FB", "direct is not a cusolverDirectMode_t");
    SUPPORT(call, storage == CUBLAS_STOREV_COLUMNWISE, "reflectors that are stored in rows");
    arg_outer(call, &p->n, n);
    arg_outer(call, &p->k, k);
    require(call, k <= n, "k is greater than n");
    arg_matrix(call, &p->a, v, ldv, n, k, ARRAY_READ);
    arg_elements(call, &p->tau, tau, k, ARRAY_READ);
    arg_matrix(call, &p->c, t, ldt, k, k, ARRAY_WRITE);
    call->kernel = larft;
}

static bool gels(Run *run, void *context)
{
    Problem *p = context;
    Matrix factors = matrix_duplicate(run, p, p->a, p->m, p->n);
    Matrix sides = matrix_duplicate(run, p, p->b, p->m, p->k);
    LAPACK(run, p, "gels", "N", &p->m, &p->n, &p->k, MATRIX(factors), MATRIX(sides), WORK, INFO);
    matrix_copy(p, p->c, sides, p->n, p->k);
    return true;
}

void solver_gels(Call *call, int m, int n, int sides, void *a, int lda, void *b, int ldb, void *x,
                 int ldx, void *workspace, size_t bytes, int *refinements, int *info)
{
    Problem *p = &call->problem;
    arg_outer(call, &p->m, m);
    arg_outer(call, &p->n, n);
    require(call, n <= m, "n is greater than m");
    arg_outer(call, &p->k, sides);
    arg_matrix(call, &p->a, a, lda, m, n, ARRAY_READ);
    arg_matrix(call, &p->b, b, ldb, m, sides, ARRAY_READ);
    arg_matrix(call, &p->c, x, ldx, n, sides, ARRAY_WRITE);
    arg_workspace(call, workspace, bytes, info);
    if (refinements)
        *refinements = 0;
    call->kernel = gels;
}
