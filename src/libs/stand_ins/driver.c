/* libcuda.so.1: each function of the driver's table, under each of NVIDIA's symbols for it. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "base/os/library.h"
#include "driver/older_versions.h"
#include "driver/per_thread.h"
#include "libs/stand_ins/symbols.h"

#define AS_CURRENT(name, suffix, ...)                        \
    FORWARDER(CUresult, forward_##name, name, ##__VA_ARGS__) \
    EXPORT_AS(#name suffix, forward_##name)
DRIVER_API(AS_CURRENT)
AS_CURRENT(cuGetErrorName, "", CUresult, const char **)
AS_CURRENT(cuGetErrorString, "", CUresult, const char **)
AS_CURRENT(cuCtxGetDevice_v2, "", CUdevice *, CUcontext)
AS_CURRENT(cuCtxSynchronize_v2, "", CUcontext)

/* Every row gets such a function, and those that no symbol names are dropped. */
#define AS_PER_THREAD(name, suffix, ...) \
    PER_THREAD_SYMBOL(name);             \
    FORWARDER(CUresult, forward_##name##_ptsz, name##_ptsz, ##__VA_ARGS__)
DRIVER_API(AS_PER_THREAD) // NOLINT(readability-redundant-declaration)
#define PER_THREAD(name, symbol) EXPORT_AS(symbol, forward_##name##_ptsz)
#include "per_thread_symbols.def"

#define AS_OLDER(name, suffix, until, ...)                                               \
    FORWARDER(CUresult, forward_older_##name##suffix, older_##name##suffix, __VA_ARGS__) \
    EXPORT_AS(#name #suffix, forward_older_##name##suffix)
#define AS_OLDER_FORMS(name, suffix, ...) \
    AS_OLDER(name, suffix, __VA_ARGS__) AS_OLDER(name, suffix##_ptsz, __VA_ARGS__)
DRIVER_OLDER_API(AS_OLDER)
DRIVER_OLDER_STREAM_API(AS_OLDER_FORMS)

/* Versions whose signature is that of another. */
#define FIRST_VERSION(name) EXPORT_AS(#name, forward_##name)
#define FIRST_VERSIONS(name) FIRST_VERSION(name) EXPORT_AS(#name "_ptsz", forward_##name##_ptsz)
FIRST_VERSION(cuDeviceGetUuid)
FIRST_VERSION(cuDevicePrimaryCtxRelease)
FIRST_VERSION(cuDevicePrimaryCtxReset)
FIRST_VERSION(cuDevicePrimaryCtxSetFlags)
FIRST_VERSION(cuCtxDestroy)
FIRST_VERSION(cuCtxPushCurrent)
FIRST_VERSION(cuCtxPopCurrent)
FIRST_VERSION(cuLinkCreate)
FIRST_VERSION(cuLinkAddData)
FIRST_VERSION(cuLinkAddFile)
FIRST_VERSION(cuMemHostRegister)
FIRST_VERSION(cuStreamDestroy)
FIRST_VERSION(cuEventDestroy)
FIRST_VERSION(cuIpcOpenMemHandle)
FIRST_VERSION(cuGraphicsResourceSetMapFlags)
FIRST_VERSIONS(cuStreamWaitValue32)
FIRST_VERSIONS(cuStreamWaitValue64)
FIRST_VERSIONS(cuStreamWriteValue32)
FIRST_VERSIONS(cuStreamWriteValue64)
FIRST_VERSIONS(cuStreamBatchMemOp)
EXPORT_AS("cuEventElapsedTime_v2", forward_cuEventElapsedTime)
EXPORT_AS("cuTexRefSetAddress2D_v2", forward_cuTexRefSetAddress2D)
EXPORT_AS("cuGraphInstantiate", forward_older_cuGraphInstantiate_v2)

/* A name that libheddle does not know may be one that this library defines as lacking. */
static CUresult find_function(const char *name, void **function, int version, cuuint64_t flags,
                              CUdriverProcAddressQueryResult *found)
{
    CUresult status = cuGetProcAddress(name, function, version, flags, found);
    if (status || *function || strncmp(name, "cu", strlen("cu")) != 0)
        return status;
    void *self = dlopen(library_at((uintptr_t)find_function).path, RTLD_LAZY | RTLD_NOLOAD);
    void *lacking = dlsym(self, name);
    dlclose(self);
    if (library_at((uintptr_t)lacking).identity != library_at((uintptr_t)find_function).identity)
        return status;
    *function = lacking;
    if (found)
        *found = CU_GET_PROC_ADDRESS_SUCCESS;
    return status;
}
EXPORT_AS("cuGetProcAddress_v2", find_function)
