/* The CUDA runtime API for C and C++, as of CUDA 13.0. cuda_runtime.h adds the C++ overloads. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

#include "builtin_types.h"

#ifdef __cplusplus
#define __dv(_default) = _default
#else
#define __dv(_default)
#endif

/* The meaning of stream 0 is chosen for each translation unit, so a call that depends on it has two symbols. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __CUDART_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_PTSZ(_name) __asm__(#_name "_ptsz")
#else
#define __HEDDLE_PTSZ(_name)
#endif

/* With relocatable device code, kernels may make some of the calls too. */
#if defined(__HEDDLE_CUDA__) && defined(__CLANG_RDC__)
#define __HEDDLE_DEVICE_RUNTIME 1
#define __HEDDLE_ALSO_DEVICE __host__ __device__
#else
#define __HEDDLE_ALSO_DEVICE
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Errors and versions */

__HEDDLE_ALSO_DEVICE cudaError_t cudaGetLastError(void);
__HEDDLE_ALSO_DEVICE cudaError_t cudaPeekAtLastError(void);
__HEDDLE_ALSO_DEVICE const char *cudaGetErrorName(cudaError_t error);
__HEDDLE_ALSO_DEVICE const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int *version);
__HEDDLE_ALSO_DEVICE cudaError_t cudaRuntimeGetVersion(int *version);
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *found __dv(NULL))
    __HEDDLE_PTSZ(cudaGetDriverEntryPoint);
cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **function, unsigned int version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *found __dv(NULL))
    __HEDDLE_PTSZ(cudaGetDriverEntryPointByVersion);

/* Devices */

__HEDDLE_ALSO_DEVICE cudaError_t cudaGetDeviceCount(int *count);
__HEDDLE_ALSO_DEVICE cudaError_t cudaGetDevice(int *device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags);
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *prop);
cudaError_t cudaSetValidDevices(int *devices, int count);
cudaError_t cudaGetDeviceFlags(unsigned int *flags);
cudaError_t cudaSetDeviceFlags(unsigned int flags);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *prop, int device);
__HEDDLE_ALSO_DEVICE cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr, int device);
cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device);
cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *pciBusId);
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *maxWidth, const cudaChannelFormatDesc *desc, int device);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
__HEDDLE_ALSO_DEVICE cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config);
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config);
cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority);
cudaError_t cudaCtxResetPersistingL2Cache(void);
cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice);
cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned int flags);
cudaError_t cudaDeviceDisablePeerAccess(int peerDevice);
cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attr, int srcDevice, int dstDevice);

cudaError_t cudaThreadSynchronize(void) __HEDDLE_LEGACY("cudaDeviceSynchronize");
cudaError_t cudaThreadExit(void) __HEDDLE_LEGACY("cudaDeviceReset");
cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit) __HEDDLE_LEGACY("cudaDeviceGetLimit");
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) __HEDDLE_LEGACY("cudaDeviceSetLimit");
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config) __HEDDLE_LEGACY("cudaDeviceGetCacheConfig");
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) __HEDDLE_LEGACY("cudaDeviceSetCacheConfig");

/* Streams */

cudaError_t cudaStreamCreate(cudaStream_t *stream);
__HEDDLE_ALSO_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags, int priority);
__HEDDLE_ALSO_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags) __HEDDLE_PTSZ(cudaStreamGetFlags);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) __HEDDLE_PTSZ(cudaStreamGetPriority);
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *streamId) __HEDDLE_PTSZ(cudaStreamGetId);
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) __HEDDLE_PTSZ(cudaStreamGetDevice);
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attr, cudaStreamAttrValue *value)
    __HEDDLE_PTSZ(cudaStreamGetAttribute);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attr, const cudaStreamAttrValue *value)
    __HEDDLE_PTSZ(cudaStreamSetAttribute);
cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) __HEDDLE_PTSZ(cudaStreamCopyAttributes);
cudaError_t cudaStreamQuery(cudaStream_t stream) __HEDDLE_PTSZ(cudaStreamQuery);
cudaError_t cudaStreamSynchronize(cudaStream_t stream) __HEDDLE_PTSZ(cudaStreamSynchronize);
__HEDDLE_ALSO_DEVICE
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags __dv(0))
    __HEDDLE_PTSZ(cudaStreamWaitEvent);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *userData,
                                  unsigned int flags) __HEDDLE_PTSZ(cudaStreamAddCallback);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) __HEDDLE_PTSZ(cudaLaunchHostFunc);

/* Events */

cudaError_t cudaEventCreate(cudaEvent_t *event);
__HEDDLE_ALSO_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags);
__HEDDLE_ALSO_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t event);
__HEDDLE_ALSO_DEVICE
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream __dv(0)) __HEDDLE_PTSZ(cudaEventRecord);
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream __dv(0), unsigned int flags __dv(0))
    __HEDDLE_PTSZ(cudaEventRecordWithFlags);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end);

/* Kernels */

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                             cudaStream_t stream) __HEDDLE_PTSZ(cudaLaunchKernel);
cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                                        cudaStream_t stream) __HEDDLE_PTSZ(cudaLaunchCooperativeKernel);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
    __HEDDLE_PTSZ(cudaLaunchKernelExC);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attr, const void *func);
cudaError_t cudaFuncSetAttribute(const void *func, cudaFuncAttribute attr, int value);
cudaError_t cudaFuncSetCacheConfig(const void *func, cudaFuncCache config);
cudaError_t cudaFuncSetSharedMemConfig(const void *func, cudaSharedMemConfig config);
cudaError_t cudaFuncGetName(const char **name, const void *func);
cudaError_t cudaFuncGetParamInfo(const void *func, size_t paramIndex, size_t *paramOffset, size_t *paramSize);
cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *func);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func, int blockSize,
                                                          size_t dynamicSMemSize);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func, int blockSize,
                                                                   size_t dynamicSMemSize, unsigned int flags);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *dynamicSMemSize, const void *func, int numBlocks,
                                                      int blockSize);
cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *func, const cudaLaunchConfig_t *config);
cudaError_t cudaOccupancyMaxActiveClusters(int *numClusters, const void *func, const cudaLaunchConfig_t *config);

/* Libraries. Where a call takes a kernel's address, it takes a cudaKernel_t too. */

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *func);
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attr, int value, int device);
cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code, cudaJitOption *jitOptions, void **jitValues,
                                unsigned int numJitOptions, cudaLibraryOption *libraryOptions, void **libraryValues,
                                unsigned int numLibraryOptions);
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path, cudaJitOption *jitOptions,
                                    void **jitValues, unsigned int numJitOptions, cudaLibraryOption *libraryOptions,
                                    void **libraryValues, unsigned int numLibraryOptions);
cudaError_t cudaLibraryUnload(cudaLibrary_t library);
cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetGlobal(void **devPtr, size_t *bytes, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetManaged(void **devPtr, size_t *bytes, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetUnifiedFunction(void **function, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetKernelCount(unsigned int *count, cudaLibrary_t library);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned int capacity, cudaLibrary_t library);

/* What the compiler calls for kernel<<<...>>>. */
unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem __dv(0), cudaStream_t stream __dv(0))
    __HEDDLE_PTSZ(__cudaPushCallConfiguration);

#include "heddle/memory_api.h"

#include "heddle/texture_api.h"

#include "heddle/graph_api.h"

/* Sharing with other processes, and with graphics APIs, which is not supported. */

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event);
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle);
cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *devPtr);
cudaError_t cudaIpcOpenMemHandle(void **devPtr, cudaIpcMemHandle_t handle, unsigned int flags);
cudaError_t cudaIpcCloseMemHandle(void *devPtr);
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource);
cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned int flags);
cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources, cudaStream_t stream __dv(0));
cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources, cudaStream_t stream __dv(0));
cudaError_t cudaGraphicsResourceGetMappedPointer(void **devPtr, size_t *size, cudaGraphicsResource_t resource);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array, cudaGraphicsResource_t resource,
                                                  unsigned int arrayIndex, unsigned int mipLevel);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#include "heddle/old_signatures.h"
#endif

#endif
