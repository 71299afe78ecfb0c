/* The signatures that CUDA 13 replaced, accepted beside the new ones: overloads in C++, a choice by
 * the number of arguments in C. Part of <cuda.h>. */
#ifndef HEDDLE_DRIVER_API_OLDER_SIGNATURES_H
#define HEDDLE_DRIVER_API_OLDER_SIGNATURES_H

#include "../legacy.h"

#define cuGraphInstantiate cuGraphInstantiateWithFlags
#define cuGetProcAddress_v2 cuGetProcAddress
#define cuCtxCreate_v4 cuCtxCreate

__HEDDLE_LEGACY("the form of cuCtxCreate that takes CUctxCreateParams, which may be null")
static __inline__ CUresult cuCtxCreate_v2(CUcontext *__context, unsigned __flags, CUdevice __device)
{
    return cuCtxCreate(__context, NULL, __flags, __device);
}

#ifdef __cplusplus
extern "C++" {

inline CUmemLocation __heddle_location_of(CUdevice __device)
{
    CUmemLocation __location = {CU_MEM_LOCATION_TYPE_DEVICE, __device};
    if (__device == CU_DEVICE_CPU)
        __location.type = CU_MEM_LOCATION_TYPE_HOST;
    return __location;
}

__HEDDLE_LEGACY("the form that takes CUctxCreateParams, which may be null")
static inline CUresult cuCtxCreate(CUcontext *__context, unsigned __flags, CUdevice __device)
{
    return cuCtxCreate(__context, NULL, __flags, __device);
}

__HEDDLE_LEGACY("the form that takes a CUmemLocation")
inline CUresult cuMemAdvise(CUdeviceptr __address, size_t __bytes, CUmem_advise __advice,
                            CUdevice __device)
{
    return cuMemAdvise(__address, __bytes, __advice, __heddle_location_of(__device));
}

__HEDDLE_LEGACY("the form that takes a CUmemLocation and flags")
inline CUresult cuMemPrefetchAsync(CUdeviceptr __address, size_t __bytes, CUdevice __device,
                                   CUstream __stream)
{
    return cuMemPrefetchAsync(__address, __bytes, __heddle_location_of(__device), 0, __stream);
}
}
#else
#define __HEDDLE_FIFTH(__a, __b, __c, __d, __fifth, ...) __fifth
#define cuCtxCreate(...) __HEDDLE_FIFTH(__VA_ARGS__, cuCtxCreate, cuCtxCreate_v2, )(__VA_ARGS__)
#endif

#endif
