/* Changing a matrix's format, order and type, so that each kernel needs to know only one. */
#include "libs/sparse/matrix.h"

#include <inttypes.h>
#include <stdlib.h>

#include "libs/common/parallel.h"

Indices indices_new(Arena *arena, int64_t count)
{
    return (Indices){ARENA_ARRAY(arena, int64_t, count), CUSPARSE_INDEX_64I};
}

int64_t sparse_major_count(const Sparse *a)
{
    return a->format == CUSPARSE_FORMAT_COO   ? a->count
           : a->format == CUSPARSE_FORMAT_CSR ? a->rows + 1
                                              : a->columns + 1;
}

Sparse sparse_transposed(Sparse a)
{
    Sparse result = a;
    result.rows = a.columns;
    result.columns = a.rows;
    result.fill = !a.fill;
    if (a.format == CUSPARSE_FORMAT_COO) {
        result.major = a.minor;
        result.minor = a.major;
    } else {
        result.format = a.format == CUSPARSE_FORMAT_CSR ? CUSPARSE_FORMAT_CSC : CUSPARSE_FORMAT_CSR;
    }
    return result;
}

static void expand_offsets(const Sparse *a, Indices rows, int base)
{
    for (int64_t row = 0; row < a->rows; row++)
        FOR_EACH_ENTRY (at, a, row)
            index_set(rows, at, row + base);
}

static Sparse coordinates_of_csr(Run *run, Sparse a)
{
    Indices rows = indices_new(&run->scratch, a.count);
    expand_offsets(&a, rows, a.base);
    a.format = CUSPARSE_FORMAT_COO;
    a.major = rows;
    return a;
}

Sparse sparse_coordinates(Run *run, Sparse a)
{
    if (a.format == CUSPARSE_FORMAT_CSC)
        return sparse_transposed(coordinates_of_csr(run, sparse_transposed(a)));
    return a.format == CUSPARSE_FORMAT_CSR ? coordinates_of_csr(run, a) : a;
}

/* Gives `a` new minor indices and values: those at `sources`. */
static void permute_entries(Run *run, Sparse *a, const int64_t *sources)
{
    size_t size = element_size(a->type);
    Indices minor = indices_new(&run->scratch, a->count);
    void *values = a->values ? arena_alloc(&run->scratch, a->count, size) : NULL;
    for (int64_t at = 0; at < a->count; at++) {
        index_set(minor, at, index_at(a->minor, sources[at]));
        if (values)
            element_copy(size, values, at, a->values, sources[at]);
    }
    a->minor = minor;
    a->values = values;
}

/* The second half of a counting sort. */
static const int64_t *order_by_rows(Run *run, const Sparse *coo, const int64_t *offsets)
{
    int64_t *next = arena_copy(&run->scratch, offsets, coo->rows * sizeof *next);
    int64_t *order = ARENA_ARRAY(&run->scratch, int64_t, coo->count);
    for (int64_t at = 0; at < coo->count; at++)
        order[next[major_at(coo, at)]++ - coo->base] = at;
    return order;
}

Sparse sparse_by_rows(Run *run, Sparse a, const int64_t **sources)
{
    const int64_t *order = NULL;
    if (a.format != CUSPARSE_FORMAT_CSR) {
        a = sparse_coordinates(run, a);
        Indices major = indices_new(&run->scratch, a.rows + 1);
        int64_t *offsets = major.items;
        bool is_in_order = true;
        for (int64_t at = 0; at < a.count; at++) {
            offsets[major_at(&a, at) + 1]++;
            is_in_order &= at == 0 || major_at(&a, at - 1) <= major_at(&a, at);
        }
        offsets[0] = a.base;
        for (int64_t row = 0; row < a.rows; row++)
            offsets[row + 1] += offsets[row];
        if (!is_in_order) {
            order = order_by_rows(run, &a, offsets);
            permute_entries(run, &a, order);
        }
        a.format = CUSPARSE_FORMAT_CSR;
        a.major = major;
    }
    if (sources)
        *sources = order;
    return a;
}

static bool has_sorted_rows(const Sparse *a)
{
    for (int64_t row = 0; row < a->rows; row++)
        FOR_EACH_ENTRY (at, a, row)
            if (at + 1 < at_end && index_at(a->minor, at) > index_at(a->minor, at + 1))
                return false;
    return true;
}

typedef struct {
    int64_t column, at;
} SortKey;

static int compare_keys(const void *left, const void *right)
{
    const SortKey *a = left, *b = right;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->at > b->at) - (a->at < b->at);
}

typedef struct {
    const Sparse *a;
    SortKey *keys;
    int64_t *order;
} RowSort;

static bool sort_rows(void *context, unsigned share, int64_t begin, int64_t end)
{
    (void)share;
    const RowSort *sort = context;
    for (int64_t row = begin; row < end; row++) {
        int64_t first = major_at(sort->a, row);
        FOR_EACH_ENTRY (at, sort->a, row)
            sort->keys[at] = (SortKey){index_at(sort->a->minor, at), at};
        qsort(sort->keys + first, major_at(sort->a, row + 1) - first, sizeof(SortKey),
              compare_keys);
        FOR_EACH_ENTRY (at, sort->a, row)
            sort->order[at] = sort->keys[at].at;
    }
    return true;
}

