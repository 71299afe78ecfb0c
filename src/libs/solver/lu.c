/* Factorisations with pivots: LU, and Bunch and Kaufman's for symmetric matrices. */
#include <inttypes.h>
#include <stdlib.h>

#include "libs/solver/families.h"
#include "libs/solver/lapack.h"

static void arg_pivots(Call *call, const void *pivots, int64_t count, ArrayUse use)
{
    Problem *p = &call->problem;
    arg_array(call, &p->pivots, pivots, count, p->has_wide_pivots ? sizeof(int64_t) : sizeof(int),
              use);
}

static int64_t pivot_at(const Problem *p, int64_t i)
{
    return p->has_wide_pivots ? ((const int64_t *)p->pivots)[i] : ((const int *)p->pivots)[i];
}

/* LAPACK would follow a wild pivot out of the matrix. With no pivots, no row is exchanged. In a
 * symmetric factorisation, two equal negative pivots mark a block of two rows. */
static int *checked_pivots(Run *run, const Problem *p, bool has_blocks)
{
    int *pivots = ARENA_ARRAY(&run->scratch, int, p->n);
    bool is_in_block = false;
    for (int i = 0; i < p->n; i++) {
        int64_t pivot = p->pivots ? pivot_at(p, i) : i + 1;
        bool opens_block = has_blocks && pivot < 0 && !is_in_block;
        bool is_paired =
            is_in_block || (opens_block && i + 1 < p->n && pivot_at(p, i + 1) == pivot);
        if (pivot > p->n || pivot == 0 || pivot < (is_paired ? -p->n : 1)) {
            run_fault(run, "pivot %d is %" PRId64 ", which no factorisation of order %d gives", i,
                      pivot, p->n);
            return NULL;
        }
        pivots[i] = (int)pivot;
        is_in_block = opens_block;
    }
    return pivots;
}

/* LAPACK always pivots. This is the recursive LU of Toledo (1997) on the BLAS, without pivoting.
 * Returns the place of the first zero on the diagonal, counting from one, or else zero. */
static int factor_in_order(Run *run, const Problem *p, Matrix a, int m, int n)
{
    if (m == 1 || n == 1) {
        Wide pivot = element_load(p->type, a.data, 0);
        for (int i = 1; i < m && pivot != 0; i++)
            element_store(p->type, a.data, i, element_load(p->type, a.data, i) / pivot);
        return pivot == 0;
    }
    int half = (int)min_u32(m, n) / 2, below = m - half, beside = n - half;
    Matrix right = {matrix_at(p, a, 0, half), a.leading};
    Matrix lower = {matrix_at(p, a, half, 0), a.leading};
    Matrix rest = {matrix_at(p, a, half, half), a.leading};
    Wide one, minus_one;
    element_store(p->type, &one, 0, 1);
    element_store(p->type, &minus_one, 0, -1);
    int first = factor_in_order(run, p, a, m, half);
    LAPACK(run, p, "trsm", "L", "L", "N", "U", &half, &beside, &one, MATRIX(a), MATRIX(right));
    LAPACK(run, p, "gemm", "N", "N", &below, &beside, &half, &minus_one, MATRIX(lower),
           MATRIX(right), &one, MATRIX(rest));
    int second = factor_in_order(run, p, rest, below, beside);
    return first || !second ? first : half + second;
}

static bool getrf(Run *run, void *context)
{
    Problem *p = context;
    if (!p->pivots) {
        set_info(p, factor_in_order(run, p, p->a, p->m, p->n));
        return true;
    }
    int count = (int)min_u32(p->m, p->n);
    int *pivots = p->has_wide_pivots ? ARENA_ARRAY(&run->scratch, int, count) : p->pivots;
    LAPACK(run, p, "getrf", &p->m, &p->n, MATRIX(p->a), pivots, INFO);
    for (int i = 0; p->has_wide_pivots && i < count; i++)
        ((int64_t *)p->pivots)[i] = pivots[i];
    return true;
}

void solver_getrf(Call *call, int64_t m, int64_t n, void *a, int64_t lda, void *workspace,
                  void *pivots, int *info)
{
    (void)workspace;
    arg_general(call, m, n, a, lda);
    if (!call->problem.has_wide_pivots)
        call->forgiven_position = call->position;
    arg_pivots(call, pivots, pivots ? min_u32(call->problem.m, call->problem.n) : 0, ARRAY_WRITE);
    call->problem.info = info;
    call->kernel = getrf;
}

void solver_getrf_64(Call *call, cusolverDnParams_t parameters, int64_t m, int64_t n,
                     cudaDataType type, void *a, int64_t lda, int64_t *pivots, cudaDataType compute,
                     void *workspace, size_t bytes, void *on_host, size_t host_bytes, int *info)
{
    (void)parameters, (void)bytes, (void)on_host, (void)host_bytes;
    arg_type(call, type, compute);
    call->problem.has_wide_pivots = true;
    solver_getrf(call, m, n, a, lda, workspace, pivots, info);
}

static bool getrs(Run *run, void *context)
{
    Problem *p = context;
    int *pivots = checked_pivots(run, p, false);
    if (pivots)
        LAPACK(run, p, "getrs", &p->op, &p->n, &p->k, MATRIX(p->a), pivots, MATRIX(p->b), INFO);
    return pivots;
}

void solver_getrs(Call *call, cublasOperation_t op, int64_t n, int64_t sides, const void *a,
                  int64_t lda, const void *pivots, void *b, int64_t ldb, int *info)
{
    Problem *p = &call->problem;
    arg_op(call, op);
    arg_outer(call, &p->n, n);
    arg_outer(call, &p->k, sides);
    arg_matrix(call, &p->a, a, lda, n, n, ARRAY_READ);
    arg_pivots(call, pivots, pivots ? n : 0, ARRAY_READ);
    arg_matrix(call, &p->b, b, ldb, n, sides, ARRAY_UPDATE);
    p->info = info;
    call->kernel = getrs;
}

