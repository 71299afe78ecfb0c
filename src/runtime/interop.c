/* Sharing with other processes, which is up to the driver, and with graphics APIs. */
#include <string.h>

#include "heddle/gl_interop_api.h"
#include "runtime/call.h"

_Static_assert(sizeof(cudaIpcMemHandle_t) == sizeof(CUipcMemHandle), "the layouts are one");
_Static_assert(sizeof(cudaIpcEventHandle_t) == sizeof(CUipcEventHandle), "the layouts are one");

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer)
{
    return IN_CONTEXT(
        driver()->cuIpcGetMemHandle((CUipcMemHandle *)handle, device_address(pointer)));
}

cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned flags)
{
    CUipcMemHandle same;
    memcpy(&same, &handle, sizeof same);
    return IN_CONTEXT(driver()->cuIpcOpenMemHandle((CUdeviceptr *)(void *)pointer, same, flags));
}

cudaError_t cudaIpcCloseMemHandle(void *pointer)
{
    return IN_CONTEXT(driver()->cuIpcCloseMemHandle(device_address(pointer)));
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event)
{
    return IN_CONTEXT(driver()->cuIpcGetEventHandle((CUipcEventHandle *)handle, event));
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle)
{
    CUipcEventHandle same;
    memcpy(&same, &handle, sizeof same);
    return IN_CONTEXT(driver()->cuIpcOpenEventHandle(event, same));
}

cudaError_t cudaMemPoolExportToShareableHandle(void *handle, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type, unsigned flags)
{
    return IN_CONTEXT(driver()->cuMemPoolExportToShareableHandle(
        handle, pool, (CUmemAllocationHandleType)type, flags));
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *handle,
                                                 cudaMemAllocationHandleType type, unsigned flags)
{
    return IN_CONTEXT(driver()->cuMemPoolImportFromShareableHandle(
        pool, handle, (CUmemAllocationHandleType)type, flags));
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *data, void *pointer)
{
    return IN_CONTEXT(
        driver()->cuMemPoolExportPointer((CUmemPoolPtrExportData *)data, device_address(pointer)));
}

cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t pool,
                                     cudaMemPoolPtrExportData *data)
{
    return IN_CONTEXT(driver()->cuMemPoolImportPointer((CUdeviceptr *)(void *)pointer, pool,
                                                       (CUmemPoolPtrExportData *)data));
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define UNSUPPORTED(name, ...)                    \
    cudaError_t name(DRIVER_PARAMS(__VA_ARGS__))  \
    {                                             \
        return ALWAYS(driver_unsupported(#name)); \
    }

UNSUPPORTED(cudaGLSetGLDevice, int)
UNSUPPORTED(cudaGLGetDevices, unsigned *, int *, unsigned, enum cudaGLDeviceList)
UNSUPPORTED(cudaGraphicsGLRegisterBuffer, cudaGraphicsResource_t *, unsigned, unsigned)
UNSUPPORTED(cudaGraphicsGLRegisterImage, cudaGraphicsResource_t *, unsigned, unsigned, unsigned)
UNSUPPORTED(cudaGraphicsUnregisterResource, cudaGraphicsResource_t)
UNSUPPORTED(cudaGraphicsResourceSetMapFlags, cudaGraphicsResource_t, unsigned)
UNSUPPORTED(cudaGraphicsMapResources, int, cudaGraphicsResource_t *, cudaStream_t)
UNSUPPORTED(cudaGraphicsUnmapResources, int, cudaGraphicsResource_t *, cudaStream_t)
UNSUPPORTED(cudaGraphicsResourceGetMappedPointer, void **, size_t *, cudaGraphicsResource_t)
UNSUPPORTED(cudaGraphicsSubResourceGetMappedArray, cudaArray_t *, cudaGraphicsResource_t, unsigned,
            unsigned)
