/* What cuda_fp4.h and cuda_fp6.h share. Their formats have no infinity and no NaN: what is too
 * large saturates, and NaN becomes the largest positive value. */
#ifndef __HEDDLE_TINY_FLOAT_H__
#define __HEDDLE_TINY_FLOAT_H__

#include "../cuda_fp8.h"

#ifdef __cplusplus

namespace __heddle {

template <int _ExponentBits, int _FractionBits> struct __tiny_float {
    static constexpr unsigned __largest = (1u << (_ExponentBits + _FractionBits)) - 1;
    typedef __minifloat<_ExponentBits, _FractionBits, __largest> __layout;

    static __HEDDLE_HOST_DEVICE unsigned __encode(double __x, enum cudaRoundMode __mode)
    {
        if (__builtin_isnan(__x))
            return __largest;
        double __most = double(__decode(__largest));
        return __layout::__encode(__x > __most ? __most : __x < -__most ? -__most : __x, __rounding(__mode));
    }

    static __HEDDLE_HOST_DEVICE float __decode(unsigned __code)
    {
        unsigned __exponent = (__code & __largest) >> _FractionBits, __steps = __code & ((1u << _FractionBits) - 1);
        if (__exponent)
            __steps = (__steps | 1u << _FractionBits) << (__exponent - 1);
        float __magnitude = float(__steps) / float(1u << (__layout::__bias + _FractionBits - 1));
        return __code & __layout::__sign ? -__magnitude : __magnitude;
    }
};

} // namespace __heddle

/* The conversions of one width, which is fp4 or fp6, given those of one value from double and to
 * half. In a pair, the second value begins at bit _Shift. */
#define __HEDDLE_TINY_HOW(_Width) __nv_##_Width##_interpretation_t __format, enum cudaRoundMode __mode
#define __HEDDLE_TINY_FROM(_Width, _Name, _Type, _Value)                                                  \
    __HEDDLE_HOST_DEVICE __nv_##_Width##_storage_t __nv_cvt_##_Name##_to_##_Width(_Type __x, __HEDDLE_TINY_HOW(_Width)) \
    {                                                                                                     \
        return __nv_cvt_double_to_##_Width(double(_Value), __format, __mode);                             \
    }
#define __HEDDLE_TINY_FROM_PAIR(_Width, _Shift, _Name, _Type, _Pair)                                      \
    __HEDDLE_HOST_DEVICE __nv_##_Width##x2_storage_t __nv_cvt_##_Name##2_to_##_Width##x2(_Type __x, __HEDDLE_TINY_HOW(_Width)) \
    {                                                                                                     \
        return __nv_##_Width##x2_storage_t(__nv_cvt_double_to_##_Width(double((_Pair).x), __format, __mode) | \
                                           __nv_cvt_double_to_##_Width(double((_Pair).y), __format, __mode) << _Shift); \
    }
#define __HEDDLE_TINY_CONVERSIONS(_Width, _Shift)                                                         \
    __HEDDLE_TINY_FROM(_Width, float, float, __x)                                                         \
    __HEDDLE_TINY_FROM(_Width, halfraw, __half_raw, __half2float(__x))                                    \
    __HEDDLE_TINY_FROM(_Width, bfloat16raw, __nv_bfloat16_raw, __bfloat162float(__x))                     \
    __HEDDLE_TINY_FROM_PAIR(_Width, _Shift, double, double2, __x)                                         \
    __HEDDLE_TINY_FROM_PAIR(_Width, _Shift, float, float2, __x)                                           \
    __HEDDLE_TINY_FROM_PAIR(_Width, _Shift, halfraw, __half2_raw, __half22float2(__x))                    \
    __HEDDLE_TINY_FROM_PAIR(_Width, _Shift, bfloat16raw, __nv_bfloat162_raw, __bfloat1622float2(__x))     \
    __HEDDLE_HOST_DEVICE __half2_raw __nv_cvt_##_Width##x2_to_halfraw2(__nv_##_Width##x2_storage_t __x,   \
                                                                       __nv_##_Width##_interpretation_t __format) \
    {                                                                                                     \
        return __half2(__half(__nv_cvt_##_Width##_to_halfraw(__nv_##_Width##_storage_t(__x), __format)),  \
                       __half(__nv_cvt_##_Width##_to_halfraw(__nv_##_Width##_storage_t(__x >> _Shift), __format))); \
    }

#define __HEDDLE_TINY_CLASSES(_Width, _Kind, _Format)                                                     \
    __HEDDLE_NARROW_CLASSES(_Width, _Kind, _Format, _Format, cudaRoundNearest)

#endif

#endif
