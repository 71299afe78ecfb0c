/* The CUDA runtime API with its C++ conveniences: typed pointers, symbols by name, kernels as functions. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "builtin_types.h"
#include "channel_descriptor.h"
#include "cuda_device_runtime_api.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "surface_indirect_functions.h"
#include "texture_indirect_functions.h"
#include "vector_functions.h"

#ifdef __cplusplus
extern "C++" {

/* Pointers of any type */

template <class _T>
__HEDDLE_ALSO_DEVICE __HEDDLE_HOST_WRAPPER cudaError_t cudaMalloc(_T **__ptr, size_t __size)
{
    return ::cudaMalloc((void **)(void *)__ptr, __size);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMallocPitch(_T **__ptr, size_t *__pitch, size_t __width, size_t __height)
{
    return ::cudaMallocPitch((void **)(void *)__ptr, __pitch, __width, __height);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMallocManaged(_T **__ptr, size_t __size,
                                                    unsigned int __flags = cudaMemAttachGlobal)
{
    return ::cudaMallocManaged((void **)(void *)__ptr, __size, __flags);
}

__HEDDLE_HOST_WRAPPER cudaError_t cudaMallocHost(void **__ptr, size_t __size, unsigned int __flags)
{
    return ::cudaHostAlloc(__ptr, __size, __flags);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMallocHost(_T **__ptr, size_t __size, unsigned int __flags = 0)
{
    return ::cudaHostAlloc((void **)(void *)__ptr, __size, __flags);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaHostAlloc(_T **__ptr, size_t __size, unsigned int __flags)
{
    return ::cudaHostAlloc((void **)(void *)__ptr, __size, __flags);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaHostGetDevicePointer(_T **__ptr, void *__host, unsigned int __flags)
{
    return ::cudaHostGetDevicePointer((void **)(void *)__ptr, __host, __flags);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMallocAsync(_T **__ptr, size_t __size, cudaStream_t __stream)
{
    return ::cudaMallocAsync((void **)(void *)__ptr, __size, __stream);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMallocAsync(_T **__ptr, size_t __size, cudaMemPool_t __pool,
                                                  cudaStream_t __stream)
{
    return ::cudaMallocFromPoolAsync((void **)(void *)__ptr, __size, __pool, __stream);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMallocFromPoolAsync(_T **__ptr, size_t __size, cudaMemPool_t __pool,
                                                          cudaStream_t __stream)
{
    return ::cudaMallocFromPoolAsync((void **)(void *)__ptr, __size, __pool, __stream);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaStreamAttachMemAsync(cudaStream_t __stream, _T *__ptr, size_t __length = 0,
                                                           unsigned int __flags = cudaMemAttachSingle)
{
    return ::cudaStreamAttachMemAsync(__stream, (void *)__ptr, __length, __flags);
}

__HEDDLE_HOST_WRAPPER cudaError_t cudaEventCreate(cudaEvent_t *__event, unsigned int __flags)
{
    return ::cudaEventCreateWithFlags(__event, __flags);
}

/* Device variables by name */

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMemcpyToSymbol(const _T &__symbol, const void *__src, size_t __count,
                                                     size_t __offset = 0,
                                                     cudaMemcpyKind __kind = cudaMemcpyHostToDevice)
{
    return ::cudaMemcpyToSymbol((const void *)&__symbol, __src, __count, __offset, __kind);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMemcpyToSymbolAsync(const _T &__symbol, const void *__src, size_t __count,
                                                          size_t __offset = 0,
                                                          cudaMemcpyKind __kind = cudaMemcpyHostToDevice,
                                                          cudaStream_t __stream = 0)
{
    return ::cudaMemcpyToSymbolAsync((const void *)&__symbol, __src, __count, __offset, __kind, __stream);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMemcpyFromSymbol(void *__dst, const _T &__symbol, size_t __count,
                                                       size_t __offset = 0,
                                                       cudaMemcpyKind __kind = cudaMemcpyDeviceToHost)
{
    return ::cudaMemcpyFromSymbol(__dst, (const void *)&__symbol, __count, __offset, __kind);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaMemcpyFromSymbolAsync(void *__dst, const _T &__symbol, size_t __count,
                                                            size_t __offset = 0,
                                                            cudaMemcpyKind __kind = cudaMemcpyDeviceToHost,
                                                            cudaStream_t __stream = 0)
{
    return ::cudaMemcpyFromSymbolAsync(__dst, (const void *)&__symbol, __count, __offset, __kind, __stream);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaGetSymbolAddress(void **__ptr, const _T &__symbol)
{
    return ::cudaGetSymbolAddress(__ptr, (const void *)&__symbol);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaGetSymbolSize(size_t *__size, const _T &__symbol)
{
    return ::cudaGetSymbolSize(__size, (const void *)&__symbol);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *__node, cudaGraph_t __graph,
                                                                 const cudaGraphNode_t *__after, size_t __numAfter,
                                                                 const _T &__symbol, const void *__src, size_t __count,
                                                                 size_t __offset, cudaMemcpyKind __kind)
{
    return ::cudaGraphAddMemcpyNodeToSymbol(__node, __graph, __after, __numAfter, (const void *)&__symbol, __src,
                                            __count, __offset, __kind);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t
cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t __node,
    const _T &__symbol, const void *__src, size_t __count, size_t __offset, cudaMemcpyKind __kind)
{
    return ::cudaGraphMemcpyNodeSetParamsToSymbol(__node, (const void *)&__symbol, __src,
        __count, __offset, __kind);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t
cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t __node,
    void *__dst, const _T &__symbol, size_t __count, size_t __offset, cudaMemcpyKind __kind)
{
    return ::cudaGraphMemcpyNodeSetParamsFromSymbol(__node, __dst, (const void *)&__symbol,
        __count, __offset, __kind);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t
cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t __exec, cudaGraphNode_t __node,
    const _T &__symbol, const void *__src, size_t __count, size_t __offset, cudaMemcpyKind __kind)
{
    return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(__exec, __node, (const void *)&__symbol, __src,
        __count, __offset, __kind);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t
cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t __exec, cudaGraphNode_t __node,
    void *__dst, const _T &__symbol, size_t __count, size_t __offset, cudaMemcpyKind __kind)
{
    return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(__exec, __node, __dst, (const void *)&__symbol,
        __count, __offset, __kind);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *__node, cudaGraph_t __graph,
                                                                   const cudaGraphNode_t *__after, size_t __numAfter,
                                                                   void *__dst, const _T &__symbol, size_t __count,
                                                                   size_t __offset, cudaMemcpyKind __kind)
{
    return ::cudaGraphAddMemcpyNodeFromSymbol(__node, __graph, __after, __numAfter, __dst, (const void *)&__symbol,
                                              __count, __offset, __kind);
}

/* Kernels as functions */

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaLaunchKernel(_T *__kernel, dim3 __grid, dim3 __block, void **__args,
                                                   size_t __shared = 0, cudaStream_t __stream = 0)
{
    return ::cudaLaunchKernel((const void *)__kernel, __grid, __block, __args, __shared, __stream);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaLaunchCooperativeKernel(_T *__kernel, dim3 __grid, dim3 __block, void **__args,
                                                              size_t __shared = 0, cudaStream_t __stream = 0)
{
    return ::cudaLaunchCooperativeKernel((const void *)__kernel, __grid, __block, __args, __shared, __stream);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *__attributes, _T *__kernel)
{
    return ::cudaFuncGetAttributes(__attributes, (const void *)__kernel);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaFuncSetAttribute(_T *__kernel, cudaFuncAttribute __which, int __value)
{
    return ::cudaFuncSetAttribute((const void *)__kernel, __which, __value);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaFuncSetCacheConfig(_T *__kernel, cudaFuncCache __config)
{
    return ::cudaFuncSetCacheConfig((const void *)__kernel, __config);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaFuncSetSharedMemConfig(_T *__kernel, cudaSharedMemConfig __config)
{
    return ::cudaFuncSetSharedMemConfig((const void *)__kernel, __config);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaFuncGetName(const char **__name, _T *__kernel)
{
    return ::cudaFuncGetName(__name, (const void *)__kernel);
}

namespace __heddle {
template <class _T> struct __same {
    typedef _T __type;
};

template <class... _Params>
static inline cudaError_t __launch_converted(const cudaLaunchConfig_t *__config, const void *__kernel,
                                             typename __same<_Params>::__type... __params)
{
    void *__addresses[] = { (void *)__builtin_addressof(__params)..., 0 };
    return ::cudaLaunchKernelExC(__config, __kernel, __addresses);
}
} // namespace __heddle

template <class... _Params, class... _Args>
__HEDDLE_HOST_WRAPPER cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *__config, void (*__kernel)(_Params...),
                                                     _Args &&...__args)
{
    return __heddle::__launch_converted<_Params...>(__config, (const void *)__kernel, static_cast<_Args &&>(__args)...);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaGetKernel(cudaKernel_t *__handle, _T *__kernel)
{
    return ::cudaGetKernel(__handle, (const void *)__kernel);
}

/* Occupancy */

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaOccupancyMaxPotentialClusterSize(int *__size, _T *__kernel,
                                                                       const cudaLaunchConfig_t *__config)
{
    return ::cudaOccupancyMaxPotentialClusterSize(__size, (const void *)__kernel, __config);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaOccupancyMaxActiveClusters(int *__clusters, _T *__kernel,
                                                                 const cudaLaunchConfig_t *__config)
{
    return ::cudaOccupancyMaxActiveClusters(__clusters, (const void *)__kernel, __config);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *__blocks, _T __kernel,
                                                                                int __blockSize, size_t __shared)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(__blocks, (const void *)__kernel, __blockSize, __shared);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *__blocks, _T __kernel,
                                                                                         int __blockSize,
                                                                                         size_t __shared,
                                                                                         unsigned int __flags)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(__blocks, (const void *)__kernel, __blockSize,
                                                                    __shared, __flags);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *__shared, _T __kernel, int __blocks,
                                                                            int __blockSize)
{
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(__shared, (const void *)__kernel, __blocks, __blockSize);
}

/* Finds the largest block size that keeps the most threads resident, trying multiples of the warp size. */
template <class _SharedOf, class _T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *__minGrid, int *__blockSize,
                                                                                  _T __kernel, _SharedOf __sharedOf,
                                                                                  int __limit = 0,
                                                                                  unsigned int __flags = 0)
{
    if (!__minGrid || !__blockSize)
        return cudaErrorInvalidValue;
    int __device = 0, __processors = 0, __mostThreads = 0;
    cudaFuncAttributes __attributes;
    cudaError_t __status;
    if ((__status = ::cudaGetDevice(&__device)) ||
        (__status = ::cudaDeviceGetAttribute(&__processors, cudaDevAttrMultiProcessorCount, __device)) ||
        (__status = ::cudaFuncGetAttributes(&__attributes, (const void *)__kernel)))
        return __status;
    if (__limit <= 0 || __limit > __attributes.maxThreadsPerBlock)
        __limit = __attributes.maxThreadsPerBlock;
    *__minGrid = *__blockSize = 0;
    for (int __size = __limit, __blocks = 0; __size > 0; __size = (__size - 1) / 32 * 32) {
        if ((__status = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&__blocks, (const void *)__kernel,
                                                                                 __size, __sharedOf(__size), __flags)))
            return __status;
        if (__blocks * __size > __mostThreads) {
            __mostThreads = __blocks * __size;
            *__blockSize = __size;
            *__minGrid = __blocks * __processors;
        }
    }
    return cudaSuccess;
}

template <class _SharedOf, class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *__minGrid, int *__blockSize,
                                                                                 _T __kernel, _SharedOf __sharedOf,
                                                                                 int __limit = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(__minGrid, __blockSize, __kernel, __sharedOf,
                                                                     __limit);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *__minGrid, int *__blockSize,
                                                                              _T __kernel, size_t __shared = 0,
                                                                              int __limit = 0, unsigned int __flags = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(__minGrid, __blockSize, __kernel,
                                                                     [=](int) { return __shared; }, __limit, __flags);
}

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSize(int *__minGrid, int *__blockSize, _T __kernel,
                                                                     size_t __shared = 0, int __limit = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeWithFlags(__minGrid, __blockSize, __kernel, __shared, __limit);
}

#include "heddle/references.h"

/* Objects that graphs keep alive */

template <class _T>
__HEDDLE_HOST_WRAPPER cudaError_t cudaUserObjectCreate(cudaUserObject_t *__object, _T *__owned,
                                                       unsigned int __references, unsigned int __flags)
{
    return ::cudaUserObjectCreate(__object, __owned, [](void *__p) { delete static_cast<_T *>(__p); }, __references,
                                  __flags);
}

}
#endif

#endif
