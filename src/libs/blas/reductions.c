/* Routines that reduce vectors to one number. Sums are taken in slabs, for the reason that slabs.h
 * gives, and long ones are spread over the cores. A count below one gives zero. */
#include <complex.h>

#include "libs/blas/families.h"
#include "libs/common/parallel.h"

enum { N, X, INCX, Y, INCY };

static void store_result(const Job *job, void *const *a, Wide value)
{
    element_store(job->arguments[job->count - 1].type, a[job->count - 1], 0, value);
}

/* Reduces vectors that are short enough not to drift. */
typedef Wide Reduce(const Job *job, void *const *a);

static Wide by_openblas(const Job *job, void *const *a)
{
    switch (job->arguments[job->count - 1].type) {
    case CUDA_R_32F: return FORTRAN_CALL(float, job->routine, a);
    case CUDA_R_64F: return FORTRAN_CALL(double, job->routine, a);
    case CUDA_C_32F: return FORTRAN_CALL(float _Complex, job->routine, a);
    default: return FORTRAN_CALL(double _Complex, job->routine, a);
    }
}

typedef struct {
    const Job *job;
    void *const *arguments;
    Reduce *reduce;
    int slab;
    Wide *sums; /* one for each share */
} Slabs;

/* The address that the BLAS takes for a part of a vector is that of its lowest element. */
static void *part_of_vector(const Slabs *slabs, int index, int first, int count)
{
    void *const *a = slabs->arguments;
    const int increment = integer_at(a, index + 1);
    const int lowest = increment < 0 ? first + count - 1 : first;
    return (char *)a[index] + vector_position(lowest, integer_at(a, N), increment) *
                                  element_size(slabs->job->arguments[index].type);
}

static bool has_two_vectors(const Job *job)
{
    return job->count > INCY;
}

static bool sum_slabs(void *context, unsigned share, size_t begin, size_t end)
{
    const Slabs *slabs = context;
    int count;
    void *part[FORTRAN_MAX_ARGUMENTS];
    memcpy(part, (const void *)slabs->arguments, sizeof part);
    part[N] = &count;
    /* Kahan's summation keeps the total of a double routine as exact as its slabs. */
    Wide sum = 0, lost = 0;
    for (size_t i = begin; i < end; i++) {
        const int first = (int)i * slabs->slab;
        count = (int)min_u64(slabs->slab, integer_at(slabs->arguments, N) - first);
        part[X] = part_of_vector(slabs, X, first, count);
        if (has_two_vectors(slabs->job))
            part[Y] = part_of_vector(slabs, Y, first, count);
        Wide term = slabs->reduce(slabs->job, part) + lost, next = sum + term;
        lost = isfinite(creal(next) + cimag(next)) ? term - (next - sum) : 0;
        sum = next;
    }
    slabs->sums[share] = sum;
    return true;
}

static Wide sum_over(const Job *job, void *const *a, Reduce *reduce)
{
    /* OpenBLAS keeps many partial sums of a vector without gaps, but only one of any other. */
    enum { DENSE_SLAB = 2048, STRIDED_SLAB = 64, ELEMENTS_PER_SHARE = 1 << 18 };
    if (!a[X])
        return 0;
    bool is_dense = integer_at(a, INCX) == 1 && (!has_two_vectors(job) || integer_at(a, INCY) == 1);
    Wide sums[parallel_width()], total = 0;
    memset(sums, 0, sizeof sums);
    Slabs slabs = {job, a, reduce, is_dense ? DENSE_SLAB : STRIDED_SLAB, sums};
    parallel_for(div_round_up(integer_at(a, N), slabs.slab), ELEMENTS_PER_SHARE / slabs.slab,
                 sum_slabs, &slabs);
    for (unsigned i = 0; i < parallel_width(); i++)
        total += sums[i];
    return total;
}

static double magnitude(Wide x)
{
    return fabs(creal(x)) + fabs(cimag(x));
}

static Wide sum_of_magnitudes(const Job *job, void *const *a)
{
    double sum = 0;
    for (int i = 0; i < integer_at(a, N); i++)
        sum += magnitude(vector_element(job, a, X, i));
    return sum;
}

