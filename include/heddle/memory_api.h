/* Allocating, copying and filling memory. Part of cuda_runtime_api.h. */
#ifndef HEDDLE_MEMORY_API_H
#define HEDDLE_MEMORY_API_H

/* Allocation */

__HEDDLE_ALSO_DEVICE cudaError_t cudaMalloc(void **devPtr, size_t size);
cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height);
cudaError_t cudaMalloc3D(cudaPitchedPtr *pitchedDevPtr, cudaExtent extent);
cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned int flags __dv(cudaMemAttachGlobal));
__HEDDLE_ALSO_DEVICE cudaError_t cudaFree(void *devPtr);
cudaError_t cudaMallocHost(void **ptr, size_t size);
cudaError_t cudaHostAlloc(void **ptr, size_t size, unsigned int flags);
cudaError_t cudaFreeHost(void *ptr);
cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned int flags);
cudaError_t cudaHostUnregister(void *ptr);
cudaError_t cudaHostGetDevicePointer(void **devPtr, void *ptr, unsigned int flags);
cudaError_t cudaHostGetFlags(unsigned int *flags, void *ptr);
cudaError_t cudaMemGetInfo(size_t *free, size_t *total);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *ptr);
cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol);
cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol);

/* Managed memory */

cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, cudaMemLocation location, unsigned int flags,
                                 cudaStream_t stream __dv(0)) __HEDDLE_PTSZ(cudaMemPrefetchAsync);
cudaError_t cudaMemAdvise(const void *devPtr, size_t count, cudaMemoryAdvise advice, cudaMemLocation location);
cudaError_t cudaMemRangeGetAttribute(void *data, size_t dataSize, cudaMemRangeAttribute attribute, const void *devPtr,
                                     size_t count);
cudaError_t cudaMemRangeGetAttributes(void **data, size_t *dataSizes, cudaMemRangeAttribute *attributes,
                                      size_t numAttributes, const void *devPtr, size_t count);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length __dv(0),
                                     unsigned int flags __dv(cudaMemAttachSingle))
    __HEDDLE_PTSZ(cudaStreamAttachMemAsync);

/* Allocation in stream order */

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream) __HEDDLE_PTSZ(cudaMallocAsync);
cudaError_t cudaMallocFromPoolAsync(void **devPtr, size_t size, cudaMemPool_t memPool, cudaStream_t stream)
    __HEDDLE_PTSZ(cudaMallocFromPoolAsync);
cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t stream) __HEDDLE_PTSZ(cudaFreeAsync);
cudaError_t cudaMemPoolCreate(cudaMemPool_t *memPool, const cudaMemPoolProps *poolProps);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void *value);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void *value);
cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t memPool, cudaMemLocation *location);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const cudaMemAccessDesc *descList, size_t count);
cudaError_t cudaMemPoolExportToShareableHandle(void *handle, cudaMemPool_t memPool, cudaMemAllocationHandleType type,
                                               unsigned int flags);
cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *memPool, void *handle, cudaMemAllocationHandleType type,
                                                 unsigned int flags);
cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *data, void *ptr);
cudaError_t cudaMemPoolImportPointer(void **ptr, cudaMemPool_t memPool, cudaMemPoolPtrExportData *data);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device);
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool);

/* Copies */

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, cudaMemcpyKind kind) __HEDDLE_PTSZ(cudaMemcpy);
__HEDDLE_ALSO_DEVICE
cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, cudaMemcpyKind kind, cudaStream_t stream __dv(0))
    __HEDDLE_PTSZ(cudaMemcpyAsync);
cudaError_t cudaMemcpyBatchAsync(void *const *dsts, const void *const *srcs, const size_t *sizes, size_t count,
                                 cudaMemcpyAttributes *attrs, size_t *attrsIdxs, size_t numAttrs, cudaStream_t stream)
    __HEDDLE_PTSZ(cudaMemcpyBatchAsync);
cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
    __HEDDLE_PTSZ(cudaMemcpyPeer);
cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice, size_t count,
                                cudaStream_t stream __dv(0)) __HEDDLE_PTSZ(cudaMemcpyPeerAsync);
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset __dv(0),
                               cudaMemcpyKind kind __dv(cudaMemcpyHostToDevice)) __HEDDLE_PTSZ(cudaMemcpyToSymbol);
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream __dv(0))
    __HEDDLE_PTSZ(cudaMemcpyToSymbolAsync);
cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset __dv(0),
                                 cudaMemcpyKind kind __dv(cudaMemcpyDeviceToHost)) __HEDDLE_PTSZ(cudaMemcpyFromSymbol);
cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream __dv(0)) __HEDDLE_PTSZ(cudaMemcpyFromSymbolAsync);
cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                         cudaMemcpyKind kind) __HEDDLE_PTSZ(cudaMemcpy2D);
__HEDDLE_ALSO_DEVICE
cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream __dv(0)) __HEDDLE_PTSZ(cudaMemcpy2DAsync);
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *params) __HEDDLE_PTSZ(cudaMemcpy3D);
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *params, cudaStream_t stream __dv(0))
    __HEDDLE_PTSZ(cudaMemcpy3DAsync);
cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *params) __HEDDLE_PTSZ(cudaMemcpy3DPeer);
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *params, cudaStream_t stream __dv(0))
    __HEDDLE_PTSZ(cudaMemcpy3DPeerAsync);

/* Fills */

cudaError_t cudaMemset(void *devPtr, int value, size_t count) __HEDDLE_PTSZ(cudaMemset);
__HEDDLE_ALSO_DEVICE
cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream __dv(0))
    __HEDDLE_PTSZ(cudaMemsetAsync);
cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height)
    __HEDDLE_PTSZ(cudaMemset2D);
__HEDDLE_ALSO_DEVICE
cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream __dv(0)) __HEDDLE_PTSZ(cudaMemset2DAsync);
cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) __HEDDLE_PTSZ(cudaMemset3D);
cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent, cudaStream_t stream __dv(0))
    __HEDDLE_PTSZ(cudaMemset3DAsync);

#endif
