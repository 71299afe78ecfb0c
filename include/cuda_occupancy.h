/* The occupancy calculator: how many blocks fit a multiprocessor, from descriptions of a device and
 * a kernel. It needs no device and no library. The figures are those of the CUDA C++ Programming
 * Guide's table of compute capabilities. */
#ifndef __CUDA_OCCUPANCY_H__
#define __CUDA_OCCUPANCY_H__

#include <limits.h>
#include <stddef.h>
#include <string.h>

#define __HEDDLE_OCC static __inline__

typedef enum cudaOccError_enum {
    CUDA_OCC_SUCCESS,
    CUDA_OCC_ERROR_INVALID_INPUT,
    CUDA_OCC_ERROR_UNKNOWN_DEVICE
} cudaOccError;

typedef enum cudaOccLimitingFactors_enum {
    OCC_LIMIT_WARPS = 1,
    OCC_LIMIT_REGISTERS = 2,
    OCC_LIMIT_SHARED_MEMORY = 4,
    OCC_LIMIT_BLOCKS = 8,
    OCC_LIMIT_BARRIERS = 16
} cudaOccLimitingFactor;

typedef enum cudaOccPartitionedGCConfig_enum {
    PARTITIONED_GC_OFF,
    PARTITIONED_GC_ON,
    PARTITIONED_GC_ON_STRICT
} cudaOccPartitionedGCConfig;

typedef enum cudaOccFuncShmemConfig_enum {
    FUNC_SHMEM_LIMIT_DEFAULT,
    FUNC_SHMEM_LIMIT_OPTIN
} cudaOccFuncShmemConfig;

typedef enum cudaOccCacheConfig_enum {
    CACHE_PREFER_NONE,
    CACHE_PREFER_SHARED,
    CACHE_PREFER_L1,
    CACHE_PREFER_EQUAL
} cudaOccCacheConfig;

/* A percentage of the multiprocessor's shared memory. */
typedef enum cudaOccCarveoutConfig_enum {
    SHAREDMEM_CARVEOUT_DEFAULT = -1,
    SHAREDMEM_CARVEOUT_MAX_L1 = 0,
    SHAREDMEM_CARVEOUT_HALF = 50,
    SHAREDMEM_CARVEOUT_MAX_SHARED = 100
} cudaOccCarveoutConfig;

typedef struct cudaOccDeviceProp {
    int computeMajor, computeMinor;
    int maxThreadsPerBlock, maxThreadsPerMultiprocessor;
    int regsPerBlock, regsPerMultiprocessor;
    int warpSize;
    size_t sharedMemPerBlock, sharedMemPerMultiprocessor;
    int numSms;
    size_t sharedMemPerBlockOptin, reservedSharedMemPerBlock;
#ifdef __cplusplus
    cudaOccDeviceProp() { memset((void *)this, 0, sizeof *this); }
    /* From a cudaDeviceProp. */
    template <class _Device> cudaOccDeviceProp(const _Device &__d)
        : computeMajor(__d.major), computeMinor(__d.minor), maxThreadsPerBlock(__d.maxThreadsPerBlock),
          maxThreadsPerMultiprocessor(__d.maxThreadsPerMultiProcessor), regsPerBlock(__d.regsPerBlock),
          regsPerMultiprocessor(__d.regsPerMultiprocessor), warpSize(__d.warpSize),
          sharedMemPerBlock(__d.sharedMemPerBlock), sharedMemPerMultiprocessor(__d.sharedMemPerMultiprocessor),
          numSms(__d.multiProcessorCount), sharedMemPerBlockOptin(__d.sharedMemPerBlockOptin),
          reservedSharedMemPerBlock(__d.reservedSharedMemPerBlock) {}
#endif
} cudaOccDeviceProp;

