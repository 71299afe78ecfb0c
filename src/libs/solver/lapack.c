#include "libs/solver/lapack.h"

#include <complex.h>
#include <float.h>
#include <stdio.h>

char lapack_markers[MARK_INFO + 1];

typedef struct Workspace {
    cudaDataType type;
    size_t position; /* in the argument list, or 0 if the routine has none */
    Wide answer;     /* of the query */
    int length;
} Workspace;

static void *find_routine(cudaDataType type, const char *stem)
{
    const char *slash = strchr(stem, '/');
    if (slash && is_complex(type))
        return openblas_routine(type, slash + 1);
    char name[8];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(stem, "/"), stem);
    return openblas_routine(type, name);
}

static int marker_of(const void *argument)
{
    uintptr_t offset = (uintptr_t)argument - (uintptr_t)lapack_markers;
    return offset < sizeof lapack_markers ? (int)offset : -1;
}

/* Returns whether there is a workspace to size. */
static bool replace_markers(cudaDataType type, void *const *marked, size_t count, void **arguments,
                            Workspace *workspaces, int *info)
{
    bool has_workspace = false;
    for (size_t from = 0, to = 0; from < count; from++) {
        int marker = marker_of(marked[from]);
        bool is_complex_only = marker == MARK_REAL_WORK || marker == MARK_COMPLEX_ONLY;
        if (is_complex_only && !is_complex(type)) {
            from++;
        } else if (marker >= 0 && marker < MARK_LENGTH) {
            Workspace *workspace = &workspaces[marker];
            workspace->position = to;
            arguments[to++] = &workspace->answer;
            arguments[to++] = &workspace->length;
            has_workspace = true;
            from++;
        } else if (marker != MARK_COMPLEX_ONLY) {
            arguments[to++] = marker == MARK_INFO ? info : marked[from];
        }
    }
    return has_workspace;
}

static void allocate(Run *run, Workspace *workspace, void **arguments)
{
    /* A float may have rounded a large length down. */
    double length = creal(element_load(workspace->type, &workspace->answer, 0));
    length = ceil(length * (1 + FLT_EPSILON));
    if (!(length < INT32_MAX))
        longjmp(run->exhausted, 1);
    workspace->length = length < 1 ? 1 : (int)length;
    arguments[workspace->position] =
        arena_alloc(&run->scratch, workspace->length, element_size(workspace->type));
}

int lapack(Run *run, const Problem *problem, const char *stem, void *const *marked, size_t count)
{
    void *routine = find_routine(problem->type, stem), *arguments[FORTRAN_MAX_ARGUMENTS] = {0};
    assert(routine && count <= FORTRAN_MAX_ARGUMENTS);
    Workspace workspaces[] = {[MARK_WORK] = {problem->type, .length = -1},
                              [MARK_REAL_WORK] = {real_part_type(problem->type), .length = -1},
                              [MARK_INTEGER_WORK] = {CUDA_R_32I, .length = -1}};
    int info = 0;
    if (replace_markers(problem->type, marked, count, arguments, workspaces, &info)) {
        fortran_call(routine, arguments);
        for (size_t i = 0; i < ARRAY_LEN(workspaces); i++)
            if (workspaces[i].position)
                allocate(run, &workspaces[i], arguments);
    }
    fortran_call(routine, arguments);
    set_info(problem, info);
    return info;
}

Matrix matrix_new(Run *run, const Problem *problem, int rows, int columns)
{
    return (Matrix){
        arena_alloc(&run->scratch, size_product(rows, columns), element_size(problem->type)),
        rows ? rows : 1};
}

void matrix_copy(const Problem *problem, Matrix to, Matrix from, int rows, int columns)
{
    for (int j = 0; rows && j < columns; j++)
        memmove(matrix_at(problem, to, 0, j), matrix_at(problem, from, 0, j),
                rows * element_size(problem->type));
}

Matrix matrix_duplicate(Run *run, const Problem *problem, Matrix a, int rows, int columns)
{
    Matrix copy = matrix_new(run, problem, rows, columns);
    matrix_copy(problem, copy, a, rows, columns);
    return copy;
}

static bool is_finite(const Problem *problem, char fill, int m)
{
    for (int64_t j = 0; j < problem->n; j++) {
        for (int64_t i = fill == 'L' ? j : 0; i < (fill == 'U' ? j + 1 : m); i++) {
            Wide value = element_load(problem->type, problem->a.data, i + j * problem->a.leading);
            if (!isfinite(creal(value)) || !isfinite(cimag(value)))
                return false;
        }
    }
    return true;
}

bool rejects_non_finite(const Problem *problem, char fill, int m, int count)
{
    if (is_finite(problem, fill, m))
        return false;
    for (int i = 0; i < count; i++)
        element_store(real_part_type(problem->type), problem->values, i, NAN);
    set_info(problem, fill == 'A' ? (int)min_u32(m, problem->n) : 1);
    return true;
}

/* LAPACK makes no Jacobi sweeps. What is left off the diagonal is of the order of the rounding
 * error times the matrix's norm. */
void note_residual(const Problem *problem, const void *values, int count)
{
    cudaDataType real = real_part_type(problem->type);
    double norm = 0;
    for (int i = 0; problem->jacobi && i < count; i++)
        norm = hypot(norm, creal(element_load(real, values, i)));
    if (problem->jacobi)
        problem->jacobi->residual = norm * (real == CUDA_R_32F ? FLT_EPSILON : DBL_EPSILON) / 2;
}