void solver_getrs_64(Call *call, cusolverDnParams_t parameters, cublasOperation_t op, int64_t n,
                     int64_t sides, cudaDataType type, const void *a, int64_t lda,
                     const int64_t *pivots, cudaDataType type_b, void *b, int64_t ldb, int *info)
{
    (void)parameters;
    arg_type(call, type, type_b);
    call->problem.has_wide_pivots = true;
    solver_getrs(call, op, n, sides, a, lda, pivots, b, ldb, info);
}

static bool laswp(Run *run, void *context)
{
    Problem *p = context;
    for (int64_t i = 0; i <= p->last - p->first; i++) {
        int64_t at = p->first - 1 + i * llabs(p->step), row = pivot_at(p, at);
        if (row < 1 || row > p->a.leading)
            return run_fault(run, "pivot %" PRId64 " is %" PRId64 ", which is not from 1 to %d", at,
                             row, p->a.leading);
    }
    LAPACK(run, p, "laswp", &p->n, MATRIX(p->a), &p->first, &p->last, p->pivots, &p->step);
    return true;
}

/* The call does not say how many rows the matrix has, so they are taken to be `lda`. */
void solver_laswp(Call *call, int n, void *a, int lda, int first, int last, const int *pivots,
                  int step)
{
    Problem *p = &call->problem;
    arg_outer(call, &p->n, n);
    arg_matrix(call, &p->a, a, lda, lda, n, ARRAY_UPDATE)->has_gaps = true;
    call->is_empty |= last < first || step == 0;
    require(call, call->is_empty || (first >= 1 && last <= lda), "k1 or k2 is outside the matrix");
    arg_pivots(call, pivots, call->is_empty ? 0 : first + ((int64_t)last - first) * llabs(step),
               ARRAY_READ);
    p->first = first;
    p->last = last;
    p->step = step;
    call->kernel = laswp;
}

static bool gesv(Run *run, void *context)
{
    Problem *p = context;
    Matrix factors = matrix_duplicate(run, p, p->a, p->n, p->n);
    matrix_copy(p, p->c, p->b, p->n, p->k);
    LAPACK(run, p, "gesv", &p->n, &p->k, MATRIX(factors), p->pivots, MATRIX(p->c), INFO);
    return true;
}

void solver_gesv(Call *call, int n, int sides, void *a, int lda, int *pivots, void *b, int ldb,
                 void *x, int ldx, void *workspace, size_t bytes, int *refinements, int *info)
{
    Problem *p = &call->problem;
    arg_outer(call, &p->n, n);
    arg_outer(call, &p->k, sides);
    arg_matrix(call, &p->a, a, lda, n, n, ARRAY_READ);
    arg_pivots(call, pivots, n, ARRAY_WRITE);
    arg_matrix(call, &p->b, b, ldb, n, sides, ARRAY_READ);
    arg_matrix(call, &p->c, x, ldx, n, sides, ARRAY_WRITE);
    arg_workspace(call, workspace, bytes, info);
    /* The system is solved in full precision, so nothing is refined. */
    if (refinements)
        *refinements = 0;
    call->kernel = gesv;
}

static bool sytrf(Run *run, void *context)
{
    Problem *p = context;
    LAPACK(run, p, "sytrf", &p->fill, &p->n, MATRIX(p->a), p->pivots, WORK, INFO);
    return true;
}

void solver_sytrf(Call *call, cublasFillMode_t fill, int n, void *a, int lda, int *pivots,
                  void *workspace, int length, int *info)
{
    arg_triangle(call, fill, n, a, lda, ARRAY_UPDATE);
    SUPPORT(call, pivots || n <= 0, "a factorisation without pivots on the CPU");
    arg_pivots(call, pivots, n, ARRAY_WRITE);
    arg_workspace(call, workspace, length, info);
    call->kernel = sytrf;
}

static bool sytrs(Run *run, void *context)
{
    Problem *p = context;
    int *pivots = checked_pivots(run, p, true);
    if (pivots)
        LAPACK(run, p, "sytrs", &p->fill, &p->n, &p->k, MATRIX(p->a), pivots, MATRIX(p->b), INFO);
    return pivots;
}

void solver_sytrs_64(Call *call, cublasFillMode_t fill, int64_t n, int64_t sides, cudaDataType type,
                     const void *a, int64_t lda, const int64_t *pivots, cudaDataType type_b,
                     const void *b, int64_t ldb)
{
    arg_type(call, type, type_b);
    call->problem.has_wide_pivots = true;
    arg_symmetric_system(call, fill, n, sides, a, lda);
    arg_pivots(call, pivots, pivots ? n : 0, ARRAY_READ);
    arg_matrix(call, &call->problem.b, b, ldb, n, sides, ARRAY_UPDATE);
    call->kernel = sytrs;
}

static bool sytri(Run *run, void *context)
{
    Problem *p = context;
    int *pivots = checked_pivots(run, p, true);
    void *workspace = matrix_new(run, p, p->n, 2).data;
    if (pivots)
        LAPACK(run, p, "sytri", &p->fill, &p->n, MATRIX(p->a), pivots, workspace, INFO);
    return pivots;
}

void solver_sytri(Call *call, cublasFillMode_t fill, int n, const void *a, int lda,
                  const int *pivots)
{
    arg_triangle(call, fill, n, a, lda, ARRAY_UPDATE);
    arg_pivots(call, pivots, n, ARRAY_READ);
    call->kernel = sytri;
}
