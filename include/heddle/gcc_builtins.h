/* Names that GCC has built in and Clang lacks. Only a source that uses one sees this header. */
#ifndef __HEDDLE_GCC_BUILTINS_H__
#define __HEDDLE_GCC_BUILTINS_H__

#pragma clang system_header

#ifdef __x86_64__
typedef long double __float80;
#endif

/* Only the type of the last argument counts. */
#define __HEDDLE_OVERFLOWS(__operation)                                          \
    template <class _A, class _B, class _Result>                                 \
    constexpr bool __builtin_##__operation##_overflow_p(_A __a, _B __b, _Result __result) \
    {                                                                            \
        return __builtin_##__operation##_overflow(__a, __b, &__result);          \
    }
__HEDDLE_OVERFLOWS(add)
__HEDDLE_OVERFLOWS(sub)
__HEDDLE_OVERFLOWS(mul)
#undef __HEDDLE_OVERFLOWS

/* Each index counts through both vectors, and wraps around. */
template <class _Vector, class _Indices> _Vector __builtin_shuffle(_Vector __a, _Vector __b, _Indices __indices)
{
    const unsigned __count = sizeof __a / sizeof __a[0];
    _Vector __result = __a;
    for (unsigned __i = 0; __i < __count; __i++)
        __result[__i] = (__indices[__i] & __count ? __b : __a)[__indices[__i] & (__count - 1)];
    return __result;
}
template <class _Vector, class _Indices> _Vector __builtin_shuffle(_Vector __a, _Indices __indices)
{
    return __builtin_shuffle(__a, __a, __indices);
}

#endif
