/* Macros that define a library's functions from a table of their parameters' types. */
#pragma once

/* EACH(F, types...) applies F to each parameter's type and a name for it. */
#define EACH_1(F, type) F(type, a1)
#define EACH_2(F, type, ...) F(type, a2), EACH_1(F, __VA_ARGS__)
#define EACH_3(F, type, ...) F(type, a3), EACH_2(F, __VA_ARGS__)
#define EACH_4(F, type, ...) F(type, a4), EACH_3(F, __VA_ARGS__)
#define EACH_5(F, type, ...) F(type, a5), EACH_4(F, __VA_ARGS__)
#define EACH_6(F, type, ...) F(type, a6), EACH_5(F, __VA_ARGS__)
#define EACH_7(F, type, ...) F(type, a7), EACH_6(F, __VA_ARGS__)
#define EACH_8(F, type, ...) F(type, a8), EACH_7(F, __VA_ARGS__)
#define EACH_9(F, type, ...) F(type, a9), EACH_8(F, __VA_ARGS__)
#define EACH_10(F, type, ...) F(type, a10), EACH_9(F, __VA_ARGS__)
#define EACH_11(F, type, ...) F(type, a11), EACH_10(F, __VA_ARGS__)
#define EACH_12(F, type, ...) F(type, a12), EACH_11(F, __VA_ARGS__)
#define EACH_13(F, type, ...) F(type, a13), EACH_12(F, __VA_ARGS__)
#define EACH_14(F, type, ...) F(type, a14), EACH_13(F, __VA_ARGS__)
#define EACH_15(F, type, ...) F(type, a15), EACH_14(F, __VA_ARGS__)
#define EACH_16(F, type, ...) F(type, a16), EACH_15(F, __VA_ARGS__)
#define EACH_17(F, type, ...) F(type, a17), EACH_16(F, __VA_ARGS__)
#define EACH_18(F, type, ...) F(type, a18), EACH_17(F, __VA_ARGS__)
#define EACH_19(F, type, ...) F(type, a19), EACH_18(F, __VA_ARGS__)
#define EACH_20(F, type, ...) F(type, a20), EACH_19(F, __VA_ARGS__)
#define EACH_21(F, type, ...) F(type, a21), EACH_20(F, __VA_ARGS__)
#define EACH_22(F, type, ...) F(type, a22), EACH_21(F, __VA_ARGS__)
#define EACH_23(F, type, ...) F(type, a23), EACH_22(F, __VA_ARGS__)
#define EACH_24(F, type, ...) F(type, a24), EACH_23(F, __VA_ARGS__)
#define EACH_25(F, type, ...) F(type, a25), EACH_24(F, __VA_ARGS__)
#define EACH_26(F, type, ...) F(type, a26), EACH_25(F, __VA_ARGS__)
#define PICK(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, \
             _20, _21, _22, _23, _24, _25, _26, each, ...)                                         \
    each
#define EACH(F, ...)                                                                              \
    PICK(__VA_ARGS__, EACH_26, EACH_25, EACH_24, EACH_23, EACH_22, EACH_21, EACH_20, EACH_19,     \
         EACH_18, EACH_17, EACH_16, EACH_15, EACH_14, EACH_13, EACH_12, EACH_11, EACH_10, EACH_9, \
         EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, )(F, __VA_ARGS__)
#define PARAMETER(type, name) type name
#define ARGUMENT(type, name) name

#define DATA_TYPE(T)                   \
    _Generic((T *)0,                   \
        float *: CUDA_R_32F,           \
        double *: CUDA_R_64F,          \
        cuComplex *: CUDA_C_32F,       \
        cuDoubleComplex *: CUDA_C_64F, \
        __half_raw *: CUDA_R_16F)
