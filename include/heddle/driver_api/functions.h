/* The functions for devices, memory, streams, launches and textures. Part of <cuda.h>. */
#ifndef HEDDLE_DRIVER_API_FUNCTIONS_H
#define HEDDLE_DRIVER_API_FUNCTIONS_H

/* Devices */
__HEDDLE_CU(cuInit, unsigned __flags);
__HEDDLE_CU(cuDriverGetVersion, int *__version);
__HEDDLE_CU(cuDeviceGet, CUdevice *__device, int __ordinal);
__HEDDLE_CU(cuDeviceGetCount, int *__count);
__HEDDLE_CU(cuDeviceGetName, char *__name, int __capacity, CUdevice __device);
__HEDDLE_CU(cuDeviceGetUuid, CUuuid *__uuid, CUdevice __device);
__HEDDLE_CU(cuDeviceTotalMem, size_t *__bytes, CUdevice __device);
__HEDDLE_CU(cuDeviceGetAttribute, int *__value, CUdevice_attribute __which, CUdevice __device);
__HEDDLE_CU(cuDeviceGetProperties, CUdevprop *__properties, CUdevice __device);
__HEDDLE_CU(cuDeviceComputeCapability, int *__major, int *__minor, CUdevice __device);
__HEDDLE_CU(cuDeviceGetPCIBusId, char *__id, int __capacity, CUdevice __device);
__HEDDLE_CU(cuDeviceGetByPCIBusId, CUdevice *__device, const char *__id);
__HEDDLE_CU(cuDeviceCanAccessPeer, int *__can, CUdevice __device, CUdevice __peer);
__HEDDLE_CU(cuDeviceGetP2PAttribute, int *__value, CUdevice_P2PAttribute __which,
            CUdevice __from, CUdevice __to);
__HEDDLE_CU(cuProfilerInitialize, const char *__configuration, const char *__output,
            CUoutput_mode __mode);
__HEDDLE_CU(cuProfilerStart, void);
__HEDDLE_CU(cuProfilerStop, void);
__HEDDLE_CU(cuDeviceGetLuid, char *__luid, unsigned *__device_node_mask, CUdevice __device);
__HEDDLE_CU(cuDeviceGetTexture1DLinearMaxWidth, size_t *__max_width_in_elements,
            CUarray_format __format, unsigned __count, CUdevice __device);
__HEDDLE_CU(cuDeviceGetHostAtomicCapabilities, unsigned *__capabilities,
            const CUatomicOperation *__operations, unsigned __count, CUdevice __device);
__HEDDLE_CU(cuDeviceGetExecAffinitySupport, int *__value, CUexecAffinityType __type,
            CUdevice __device);
__HEDDLE_CU(cuDeviceGetP2PAtomicCapabilities, unsigned *__capabilities,
            const CUatomicOperation *__operations, unsigned __count, CUdevice __from,
            CUdevice __to);

/* Contexts */
__HEDDLE_CU(cuDevicePrimaryCtxRetain, CUcontext *__context, CUdevice __device);
__HEDDLE_CU(cuDevicePrimaryCtxRelease, CUdevice __device);
__HEDDLE_CU(cuDevicePrimaryCtxReset, CUdevice __device);
__HEDDLE_CU(cuDevicePrimaryCtxSetFlags, CUdevice __device, unsigned __flags);
__HEDDLE_CU(cuDevicePrimaryCtxGetState, CUdevice __device, unsigned *__flags, int *__active);
__HEDDLE_CU(cuCtxCreate, CUcontext *__context, CUctxCreateParams *__params, unsigned __flags,
            CUdevice __device);
__HEDDLE_CU(cuCtxDestroy, CUcontext __context);
__HEDDLE_CU(cuCtxAttach, CUcontext *__context, unsigned __flags);
__HEDDLE_CU(cuCtxDetach, CUcontext __context);
__HEDDLE_CU(cuCtxPushCurrent, CUcontext __context);
__HEDDLE_CU(cuCtxPopCurrent, CUcontext *__context);
__HEDDLE_CU(cuCtxSetCurrent, CUcontext __context);
__HEDDLE_CU(cuCtxGetCurrent, CUcontext *__context);
__HEDDLE_CU(cuCtxGetDevice, CUdevice *__device);
__HEDDLE_CU(cuCtxGetFlags, unsigned *__flags);
__HEDDLE_CU(cuCtxSetFlags, unsigned __flags);
__HEDDLE_CU(cuCtxGetId, CUcontext __context, unsigned long long *__id);
__HEDDLE_CU(cuCtxGetApiVersion, CUcontext __context, unsigned *__version);
__HEDDLE_CU(cuCtxSynchronize, void);
__HEDDLE_CU(cuCtxGetLimit, size_t *__value, CUlimit __limit);
__HEDDLE_CU(cuCtxSetLimit, CUlimit __limit, size_t __value);
__HEDDLE_CU(cuCtxGetCacheConfig, CUfunc_cache *__config);
__HEDDLE_CU(cuCtxSetCacheConfig, CUfunc_cache __config);
__HEDDLE_CU(cuCtxGetSharedMemConfig, CUsharedconfig *__config);
__HEDDLE_CU(cuCtxSetSharedMemConfig, CUsharedconfig __config);
__HEDDLE_CU(cuCtxGetStreamPriorityRange, int *__least, int *__greatest);
__HEDDLE_CU(cuCtxResetPersistingL2Cache, void);
__HEDDLE_CU(cuCtxEnablePeerAccess, CUcontext __peer, unsigned __flags);
__HEDDLE_CU(cuCtxDisablePeerAccess, CUcontext __peer);
__HEDDLE_CU(cuCtxGetExecAffinity, CUexecAffinityParam *__exec_affinity, CUexecAffinityType __type);
__HEDDLE_CU(cuCtxRecordEvent, CUcontext __context, CUevent __event);
__HEDDLE_CU(cuCtxWaitEvent, CUcontext __context, CUevent __event);

