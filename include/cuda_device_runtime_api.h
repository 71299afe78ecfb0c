/* The runtime API in device code, which needs -rdc=true. Kernels put their requests in a queue,
 * and the host runs them one at a time in that order. That satisfies every stream and event, so
 * those are mere names here. */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#ifdef __HEDDLE_CUDA__
/* For kernel<<<...>>> in device code, Clang calls the first, stores the arguments, and calls the
 * second. heddle cc makes a kernel's address in device code that of its name. */
extern "C" __device__ inline void *cudaGetParameterBuffer(size_t __alignment, size_t __size);
extern "C" __device__ inline cudaError_t cudaLaunchDevice(void *__kernel, void *__parameters,
                                                          dim3 __grid, dim3 __block,
                                                          unsigned int __shared_bytes = 0,
                                                          cudaStream_t __stream = 0);

/* A system call, which needs no -rdc. */
extern "C" __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle __handle, unsigned int __value);

/* CUB 1.x names this in host code too, in a branch that only the device takes. */
inline cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance()
{
    return cudaDeviceSynchronize();
}
#endif

#ifdef __HEDDLE_DEVICE_RUNTIME
#include "heddle/device_queue.h"

namespace __heddle
{

/* Static locals, because those exist only in modules that use them. */
__HEDDLE_DEVICE __heddle_queue *__queue()
{
    static __device__ __heddle_queue *volatile __address __asm__(__HEDDLE_QUEUE_VARIABLE);
    return __address;
}

__HEDDLE_DEVICE void __declare_waiting()
{
    static __device__ volatile int __mark __asm__(__HEDDLE_WAITS_VARIABLE);
    __mark = 1;
}

__HEDDLE_DEVICE unsigned long long __grid_id()
{
    unsigned long long __id;
    __asm__("mov.u64 %0, %%gridid;" : "=l"(__id));
    return __id;
}

/* The slot for this thread's last error, and the key that marks it; null if there is none. */
__HEDDLE_DEVICE volatile unsigned long long *__error_slot(bool __claim, unsigned long long &__key)
{
    const unsigned long long __mix = 0x9e3779b97f4a7c15ull;
    __key = __grid_id() * __mix + __nvvm_read_ptx_sreg_ctaid_x();
    __key =
        __key * __mix + (__nvvm_read_ptx_sreg_ctaid_y() * 65536u + __nvvm_read_ptx_sreg_ctaid_z());
    __key = __key * __mix + (__nvvm_read_ptx_sreg_tid_x() | __nvvm_read_ptx_sreg_tid_y() << 10 |
                             __nvvm_read_ptx_sreg_tid_z() << 20);
    __key = (__key * __mix | 0x10000) & ~0xffffull;
    for (unsigned int __probe = 0; __probe < 16; __probe++) {
        unsigned long long *__slot =
            &__queue()->__errors[((__key >> 50) + __probe) % __HEDDLE_QUEUE_ERROR_SLOTS];
        unsigned long long __held =
            __nvvm_atom_cas_gen_ll((long long *)__slot, 0, __claim ? __key : 0);
        if (__held == 0)
            return __claim ? __slot : 0;
        if ((__held & ~0xffffull) == __key)
            return __slot;
    }
    return 0;
}

static __device__ __attribute__((__noinline__, __nodebug__, __unused__)) inline cudaError_t
__fail(cudaError_t __error)
{
    volatile __heddle_queue *__shared = __queue();
    unsigned long long __key;
    if (!__shared)
        return __error;
    __shared->__has_errors = 1;
    if (volatile unsigned long long *__slot = __error_slot(true, __key))
        *__slot = __key | __error;
    else
        __shared->__spilled_error = __error;
    return __error;
}

__HEDDLE_DEVICE cudaError_t __last_error(bool __clear)
{
    volatile __heddle_queue *__shared = __queue();
    unsigned long long __key;
    if (!__shared || !__shared->__has_errors)
        return cudaSuccess;
    volatile unsigned long long *__slot = __error_slot(false, __key);
    if (!__slot)
        return (cudaError_t)__shared->__spilled_error;
    cudaError_t __error = (cudaError_t)(*__slot & 0xffff);
    if (__clear)
        *__slot = __key;
    return __error;
}

/* Null, with the last error set, if the request cannot be made. */
__HEDDLE_DEVICE __heddle_request *__reserve(size_t __payload_bytes)
{
    __heddle_queue *__shared = __queue();
    if (!__shared || !*(volatile unsigned int *)&__shared->__served) {
        printf("heddle: a kernel in the body of a conditional graph node cannot launch kernels\n");
        __fail(cudaErrorNotSupported);
        return 0;
    }
    unsigned long long __bytes =
        sizeof(__heddle_request) + (__payload_bytes + __HEDDLE_REQUEST_ALIGNMENT - 1) /
                                       __HEDDLE_REQUEST_ALIGNMENT * __HEDDLE_REQUEST_ALIGNMENT;
    unsigned long long __offset = __nvvm_atom_add_gen_ll((long long *)&__shared->__used, __bytes);
    if (__offset + __bytes > __shared->__capacity) {
        __fail(cudaErrorLaunchPendingCountExceeded);
        return 0;
    }
    __heddle_request *__request = (__heddle_request *)((char *)(__shared + 1) + __offset);
    __request->__bytes = __bytes;
    __request->__payload_bytes = __payload_bytes;
    __request->__grid_id = __grid_id();
    return __request;
}

__HEDDLE_DEVICE cudaError_t __submit(__heddle_request *__request, __heddle_request_kind __kind,
                                     cudaStream_t __stream)
{
    __request->__is_tail = __stream == cudaStreamTailLaunch;
    __nvvm_membar_sys();
    *(volatile unsigned int *)&__request->__kind = __kind;
    return cudaSuccess;
}

__HEDDLE_DEVICE cudaError_t __transfer(__heddle_request_kind __kind, __heddle_transfer __what,
                                       cudaStream_t __stream)
{
    __heddle_request *__request = __reserve(sizeof __what);
    if (!__request)
        return __last_error(false);
    *(__heddle_transfer *)(__request + 1) = __what;
    return __submit(__request, __kind, __stream);
}

__HEDDLE_DEVICE bool __fits(dim3 __grid, dim3 __block)
{
    return __grid.x - 1 < 0x7fffffff && __grid.y - 1 < 65535 && __grid.z - 1 < 65535 &&
           __block.x - 1 < 1024 && __block.y - 1 < 1024 && __block.z - 1 < 64 &&
           __block.x * __block.y * __block.z <= 1024;
}

/* Null if the address is not that of a kernel. */
__HEDDLE_DEVICE const __heddle_child *__find_child(const void *__kernel)
{
    const __heddle_queue *__shared = __queue();
    const __heddle_child *__children =
        (const __heddle_child *)((const char *)(__shared + 1) + __shared->__capacity);
    for (unsigned int __low = 0, __high = __kernel ? __shared->__child_count : 0; __low < __high;) {
        unsigned int __middle = (__low + __high) / 2;
        unsigned long long __address = __children[__middle].__kernel;
        if (__address == (unsigned long long)__kernel)
            return &__children[__middle];
        if (__address < (unsigned long long)__kernel)
            __low = __middle + 1;
        else
            __high = __middle;
    }
    return 0;
}

static __device__ __attribute__((__noinline__, __nodebug__, __unused__)) inline cudaError_t
__check_launch(const void *__kernel, dim3 __grid, dim3 __block, unsigned int __shared_bytes)
{
    const __heddle_child *__child = __find_child(__kernel);
    if (!__child)
        return cudaErrorInvalidDeviceFunction;
    if (!__fits(__grid, __block) || __block.x * __block.y * __block.z > __child->__most_threads)
        return cudaErrorInvalidConfiguration;
    return __shared_bytes > __child->__most_shared_bytes ? cudaErrorInvalidConfiguration : cudaSuccess;
}

/* Stores an answer that the host left in the queue. */
template <class _T>
__HEDDLE_DEVICE cudaError_t __answer(_T *__result, bool __known, const _T &__value)
{
    if (!__queue())
        return cudaErrorNotSupported;
    if (!__result || !__known)
        return __fail(cudaErrorInvalidValue);
    *__result = __value;
    return cudaSuccess;
}

} // namespace __heddle

