/* What `heddle cc` puts in the place of expressions that nvcc takes and Clang does not. Only a
 * source that has one sees this header. */
#ifndef __HEDDLE_LENIENT_H__
#define __HEDDLE_LENIENT_H__

#pragma clang system_header

#include "../host_defines.h"

/* reinterpret_cast<int>(pointer) */
template <class _To, class _From> __HEDDLE_HOST_DEVICE _To __heddle_truncate(_From __from)
{
    return (_To)(__UINTPTR_TYPE__)__from;
}

/* The 0 in `pointer > 0`, where the pointer may be a function's too. */
struct __heddle_null {};
template <class _T> __HEDDLE_HOST_DEVICE bool operator<(_T *, __heddle_null) { return false; }
template <class _T> __HEDDLE_HOST_DEVICE bool operator>=(_T *, __heddle_null) { return true; }
template <class _T> __HEDDLE_HOST_DEVICE bool operator>(_T *__p, __heddle_null) { return __p; }
template <class _T> __HEDDLE_HOST_DEVICE bool operator<=(_T *__p, __heddle_null) { return !__p; }

/* Arithmetic on void * counts bytes. `a - b` becomes `a + __heddle_bytes - b`, and `a += b` becomes
 * `a += __heddle_bytes = b`. In a template the pointer may also have another type. */
#define __heddle_bytes __heddle::__marker{}

namespace __heddle {

struct __count { __PTRDIFF_TYPE__ __value; };
struct __marker {
    __HEDDLE_HOST_DEVICE __count operator=(__PTRDIFF_TYPE__ __n) const { return {__n}; }
};
template <class _T> struct __pointer { _T *__value; };

template <class _T> struct __stride { enum : __PTRDIFF_TYPE__ { __value = sizeof(_T) }; };
template <> struct __stride<const volatile void> { enum : __PTRDIFF_TYPE__ { __value = 1 }; };

template <class _T> __HEDDLE_HOST_DEVICE _T *__advance(_T *__p, __PTRDIFF_TYPE__ __n)
{
    return (_T *)((char *)__p + __n * __stride<const volatile _T>::__value);
}

template <class _T> __HEDDLE_HOST_DEVICE __pointer<_T> operator+(_T *__p, __marker) { return {__p}; }
template <class _T> __HEDDLE_HOST_DEVICE _T *operator+(__pointer<_T> __p, __PTRDIFF_TYPE__ __n) { return __advance(__p.__value, __n); }
template <class _T> __HEDDLE_HOST_DEVICE _T *operator-(__pointer<_T> __p, __PTRDIFF_TYPE__ __n) { return __advance(__p.__value, -__n); }
template <class _T> __HEDDLE_HOST_DEVICE _T *&operator+=(_T *&__p, __count __n) { return __p = __advance(__p, __n.__value); }
template <class _T> __HEDDLE_HOST_DEVICE _T *&operator-=(_T *&__p, __count __n) { return __p = __advance(__p, -__n.__value); }

} // namespace __heddle

/* A constant shift by the type's width or more gives what a GPU and GCC's folding give, where Clang
 * would give poison. `a >> b` becomes `a << __heddle_shift >> b`. */
#define __heddle_shift __heddle::__shift{}

namespace __heddle {

struct __shift {};
template <class _T> struct __shifted { _T __value; };

template <class _T> constexpr auto operator<<(_T __x, __shift) -> __shifted<decltype(+__x)> { return {+__x}; }
template <class _T> constexpr _T operator<<(__shifted<_T> __x, unsigned long long __count)
{
    return __count < 8 * sizeof(_T) ? __x.__value << __count : 0;
}
template <class _T> constexpr _T operator>>(__shifted<_T> __x, unsigned long long __count)
{
    return __count < 8 * sizeof(_T) ? __x.__value >> __count : __x.__value >> (8 * sizeof(_T) - 1) >> 1;
}

} // namespace __heddle

#endif