/* Modules, libraries and the linker */
__HEDDLE_CU(cuModuleLoad, CUmodule *__module, const char *__path);
__HEDDLE_CU(cuModuleLoadData, CUmodule *__module, const void *__image);
__HEDDLE_CU(cuModuleLoadDataEx, CUmodule *__module, const void *__image, unsigned __count,
            CUjit_option *__options, void **__values);
__HEDDLE_CU(cuModuleLoadFatBinary, CUmodule *__module, const void *__fatbin);
__HEDDLE_CU(cuModuleUnload, CUmodule __module);
__HEDDLE_CU(cuModuleGetLoadingMode, CUmoduleLoadingMode *__mode);
__HEDDLE_CU(cuModuleGetFunction, CUfunction *__function, CUmodule __module, const char *__name);
__HEDDLE_CU(cuModuleGetFunctionCount, unsigned *__count, CUmodule __module);
__HEDDLE_CU(cuModuleEnumerateFunctions, CUfunction *__functions, unsigned __count,
            CUmodule __module);
__HEDDLE_CU(cuModuleGetGlobal, CUdeviceptr *__address, size_t *__bytes, CUmodule __module,
            const char *__name);
__HEDDLE_CU(cuLibraryLoadData, CUlibrary *__library, const void *__image, CUjit_option *__options,
            void **__values, unsigned __count, CUlibraryOption *__library_options,
            void **__library_values, unsigned __library_count);
__HEDDLE_CU(cuLibraryLoadFromFile, CUlibrary *__library, const char *__path,
            CUjit_option *__options, void **__values, unsigned __count,
            CUlibraryOption *__library_options, void **__library_values, unsigned __library_count);
__HEDDLE_CU(cuLibraryUnload, CUlibrary __library);
__HEDDLE_CU(cuLibraryGetModule, CUmodule *__module, CUlibrary __library);
__HEDDLE_CU(cuLibraryGetKernel, CUkernel *__kernel, CUlibrary __library, const char *__name);
__HEDDLE_CU(cuLibraryGetGlobal, CUdeviceptr *__address, size_t *__bytes, CUlibrary __library,
            const char *__name);
__HEDDLE_CU(cuKernelGetFunction, CUfunction *__function, CUkernel __kernel);
__HEDDLE_CU(cuLinkCreate, unsigned __count, CUjit_option *__options, void **__values,
            CUlinkState *__link);
__HEDDLE_CU(cuLinkAddData, CUlinkState __link, CUjitInputType __type, void *__data, size_t __bytes,
            const char *__name, unsigned __count, CUjit_option *__options, void **__values);
__HEDDLE_CU(cuLinkAddFile, CUlinkState __link, CUjitInputType __type, const char *__path,
            unsigned __count, CUjit_option *__options, void **__values);
__HEDDLE_CU(cuLinkComplete, CUlinkState __link, void **__image, size_t *__bytes);
__HEDDLE_CU(cuLinkDestroy, CUlinkState __link);
__HEDDLE_CU(cuLibraryGetKernelCount, unsigned *__count, CUlibrary __library);
__HEDDLE_CU(cuLibraryEnumerateKernels, CUkernel *__kernel, unsigned __count, CUlibrary __library);
__HEDDLE_CU(cuKernelGetLibrary, CUlibrary *__library, CUkernel __kernel);
__HEDDLE_CU(cuLibraryGetManaged, CUdeviceptr *__address, size_t *__bytes, CUlibrary __library,
            const char *__name);
__HEDDLE_CU(cuLibraryGetUnifiedFunction, void **__function, CUlibrary __library,
            const char *__symbol);
__HEDDLE_CU(cuKernelGetAttribute, int *__value, CUfunction_attribute __which, CUkernel __kernel,
            CUdevice __device);
__HEDDLE_CU(cuKernelSetAttribute, CUfunction_attribute __which, int __value, CUkernel __kernel,
            CUdevice __device);
__HEDDLE_CU(cuKernelSetCacheConfig, CUkernel __kernel, CUfunc_cache __config, CUdevice __device);
__HEDDLE_CU(cuKernelGetName, const char **__name, CUkernel __kernel);
__HEDDLE_CU(cuKernelGetParamInfo, CUkernel __kernel, size_t __param_index, size_t *__param_offset,
            size_t *__param_size);

