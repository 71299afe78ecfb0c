/* libdevice: the functions that NVVM IR calls as __nv_NAME. Each calls the function that CUDA C++
 * has for the same job. */
#define __HEDDLE_RTC__ 1 /* no header of the host's */
#include "heddle/math.h"

extern "C" __attribute__((device)) void __assertfail(const char *, const char *, unsigned,
                                                     const char *, __SIZE_TYPE__);
#include "heddle/groups/base.h"

typedef unsigned uint;
typedef long long llong;
typedef unsigned long long ullong;

#define DEFINE(Result, name, parameters, ...)                                             \
    extern "C" __device__ __attribute__((always_inline)) Result __nv_##name parameters \
    {                                                                                     \
        return __VA_ARGS__;                                                               \
    }

#define CALL(name, parameters, call) DEFINE(auto, name, parameters -> decltype(call), call)

/* __nv_NAME, with parameters of these types, is `target`. */
#define AS1(name, target, A) CALL(name, (A a), target(a))
#define AS2(name, target, A, B) CALL(name, (A a, B b), target(a, b))
#define AS3(name, target, A, B, C) CALL(name, (A a, B b, C c), target(a, b, c))
#define AS4(name, target, A, B, C, D) CALL(name, (A a, B b, C c, D d), target(a, b, c, d))

/* ---- The math library, in both formats. Among the types, `real` stands for the format. ---- */

