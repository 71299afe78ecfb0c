/* The 4-bit floating-point format E2M1: storage and conversion. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__

#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus

#define __CUDA_FP4_TYPES_EXIST__

__HEDDLE_HOST_DEVICE __nv_fp4_storage_t __nv_cvt_double_to_fp4(double __x, __nv_fp4_interpretation_t,
                                                               enum cudaRoundMode __mode)
{
    return __nv_fp4_storage_t(__heddle::__tiny_float<2, 1>::__encode(__x, __mode));
}

__HEDDLE_HOST_DEVICE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t __x, __nv_fp4_interpretation_t)
{
    return __float2half(__heddle::__tiny_float<2, 1>::__decode(__x));
}

__HEDDLE_TINY_CONVERSIONS(fp4, 4)
__HEDDLE_TINY_CLASSES(fp4, e2m1, __NV_E2M1)

#endif

#endif
