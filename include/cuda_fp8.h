/* The 8-bit floating-point formats E4M3, E5M2 and E8M0: storage and conversion. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"
#include "device_types.h"
#include "heddle/narrow_classes.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

#define __CUDA_FP8_TYPES_EXIST__

namespace __heddle {

typedef __minifloat<4, 3, 0x7e> __e4m3;
typedef __minifloat<5, 2> __e5m2;

template <class _Layout> __HEDDLE_HOST_DEVICE unsigned __encode_fp8(double __x, __nv_saturation_t __saturation)
{
    unsigned __code = _Layout::__encode(__x, __round_rn);
    bool __overflowed = (__code & 0x7f) == _Layout::__overflow && !__builtin_isnan(__x);
    return __code - (__overflowed && __saturation == __NV_SATFINITE);
}

} // namespace __heddle

#define __HEDDLE_HOW __nv_saturation_t __saturation, __nv_fp8_interpretation_t __format

__HEDDLE_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double __x, __HEDDLE_HOW)
{
    return __nv_fp8_storage_t(__format == __NV_E4M3 ? __heddle::__encode_fp8<__heddle::__e4m3>(__x, __saturation)
                                                    : __heddle::__encode_fp8<__heddle::__e5m2>(__x, __saturation));
}

__HEDDLE_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_double2_to_fp8x2(double2 __v, __HEDDLE_HOW)
{
    return __nv_fp8x2_storage_t(__nv_cvt_double_to_fp8(__v.x, __saturation, __format) |
                                __nv_cvt_double_to_fp8(__v.y, __saturation, __format) << 8);
}

__HEDDLE_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 __v, __HEDDLE_HOW)
{
#if __HEDDLE_ARCH >= 890
    if (__saturation == __NV_SATFINITE)
        return __format == __NV_E4M3 ? __nvvm_ff_to_e4m3x2_rn(__v.y, __v.x) : __nvvm_ff_to_e5m2x2_rn(__v.y, __v.x);
#endif
    return __nv_cvt_double2_to_fp8x2(double2{double(__v.x), double(__v.y)}, __saturation, __format);
}

__HEDDLE_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_float_to_fp8(float __x, __HEDDLE_HOW)
{
    return __nv_fp8_storage_t(__nv_cvt_float2_to_fp8x2(float2{__x, 0.0f}, __saturation, __format));
}
__HEDDLE_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw __x, __HEDDLE_HOW)
{
    return __nv_cvt_float_to_fp8(__half2float(__x), __saturation, __format);
}
__HEDDLE_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_halfraw2_to_fp8x2(__half2_raw __v, __HEDDLE_HOW)
{
    return __nv_cvt_float2_to_fp8x2(__half22float2(__v), __saturation, __format);
}
__HEDDLE_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw __x, __HEDDLE_HOW)
{
    return __nv_cvt_float_to_fp8(__bfloat162float(__x), __saturation, __format);
}
__HEDDLE_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_bfloat16raw2_to_fp8x2(__nv_bfloat162_raw __v, __HEDDLE_HOW)
{
    return __nv_cvt_float2_to_fp8x2(__bfloat1622float2(__v), __saturation, __format);
}

#undef __HEDDLE_HOW

__HEDDLE_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __v, __nv_fp8_interpretation_t __format)
{
#if __HEDDLE_ARCH >= 890
    return __builtin_bit_cast(__half2_raw, __format == __NV_E4M3 ? __nvvm_e4m3x2_to_f16x2_rn(__v) : __nvvm_e5m2x2_to_f16x2_rn(__v));
#else
    if (__format == __NV_E4M3)
        return __floats2half2_rn(__heddle::__e4m3::__decode(__v & 0xff), __heddle::__e4m3::__decode(__v >> 8));
    return __floats2half2_rn(__heddle::__e5m2::__decode(__v & 0xff), __heddle::__e5m2::__decode(__v >> 8));
#endif
}

__HEDDLE_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __x, __nv_fp8_interpretation_t __format)
{
    return __half_raw{__nv_cvt_fp8x2_to_halfraw2(__x, __format).x};
}

/* E8M0 is a power of two, 2^(code - 127), with no sign and no zero; 255 is NaN. It rounds either
 * toward zero or, with cudaRoundPosInf, away from it. */
__HEDDLE_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double __x, __nv_saturation_t __saturation,
                                                                enum cudaRoundMode __mode)
{
    if (__builtin_isnan(__x))
        return 255;
    unsigned long long __bits = __heddle::__bit_cast<unsigned long long>(__x) << 1;
    int __code = int(__bits >> 53) - 1023 + 127 + (__mode == cudaRoundPosInf && __bits << 11 != 0);
    int __limit = __saturation == __NV_SATFINITE ? 254 : 255;
    return __nv_fp8_storage_t(__code < 0 ? 0 : __code > __limit ? __limit : __code);
}
__HEDDLE_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float __x, __nv_saturation_t __saturation,
                                                               enum cudaRoundMode __mode)
{
    return __nv_cvt_double_to_e8m0(double(__x), __saturation, __mode);
}
__HEDDLE_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_e8m0(__nv_bfloat16_raw __x, __nv_saturation_t __saturation,
                                                                     enum cudaRoundMode __mode)
{
    return __nv_cvt_float_to_e8m0(__bfloat162float(__x), __saturation, __mode);
}
__HEDDLE_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __x)
{
    return __nv_bfloat16_raw{(unsigned short)(__x == 255 ? 0x7fff : __x == 0 ? 0x40 : __x << 7)};
}

__HEDDLE_NARROW_CLASSES(fp8, e4m3, __NV_E4M3, __NV_SATFINITE, __NV_E4M3)
__HEDDLE_NARROW_CLASSES(fp8, e5m2, __NV_E5M2, __NV_SATFINITE, __NV_E5M2)
__HEDDLE_NARROW_SCALAR(__nv_fp8_e8m0, e8m0(__v, __NV_SATFINITE, cudaRoundPosInf),
                       __bfloat162float(__nv_cvt_e8m0_to_bf16raw(__x)))

#endif

#endif
