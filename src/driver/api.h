/* The driver API, listed once. A row is X(name, suffix, parameter types...), where the suffix picks
 * the version of NVIDIA's symbol that has this signature. The table, the exported entry points,
 * cuGetProcAddress and both fillings are all expanded from here. */
#pragma once

// clang-format off
#define DRIVER_DEVICE_API(X)                                                                      \
    X(cuInit, "", unsigned)                                                                       \
    X(cuDriverGetVersion, "", int *)                                                              \
    X(cuDeviceGet, "", CUdevice *, int)                                                           \
    X(cuDeviceGetCount, "", int *)                                                                \
    X(cuDeviceGetName, "", char *, int, CUdevice)                                                 \
    X(cuDeviceGetUuid, "_v2", CUuuid *, CUdevice)                                                 \
    X(cuDeviceTotalMem, "_v2", size_t *, CUdevice)                                                \
    X(cuDeviceGetAttribute, "", int *, CUdevice_attribute, CUdevice)                              \
    X(cuDeviceGetProperties, "", CUdevprop *, CUdevice)                                           \
    X(cuDeviceComputeCapability, "", int *, int *, CUdevice)                                      \
    X(cuDeviceGetPCIBusId, "", char *, int, CUdevice)                                             \
    X(cuDeviceGetByPCIBusId, "", CUdevice *, const char *)                                        \
    X(cuDeviceCanAccessPeer, "", int *, CUdevice, CUdevice)                                       \
    X(cuDeviceGetP2PAttribute, "", int *, CUdevice_P2PAttribute, CUdevice, CUdevice)              \
    X(cuProfilerInitialize, "", const char *, const char *, CUoutput_mode)                        \
    X(cuProfilerStart, "")                                                                        \
    X(cuProfilerStop, "")                                                                         \
    X(cuDeviceGetLuid, "", char *, unsigned *, CUdevice)                                          \
    X(cuDeviceGetTexture1DLinearMaxWidth, "", size_t *, CUarray_format, unsigned, CUdevice)       \
    X(cuDeviceGetHostAtomicCapabilities, "", unsigned *, const CUatomicOperation *, unsigned,     \
      CUdevice)                                                                                   \
    X(cuDeviceGetExecAffinitySupport, "", int *, CUexecAffinityType, CUdevice)                    \
    X(cuDeviceGetP2PAtomicCapabilities, "", unsigned *, const CUatomicOperation *, unsigned,      \
      CUdevice, CUdevice)

#define DRIVER_CONTEXT_API(X)                                                                     \
    X(cuDevicePrimaryCtxRetain, "", CUcontext *, CUdevice)                                        \
    X(cuDevicePrimaryCtxRelease, "_v2", CUdevice)                                                 \
    X(cuDevicePrimaryCtxReset, "_v2", CUdevice)                                                   \
    X(cuDevicePrimaryCtxSetFlags, "_v2", CUdevice, unsigned)                                      \
    X(cuDevicePrimaryCtxGetState, "", CUdevice, unsigned *, int *)                                \
    X(cuCtxCreate, "_v4", CUcontext *, CUctxCreateParams *, unsigned, CUdevice)                   \
    X(cuCtxDestroy, "_v2", CUcontext)                                                             \
    X(cuCtxAttach, "", CUcontext *, unsigned)                                                     \
    X(cuCtxDetach, "", CUcontext)                                                                 \
    X(cuCtxPushCurrent, "_v2", CUcontext)                                                         \
    X(cuCtxPopCurrent, "_v2", CUcontext *)                                                        \
    X(cuCtxSetCurrent, "", CUcontext)                                                             \
    X(cuCtxGetCurrent, "", CUcontext *)                                                           \
    X(cuCtxGetDevice, "", CUdevice *)                                                             \
    X(cuCtxGetFlags, "", unsigned *)                                                              \
    X(cuCtxSetFlags, "", unsigned)                                                                \
    X(cuCtxGetId, "", CUcontext, unsigned long long *)                                            \
    X(cuCtxGetApiVersion, "", CUcontext, unsigned *)                                              \
    X(cuCtxSynchronize, "")                                                                       \
    X(cuCtxGetLimit, "", size_t *, CUlimit)                                                       \
    X(cuCtxSetLimit, "", CUlimit, size_t)                                                         \
    X(cuCtxGetCacheConfig, "", CUfunc_cache *)                                                    \
    X(cuCtxSetCacheConfig, "", CUfunc_cache)                                                      \
    X(cuCtxGetSharedMemConfig, "", CUsharedconfig *)                                              \
    X(cuCtxSetSharedMemConfig, "", CUsharedconfig)                                                \
    X(cuCtxGetStreamPriorityRange, "", int *, int *)                                              \
    X(cuCtxResetPersistingL2Cache, "")                                                            \
    X(cuCtxEnablePeerAccess, "", CUcontext, unsigned)                                             \
    X(cuCtxDisablePeerAccess, "", CUcontext)                                                      \
    X(cuCtxGetExecAffinity, "", CUexecAffinityParam *, CUexecAffinityType)                        \
    X(cuCtxRecordEvent, "", CUcontext, CUevent)                                                   \
    X(cuCtxWaitEvent, "", CUcontext, CUevent)

#define DRIVER_MODULE_API(X)                                                                      \
    X(cuModuleLoad, "", CUmodule *, const char *)                                                 \
    X(cuModuleLoadData, "", CUmodule *, const void *)                                             \
    X(cuModuleLoadDataEx, "", CUmodule *, const void *, unsigned, CUjit_option *, void **)        \
    X(cuModuleLoadFatBinary, "", CUmodule *, const void *)                                        \
    X(cuModuleUnload, "", CUmodule)                                                               \
    X(cuModuleGetLoadingMode, "", CUmoduleLoadingMode *)                                          \
    X(cuModuleGetFunction, "", CUfunction *, CUmodule, const char *)                              \
    X(cuModuleGetFunctionCount, "", unsigned *, CUmodule)                                         \
    X(cuModuleEnumerateFunctions, "", CUfunction *, unsigned, CUmodule)                           \
    X(cuModuleGetGlobal, "_v2", CUdeviceptr *, size_t *, CUmodule, const char *)                  \
    X(cuLibraryLoadData, "", CUlibrary *, const void *, CUjit_option *, void **, unsigned,        \
      CUlibraryOption *, void **, unsigned)                                                       \
    X(cuLibraryLoadFromFile, "", CUlibrary *, const char *, CUjit_option *, void **, unsigned,    \
      CUlibraryOption *, void **, unsigned)                                                       \
    X(cuLibraryUnload, "", CUlibrary)                                                             \
    X(cuLibraryGetModule, "", CUmodule *, CUlibrary)                                              \
    X(cuLibraryGetKernel, "", CUkernel *, CUlibrary, const char *)                                \
    X(cuLibraryGetGlobal, "", CUdeviceptr *, size_t *, CUlibrary, const char *)                   \
    X(cuKernelGetFunction, "", CUfunction *, CUkernel)                                            \
    X(cuLinkCreate, "_v2", unsigned, CUjit_option *, void **, CUlinkState *)                      \
    X(cuLinkAddData, "_v2", CUlinkState, CUjitInputType, void *, size_t, const char *, unsigned,  \
      CUjit_option *, void **)                                                                    \
    X(cuLinkAddFile, "_v2", CUlinkState, CUjitInputType, const char *, unsigned, CUjit_option *,  \
      void **)                                                                                    \
    X(cuLinkComplete, "", CUlinkState, void **, size_t *)                                         \
    X(cuLinkDestroy, "", CUlinkState)                                                             \
    X(cuLibraryGetKernelCount, "", unsigned *, CUlibrary)                                         \
    X(cuLibraryEnumerateKernels, "", CUkernel *, unsigned, CUlibrary)                             \
    X(cuKernelGetLibrary, "", CUlibrary *, CUkernel)                                              \
    X(cuLibraryGetManaged, "", CUdeviceptr *, size_t *, CUlibrary, const char *)                  \
    X(cuLibraryGetUnifiedFunction, "", void **, CUlibrary, const char *)                          \
    X(cuKernelGetAttribute, "", int *, CUfunction_attribute, CUkernel, CUdevice)                  \
    X(cuKernelSetAttribute, "", CUfunction_attribute, int, CUkernel, CUdevice)                    \
    X(cuKernelSetCacheConfig, "", CUkernel, CUfunc_cache, CUdevice)                               \
    X(cuKernelGetName, "", const char **, CUkernel)                                               \
    X(cuKernelGetParamInfo, "", CUkernel, size_t, size_t *, size_t *)

