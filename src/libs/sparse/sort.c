/* Sorting a matrix's entries in place. Every sort is stable. */
#include "libs/sparse/families.h"

static bool fill_identity(Run *run, void *context)
{
    (void)run;
    const Job *job = context;
    for (int i = 0; i < job->a.count; i++)
        job->integers[i] = i;
    return true;
}

void sparse_identity(Call *call, int count, int *permutation)
{
    REQUIRE(call, count >= 0, "the length is negative");
    call->job.a.count = count;
    arg_integers(call, permutation, count, ARRAY_WRITE);
    call_submit(call, fill_identity);
}

/* Leaves in `sources` the former place of each entry, or NULL if none has moved. */
static bool sort_in_place(Run *run, Sparse *a, const int64_t **sources)
{
    bool is_coo = a->format == CUSPARSE_FORMAT_COO;
    /* The COO sorts are not told the base, so an index may equal its dimension. */
    a->rows += is_coo;
    a->columns += is_coo;
    if (!sparse_check(run, a, "the matrix"))
        return false;
    Sparse sorted = sparse_sorted(run, *a, sources), destination = *a;
    if (!is_coo)
        destination.major.items = NULL;
    return !*sources || sparse_store(run, &destination, &sorted);
}

static bool sort_pattern(Run *run, void *context)
{
    Job *job = context;
    const int64_t *sources;
    if (!sort_in_place(run, &job->a, &sources))
        return false;
    if (!sources || !job->integers)
        return true;
    const int *old = arena_copy(&run->scratch, job->integers, job->a.count * sizeof(int));
    for (int64_t at = 0; at < job->a.count; at++)
        job->integers[at] = old[sources[at]];
    return true;
}

static void submit_sort(Call *call, const Sparse *a, int *permutation)
{
    ArrayUse use_of_major = a->format == CUSPARSE_FORMAT_COO ? ARRAY_UPDATE : ARRAY_READ;
    arg_sparse(call, &call->job.a, a, (SparseUse){use_of_major, ARRAY_UPDATE, 0});
    arg_integers(call, permutation, permutation ? a->count : 0, ARRAY_UPDATE);
    call_submit(call, sort_pattern);
}

void sparse_sort_by_row(Call *call, int m, int n, int count, int *rows, int *columns,
                        int *permutation, void *buffer)
{
    (void)buffer;
    Sparse a = describe_csr(call, m, n, count, CUSPARSE_INDEX_BASE_ZERO, NULL, rows, columns);
    a.format = CUSPARSE_FORMAT_COO;
    submit_sort(call, &a, permutation);
}

void sparse_sort_by_column(Call *call, int m, int n, int count, int *rows, int *columns,
                           int *permutation, void *buffer)
{
    sparse_sort_by_row(call, n, m, count, columns, rows, permutation, buffer);
}

void sparse_sort_csr(Call *call, int m, int n, int count, cusparseMatDescr_t traits,
                     const int *offsets, int *columns, int *permutation, void *buffer)
{
    (void)buffer;
    if (!REQUIRE(call, traits, NULL_DESCRIPTOR))
        return;
    Sparse a = describe_csr(call, m, n, count, traits->base, NULL, offsets, columns);
    submit_sort(call, &a, permutation);
}

void sparse_sort_csc(Call *call, int m, int n, int count, cusparseMatDescr_t traits,
                     const int *offsets, int *rows, int *permutation, void *buffer)
{
    sparse_sort_csr(call, n, m, count, traits, offsets, rows, permutation, buffer);
}

/* What csru2csr did, for csr2csru to undo. */
typedef struct Shuffle {
    Shared shared;
    int64_t count;
    const int64_t *sources;
} Shuffle;

void sparse_create_shuffle(Call *call, void *result)
{
    call_create_state(call, result, sizeof(Shuffle));
}

static bool sort_with_values(Run *run, void *context)
{
    Job *job = context;
    Shuffle *shuffle = job->state;
    const int64_t *sources;
    if (!sort_in_place(run, &job->a, &sources))
        return false;
    shuffle->sources = NULL;
    shuffle->count = job->a.count;
    shared_clear(&shuffle->shared);
    if (sources)
        shuffle->sources =
            arena_copy(&shuffle->shared.arena, sources, job->a.count * sizeof *sources);
    return true;
}

static bool unsort(Run *run, void *context)
{
    const Job *job = context;
    const Sparse *a = &job->a;
    const Shuffle *shuffle = job->state;
    if (shuffle->count != a->count)
        return run_fault(run, "csru2csr has not sorted this matrix with this info");
    if (!shuffle->sources)
        return true;
    size_t size = element_size(a->type);
    const int *columns = arena_copy(&run->scratch, a->minor.items, a->count * sizeof(int));
    const void *values = arena_copy(&run->scratch, a->values, a->count * size);
    for (int64_t at = 0; at < a->count; at++) {
        index_set(a->minor, shuffle->sources[at], columns[at]);
        element_copy(size, a->values, shuffle->sources[at], values, at);
    }
    return true;
}

#define DEFINE_SHUFFLE(kernel)                                                                     \
    void sparse_##kernel(Call *call, int m, int n, int count, cusparseMatDescr_t traits,           \
                         void *values, const int *offsets, int *columns, void *state,              \
                         void *buffer)                                                             \
    {                                                                                              \
        (void)buffer;                                                                              \
        Sparse a =                                                                                 \
            describe_csr(call, m, n, count, general_base(call, traits), values, offsets, columns); \
        arg_sparse(call, &call->job.a, &a, (SparseUse){ARRAY_READ, ARRAY_UPDATE, ARRAY_UPDATE});   \
        arg_state(call, state);                                                                    \
        call_submit(call, kernel);                                                                 \
    }
DEFINE_SHUFFLE(sort_with_values)
DEFINE_SHUFFLE(unsort)
