/* Singular values. In a Problem, b is U and c is V, or its transpose for gesvd. */
#include <complex.h>

#include "libs/solver/families.h"
#include "libs/solver/lapack.h"

static int smaller_side(const Problem *p)
{
    return (int)min_u32(p->m, p->n);
}

static void *real_workspace(Run *run, const Problem *p, size_t count)
{
    return is_complex(p->type) ? arena_alloc(&run->scratch, count, sizeof(double)) : NULL;
}

static bool gesvd(Run *run, void *context)
{
    Problem *p = context;
    void *reals = real_workspace(run, p, 5 * (size_t)p->n);
    if (!rejects_non_finite(p, 'A', p->m, p->n))
        LAPACK(run, p, "gesvd", &p->left_vectors, &p->right_vectors, &p->m, &p->n, MATRIX(p->a),
               p->values, MATRIX(p->b), MATRIX(p->c), WORK, COMPLEX_ONLY(reals), INFO);
    return true;
}

static void arg_job(Call *call, char *field, signed char job, const char *letters, const char *rule)
{
    const char *found = job ? strchr(letters, job) : NULL;
    arg_letter(call, field, found ? (unsigned)(found - letters) : UINT32_MAX, letters, rule);
}

/* A factor that is not wanted may be null, with any leading dimension. */
static void arg_factor(Call *call, Matrix *field, bool is_wanted, const void *address,
                       int64_t leading, int rows, int columns)
{
    if (is_wanted)
        arg_matrix(call, field, address, leading, rows, columns, ARRAY_WRITE);
    else
        arg_matrix(call, field, NULL, 1, 0, 0, ARRAY_WRITE);
}

static void arg_gesvd(Call *call, signed char left, signed char right, int64_t m, int64_t n,
                      const void *a, int64_t lda, const void *values, const void *u, int64_t ldu,
                      const void *vt, int64_t ldvt)
{
    Problem *p = &call->problem;
    arg_job(call, &p->left_vectors, left, "NASO", "jobu must be 'A', 'S', 'O' or 'N'");
    arg_job(call, &p->right_vectors, right, "NASO", "jobvt must be 'A', 'S', 'O' or 'N'");
    require(call, left != 'O' || right != 'O', "jobu and jobvt are both 'O'");
    arg_general(call, m, n, a, lda);
    require(call, m >= n, "m is less than n; decompose the transpose, or use gesvdj");
    arg_reals(call, &p->values, values, p->n);
    arg_factor(call, &p->b, left == 'A' || left == 'S', u, ldu, p->m, left == 'A' ? p->m : p->n);
    arg_factor(call, &p->c, right == 'A' || right == 'S', vt, ldvt, p->n, p->n);
    call->kernel = gesvd;
}

void solver_gesvd(Call *call, signed char left, signed char right, int m, int n, void *a, int lda,
                  void *values, void *u, int ldu, void *vt, int ldvt, void *workspace, int length,
                  void *unconverged, int *info)
{
    (void)unconverged;
    arg_gesvd(call, left, right, m, n, a, lda, values, u, ldu, vt, ldvt);
    arg_workspace(call, workspace, length, info);
}

static void arg_types(Call *call, cudaDataType type, cudaDataType real, cudaDataType type_u,
                      cudaDataType type_v, cudaDataType compute)
{
    arg_type(call, type, compute);
    require_type(call, real, real_part_type(type));
    require_type(call, type_u, type);
    require_type(call, type_v, type);
}

void solver_gesvd_64(Call *call, cusolverDnParams_t parameters, signed char left, signed char right,
                     int64_t m, int64_t n, cudaDataType type, const void *a, int64_t lda,
                     cudaDataType real, const void *values, cudaDataType type_u, const void *u,
                     int64_t ldu, cudaDataType type_v, const void *vt, int64_t ldvt,
                     cudaDataType compute)
{
    (void)parameters;
    arg_types(call, type, real, type_u, type_v, compute);
    arg_gesvd(call, left, right, m, n, a, lda, values, u, ldu, vt, ldvt);
}