#define DRIVER_MEMORY_API(X)                                                                      \
    X(cuMemGetInfo, "_v2", size_t *, size_t *)                                                    \
    X(cuMemAlloc, "_v2", CUdeviceptr *, size_t)                                                   \
    X(cuMemAllocPitch, "_v2", CUdeviceptr *, size_t *, size_t, size_t, unsigned)                  \
    X(cuMemAllocManaged, "", CUdeviceptr *, size_t, unsigned)                                     \
    X(cuMemFree, "_v2", CUdeviceptr)                                                              \
    X(cuMemGetAddressRange, "_v2", CUdeviceptr *, size_t *, CUdeviceptr)                          \
    X(cuMemAllocHost, "_v2", void **, size_t)                                                     \
    X(cuMemHostAlloc, "", void **, size_t, unsigned)                                              \
    X(cuMemFreeHost, "", void *)                                                                  \
    X(cuMemHostRegister, "_v2", void *, size_t, unsigned)                                         \
    X(cuMemHostUnregister, "", void *)                                                            \
    X(cuMemHostGetDevicePointer, "_v2", CUdeviceptr *, void *, unsigned)                          \
    X(cuMemHostGetFlags, "", unsigned *, void *)                                                  \
    X(cuMemAdvise, "_v2", CUdeviceptr, size_t, CUmem_advise, CUmemLocation)                       \
    X(cuMemPrefetchAsync, "_v2", CUdeviceptr, size_t, CUmemLocation, unsigned, CUstream)          \
    X(cuMemRangeGetAttribute, "", void *, size_t, CUmem_range_attribute, CUdeviceptr, size_t)     \
    X(cuMemRangeGetAttributes, "", void **, size_t *, CUmem_range_attribute *, size_t,            \
      CUdeviceptr, size_t)                                                                        \
    X(cuPointerGetAttribute, "", void *, CUpointer_attribute, CUdeviceptr)                        \
    X(cuPointerGetAttributes, "", unsigned, CUpointer_attribute *, void **, CUdeviceptr)          \
    X(cuPointerSetAttribute, "", const void *, CUpointer_attribute, CUdeviceptr)                  \
    X(cuMemPrefetchBatchAsync, "", CUdeviceptr *, size_t *, size_t, CUmemLocation *, size_t *,    \
      size_t, unsigned long long, CUstream)                                                       \
    X(cuMemDiscardBatchAsync, "", CUdeviceptr *, size_t *, size_t, unsigned long long, CUstream)  \
    X(cuMemDiscardAndPrefetchBatchAsync, "", CUdeviceptr *, size_t *, size_t, CUmemLocation *,    \
      size_t *, size_t, unsigned long long, CUstream)

#define DRIVER_VIRTUAL_MEMORY_API(X)                                                              \
    X(cuMemGetAllocationGranularity, "", size_t *, const CUmemAllocationProp *,                   \
      CUmemAllocationGranularity_flags)                                                           \
    X(cuMemAddressReserve, "", CUdeviceptr *, size_t, size_t, CUdeviceptr, unsigned long long)    \
    X(cuMemAddressFree, "", CUdeviceptr, size_t)                                                  \
    X(cuMemCreate, "", CUmemGenericAllocationHandle *, size_t, const CUmemAllocationProp *,       \
      unsigned long long)                                                                         \
    X(cuMemRelease, "", CUmemGenericAllocationHandle)                                             \
    X(cuMemMap, "", CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle,                    \
      unsigned long long)                                                                         \
    X(cuMemUnmap, "", CUdeviceptr, size_t)                                                        \
    X(cuMemSetAccess, "", CUdeviceptr, size_t, const CUmemAccessDesc *, size_t)                   \
    X(cuMemGetAccess, "", unsigned long long *, const CUmemLocation *, CUdeviceptr)               \
    X(cuMemRetainAllocationHandle, "", CUmemGenericAllocationHandle *, void *)                    \
    X(cuMemGetAllocationPropertiesFromHandle, "", CUmemAllocationProp *,                          \
      CUmemGenericAllocationHandle)                                                               \
    X(cuMemExportToShareableHandle, "", void *, CUmemGenericAllocationHandle,                     \
      CUmemAllocationHandleType, unsigned long long)                                              \
    X(cuMemImportFromShareableHandle, "", CUmemGenericAllocationHandle *, void *,                 \
      CUmemAllocationHandleType)

#define DRIVER_POOL_API(X)                                                                        \
    X(cuMemAllocAsync, "", CUdeviceptr *, size_t, CUstream)                                       \
    X(cuMemAllocFromPoolAsync, "", CUdeviceptr *, size_t, CUmemoryPool, CUstream)                 \
    X(cuMemFreeAsync, "", CUdeviceptr, CUstream)                                                  \
    X(cuMemPoolCreate, "", CUmemoryPool *, const CUmemPoolProps *)                                \
    X(cuMemPoolDestroy, "", CUmemoryPool)                                                         \
    X(cuMemPoolTrimTo, "", CUmemoryPool, size_t)                                                  \
    X(cuMemPoolGetAttribute, "", CUmemoryPool, CUmemPool_attribute, void *)                       \
    X(cuMemPoolSetAttribute, "", CUmemoryPool, CUmemPool_attribute, void *)                       \
    X(cuMemPoolGetAccess, "", CUmemAccess_flags *, CUmemoryPool, CUmemLocation *)                 \
    X(cuMemPoolSetAccess, "", CUmemoryPool, const CUmemAccessDesc *, size_t)                      \
    X(cuDeviceGetDefaultMemPool, "", CUmemoryPool *, CUdevice)                                    \
    X(cuDeviceGetMemPool, "", CUmemoryPool *, CUdevice)                                           \
    X(cuDeviceSetMemPool, "", CUdevice, CUmemoryPool)                                             \
    X(cuMemGetDefaultMemPool, "", CUmemoryPool *, CUmemLocation *, CUmemAllocationType)           \
    X(cuMemGetMemPool, "", CUmemoryPool *, CUmemLocation *, CUmemAllocationType)                  \
    X(cuMemSetMemPool, "", CUmemLocation *, CUmemAllocationType, CUmemoryPool)

