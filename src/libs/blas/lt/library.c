/* Handles, versions and the library's own settings. */
#include "libs/blas/lt/library.h"

#include <stdlib.h>

NvidiaLibrary nvidia_cublaslt = {
    .name = "cuBLASLt", .sonames = {"libcublasLt.so.13", "libcublasLt.so.12", "libcublasLt.so.11"}};

cublasStatus_t lt_invalid(const char *function, const char *rule)
{
    Call call;
    call_begin(&call, NULL, function, CUDA_R_32F);
    arg_require(&call, false, rule);
    return call.status;
}

void lt_begin(Call *call, const char *name, cublasLtHandle_t handle, struct cublasContext *settings)
{
    call_begin(call, settings, name, CUDA_R_32F);
    call->complaint = COMPLAIN_NOT;
    call->status = handle_validate(name, handle, true, NULL);
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    RETURN_IF_FORWARDED(cublasLtCreate, handle);
    return cublasCreate_v2((cublasHandle_t *)handle);
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    RETURN_IF_FORWARDED(cublasLtDestroy, handle);
    return handle ? cublasDestroy_v2((cublasHandle_t)handle)
                  : lt_invalid(__func__, "the handle is null");
}

size_t cublasLtGetVersion(void)
{
    return on_gpu() ? FORWARD(nvidia_cublaslt, 0, cublasLtGetVersion) : CUBLAS_VERSION;
}

size_t cublasLtGetCudartVersion(void)
{
    return on_gpu() ? FORWARD(nvidia_cublaslt, 0, cublasLtGetCudartVersion)
                    : cublasGetCudartVersion();
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType property, int *value)
{
    RETURN_IF_FORWARDED(cublasLtGetProperty, property, value);
    return cublasGetProperty(property, value);
}

const char *cublasLtGetStatusName(cublasStatus_t status)
{
    return cublasGetStatusName(status);
}

const char *cublasLtGetStatusString(cublasStatus_t status)
{
    return cublasGetStatusString(status);
}

/* The CPU has one algorithm and so caches nothing, but a program may read these settings back. */
static _Atomic size_t cache_capacity = 8192;
static _Atomic unsigned disabled_instructions;

cublasStatus_t cublasLtHeuristicsCacheGetCapacity(size_t *capacity)
{
    RETURN_IF_FORWARDED(cublasLtHeuristicsCacheGetCapacity, capacity);
    if (!capacity)
        return lt_invalid(__func__, "the pointer is null");
    *capacity = cache_capacity;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtHeuristicsCacheSetCapacity(size_t capacity)
{
    RETURN_IF_FORWARDED(cublasLtHeuristicsCacheSetCapacity, capacity);
    size_t power = capacity > 0;
    while (power && power < capacity)
        power *= 2;
    cache_capacity = power;
    return CUBLAS_STATUS_SUCCESS;
}

unsigned cublasLtDisableCpuInstructionsSetMask(unsigned mask)
{
    return on_gpu() ? FORWARD(nvidia_cublaslt, 0, cublasLtDisableCpuInstructionsSetMask, mask)
                    : atomic_exchange(&disabled_instructions, mask);
}

#define LOGGER_SETTING(function, Type, asks_for_log, is_valid)      \
    cublasStatus_t function(Type value)                             \
    {                                                               \
        RETURN_IF_FORWARDED(function, value);                       \
        if (!(is_valid))                                            \
            return lt_invalid(#function, "there is no such level"); \
        if (asks_for_log)                                           \
            advise_of_logging();                                    \
        return CUBLAS_STATUS_SUCCESS;                               \
    }
LOGGER_SETTING(cublasLtLoggerSetCallback, cublasLtLoggerCallback_t, value, true)
LOGGER_SETTING(cublasLtLoggerSetFile, FILE *, value, true)
LOGGER_SETTING(cublasLtLoggerOpenFile, const char *, value, true)
LOGGER_SETTING(cublasLtLoggerSetLevel, int, value, value >= 0 && value <= 5)
LOGGER_SETTING(cublasLtLoggerSetMask, int, value, true)

cublasStatus_t cublasLtLoggerForceDisable(void)
{
    RETURN_IF_FORWARDED(cublasLtLoggerForceDisable);
    return CUBLAS_STATUS_SUCCESS;
}
