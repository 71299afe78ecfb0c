/* Eigenvalues. Every symmetric routine, Jacobi's too, runs on LAPACK's divide and conquer. */
#include <complex.h>

#include "libs/solver/families.h"
#include "libs/solver/lapack.h"

static void give_count(const Problem *p, int count)
{
    if (p->on_host && p->has_wide_result)
        *(int64_t *)p->on_host = count;
    else if (p->on_host)
        *(int *)p->on_host = count;
}

/* Moves the wanted eigenvalues, and their vectors, to the front. */
static void select_range(Problem *p)
{
    cudaDataType real = real_part_type(p->type);
    if (p->range == 'V') {
        p->first = 1;
        p->last = 0;
        for (int i = 0; i < p->n; i++) {
            double value = creal(element_load(real, p->values, i));
            p->first += value <= p->low;
            p->last += value <= p->high;
        }
    }
    int count = p->last - p->first + 1;
    memmove(p->values, (char *)p->values + (p->first - 1) * element_size(real),
            count * element_size(real));
    if (p->right_vectors == 'V')
        matrix_copy(p, p->a, (Matrix){matrix_at(p, p->a, 0, p->first - 1), p->a.leading}, p->n,
                    count);
    give_count(p, count);
}

static bool solve_symmetric(Run *run, void *context)
{
    Problem *p = context;
    if (rejects_non_finite(p, p->fill, p->n, p->n))
        return true;
    if (p->form)
        LAPACK(run, p, "sygvd/hegvd", &p->form, &p->right_vectors, &p->fill, &p->n, MATRIX(p->a),
               MATRIX(p->b), p->values, WORK, REAL_WORK, INTEGER_WORK, INFO);
    else
        LAPACK(run, p, "syevd/heevd", &p->right_vectors, &p->fill, &p->n, MATRIX(p->a), p->values,
               WORK, REAL_WORK, INTEGER_WORK, INFO);
    note_residual(p, p->values, p->n);
    if (p->range)
        select_range(p);
    return true;
}

static void arg_eigenvalues(Call *call, const void *values)
{
    arg_reals(call, &call->problem.values, values, call->problem.n);
    call->kernel = solve_symmetric;
}

static void arg_form(Call *call, cusolverEigType_t form)
{
    call->position++;
    call->problem.form = form;
    require(call, form >= CUSOLVER_EIG_TYPE_1 && form <= CUSOLVER_EIG_TYPE_3,
            "itype is not a cusolverEigType_t");
}

static void arg_range(Call *call, cusolverEigRange_t range)
{
    arg_letter(call, &call->problem.range, range - CUSOLVER_EIG_RANGE_ALL, "AIV",
               "range is not a cusolverEigRange_t");
}

/* Only for a range of values must the caller wait to learn how many there are. */
static void arg_bounds(Call *call, double low, double high, int64_t first, int64_t last,
                       void *count)
{
    Problem *p = &call->problem;
    bool by_index = p->range == 'I' && p->n > 0;
    call->position += 2;
    require(call, p->range != 'V' || low < high, "vl is not less than vu");
    call->position++;
    require(call, !by_index || (first >= 1 && first <= p->n), "il is not from 1 to n");
    call->position++;
    require(call, !by_index || (last >= first && last <= p->n), "iu is not from il to n");
    call->position++;
    if (!require(call, count, "the pointer to meig is null"))
        return;
    p->low = low;
    p->high = high;
    p->first = by_index ? (int)first : 1;
    p->last = by_index ? (int)last : p->n;
    p->on_host = count;
    call->operation.waits = p->range == 'V';
    give_count(p, call->operation.waits ? 0 : p->last - p->first + 1);
    if (!call->operation.waits)
        p->on_host = NULL;
}

void solver_syevd(Call *call, cusolverEigMode_t mode, cublasFillMode_t fill, int64_t n,
                  const void *a, int64_t lda, const void *values)
{
    arg_vectors(call, &call->problem.right_vectors, mode);
    arg_triangle(call, fill, n, a, lda, ARRAY_UPDATE);
    arg_eigenvalues(call, values);
}

void solver_syevdx(Call *call, cusolverEigMode_t mode, cusolverEigRange_t range,
                   cublasFillMode_t fill, int64_t n, const void *a, int64_t lda, double low,
                   double high, int64_t first, int64_t last, void *count, const void *values)
{
    arg_vectors(call, &call->problem.right_vectors, mode);
    arg_range(call, range);
    arg_triangle(call, fill, n, a, lda, ARRAY_UPDATE);
    arg_bounds(call, low, high, first, last, count);
    arg_eigenvalues(call, values);
}

static void arg_pencil(Call *call, cublasFillMode_t fill, int n, const void *a, int lda,
                       const void *b, int ldb)
{
    arg_triangle(call, fill, n, a, lda, ARRAY_UPDATE);
    arg_matrix(call, &call->problem.b, b, ldb, n, n, ARRAY_UPDATE)->has_gaps = true;
}

void solver_sygvd(Call *call, cusolverEigType_t form, cusolverEigMode_t mode, cublasFillMode_t fill,
                  int n, const void *a, int lda, const void *b, int ldb, const void *values)
{
    arg_form(call, form);
    arg_vectors(call, &call->problem.right_vectors, mode);
    arg_pencil(call, fill, n, a, lda, b, ldb);
    arg_eigenvalues(call, values);
}

void solver_sygvdx(Call *call, cusolverEigType_t form, cusolverEigMode_t mode,
                   cusolverEigRange_t range, cublasFillMode_t fill, int n, const void *a, int lda,
                   const void *b, int ldb, double low, double high, int first, int last, int *count,
                   const void *values)
{
    arg_form(call, form);
    arg_vectors(call, &call->problem.right_vectors, mode);
    arg_range(call, range);
    arg_pencil(call, fill, n, a, lda, b, ldb);
    arg_bounds(call, low, high, first, last, count);
    arg_eigenvalues(call, values);
}