extern "C" __HEDDLE_DEVICE void *cudaGetParameterBuffer(size_t, size_t __size)
{
    __heddle_request *__request = __heddle::__reserve(__size);
    return __request ? __request + 1 : 0;
}

extern "C" __HEDDLE_DEVICE cudaError_t cudaLaunchDevice(void *__kernel, void *__parameters,
                                                        dim3 __grid, dim3 __block,
                                                        unsigned int __shared_bytes,
                                                        cudaStream_t __stream)
{
    __heddle_request *__request =
        __parameters ? (__heddle_request *)__parameters - 1 : __heddle::__reserve(0);
    if (!__request)
        return __heddle::__last_error(false);
    if (cudaError_t __error = __heddle::__check_launch(__kernel, __grid, __block, __shared_bytes)) {
        __heddle::__submit(__request, __HEDDLE_REQUEST_SETTLED, __stream);
        return __heddle::__fail(__error);
    }
    __request->__kernel = (unsigned long long)__kernel;
    __request->__grid[0] = __grid.x, __request->__grid[1] = __grid.y,
    __request->__grid[2] = __grid.z;
    __request->__block[0] = __block.x, __request->__block[1] = __block.y,
    __request->__block[2] = __block.z;
    __request->__shared_bytes = __shared_bytes;
    return __heddle::__submit(__request, __HEDDLE_REQUEST_LAUNCH, __stream);
}

