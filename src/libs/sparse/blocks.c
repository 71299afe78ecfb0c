/* The BSR format, whose entries are square blocks. Products expand it to CSR first. */
#include "libs/sparse/families.h"

static int64_t place_in_block(const Blocks *blocks, int64_t block, int64_t row, int64_t column)
{
    bool by_rows = blocks->direction == CUSPARSE_DIRECTION_ROW;
    return (block * blocks->side + (by_rows ? row : column)) * blocks->side +
           (by_rows ? column : row);
}

/* Every element of a block becomes an entry, even if it is zero. */
static Sparse expand(Run *run, const Sparse *pattern, const Blocks *blocks)
{
    int64_t side = blocks->side, count = pattern->count * side * side, at = 0;
    size_t size = element_size(pattern->type);
    Sparse a = {CUSPARSE_FORMAT_CSR,
                .rows = pattern->rows * side,
                .columns = pattern->columns * side,
                .count = count,
                .major = indices_new(&run->scratch, pattern->rows * side + 1),
                .minor = indices_new(&run->scratch, count),
                .values = arena_alloc(&run->scratch, count, size),
                .type = pattern->type};
    for (int64_t row = 0; row < a.rows; row++) {
        FOR_EACH_ENTRY (block, pattern, row / side) {
            for (int64_t j = 0; j < side; j++, at++) {
                index_set(a.minor, at, minor_at(pattern, block) * side + j);
                element_copy(size, a.values, at, blocks->values,
                             place_in_block(blocks, block, row % side, j));
            }
        }
        index_set(a.major, row + 1, at);
    }
    return a;
}

static bool expand_a(Run *run, Job *job)
{
    if (!sparse_check(run, &job->a, "the block matrix"))
        return false;
    job->a = expand(run, &job->a, &job->blocks);
    return true;
}

static bool multiply(Run *run, void *job)
{
    return expand_a(run, job) && multiply_by_dense(run, job);
}

static bool to_csr(Run *run, void *context)
{
    Job *job = context;
    return expand_a(run, job) && sparse_store(run, &job->c, &job->a);
}

/* The pattern of the blocks that hold a's entries. `owners` receives the block of each entry. */
static Sparse find_blocks(Run *run, const Sparse *a, const Sparse *shape, int side, int64_t *owners)
{
    Sparse coarse = {CUSPARSE_FORMAT_CSR,
                     .rows = shape->rows,
                     .columns = shape->columns,
                     .count = a->count,
                     .major = indices_new(&run->scratch, shape->rows + 1),
                     .minor = indices_new(&run->scratch, a->count)};
    for (int64_t row = 1; row <= coarse.rows; row++)
        index_set(coarse.major, row, major_at(a, min_u64(row * side, a->rows)));
    for (int64_t at = 0; at < a->count; at++)
        index_set(coarse.minor, at, minor_at(a, at) / side);
    const int64_t *sources;
    Sparse sorted = sparse_sorted(run, coarse, &sources), pattern = coarse;
    pattern.major = indices_new(&run->scratch, pattern.rows + 1);
    pattern.minor = indices_new(&run->scratch, a->count);
    pattern.count = 0;
    for (int64_t row = 0; row < pattern.rows; row++) {
        int64_t previous = -1;
        FOR_EACH_ENTRY (at, &sorted, row) {
            if (minor_at(&sorted, at) != previous)
                index_set(pattern.minor, pattern.count++, minor_at(&sorted, at));
            previous = minor_at(&sorted, at);
            owners[sources ? sources[at] : at] = pattern.count - 1;
        }
        index_set(pattern.major, row + 1, pattern.count);
    }
    return pattern;
}

static bool from_csr(Run *run, void *context)
{
    Job *job = context;
    const Sparse *a = &job->a;
    const Blocks *blocks = &job->blocks;
    if (!sparse_check(run, &job->a, "the matrix"))
        return false;
    int64_t side = blocks->side, *owners = ARENA_ARRAY(&run->scratch, int64_t, a->count);
    Sparse pattern = find_blocks(run, a, &job->c, blocks->side, owners);
    if (job->result)
        *(int *)job->result = (int)pattern.count;
    if (!sparse_store(run, &job->c, &pattern))
        return false;
    if (!blocks->values)
        return true;
    size_t size = element_size(a->type);
    memset(blocks->values, 0, pattern.count * side * side * size);
    for (int64_t row = 0; row < a->rows; row++)
        FOR_EACH_ENTRY (at, a, row)
            element_copy(size, blocks->values,
                         place_in_block(blocks, owners[at], row % side, minor_at(a, at) % side),
                         a->values, at);
    return true;
}

static bool arg_layout(Call *call, cusparseDirection_t direction, int side)
{
    call->job.blocks = (Blocks){.side = side, .direction = direction};
    REQUIRE(call, direction <= CUSPARSE_DIRECTION_COLUMN, "the direction is unknown");
    return REQUIRE(call, side > 0, "the side of a block is not positive");
}

static void arg_blocks(Call *call, const void *values, int count, ArrayUse use)
{
    Blocks *blocks = &call->job.blocks;
    size_t elements = size_product(count, (int64_t)blocks->side * blocks->side);
    blocks->values = (void *)values;
    operation_array(&call->operation, &blocks->values,
                    size_product(elements, element_size(call->job.type)), use);
}

/* The rows or columns in so many blocks. */
static int extent_of(Call *call, int blocks)
{
    size_t extent = size_product(blocks, call->job.blocks.side);
    return REQUIRE(call, extent < INT32_MAX, "the matrix has too many rows or columns")
               ? (int)extent
               : 0;
}