/* Allocation */
__HEDDLE_CU(cuMemGetInfo, size_t *__free, size_t *__total);
__HEDDLE_CU(cuMemAlloc, CUdeviceptr *__address, size_t __bytes);
__HEDDLE_CU(cuMemAllocPitch, CUdeviceptr *__address, size_t *__pitch, size_t __row_bytes,
            size_t __rows, unsigned __element_bytes);
__HEDDLE_CU(cuMemAllocManaged, CUdeviceptr *__address, size_t __bytes, unsigned __flags);
__HEDDLE_CU(cuMemFree, CUdeviceptr __address);
__HEDDLE_CU(cuMemGetAddressRange, CUdeviceptr *__base, size_t *__bytes, CUdeviceptr __address);
__HEDDLE_CU(cuMemAllocHost, void **__host, size_t __bytes);
__HEDDLE_CU(cuMemHostAlloc, void **__host, size_t __bytes, unsigned __flags);
__HEDDLE_CU(cuMemFreeHost, void *__host);
__HEDDLE_CU(cuMemHostRegister, void *__host, size_t __bytes, unsigned __flags);
__HEDDLE_CU(cuMemHostUnregister, void *__host);
__HEDDLE_CU(cuMemHostGetDevicePointer, CUdeviceptr *__address, void *__host, unsigned __flags);
__HEDDLE_CU(cuMemHostGetFlags, unsigned *__flags, void *__host);
__HEDDLE_CU(cuMemAdvise, CUdeviceptr __address, size_t __bytes, CUmem_advise __advice,
            CUmemLocation __location);
__HEDDLE_CU_STREAM(cuMemPrefetchAsync, CUdeviceptr __address, size_t __bytes,
                   CUmemLocation __location, unsigned __flags, CUstream __stream);
__HEDDLE_CU(cuMemRangeGetAttribute, void *__value, size_t __value_bytes,
            CUmem_range_attribute __which, CUdeviceptr __address, size_t __bytes);
__HEDDLE_CU(cuMemRangeGetAttributes, void **__values, size_t *__value_bytes,
            CUmem_range_attribute *__attributes, size_t __count, CUdeviceptr __address,
            size_t __bytes);
__HEDDLE_CU(cuPointerGetAttribute, void *__value, CUpointer_attribute __which,
            CUdeviceptr __address);
__HEDDLE_CU(cuPointerGetAttributes, unsigned __count, CUpointer_attribute *__attributes,
            void **__values, CUdeviceptr __address);
__HEDDLE_CU(cuPointerSetAttribute, const void *__value, CUpointer_attribute __which,
            CUdeviceptr __address);
__HEDDLE_CU_STREAM(cuMemPrefetchBatchAsync, CUdeviceptr *__addresses, size_t *__sizes,
                   size_t __count, CUmemLocation *__places, size_t *__first_ranges,
                   size_t __place_count, unsigned long long __flags, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemDiscardBatchAsync, CUdeviceptr *__addresses, size_t *__sizes,
                   size_t __count, unsigned long long __flags, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemDiscardAndPrefetchBatchAsync, CUdeviceptr *__addresses, size_t *__sizes,
                   size_t __count, CUmemLocation *__places, size_t *__first_ranges,
                   size_t __place_count, unsigned long long __flags, CUstream __stream);

/* Virtual memory management */
__HEDDLE_CU(cuMemGetAllocationGranularity, size_t *__granularity,
            const CUmemAllocationProp *__properties, CUmemAllocationGranularity_flags __option);
__HEDDLE_CU(cuMemAddressReserve, CUdeviceptr *__address, size_t __bytes, size_t __alignment,
            CUdeviceptr __hint, unsigned long long __flags);
__HEDDLE_CU(cuMemAddressFree, CUdeviceptr __address, size_t __bytes);
__HEDDLE_CU(cuMemCreate, CUmemGenericAllocationHandle *__handle, size_t __bytes,
            const CUmemAllocationProp *__properties, unsigned long long __flags);
__HEDDLE_CU(cuMemRelease, CUmemGenericAllocationHandle __handle);
__HEDDLE_CU(cuMemMap, CUdeviceptr __address, size_t __bytes, size_t __offset,
            CUmemGenericAllocationHandle __handle, unsigned long long __flags);
__HEDDLE_CU(cuMemUnmap, CUdeviceptr __address, size_t __bytes);
__HEDDLE_CU(cuMemSetAccess, CUdeviceptr __address, size_t __bytes, const CUmemAccessDesc *__access,
            size_t __count);
__HEDDLE_CU(cuMemGetAccess, unsigned long long *__flags, const CUmemLocation *__location,
            CUdeviceptr __address);
__HEDDLE_CU(cuMemRetainAllocationHandle, CUmemGenericAllocationHandle *__handle, void *__address);
__HEDDLE_CU(cuMemGetAllocationPropertiesFromHandle, CUmemAllocationProp *__properties,
            CUmemGenericAllocationHandle __handle);
__HEDDLE_CU(cuMemExportToShareableHandle, void *__shareable, CUmemGenericAllocationHandle __handle,
            CUmemAllocationHandleType __type, unsigned long long __flags);
