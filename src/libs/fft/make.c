/* The ways to describe a transform, times the four things to do with a description. */
#include <cufftXt.h>

#include "libs/common/element.h"
#include "libs/fft/plan.h"

static cufftResult estimate(Shape shape, size_t *work_size)
{
    if (work_size)
        *work_size = 0;
    return shape_check(&shape);
}

static cufftResult get_size(cufftHandle handle, Shape shape, size_t *work_size)
{
    return plan_find(handle) ? estimate(shape, work_size) : CUFFT_INVALID_PLAN;
}

static cufftResult make(cufftHandle handle, Shape shape, size_t *work_size)
{
    Plan *plan = plan_find(handle);
    if (!plan || plan->is_made)
        return CUFFT_INVALID_PLAN;
    cufftResult result = estimate(shape, work_size);
    plan->shape = shape;
    plan->is_made = result == CUFFT_SUCCESS;
    return result;
}

static cufftResult create_and_make(cufftHandle *handle, Shape shape)
{
    cufftResult result = cufftCreate(handle);
    if (result == CUFFT_SUCCESS && (result = make(*handle, shape, NULL)) != CUFFT_SUCCESS)
        cufftDestroy(*handle);
    return result;
}

#define PARAMETERS_1d int x, cufftType type, int batch
#define ARGUMENTS_1d x, type, batch
#define SHAPE_1d ((Shape){.type = type, .rank = 1, .lengths = {x}, .batch = batch})

#define PARAMETERS_2d int x, int y, cufftType type
#define ARGUMENTS_2d x, y, type
#define SHAPE_2d ((Shape){.type = type, .rank = 2, .lengths = {x, y}, .batch = 1})

#define PARAMETERS_3d int x, int y, int z, cufftType type
#define ARGUMENTS_3d x, y, z, type
#define SHAPE_3d ((Shape){.type = type, .rank = 3, .lengths = {x, y, z}, .batch = 1})

#define MANY(T)                                                                              \
    int rank, T *n, T *in, T in_stride, T in_distance, T *out, T out_stride, T out_distance, \
        cufftType type, T batch
#define PARAMETERS_Many MANY(int)
#define ARGUMENTS_Many \
    rank, n, in, in_stride, in_distance, out, out_stride, out_distance, type, batch
#define SHAPE_Many shape_of_ints(ARGUMENTS_Many)

#define PARAMETERS_Many64 MANY(long long)
#define ARGUMENTS_Many64 ARGUMENTS_Many
#define SHAPE_Many64 shape_of_longs(ARGUMENTS_Many)

#define DEFINE_SHAPE_OF(name, T)                                                         \
    static Shape name(MANY(T))                                                           \
    {                                                                                    \
        Shape shape = {type,                                                             \
                       rank,                                                             \
                       {0},                                                              \
                       batch,                                                            \
                       in && out,                                                        \
                       !in != !out,                                                      \
                       {{{0}, in_stride, in_distance}, {{0}, out_stride, out_distance}}, \
                       CUDA_R_32F};                                                      \
        for (int i = 0; i < rank && i < MAX_RANK && n; i++) {                            \
            shape.lengths[i] = n[i];                                                     \
            shape.embeddings[INPUT].lengths[i] = in ? in[i] : 0;                         \
            shape.embeddings[OUTPUT].lengths[i] = out ? out[i] : 0;                      \
        }                                                                                \
        return shape;                                                                    \
    }
DEFINE_SHAPE_OF(shape_of_ints, int)
DEFINE_SHAPE_OF(shape_of_longs, long long)

#define WITH_HANDLE(form)                                                                \
    cufftResult cufftMakePlan##form(cufftHandle handle, PARAMETERS_##form, size_t *size) \
    {                                                                                    \
        RETURN_IF_FORWARDED(cufftMakePlan##form, handle, ARGUMENTS_##form, size);        \
        return make(handle, SHAPE_##form, size);                                         \
    }                                                                                    \
    cufftResult cufftGetSize##form(cufftHandle handle, PARAMETERS_##form, size_t *size)  \
    {                                                                                    \
        RETURN_IF_FORWARDED(cufftGetSize##form, handle, ARGUMENTS_##form, size);         \
        return get_size(handle, SHAPE_##form, size);                                     \
    }

#define IN_ALL_WAYS(form)                                                 \
    WITH_HANDLE(form)                                                     \
    cufftResult cufftPlan##form(cufftHandle *handle, PARAMETERS_##form)   \
    {                                                                     \
        RETURN_IF_FORWARDED(cufftPlan##form, handle, ARGUMENTS_##form);   \
        return create_and_make(handle, SHAPE_##form);                     \
    }                                                                     \
    cufftResult cufftEstimate##form(PARAMETERS_##form, size_t *size)      \
    {                                                                     \
        RETURN_IF_FORWARDED(cufftEstimate##form, ARGUMENTS_##form, size); \
        return estimate(SHAPE_##form, size);                              \
    }

IN_ALL_WAYS(1d)
IN_ALL_WAYS(2d)
IN_ALL_WAYS(3d)
IN_ALL_WAYS(Many)
WITH_HANDLE(Many64)

static bool set_types(Shape *shape, cudaDataType in, cudaDataType out, cudaDataType execution)
{
    const cudaDataType part = real_part_type(in);
    const bool is_narrow = part == CUDA_R_16F || part == CUDA_R_16BF;
    const bool has_one_precision = real_part_type(out) == part && real_part_type(execution) == part;
    if (!has_one_precision || !(is_narrow || is_blas_type(part)) ||
        !(is_complex(in) || is_complex(out))) {
        library_say("cuFFT: invalid plan: the input, output and execution types must all be half, "
                    "bfloat16, float or double, and the input or the output must be complex");
        return false;
    }
    if (part == CUDA_R_64F)
        shape->type = !is_complex(in) ? CUFFT_D2Z : !is_complex(out) ? CUFFT_Z2D : CUFFT_Z2Z;
    else
        shape->type = !is_complex(in) ? CUFFT_R2C : !is_complex(out) ? CUFFT_C2R : CUFFT_C2C;
    shape->narrow_type = is_narrow ? part : CUDA_R_32F;
    return true;
}

#define BY_DATA_TYPE(function, action)                                                           \
    cufftResult function(cufftHandle handle, int rank, long long *n, long long *in,              \
                         long long in_stride, long long in_distance, cudaDataType in_type,       \
                         long long *out, long long out_stride, long long out_distance,           \
                         cudaDataType out_type, long long batch, size_t *size,                   \
                         cudaDataType execution)                                                 \
    {                                                                                            \
        RETURN_IF_FORWARDED(function, handle, rank, n, in, in_stride, in_distance, in_type, out, \
                            out_stride, out_distance, out_type, batch, size, execution);         \
        Shape shape = shape_of_longs(rank, n, in, in_stride, in_distance, out, out_stride,       \
                                     out_distance, CUFFT_C2C, batch);                            \
        return set_types(&shape, in_type, out_type, execution) ? action(handle, shape, size)     \
                                                               : CUFFT_INVALID_TYPE;             \
    }

BY_DATA_TYPE(cufftXtMakePlanMany, make)
BY_DATA_TYPE(cufftXtGetSizeMany, get_size)