typedef struct cudaOccFuncAttributes {
    int maxThreadsPerBlock, numRegs;
    size_t sharedSizeBytes;
    cudaOccPartitionedGCConfig partitionedGCConfig;
    cudaOccFuncShmemConfig shmemLimitConfig;
    size_t maxDynamicSharedSizeBytes;
    int numBlockBarriers;
#ifdef __cplusplus
    cudaOccFuncAttributes() { memset((void *)this, 0, sizeof *this); }
    /* From a cudaFuncAttributes. */
    template <class _Function> cudaOccFuncAttributes(const _Function &__f)
        : maxThreadsPerBlock(__f.maxThreadsPerBlock), numRegs(__f.numRegs), sharedSizeBytes(__f.sharedSizeBytes),
          partitionedGCConfig(PARTITIONED_GC_OFF), shmemLimitConfig(FUNC_SHMEM_LIMIT_OPTIN),
          maxDynamicSharedSizeBytes(size_t(__f.maxDynamicSharedSizeBytes)), numBlockBarriers(1) {}
#endif
} cudaOccFuncAttributes;

typedef struct cudaOccDeviceState {
    cudaOccCacheConfig cacheConfig;
    int carveoutConfig;
#ifdef __cplusplus
    cudaOccDeviceState() : cacheConfig(CACHE_PREFER_NONE), carveoutConfig(SHAREDMEM_CARVEOUT_DEFAULT) {}
#endif
} cudaOccDeviceState;

typedef struct cudaOccResult {
    int activeBlocksPerMultiprocessor;
    unsigned limitingFactors;
    int blockLimitRegs, blockLimitSharedMem, blockLimitWarps, blockLimitBlocks, blockLimitBarriers;
    int allocatedRegistersPerBlock;
    size_t allocatedSharedMemPerBlock;
    cudaOccPartitionedGCConfig partitionedGCConfig;
} cudaOccResult;

/* What a cudaOccDeviceProp does not say. */
typedef struct __heddle_occ_generation {
    int __first;                /* compute capability times ten, from which the row holds */
    int __blocks, __partitions; /* of a multiprocessor */
    int __barriers;             /* of a multiprocessor, where they limit it */
    int __shared_unit;
    short __shared_kib[11]; /* the sizes that shared memory can be given, and then zeros */
} __heddle_occ_generation;

__HEDDLE_OCC const __heddle_occ_generation *__heddle_occ_find(const cudaOccDeviceProp *__device)
{
    static const __heddle_occ_generation __rows[] = {
        {120, 24, 4, 24, 128, {0, 8, 16, 32, 64, 100}},
        {110, 24, 4, 24, 128, {0, 8, 16, 32, 64, 100, 132, 164, 196, 228}},
        {101, 24, 4, 24, 128, {0, 8, 16, 32, 64, 100, 132, 164, 196, 228}},
        {90, 32, 4, 64, 128, {0, 8, 16, 32, 64, 100, 132, 164, 196, 228}},
        {89, 24, 4, 0, 128, {0, 8, 16, 32, 64, 100}},
        {88, 16, 4, 0, 128, {0, 8, 16, 32, 64, 100}},
        {87, 16, 4, 0, 128, {0, 8, 16, 32, 64, 100, 132, 164}},
        {86, 16, 4, 0, 128, {0, 8, 16, 32, 64, 100}},
        {80, 32, 4, 0, 128, {0, 8, 16, 32, 64, 100, 132, 164}},
        {75, 16, 4, 0, 256, {32, 64}},
        {70, 32, 4, 0, 256, {0, 8, 16, 32, 64, 96}},
        {61, 32, 4, 0, 256, {0}},
        {60, 32, 2, 0, 256, {0}},
        {50, 32, 4, 0, 256, {0}},
        {30, 16, 4, 0, 256, {0}},
    };
    const __heddle_occ_generation *__row = __rows;
    int __capability = 10 * __device->computeMajor + __device->computeMinor;
    if (__device->computeMajor < 3 || __device->computeMajor == 4 || __device->computeMajor > 12)
        return NULL;
    while (__row->__first > (__capability == 103 ? 100 : __capability))
        __row++;
    return __row;
}

__HEDDLE_OCC size_t __heddle_occ_round_up(size_t __x, size_t __unit)
{
    return (__x + __unit - 1) / __unit * __unit;
}

__HEDDLE_OCC int __heddle_occ_min(int __a, int __b)
{
    return __a < __b ? __a : __b;
}

#define __HEDDLE_OCC_FACT(__name, __value)                                                \
    __HEDDLE_OCC cudaOccError __name(int *__result, const cudaOccDeviceProp *__device)    \
    {                                                                                     \
        const __heddle_occ_generation *__row = __heddle_occ_find(__device);               \
        if (__row)                                                                        \
            *__result = __value;                                                          \
        return __row ? CUDA_OCC_SUCCESS : CUDA_OCC_ERROR_UNKNOWN_DEVICE;                  \
    }
