/* The classes that hold one, two or four floating-point values of 8 bits or fewer. */
#ifndef __HEDDLE_NARROW_CLASSES_H__
#define __HEDDLE_NARROW_CLASSES_H__

/* Constructors saturate, and every conversion is explicit. */
#define __HEDDLE_EXPLICIT __HEDDLE_HOST_DEVICE explicit

#define __HEDDLE_NARROW_INTEGER(_Name, _Int)                             \
    __HEDDLE_EXPLICIT _Name(_Int __v) : _Name(float(__v)) {}          \
    __HEDDLE_NARROW_TO_INTEGER(_Int)
#define __HEDDLE_NARROW_TO_INTEGER(_Int)                                                     \
    __HEDDLE_EXPLICIT operator _Int() const                                               \
    {                                                                                     \
        return __heddle::__saturate_to<_Int>(float(*this), __heddle::__round_rz);         \
    }

/* _Encode ends the name of a call that converts __v; _Decode turns __x into a float. */
#define __HEDDLE_NARROW_SCALAR(_One, _Encode, _Decode)                                       \
    struct _One {                                                                         \
        unsigned char __x;                                                                \
        _One() = default;                                                                 \
        __HEDDLE_EXPLICIT _One(double __v) : __x(__nv_cvt_double_to_##_Encode) {}         \
        __HEDDLE_EXPLICIT _One(float __v) : __x(__nv_cvt_float_to_##_Encode) {}           \
        __HEDDLE_EXPLICIT _One(__half __v) : _One(__half2float(__v)) {}                   \
        __HEDDLE_EXPLICIT _One(__nv_bfloat16 __v) : _One(__bfloat162float(__v)) {}        \
        __HEDDLE_EXPLICIT operator float() const { return _Decode; }                      \
        __HEDDLE_EXPLICIT operator double() const { return double(_Decode); }             \
        __HEDDLE_EXPLICIT operator __half() const { return __float2half(_Decode); }       \
        __HEDDLE_EXPLICIT operator __nv_bfloat16() const { return __float2bfloat16(_Decode); } \
        __HEDDLE_EXPLICIT operator bool() const { return _Decode != 0.0f; }               \
        __HEDDLE_NARROW_TO_INTEGER(char)                                                     \
        __HEDDLE_NARROW_TO_INTEGER(signed char)                                              \
        __HEDDLE_NARROW_TO_INTEGER(unsigned char)                                            \
        __HEDDLE_NARROW_INTEGER(_One, short)                                                 \
        __HEDDLE_NARROW_INTEGER(_One, unsigned short)                                        \
        __HEDDLE_NARROW_INTEGER(_One, int)                                                   \
        __HEDDLE_NARROW_INTEGER(_One, unsigned)                                              \
        __HEDDLE_NARROW_INTEGER(_One, long)                                                  \
        __HEDDLE_NARROW_INTEGER(_One, unsigned long)                                         \
        __HEDDLE_NARROW_INTEGER(_One, long long)                                             \
        __HEDDLE_NARROW_INTEGER(_One, unsigned long long)                                    \
    };

#define __HEDDLE_NARROW_VECTORS(_Two, _Four, _Pair, _Quad, _Width, _Format, ...)                                   \
    struct _Two {                                                                                                  \
        _Pair __x;                                                                                                 \
        _Two() = default;                                                                                          \
        __HEDDLE_EXPLICIT _Two(double2 __v) : __x(__nv_cvt_double2_to_##_Width##x2(__v, __VA_ARGS__)) {}           \
        __HEDDLE_EXPLICIT _Two(float2 __v) : __x(__nv_cvt_float2_to_##_Width##x2(__v, __VA_ARGS__)) {}             \
        __HEDDLE_EXPLICIT _Two(__half2 __v) : _Two(__half22float2(__v)) {}                                         \
        __HEDDLE_EXPLICIT _Two(__nv_bfloat162 __v) : _Two(__bfloat1622float2(__v)) {}                              \
        __HEDDLE_EXPLICIT operator __half2() const { return __nv_cvt_##_Width##x2_to_halfraw2(__x, _Format); }     \
        __HEDDLE_EXPLICIT operator float2() const { return __half22float2(operator __half2()); }                   \
    };                                                                                                             \
    struct _Four {                                                                                                 \
        _Quad __x;                                                                                                 \
        _Four() = default;                                                                                         \
        __HEDDLE_EXPLICIT _Four(double4 __v) : _Four(_Two(double2{__v.x, __v.y}), _Two(double2{__v.z, __v.w})) {}  \
        __HEDDLE_EXPLICIT _Four(double4_16a __v) : _Four(double4{__v.x, __v.y, __v.z, __v.w}) {}                   \
        __HEDDLE_EXPLICIT _Four(double4_32a __v) : _Four(double4{__v.x, __v.y, __v.z, __v.w}) {}                   \
        __HEDDLE_EXPLICIT _Four(float4 __v) : _Four(_Two(float2{__v.x, __v.y}), _Two(float2{__v.z, __v.w})) {}     \
        __HEDDLE_EXPLICIT _Four(__half2 __low, __half2 __high) : _Four(_Two(__low), _Two(__high)) {}               \
        __HEDDLE_EXPLICIT _Four(__nv_bfloat162 __low, __nv_bfloat162 __high) : _Four(_Two(__low), _Two(__high)) {} \
        __HEDDLE_EXPLICIT operator float4() const                                                                  \
        {                                                                                                          \
            __half2 __low = __nv_cvt_##_Width##x2_to_halfraw2(_Pair(__x), _Format);                                \
            __half2 __high = __nv_cvt_##_Width##x2_to_halfraw2(_Pair(__x >> 8 * sizeof(_Pair)), _Format);          \
            return float4{__low2float(__low), __high2float(__low), __low2float(__high), __high2float(__high)};     \
        }                                                                                                          \
                                                                                                                   \
    private:                                                                                                       \
        __HEDDLE_HOST_DEVICE _Four(_Two __low, _Two __high)                                                        \
            : __x(_Quad(__low.__x | unsigned(__high.__x) << 8 * sizeof(_Pair))) {}                                 \
    };

/* _Width is fp8, fp6 or fp4. The last arguments are those that follow the value in a conversion. */
#define __HEDDLE_NARROW_CLASSES(_Width, _Kind, _Format, ...)                                                   \
    __HEDDLE_NARROW_SCALAR(__nv_##_Width##_##_Kind, _Width(__v, __VA_ARGS__),                                  \
                           __half2float(__nv_cvt_##_Width##_to_halfraw(__x, _Format)))                         \
    __HEDDLE_NARROW_VECTORS(__nv_##_Width##x2_##_Kind, __nv_##_Width##x4_##_Kind, __nv_##_Width##x2_storage_t, \
                            __nv_##_Width##x4_storage_t, _Width, _Format, __VA_ARGS__)

#endif
