/* The exported routines, made from the rows of heddle/solver_routines.h. */
#include "libs/common/each.h"
#include "libs/solver/families.h"

static cudaStream_t stream_of(cusolverDnHandle_t handle)
{
    cudaStream_t stream = NULL;
    if (handle)
        cusolverDnGetStream(handle, &stream);
    return stream;
}

/* LAPACK's workspace comes from the host, so a query gets a token size. It is not zero, since
 * cudaMalloc would then give a null pointer. Like NVIDIA's, queries leave the checking of arguments
 * to the routine itself. */
enum { WORKSPACE_SIZE = 8 };

static cusolverStatus_t give_length(int *length)
{
    if (length)
        *length = WORKSPACE_SIZE;
    return length ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}

static cusolverStatus_t give_bytes(size_t *on_device, size_t *on_host)
{
    if (!on_device || !on_host)
        return CUSOLVER_STATUS_INVALID_VALUE;
    *on_device = WORKSPACE_SIZE;
    *on_host = 0;
    return CUSOLVER_STATUS_SUCCESS;
}

/* The families of queries say where the answer goes. EACH numbers parameters from the last. */
#define ANSWER_length_last give_length(a1)
#define ANSWER_length_then_one give_length(a2)
#define ANSWER_length_then_two give_length(a3)
#define ANSWER_bytes_last give_bytes(a1, &(size_t){0})
#define ANSWER_both_last give_bytes(a2, a1)
#define ANSWER_both_then_one give_bytes(a3, a2)

#define PARAMETERS(...) EACH(PARAMETER, __VA_ARGS__)
#define ARGUMENTS(...) EACH(ARGUMENT, __VA_ARGS__)

#define DEFINE_PLAIN(name, family, ...)                          \
    cusolverStatus_t name(PARAMETERS(__VA_ARGS__))               \
    {                                                            \
        if (on_gpu())                                            \
            return FORWARD_SOLVER(name, ARGUMENTS(__VA_ARGS__)); \
        Call call;                                               \
        call_begin(&call, #name, NULL, CUDA_R_32F);              \
        return solver_##family(&call, ARGUMENTS(__VA_ARGS__));   \
    }

#define DEFINE_QUERY(name, family, T, ...)                                    \
    cusolverStatus_t name(cusolverDnHandle_t handle, PARAMETERS(__VA_ARGS__)) \
    {                                                                         \
        if (on_gpu())                                                         \
            return FORWARD_SOLVER(name, handle, ARGUMENTS(__VA_ARGS__));      \
        return handle ? ANSWER_##family : CUSOLVER_STATUS_NOT_INITIALIZED;    \
    }
#define DEFINE_REGULAR_QUERY(name, family, T, ...) \
    DEFINE_QUERY(name##_bufferSize, length_last, T, __VA_ARGS__, int *)
#define DEFINE_64_QUERY(name, family, ...) \
    DEFINE_QUERY(name##_bufferSize, both_last, , __VA_ARGS__, size_t *, size_t *)

/* A routine's body begins with this, and goes on to describe its arguments to `call`. */
#define BEGIN(name, T, ...)                                                              \
    if (on_gpu())                                                                        \
        return FORWARD_WORK(#name, stream_of(handle), nvidia_cusolver,                   \
                            CUSOLVER_STATUS_NOT_INITIALIZED, name, handle, __VA_ARGS__); \
    if (!handle)                                                                         \
        return CUSOLVER_STATUS_NOT_INITIALIZED;                                          \
    Call call;                                                                           \
    call_begin(&call, #name, handle, DATA_TYPE(T))

#define DEFINE_ROUTINE(name, family, T, ...)                                  \
    cusolverStatus_t name(cusolverDnHandle_t handle, PARAMETERS(__VA_ARGS__)) \
    {                                                                         \
        BEGIN(name, T, ARGUMENTS(__VA_ARGS__));                               \
        solver_##family(&call, ARGUMENTS(__VA_ARGS__));                       \
        return call_end(&call);                                               \
    }

#define DEFINE_REGULAR(name, family, T, ...)                                                \
    cusolverStatus_t name(cusolverDnHandle_t handle, PARAMETERS(__VA_ARGS__), T *workspace, \
                          int length, int *info)                                            \
    {                                                                                       \
        BEGIN(name, T, ARGUMENTS(__VA_ARGS__), workspace, length, info);                    \
        solver_##family(&call, ARGUMENTS(__VA_ARGS__));                                     \
        arg_workspace(&call, workspace, length, info);                                      \
        return call_end(&call);                                                             \
    }

#define DEFINE_64(name, family, ...)                                                             \
    cusolverStatus_t name(cusolverDnHandle_t handle, PARAMETERS(__VA_ARGS__), void *workspace,   \
                          size_t bytes, void *on_host, size_t host_bytes, int *info)             \
    {                                                                                            \
        BEGIN(name, float, ARGUMENTS(__VA_ARGS__), workspace, bytes, on_host, host_bytes, info); \
        solver_##family(&call, ARGUMENTS(__VA_ARGS__));                                          \
        arg_workspace(&call, workspace, bytes, info);                                            \
        return call_end(&call);                                                                  \
    }

__HEDDLE_SOLVER_OBJECTS(DEFINE_PLAIN)
__HEDDLE_SOLVER_REGULAR(DEFINE_REGULAR, )
__HEDDLE_SOLVER_REGULAR(DEFINE_REGULAR_QUERY, const)
__HEDDLE_SOLVER_REGULAR_64(DEFINE_64, )
__HEDDLE_SOLVER_REGULAR_64(DEFINE_64_QUERY, const)
__HEDDLE_SOLVER_IRREGULAR(DEFINE_ROUTINE, DEFINE_QUERY)