__HEDDLE_OCC_FACT(cudaOccSMemAllocationGranularity, __row->__shared_unit)
__HEDDLE_OCC_FACT(cudaOccRegAllocationGranularity, 256)
__HEDDLE_OCC_FACT(cudaOccSubPartitionsPerMultiprocessor, __row->__partitions)
__HEDDLE_OCC_FACT(cudaOccMaxBlocksPerMultiprocessor, __row->__blocks)
#undef __HEDDLE_OCC_FACT

__HEDDLE_OCC cudaOccError __heddle_occ_check(const cudaOccDeviceProp *__device, const cudaOccFuncAttributes *__kernel,
                                             const cudaOccDeviceState *__state)
{
    if (!__device || !__kernel || !__state)
        return CUDA_OCC_ERROR_INVALID_INPUT;
    if (__device->maxThreadsPerBlock <= 0 || __device->maxThreadsPerMultiprocessor <= 0 || __device->warpSize <= 0 ||
        __device->regsPerBlock <= 0 || __device->regsPerMultiprocessor <= 0 || __device->numSms <= 0 ||
        !__device->sharedMemPerBlock || !__device->sharedMemPerMultiprocessor)
        return CUDA_OCC_ERROR_INVALID_INPUT;
    if (__kernel->maxThreadsPerBlock <= 0 || __kernel->numRegs < 0)
        return CUDA_OCC_ERROR_INVALID_INPUT;
    if (!__heddle_occ_find(__device))
        return CUDA_OCC_ERROR_UNKNOWN_DEVICE;
    if (__device->computeMajor >= 7 && (__state->carveoutConfig < -1 || __state->carveoutConfig > 100))
        return CUDA_OCC_ERROR_INVALID_INPUT;
    return CUDA_OCC_SUCCESS;
}

/* The multiprocessor's shared memory: what was asked for, but enough for a block of `__needed`. */
__HEDDLE_OCC size_t __heddle_occ_shared_capacity(const cudaOccDeviceProp *__device, const cudaOccDeviceState *__state,
                                                 size_t __needed)
{
    const short *__kib = __heddle_occ_find(__device)->__shared_kib;
    size_t __all = __device->sharedMemPerMultiprocessor, __wanted;
    cudaOccCacheConfig __cache = __state->cacheConfig;
    if (__device->computeMajor == 3) {
        __wanted = __all - (__cache == CACHE_PREFER_L1 ? 32768 : __cache == CACHE_PREFER_EQUAL ? 16384 : 0);
        return __wanted >= __needed ? __wanted : __all;
    }
    if (__device->computeMajor < 7)
        return __all;
    __wanted = __state->carveoutConfig != SHAREDMEM_CARVEOUT_DEFAULT ? __all * (size_t)__state->carveoutConfig / 100
               : __cache == CACHE_PREFER_L1                          ? 0
               : __cache == CACHE_PREFER_EQUAL                       ? __all / 2
                                                                     : __all;
    while (__kib[1] && (size_t)*__kib * 1024 < (__wanted > __needed ? __wanted : __needed))
        __kib++;
    return (size_t)*__kib * 1024;
}

__HEDDLE_OCC void __heddle_occ_by_shared(cudaOccResult *__result, const cudaOccDeviceProp *__device,
                                         const cudaOccFuncAttributes *__kernel, const cudaOccDeviceState *__state,
                                         size_t __dynamic)
{
    int __opted_in = __kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN;
    size_t __used = __kernel->sharedSizeBytes + __dynamic, __reserved = __device->reservedSharedMemPerBlock;
    size_t __bytes = __heddle_occ_round_up(__used + __reserved, (size_t)__heddle_occ_find(__device)->__shared_unit);
    size_t __most = __opted_in && __device->computeMajor >= 7 && __used > __device->sharedMemPerBlock
                        ? __device->sharedMemPerBlockOptin
                        : __device->sharedMemPerBlock;
    __result->allocatedSharedMemPerBlock = __bytes;
    if (__bytes > __most + __reserved || (__opted_in && __dynamic > __kernel->maxDynamicSharedSizeBytes))
        __result->blockLimitSharedMem = 0;
    else
        __result->blockLimitSharedMem =
            __bytes ? (int)(__heddle_occ_shared_capacity(__device, __state, __bytes) / __bytes) : INT_MAX;
}