__HEDDLE_CU(cuMemImportFromShareableHandle, CUmemGenericAllocationHandle *__handle,
            void *__shareable, CUmemAllocationHandleType __type);

/* Stream-ordered pools */
__HEDDLE_CU_STREAM(cuMemAllocAsync, CUdeviceptr *__address, size_t __bytes, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemAllocFromPoolAsync, CUdeviceptr *__address, size_t __bytes,
                   CUmemoryPool __pool, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemFreeAsync, CUdeviceptr __address, CUstream __stream);
__HEDDLE_CU(cuMemPoolCreate, CUmemoryPool *__pool, const CUmemPoolProps *__properties);
__HEDDLE_CU(cuMemPoolDestroy, CUmemoryPool __pool);
__HEDDLE_CU(cuMemPoolTrimTo, CUmemoryPool __pool, size_t __keep_bytes);
__HEDDLE_CU(cuMemPoolGetAttribute, CUmemoryPool __pool, CUmemPool_attribute __which,
            void *__value);
__HEDDLE_CU(cuMemPoolSetAttribute, CUmemoryPool __pool, CUmemPool_attribute __which,
            void *__value);
__HEDDLE_CU(cuMemPoolGetAccess, CUmemAccess_flags *__flags, CUmemoryPool __pool,
            CUmemLocation *__location);
__HEDDLE_CU(cuMemPoolSetAccess, CUmemoryPool __pool, const CUmemAccessDesc *__access,
            size_t __count);
__HEDDLE_CU(cuDeviceGetDefaultMemPool, CUmemoryPool *__pool, CUdevice __device);
__HEDDLE_CU(cuDeviceGetMemPool, CUmemoryPool *__pool, CUdevice __device);
__HEDDLE_CU(cuDeviceSetMemPool, CUdevice __device, CUmemoryPool __pool);
__HEDDLE_CU(cuMemGetDefaultMemPool, CUmemoryPool *__pool, CUmemLocation *__location,
            CUmemAllocationType __type);
__HEDDLE_CU(cuMemGetMemPool, CUmemoryPool *__pool, CUmemLocation *__location,
            CUmemAllocationType __type);
__HEDDLE_CU(cuMemSetMemPool, CUmemLocation *__location, CUmemAllocationType __type,
            CUmemoryPool __pool);

/* Copies and fills */
__HEDDLE_CU_STREAM(cuMemcpy, CUdeviceptr __to, CUdeviceptr __from, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpyAsync, CUdeviceptr __to, CUdeviceptr __from, size_t __bytes,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpyHtoD, CUdeviceptr __to, const void *__from, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpyHtoDAsync, CUdeviceptr __to, const void *__from, size_t __bytes,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpyDtoH, void *__to, CUdeviceptr __from, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpyDtoHAsync, void *__to, CUdeviceptr __from, size_t __bytes,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpyDtoD, CUdeviceptr __to, CUdeviceptr __from, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpyDtoDAsync, CUdeviceptr __to, CUdeviceptr __from, size_t __bytes,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpyPeer, CUdeviceptr __to, CUcontext __to_context, CUdeviceptr __from,
                   CUcontext __from_context, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpyPeerAsync, CUdeviceptr __to, CUcontext __to_context, CUdeviceptr __from,
                   CUcontext __from_context, size_t __bytes, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpyHtoA, CUarray __to, size_t __offset, const void *__from, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpyHtoAAsync, CUarray __to, size_t __offset, const void *__from,
                   size_t __bytes, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpyAtoH, void *__to, CUarray __from, size_t __offset, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpyAtoHAsync, void *__to, CUarray __from, size_t __offset, size_t __bytes,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpyDtoA, CUarray __to, size_t __offset, CUdeviceptr __from, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpyAtoD, CUdeviceptr __to, CUarray __from, size_t __offset, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpyAtoA, CUarray __to, size_t __to_offset, CUarray __from,
                   size_t __from_offset, size_t __bytes);
__HEDDLE_CU_STREAM(cuMemcpy2DUnaligned, const CUDA_MEMCPY2D *__copy);
__HEDDLE_CU_STREAM(cuMemcpy2D, const CUDA_MEMCPY2D *__copy);
__HEDDLE_CU_STREAM(cuMemcpy2DAsync, const CUDA_MEMCPY2D *__copy, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpy3D, const CUDA_MEMCPY3D *__copy);
__HEDDLE_CU_STREAM(cuMemcpy3DAsync, const CUDA_MEMCPY3D *__copy, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpy3DPeer, const CUDA_MEMCPY3D_PEER *__copy);
__HEDDLE_CU_STREAM(cuMemcpy3DPeerAsync, const CUDA_MEMCPY3D_PEER *__copy, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemsetD8, CUdeviceptr __to, unsigned char __value, size_t __count);
__HEDDLE_CU_STREAM(cuMemsetD8Async, CUdeviceptr __to, unsigned char __value, size_t __count,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuMemsetD16, CUdeviceptr __to, unsigned short __value, size_t __count);
__HEDDLE_CU_STREAM(cuMemsetD16Async, CUdeviceptr __to, unsigned short __value, size_t __count,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuMemsetD32, CUdeviceptr __to, unsigned __value, size_t __count);
__HEDDLE_CU_STREAM(cuMemsetD32Async, CUdeviceptr __to, unsigned __value, size_t __count,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuMemsetD2D8, CUdeviceptr __to, size_t __pitch, unsigned char __value,
                   size_t __width, size_t __height);