#define BOTH(as, name, ...)                                             \
    namespace in_double { as(name, ::name, __VA_ARGS__) }               \
    namespace in_float { as(name##f, ::name##f, __VA_ARGS__) }
namespace in_double { typedef double real; }
namespace in_float { typedef float real; }

#define UNARY(name) BOTH(AS1, name, real)
#define BINARY(name) BOTH(AS2, name, real, real)
__HEDDLE_MATH_ISO_UNARY(UNARY)
__HEDDLE_MATH_ADDED_UNARY(UNARY)
UNARY(cospi) UNARY(cyl_bessel_i0) UNARY(cyl_bessel_i1) UNARY(exp10) UNARY(ilogb) UNARY(j0) UNARY(j1)
UNARY(llrint) UNARY(llround) UNARY(rsqrt) UNARY(sinpi) UNARY(y0) UNARY(y1)
BINARY(atan2) BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot)
BINARY(nextafter) BINARY(pow) BINARY(remainder) BINARY(rhypot)
BOTH(AS1, nan, const char *)
BOTH(AS2, frexp, real, int *)
BOTH(AS2, jn, int, real)
BOTH(AS2, ldexp, real, int)
BOTH(AS2, modf, real, real *)
BOTH(AS2, norm, int, const real *)
BOTH(AS2, rnorm, int, const real *)
BOTH(AS2, scalbn, real, int)
BOTH(AS2, yn, int, real)
BOTH(AS3, fma, real, real, real)
BOTH(AS3, norm3d, real, real, real)
BOTH(AS3, remquo, real, real, int *)
BOTH(AS3, rnorm3d, real, real, real)
BOTH(AS3, sincos, real, real *, real *)
BOTH(AS3, sincospi, real, real *, real *)
BOTH(AS4, norm4d, real, real, real, real)
BOTH(AS4, rnorm4d, real, real, real, real)

AS1(finitef, __finitef, float)
AS1(isfinited, __finite, double)
AS1(isinfd, __isinf, double)
AS1(isnand, __isnan, double)
AS1(signbitd, __signbit, double)

/* A float does not hold every exponent, so both powers are taken in double precision. */
DEFINE(double, powi, (double x, int n), pow(x, double(n)))
DEFINE(float, powif, (float x, int n), float(pow(double(x), double(n))))
DEFINE(double, rcp64h, (double x), __nvvm_rcp_approx_ftz_d(x))

/* ---- Intrinsics: __nv_NAME is __NAME, and __nv_fast_NAME too ---- */

#define INTRINSIC(as, name, ...) as(name, __##name, __VA_ARGS__)
#define FAST(as, name, ...) as(fast_##name, __##name, __VA_ARGS__)
#define IN_MODE(mode, ptx, as, name, ...) INTRINSIC(as, name##_##mode, __VA_ARGS__)
#define ROUNDED(...) __HEDDLE_ROUNDINGS(IN_MODE, __VA_ARGS__)

FAST(AS1, cosf, float) FAST(AS1, exp10f, float) FAST(AS1, expf, float) FAST(AS1, log10f, float)
FAST(AS1, log2f, float) FAST(AS1, logf, float) FAST(AS1, sinf, float) FAST(AS1, tanf, float)
FAST(AS1, tanhf, float)
FAST(AS2, fdividef, float, float)
FAST(AS2, powf, float, float)
FAST(AS3, sincosf, float, float *, float *)

INTRINSIC(AS1, frsqrt_rn, float) INTRINSIC(AS1, isinff, float) INTRINSIC(AS1, isnanf, float)
INTRINSIC(AS1, saturatef, float) INTRINSIC(AS1, signbitf, float)
ROUNDED(AS1, frcp, float) ROUNDED(AS1, drcp, double)
ROUNDED(AS1, fsqrt, float) ROUNDED(AS1, dsqrt, double)
ROUNDED(AS2, fadd, float, float) ROUNDED(AS2, dadd, double, double)
ROUNDED(AS2, fsub, float, float) ROUNDED(AS2, dsub, double, double)
ROUNDED(AS2, fmul, float, float) ROUNDED(AS2, dmul, double, double)
ROUNDED(AS2, fdiv, float, float) ROUNDED(AS2, ddiv, double, double)
ROUNDED(AS3, fmaf, float, float, float) ROUNDED(AS3, fma, double, double, double)
ROUNDED(AS3, fmaf_ieee, float, float, float)

ROUNDED(AS1, float2int, float) ROUNDED(AS1, float2uint, float)
ROUNDED(AS1, float2ll, float) ROUNDED(AS1, float2ull, float)
ROUNDED(AS1, double2int, double) ROUNDED(AS1, double2uint, double)
ROUNDED(AS1, double2ll, double) ROUNDED(AS1, double2ull, double)
ROUNDED(AS1, double2float, double)
ROUNDED(AS1, int2float, int) ROUNDED(AS1, uint2float, uint)
ROUNDED(AS1, ll2float, llong) ROUNDED(AS1, ull2float, ullong)
ROUNDED(AS1, ll2double, llong) ROUNDED(AS1, ull2double, ullong)
INTRINSIC(AS1, int2double_rn, int) INTRINSIC(AS1, uint2double_rn, uint)
INTRINSIC(AS1, float_as_int, float) INTRINSIC(AS1, int_as_float, int)
INTRINSIC(AS1, float_as_uint, float) INTRINSIC(AS1, uint_as_float, uint)
INTRINSIC(AS1, double_as_longlong, double) INTRINSIC(AS1, longlong_as_double, llong)
INTRINSIC(AS1, double2hiint, double) INTRINSIC(AS1, double2loint, double)
INTRINSIC(AS2, hiloint2double, int, int)
DEFINE(unsigned short, float2half_rn, (float x), __builtin_bit_cast(unsigned short, _Float16(x)))
DEFINE(float, half2float, (unsigned short bits), __builtin_bit_cast(_Float16, bits))

INTRINSIC(AS1, brev, uint) INTRINSIC(AS1, brevll, ullong)
INTRINSIC(AS1, clz, int) INTRINSIC(AS1, clzll, llong)
INTRINSIC(AS1, ffs, int) INTRINSIC(AS1, ffsll, llong)
INTRINSIC(AS1, popc, uint) INTRINSIC(AS1, popcll, ullong)
INTRINSIC(AS2, hadd, int, int) INTRINSIC(AS2, uhadd, uint, uint)
INTRINSIC(AS2, rhadd, int, int) INTRINSIC(AS2, urhadd, uint, uint)
INTRINSIC(AS2, mul24, int, int) INTRINSIC(AS2, umul24, uint, uint)
INTRINSIC(AS2, mulhi, int, int) INTRINSIC(AS2, umulhi, uint, uint)
INTRINSIC(AS2, mul64hi, llong, llong) INTRINSIC(AS2, umul64hi, ullong, ullong)
INTRINSIC(AS3, sad, int, int, uint) INTRINSIC(AS3, usad, uint, uint, uint)
INTRINSIC(AS3, byte_perm, uint, uint, uint)

AS1(abs, abs, int) AS1(llabs, llabs, llong)
AS2(min, min, int, int) AS2(umin, min, uint, uint)
AS2(max, max, int, int) AS2(umax, max, uint, uint)
AS2(llmin, min, llong, llong) AS2(ullmin, min, ullong, ullong)
AS2(llmax, max, llong, llong) AS2(ullmax, max, ullong, ullong)

/* ---- The grid's barrier, which NVIDIA keeps in libcudadevrt ---- */

extern "C" __device__ ullong cudaCGGetIntrinsicHandle(int)
{
    return ullong(__heddle::__this_grid_workspace());
}

extern "C" __device__ int cudaCGSynchronize(ullong, uint)
{
    __heddle::__wait_for_grid(__heddle::__arrive_at_grid());
    return 0;
}
