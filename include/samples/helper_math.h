/* Arithmetic on float2 to uint4, component by component, as shading languages have it and under
 * the names that the CUDA samples gave it. */
#ifndef HELPER_MATH_H
#define HELPER_MATH_H

#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

#ifndef __CUDACC__
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
inline float rsqrtf(float x) noexcept { return 1.0f / sqrtf(x); }
#endif

#define __HEDDLE_V inline __host__ __device__

/* F of each of N components, with commas between. */
#define __HEDDLE_V_EACH2(F, op) F(x, op), F(y, op)
#define __HEDDLE_V_EACH3(F, op) __HEDDLE_V_EACH2(F, op), F(z, op)
#define __HEDDLE_V_EACH4(F, op) __HEDDLE_V_EACH3(F, op), F(w, op)
#define __HEDDLE_V_MAKE(T, N, F, op) { return make_##T##N(__HEDDLE_V_EACH##N(F, op)); }

#define __HEDDLE_V_SCALAR(c, op) s
#define __HEDDLE_V_OF_A(c, f) f(a.c)
#define __HEDDLE_V_OF_AB(c, f) f(a.c, b.c)
#define __HEDDLE_V_A_B(c, op) a.c op b.c
#define __HEDDLE_V_A_S(c, op) a.c op s
#define __HEDDLE_V_S_B(c, op) s op b.c
#define __HEDDLE_V_CLAMP_S(c, op) clamp(a.c, low, high)
#define __HEDDLE_V_CLAMP_V(c, op) clamp(a.c, low.c, high.c)
#define __HEDDLE_V_LESSER(c, op) a.c < b.c ? a.c : b.c
#define __HEDDLE_V_GREATER(c, op) a.c > b.c ? a.c : b.c
#define __HEDDLE_V_STEP(c, op) smoothstep(a.c, b.c, v.c)

#define __HEDDLE_V_OPERATOR(T, N, op)                                                     \
    __HEDDLE_V T##N operator op(T##N a, T##N b) __HEDDLE_V_MAKE(T, N, __HEDDLE_V_A_B, op) \
    __HEDDLE_V T##N operator op(T##N a, T s) __HEDDLE_V_MAKE(T, N, __HEDDLE_V_A_S, op)    \
    __HEDDLE_V T##N operator op(T s, T##N b) __HEDDLE_V_MAKE(T, N, __HEDDLE_V_S_B, op)    \
    __HEDDLE_V void operator op##=(T##N &a, T##N b) { a = a op b; }                       \
    __HEDDLE_V void operator op##=(T##N &a, T s) { a = a op s; }

#define __HEDDLE_V_ANY(T, N)                                                                 \
    __HEDDLE_V T##N make_##T##N(T s) __HEDDLE_V_MAKE(T, N, __HEDDLE_V_SCALAR, )              \
    __HEDDLE_V_OPERATOR(T, N, +) __HEDDLE_V_OPERATOR(T, N, -) __HEDDLE_V_OPERATOR(T, N, *)   \
    __HEDDLE_V T##N clamp(T##N a, T low, T high) __HEDDLE_V_MAKE(T, N, __HEDDLE_V_CLAMP_S, ) \
    __HEDDLE_V T##N clamp(T##N a, T##N low, T##N high) __HEDDLE_V_MAKE(T, N, __HEDDLE_V_CLAMP_V, )

#define __HEDDLE_V_INTEGER(T, N)                                                    \
    __HEDDLE_V T##N(min)(T##N a, T##N b) __HEDDLE_V_MAKE(T, N, __HEDDLE_V_LESSER, ) \
    __HEDDLE_V T##N(max)(T##N a, T##N b) __HEDDLE_V_MAKE(T, N, __HEDDLE_V_GREATER, )

#define __HEDDLE_V_CONVERT(To, From, N) __HEDDLE_V To##N make_##To##N(From##N a) __HEDDLE_V_MAKE(To, N, __HEDDLE_V_OF_A, To)