__HEDDLE_CU_STREAM(cuMemsetD2D8Async, CUdeviceptr __to, size_t __pitch, unsigned char __value,
                   size_t __width, size_t __height, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemsetD2D16, CUdeviceptr __to, size_t __pitch, unsigned short __value,
                   size_t __width, size_t __height);
__HEDDLE_CU_STREAM(cuMemsetD2D16Async, CUdeviceptr __to, size_t __pitch, unsigned short __value,
                   size_t __width, size_t __height, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemsetD2D32, CUdeviceptr __to, size_t __pitch, unsigned __value,
                   size_t __width, size_t __height);
__HEDDLE_CU_STREAM(cuMemsetD2D32Async, CUdeviceptr __to, size_t __pitch, unsigned __value,
                   size_t __width, size_t __height, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpyBatchAsync, CUdeviceptr *__to, CUdeviceptr *__from, size_t *__sizes,
                   size_t __count, CUmemcpyAttributes *__attributes, size_t *__first_copies,
                   size_t __attribute_count, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemcpy3DBatchAsync, size_t __count, CUDA_MEMCPY3D_BATCH_OP *__op_list,
                   unsigned long long __flags, CUstream __stream);
__HEDDLE_CU_STREAM(cuMemBatchDecompressAsync, CUmemDecompressParams *__params, size_t __count,
                   unsigned __flags, size_t *__error_index, CUstream __stream);

/* Streams and events */
__HEDDLE_CU(cuStreamCreate, CUstream *__stream, unsigned __flags);
__HEDDLE_CU(cuStreamCreateWithPriority, CUstream *__stream, unsigned __flags, int __priority);
__HEDDLE_CU(cuStreamDestroy, CUstream __stream);
__HEDDLE_CU_STREAM(cuStreamGetFlags, CUstream __stream, unsigned *__flags);
__HEDDLE_CU_STREAM(cuStreamGetPriority, CUstream __stream, int *__priority);
__HEDDLE_CU_STREAM(cuStreamGetId, CUstream __stream, unsigned long long *__id);
__HEDDLE_CU_STREAM(cuStreamGetCtx, CUstream __stream, CUcontext *__context);
__HEDDLE_CU_STREAM(cuStreamGetDevice, CUstream __stream, CUdevice *__device);
__HEDDLE_CU_STREAM(cuStreamGetAttribute, CUstream __stream, CUstreamAttrID __which,
                   CUstreamAttrValue *__value);
__HEDDLE_CU_STREAM(cuStreamSetAttribute, CUstream __stream, CUstreamAttrID __which,
                   const CUstreamAttrValue *__value);
__HEDDLE_CU_STREAM(cuStreamCopyAttributes, CUstream __to, CUstream __from);
__HEDDLE_CU_STREAM(cuStreamQuery, CUstream __stream);
__HEDDLE_CU_STREAM(cuStreamSynchronize, CUstream __stream);
__HEDDLE_CU_STREAM(cuStreamWaitEvent, CUstream __stream, CUevent __event, unsigned __flags);
__HEDDLE_CU_STREAM(cuStreamAddCallback, CUstream __stream, CUstreamCallback __callback,
                   void *__data, unsigned __flags);
__HEDDLE_CU_STREAM(cuStreamAttachMemAsync, CUstream __stream, CUdeviceptr __address, size_t __bytes,
                   unsigned __flags);
__HEDDLE_CU_STREAM(cuStreamWaitValue32, CUstream __stream, CUdeviceptr __address,
                   cuuint32_t __value, unsigned __flags);
__HEDDLE_CU_STREAM(cuStreamWaitValue64, CUstream __stream, CUdeviceptr __address,
                   cuuint64_t __value, unsigned __flags);
__HEDDLE_CU_STREAM(cuStreamWriteValue32, CUstream __stream, CUdeviceptr __address,
                   cuuint32_t __value, unsigned __flags);
__HEDDLE_CU_STREAM(cuStreamWriteValue64, CUstream __stream, CUdeviceptr __address,
                   cuuint64_t __value, unsigned __flags);
__HEDDLE_CU(cuEventCreate, CUevent *__event, unsigned __flags);
__HEDDLE_CU(cuEventDestroy, CUevent __event);
__HEDDLE_CU_STREAM(cuEventRecord, CUevent __event, CUstream __stream);
__HEDDLE_CU_STREAM(cuEventRecordWithFlags, CUevent __event, CUstream __stream, unsigned __flags);
__HEDDLE_CU(cuEventQuery, CUevent __event);
__HEDDLE_CU(cuEventSynchronize, CUevent __event);
__HEDDLE_CU(cuEventElapsedTime, float *__milliseconds, CUevent __start, CUevent __end);
__HEDDLE_CU_STREAM(cuStreamBatchMemOp, CUstream __stream, unsigned __count,
                   CUstreamBatchMemOpParams *__params, unsigned __flags);