#define DRIVER_COPY_API(X)                                                                        \
    X(cuMemcpy, "", CUdeviceptr, CUdeviceptr, size_t)                                             \
    X(cuMemcpyAsync, "", CUdeviceptr, CUdeviceptr, size_t, CUstream)                              \
    X(cuMemcpyHtoD, "_v2", CUdeviceptr, const void *, size_t)                                     \
    X(cuMemcpyHtoDAsync, "_v2", CUdeviceptr, const void *, size_t, CUstream)                      \
    X(cuMemcpyDtoH, "_v2", void *, CUdeviceptr, size_t)                                           \
    X(cuMemcpyDtoHAsync, "_v2", void *, CUdeviceptr, size_t, CUstream)                            \
    X(cuMemcpyDtoD, "_v2", CUdeviceptr, CUdeviceptr, size_t)                                      \
    X(cuMemcpyDtoDAsync, "_v2", CUdeviceptr, CUdeviceptr, size_t, CUstream)                       \
    X(cuMemcpyPeer, "", CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t)                   \
    X(cuMemcpyPeerAsync, "", CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t, CUstream)    \
    X(cuMemcpyHtoA, "_v2", CUarray, size_t, const void *, size_t)                                 \
    X(cuMemcpyHtoAAsync, "_v2", CUarray, size_t, const void *, size_t, CUstream)                  \
    X(cuMemcpyAtoH, "_v2", void *, CUarray, size_t, size_t)                                       \
    X(cuMemcpyAtoHAsync, "_v2", void *, CUarray, size_t, size_t, CUstream)                        \
    X(cuMemcpyDtoA, "_v2", CUarray, size_t, CUdeviceptr, size_t)                                  \
    X(cuMemcpyAtoD, "_v2", CUdeviceptr, CUarray, size_t, size_t)                                  \
    X(cuMemcpyAtoA, "_v2", CUarray, size_t, CUarray, size_t, size_t)                              \
    X(cuMemcpy2DUnaligned, "_v2", const CUDA_MEMCPY2D *)                                          \
    X(cuMemcpy2D, "_v2", const CUDA_MEMCPY2D *)                                                   \
    X(cuMemcpy2DAsync, "_v2", const CUDA_MEMCPY2D *, CUstream)                                    \
    X(cuMemcpy3D, "_v2", const CUDA_MEMCPY3D *)                                                   \
    X(cuMemcpy3DAsync, "_v2", const CUDA_MEMCPY3D *, CUstream)                                    \
    X(cuMemcpy3DPeer, "", const CUDA_MEMCPY3D_PEER *)                                             \
    X(cuMemcpy3DPeerAsync, "", const CUDA_MEMCPY3D_PEER *, CUstream)                              \
    X(cuMemsetD8, "_v2", CUdeviceptr, unsigned char, size_t)                                      \
    X(cuMemsetD8Async, "", CUdeviceptr, unsigned char, size_t, CUstream)                          \
    X(cuMemsetD16, "_v2", CUdeviceptr, unsigned short, size_t)                                    \
    X(cuMemsetD16Async, "", CUdeviceptr, unsigned short, size_t, CUstream)                        \
    X(cuMemsetD32, "_v2", CUdeviceptr, unsigned, size_t)                                          \
    X(cuMemsetD32Async, "", CUdeviceptr, unsigned, size_t, CUstream)                              \
    X(cuMemsetD2D8, "_v2", CUdeviceptr, size_t, unsigned char, size_t, size_t)                    \
    X(cuMemsetD2D8Async, "", CUdeviceptr, size_t, unsigned char, size_t, size_t, CUstream)        \
    X(cuMemsetD2D16, "_v2", CUdeviceptr, size_t, unsigned short, size_t, size_t)                  \
    X(cuMemsetD2D16Async, "", CUdeviceptr, size_t, unsigned short, size_t, size_t, CUstream)      \
    X(cuMemsetD2D32, "_v2", CUdeviceptr, size_t, unsigned, size_t, size_t)                        \
    X(cuMemsetD2D32Async, "", CUdeviceptr, size_t, unsigned, size_t, size_t, CUstream)            \
    X(cuMemcpyBatchAsync, "_v2", CUdeviceptr *, CUdeviceptr *, size_t *, size_t,                  \
      CUmemcpyAttributes *, size_t *, size_t, CUstream)                                           \
    X(cuMemcpy3DBatchAsync, "_v2", size_t, CUDA_MEMCPY3D_BATCH_OP *, unsigned long long,          \
      CUstream)                                                                                   \
    X(cuMemBatchDecompressAsync, "", CUmemDecompressParams *, size_t, unsigned, size_t *,         \
      CUstream)

#define DRIVER_STREAM_API(X)                                                                      \
    X(cuStreamCreate, "", CUstream *, unsigned)                                                   \
    X(cuStreamCreateWithPriority, "", CUstream *, unsigned, int)                                  \
    X(cuStreamDestroy, "_v2", CUstream)                                                           \
    X(cuStreamGetFlags, "", CUstream, unsigned *)                                                 \
    X(cuStreamGetPriority, "", CUstream, int *)                                                   \
    X(cuStreamGetId, "", CUstream, unsigned long long *)                                          \
    X(cuStreamGetCtx, "", CUstream, CUcontext *)                                                  \
    X(cuStreamGetDevice, "", CUstream, CUdevice *)                                                \
    X(cuStreamGetAttribute, "", CUstream, CUstreamAttrID, CUstreamAttrValue *)                    \
    X(cuStreamSetAttribute, "", CUstream, CUstreamAttrID, const CUstreamAttrValue *)              \
    X(cuStreamCopyAttributes, "", CUstream, CUstream)                                             \
    X(cuStreamQuery, "", CUstream)                                                                \
    X(cuStreamSynchronize, "", CUstream)                                                          \
    X(cuStreamWaitEvent, "", CUstream, CUevent, unsigned)                                         \
    X(cuStreamAddCallback, "", CUstream, CUstreamCallback, void *, unsigned)                      \
    X(cuStreamAttachMemAsync, "", CUstream, CUdeviceptr, size_t, unsigned)                        \
    X(cuStreamWaitValue32, "_v2", CUstream, CUdeviceptr, cuuint32_t, unsigned)                    \
    X(cuStreamWaitValue64, "_v2", CUstream, CUdeviceptr, cuuint64_t, unsigned)                    \
    X(cuStreamWriteValue32, "_v2", CUstream, CUdeviceptr, cuuint32_t, unsigned)                   \
    X(cuStreamWriteValue64, "_v2", CUstream, CUdeviceptr, cuuint64_t, unsigned)                   \
    X(cuEventCreate, "", CUevent *, unsigned)                                                     \
    X(cuEventDestroy, "_v2", CUevent)                                                             \
    X(cuEventRecord, "", CUevent, CUstream)                                                       \
    X(cuEventRecordWithFlags, "", CUevent, CUstream, unsigned)                                    \
    X(cuEventQuery, "", CUevent)                                                                  \
    X(cuEventSynchronize, "", CUevent)                                                            \
    X(cuEventElapsedTime, "", float *, CUevent, CUevent)                                          \
    X(cuStreamBatchMemOp, "_v2", CUstream, unsigned, CUstreamBatchMemOpParams *, unsigned)        \
    X(cuStreamGetCtx_v2, "", CUstream, CUcontext *, CUgreenCtx *)