static void store_adjoint(const Problem *p, Matrix to, Matrix from, int rows, int columns)
{
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++)
            element_store(p->type, to.data, i + j * to.leading,
                          conj(element_load(p->type, from.data, j + i * from.leading)));
}

/* The norm of what the k largest singular values leave out. */
static double norm_of_rest(const Problem *p, const void *values)
{
    double norm = 0;
    for (int i = p->k; i < smaller_side(p); i++)
        norm = hypot(norm, creal(element_load(real_part_type(p->type), values, i)));
    return norm;
}

/* The k largest singular values, by divide and conquer. The job for vectors is 'N' for none, 'S'
 * for k of them, or 'A' for whole square matrices. */
static bool decompose(Run *run, void *context)
{
    Problem *p = context;
    if (rejects_non_finite(p, 'A', p->m, p->k))
        return true;
    char *job = p->left_vectors == 'N' ? &p->right_vectors : &p->left_vectors;
    bool is_whole = *job == 'A', has_vectors = *job != 'N';
    int side = smaller_side(p), rows = has_vectors ? p->m : 1, columns = has_vectors ? p->n : 1;
    Matrix a = matrix_duplicate(run, p, p->a, p->m, p->n);
    Matrix u = matrix_new(run, p, rows, is_whole ? p->m : side);
    Matrix vt = matrix_new(run, p, is_whole ? p->n : side, columns);
    void *values = ARENA_ARRAY(&run->scratch, double, side);
    void *reals = real_workspace(run, p, size_product(side, 3L * side + 2L * (rows + columns) + 7));
    int *integers = ARENA_ARRAY(&run->scratch, int, 8 * (size_t)side);
    LAPACK(run, p, "gesdd", job, &p->m, &p->n, MATRIX(a), values, MATRIX(u), MATRIX(vt), WORK,
           COMPLEX_ONLY(reals), integers, INFO);

    memcpy(p->values, values, p->k * element_size(real_part_type(p->type)));
    if (p->b.data)
        matrix_copy(p, p->b, u, p->m, is_whole ? p->m : p->k);
    if (p->c.data)
        store_adjoint(p, p->c, vt, p->n, is_whole ? p->n : p->k);
    note_residual(p, values, side);
    if (p->on_host)
        ((double *)p->on_host)[run->member] = norm_of_rest(p, values);
    return true;
}

/* Needs the problem's extents and jobs. */
static void arg_results(Call *call, const void *values, const void *u, int64_t ldu, const void *v,
                        int64_t ldv)
{
    Problem *p = &call->problem;
    arg_reals(call, &p->values, values, p->k);
    arg_factor(call, &p->b, p->left_vectors != 'N', u, ldu, p->m,
               p->left_vectors == 'A' ? p->m : p->k);
    arg_factor(call, &p->c, p->right_vectors != 'N', v, ldv, p->n,
               p->right_vectors == 'A' ? p->n : p->k);
    call->kernel = decompose;
}

static void arg_mode(Call *call, cusolverEigMode_t mode, bool is_economical)
{
    Problem *p = &call->problem;
    arg_vectors(call, &p->left_vectors, mode);
    if (p->left_vectors == 'V')
        p->left_vectors = is_economical ? 'S' : 'A';
    p->right_vectors = p->left_vectors;
}

static void arg_decomposition(Call *call, int64_t m, int64_t n, const void *a, int64_t lda,
                              const void *values, const void *u, int64_t ldu, const void *v,
                              int64_t ldv)
{
    arg_general(call, m, n, a, lda);
    call->problem.k = smaller_side(&call->problem);
    arg_results(call, values, u, ldu, v, ldv);
}

void solver_gesvdj(Call *call, cusolverEigMode_t mode, int economy, int m, int n, const void *a,
                   int lda, const void *values, const void *u, int ldu, const void *v, int ldv,
                   void *workspace, int length, int *info, void *settings)
{
    arg_mode(call, mode, economy);
    call->position++;
    arg_decomposition(call, m, n, a, lda, values, u, ldu, v, ldv);
    arg_workspace(call, workspace, length, info);
    arg_jacobi(call, settings);
}