__HEDDLE_CU_STREAM(cuStreamGetCtx_v2, CUstream __stream, CUcontext *__context, CUgreenCtx *__green);

/* Functions and launches */
__HEDDLE_CU(cuFuncGetAttribute, int *__value, CUfunction_attribute __which,
            CUfunction __function);
__HEDDLE_CU(cuFuncSetAttribute, CUfunction __function, CUfunction_attribute __which,
            int __value);
__HEDDLE_CU(cuFuncSetCacheConfig, CUfunction __function, CUfunc_cache __config);
__HEDDLE_CU(cuFuncSetSharedMemConfig, CUfunction __function, CUsharedconfig __config);
__HEDDLE_CU(cuFuncGetModule, CUmodule *__module, CUfunction __function);
__HEDDLE_CU(cuFuncGetName, const char **__name, CUfunction __function);
__HEDDLE_CU(cuFuncGetParamInfo, CUfunction __function, size_t __index, size_t *__offset,
            size_t *__bytes);
__HEDDLE_CU_STREAM(cuLaunchKernel, CUfunction __function, unsigned __grid_x, unsigned __grid_y,
                   unsigned __grid_z, unsigned __block_x, unsigned __block_y, unsigned __block_z,
                   unsigned __shared_bytes, CUstream __stream, void **__arguments, void **__extra);
__HEDDLE_CU_STREAM(cuLaunchKernelEx, const CUlaunchConfig *__config, CUfunction __function,
                   void **__arguments, void **__extra);
__HEDDLE_CU_STREAM(cuLaunchCooperativeKernel, CUfunction __function, unsigned __grid_x,
                   unsigned __grid_y, unsigned __grid_z, unsigned __block_x, unsigned __block_y,
                   unsigned __block_z, unsigned __shared_bytes, CUstream __stream,
                   void **__arguments);
__HEDDLE_CU_STREAM(cuLaunchHostFunc, CUstream __stream, CUhostFn __function, void *__data);
__HEDDLE_CU(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *__blocks, CUfunction __function,
            int __threads, size_t __shared_bytes);
__HEDDLE_CU(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *__blocks,
            CUfunction __function, int __threads, size_t __shared_bytes, unsigned __flags);
__HEDDLE_CU(cuOccupancyMaxPotentialBlockSize, int *__blocks, int *__threads, CUfunction __function,
            CUoccupancyB2DSize __shared_for, size_t __shared_bytes, int __thread_limit);
__HEDDLE_CU(cuOccupancyMaxPotentialBlockSizeWithFlags, int *__blocks, int *__threads,
            CUfunction __function, CUoccupancyB2DSize __shared_for, size_t __shared_bytes,
            int __thread_limit, unsigned __flags);
__HEDDLE_CU(cuOccupancyAvailableDynamicSMemPerBlock, size_t *__shared_bytes, CUfunction __function,
            int __blocks, int __threads);
__HEDDLE_CU(cuFuncIsLoaded, CUfunctionLoadingState *__state, CUfunction __function);
__HEDDLE_CU(cuFuncLoad, CUfunction __function);
__HEDDLE_CU(cuLaunchCooperativeKernelMultiDevice, CUDA_LAUNCH_PARAMS *__launch_params_list,
            unsigned __count, unsigned __flags);
__HEDDLE_CU(cuOccupancyMaxPotentialClusterSize, int *__cluster_size, CUfunction __function,
            const CUlaunchConfig *__config);
__HEDDLE_CU(cuOccupancyMaxActiveClusters, int *__count, CUfunction __function,
            const CUlaunchConfig *__config);

/* Launches set up a piece at a time, as before CUDA 4 */
__HEDDLE_CU(cuFuncSetBlockShape, CUfunction __function, int __x, int __y, int __z);
__HEDDLE_CU(cuFuncSetSharedSize, CUfunction __function, unsigned __bytes);
__HEDDLE_CU(cuParamSetSize, CUfunction __function, unsigned __bytes);
__HEDDLE_CU(cuParamSeti, CUfunction __function, int __offset, unsigned __value);
__HEDDLE_CU(cuParamSetf, CUfunction __function, int __offset, float __value);
__HEDDLE_CU(cuParamSetv, CUfunction __function, int __offset, void *__value, unsigned __bytes);
__HEDDLE_CU(cuLaunch, CUfunction __function);
__HEDDLE_CU(cuLaunchGrid, CUfunction __function, int __width, int __height);
__HEDDLE_CU(cuLaunchGridAsync, CUfunction __function, int __width, int __height, CUstream __stream);