Sparse sparse_sorted(Run *run, Sparse a, const int64_t **sources)
{
    enum { COST_OF_SORTING = 32 };
    a = sparse_by_rows(run, a, sources);
    if (has_sorted_rows(&a))
        return a;
    RowSort sort = {&a, ARENA_ARRAY(&run->scratch, SortKey, a.count),
                    ARENA_ARRAY(&run->scratch, int64_t, a.count)};
    sparse_for_rows(&a, COST_OF_SORTING, sort_rows, &sort);
    permute_entries(run, &a, sort.order);
    if (sources) {
        for (int64_t at = 0; *sources && at < a.count; at++)
            sort.order[at] = (*sources)[sort.order[at]];
        *sources = sort.order;
    }
    return a;
}

Sparse sparse_apply(Run *run, Sparse a, cusparseOperation_t op, cudaDataType type)
{
    Dense values = {1, a.count, a.count, CUSPARSE_ORDER_ROW, a.values, .type = a.type};
    a.values = dense_packed(run, values, op, type).values;
    a.type = type;
    return op == CUSPARSE_OPERATION_NON_TRANSPOSE ? a : sparse_transposed(a);
}

bool sparse_store(const Run *run, const Sparse *to, const Sparse *from)
{
    bool is_coo = to->format == CUSPARSE_FORMAT_COO;
    if (from->count > to->count)
        return run_fault(run, "the result has %" PRId64 " entries, and its arrays hold %" PRId64,
                         from->count, to->count);
    if (to->major.items && is_coo)
        expand_offsets(from, to->major, to->base);
    for (int64_t row = 0; to->major.items && !is_coo && row <= from->rows; row++)
        index_set(to->major, row, major_at(from, row) + to->base);
    for (int64_t at = 0; to->minor.items && at < from->count; at++)
        index_set(to->minor, at, minor_at(from, at) + to->base);
    if (to->values)
        dense_copy(
            &(Dense){1, from->count, 0, CUSPARSE_ORDER_ROW, to->values, .type = to->type},
            &(Dense){1, from->count, 0, CUSPARSE_ORDER_ROW, from->values, .type = from->type},
            false);
    return true;
}

typedef struct {
    const Sparse *a;
    RowsBody *body;
    void *context;
} RowsLoop;

/* Each row and each entry is a unit of work. Returns the first row after `units` of them. Even if
 * the offsets are out of order, a binary search gives a row that never falls as `units` grows. */
static int64_t row_after(const Sparse *a, size_t units)
{
    int64_t low = 0, high = a->rows;
    if (units == (size_t)(a->rows + a->count))
        return high;
    while (units > 0 && low < high) {
        int64_t middle = low + (high - low) / 2;
        if (index_at(a->major, middle) < (int64_t)units - middle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool run_rows(void *context, unsigned share, size_t begin, size_t end)
{
    const RowsLoop *loop = context;
    return loop->body(loop->context, share, row_after(loop->a, begin), row_after(loop->a, end));
}

bool sparse_for_rows(const Sparse *a, int64_t cost, RowsBody *body, void *context)
{
    enum { OPERATIONS_PER_SHARE = 1 << 16 };
    return parallel_for(a->rows + a->count, OPERATIONS_PER_SHARE / max_u64(cost, 1), run_rows,
                        &(RowsLoop){a, body, context});
}

Dense dense_transposed(Dense a)
{
    Dense result = a;
    result.rows = a.columns;
    result.columns = a.rows;
    result.order = a.order == CUSPARSE_ORDER_ROW ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW;
    return result;
}

Dense dense_new(Run *run, int64_t rows, int64_t columns, cudaDataType type)
{
    void *values = arena_alloc(&run->scratch, size_product(rows, columns), element_size(type));
    return (Dense){rows, columns, columns, CUSPARSE_ORDER_ROW, values, .type = type};
}

void dense_copy(const Dense *to, const Dense *from, bool conjugates)
{
    bool keeps_bits = to->type == from->type && !(conjugates && is_complex(from->type));
    size_t size = element_size(to->type);
    for (int64_t row = 0; row < from->rows; row++) {
        for (int64_t column = 0; column < from->columns; column++) {
            int64_t i = dense_position(to, row, column), j = dense_position(from, row, column);
            if (keeps_bits)
                element_copy(size, to->values, i, from->values, j);
            else
                element_store(to->type, to->values, i,
                              conjugate_if(conjugates, element_load(from->type, from->values, j)));
        }
    }
}

Dense dense_packed(Run *run, Dense a, cusparseOperation_t op, cudaDataType type)
{
    bool conjugates = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && is_complex(a.type);
    if (op != CUSPARSE_OPERATION_NON_TRANSPOSE)
        a = dense_transposed(a);
    bool rows_are_whole = a.columns <= 1 || dense_column_step(&a) == 1;
    bool rows_adjoin = a.rows <= 1 || dense_row_step(&a) == a.columns;
    if (rows_are_whole && rows_adjoin && a.type == type && !conjugates)
        return (Dense){a.rows, a.columns, a.columns, CUSPARSE_ORDER_ROW, a.values, .type = type};
    Dense packed = dense_new(run, a.rows, a.columns, type);
    dense_copy(&packed, &a, conjugates);
    return packed;
}
