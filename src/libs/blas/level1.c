/* Routines that update vectors. A count below one is no error: nothing happens. */
#include "libs/blas/families.h"

static void arg_count(Call *call, Size n)
{
    arg_integer(call, n);
    call->is_empty |= n <= 0;
}

void blas_axpy(Call *call, Size n, const void *alpha, const void *x, Size incx, void *y, Size incy)
{
    arg_count(call, n);
    arg_scalar(call, alpha, call->job.type);
    arg_level1_vector(call, x, incx, n, READ);
    arg_level1_vector(call, y, incy, n, UPDATE);
}

void blas_copy(Call *call, Size n, const void *x, Size incx, void *y, Size incy)
{
    arg_count(call, n);
    arg_level1_vector(call, x, incx, n, READ);
    arg_level1_vector(call, y, incy, n, WRITE);
}

void blas_swap(Call *call, Size n, void *x, Size incx, void *y, Size incy)
{
    arg_count(call, n);
    arg_level1_vector(call, x, incx, n, UPDATE);
    arg_level1_vector(call, y, incy, n, UPDATE);
}

/* For a factor of zero OpenBLAS stores zeros, and so would lose NaNs. */
static CUresult scale(const Job *job, void *const *a)
{
    if (element_load(job->arguments[1].type, a[1], 0) == 0)
        return scale_vector(job, a);
    fortran_call(job->routine, a);
    return CUDA_SUCCESS;
}

static void describe_scal(Call *call, Size n, const void *alpha, cudaDataType alpha_type, void *x,
                          Size incx)
{
    arg_count(call, incx > 0 ? n : 0);
    arg_scalar(call, alpha, alpha_type);
    arg_level1_vector(call, x, incx, n, UPDATE);
    call->job.kernel = scale;
    call_use_routine(call, openblas_namesake(call->job.name));
}

void blas_scal(Call *call, Size n, const void *alpha, void *x, Size incx)
{
    describe_scal(call, n, alpha, call->job.type, x, incx);
}

void blas_real_scal(Call *call, Size n, const void *alpha, void *x, Size incx)
{
    describe_scal(call, n, alpha, real_part_type(call->job.type), x, incx);
}

void blas_rot(Call *call, Size n, void *x, Size incx, void *y, Size incy, const void *c,
              const void *s)
{
    blas_swap(call, n, x, incx, y, incy);
    arg_scalar(call, c, real_part_type(call->job.type));
    arg_scalar(call, s, call->job.type);
}

void blas_real_rot(Call *call, Size n, void *x, Size incx, void *y, Size incy, const void *c,
                   const void *s)
{
    blas_swap(call, n, x, incx, y, incy);
    arg_scalar(call, c, real_part_type(call->job.type));
    arg_scalar(call, s, real_part_type(call->job.type));
}

void blas_rotm(Call *call, Size n, void *x, Size incx, void *y, Size incy, const void *parameters)
{
    blas_swap(call, n, x, incx, y, incy);
    arg_scalars(call, parameters, call->job.type, 5, READ);
}

void blas_rotg(Call *call, void *a, void *b, void *c, void *s)
{
    cudaDataType type = call->job.type;
    arg_scalars(call, a, type, 1, UPDATE);
    arg_scalars(call, b, type, 1, UPDATE);
    arg_scalars(call, c, real_part_type(type), 1, WRITE);
    arg_scalars(call, s, type, 1, WRITE);
}

void blas_rotmg(Call *call, void *d1, void *d2, void *x1, const void *y1, void *parameters)
{
    cudaDataType type = call->job.type;
    arg_scalars(call, d1, type, 1, UPDATE);
    arg_scalars(call, d2, type, 1, UPDATE);
    arg_scalars(call, x1, type, 1, UPDATE);
    arg_scalar(call, y1, type);
    arg_scalars(call, parameters, type, 5, WRITE);
}