/* A warp's registers come in units of 256, all from one partition of the multiprocessor. */
__HEDDLE_OCC void __heddle_occ_by_registers(cudaOccResult *__result, const cudaOccDeviceProp *__device, int __registers,
                                            int __warps)
{
    int __partitions = __heddle_occ_find(__device)->__partitions;
    int __each = (int)__heddle_occ_round_up((size_t)(__registers * __device->warpSize), 256);
    __result->allocatedRegistersPerBlock = __each * __warps;
    if (__each * (int)__heddle_occ_round_up((size_t)__warps, 4) > __device->regsPerBlock ||
        __registers > (__device->computeMajor >= 7 ? 256 : 255))
        __result->blockLimitRegs = 0;
    else
        __result->blockLimitRegs =
            __each ? __device->regsPerMultiprocessor / __partitions / __each * __partitions / __warps : INT_MAX;
}

/* Partitioned global caching, which only Maxwell has, is taken to be off. */
__HEDDLE_OCC cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(cudaOccResult *__result, const cudaOccDeviceProp *__device,
                                                                  const cudaOccFuncAttributes *__kernel,
                                                                  const cudaOccDeviceState *__state, int __threads,
                                                                  size_t __dynamic)
{
    cudaOccError __status =
        __result && __threads > 0 ? __heddle_occ_check(__device, __kernel, __state) : CUDA_OCC_ERROR_INVALID_INPUT;
    if (__status != CUDA_OCC_SUCCESS)
        return __status;
    {
        const __heddle_occ_generation *__row = __heddle_occ_find(__device);
        int __warps = (__threads + __device->warpSize - 1) / __device->warpSize, __blocks = INT_MAX, __i;
        /* In the order of cudaOccLimitingFactor's bits. */
        const int *__limits[] = {&__result->blockLimitWarps, &__result->blockLimitRegs, &__result->blockLimitSharedMem,
                                 &__result->blockLimitBlocks};
        __result->partitionedGCConfig = PARTITIONED_GC_OFF;
        __result->blockLimitBlocks = __row->__blocks;
        __result->blockLimitWarps = __threads > __device->maxThreadsPerBlock
                                        ? 0
                                        : __device->maxThreadsPerMultiprocessor / __device->warpSize / __warps;
        __result->blockLimitBarriers =
            __row->__barriers && __kernel->numBlockBarriers ? __row->__barriers / __kernel->numBlockBarriers : INT_MAX;
        __heddle_occ_by_registers(__result, __device, __kernel->numRegs, __warps);
        __heddle_occ_by_shared(__result, __device, __kernel, __state, __dynamic);
        for (__i = 0; __i < 4; __i++)
            __blocks = __heddle_occ_min(__blocks, *__limits[__i]);
        /* The tightest of the other limits is named even where barriers are tighter. */
        __result->limitingFactors = __result->blockLimitBarriers <= __blocks ? OCC_LIMIT_BARRIERS : 0;
        for (__i = 0; __i < 4; __i++)
            __result->limitingFactors |= (unsigned)(*__limits[__i] == __blocks) << __i;
        __result->activeBlocksPerMultiprocessor = __heddle_occ_min(__blocks, __result->blockLimitBarriers);
    }
    return CUDA_OCC_SUCCESS;
}

/* The most dynamic shared memory for each of `__blocks` blocks. As with NVIDIA's calculator, the
 * result includes what the system reserves in a block. */
