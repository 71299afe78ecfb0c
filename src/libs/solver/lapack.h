/* Calling LAPACK from a kernel, for any of its four types. */
#pragma once

#include "libs/common/openblas.h"
#include "libs/solver/call.h"

/* Markers that stand in an argument list for what lapack() supplies. Workspaces whose length
 * follows them are sized by a query first. Real routines have no real workspace, so those markers
 * are left out for them, and one list serves all four types. */
extern char lapack_markers[];
enum { MARK_WORK, MARK_REAL_WORK, MARK_INTEGER_WORK, MARK_LENGTH, MARK_COMPLEX_ONLY, MARK_INFO };
#define WORK lapack_markers + MARK_WORK, lapack_markers + MARK_LENGTH
#define REAL_WORK lapack_markers + MARK_REAL_WORK, lapack_markers + MARK_LENGTH
#define INTEGER_WORK lapack_markers + MARK_INTEGER_WORK, lapack_markers + MARK_LENGTH
#define COMPLEX_ONLY(argument) lapack_markers + MARK_COMPLEX_ONLY, argument
#define INFO lapack_markers + MARK_INFO
#define MATRIX(matrix) (matrix).data, &(matrix).leading

/* `stem` is a routine's name without its type, or "real/complex" where the two differ. Stores the
 * routine's info in the problem's, if it has one, and returns it. */
int lapack(Run *run, const Problem *problem, const char *stem, void *const *arguments,
           size_t count);
#define LAPACK(run, problem, stem, ...)                 \
    lapack(run, problem, stem, (void *[]){__VA_ARGS__}, \
           sizeof((void *[]){__VA_ARGS__}) / sizeof(void *))

static inline void set_info(const Problem *problem, int info)
{
    if (problem->info)
        *problem->info = info;
}

static inline void *matrix_at(const Problem *problem, Matrix a, int64_t row, int64_t column)
{
    return (char *)a.data + (row + column * a.leading) * element_size(problem->type);
}

Matrix matrix_new(Run *run, const Problem *problem, int rows, int columns);
/* The two may overlap if `to` comes first. */
void matrix_copy(const Problem *problem, Matrix to, Matrix from, int rows, int columns);
Matrix matrix_duplicate(Run *run, const Problem *problem, Matrix a, int rows, int columns);

/* LAPACK's iterations may never end on a NaN or an infinity. If `fill` ('L', 'U' or 'A' for all)
 * of the m by n matrix a has one, this reports that nothing converged, and makes the `count` real
 * values NaN. */
bool rejects_non_finite(const Problem *problem, char fill, int m, int count);

/* Notes the residual that a Jacobi routine reports, given the real values that were found. */
void note_residual(const Problem *problem, const void *values, int count);