__attribute__((__deprecated__(
    "gone from device code since CUDA 12, and works on the CPU only; launch what follows "
    "into cudaStreamTailLaunch"))) __HEDDLE_DEVICE cudaError_t
cudaDeviceSynchronize()
{
    __heddle::__declare_waiting();
    __heddle_request *__request = __heddle::__reserve(0);
    if (!__request)
        return __heddle::__last_error(false);
    __heddle::__submit(__request, __HEDDLE_REQUEST_WAIT, 0);
    while (*(volatile unsigned int *)&__request->__kind == __HEDDLE_REQUEST_WAIT) {
    }
    __nvvm_membar_sys();
    return cudaSuccess;
}

/* The name that CUB 1.x calls it by. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
__HEDDLE_DEVICE cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance()
{
    return cudaDeviceSynchronize();
}
#pragma clang diagnostic pop

/* The rest are the host's own functions, not overloads, so that decltype(&cudaFree) keeps a
 * meaning. */
#ifdef __CUDA_ARCH__
#define __HEDDLE_DEVICE_CALL extern "C" __HEDDLE_HOST_DEVICE

__HEDDLE_DEVICE_CALL cudaError_t cudaGetLastError()
{
    return __heddle::__last_error(true);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaPeekAtLastError()
{
    return __heddle::__last_error(false);
}

#define __HEDDLE_AS_NAME(_name, _value, _text) \
    case _name: return #_name;
#define __HEDDLE_AS_TEXT(_name, _value, _text) \
    case _name: return _text;

extern "C" __host__ __device__ inline __attribute__((__nodebug__))
const char *cudaGetErrorName(cudaError_t __error)
{
    switch (__error) {
        __HEDDLE_ERRORS(__HEDDLE_AS_NAME)
    }
    return "unrecognized error code";
}

extern "C" __host__ __device__ inline __attribute__((__nodebug__)) const char *
cudaGetErrorString(cudaError_t __error)
{
    switch (__error) {
        __HEDDLE_ERRORS(__HEDDLE_AS_TEXT)
    }
    return "unrecognized error code";
}

#undef __HEDDLE_AS_NAME
#undef __HEDDLE_AS_TEXT

__HEDDLE_DEVICE_CALL cudaError_t cudaRuntimeGetVersion(int *__version)
{
    *__version = CUDART_VERSION;
    return cudaSuccess;
}

__HEDDLE_DEVICE_CALL cudaError_t cudaGetDevice(int *__device)
{
    return __heddle::__answer(__device, true, __heddle::__queue()->__device);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaGetDeviceCount(int *__count)
{
    return __heddle::__answer(__count, true, __heddle::__queue()->__device_count);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaDeviceGetAttribute(int *__value, cudaDeviceAttr __which,
                                                        int __device)
{
    __heddle_queue *__shared = __heddle::__queue();
    if (!__shared || __device != __shared->__device)
        return __heddle::__fail(cudaErrorInvalidDevice);
    const int &__stored =
        __shared->__attributes[(unsigned int)__which < __HEDDLE_QUEUE_ATTRIBUTES ? __which : 0];
    return __heddle::__answer(__value, __stored != -1, __stored);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaDeviceGetLimit(size_t *__value, cudaLimit __limit)
{
    return __heddle::__answer(
        __value, (unsigned int)__limit <= cudaLimitPersistingL2CacheSize,
        *(size_t *)&__heddle::__queue()->__limits[__limit % __HEDDLE_QUEUE_LIMITS]);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaMalloc(void **__pointer, size_t __size)
{
    *__pointer = malloc(__size);
    return *__pointer || !__size ? cudaSuccess : __heddle::__fail(cudaErrorMemoryAllocation);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaFree(void *__pointer)
{
    free(__pointer);
    return cudaSuccess;
}

__HEDDLE_DEVICE_CALL cudaError_t cudaMemcpy2DAsync(void *__to, size_t __to_pitch,
                                                   const void *__from, size_t __from_pitch,
                                                   size_t __width, size_t __height,
                                                   cudaMemcpyKind __kind, cudaStream_t __stream)
{
    if (__kind != cudaMemcpyDeviceToDevice && __kind != cudaMemcpyDefault)
        return __heddle::__fail(cudaErrorInvalidMemcpyDirection);
    return __heddle::__transfer(
        __HEDDLE_REQUEST_COPY,
        {(size_t)__to, (size_t)__from, __to_pitch, __from_pitch, __width, __height}, __stream);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaMemcpyAsync(void *__to, const void *__from, size_t __size,
                                                 cudaMemcpyKind __kind, cudaStream_t __stream)
{
    return cudaMemcpy2DAsync(__to, __size, __from, __size, __size, 1, __kind, __stream);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaMemset2DAsync(void *__to, size_t __pitch, int __value,
                                                   size_t __width, size_t __height,
                                                   cudaStream_t __stream)
{
    return __heddle::__transfer(
        __HEDDLE_REQUEST_FILL,
        {(size_t)__to, (unsigned char)__value, __pitch, 0, __width, __height}, __stream);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaMemsetAsync(void *__to, int __value, size_t __size,
                                                 cudaStream_t __stream)
{
    return cudaMemset2DAsync(__to, __size, __value, __size, 1, __stream);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaStreamCreateWithFlags(cudaStream_t *__stream,
                                                           unsigned int __flags)
{
    *__stream = (cudaStream_t)0x10;
    return __flags == cudaStreamNonBlocking ? cudaSuccess : __heddle::__fail(cudaErrorInvalidValue);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaEventCreateWithFlags(cudaEvent_t *__event,
                                                          unsigned int __flags)
{
    *__event = (cudaEvent_t)0x10;
    return __flags == cudaEventDisableTiming ? cudaSuccess
                                             : __heddle::__fail(cudaErrorInvalidValue);
}

__HEDDLE_DEVICE_CALL cudaError_t cudaStreamDestroy(cudaStream_t)
{
    return cudaSuccess;
}

__HEDDLE_DEVICE_CALL cudaError_t cudaEventDestroy(cudaEvent_t)
{
    return cudaSuccess;
}

__HEDDLE_DEVICE_CALL cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t)
{
    return cudaSuccess;
}

__HEDDLE_DEVICE_CALL cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned int)
{
    return cudaSuccess;
}

#undef __HEDDLE_DEVICE_CALL
#endif
#endif

#endif