void solver_syevj(Call *call, cusolverEigMode_t mode, cublasFillMode_t fill, int n, const void *a,
                  int lda, const void *values, void *workspace, int length, int *info,
                  void *settings)
{
    solver_syevd(call, mode, fill, n, a, lda, values);
    arg_workspace(call, workspace, length, info);
    arg_jacobi(call, settings);
}

void solver_syevj_batched(Call *call, cusolverEigMode_t mode, cublasFillMode_t fill, int n,
                          const void *a, int lda, const void *values, void *workspace, int length,
                          int *info, void *settings, int count)
{
    solver_syevj(call, mode, fill, n, a, lda, values, workspace, length, info, settings);
    arg_jacobi_batch(call, count);
}

void solver_sygvj(Call *call, cusolverEigType_t form, cusolverEigMode_t mode, cublasFillMode_t fill,
                  int n, const void *a, int lda, const void *b, int ldb, const void *values,
                  void *workspace, int length, int *info, void *settings)
{
    solver_sygvd(call, form, mode, fill, n, a, lda, b, ldb, values);
    arg_workspace(call, workspace, length, info);
    arg_jacobi(call, settings);
}

void solver_syevd_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t mode,
                     cublasFillMode_t fill, int64_t n, cudaDataType type, const void *a,
                     int64_t lda, cudaDataType real, const void *values, cudaDataType compute)
{
    (void)parameters;
    arg_type(call, type, compute);
    require_type(call, real, real_part_type(type));
    solver_syevd(call, mode, fill, n, a, lda, values);
}

void solver_syevdx_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t mode,
                      cusolverEigRange_t range, cublasFillMode_t fill, int64_t n, cudaDataType type,
                      const void *a, int64_t lda, const void *low, const void *high, int64_t first,
                      int64_t last, int64_t *count, cudaDataType real, const void *values,
                      cudaDataType compute)
{
    (void)parameters;
    arg_type(call, type, compute);
    require_type(call, real, real_part_type(type));
    bool has_bounds = low && high, by_value = range == CUSOLVER_EIG_RANGE_V;
    by_value &= require(call, has_bounds || !by_value, "vl or vu is null") && has_bounds;
    call->problem.has_wide_result = true;
    solver_syevdx(call, mode, range, fill, n, a, lda,
                  by_value ? creal(element_load(real, low, 0)) : 0,
                  by_value ? creal(element_load(real, high, 0)) : 0, first, last, count, values);
}

void solver_syev_batched_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t mode,
                            cublasFillMode_t fill, int64_t n, cudaDataType type, const void *a,
                            int64_t lda, cudaDataType real, const void *values,
                            cudaDataType compute, void *workspace, size_t bytes, void *on_host,
                            size_t host_bytes, int *info, int64_t count)
{
    (void)on_host, (void)host_bytes;
    solver_syevd_64(call, parameters, mode, fill, n, type, a, lda, real, values, compute);
    arg_workspace(call, workspace, bytes, info);
    arg_batch(call, count);
}

/* A real matrix's eigenvalues are complex numbers, or else all the real parts and then all the
 * imaginary ones. */
static bool solve_general(Run *run, void *context)
{
    Problem *p = context;
    if (rejects_non_finite(p, 'A', p->n, 2 * p->n))
        return true;
    void *parts = matrix_new(run, p, p->n, 2).data;
    if (is_complex(p->type)) {
        LAPACK(run, p, "geev", "N", &p->right_vectors, &p->n, MATRIX(p->a), p->values, MATRIX(p->b),
               MATRIX(p->c), WORK, parts, INFO);
        return true;
    }
    void *real = is_complex(p->values_type) ? parts : p->values;
    void *imaginary = (char *)real + p->n * element_size(p->type);
    LAPACK(run, p, "geev", "N", &p->right_vectors, &p->n, MATRIX(p->a), real, imaginary,
           MATRIX(p->b), MATRIX(p->c), WORK, INFO);
    for (int64_t i = 0; real == parts && i < p->n; i++) {
        element_store(p->type, p->values, 2 * i, element_load(p->type, real, i));
        element_store(p->type, p->values, 2 * i + 1, element_load(p->type, imaginary, i));
    }
    return true;
}

void solver_geev_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t left_mode,
                    cusolverEigMode_t right_mode, int64_t n, cudaDataType type, const void *a,
                    int64_t lda, cudaDataType values_type, const void *values,
                    cudaDataType left_type, const void *left, int64_t ld_left,
                    cudaDataType right_type, const void *right, int64_t ld_right,
                    cudaDataType compute)
{
    (void)parameters, (void)left_type, (void)left, (void)ld_left;
    Problem *p = &call->problem;
    arg_type(call, type, compute);
    require_type(call, is_complex(type) ? values_type : real_part_type(values_type), type);
    arg_vectors(call, &p->left_vectors, left_mode);
    SUPPORT(call, p->left_vectors == 'N', "left eigenvectors");
    arg_vectors(call, &p->right_vectors, right_mode);
    arg_outer(call, &p->n, n);
    arg_matrix(call, &p->a, a, lda, n, n, ARRAY_UPDATE);
    arg_reals(call, &p->values, values, 2 * (int64_t)p->n);
    p->values_type = values_type;
    p->b.leading = p->c.leading = 1;
    call->position += 2;
    if (p->right_vectors == 'V') {
        require_type(call, right_type, type);
        arg_matrix(call, &p->c, right, ld_right, n, n, ARRAY_WRITE);
    }
    call->kernel = solve_general;
}