/* Arrays, textures and surfaces */
__HEDDLE_CU(cuArrayCreate, CUarray *__array, const CUDA_ARRAY_DESCRIPTOR *__descriptor);
__HEDDLE_CU(cuArrayGetDescriptor, CUDA_ARRAY_DESCRIPTOR *__descriptor, CUarray __array);
__HEDDLE_CU(cuArray3DCreate, CUarray *__array, const CUDA_ARRAY3D_DESCRIPTOR *__descriptor);
__HEDDLE_CU(cuArray3DGetDescriptor, CUDA_ARRAY3D_DESCRIPTOR *__descriptor, CUarray __array);
__HEDDLE_CU(cuArrayDestroy, CUarray __array);
__HEDDLE_CU(cuMipmappedArrayCreate, CUmipmappedArray *__mipmap,
            const CUDA_ARRAY3D_DESCRIPTOR *__descriptor, unsigned __levels);
__HEDDLE_CU(cuMipmappedArrayGetLevel, CUarray *__array, CUmipmappedArray __mipmap,
            unsigned __level);
__HEDDLE_CU(cuMipmappedArrayDestroy, CUmipmappedArray __mipmap);
__HEDDLE_CU(cuTexObjectCreate, CUtexObject *__texture, const CUDA_RESOURCE_DESC *__resource,
            const CUDA_TEXTURE_DESC *__sampling, const CUDA_RESOURCE_VIEW_DESC *__view);
__HEDDLE_CU(cuTexObjectDestroy, CUtexObject __texture);
__HEDDLE_CU(cuTexObjectGetResourceDesc, CUDA_RESOURCE_DESC *__resource, CUtexObject __texture);
__HEDDLE_CU(cuTexObjectGetTextureDesc, CUDA_TEXTURE_DESC *__sampling, CUtexObject __texture);
__HEDDLE_CU(cuTexObjectGetResourceViewDesc, CUDA_RESOURCE_VIEW_DESC *__view, CUtexObject __texture);
__HEDDLE_CU(cuSurfObjectCreate, CUsurfObject *__surface, const CUDA_RESOURCE_DESC *__resource);
__HEDDLE_CU(cuSurfObjectDestroy, CUsurfObject __surface);
__HEDDLE_CU(cuSurfObjectGetResourceDesc, CUDA_RESOURCE_DESC *__resource, CUsurfObject __surface);
__HEDDLE_CU(cuArrayGetSparseProperties, CUDA_ARRAY_SPARSE_PROPERTIES *__sparse_properties,
            CUarray __array);
__HEDDLE_CU(cuMipmappedArrayGetSparseProperties, CUDA_ARRAY_SPARSE_PROPERTIES *__sparse_properties,
            CUmipmappedArray __mipmap);
__HEDDLE_CU(cuArrayGetMemoryRequirements, CUDA_ARRAY_MEMORY_REQUIREMENTS *__memory_requirements,
            CUarray __array, CUdevice __device);
__HEDDLE_CU(cuMipmappedArrayGetMemoryRequirements,
            CUDA_ARRAY_MEMORY_REQUIREMENTS *__memory_requirements, CUmipmappedArray __mipmap,
            CUdevice __device);
__HEDDLE_CU(cuArrayGetPlane, CUarray *__plane, CUarray __array, unsigned __plane_idx);
__HEDDLE_CU_STREAM(cuMemMapArrayAsync, CUarrayMapInfo *__map_info_list, unsigned __count,
                   CUstream __stream);

/* Texture and surface references */
__HEDDLE_CU(cuModuleGetTexRef, CUtexref *__reference, CUmodule __module, const char *__name);
__HEDDLE_CU(cuModuleGetSurfRef, CUsurfref *__reference, CUmodule __module, const char *__name);
__HEDDLE_CU(cuTexRefCreate, CUtexref *__reference);
__HEDDLE_CU(cuTexRefDestroy, CUtexref __reference);
__HEDDLE_CU(cuTexRefSetArray, CUtexref __reference, CUarray __array, unsigned __flags);
__HEDDLE_CU(cuTexRefSetAddress, size_t *__offset, CUtexref __reference, CUdeviceptr __address,
            size_t __bytes);
__HEDDLE_CU(cuTexRefSetAddress2D, CUtexref __reference, const CUDA_ARRAY_DESCRIPTOR *__descriptor,
            CUdeviceptr __address, size_t __pitch);
__HEDDLE_CU(cuTexRefSetFormat, CUtexref __reference, CUarray_format __format, int __channels);
__HEDDLE_CU(cuTexRefSetAddressMode, CUtexref __reference, int __dimension, CUaddress_mode __mode);
__HEDDLE_CU(cuTexRefSetFilterMode, CUtexref __reference, CUfilter_mode __mode);
__HEDDLE_CU(cuTexRefSetFlags, CUtexref __reference, unsigned __flags);
__HEDDLE_CU(cuTexRefGetArray, CUarray *__array, CUtexref __reference);
__HEDDLE_CU(cuTexRefGetAddress, CUdeviceptr *__address, CUtexref __reference);
__HEDDLE_CU(cuTexRefGetFormat, CUarray_format *__format, int *__channels, CUtexref __reference);
__HEDDLE_CU(cuTexRefGetAddressMode, CUaddress_mode *__mode, CUtexref __reference, int __dimension);
__HEDDLE_CU(cuTexRefGetFilterMode, CUfilter_mode *__mode, CUtexref __reference);
__HEDDLE_CU(cuTexRefGetFlags, unsigned *__flags, CUtexref __reference);
__HEDDLE_CU(cuSurfRefSetArray, CUsurfref __reference, CUarray __array, unsigned __flags);
__HEDDLE_CU(cuSurfRefGetArray, CUarray *__array, CUsurfref __reference);
__HEDDLE_CU(cuParamSetTexRef, CUfunction __function, int __unit, CUtexref __reference);
__HEDDLE_CU(cuTexRefSetMipmappedArray, CUtexref __reference, CUmipmappedArray __mipmap,
            unsigned __flags);