#define DRIVER_LAUNCH_API(X)                                                                      \
    X(cuFuncGetAttribute, "", int *, CUfunction_attribute, CUfunction)                            \
    X(cuFuncSetAttribute, "", CUfunction, CUfunction_attribute, int)                              \
    X(cuFuncSetCacheConfig, "", CUfunction, CUfunc_cache)                                         \
    X(cuFuncSetSharedMemConfig, "", CUfunction, CUsharedconfig)                                   \
    X(cuFuncGetModule, "", CUmodule *, CUfunction)                                                \
    X(cuFuncGetName, "", const char **, CUfunction)                                               \
    X(cuFuncGetParamInfo, "", CUfunction, size_t, size_t *, size_t *)                             \
    X(cuLaunchKernel, "", CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
      unsigned, CUstream, void **, void **)                                                       \
    X(cuLaunchKernelEx, "", const CUlaunchConfig *, CUfunction, void **, void **)                 \
    X(cuLaunchCooperativeKernel, "", CUfunction, unsigned, unsigned, unsigned, unsigned,          \
      unsigned, unsigned, unsigned, CUstream, void **)                                            \
    X(cuLaunchHostFunc, "", CUstream, CUhostFn, void *)                                           \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, "", int *, CUfunction, int, size_t)            \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, "", int *, CUfunction, int, size_t,   \
      unsigned)                                                                                   \
    X(cuOccupancyMaxPotentialBlockSize, "", int *, int *, CUfunction, CUoccupancyB2DSize, size_t, \
      int)                                                                                        \
    X(cuOccupancyMaxPotentialBlockSizeWithFlags, "", int *, int *, CUfunction,                    \
      CUoccupancyB2DSize, size_t, int, unsigned)                                                  \
    X(cuOccupancyAvailableDynamicSMemPerBlock, "", size_t *, CUfunction, int, int)                \
    X(cuFuncIsLoaded, "", CUfunctionLoadingState *, CUfunction)                                   \
    X(cuFuncLoad, "", CUfunction)                                                                 \
    X(cuLaunchCooperativeKernelMultiDevice, "", CUDA_LAUNCH_PARAMS *, unsigned, unsigned)         \
    X(cuOccupancyMaxPotentialClusterSize, "", int *, CUfunction, const CUlaunchConfig *)          \
    X(cuOccupancyMaxActiveClusters, "", int *, CUfunction, const CUlaunchConfig *)

#define DRIVER_STAGED_LAUNCH_API(X)                                                               \
    X(cuFuncSetBlockShape, "", CUfunction, int, int, int)                                         \
    X(cuFuncSetSharedSize, "", CUfunction, unsigned)                                              \
    X(cuParamSetSize, "", CUfunction, unsigned)                                                   \
    X(cuParamSeti, "", CUfunction, int, unsigned)                                                 \
    X(cuParamSetf, "", CUfunction, int, float)                                                    \
    X(cuParamSetv, "", CUfunction, int, void *, unsigned)                                         \
    X(cuLaunch, "", CUfunction)                                                                   \
    X(cuLaunchGrid, "", CUfunction, int, int)                                                     \
    X(cuLaunchGridAsync, "", CUfunction, int, int, CUstream)

#define DRIVER_TEXTURE_API(X)                                                                     \
    X(cuArrayCreate, "_v2", CUarray *, const CUDA_ARRAY_DESCRIPTOR *)                             \
    X(cuArrayGetDescriptor, "_v2", CUDA_ARRAY_DESCRIPTOR *, CUarray)                              \
    X(cuArray3DCreate, "_v2", CUarray *, const CUDA_ARRAY3D_DESCRIPTOR *)                         \
    X(cuArray3DGetDescriptor, "_v2", CUDA_ARRAY3D_DESCRIPTOR *, CUarray)                          \
    X(cuArrayDestroy, "", CUarray)                                                                \
    X(cuMipmappedArrayCreate, "", CUmipmappedArray *, const CUDA_ARRAY3D_DESCRIPTOR *, unsigned)  \
    X(cuMipmappedArrayGetLevel, "", CUarray *, CUmipmappedArray, unsigned)                        \
    X(cuMipmappedArrayDestroy, "", CUmipmappedArray)                                              \
    X(cuTexObjectCreate, "", CUtexObject *, const CUDA_RESOURCE_DESC *,                           \
      const CUDA_TEXTURE_DESC *, const CUDA_RESOURCE_VIEW_DESC *)                                 \
    X(cuTexObjectDestroy, "", CUtexObject)                                                        \
    X(cuTexObjectGetResourceDesc, "", CUDA_RESOURCE_DESC *, CUtexObject)                          \
    X(cuTexObjectGetTextureDesc, "", CUDA_TEXTURE_DESC *, CUtexObject)                            \
    X(cuTexObjectGetResourceViewDesc, "", CUDA_RESOURCE_VIEW_DESC *, CUtexObject)                 \
    X(cuSurfObjectCreate, "", CUsurfObject *, const CUDA_RESOURCE_DESC *)                         \
    X(cuSurfObjectDestroy, "", CUsurfObject)                                                      \
    X(cuSurfObjectGetResourceDesc, "", CUDA_RESOURCE_DESC *, CUsurfObject)                        \
    X(cuArrayGetSparseProperties, "", CUDA_ARRAY_SPARSE_PROPERTIES *, CUarray)                    \
    X(cuMipmappedArrayGetSparseProperties, "", CUDA_ARRAY_SPARSE_PROPERTIES *, CUmipmappedArray)  \
    X(cuArrayGetMemoryRequirements, "", CUDA_ARRAY_MEMORY_REQUIREMENTS *, CUarray, CUdevice)      \
    X(cuMipmappedArrayGetMemoryRequirements, "", CUDA_ARRAY_MEMORY_REQUIREMENTS *,                \
      CUmipmappedArray, CUdevice)                                                                 \
    X(cuArrayGetPlane, "", CUarray *, CUarray, unsigned)                                          \
    X(cuMemMapArrayAsync, "", CUarrayMapInfo *, unsigned, CUstream)

