/* Address spaces, and loads and stores with cache hints. */
#ifndef __HEDDLE_MEMORY_H__
#define __HEDDLE_MEMORY_H__

#include "../vector_types.h"
#include "bits.h"

/* Casts rather than assembly, so that LLVM keeps seeing which space a pointer is in. */
#define __HEDDLE_SPACE(_Test, _Name, _Builtin, _Number)                                       \
    __HEDDLE_DEVICE unsigned _Test(const void *__p) { return __nvvm_isspacep_##_Builtin(__p); } \
    __HEDDLE_DEVICE __SIZE_TYPE__ __cvta_generic_to_##_Name(const void *__p)                  \
    {                                                                                         \
        return (__SIZE_TYPE__)(const __attribute__((__address_space__(_Number))) void *)__p;  \
    }                                                                                         \
    __HEDDLE_DEVICE void *__cvta_##_Name##_to_generic(__SIZE_TYPE__ __address)                \
    {                                                                                         \
        return (void *)(__attribute__((__address_space__(_Number))) void *)__address;         \
    }

__HEDDLE_SPACE(__isGlobal, global, global, 1)
__HEDDLE_SPACE(__isShared, shared, shared, 3)
__HEDDLE_SPACE(__isConstant, constant, const, 4)
__HEDDLE_SPACE(__isLocal, local, local, 5)
#undef __HEDDLE_SPACE

__HEDDLE_DEVICE unsigned __isGridConstant(const void *__p)
{
    unsigned __is;
    __asm__("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__is) : "l"(__p));
    return __is;
}

/* CUTLASS and its descendants call this by name. */
extern "C" __HEDDLE_DEVICE unsigned __nvvm_get_smem_pointer(void *__p) { return __cvta_generic_to_shared(__p); }

/* An access property only advises the L2 cache, so the pointer serves as it is. */
__HEDDLE_DEVICE void *__nv_associate_access_property(const void *__p, unsigned long long) { return (void *)__p; }

namespace __heddle {

/* A hinted access moves a value in pieces as wide as its alignment allows, whatever its type. */
typedef unsigned __words4 __attribute__((__ext_vector_type__(4)));
template <unsigned _Bytes> struct __piece : __unsigned_of_size<_Bytes> {};
template <> struct __piece<16> { typedef __words4 __type; };

template <class _T> struct __pieces {
    typedef typename __piece<(alignof(_T) < 16 ? alignof(_T) : 16)>::__type _Piece;
    static constexpr unsigned __count = sizeof(_T) / sizeof(_Piece);
    _Piece __at[__count];
};

template <class _Hint, class _T> __HEDDLE_DEVICE _T __load(const _T *__p)
{
    typedef __pieces<_T> _Pieces;
    _Pieces __value;
#pragma unroll
    for (unsigned __i = 0; __i < _Pieces::__count; ++__i)
        __value.__at[__i] = _Hint::__load(reinterpret_cast<const _Pieces *>(__p)->__at + __i);
    return __builtin_bit_cast(_T, __value);
}

template <class _Hint, class _T> __HEDDLE_DEVICE void __store(_T *__p, const _T &__whole)
{
    typedef __pieces<_T> _Pieces;
    _Pieces __value = __builtin_bit_cast(_Pieces, __whole);
#pragma unroll
    for (unsigned __i = 0; __i < _Pieces::__count; ++__i)
        _Hint::__store(reinterpret_cast<_Pieces *>(__p)->__at + __i, __value.__at[__i]);
}

struct __read_only {
    static __HEDDLE_DEVICE unsigned char __load(const unsigned char *__p) { return __nvvm_ldg_uc(__p); }
    static __HEDDLE_DEVICE unsigned short __load(const unsigned short *__p) { return __nvvm_ldg_us(__p); }
    static __HEDDLE_DEVICE unsigned __load(const unsigned *__p) { return __nvvm_ldg_ui(__p); }
    static __HEDDLE_DEVICE unsigned long long __load(const unsigned long long *__p) { return __nvvm_ldg_ull(__p); }
    /* LLVM would split a vector load, and forget that it is read-only when it joins the parts again. */
    static __HEDDLE_DEVICE __words4 __load(const __words4 *__p)
    {
        unsigned __a, __b, __c, __d;
        __asm__("ld.global.nc.v4.b32 {%0, %1, %2, %3}, [%4];"
                : "=r"(__a), "=r"(__b), "=r"(__c), "=r"(__d) : "l"(__cvta_generic_to_global(__p)));
        return __words4{__a, __b, __c, __d};
    }
};

/* The first parameter keeps a caller that is never used from instantiating this. */
template <int, class _T> __HEDDLE_DEVICE _T __ldg_late(const _T *__p) { return __load<__read_only>(__p); }

} // namespace __heddle

/* Programs write a template __ldg of their own, for their structures or for old devices. It wins over
 * this one, which has a parameter pack, but not over the overloads that it is built on. */
template <class _T, class... _None> __HEDDLE_DEVICE _T __ldg(const _T *__p, _None...)
{
    static_assert(sizeof...(_None) == 0, "__ldg takes one argument");
    return __heddle::__load<__heddle::__read_only>(__p);
}

#define __HEDDLE_LDG(_T) \
    template <int _Late = 0> __HEDDLE_DEVICE _T __ldg(const _T *__p) { return __heddle::__ldg_late<_Late>(__p); }
#define __HEDDLE_LDG_FAMILY(_Name, _T) __HEDDLE_LDG(_T) __HEDDLE_LDG(_Name##2) __HEDDLE_LDG(_Name##4)
__HEDDLE_LDG(char)
__HEDDLE_VECTOR_FAMILIES(__HEDDLE_LDG_FAMILY)
#undef __HEDDLE_LDG
#undef __HEDDLE_LDG_FAMILY

/* The memory clobber orders a hinted access with the plain ones around it. */
#define __HEDDLE_LOAD_PIECE(_Hint, _Piece, _Register, _Type, _Constraint)                       \
    static __HEDDLE_DEVICE _Piece __load(const _Piece *__p)                                     \
    {                                                                                           \
        _Register __x;                                                                          \
        __asm__ __volatile__("ld.global." #_Hint "." _Type " %0, [%1];"                         \
                             : "=" _Constraint(__x) : "l"(__cvta_generic_to_global(__p)) : "memory"); \
        return __x;                                                                             \
    }

#define __HEDDLE_STORE_PIECE(_Hint, _Piece, _Register, _Type, _Constraint)                      \
    static __HEDDLE_DEVICE void __store(_Piece *__p, _Piece __x)                                \
    {                                                                                           \
        __asm__ __volatile__("st.global." #_Hint "." _Type " [%0], %1;"                         \
                             :: "l"(__cvta_generic_to_global(__p)), _Constraint((_Register)__x) : "memory"); \
    }

#define __HEDDLE_SCALAR_PIECES(_Row, _Hint)                     \
    _Row(_Hint, unsigned char, unsigned short, "u8", "h")       \
    _Row(_Hint, unsigned short, unsigned short, "b16", "h")     \
    _Row(_Hint, unsigned, unsigned, "b32", "r")                 \
    _Row(_Hint, unsigned long long, unsigned long long, "b64", "l")

#define __HEDDLE_LOAD(_Hint)                                                                  \
    namespace __heddle {                                                                      \
    struct __load_##_Hint {                                                                   \
        __HEDDLE_SCALAR_PIECES(__HEDDLE_LOAD_PIECE, _Hint)                                    \
        static __HEDDLE_DEVICE __words4 __load(const __words4 *__p)                           \
        {                                                                                     \
            unsigned __a, __b, __c, __d;                                                      \
            __asm__ __volatile__("ld.global." #_Hint ".v4.b32 {%0, %1, %2, %3}, [%4];"        \
                                 : "=r"(__a), "=r"(__b), "=r"(__c), "=r"(__d)                 \
                                 : "l"(__cvta_generic_to_global(__p)) : "memory");            \
            return __words4{__a, __b, __c, __d};                                              \
        }                                                                                     \
    };                                                                                        \
    }                                                                                         \
    template <class _T> __HEDDLE_DEVICE _T __ld##_Hint(const _T *__p)                         \
    {                                                                                         \
        return __heddle::__load<__heddle::__load_##_Hint>(__p);                               \
    }

#define __HEDDLE_STORE(_Hint)                                                                 \
    namespace __heddle {                                                                      \
    struct __store_##_Hint {                                                                  \
        __HEDDLE_SCALAR_PIECES(__HEDDLE_STORE_PIECE, _Hint)                                   \
        static __HEDDLE_DEVICE void __store(__words4 *__p, __words4 __x)                      \
        {                                                                                     \
            __asm__ __volatile__("st.global." #_Hint ".v4.b32 [%0], {%1, %2, %3, %4};"        \
                                 :: "l"(__cvta_generic_to_global(__p)), "r"(__x[0]), "r"(__x[1]), \
                                    "r"(__x[2]), "r"(__x[3]) : "memory");                     \
        }                                                                                     \
    };                                                                                        \
    }                                                                                         \
    template <class _T>                                                                       \
    __HEDDLE_DEVICE void __st##_Hint(_T *__p, typename __heddle::__identity<_T>::__type __x)  \
    {                                                                                         \
        __heddle::__store<__heddle::__store_##_Hint>(__p, __x);                               \
    }

__HEDDLE_LOAD(ca)
__HEDDLE_LOAD(cg)
__HEDDLE_LOAD(cs)
__HEDDLE_LOAD(lu)
__HEDDLE_LOAD(cv)
__HEDDLE_STORE(wb)
__HEDDLE_STORE(cg)
__HEDDLE_STORE(cs)
__HEDDLE_STORE(wt)

#undef __HEDDLE_LOAD_PIECE
#undef __HEDDLE_STORE_PIECE
#undef __HEDDLE_SCALAR_PIECES
#undef __HEDDLE_LOAD
#undef __HEDDLE_STORE

#endif