__HEDDLE_OCC cudaOccError cudaOccAvailableDynamicSMemPerBlock(size_t *__bytes, const cudaOccDeviceProp *__device,
                                                              const cudaOccFuncAttributes *__kernel,
                                                              const cudaOccDeviceState *__state, int __blocks, int __threads)
{
    cudaOccResult __result;
    size_t __each, __unit, __least, __most;
    cudaOccError __status = cudaOccMaxActiveBlocksPerMultiprocessor(&__result, __device, __kernel, __state, __threads, 0);
    if (__status != CUDA_OCC_SUCCESS)
        return __status;
    if (!__bytes || __blocks <= 0 || __result.activeBlocksPerMultiprocessor < __blocks)
        return CUDA_OCC_ERROR_INVALID_INPUT;
    __unit = (size_t)__heddle_occ_find(__device)->__shared_unit;
    __least = __result.allocatedSharedMemPerBlock ? __result.allocatedSharedMemPerBlock : __unit;
    __each = __blocks == 1 ? __device->sharedMemPerMultiprocessor
                           : __heddle_occ_shared_capacity(__device, __state, __least);
    __each = __each / (size_t)__blocks / __unit * __unit;
    __most = __device->reservedSharedMemPerBlock +
             (__kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN ? __device->sharedMemPerBlockOptin : __device->sharedMemPerBlock);
    __each = (__each < __most ? __each : __most) - __kernel->sharedSizeBytes;
    *__bytes = __each < __kernel->maxDynamicSharedSizeBytes ? __each : __kernel->maxDynamicSharedSizeBytes;
    return CUDA_OCC_SUCCESS;
}

/* Finds the largest block that gives the most threads. `__shared_for` may be null. */
__HEDDLE_OCC cudaOccError __heddle_occ_best_block(int *__grid, int *__block, const cudaOccDeviceProp *__device,
                                                  const cudaOccFuncAttributes *__kernel, const cudaOccDeviceState *__state,
                                                  size_t (*__shared_for)(void *, int), void *__context, size_t __dynamic)
{
    cudaOccError __status = __grid && __block ? __heddle_occ_check(__device, __kernel, __state) : CUDA_OCC_ERROR_INVALID_INPUT;
    int __best = 0, __threads;
    if (__status != CUDA_OCC_SUCCESS)
        return __status;
    *__grid = *__block = 0;
    for (__threads = __heddle_occ_min(__device->maxThreadsPerBlock, __kernel->maxThreadsPerBlock); __threads > 0;
         __threads = (__threads - 1) / __device->warpSize * __device->warpSize) {
        cudaOccResult __result;
        __status = cudaOccMaxActiveBlocksPerMultiprocessor(&__result, __device, __kernel, __state, __threads,
                                                           __shared_for ? __shared_for(__context, __threads) : __dynamic);
        if (__status != CUDA_OCC_SUCCESS)
            return __status;
        if (__result.activeBlocksPerMultiprocessor * __threads <= __best)
            continue;
        __best = __result.activeBlocksPerMultiprocessor * __threads;
        *__block = __threads;
        *__grid = __result.activeBlocksPerMultiprocessor * __device->numSms;
    }
    return CUDA_OCC_SUCCESS;
}

__HEDDLE_OCC size_t __heddle_occ_call_pointer(void *__function, int __threads)
{
    return (*(size_t (**)(int))__function)(__threads);
}

__HEDDLE_OCC cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int *__grid, int *__block, const cudaOccDeviceProp *__device,
                                                                const cudaOccFuncAttributes *__kernel,
                                                                const cudaOccDeviceState *__state,
                                                                size_t (*__shared_for)(int), size_t __dynamic)
{
    return __heddle_occ_best_block(__grid, __block, __device, __kernel, __state,
                                   __shared_for ? __heddle_occ_call_pointer : NULL, (void *)&__shared_for, __dynamic);
}

#ifdef __cplusplus

__HEDDLE_OCC cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int *__grid, int *__block, const cudaOccDeviceProp *__device,
                                                                const cudaOccFuncAttributes *__kernel,
                                                                const cudaOccDeviceState *__state, size_t __dynamic = 0)
{
    return __heddle_occ_best_block(__grid, __block, __device, __kernel, __state, NULL, NULL, __dynamic);
}

template <class _Function> static size_t __heddle_occ_call_object(void *__function, int __threads)
{
    return size_t((*static_cast<_Function *>(__function))(__threads));
}

template <class _Function>
static cudaOccError cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(int *__grid, int *__block, const cudaOccDeviceProp *__device,
                                                                      const cudaOccFuncAttributes *__kernel,
                                                                      const cudaOccDeviceState *__state, _Function __shared_for)
{
    return __heddle_occ_best_block(__grid, __block, __device, __kernel, __state, __heddle_occ_call_object<_Function>,
                                   &__shared_for, 0);
}

#endif

#undef __HEDDLE_OCC

#endif