#define DRIVER_REFERENCE_API(X)                                                                   \
    X(cuModuleGetTexRef, "", CUtexref *, CUmodule, const char *)                                  \
    X(cuModuleGetSurfRef, "", CUsurfref *, CUmodule, const char *)                                \
    X(cuTexRefCreate, "", CUtexref *)                                                             \
    X(cuTexRefDestroy, "", CUtexref)                                                              \
    X(cuTexRefSetArray, "", CUtexref, CUarray, unsigned)                                          \
    X(cuTexRefSetAddress, "_v2", size_t *, CUtexref, CUdeviceptr, size_t)                         \
    X(cuTexRefSetAddress2D, "_v3", CUtexref, const CUDA_ARRAY_DESCRIPTOR *, CUdeviceptr, size_t)  \
    X(cuTexRefSetFormat, "", CUtexref, CUarray_format, int)                                       \
    X(cuTexRefSetAddressMode, "", CUtexref, int, CUaddress_mode)                                  \
    X(cuTexRefSetFilterMode, "", CUtexref, CUfilter_mode)                                         \
    X(cuTexRefSetFlags, "", CUtexref, unsigned)                                                   \
    X(cuTexRefGetArray, "", CUarray *, CUtexref)                                                  \
    X(cuTexRefGetAddress, "_v2", CUdeviceptr *, CUtexref)                                         \
    X(cuTexRefGetFormat, "", CUarray_format *, int *, CUtexref)                                   \
    X(cuTexRefGetAddressMode, "", CUaddress_mode *, CUtexref, int)                                \
    X(cuTexRefGetFilterMode, "", CUfilter_mode *, CUtexref)                                       \
    X(cuTexRefGetFlags, "", unsigned *, CUtexref)                                                 \
    X(cuSurfRefSetArray, "", CUsurfref, CUarray, unsigned)                                        \
    X(cuSurfRefGetArray, "", CUarray *, CUsurfref)                                                \
    X(cuParamSetTexRef, "", CUfunction, int, CUtexref)                                            \
    X(cuTexRefSetMipmappedArray, "", CUtexref, CUmipmappedArray, unsigned)                        \
    X(cuTexRefSetMipmapFilterMode, "", CUtexref, CUfilter_mode)                                   \
    X(cuTexRefSetMipmapLevelBias, "", CUtexref, float)                                            \
    X(cuTexRefSetMipmapLevelClamp, "", CUtexref, float, float)                                    \
    X(cuTexRefSetMaxAnisotropy, "", CUtexref, unsigned)                                           \
    X(cuTexRefSetBorderColor, "", CUtexref, float *)                                              \
    X(cuTexRefGetMipmappedArray, "", CUmipmappedArray *, CUtexref)                                \
    X(cuTexRefGetMipmapFilterMode, "", CUfilter_mode *, CUtexref)                                 \
    X(cuTexRefGetMipmapLevelBias, "", float *, CUtexref)                                          \
    X(cuTexRefGetMipmapLevelClamp, "", float *, float *, CUtexref)                                \
    X(cuTexRefGetMaxAnisotropy, "", int *, CUtexref)                                              \
    X(cuTexRefGetBorderColor, "", float *, CUtexref)

#define DRIVER_CAPTURE_API(X)                                                                     \
    X(cuStreamBeginCapture, "_v2", CUstream, CUstreamCaptureMode)                                 \
    X(cuStreamBeginCaptureToGraph, "", CUstream, CUgraph, const CUgraphNode *,                    \
      const CUgraphEdgeData *, size_t, CUstreamCaptureMode)                                       \
    X(cuStreamEndCapture, "", CUstream, CUgraph *)                                                \
    X(cuStreamIsCapturing, "", CUstream, CUstreamCaptureStatus *)                                 \
    X(cuStreamGetCaptureInfo, "_v3", CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *,  \
      const CUgraphNode **, const CUgraphEdgeData **, size_t *)                                   \
    X(cuStreamUpdateCaptureDependencies, "_v2", CUstream, CUgraphNode *, const CUgraphEdgeData *, \
      size_t, unsigned)                                                                           \
    X(cuThreadExchangeStreamCaptureMode, "", CUstreamCaptureMode *)

#define DRIVER_GRAPH_API(X)                                                                       \
    X(cuGraphCreate, "", CUgraph *, unsigned)                                                     \
    X(cuGraphDestroy, "", CUgraph)                                                                \
    X(cuGraphClone, "", CUgraph *, CUgraph)                                                       \
    X(cuGraphNodeFindInClone, "", CUgraphNode *, CUgraphNode, CUgraph)                            \
    X(cuGraphDebugDotPrint, "", CUgraph, const char *, unsigned)                                  \
    X(cuGraphGetNodes, "", CUgraph, CUgraphNode *, size_t *)                                      \
    X(cuGraphGetRootNodes, "", CUgraph, CUgraphNode *, size_t *)                                  \
    X(cuGraphGetEdges, "_v2", CUgraph, CUgraphNode *, CUgraphNode *, CUgraphEdgeData *, size_t *) \
    X(cuGraphAddDependencies, "_v2", CUgraph, const CUgraphNode *, const CUgraphNode *,           \
      const CUgraphEdgeData *, size_t)                                                            \
    X(cuGraphRemoveDependencies, "_v2", CUgraph, const CUgraphNode *, const CUgraphNode *,        \
      const CUgraphEdgeData *, size_t)                                                            \
    X(cuGraphNodeGetType, "", CUgraphNode, CUgraphNodeType *)                                     \
    X(cuGraphNodeGetDependencies, "_v2", CUgraphNode, CUgraphNode *, CUgraphEdgeData *, size_t *) \
    X(cuGraphNodeGetDependentNodes, "_v2", CUgraphNode, CUgraphNode *, CUgraphEdgeData *,         \
      size_t *)                                                                                   \
    X(cuGraphDestroyNode, "", CUgraphNode)

