/* The 6-bit floating-point formats E2M3 and E3M2: storage and conversion. Each value has a byte. */
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__

#include "heddle/tiny_float.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned int __nv_fp6x4_storage_t;

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus

#define __CUDA_FP6_TYPES_EXIST__

__HEDDLE_HOST_DEVICE __nv_fp6_storage_t __nv_cvt_double_to_fp6(double __x, __HEDDLE_TINY_HOW(fp6))
{
    return __nv_fp6_storage_t(__format == __NV_E2M3 ? __heddle::__tiny_float<2, 3>::__encode(__x, __mode)
                                                    : __heddle::__tiny_float<3, 2>::__encode(__x, __mode));
}

__HEDDLE_HOST_DEVICE __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t __x, __nv_fp6_interpretation_t __format)
{
    return __float2half(__format == __NV_E2M3 ? __heddle::__tiny_float<2, 3>::__decode(__x)
                                              : __heddle::__tiny_float<3, 2>::__decode(__x));
}

__HEDDLE_TINY_CONVERSIONS(fp6, 8)
__HEDDLE_TINY_CLASSES(fp6, e2m3, __NV_E2M3)
__HEDDLE_TINY_CLASSES(fp6, e3m2, __NV_E3M2)

#endif

#endif