static Wide sum_of_products(const Job *job, void *const *a)
{
    Wide sum = 0;
    for (int i = 0; i < integer_at(a, N); i++) {
        Wide x = vector_element(job, a, X, i);
        sum += element_multiply(job->type, job->conjugates ? conj(x) : x,
                                vector_element(job, a, Y, i));
    }
    return sum;
}

static Wide sum_of_squares(const Job *job, void *const *a)
{
    if (job->routine) {
        double length = creal(by_openblas(job, a));
        return length * length;
    }
    double sum = 0;
    for (int i = 0; i < integer_at(a, N); i++)
        sum += creal(vector_element(job, a, X, i)) * creal(vector_element(job, a, X, i));
    return sum;
}

static CUresult asum(const Job *job, void *const *a)
{
    store_result(job, a, sum_over(job, a, job->routine ? by_openblas : sum_of_magnitudes));
    return CUDA_SUCCESS;
}

static CUresult dot(const Job *job, void *const *a)
{
    store_result(job, a, sum_over(job, a, job->routine ? by_openblas : sum_of_products));
    return CUDA_SUCCESS;
}

/* The squares of doubles could overflow, so those vectors go to OpenBLAS whole. */
static CUresult nrm2(const Job *job, void *const *a)
{
    bool is_double = real_part_type(job->arguments[X].type) == CUDA_R_64F;
    store_result(job, a,
                 a[X] && is_double ? by_openblas(job, a)
                                   : sqrt(creal(sum_over(job, a, sum_of_squares))));
    return CUDA_SUCCESS;
}

static void arg_one_vector(Call *call, Size n, const void *x, cudaDataType type, Size incx,
                           void *result, cudaDataType result_type)
{
    arg_integer(call, n);
    arg_level1_vector(call, x, incx, incx > 0 ? n : 0, READ);
    call_set_types(call, &type);
    arg_scalars(call, result, result_type, 1, WRITE);
}

void blas_asum_ex(Call *call, Size n, const void *x, cudaDataType type, Size incx, void *result,
                  cudaDataType result_type, cudaDataType execution)
{
    if (!call_execute_in(call, execution, type, result_type == real_part_type(execution)))
        return;
    arg_one_vector(call, n, x, type, incx, result, result_type);
    call->job.kernel = asum;
    /* With AVX-512, OpenBLAS 0.3.21 gets complex sums wrong. */
    if (is_blas_type(type) && !is_complex(type))
        call_use_routine(call, openblas_routine(type, "asum"));
}

void blas_asum(Call *call, Size n, const void *x, Size incx, void *result)
{
    const cudaDataType type = call->job.type;
    blas_asum_ex(call, n, x, type, incx, result, real_part_type(type), type);
}

void blas_nrm2_ex(Call *call, Size n, const void *x, cudaDataType type, Size incx, void *result,
                  cudaDataType result_type, cudaDataType execution)
{
    const cudaDataType real = real_part_type(type);
    bool types_agree = result_type == real && (is_blas_type(type) || !is_complex(type));
    if (!call_execute_in(call, real_part_type(execution), real, types_agree))
        return;
    arg_one_vector(call, n, x, type, incx, result, result_type);
    call->job.kernel = nrm2;
    const char *stem = type == CUDA_C_32F ? "cnrm2" : type == CUDA_C_64F ? "znrm2" : "nrm2";
    if (is_blas_type(type))
        call_use_routine(call, openblas_routine(real, stem));
}

void blas_nrm2(Call *call, Size n, const void *x, Size incx, void *result)
{
    const cudaDataType type = call->job.type;
    blas_nrm2_ex(call, n, x, type, incx, result, real_part_type(type), type);
}