#define DRIVER_NODE_API(X)                                                                        \
    X(cuGraphAddEmptyNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t)               \
    X(cuGraphAddKernelNode, "_v2", CUgraphNode *, CUgraph, const CUgraphNode *, size_t,           \
      const CUDA_KERNEL_NODE_PARAMS *)                                                            \
    X(cuGraphKernelNodeGetParams, "_v2", CUgraphNode, CUDA_KERNEL_NODE_PARAMS *)                  \
    X(cuGraphKernelNodeSetParams, "_v2", CUgraphNode, const CUDA_KERNEL_NODE_PARAMS *)            \
    X(cuGraphExecKernelNodeSetParams, "_v2", CUgraphExec, CUgraphNode,                            \
      const CUDA_KERNEL_NODE_PARAMS *)                                                            \
    X(cuGraphAddMemcpyNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t,              \
      const CUDA_MEMCPY3D *, CUcontext)                                                           \
    X(cuGraphMemcpyNodeGetParams, "", CUgraphNode, CUDA_MEMCPY3D *)                               \
    X(cuGraphMemcpyNodeSetParams, "", CUgraphNode, const CUDA_MEMCPY3D *)                         \
    X(cuGraphExecMemcpyNodeSetParams, "", CUgraphExec, CUgraphNode, const CUDA_MEMCPY3D *,        \
      CUcontext)                                                                                  \
    X(cuGraphAddMemsetNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t,              \
      const CUDA_MEMSET_NODE_PARAMS *, CUcontext)                                                 \
    X(cuGraphMemsetNodeGetParams, "", CUgraphNode, CUDA_MEMSET_NODE_PARAMS *)                     \
    X(cuGraphMemsetNodeSetParams, "", CUgraphNode, const CUDA_MEMSET_NODE_PARAMS *)               \
    X(cuGraphExecMemsetNodeSetParams, "", CUgraphExec, CUgraphNode,                               \
      const CUDA_MEMSET_NODE_PARAMS *, CUcontext)                                                 \
    X(cuGraphAddHostNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t,                \
      const CUDA_HOST_NODE_PARAMS *)                                                              \
    X(cuGraphHostNodeGetParams, "", CUgraphNode, CUDA_HOST_NODE_PARAMS *)                         \
    X(cuGraphHostNodeSetParams, "", CUgraphNode, const CUDA_HOST_NODE_PARAMS *)                   \
    X(cuGraphExecHostNodeSetParams, "", CUgraphExec, CUgraphNode, const CUDA_HOST_NODE_PARAMS *)  \
    X(cuGraphAddEventRecordNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t,         \
      CUevent)                                                                                    \
    X(cuGraphEventRecordNodeGetEvent, "", CUgraphNode, CUevent *)                                 \
    X(cuGraphEventRecordNodeSetEvent, "", CUgraphNode, CUevent)                                   \
    X(cuGraphExecEventRecordNodeSetEvent, "", CUgraphExec, CUgraphNode, CUevent)                  \
    X(cuGraphAddEventWaitNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUevent)  \
    X(cuGraphEventWaitNodeGetEvent, "", CUgraphNode, CUevent *)                                   \
    X(cuGraphEventWaitNodeSetEvent, "", CUgraphNode, CUevent)                                     \
    X(cuGraphExecEventWaitNodeSetEvent, "", CUgraphExec, CUgraphNode, CUevent)                    \
    X(cuGraphKernelNodeGetAttribute, "", CUgraphNode, CUkernelNodeAttrID,                         \
      CUkernelNodeAttrValue *)                                                                    \
    X(cuGraphKernelNodeSetAttribute, "", CUgraphNode, CUkernelNodeAttrID,                         \
      const CUkernelNodeAttrValue *)                                                              \
    X(cuGraphAddChildGraphNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUgraph) \
    X(cuGraphChildGraphNodeGetGraph, "", CUgraphNode, CUgraph *)                                  \
    X(cuGraphExecChildGraphNodeSetParams, "", CUgraphExec, CUgraphNode, CUgraph)                  \
    X(cuGraphAddMemAllocNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t,            \
      CUDA_MEM_ALLOC_NODE_PARAMS *)                                                               \
    X(cuGraphMemAllocNodeGetParams, "", CUgraphNode, CUDA_MEM_ALLOC_NODE_PARAMS *)                \
    X(cuGraphAddMemFreeNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t,             \
      CUdeviceptr)                                                                                \
    X(cuGraphMemFreeNodeGetParams, "", CUgraphNode, CUdeviceptr *)                                \
    X(cuGraphAddExternalSemaphoresSignalNode, "", CUgraphNode *, CUgraph, const CUgraphNode *,    \
      size_t, const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *)                                            \
    X(cuGraphExternalSemaphoresSignalNodeGetParams, "", CUgraphNode,                              \
      CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *)                                                          \
    X(cuGraphExternalSemaphoresSignalNodeSetParams, "", CUgraphNode,                              \
      const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *)                                                    \
    X(cuGraphAddExternalSemaphoresWaitNode, "", CUgraphNode *, CUgraph, const CUgraphNode *,      \
      size_t, const CUDA_EXT_SEM_WAIT_NODE_PARAMS *)                                              \
    X(cuGraphExternalSemaphoresWaitNodeGetParams, "", CUgraphNode,                                \
      CUDA_EXT_SEM_WAIT_NODE_PARAMS *)                                                            \
    X(cuGraphExternalSemaphoresWaitNodeSetParams, "", CUgraphNode,                                \
      const CUDA_EXT_SEM_WAIT_NODE_PARAMS *)                                                      \
    X(cuGraphAddBatchMemOpNode, "", CUgraphNode *, CUgraph, const CUgraphNode *, size_t,          \
      const CUDA_BATCH_MEM_OP_NODE_PARAMS *)                                                      \
    X(cuGraphBatchMemOpNodeGetParams, "", CUgraphNode, CUDA_BATCH_MEM_OP_NODE_PARAMS *)           \
    X(cuGraphBatchMemOpNodeSetParams, "", CUgraphNode, const CUDA_BATCH_MEM_OP_NODE_PARAMS *)     \
    X(cuGraphExecBatchMemOpNodeSetParams, "", CUgraphExec, CUgraphNode,                           \
      const CUDA_BATCH_MEM_OP_NODE_PARAMS *)                                                      \
    X(cuGraphExecExternalSemaphoresSignalNodeSetParams, "", CUgraphExec, CUgraphNode,             \
      const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *)                                                    \
    X(cuGraphExecExternalSemaphoresWaitNodeSetParams, "", CUgraphExec, CUgraphNode,               \
      const CUDA_EXT_SEM_WAIT_NODE_PARAMS *)                                                      \
    X(cuGraphKernelNodeCopyAttributes, "", CUgraphNode, CUgraphNode)                              \
    X(cuGraphAddNode, "_v2", CUgraphNode *, CUgraph, const CUgraphNode *,                         \
      const CUgraphEdgeData *, size_t, CUgraphNodeParams *)                                       \
    X(cuGraphNodeSetParams, "", CUgraphNode, CUgraphNodeParams *)                                 \
    X(cuGraphExecNodeSetParams, "", CUgraphExec, CUgraphNode, CUgraphNodeParams *)                \
    X(cuGraphConditionalHandleCreate, "", CUgraphConditionalHandle *, CUgraph, CUcontext,         \
      unsigned, unsigned)

#define DRIVER_EXECUTABLE_API(X)                                                                  \
    X(cuGraphInstantiateWithFlags, "", CUgraphExec *, CUgraph, unsigned long long)                \
    X(cuGraphExecGetFlags, "", CUgraphExec, cuuint64_t *)                                         \
    X(cuGraphExecUpdate, "_v2", CUgraphExec, CUgraph, CUgraphExecUpdateResultInfo *)              \
    X(cuGraphExecDestroy, "", CUgraphExec)                                                        \
    X(cuGraphNodeGetEnabled, "", CUgraphExec, CUgraphNode, unsigned *)                            \
    X(cuGraphNodeSetEnabled, "", CUgraphExec, CUgraphNode, unsigned)                              \
    X(cuGraphUpload, "", CUgraphExec, CUstream)                                                   \
    X(cuGraphLaunch, "", CUgraphExec, CUstream)                                                   \
    X(cuDeviceGraphMemTrim, "", CUdevice)                                                         \
    X(cuDeviceGetGraphMemAttribute, "", CUdevice, CUgraphMem_attribute, void *)                   \
    X(cuDeviceSetGraphMemAttribute, "", CUdevice, CUgraphMem_attribute, void *)                   \
    X(cuUserObjectCreate, "", CUuserObject *, void *, CUhostFn, unsigned, unsigned)               \
    X(cuUserObjectRetain, "", CUuserObject, unsigned)                                             \
    X(cuUserObjectRelease, "", CUuserObject, unsigned)                                            \
    X(cuGraphRetainUserObject, "", CUgraph, CUuserObject, unsigned, unsigned)                     \
    X(cuGraphReleaseUserObject, "", CUgraph, CUuserObject, unsigned)                              \
    X(cuGraphInstantiateWithParams, "", CUgraphExec *, CUgraph, CUDA_GRAPH_INSTANTIATE_PARAMS *)

