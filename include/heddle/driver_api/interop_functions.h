/* Memory and semaphores of other APIs and devices. Part of <cuda.h>. */
#ifndef HEDDLE_DRIVER_API_INTEROP_FUNCTIONS_H
#define HEDDLE_DRIVER_API_INTEROP_FUNCTIONS_H

__HEDDLE_CU(cuDeviceGetNvSciSyncAttributes, void *__nv_sci_sync_attr_list, CUdevice __device,
            int __flags);
__HEDDLE_CU(cuFlushGPUDirectRDMAWrites, CUflushGPUDirectRDMAWritesTarget __target,
            CUflushGPUDirectRDMAWritesScope __scope);
__HEDDLE_CU(cuMemGetHandleForAddressRange, void *__handle, CUdeviceptr __address, size_t __size,
            CUmemRangeHandleType __handle_type, unsigned long long __flags);
__HEDDLE_CU(cuMulticastCreate, CUmemGenericAllocationHandle *__group,
            const CUmulticastObjectProp *__properties);
__HEDDLE_CU(cuMulticastAddDevice, CUmemGenericAllocationHandle __group, CUdevice __device);
__HEDDLE_CU(cuMulticastBindMem, CUmemGenericAllocationHandle __group, size_t __group_offset,
            CUmemGenericAllocationHandle __memory, size_t __offset, size_t __size,
            unsigned long long __flags);
__HEDDLE_CU(cuMulticastBindAddr, CUmemGenericAllocationHandle __group, size_t __group_offset,
            CUdeviceptr __address, size_t __size, unsigned long long __flags);
__HEDDLE_CU(cuMulticastUnbind, CUmemGenericAllocationHandle __group, CUdevice __device,
            size_t __group_offset, size_t __size);
__HEDDLE_CU(cuMulticastGetGranularity, size_t *__granularity,
            const CUmulticastObjectProp *__properties, CUmulticastGranularity_flags __option);
__HEDDLE_CU(cuImportExternalMemory, CUexternalMemory *__memory,
            const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *__mem_handle_desc);
__HEDDLE_CU(cuExternalMemoryGetMappedBuffer, CUdeviceptr *__address, CUexternalMemory __memory,
            const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *__buffer_desc);
__HEDDLE_CU(cuExternalMemoryGetMappedMipmappedArray, CUmipmappedArray *__mipmap,
            CUexternalMemory __memory,
            const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *__mipmap_desc);
__HEDDLE_CU(cuDestroyExternalMemory, CUexternalMemory __memory);
__HEDDLE_CU(cuImportExternalSemaphore, CUexternalSemaphore *__semaphore,
            const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *__sem_handle_desc);
__HEDDLE_CU(cuDestroyExternalSemaphore, CUexternalSemaphore __semaphore);
__HEDDLE_CU(cuGraphicsUnregisterResource, CUgraphicsResource __resource);
__HEDDLE_CU(cuGraphicsSubResourceGetMappedArray, CUarray *__array, CUgraphicsResource __resource,
            unsigned __array_index, unsigned __mip_level);
__HEDDLE_CU(cuGraphicsResourceGetMappedMipmappedArray, CUmipmappedArray *__mipmap,
            CUgraphicsResource __resource);
__HEDDLE_CU(cuGraphicsResourceGetMappedPointer, CUdeviceptr *__address, size_t *__size,
            CUgraphicsResource __resource);
__HEDDLE_CU(cuGraphicsResourceSetMapFlags, CUgraphicsResource __resource, unsigned __flags);
__HEDDLE_CU_STREAM(cuGraphicsMapResources, unsigned __count, CUgraphicsResource *__resource,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuGraphicsUnmapResources, unsigned __count, CUgraphicsResource *__resource,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuSignalExternalSemaphoresAsync, const CUexternalSemaphore *__semaphore,
                   const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *__params, unsigned __count,
                   CUstream __stream);
__HEDDLE_CU_STREAM(cuWaitExternalSemaphoresAsync, const CUexternalSemaphore *__semaphore,
                   const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *__params, unsigned __count,
                   CUstream __stream);

#endif