/* Negation takes a reference that is not const, so a program may add an operator for other values. */
#define __HEDDLE_V_SIZE(N)                                                                                          \
    __HEDDLE_V_ANY(float, N) __HEDDLE_V_ANY(int, N) __HEDDLE_V_ANY(uint, N)                                         \
    __HEDDLE_V_INTEGER(int, N) __HEDDLE_V_INTEGER(uint, N) __HEDDLE_V_OPERATOR(float, N, /)                         \
    __HEDDLE_V_CONVERT(float, int, N) __HEDDLE_V_CONVERT(float, uint, N)                                            \
    __HEDDLE_V_CONVERT(int, float, N) __HEDDLE_V_CONVERT(int, uint, N) __HEDDLE_V_CONVERT(uint, int, N)             \
    __HEDDLE_V float##N operator-(float##N &a) __HEDDLE_V_MAKE(float, N, __HEDDLE_V_OF_A, -)                        \
    __HEDDLE_V int##N operator-(int##N &a) __HEDDLE_V_MAKE(int, N, __HEDDLE_V_OF_A, -)                              \
    __HEDDLE_V int##N abs(int##N a) __HEDDLE_V_MAKE(int, N, __HEDDLE_V_OF_A, abs)                                   \
    __HEDDLE_V float##N fabs(float##N a) __HEDDLE_V_MAKE(float, N, __HEDDLE_V_OF_A, fabsf)                          \
    __HEDDLE_V float##N floorf(float##N a) __HEDDLE_V_MAKE(float, N, __HEDDLE_V_OF_A, floorf)                       \
    __HEDDLE_V float##N fracf(float##N a) __HEDDLE_V_MAKE(float, N, __HEDDLE_V_OF_A, fracf)                         \
    __HEDDLE_V float##N fminf(float##N a, float##N b) __HEDDLE_V_MAKE(float, N, __HEDDLE_V_OF_AB, fminf)            \
    __HEDDLE_V float##N fmaxf(float##N a, float##N b) __HEDDLE_V_MAKE(float, N, __HEDDLE_V_OF_AB, fmaxf)            \
    __HEDDLE_V float##N fmodf(float##N a, float##N b) __HEDDLE_V_MAKE(float, N, __HEDDLE_V_OF_AB, fmodf)            \
    __HEDDLE_V float##N smoothstep(float##N a, float##N b, float##N v) __HEDDLE_V_MAKE(float, N, __HEDDLE_V_STEP, ) \
    __HEDDLE_V float##N lerp(float##N a, float##N b, float t) { return a + t * (b - a); }                           \
    __HEDDLE_V float length(float##N a) { return sqrtf(dot(a, a)); }                                                \
    __HEDDLE_V float##N normalize(float##N a) { return a * rsqrtf(dot(a, a)); }

#define __HEDDLE_V_ELEMENT(T)                                                              \
    __HEDDLE_V T##2 make_##T##2(T##3 a) { return make_##T##2(a.x, a.y); }                  \
    __HEDDLE_V T##3 make_##T##3(T##2 a, T s = 0) { return make_##T##3(a.x, a.y, s); }      \
    __HEDDLE_V T##3 make_##T##3(T##4 a) { return make_##T##3(a.x, a.y, a.z); }             \
    __HEDDLE_V T##4 make_##T##4(T##3 a, T s = 0) { return make_##T##4(a.x, a.y, a.z, s); } \
    __HEDDLE_V T dot(T##2 a, T##2 b) { return a.x * b.x + a.y * b.y; }                     \
    __HEDDLE_V T dot(T##3 a, T##3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }         \
    __HEDDLE_V T dot(T##4 a, T##4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

__HEDDLE_V float clamp(float x, float low, float high) { return fmaxf(low, fminf(x, high)); }
__HEDDLE_V int clamp(int x, int low, int high) { return x = x < high ? x : high, x > low ? x : low; }
__HEDDLE_V uint clamp(uint x, uint low, uint high) { return x = x < high ? x : high, x > low ? x : low; }
__HEDDLE_V float fracf(float x) { return x - floorf(x); }

/* C++20 has its own, which libstdc++ makes global. */
#ifndef __cpp_lib_interpolate
__HEDDLE_V float lerp(float a, float b, float t) { return a + t * (b - a); }
#endif

/* Rises smoothly from 0 at `from` to 1 at `to`. */
__HEDDLE_V float smoothstep(float from, float to, float x)
{
    float t = clamp((x - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

__HEDDLE_V_ELEMENT(float) __HEDDLE_V_ELEMENT(int) __HEDDLE_V_ELEMENT(uint)
__HEDDLE_V_SIZE(2) __HEDDLE_V_SIZE(3) __HEDDLE_V_SIZE(4)

__HEDDLE_V float3 cross(float3 a, float3 b)
{
    return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* `normal` has length 1. */
__HEDDLE_V float3 reflect(float3 ray, float3 normal) { return ray - 2.0f * normal * dot(normal, ray); }

#endif
