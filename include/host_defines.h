/* CUDA's qualifiers. They vanish, or keep only their layout effect, outside a CUDA compilation. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#if defined(__CUDA__) && defined(__clang__)
#define __HEDDLE_CUDA__ 1
#endif

#ifdef __HEDDLE_CUDA__

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif

#define __host__ __attribute__((__host__))
#define __device__ __attribute__((__device__))
#define __global__ __attribute__((__global__))
#define __shared__ __attribute__((__shared__))
/* Annotations tell ptxgen what Clang does not. */
#ifdef __CUDA_ARCH__
#define __constant__ __attribute__((__constant__, __annotate__("heddle.constant")))
#define __maxnreg__(...) __attribute__((__annotate__("heddle.maxnreg", __VA_ARGS__)))
/* Clang checks its own attribute, but leaves it out of PTX. */
#define __cluster_dims__(...) \
    __attribute__((__annotate__("heddle.cluster_dims", ##__VA_ARGS__) __VA_OPT__(, __cluster_dims__(__VA_ARGS__))))
#define __heddle_spread(...) __VA_ARGS__
#define __block_size__(_Block, ...) \
    __attribute__((__annotate__("heddle.block_size", __heddle_spread _Block __VA_OPT__(, __heddle_spread __VA_ARGS__))))
#else
#define __constant__ __attribute__((__constant__))
#define __block_size__(...)
#define __maxnreg__(...)
#define __cluster_dims__(...)
#endif
/* Clang has no managed variables in CUDA: the compiler driver finds them by their section. */
#define __managed__ __device__ __attribute__((__section__(".heddle_managed")))
#define __grid_constant__ __attribute__((__grid_constant__))
/* CUTLASS takes any Clang to lack that, and would leave its tensor maps where no copy can read them. */
#define CUTLASS_GRID_CONSTANT_SUPPORTED
#define __launch_bounds__(...) __attribute__((__launch_bounds__(__VA_ARGS__)))
/* The front end sets these for the closure type of an extended lambda. */
extern "C++" template <class> struct __heddle_closure_traits {
    enum : bool { __device = false, __host_device = false, __names_result = false };
};
#define __nv_is_extended_device_lambda_closure_type(...) (0 != ::__heddle_closure_traits<__VA_ARGS__>::__device)
#define __nv_is_extended_host_device_lambda_closure_type(...) (0 != ::__heddle_closure_traits<__VA_ARGS__>::__host_device)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) \
    (0 != ::__heddle_closure_traits<__VA_ARGS__>::__names_result)
/* __noinline__ is a keyword of Clang's. As a macro it would break the C++ library, which writes
 * __attribute__((__noinline__)). */

#else

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __block_size__(...)
#define __maxnreg__(...)
#define __cluster_dims__(...)

#endif

/* Hints to NVIDIA's own compiler, which change no result. */
#define __inline_hint__
#define __nv_pure__
#define __device_builtin__
#define __cudart_builtin__

#define __forceinline__ __inline__ __attribute__((__always_inline__))
#define __align__(__bytes) __attribute__((__aligned__(__bytes)))
#define __builtin_align__(__bytes) __align__(__bytes)

#define CUDARTAPI

/* Wrappers leave no call and no line of their own, so every report names the user's line. */
#ifdef __clang__
#define __HEDDLE_INLINE __inline__ __attribute__((__always_inline__, __nodebug__))
#else
#define __HEDDLE_INLINE __inline__ __attribute__((__always_inline__))
#endif
#define __HEDDLE_DEVICE __device__ __HEDDLE_INLINE
#ifdef __cplusplus
#define __HEDDLE_HOST_DEVICE __host__ __device__ __HEDDLE_INLINE
#else
#define __HEDDLE_HOST_DEVICE static __HEDDLE_INLINE
#endif

/* The architecture being compiled for; 0 on the host. */
#ifdef __CUDA_ARCH__
#define __HEDDLE_ARCH __CUDA_ARCH__
#else
#define __HEDDLE_ARCH 0
#endif

#endif
