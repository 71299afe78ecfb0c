/* The exported routines, one for each row of heddle/sparse_routines.h. */
#include "libs/common/each.h"
#include "libs/sparse/families.h"

/* The CPU has nothing to prepare, so the _preprocess routines only check their arguments. */
#define CHECK_ONLY(family, call, ...) \
    ((call)->operation.is_query = true, sparse_##family(call, __VA_ARGS__))
#define sparse_spmv_preprocess(...) CHECK_ONLY(spmv, __VA_ARGS__)
#define sparse_spmm_preprocess(...) CHECK_ONLY(spmm, __VA_ARGS__)
#define sparse_sddmm_preprocess(...) CHECK_ONLY(sddmm, __VA_ARGS__)

/* For a query whose parameters are not those of its routine, and begin with two sizes. */
static void sparse_extents(Call *call, int first, int second, ...)
{
    REQUIRE(call, first >= 0 && second >= 0, "a size is negative");
}

static void sparse_gemvi_size(Call *call, cusparseOperation_t op, int m, int n, ...)
{
    arg_op(call, &call->job.on_a, op);
    sparse_extents(call, m, n);
}

static cudaStream_t stream_of(cusparseHandle_t handle)
{
    cudaStream_t stream = NULL;
    if (handle)
        cusparseGetStream(handle, &stream);
    return stream;
}

#define DEFINE_PLAIN(name, family, ...)                               \
    cusparseStatus_t name(EACH(PARAMETER, __VA_ARGS__))               \
    {                                                                 \
        if (on_gpu())                                                 \
            return FORWARD_SPARSE(name, EACH(ARGUMENT, __VA_ARGS__)); \
        Call call;                                                    \
        call_begin(&call, #name, NULL, CUDA_R_32F);                   \
        sparse_##family(&call, EACH(ARGUMENT, __VA_ARGS__));          \
        return call_status(&call);                                    \
    }

#define DEFINE_WORK(name, family, T, ...)                                        \
    cusparseStatus_t name(cusparseHandle_t handle, EACH(PARAMETER, __VA_ARGS__)) \
    {                                                                            \
        if (on_gpu())                                                            \
            return FORWARD_WORK(#name, stream_of(handle), nvidia_cusparse,       \
                                CUSPARSE_STATUS_NOT_INITIALIZED, name, handle,   \
                                EACH(ARGUMENT, __VA_ARGS__));                    \
        Call call;                                                               \
        call_begin(&call, #name, handle, DATA_TYPE(T));                          \
        if (!require_handle(&call, handle))                                      \
            return NO_HANDLE;                                                    \
        sparse_##family(&call, EACH(ARGUMENT, __VA_ARGS__));                     \
        return call_status(&call);                                               \
    }

/* EACH names the last parameter a1. */
#define DEFINE_QUERY(name, family, T, ...)                                       \
    cusparseStatus_t name(cusparseHandle_t handle, EACH(PARAMETER, __VA_ARGS__)) \
    {                                                                            \
        if (on_gpu())                                                            \
            return FORWARD_SPARSE(name, handle, EACH(ARGUMENT, __VA_ARGS__));    \
        Call call;                                                               \
        call_begin(&call, #name, handle, DATA_TYPE(T));                          \
        call.operation.is_query = true;                                          \
        if (!require_handle(&call, handle))                                      \
            return NO_HANDLE;                                                    \
        sparse_##family(&call, EACH(ARGUMENT, __VA_ARGS__));                     \
        if (REQUIRE(&call, a1, NULL_RESULT))                                     \
            *a1 = BUFFER_BYTES;                                                  \
        return call_status(&call);                                               \
    }

__HEDDLE_SPARSE_OBJECTS(DEFINE_PLAIN)
/* The generic API and the older routines answer a null handle differently. */
#define NO_HANDLE CUSPARSE_STATUS_INVALID_VALUE
__HEDDLE_SPARSE_GENERIC(DEFINE_WORK, DEFINE_QUERY)
#undef NO_HANDLE
#define NO_HANDLE CUSPARSE_STATUS_NOT_INITIALIZED
__HEDDLE_SPARSE_LEGACY(DEFINE_WORK, DEFINE_QUERY)
