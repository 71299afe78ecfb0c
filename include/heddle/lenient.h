/* What `heddle cc` puts in the place of expressions that nvcc takes and Clang does not. Only a
 * source that has one sees this header. */
#ifndef __HEDDLE_LENIENT_H__
#define __HEDDLE_LENIENT_H__

#pragma clang system_header

#include "../host_defines.h"

namespace __heddle {

/* reinterpret_cast<int>(pointer) */
template <class _To, class _From> __HEDDLE_HOST_DEVICE _To __truncate(_From __from)
{
    return (_To)(__UINTPTR_TYPE__)__from;
}

/* The 0 in `pointer > 0`, where the pointer may be a function's too. */
struct __zero {};
template <class _T> __HEDDLE_HOST_DEVICE bool operator<(_T *, __zero) { return false; }
template <class _T> __HEDDLE_HOST_DEVICE bool operator>=(_T *, __zero) { return true; }
template <class _T> __HEDDLE_HOST_DEVICE bool operator>(_T *__p, __zero) { return __p; }
template <class _T> __HEDDLE_HOST_DEVICE bool operator<=(_T *__p, __zero) { return !__p; }

/* The class of an object that is named only to reach a static member. */
template <class _T> using __class_of = __remove_cvref(_T);

/* The initialiser of a variable-length array, which GCC allows. */
template <class _T> void __assign(_T &__to, const _T *__from) { __to = __from ? *__from : _T(); }
template <class _T, __SIZE_TYPE__ _Count> void __assign(_T (&__to)[_Count], const _T (*__from)[_Count])
{
    for (__SIZE_TYPE__ __i = 0; __i < _Count; __i++)
        __heddle::__assign(__to[__i], __from ? *__from + __i : nullptr);
}
template <class _T> struct __elements {
    _T *__first;
    __SIZE_TYPE__ __count;

    template <__SIZE_TYPE__ _Given> decltype(nullptr) __initialise(const _T (&__values)[_Given]) const
    {
        for (__SIZE_TYPE__ __i = 0; __i < __count; __i++)
            __heddle::__assign(__first[__i], __i < _Given ? __values + __i : nullptr);
        return nullptr;
    }
    decltype(nullptr) __initialise() const { return __initialise<1>({}); }
};
template <class _T> __elements<_T> __elements_at(_T *__first, __SIZE_TYPE__ __size) { return {__first, __size / sizeof(_T)}; }

/* A constant of an enumeration, with a value beyond the range of its enumerators. */
struct __any_enumerator {
    long long __value;
    template <class _T> constexpr explicit __any_enumerator(_T __from) : __value(__from) {}
    template <class _E, __underlying_type(_E) = 0> constexpr operator _E() const
    {
        return __builtin_bit_cast(_E, (__underlying_type(_E))__value);
    }
};
template <class _To, class _From, bool = __is_enum(_To)> struct __enum_cast_through { typedef _From __type; };
template <class _To, class _From> struct __enum_cast_through<_To, _From, true> { typedef __any_enumerator __type; };
template <class _To, class _From> constexpr _To __enum_cast(_From __from)
{
    return static_cast<_To>(typename __enum_cast_through<_To, _From>::__type(__from));
}

/* Arithmetic on void * counts bytes. `a - b` becomes `a + __bytes{} - b`, and `a += b` becomes
 * `a += __bytes{} = b`. In a template the pointer may also have another type. */
struct __count { __PTRDIFF_TYPE__ __value; };
struct __bytes {
    __HEDDLE_HOST_DEVICE __count operator=(__PTRDIFF_TYPE__ __n) const { return {__n}; }
};
template <class _T> struct __pointer { _T *__value; };

template <class _T> struct __stride { enum : __PTRDIFF_TYPE__ { __value = sizeof(_T) }; };
template <> struct __stride<const volatile void> { enum : __PTRDIFF_TYPE__ { __value = 1 }; };

template <class _T> __HEDDLE_HOST_DEVICE _T *__advance(_T *__p, __PTRDIFF_TYPE__ __n)
{
    return (_T *)((char *)__p + __n * __stride<const volatile _T>::__value);
}

template <class _T> __HEDDLE_HOST_DEVICE __pointer<_T> operator+(_T *__p, __bytes) { return {__p}; }
template <class _T> __HEDDLE_HOST_DEVICE _T *operator+(__pointer<_T> __p, __PTRDIFF_TYPE__ __n) { return __advance(__p.__value, __n); }
template <class _T> __HEDDLE_HOST_DEVICE _T *operator-(__pointer<_T> __p, __PTRDIFF_TYPE__ __n) { return __advance(__p.__value, -__n); }
template <class _T> __HEDDLE_HOST_DEVICE _T *&operator+=(_T *&__p, __count __n) { return __p = __advance(__p, __n.__value); }
template <class _T> __HEDDLE_HOST_DEVICE _T *&operator-=(_T *&__p, __count __n) { return __p = __advance(__p, -__n.__value); }

/* A constant shift by the type's width or more gives what a GPU and GCC's folding give, where Clang
 * would give poison. `a >> b` becomes `a << __shift{} >> b`. */
struct __shift {};
template <class _T> struct __shifted { _T __value; };

template <class _T> constexpr auto operator<<(_T __x, __shift) -> __shifted<decltype(+__x)> { return {+__x}; }
template <class _T> constexpr _T operator<<(__shifted<_T> __x, unsigned long long __count)
{
    return __count < 8 * sizeof(_T) ? _T((unsigned __int128)__x.__value << __count) : 0;
}
template <class _T> constexpr _T operator>>(__shifted<_T> __x, unsigned long long __count)
{
    return __count < 8 * sizeof(_T) ? __x.__value >> __count : __x.__value >> (8 * sizeof(_T) - 1) >> 1;
}

} // namespace __heddle

#endif
