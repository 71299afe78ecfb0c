/* The offsets and indices of a sparse matrix come from the program, and may be anything. */
#include <inttypes.h>

#include "libs/sparse/matrix.h"

bool indices_check(const Run *run, Indices indices, int64_t count, int64_t first, int64_t last,
                   const char *kind, const char *name)
{
    for (int64_t at = 0; at < count; at++) {
        int64_t index = index_at(indices, at);
        if (index < first || index > last)
            return run_fault(run,
                             "entry %" PRId64 " of %s has the %s index %" PRId64
                             ", which is not from %" PRId64 " to %" PRId64,
                             at, name, kind, index, first, last);
    }
    return true;
}

bool sparse_check_offsets(const Run *run, Sparse *a, const char *name)
{
    int64_t lines = sparse_major_count(a) - 1, previous = a->base;
    for (int64_t i = 0; i <= lines; i++) {
        int64_t offset = index_at(a->major, i);
        if (i == 0 && offset != a->base)
            return run_fault(
                run, "the first offset of %s is %" PRId64 ", and must be the index base, %d", name,
                offset, a->base);
        if (offset < previous)
            return run_fault(run,
                             "offset %" PRId64 " of %s is %" PRId64
                             ", which is less than the one before it",
                             i, name, offset);
        if (offset - a->base > a->count)
            return run_fault(run,
                             "offset %" PRId64 " of %s is %" PRId64
                             ", but the matrix has only %" PRId64 " entries",
                             i, name, offset, a->count);
        previous = offset;
    }
    a->count = previous - a->base;
    return true;
}

static bool check_axis(const Run *run, const Sparse *a, Indices indices, bool are_rows,
                       const char *name)
{
    int64_t last = (are_rows ? a->rows : a->columns) - 1 + a->base;
    return indices_check(run, indices, a->count, a->base, last, are_rows ? "row" : "column", name);
}

bool sparse_check(const Run *run, Sparse *a, const char *name)
{
    bool major_is_sound = a->format == CUSPARSE_FORMAT_COO
                              ? check_axis(run, a, a->major, true, name)
                              : sparse_check_offsets(run, a, name);
    return major_is_sound && check_axis(run, a, a->minor, a->format == CUSPARSE_FORMAT_CSC, name);
}

bool sparse_check_vector(const Run *run, const Sparse *x)
{
    return indices_check(run, x->minor, x->count, x->base, x->columns - 1 + x->base, "element",
                         "the sparse vector");
}
