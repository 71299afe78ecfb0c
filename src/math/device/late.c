/* Choices that depend on the caller. This file goes into the library unoptimised, so that they
 * are made after it has been inlined into the user's program. */
#include "math/functions.h"

__attribute__((const)) real math_pow(real x, real y)
{
    if (__builtin_constant_p(y) && y == 2)
        return x * x;
    if (__builtin_constant_p(y) && y == 1)
        return x;
    return math_general_pow(x, y);
}

#if REAL_BITS == 32

/* Clang 22 wrongly marks its builtin of this name as never returning. */
int reflect(const char *question) __asm__("__nvvm_reflect");

__attribute__((always_inline)) bool __heddle_flushes_subnormals(void)
{
    return reflect("__CUDA_FTZ") != 0;
}

__attribute__((always_inline)) float __tanhf(float x)
{
    if (reflect("__CUDA_ARCH") < 750)
        return math_tanh(x);
    float result;
    __asm__("tanh.approx.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
}

#endif