void sparse_bsrmm(Call *call, cusparseDirection_t direction, cusparseOperation_t on_a,
                  cusparseOperation_t on_b, int mb, int n, int kb, int count, const void *alpha,
                  cusparseMatDescr_t traits, const void *values, const int *offsets,
                  const int *columns, int side, const void *input, int leading_x, const void *beta,
                  void *output, int leading_y)
{
    Job *job = &call->job;
    if (!arg_layout(call, direction, side))
        return;
    SUPPORT(call, !on_a, "an operation on A other than CUSPARSE_OPERATION_NON_TRANSPOSE");
    int k = extent_of(call, kb);
    Sparse a =
        describe_csr(call, mb, kb, count, general_base(call, traits), NULL, offsets, columns);
    Dense x = describe_columns(call, on_b ? n : k, on_b ? k : n, input, leading_x);
    Dense y = describe_columns(call, extent_of(call, mb), n, output, leading_y);
    arg_op(call, &job->on_b, on_b);
    arg_scalar(call, &job->alpha, alpha, job->type);
    arg_scalar(call, &job->beta, beta, job->type);
    arg_sparse(call, &job->a, &a, READ_PATTERN);
    arg_blocks(call, values, count, ARRAY_READ);
    arg_dense(call, &job->x, &x, ARRAY_READ);
    arg_dense(call, &job->y, &y, use_under_beta(call));
    REQUIRE(call, offsets, "a pointer to an array is null");
    call_submit(call, multiply);
}

void sparse_bsrmv(Call *call, cusparseDirection_t direction, cusparseOperation_t op, int mb, int nb,
                  int count, const void *alpha, cusparseMatDescr_t traits, const void *values,
                  const int *offsets, const int *columns, int side, const void *x, const void *beta,
                  void *y)
{
    /* A single column never uses its leading dimension. */
    sparse_bsrmm(call, direction, op, CUSPARSE_OPERATION_NON_TRANSPOSE, mb, 1, nb, count, alpha,
                 traits, values, offsets, columns, side, x, INT32_MAX, beta, y, INT32_MAX);
}

/* The conversions are not told how many entries there are, so the allocations bound that. */
static void arg_unsized(Call *call, Sparse *field, const Sparse *a, SparseUse use)
{
    REQUIRE(call, a->major.items, "a pointer to an array is null");
    arg_sparse(call, field, a, use);
    call_mark_gaps(call, 2);
}

static Sparse describe_pattern(Call *call, int m, int n, int count, cusparseMatDescr_t traits,
                               const int *offsets, const int *columns)
{
    int side = call->job.blocks.side;
    return describe_csr(call, m > 0 ? (m - 1) / side + 1 : m, n > 0 ? (n - 1) / side + 1 : n, count,
                        general_base(call, traits), NULL, offsets, columns);
}

void sparse_count_blocks(Call *call, cusparseDirection_t direction, int m, int n,
                         cusparseMatDescr_t of_a, const int *offsets, const int *columns, int side,
                         cusparseMatDescr_t of_c, int *block_offsets, int *total)
{
    if (!arg_layout(call, direction, side))
        return;
    Sparse a = describe_csr(call, m, n, room_for_entries(call, columns, NULL, 0),
                            general_base(call, of_a), NULL, offsets, columns);
    Sparse c = describe_pattern(call, m, n, (int)a.count, of_c, block_offsets, NULL);
    arg_unsized(call, &call->job.a, &a, READ_PATTERN);
    arg_unsized(call, &call->job.c, &c, (SparseUse){.major = ARRAY_WRITE});
    if (total)
        arg_result(call, total, CUDA_R_32I);
    call_submit(call, from_csr);
}

void sparse_csr2bsr(Call *call, cusparseDirection_t direction, int m, int n,
                    cusparseMatDescr_t of_a, const void *values, const int *offsets,
                    const int *columns, int side, cusparseMatDescr_t of_c, void *blocks,
                    int *block_offsets, int *block_columns)
{
    if (!arg_layout(call, direction, side))
        return;
    int room = room_for_entries(call, block_columns, blocks, (int64_t)side * side);
    Sparse a = describe_csr(call, m, n, room_for_entries(call, columns, values, 1),
                            general_base(call, of_a), values, offsets, columns);
    Sparse c = describe_pattern(call, m, n, room, of_c, block_offsets, block_columns);
    arg_unsized(call, &call->job.a, &a, READ_ALL);
    arg_unsized(call, &call->job.c, &c, (SparseUse){ARRAY_WRITE, ARRAY_WRITE, 0});
    arg_blocks(call, blocks, room, ARRAY_WRITE);
    call_mark_gaps(call, 1);
    call_submit(call, from_csr);
}

void sparse_bsr2csr(Call *call, cusparseDirection_t direction, int mb, int nb,
                    cusparseMatDescr_t of_a, const void *blocks, const int *block_offsets,
                    const int *block_columns, int side, cusparseMatDescr_t of_c, void *values,
                    int *offsets, int *columns)
{
    if (!arg_layout(call, direction, side))
        return;
    int room = room_for_entries(call, block_columns, blocks, (int64_t)side * side);
    Sparse a = describe_csr(call, mb, nb, room, general_base(call, of_a), NULL, block_offsets,
                            block_columns);
    Sparse c = describe_csr(call, extent_of(call, mb), extent_of(call, nb),
                            room_for_entries(call, columns, values, 1), general_base(call, of_c),
                            values, offsets, columns);
    arg_unsized(call, &call->job.a, &a, READ_PATTERN);
    arg_blocks(call, blocks, room, ARRAY_READ);
    call_mark_gaps(call, 1);
    arg_unsized(call, &call->job.c, &c, WRITE_ALL);
    call_submit(call, to_csr);
}
