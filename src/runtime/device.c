/* Choosing, configuring and resetting devices. */
#include "cuda_profiler_api.h"
#include "runtime/advice.h"
#include "runtime/context.h"

static Status get_device_count(int *count)
{
    TRY(require(count));
    Status status = start_runtime();
    *count = status == cudaSuccess ? device_count() : 0;
    return status;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    return ALWAYS(get_device_count(count));
}

cudaError_t cudaGetDevice(int *device)
{
    return WITH_DRIVER(require(device) ?: current_device(device));
}

cudaError_t cudaSetDevice(int device)
{
    return WITH_DRIVER(select_device(device));
}

static Status set_flags(int device, unsigned flags)
{
    unsigned schedule = flags & cudaDeviceScheduleMask;
    TRY(require(flags <= cudaDeviceMask && (schedule == 0 || is_power_of_two(schedule))));
    /* Host memory is always mapped, and the driver refuses to be told so. */
    return driver()->cuDevicePrimaryCtxSetFlags(device, flags & ~(unsigned)cudaDeviceMapHost);
}

static Status init_device(int device, unsigned device_flags, unsigned flags)
{
    CUcontext context = NULL;
    TRY(check_device(device));
    TRY(require(flags <= cudaInitDeviceFlagsAreValid));
    if (flags)
        TRY(set_flags(device, device_flags));
    return primary_context(device, &context);
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags)
{
    return WITH_DRIVER(init_device(device, device_flags, flags));
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    int device = 0;
    return WITH_DRIVER(current_device(&device) ?: set_flags(device, flags));
}

static Status get_flags(unsigned *flags)
{
    TRY(require(flags));
    TRY(driver()->cuCtxGetFlags(flags));
    *flags |= cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    return IN_CONTEXT(get_flags(flags));
}

static Status set_valid_devices(const int *devices, int count)
{
    TRY(require(count >= 0 && count <= device_count() && (devices || count == 0)));
    for (int i = 0; i < count; i++)
        TRY(check_device(devices[i]));
    if (!this_thread.context)
        this_thread.device = count > 0 ? devices[0] : 0;
    return cudaSuccess;
}

cudaError_t cudaSetValidDevices(int *devices, int count)
{
    return WITH_DRIVER(set_valid_devices(devices, count));
}

static Status synchronize(void)
{
    advice_waited();
    return driver()->cuCtxSynchronize();
}

cudaError_t cudaDeviceSynchronize(void)
{
    return IN_CONTEXT(synchronize());
}

static Status reset(void)
{
    int device = 0;
    advice_waited();
    TRY(current_device(&device));
    return reset_device(device);
}

cudaError_t cudaDeviceReset(void)
{
    return WITH_DRIVER(reset());
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit)
{
    return IN_CONTEXT(driver()->cuCtxGetLimit(value, (CUlimit)limit));
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value)
{
    return IN_CONTEXT(driver()->cuCtxSetLimit((CUlimit)limit, value));
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config)
{
    return IN_CONTEXT(driver()->cuCtxGetCacheConfig((CUfunc_cache *)config));
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config)
{
    return IN_CONTEXT(driver()->cuCtxSetCacheConfig((CUfunc_cache)config));
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config)
{
    return IN_CONTEXT(driver()->cuCtxGetSharedMemConfig((CUsharedconfig *)config));
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config)
{
    return IN_CONTEXT(driver()->cuCtxSetSharedMemConfig((CUsharedconfig)config));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    return IN_CONTEXT(driver()->cuCtxGetStreamPriorityRange(least, greatest));
}

cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    return IN_CONTEXT(driver()->cuCtxResetPersistingL2Cache());
}

cudaError_t cudaProfilerStart(void)
{
    return IN_CONTEXT(driver()->cuProfilerStart());
}

cudaError_t cudaProfilerStop(void)
{
    return IN_CONTEXT(driver()->cuProfilerStop());
}

/* ---- Peers ---- */

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer)
{
    return WITH_DRIVER(check_device(device)
                           ?: check_device(peer)
                           ?: (Status)driver()->cuDeviceCanAccessPeer(can_access, device, peer));
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    CUcontext context = NULL;
    return IN_CONTEXT(primary_context(peer, &context)
                          ?: (Status)driver()->cuCtxEnablePeerAccess(context, flags));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    CUcontext context = NULL;
    return IN_CONTEXT(primary_context(peer, &context)
                          ?: (Status)driver()->cuCtxDisablePeerAccess(context));
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int source,
                                      int destination)
{
    return WITH_DRIVER(driver()->cuDeviceGetP2PAttribute(value, (CUdevice_P2PAttribute)attribute,
                                                         source, destination));
}

/* ---- Versions ---- */

static Status get_runtime_version(int *version)
{
    TRY(require(version));
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    return ALWAYS(get_runtime_version(version));
}

static Status get_driver_version(int *version)
{
    TRY(require(version));
    *version = 0;
    return start_runtime() == cudaSuccess ? (Status)driver()->cuDriverGetVersion(version)
                                          : cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return ALWAYS(get_driver_version(version));
}

static Status find_entry_point(const char *symbol, void **function, unsigned version,
                               unsigned long long flags, cudaDriverEntryPointQueryResult *found)
{
    if (flags == cudaEnableDefault && this_thread.default_stream)
        flags = cudaEnablePerThreadDefaultStream;
    return cuGetProcAddress(symbol, function, (int)version, flags,
                            (CUdriverProcAddressQueryResult *)found);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *found)
{
    return WITH_DRIVER(find_entry_point(symbol, function, version, flags, found));
}

cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *found)
{
    return WITH_DRIVER(find_entry_point(symbol, function, CUDART_VERSION, flags, found));
}

/* ---- The names of before CUDA 4 ---- */

cudaError_t cudaThreadSynchronize(void)
{
    return IN_CONTEXT(synchronize());
}

cudaError_t cudaThreadExit(void)
{
    return WITH_DRIVER(reset());
}

cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit)
{
    return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value)
{
    return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config)
{
    return cudaDeviceGetCacheConfig(config);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config)
{
    return cudaDeviceSetCacheConfig(config);
}
