/* Handles, their settings, and the names of statuses. */
#include "libs/blas/handle.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

NvidiaLibrary nvidia_cublas = {
    .name = "cuBLAS", .sonames = {"libcublas.so.13", "libcublas.so.12", "libcublas.so.11"}};

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasCreate_v2, handle);
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!device_bind() || !openblas_load())
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = calloc(1, sizeof **handle);
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasDestroy_v2, handle);
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    /* cuBLAS documents this wait, and programs lean on it. */
    cuCtxSynchronize();
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t handle_validate(const char *function, const void *handle, bool valid,
                               const char *rule)
{
    if (!handle) {
        library_say("%s: the handle is null", function);
        return CUBLAS_STATUS_NOT_INITIALIZED;
    }
    if (!valid)
        library_say("%s: invalid argument: %s", function, rule);
    return valid ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

#define SETTING(...) HANDLE_SETTING(cublasHandle_t, __VA_ARGS__)
SETTING(cublasSetStream_v2, cublasGetStream_v2, cudaStream_t, stream, true)
SETTING(cublasSetPointerMode_v2, cublasGetPointerMode_v2, cublasPointerMode_t, pointer_mode,
        value <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(cublasSetAtomicsMode, cublasGetAtomicsMode, cublasAtomicsMode_t, atomics_mode,
        value <= CUBLAS_ATOMICS_ALLOWED)
SETTING(cublasSetMathMode, cublasGetMathMode, cublasMath_t, math_mode, true)
SETTING(cublasSetSmCountTarget, cublasGetSmCountTarget, int, sm_count_target, value >= 0)
SETTING(cublasSetEmulationStrategy, cublasGetEmulationStrategy, cublasEmulationStrategy_t,
        emulation_strategy, value <= CUBLAS_EMULATION_STRATEGY_EAGER)

/* OpenBLAS brings its own workspace. */
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t bytes)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasSetWorkspace_v2, handle, workspace, bytes);
    return handle_validate("cublasSetWorkspace", handle, (uintptr_t)workspace % 256 == 0,
                           "the workspace must be aligned to 256 bytes");
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasGetVersion_v2, handle, version);
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasGetProperty, property, value);
    return library_property(property, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH, value)
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_INVALID_VALUE;
}

size_t cublasGetCudartVersion(void)
{
    if (on_gpu())
        return FORWARD(nvidia_cublas, 0, cublasGetCudartVersion);
    return CUDART_VERSION;
}

void advise_of_logging(void)
{
    LIBRARY_ADVISE_ONCE("cuBLAS keeps no log on the CPU; `heddle prof` lists its calls");
}

cublasStatus_t cublasLoggerConfigure(int on, int to_stdout, int to_stderr, const char *file)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasLoggerConfigure, on, to_stdout, to_stderr, file);
    if (on)
        advise_of_logging();
    return CUBLAS_STATUS_SUCCESS;
}

static _Atomic cublasLogCallback log_callback;

cublasStatus_t cublasSetLoggerCallback(cublasLogCallback callback)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasSetLoggerCallback, callback);
    log_callback = callback;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetLoggerCallback(cublasLogCallback *callback)
{
    if (on_gpu())
        return FORWARD_BLAS(cublasGetLoggerCallback, callback);
    if (!callback)
        return CUBLAS_STATUS_INVALID_VALUE;
    *callback = log_callback;
    return CUBLAS_STATUS_SUCCESS;
}

#define STATUSES(X)                                                                           \
    X(SUCCESS, "success")                                                                     \
    X(NOT_INITIALIZED, "the library was not initialized")                                     \
    X(ALLOC_FAILED, "the resource allocation failed")                                         \
    X(INVALID_VALUE, "an unsupported value or parameter was passed to the function")          \
    X(ARCH_MISMATCH, "the function requires an architectural feature absent from the device") \
    X(MAPPING_ERROR, "an access to GPU memory space failed")                                  \
    X(EXECUTION_FAILED, "the function failed to launch on the GPU")                           \
    X(INTERNAL_ERROR, "an internal operation failed")                                         \
    X(NOT_SUPPORTED, "the requested functionality is not supported")                          \
    X(LICENSE_ERROR, "the license check failed")
#define AS_NAME(name, text) \
    case CUBLAS_STATUS_##name: return "CUBLAS_STATUS_" #name;
#define AS_TEXT(name, text) \
    case CUBLAS_STATUS_##name: return text;

const char *cublasGetStatusName(cublasStatus_t status)
{
    switch (status) {
        STATUSES(AS_NAME)
    }
    return "unrecognized status";
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    switch (status) {
        STATUSES(AS_TEXT)
    }
    return "unrecognized status";
}