void blas_dot_ex(Call *call, Size n, const void *x, cudaDataType type_x, Size incx, const void *y,
                 cudaDataType type_y, Size incy, void *result, cudaDataType result_type,
                 cudaDataType execution)
{
    if (!call_execute_in(call, execution, type_x, type_y == type_x && result_type == type_x))
        return;
    arg_integer(call, n);
    arg_level1_vector(call, x, incx, n, READ);
    arg_level1_vector(call, y, incy, n, READ);
    call_set_types(call, (cudaDataType[]){type_x, type_y});
    arg_scalars(call, result, result_type, 1, WRITE);
    call->job.kernel = dot;
    /* With other increments, OpenBLAS 0.3.21 reads beyond complex vectors. */
    bool suits_openblas = is_blas_type(type_x) && (!is_complex(type_x) || (incx == 1 && incy == 1));
    const char *stem = !is_complex(type_x) ? "dot" : call->job.conjugates ? "dotc" : "dotu";
    if (suits_openblas)
        call_use_routine(call, openblas_routine(type_x, stem));
}

void blas_dotc_ex(Call *call, Size n, const void *x, cudaDataType type_x, Size incx, const void *y,
                  cudaDataType type_y, Size incy, void *result, cudaDataType result_type,
                  cudaDataType execution)
{
    call->job.conjugates = true;
    blas_dot_ex(call, n, x, type_x, incx, y, type_y, incy, result, result_type, execution);
}

void blas_dot(Call *call, Size n, const void *x, Size incx, const void *y, Size incy, void *result)
{
    const cudaDataType type = call->job.type;
    blas_dot_ex(call, n, x, type, incx, y, type, incy, result, type, type);
}

void blas_dotc(Call *call, Size n, const void *x, Size incx, const void *y, Size incy, void *result)
{
    call->job.conjugates = true;
    blas_dot(call, n, x, incx, y, incy, result);
}

/* The place of the first element for which `sign` times its magnitude is greatest, counting from
 * one. A GPU passes over NaNs, where OpenBLAS's answer depends on the processor. */
static int find_extreme(cudaDataType type, void *const *a, double sign)
{
    const ptrdiff_t count = a[X] ? integer_at(a, N) : 0, increment = integer_at(a, INCX);
    ptrdiff_t place = 0;
    double best = -INFINITY;
    for (ptrdiff_t i = 0; i < count; i++) {
        double value = sign * magnitude(element_load(type, a[X], i * increment));
        if (value > best) {
            best = value;
            place = i;
        }
    }
    return count > 0 ? (int)place + 1 : 0;
}

/* The job's routine, if it has one, is asum, whose result shows whether there is a NaN. */
static bool suits_openblas_search(const Job *job, void *const *a)
{
    if (!job->routine || !a[X])
        return false;
    return job->type == CUDA_R_32F ? !isnan(FORTRAN_CALL(float, job->routine, a))
                                   : !isnan(FORTRAN_CALL(double, job->routine, a));
}

static CUresult store_extreme(const Job *job, void *const *a, double sign)
{
    static const char *const names[2][2] = {{"cublasIsamin", "cublasIsamax"},
                                            {"cublasIdamin", "cublasIdamax"}};
    void *search = suits_openblas_search(job, a)
                       ? openblas_namesake(names[job->type == CUDA_R_64F][sign > 0])
                       : NULL;
    store_result(job, a,
                 search ? FORTRAN_CALL(int, search, a)
                        : find_extreme(job->arguments[X].type, a, sign));
    return CUDA_SUCCESS;
}

static CUresult amax(const Job *job, void *const *a)
{
    return store_extreme(job, a, 1);
}

static CUresult amin(const Job *job, void *const *a)
{
    return store_extreme(job, a, -1);
}

void blas_amax_ex(Call *call, Size n, const void *x, cudaDataType type, Size incx, void *result)
{
    if (!call_execute_in(call, execution_type(type), type, true))
        return;
    arg_one_vector(call, n, x, type, incx, result, call->size_type);
    call->job.kernel = amax;
    if (is_blas_type(type) && !is_complex(type))
        call_use_routine(call, openblas_routine(type, "asum"));
}

void blas_amin_ex(Call *call, Size n, const void *x, cudaDataType type, Size incx, void *result)
{
    blas_amax_ex(call, n, x, type, incx, result);
    call->job.kernel = amin;
}

void blas_amax(Call *call, Size n, const void *x, Size incx, void *result)
{
    blas_amax_ex(call, n, x, call->job.type, incx, result);
}

void blas_amin(Call *call, Size n, const void *x, Size incx, void *result)
{
    blas_amin_ex(call, n, x, call->job.type, incx, result);
}
