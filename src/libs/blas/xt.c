/* cuBLASXt. On the CPU its routines are cuBLAS's, on the current device, and OpenBLAS works on the
 * host's matrices where they are. So the settings for tiles and for sharing the work change
 * nothing. */
#include <cublasXt.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>

#include "libs/blas/families.h"
#include "libs/blas/handle.h"
#include "libs/common/each.h"

struct cublasXtContext {
    struct cublasContext blas;
    bool has_devices;
    int block;
    cublasXtPinnedMemMode_t pinning;
};

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasXtCreate, handle);
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!device_bind() || !openblas_load())
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = malloc(sizeof **handle);
    if (!*handle)
        return CUBLAS_STATUS_ALLOC_FAILED;
    **handle = (struct cublasXtContext){.block = 1024};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasXtDestroy, handle);
    cublasStatus_t status = handle_validate(__func__, handle, true, NULL);
    free(handle);
    return status;
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int *devices)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasXtDeviceSelect, handle, count, devices);
    int present = 0;
    bool valid = count > 0 && devices && cudaGetDeviceCount(&present) == cudaSuccess;
    for (int i = 0; i < count && valid; i++)
        valid = devices[i] >= 0 && devices[i] < present;
    if (handle)
        handle->has_devices |= valid;
    return handle_validate(__func__, handle, valid,
                           "name one device or more, and only those that exist");
}

HANDLE_SETTING(cublasXtHandle_t, cublasXtSetBlockDim, cublasXtGetBlockDim, int, block, value > 0)
HANDLE_SETTING(cublasXtHandle_t, cublasXtSetPinningMemMode, cublasXtGetPinningMemMode,
               cublasXtPinnedMemMode_t, pinning, value <= CUBLASXT_PINNING_ENABLED)

static cublasStatus_t check_sharing(const char *function, cublasXtHandle_t handle,
                                    cublasXtBlasOp_t routine, cublasXtOpType_t type)
{
    cublasStatus_t status = handle_validate(
        function, handle, routine < CUBLASXT_ROUTINE_MAX && type <= CUBLASXT_DOUBLECOMPLEX,
        "there is no such routine or type");
    if (status != CUBLAS_STATUS_SUCCESS || routine == CUBLASXT_GEMM)
        return status;
    library_say("%s does not support routines other than CUBLASXT_GEMM", function);
    return CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasXtSetCpuRoutine(cublasXtHandle_t handle, cublasXtBlasOp_t routine,
                                     cublasXtOpType_t type, void *function)
{
    return on_gpu() ? FORWARD_BLAS(cublasXtSetCpuRoutine, handle, routine, type, function)
                    : check_sharing(__func__, handle, routine, type);
}

cublasStatus_t cublasXtSetCpuRatio(cublasXtHandle_t handle, cublasXtBlasOp_t routine,
                                   cublasXtOpType_t type, float ratio)
{
    return on_gpu() ? FORWARD_BLAS(cublasXtSetCpuRatio, handle, routine, type, ratio)
                    : check_sharing(__func__, handle, routine, type);
}

static cublasStatus_t begin(Call *call, cublasXtHandle_t handle, const char *name,
                            cudaDataType type)
{
    if (!handle || !handle->has_devices) {
        library_say("%s: call cublasXtCreate and cublasXtDeviceSelect first", name);
        return CUBLAS_STATUS_NOT_INITIALIZED;
    }
    call_begin(call, &handle->blas, name, type);
    call->complaint = COMPLAIN_NOT;
    call->takes_host_memory = true;
    return CUBLAS_STATUS_SUCCESS;
}

#define DEFINE(name, family, T, ...)                                                             \
    cublasStatus_t name(cublasXtHandle_t handle, EACH(PARAMETER, __VA_ARGS__))                   \
    {                                                                                            \
        if (on_gpu())                                                                            \
            return FORWARD_WORK(#name, NULL, nvidia_cublas, CUBLAS_STATUS_NOT_INITIALIZED, name, \
                                handle, EACH(ARGUMENT, __VA_ARGS__));                            \
        Call call;                                                                               \
        cublasStatus_t status = begin(&call, handle, #name, DATA_TYPE(T));                       \
        if (status != CUBLAS_STATUS_SUCCESS)                                                     \
            return status;                                                                       \
        blas_##family(&call, EACH(ARGUMENT, __VA_ARGS__));                                       \
        return call_submit(&call);                                                               \
    }

#define __HEDDLE_INT size_t
__HEDDLE_BLAS_XT(DEFINE)
