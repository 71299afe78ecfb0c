/* The exported routines, and those of them that only answer a question. */
#include "libs/common/device.h"
#include "libs/common/each.h"
#include "libs/nccl/families.h"
#include "libs/nccl/group.h"

static NvidiaLibrary nvidia_nccl = {.name = "NCCL", .sonames = {"libnccl.so.2"}};
#define FORWARD_NCCL(...) FORWARD(nvidia_nccl, ncclSystemError, __VA_ARGS__)

static ncclResult_t check_question(const Communicator *communicator, const void *answer,
                                   const char *name)
{
    if (!answer)
        return FAIL(ncclInvalidArgument, "%s: the pointer to the result is null", name);
    return communicator_check(communicator, name);
}

#define DEFINE_QUESTION(family, name, field)                                   \
    static ncclResult_t nccl_##family(Communicator *communicator, int *answer) \
    {                                                                          \
        ncclResult_t result = check_question(communicator, answer, name);      \
        if (!result)                                                           \
            *answer = communicator->field;                                     \
        return result;                                                         \
    }
DEFINE_QUESTION(get_size, "ncclCommCount", size)
DEFINE_QUESTION(get_rank, "ncclCommUserRank", rank)
DEFINE_QUESTION(get_device, "ncclCommCuDevice", placement.device)

static ncclResult_t nccl_get_async_error(Communicator *communicator, ncclResult_t *error)
{
    ncclResult_t result = check_question(communicator, error, "ncclCommGetAsyncError");
    if (result)
        return result;
    *error = communicator->error;
    if (*error)
        communicator->error_is_known = true;
    return ncclSuccess;
}

static ncclResult_t nccl_get_version(int *version)
{
    if (!version)
        return FAIL(ncclInvalidArgument, "ncclGetVersion: the pointer to the result is null");
    *version = NCCL_VERSION_CODE;
    return ncclSuccess;
}

static ncclResult_t from_runtime(cudaError_t error, const char *name)
{
    return error ? FAIL(ncclUnhandledCudaError, "%s: %s", name, cudaGetErrorString(error))
                 : ncclSuccess;
}

static ncclResult_t nccl_allocate(void **memory, size_t bytes)
{
    return from_runtime(cudaMalloc(memory, bytes), "ncclMemAlloc");
}

static ncclResult_t nccl_free(void *memory)
{
    return from_runtime(cudaFree(memory), "ncclMemFree");
}

/* Registration only lets a GPU avoid a copy. The CPU keeps nothing, so the handle is the buffer. */
static ncclResult_t nccl_register(Communicator *communicator, void *buffer, size_t bytes,
                                  void **handle)
{
    ncclResult_t result = check_question(communicator, handle, "ncclCommRegister");
    if (result)
        return result;
    if (bytes && !heddle_device_range_is_mapped((CUdeviceptr)buffer, bytes))
        return FAIL(ncclInvalidArgument, "the buffer to register is not all device memory");
    *handle = buffer;
    return ncclSuccess;
}

static ncclResult_t nccl_register_window(Communicator *communicator, void *buffer, size_t bytes,
                                         ncclWindow_t *window, int flags)
{
    (void)flags;
    return nccl_register(communicator, buffer, bytes, (void **)window);
}

static ncclResult_t nccl_deregister(Communicator *communicator, void *handle)
{
    (void)handle;
    return communicator_check(communicator, "ncclCommDeregister");
}

#define DEFINE(name, family, ...)                                   \
    ncclResult_t name(EACH(PARAMETER, __VA_ARGS__))                 \
    {                                                               \
        if (on_gpu())                                               \
            return FORWARD_NCCL(name, EACH(ARGUMENT, __VA_ARGS__)); \
        return nccl_##family(EACH(ARGUMENT, __VA_ARGS__));          \
    }

/* EACH names the last parameter, the stream, a1. */
#define DEFINE_WORK(name, family, ...)                                         \
    ncclResult_t name(EACH(PARAMETER, __VA_ARGS__))                            \
    {                                                                          \
        if (on_gpu())                                                          \
            return FORWARD_WORK(#name, a1, nvidia_nccl, ncclSystemError, name, \
                                EACH(ARGUMENT, __VA_ARGS__));                  \
        return nccl_##family(EACH(ARGUMENT, __VA_ARGS__));                     \
    }

__HEDDLE_NCCL_ROUTINES(DEFINE, DEFINE_WORK)

ncclResult_t ncclGroupStart(void)
{
    if (on_gpu())
        return FORWARD_NCCL(ncclGroupStart, );
    group_start();
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void)
{
    return on_gpu() ? FORWARD_NCCL(ncclGroupEnd, ) : group_end();
}

const char *ncclGetLastError(ncclComm_t communicator)
{
    return on_gpu() ? FORWARD(nvidia_nccl, "", ncclGetLastError, communicator) : error_last();
}

const char *ncclGetErrorString(ncclResult_t result)
{
    static const char *const texts[ncclNumResults] = {
        [ncclSuccess] = "no error",
        [ncclUnhandledCudaError] = "unhandled cuda error (run with NCCL_DEBUG=INFO for details)",
        [ncclSystemError] = "unhandled system error (run with NCCL_DEBUG=INFO for details)",
        [ncclInternalError] = "internal error - please report this issue to the NCCL developers",
        [ncclInvalidArgument] = "invalid argument (run with NCCL_DEBUG=WARN for details)",
        [ncclInvalidUsage] = "invalid usage (run with NCCL_DEBUG=WARN for details)",
        [ncclRemoteError] = "remote process exited or there was a network error",
        [ncclInProgress] = "NCCL operation in progress"};
    return result < ncclNumResults ? texts[result] : "unknown result code";
}