__HEDDLE_CU(cuTexRefSetMipmapFilterMode, CUtexref __reference, CUfilter_mode __mode);
__HEDDLE_CU(cuTexRefSetMipmapLevelBias, CUtexref __reference, float __bias);
__HEDDLE_CU(cuTexRefSetMipmapLevelClamp, CUtexref __reference, float __lowest, float __highest);
__HEDDLE_CU(cuTexRefSetMaxAnisotropy, CUtexref __reference, unsigned __anisotropy);
__HEDDLE_CU(cuTexRefSetBorderColor, CUtexref __reference, float *__border_color);
__HEDDLE_CU(cuTexRefGetMipmappedArray, CUmipmappedArray *__mipmap, CUtexref __reference);
__HEDDLE_CU(cuTexRefGetMipmapFilterMode, CUfilter_mode *__mode, CUtexref __reference);
__HEDDLE_CU(cuTexRefGetMipmapLevelBias, float *__bias, CUtexref __reference);
__HEDDLE_CU(cuTexRefGetMipmapLevelClamp, float *__lowest, float *__highest, CUtexref __reference);
__HEDDLE_CU(cuTexRefGetMaxAnisotropy, int *__anisotropy, CUtexref __reference);
__HEDDLE_CU(cuTexRefGetBorderColor, float *__border_color, CUtexref __reference);

/* Sharing between processes */
__HEDDLE_CU(cuIpcGetMemHandle, CUipcMemHandle *__handle, CUdeviceptr __address);
__HEDDLE_CU(cuIpcOpenMemHandle, CUdeviceptr *__address, CUipcMemHandle __handle, unsigned __flags);
__HEDDLE_CU(cuIpcCloseMemHandle, CUdeviceptr __address);
__HEDDLE_CU(cuIpcGetEventHandle, CUipcEventHandle *__handle, CUevent __event);
__HEDDLE_CU(cuIpcOpenEventHandle, CUevent *__event, CUipcEventHandle __handle);
__HEDDLE_CU(cuMemPoolExportToShareableHandle, void *__handle, CUmemoryPool __pool,
            CUmemAllocationHandleType __handle_type, unsigned long long __flags);
__HEDDLE_CU(cuMemPoolImportFromShareableHandle, CUmemoryPool *__pool, void *__handle,
            CUmemAllocationHandleType __handle_type, unsigned long long __flags);
__HEDDLE_CU(cuMemPoolExportPointer, CUmemPoolPtrExportData *__share_data, CUdeviceptr __address);
__HEDDLE_CU(cuMemPoolImportPointer, CUdeviceptr *__address, CUmemoryPool __pool,
            CUmemPoolPtrExportData *__share_data);

/* Tensor maps */
__HEDDLE_CU(cuTensorMapEncodeTiled, CUtensorMap *__map, CUtensorMapDataType __type,
            cuuint32_t __rank, void *__address, const cuuint64_t *__extents,
            const cuuint64_t *__strides, const cuuint32_t *__box,
            const cuuint32_t *__element_strides, CUtensorMapInterleave __interleave,
            CUtensorMapSwizzle __swizzle, CUtensorMapL2promotion __promotion,
            CUtensorMapFloatOOBfill __fill);
__HEDDLE_CU(cuTensorMapEncodeIm2col, CUtensorMap *__map, CUtensorMapDataType __type,
            cuuint32_t __rank, void *__address, const cuuint64_t *__extents,
            const cuuint64_t *__strides, const int *__lower_corner, const int *__upper_corner,
            cuuint32_t __channels, cuuint32_t __pixels, const cuuint32_t *__element_strides,
            CUtensorMapInterleave __interleave, CUtensorMapSwizzle __swizzle,
            CUtensorMapL2promotion __promotion, CUtensorMapFloatOOBfill __fill);
__HEDDLE_CU(cuTensorMapEncodeIm2colWide, CUtensorMap *__map, CUtensorMapDataType __type,
            cuuint32_t __rank, void *__address, const cuuint64_t *__extents,
            const cuuint64_t *__strides, int __lower_corner, int __upper_corner,
            cuuint32_t __channels, cuuint32_t __pixels, const cuuint32_t *__element_strides,
            CUtensorMapInterleave __interleave, CUtensorMapIm2ColWideMode __mode,
            CUtensorMapSwizzle __swizzle, CUtensorMapL2promotion __promotion,
            CUtensorMapFloatOOBfill __fill);
__HEDDLE_CU(cuTensorMapReplaceAddress, CUtensorMap *__map, void *__address);

#endif