#define DRIVER_IPC_API(X)                                                                         \
    X(cuIpcGetMemHandle, "", CUipcMemHandle *, CUdeviceptr)                                       \
    X(cuIpcOpenMemHandle, "_v2", CUdeviceptr *, CUipcMemHandle, unsigned)                         \
    X(cuIpcCloseMemHandle, "", CUdeviceptr)                                                       \
    X(cuIpcGetEventHandle, "", CUipcEventHandle *, CUevent)                                       \
    X(cuIpcOpenEventHandle, "", CUevent *, CUipcEventHandle)                                      \
    X(cuMemPoolExportToShareableHandle, "", void *, CUmemoryPool, CUmemAllocationHandleType,      \
      unsigned long long)                                                                         \
    X(cuMemPoolImportFromShareableHandle, "", CUmemoryPool *, void *, CUmemAllocationHandleType,  \
      unsigned long long)                                                                         \
    X(cuMemPoolExportPointer, "", CUmemPoolPtrExportData *, CUdeviceptr)                          \
    X(cuMemPoolImportPointer, "", CUdeviceptr *, CUmemoryPool, CUmemPoolPtrExportData *)

#define DRIVER_TENSOR_MAP_API(X)                                                                  \
    X(cuTensorMapEncodeTiled, "", CUtensorMap *, CUtensorMapDataType, cuuint32_t, void *,         \
      const cuuint64_t *, const cuuint64_t *, const cuuint32_t *, const cuuint32_t *,             \
      CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill) \
    X(cuTensorMapEncodeIm2col, "", CUtensorMap *, CUtensorMapDataType, cuuint32_t, void *,        \
      const cuuint64_t *, const cuuint64_t *, const int *, const int *, cuuint32_t, cuuint32_t,   \
      const cuuint32_t *, CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion,      \
      CUtensorMapFloatOOBfill)                                                                    \
    X(cuTensorMapEncodeIm2colWide, "", CUtensorMap *, CUtensorMapDataType, cuuint32_t, void *,    \
      const cuuint64_t *, const cuuint64_t *, int, int, cuuint32_t, cuuint32_t,                   \
      const cuuint32_t *, CUtensorMapInterleave, CUtensorMapIm2ColWideMode, CUtensorMapSwizzle,   \
      CUtensorMapL2promotion, CUtensorMapFloatOOBfill)                                            \
    X(cuTensorMapReplaceAddress, "", CUtensorMap *, void *)

#define DRIVER_INTEROP_API(X)                                                                     \
    X(cuDeviceGetNvSciSyncAttributes, "", void *, CUdevice, int)                                  \
    X(cuFlushGPUDirectRDMAWrites, "", CUflushGPUDirectRDMAWritesTarget,                           \
      CUflushGPUDirectRDMAWritesScope)                                                            \
    X(cuMemGetHandleForAddressRange, "", void *, CUdeviceptr, size_t, CUmemRangeHandleType,       \
      unsigned long long)                                                                         \
    X(cuMulticastCreate, "", CUmemGenericAllocationHandle *, const CUmulticastObjectProp *)       \
    X(cuMulticastAddDevice, "", CUmemGenericAllocationHandle, CUdevice)                           \
    X(cuMulticastBindMem, "", CUmemGenericAllocationHandle, size_t, CUmemGenericAllocationHandle, \
      size_t, size_t, unsigned long long)                                                         \
    X(cuMulticastBindAddr, "", CUmemGenericAllocationHandle, size_t, CUdeviceptr, size_t,         \
      unsigned long long)                                                                         \
    X(cuMulticastUnbind, "", CUmemGenericAllocationHandle, CUdevice, size_t, size_t)              \
    X(cuMulticastGetGranularity, "", size_t *, const CUmulticastObjectProp *,                     \
      CUmulticastGranularity_flags)                                                               \
    X(cuImportExternalMemory, "", CUexternalMemory *, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *)   \
    X(cuExternalMemoryGetMappedBuffer, "", CUdeviceptr *, CUexternalMemory,                       \
      const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *)                                                   \
    X(cuExternalMemoryGetMappedMipmappedArray, "", CUmipmappedArray *, CUexternalMemory,          \
      const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *)                                          \
    X(cuDestroyExternalMemory, "", CUexternalMemory)                                              \
    X(cuImportExternalSemaphore, "", CUexternalSemaphore *,                                       \
      const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *)                                                \
    X(cuDestroyExternalSemaphore, "", CUexternalSemaphore)                                        \
    X(cuGraphicsUnregisterResource, "", CUgraphicsResource)                                       \
    X(cuGraphicsSubResourceGetMappedArray, "", CUarray *, CUgraphicsResource, unsigned, unsigned) \
    X(cuGraphicsResourceGetMappedMipmappedArray, "", CUmipmappedArray *, CUgraphicsResource)      \
    X(cuGraphicsResourceGetMappedPointer, "_v2", CUdeviceptr *, size_t *, CUgraphicsResource)     \
    X(cuGraphicsResourceSetMapFlags, "_v2", CUgraphicsResource, unsigned)                         \
    X(cuGraphicsMapResources, "", unsigned, CUgraphicsResource *, CUstream)                       \
    X(cuGraphicsUnmapResources, "", unsigned, CUgraphicsResource *, CUstream)                     \
    X(cuSignalExternalSemaphoresAsync, "", const CUexternalSemaphore *,                           \
      const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *, unsigned, CUstream)                          \
    X(cuWaitExternalSemaphoresAsync, "", const CUexternalSemaphore *,                             \
      const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *, unsigned, CUstream)

#define DRIVER_MANAGEMENT_API(X)                                                                  \
    X(cuDeviceRegisterAsyncNotification, "", CUdevice, CUasyncCallback, void *,                   \
      CUasyncCallbackHandle *)                                                                    \
    X(cuDeviceUnregisterAsyncNotification, "", CUdevice, CUasyncCallbackHandle)                   \
    X(cuCoredumpGetAttribute, "", CUcoredumpSettings, void *, size_t *)                           \
    X(cuCoredumpGetAttributeGlobal, "", CUcoredumpSettings, void *, size_t *)                     \
    X(cuCoredumpSetAttribute, "", CUcoredumpSettings, void *, size_t *)                           \
    X(cuCoredumpSetAttributeGlobal, "", CUcoredumpSettings, void *, size_t *)                     \
    X(cuGetExportTable, "", const void **, const CUuuid *)                                        \
    X(cuGreenCtxCreate, "", CUgreenCtx *, CUdevResourceDesc, CUdevice, unsigned)                  \
    X(cuGreenCtxDestroy, "", CUgreenCtx)                                                          \
    X(cuCtxFromGreenCtx, "", CUcontext *, CUgreenCtx)                                             \
    X(cuDeviceGetDevResource, "", CUdevice, CUdevResource *, CUdevResourceType)                   \
    X(cuCtxGetDevResource, "", CUcontext, CUdevResource *, CUdevResourceType)                     \
    X(cuGreenCtxGetDevResource, "", CUgreenCtx, CUdevResource *, CUdevResourceType)               \
    X(cuDevSmResourceSplitByCount, "", CUdevResource *, unsigned *, const CUdevResource *,        \
      CUdevResource *, unsigned, unsigned)                                                        \
    X(cuDevResourceGenerateDesc, "", CUdevResourceDesc *, CUdevResource *, unsigned)              \
    X(cuGreenCtxRecordEvent, "", CUgreenCtx, CUevent)                                             \
    X(cuGreenCtxWaitEvent, "", CUgreenCtx, CUevent)                                               \
    X(cuStreamGetGreenCtx, "", CUstream, CUgreenCtx *)                                            \
    X(cuGreenCtxStreamCreate, "", CUstream *, CUgreenCtx, unsigned, int)                          \
    X(cuGreenCtxGetId, "", CUgreenCtx, unsigned long long *)                                      \
    X(cuLogsRegisterCallback, "", CUlogsCallback, void *, CUlogsCallbackHandle *)                 \
    X(cuLogsUnregisterCallback, "", CUlogsCallbackHandle)                                         \
    X(cuLogsCurrent, "", CUlogIterator *, unsigned)                                               \
    X(cuLogsDumpToFile, "", CUlogIterator *, const char *, unsigned)                              \
    X(cuLogsDumpToMemory, "", CUlogIterator *, char *, size_t *, unsigned)                        \
    X(cuCheckpointProcessGetRestoreThreadId, "", int, int *)                                      \
    X(cuCheckpointProcessGetState, "", int, CUprocessState *)                                     \
    X(cuCheckpointProcessLock, "", int, CUcheckpointLockArgs *)                                   \
    X(cuCheckpointProcessCheckpoint, "", int, CUcheckpointCheckpointArgs *)                       \
    X(cuCheckpointProcessRestore, "", int, CUcheckpointRestoreArgs *)                             \
    X(cuCheckpointProcessUnlock, "", int, CUcheckpointUnlockArgs *)

