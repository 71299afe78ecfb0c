/* OpenBLAS and its LAPACK, loaded when the first handle is made, so that a program on a GPU does
 * not need it. */
#pragma once

#include <library_types.h>
#include <stdbool.h>

/* Says why not. */
bool openblas_load(void);

/* The Fortran routine `stem` ("gemm") for elements of `type`; NULL if there is none. */
void *openblas_routine(cudaDataType type, const char *stem);

/* The Fortran routine that a cuBLAS one is named after: dgemm for cublasDgemmBatched. */
void *openblas_namesake(const char *cublas_name);

/* Fortran passes every argument by address, so one prototype calls any routine: those that take
 * fewer arguments never look at the rest. */
enum { FORTRAN_MAX_ARGUMENTS = 24 };
#define FORTRAN_POINTERS_6 void *, void *, void *, void *, void *, void *
#define FORTRAN_ARGUMENTS_6(a) (a)[0], (a)[1], (a)[2], (a)[3], (a)[4], (a)[5]
#define FORTRAN_CALL(result_type, routine, a)                                                \
    ((result_type (*)(FORTRAN_POINTERS_6, FORTRAN_POINTERS_6, FORTRAN_POINTERS_6,            \
                      FORTRAN_POINTERS_6))(routine))(                                        \
        FORTRAN_ARGUMENTS_6(a), FORTRAN_ARGUMENTS_6((a) + 6), FORTRAN_ARGUMENTS_6((a) + 12), \
        FORTRAN_ARGUMENTS_6((a) + 18))

static inline void fortran_call(void *routine, void *const arguments[FORTRAN_MAX_ARGUMENTS])
{
    FORTRAN_CALL(void, routine, arguments);
}

#define FORTRAN(routine, ...) fortran_call(routine, (void *[FORTRAN_MAX_ARGUMENTS]){__VA_ARGS__})