void solver_gesvdj_batched(Call *call, cusolverEigMode_t mode, int m, int n, const void *a, int lda,
                           const void *values, const void *u, int ldu, const void *v, int ldv,
                           void *workspace, int length, int *info, void *settings, int count)
{
    enum { LARGEST_SIDE = 32 };
    arg_mode(call, mode, false);
    arg_decomposition(call, m, n, a, lda, values, u, ldu, v, ldv);
    require(call, m <= LARGEST_SIDE && n <= LARGEST_SIDE,
            "m or n is above 32; use gesvdaStridedBatched");
    arg_workspace(call, workspace, length, info);
    arg_jacobi(call, settings);
    arg_jacobi_batch(call, count);
}

void solver_gesvda(Call *call, cusolverEigMode_t mode, int rank, int m, int n, const void *a,
                   int lda, long long stride_a, const void *values, long long stride_values,
                   const void *u, int ldu, long long stride_u, const void *v, int ldv,
                   long long stride_v, void *workspace, int length, int *info, double *residuals,
                   int count)
{
    Problem *p = &call->problem;
    arg_mode(call, mode, true);
    arg_outer(call, &p->k, rank);
    require(call, rank <= n, "the rank is greater than n");
    arg_outer(call, &p->m, m);
    arg_outer(call, &p->n, n);
    require(call, m >= n, "m is less than n");
    arg_matrix(call, &p->a, a, lda, m, n, ARRAY_READ);
    arg_results(call, values, u, ldu, v, ldv);
    const long long strides[] = {stride_a, stride_values, stride_u, stride_v};
    for (size_t i = 0; i < ARRAY_LEN(strides); i++) {
        Operand *operand = &call->operation.operands[i];
        bool is_real = operand->field == offsetof(Problem, values);
        operand->stride =
            size_product(strides[i], element_size(is_real ? real_part_type(p->type) : p->type));
        require(call, count <= 1 || operand->stride >= operand->bytes,
                "a stride is less than the size of one member of the batch");
    }
    arg_workspace(call, workspace, length, info);
    arg_batch(call, count);
    p->on_host = residuals;
    call->operation.waits = residuals;
}

void solver_gesvdp_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t mode,
                      int economy, int64_t m, int64_t n, cudaDataType type, const void *a,
                      int64_t lda, cudaDataType real, const void *values, cudaDataType type_u,
                      const void *u, int64_t ldu, cudaDataType type_v, const void *v, int64_t ldv,
                      cudaDataType compute, void *workspace, size_t bytes, void *on_host,
                      size_t host_bytes, int *info, double *perturbation)
{
    (void)parameters, (void)on_host, (void)host_bytes;
    arg_types(call, type, real, type_u, type_v, compute);
    arg_mode(call, mode, economy);
    call->position++;
    arg_decomposition(call, m, n, a, lda, values, u, ldu, v, ldv);
    arg_workspace(call, workspace, bytes, info);
    /* Only the polar method has to perturb an ill-conditioned matrix. */
    if (perturbation)
        *perturbation = 0;
}

/* The randomised routine estimates what is computed here in full. */
void solver_gesvdr_64(Call *call, cusolverDnParams_t parameters, signed char left,
                      signed char right, int64_t m, int64_t n, int64_t rank, int64_t oversampling,
                      int64_t iterations, cudaDataType type, const void *a, int64_t lda,
                      cudaDataType real, const void *values, cudaDataType type_u, const void *u,
                      int64_t ldu, cudaDataType type_v, const void *v, int64_t ldv,
                      cudaDataType compute)
{
    (void)parameters, (void)oversampling, (void)iterations;
    Problem *p = &call->problem;
    arg_types(call, type, real, type_u, type_v, compute);
    arg_job(call, &p->left_vectors, left, "NS", "jobu must be 'S' or 'N'");
    arg_job(call, &p->right_vectors, right, "NS", "jobv must be 'S' or 'N'");
    arg_outer(call, &p->m, m);
    arg_outer(call, &p->n, n);
    arg_outer(call, &p->k, rank);
    require(call, rank <= smaller_side(p), "k is greater than m or n");
    call->position += 2;
    arg_matrix(call, &p->a, a, lda, m, n, ARRAY_READ);
    arg_results(call, values, u, ldu, v, ldv);
}
