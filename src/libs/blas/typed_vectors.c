/* The Ex forms of the routines that update vectors, whose types are given at run time. */
#include <complex.h>

#include "libs/blas/families.h"

static void set_element(const Job *job, void *const *a, int index, int i, Wide value)
{
    element_store(job->arguments[index].type, a[index],
                  vector_position(i, integer_at(a, 0), integer_at(a, index + 1)), value);
}

static Wide scalar_at(const Job *job, void *const *a, int index, int i)
{
    return element_load(job->arguments[index].type, a[index], i);
}

/* axpy, or with one vector scal. */
CUresult scale_vector(const Job *job, void *const *a)
{
    enum { N, ALPHA, X, INCX, Y };
    const int out = job->count > Y ? Y : X;
    const Wide alpha = scalar_at(job, a, ALPHA, 0);
    for (int i = 0; i < integer_at(a, N); i++) {
        Wide value = element_multiply(job->type, alpha, vector_element(job, a, X, i));
        if (out == Y)
            value += vector_element(job, a, Y, i);
        set_element(job, a, out, i, value);
    }
    return CUDA_SUCCESS;
}

void blas_axpy_ex(Call *call, Size n, const void *alpha, cudaDataType alpha_type, const void *x,
                  cudaDataType type_x, Size incx, void *y, cudaDataType type_y, Size incy,
                  cudaDataType execution)
{
    if (!call_execute_in(call, execution, type_x, type_y == type_x && alpha_type == execution))
        return;
    blas_axpy(call, n, alpha, x, incx, y, incy);
    call_set_types(call, (cudaDataType[]){type_x, type_y});
    call->job.kernel = scale_vector;
}

void blas_scal_ex(Call *call, Size n, const void *alpha, cudaDataType alpha_type, void *x,
                  cudaDataType type_x, Size incx, cudaDataType execution)
{
    if (!call_execute_in(call, execution, type_x, alpha_type == execution))
        return;
    arg_integer(call, incx > 0 ? n : 0);
    call->is_empty = n <= 0 || incx <= 0;
    arg_scalar(call, alpha, alpha_type);
    arg_level1_vector(call, x, incx, n, UPDATE);
    call_set_types(call, &type_x);
    call->job.kernel = scale_vector;
}

enum { N, X, INCX, Y, INCY, SCALARS };

static CUresult copy(const Job *job, void *const *a)
{
    for (int i = 0; i < integer_at(a, N); i++)
        set_element(job, a, Y, i, vector_element(job, a, X, i));
    return CUDA_SUCCESS;
}

void blas_copy_ex(Call *call, Size n, const void *x, cudaDataType type_x, Size incx, void *y,
                  cudaDataType type_y, Size incy)
{
    if (!call_execute_in(call, execution_type(type_x), type_x, type_y == type_x))
        return;
    blas_copy(call, n, x, incx, y, incy);
    call_set_types(call, (cudaDataType[]){type_x, type_y});
    call->job.kernel = copy;
}

static CUresult swap(const Job *job, void *const *a)
{
    for (int i = 0; i < integer_at(a, N); i++) {
        Wide x = vector_element(job, a, X, i);
        set_element(job, a, X, i, vector_element(job, a, Y, i));
        set_element(job, a, Y, i, x);
    }
    return CUDA_SUCCESS;
}

/* Describes two vectors that both change. */
static bool arg_pair(Call *call, Size n, void *x, cudaDataType type_x, Size incx, void *y,
                     cudaDataType type_y, Size incy, cudaDataType execution, bool scalars_agree)
{
    if (!call_execute_in(call, execution, type_x, type_y == type_x && scalars_agree))
        return false;
    blas_swap(call, n, x, incx, y, incy);
    call_set_types(call, (cudaDataType[]){type_x, type_y});
    return true;
}

void blas_swap_ex(Call *call, Size n, void *x, cudaDataType type_x, Size incx, void *y,
                  cudaDataType type_y, Size incy)
{
    arg_pair(call, n, x, type_x, incx, y, type_y, incy, execution_type(type_x), true);
    call->job.kernel = swap;
}

/* Multiplies each pair (x, y) by the 2 × 2 matrix `h`, which is given by rows. */
static CUresult transform_pairs(const Job *job, void *const *a, const Wide h[4])
{
    const cudaDataType type = job->type;
    for (int i = 0; i < integer_at(a, N); i++) {
        Wide x = vector_element(job, a, X, i), y = vector_element(job, a, Y, i);
        set_element(job, a, X, i,
                    element_multiply(type, h[0], x) + element_multiply(type, h[1], y));
        set_element(job, a, Y, i,
                    element_multiply(type, h[2], x) + element_multiply(type, h[3], y));
    }
    return CUDA_SUCCESS;
}

static CUresult rotate(const Job *job, void *const *a)
{
    const Wide c = creal(scalar_at(job, a, SCALARS, 0)), s = scalar_at(job, a, SCALARS + 1, 0);
    return transform_pairs(job, a, (Wide[]){c, s, -conj(s), c});
}

void blas_rot_ex(Call *call, Size n, void *x, cudaDataType type_x, Size incx, void *y,
                 cudaDataType type_y, Size incy, const void *c, const void *s,
                 cudaDataType scalar_type, cudaDataType execution)
{
    bool scalars_agree = scalar_type == type_x || scalar_type == real_part_type(type_x);
    if (!arg_pair(call, n, x, type_x, incx, y, type_y, incy, execution, scalars_agree))
        return;
    arg_scalar(call, c, scalar_type);
    arg_scalar(call, s, scalar_type);
    call->job.kernel = rotate;
}

/* The first of the five scalars says which of the others are given, and which are implied. */
static CUresult rotate_modified(const Job *job, void *const *a)
{
    Wide p[5];
    for (int i = 0; i < 5; i++)
        p[i] = scalar_at(job, a, SCALARS, i);
    const double flag = creal(p[0]);
    if (flag == -2)
        return CUDA_SUCCESS;
    return transform_pairs(job, a,
                           (Wide[]){flag == 0 ? 1 : p[1], flag > 0 ? 1 : p[3], flag > 0 ? -1 : p[2],
                                    flag == 0 ? 1 : p[4]});
}

void blas_rotm_ex(Call *call, Size n, void *x, cudaDataType type_x, Size incx, void *y,
                  cudaDataType type_y, Size incy, const void *parameters, cudaDataType scalar_type,
                  cudaDataType execution)
{
    bool scalars_agree = scalar_type == type_x && !is_complex(type_x);
    if (!arg_pair(call, n, x, type_x, incx, y, type_y, incy, execution, scalars_agree))
        return;
    arg_scalars(call, parameters, scalar_type, 5, READ);
    call->job.kernel = rotate_modified;
}