#define DRIVER_API(X)                                                                             \
    DRIVER_DEVICE_API(X) DRIVER_CONTEXT_API(X) DRIVER_MODULE_API(X) DRIVER_MEMORY_API(X)          \
    DRIVER_VIRTUAL_MEMORY_API(X) DRIVER_POOL_API(X) DRIVER_COPY_API(X) DRIVER_STREAM_API(X)       \
    DRIVER_LAUNCH_API(X) DRIVER_STAGED_LAUNCH_API(X) DRIVER_TEXTURE_API(X)                        \
    DRIVER_REFERENCE_API(X) DRIVER_CAPTURE_API(X) DRIVER_GRAPH_API(X) DRIVER_NODE_API(X)          \
    DRIVER_EXECUTABLE_API(X) DRIVER_IPC_API(X) DRIVER_TENSOR_MAP_API(X) DRIVER_INTEROP_API(X)     \
    DRIVER_MANAGEMENT_API(X)

/* For a function generated from a row: `T1 a1, T2 a2, ...` (or `void`), and `a1, a2, ...`. */
#define DRIVER_PARAMS(...) DRIVER_PICK_(DRIVER_PARAMS_, ##__VA_ARGS__)(__VA_ARGS__)
#define DRIVER_ARGS(...) DRIVER_MAPPED_ARGS(, ##__VA_ARGS__)
/* `F(a1), F(a2), ...` */
#define DRIVER_MAPPED_ARGS(F, ...) DRIVER_PICK_(DRIVER_ARGS_, ##__VA_ARGS__)(F)

#define DRIVER_PICK_(p, ...)                                                                      \
    DRIVER_NTH_(p, ##__VA_ARGS__, p##16, p##15, p##14, p##13, p##12, p##11, p##10, p##9,          \
                p##8, p##7, p##6, p##5, p##4, p##3, p##2, p##1, p##0, )
#define DRIVER_NTH_(p, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, q, nth, ...) nth
#define DRIVER_PARAMS_0() void
#define DRIVER_PARAMS_1(A) A a1
#define DRIVER_PARAMS_2(A, B) DRIVER_PARAMS_1(A), B a2
#define DRIVER_PARAMS_3(A, B, C) DRIVER_PARAMS_2(A, B), C a3
#define DRIVER_PARAMS_4(A, B, C, D) DRIVER_PARAMS_3(A, B, C), D a4
#define DRIVER_PARAMS_5(A, B, C, D, E) DRIVER_PARAMS_4(A, B, C, D), E a5
#define DRIVER_PARAMS_6(A, B, C, D, E, F) DRIVER_PARAMS_5(A, B, C, D, E), F a6
#define DRIVER_PARAMS_7(A, B, C, D, E, F, G) DRIVER_PARAMS_6(A, B, C, D, E, F), G a7
#define DRIVER_PARAMS_8(A, B, C, D, E, F, G, H) DRIVER_PARAMS_7(A, B, C, D, E, F, G), H a8
#define DRIVER_PARAMS_9(A, B, C, D, E, F, G, H, I) \
    DRIVER_PARAMS_8(A, B, C, D, E, F, G, H), I a9
#define DRIVER_PARAMS_10(A, B, C, D, E, F, G, H, I, J) \
    DRIVER_PARAMS_9(A, B, C, D, E, F, G, H, I), J a10
#define DRIVER_PARAMS_11(A, B, C, D, E, F, G, H, I, J, K) \
    DRIVER_PARAMS_10(A, B, C, D, E, F, G, H, I, J), K a11
#define DRIVER_PARAMS_12(A, B, C, D, E, F, G, H, I, J, K, L) \
    DRIVER_PARAMS_11(A, B, C, D, E, F, G, H, I, J, K), L a12
#define DRIVER_PARAMS_13(A, B, C, D, E, F, G, H, I, J, K, L, M) \
    DRIVER_PARAMS_12(A, B, C, D, E, F, G, H, I, J, K, L), M a13
#define DRIVER_PARAMS_14(A, B, C, D, E, F, G, H, I, J, K, L, M, N) \
    DRIVER_PARAMS_13(A, B, C, D, E, F, G, H, I, J, K, L, M), N a14
#define DRIVER_PARAMS_15(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O) \
    DRIVER_PARAMS_14(A, B, C, D, E, F, G, H, I, J, K, L, M, N), O a15
#define DRIVER_PARAMS_16(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P) \
    DRIVER_PARAMS_15(A, B, C, D, E, F, G, H, I, J, K, L, M, N, O), P a16
#define DRIVER_ARGS_0(F)
#define DRIVER_ARGS_1(F) F(a1)
#define DRIVER_ARGS_2(F) DRIVER_ARGS_1(F), F(a2)
#define DRIVER_ARGS_3(F) DRIVER_ARGS_2(F), F(a3)
#define DRIVER_ARGS_4(F) DRIVER_ARGS_3(F), F(a4)
#define DRIVER_ARGS_5(F) DRIVER_ARGS_4(F), F(a5)
#define DRIVER_ARGS_6(F) DRIVER_ARGS_5(F), F(a6)
#define DRIVER_ARGS_7(F) DRIVER_ARGS_6(F), F(a7)
#define DRIVER_ARGS_8(F) DRIVER_ARGS_7(F), F(a8)
#define DRIVER_ARGS_9(F) DRIVER_ARGS_8(F), F(a9)
#define DRIVER_ARGS_10(F) DRIVER_ARGS_9(F), F(a10)
#define DRIVER_ARGS_11(F) DRIVER_ARGS_10(F), F(a11)
#define DRIVER_ARGS_12(F) DRIVER_ARGS_11(F), F(a12)
#define DRIVER_ARGS_13(F) DRIVER_ARGS_12(F), F(a13)
#define DRIVER_ARGS_14(F) DRIVER_ARGS_13(F), F(a14)
#define DRIVER_ARGS_15(F) DRIVER_ARGS_14(F), F(a15)
#define DRIVER_ARGS_16(F) DRIVER_ARGS_15(F), F(a16)
// clang-format on
