/* Tridiagonal and pentadiagonal systems, on LAPACK. All are solved with partial pivoting. */
#include "libs/common/openblas.h"
#include "libs/sparse/families.h"

/* The job's diagonals run from the lowest to the highest, and each has an element for every row.
 * These two solve for the columns of `sides` in place, and return LAPACK's info. */
static int solve_tridiagonal(Run *run, const Job *job, const Dense *sides)
{
    int n = (int)sides->rows, width = (int)sides->columns, info;
    char *copies[3];
    for (int i = 0; i < 3; i++) {
        Dense copy = dense_new(run, n, 1, job->type);
        dense_copy(&copy, &job->diagonals[i], false);
        copies[i] = copy.values;
    }
    FORTRAN(job->routine, &n, &width, copies[0] + element_size(job->type), copies[1], copies[2],
            sides->values, &n, &info);
    return info;
}

static int solve_pentadiagonal(Run *run, const Job *job, const Dense *sides)
{
    /* LAPACK keeps entry (i, j) at row 2 * reach + i - j of column j. */
    int n = (int)sides->rows, width = (int)sides->columns, reach = 2, leading = 3 * reach + 1, info;
    size_t size = element_size(job->type);
    void *band = arena_alloc(&run->scratch, size_product(leading, n), size);
    for (int offset = -reach; offset <= reach; offset++) {
        const Dense *diagonal = &job->diagonals[offset + reach];
        for (int64_t i = 0, j = offset; i < n && j < n; i++, j++)
            if (j >= 0)
                element_copy(size, band, 2 * reach - offset + j * leading, diagonal->values,
                             dense_position(diagonal, i, 0));
    }
    FORTRAN(job->routine, &n, &reach, &reach, &width, band, &leading,
            ARENA_ARRAY(&run->scratch, int, n), sides->values, &n, &info);
    return info;
}

static bool solve(Run *run, void *context)
{
    const Job *job = context;
    if (!job->y.values)
        return true;
    Dense sides = dense_transposed(dense_new(run, job->y.columns, job->y.rows, job->type));
    dense_copy(&sides, &job->y, false);
    bool has_five = job->diagonals[MAX_DIAGONALS - 1].values;
    bool is_singular = (has_five ? solve_pentadiagonal : solve_tridiagonal)(run, job, &sides) != 0;
    /* A GPU divides by the zero pivot, where LAPACK stops. */
    for (int64_t i = 0; is_singular && i < sides.rows * sides.columns; i++)
        element_store(job->type, sides.values, i, NAN);
    dense_copy(&job->y, &sides, false);
    return true;
}

/* `layout` describes every diagonal but for its address. */
static void submit_system(Call *call, Dense layout, const void *const *diagonals, int count,
                          const Dense *sides)
{
    Job *job = &call->job;
    for (int i = 0; i < count; i++) {
        layout.values = (void *)diagonals[i];
        arg_dense(call, &job->diagonals[i], &layout, ARRAY_READ);
    }
    arg_dense(call, &job->y, sides, ARRAY_UPDATE);
    if (call->operation.is_query)
        return;
    job->routine =
        openblas_load() ? openblas_routine(job->type, count == 3 ? "gtsv" : "gbsv") : NULL;
    SUPPORT(call, job->routine, "a system without OpenBLAS's LAPACK");
    call_submit(call, solve);
}

static Dense describe_diagonal(Call *call, int m, const void *values)
{
    REQUIRE(call, m >= 3 || call->operation.is_query, "the system has fewer than 3 equations");
    return describe_columns(call, m, 1, values, m);
}

void sparse_gtsv(Call *call, int m, int n, const void *below, const void *middle, const void *above,
                 const void *sides, int leading, void *buffer)
{
    (void)buffer;
    Dense layout = describe_diagonal(call, m, NULL);
    Dense y = describe_columns(call, m, n, sides, leading);
    submit_system(call, layout, (const void *[]){below, middle, above}, 3, &y);
}

static Dense batch_of(Call *call, Dense member, int batch, int stride)
{
    REQUIRE(call, batch > 0, "the batch count is not positive");
    member.batch = batch;
    member.stride = stride;
    return member;
}

void sparse_gtsv_strided(Call *call, int m, const void *below, const void *middle,
                         const void *above, const void *sides, int batch, int stride, void *buffer)
{
    (void)buffer;
    Dense y = batch_of(call, describe_diagonal(call, m, sides), batch, stride);
    REQUIRE(call, stride >= m, "the batch stride is less than the number of equations");
    submit_system(call, y, (const void *[]){below, middle, above}, 3, &y);
}

/* Element i of system j is at i * batch + j. */
static Dense describe_interleaved(Call *call, int m, const void *values, int batch)
{
    Dense row =
        batch_of(call, describe_columns(call, 1, m, values, batch > 0 ? batch : 1), batch, 1);
    return dense_transposed(row);
}

void sparse_gtsv_interleaved(Call *call, int algorithm, int m, const void *below,
                             const void *middle, const void *above, const void *sides, int batch,
                             void *buffer)
{
    (void)buffer;
    REQUIRE(call, algorithm >= 0 && algorithm <= 2, "the algorithm is not 0, 1 or 2");
    Dense y = describe_interleaved(call, m, sides, batch);
    submit_system(call, y, (const void *[]){below, middle, above}, 3, &y);
}

void sparse_gpsv_interleaved(Call *call, int algorithm, int m, const void *lowest,
                             const void *below, const void *middle, const void *above,
                             const void *highest, const void *sides, int batch, void *buffer)
{
    (void)buffer;
    SUPPORT(call, algorithm == 0, "an algorithm other than 0");
    Dense y = describe_interleaved(call, m, sides, batch);
    submit_system(call, y, (const void *[]){lowest, below, middle, above, highest}, 5, &y);
}
