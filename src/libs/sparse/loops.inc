/* The loops of loops.h for the type T, under the names that TYPED makes. */

/* If beta is zero, the old value may be anything, even a NaN. */
ELEMENT_INLINE void TYPED(update)(T *out, T alpha, T sum, T beta)
{
    *out = beta == 0 ? alpha * sum : alpha * sum + beta * *out;
}

ELEMENT_INLINE bool TYPED(multiply_rows)(const Operands *operands, Indices offsets, Indices columns,
                                         uint64_t base, int64_t begin, int64_t end)
{
    const T *values = operands->a.values, *x = operands->x.values;
    const T alpha = (T)operands->alpha, beta = (T)operands->beta;
    const uint64_t count = operands->a.count, width = operands->a.columns;
    T *y = operands->y.values;
    uint64_t at = index_at(offsets, begin) - base;
    if (begin == 0 && at != 0)
        return false;
    for (int64_t row = begin; row < end; row++) {
        uint64_t row_end = index_at(offsets, row + 1) - base;
        if (row_end < at || row_end > count)
            return false;
        __builtin_prefetch(values + at + PREFETCH_ENTRIES);
        __builtin_prefetch((char *)columns.items + (at + PREFETCH_ENTRIES) * index_size(columns));
        T sum = 0;
#pragma GCC unroll 4
        for (; at < row_end; at++) {
            uint64_t column = index_at(columns, (int64_t)at) - base;
            if (__builtin_expect(column >= width, false))
                return false;
            sum += values[at] * x[column];
        }
        TYPED(update)(&y[row], alpha, sum, beta);
    }
    return true;
}

static bool TYPED(multiply_vector)(void *context, unsigned share, int64_t begin, int64_t end)
{
    (void)share;
    const Operands *operands = context;
    const Sparse *a = &operands->a;
    /* The commonest layout gets a copy of the loop in which it is constant. */
    if (a->major.type == CUSPARSE_INDEX_32I && a->minor.type == CUSPARSE_INDEX_32I && a->base == 0)
        return TYPED(multiply_rows)(operands, (Indices){a->major.items, CUSPARSE_INDEX_32I},
                                    (Indices){a->minor.items, CUSPARSE_INDEX_32I}, 0, begin, end);
    return TYPED(multiply_rows)(operands, a->major, a->minor, a->base, begin, end);
}

static void TYPED(scatter_vector)(const Operands *operands)
{
    const Sparse a = sparse_transposed(operands->a);
    const T *values = a.values, *x = operands->x.values;
    T *y = operands->y.values;
    for (int64_t i = 0; i < a.columns; i++)
        y[i] = operands->beta == 0 ? 0 : (T)operands->beta * y[i];
    for (int64_t row = 0; row < a.rows; row++) {
        T factor = (T)operands->alpha * x[row];
        FOR_EACH_ENTRY (at, &a, row)
            y[minor_at(&a, at)] += values[at] * factor;
    }
}

static bool TYPED(multiply_matrix)(void *context, unsigned share, int64_t begin, int64_t end)
{
    (void)share;
    enum { TILE = 256 };
    const Operands *operands = context;
    const Sparse a = operands->a;
    const Dense y = operands->y;
    const T *values = a.values, alpha = (T)operands->alpha, beta = (T)operands->beta;
    for (int64_t first = 0; first < y.columns; first += TILE) {
        int64_t width = min_u64(TILE, y.columns - first);
        for (int64_t row = begin; row < end; row++) {
            T sums[TILE];
            memset(sums, 0, width * sizeof(T));
            FOR_EACH_ENTRY (at, &a, row) {
                const T *line = (T *)operands->x.values + minor_at(&a, at) * y.columns + first;
                for (int64_t j = 0; j < width; j++)
                    sums[j] += values[at] * line[j];
            }
            T *out = (T *)y.values + dense_position(&y, row, first);
            for (int64_t j = 0; j < width; j++)
                TYPED(update)(out + j * dense_column_step(&y), alpha, sums[j], beta);
        }
    }
    return true;
}

/* Independent partial sums let the compiler use vectors. */
static T TYPED(dot)(const T *x, const T *y, int64_t length)
{
    enum { LANES = 8 };
    T partial[LANES] = {0}, sum = 0;
    int64_t i = 0;
    for (; i + LANES <= length; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            partial[lane] += x[i + lane] * y[i + lane];
    for (; i < length; i++)
        sum += x[i] * y[i];
    for (int lane = 0; lane < LANES; lane++)
        sum += partial[lane];
    return sum;
}

static bool TYPED(sample_product)(void *context, unsigned share, int64_t begin, int64_t end)
{
    (void)share;
    const Operands *operands = context;
    const Sparse a = operands->a;
    const T *x = operands->x.values, *y = operands->y.values;
    int64_t length = operands->x.columns;
    for (int64_t row = begin; row < end; row++) {
        FOR_EACH_ENTRY (at, &a, row) {
            T sum = length ? TYPED(dot)(x + row * length, y + minor_at(&a, at) * length, length) : 0;
            TYPED(update)((T *)a.values + at, (T)operands->alpha, sum, (T)operands->beta);
        }
    }
    return true;
}

static bool TYPED(substitute)(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    const Operands *operands = context;
    const Sparse a = operands->a;
    const T *values = a.values, *diagonal = operands->diagonal, alpha = (T)operands->alpha;
    T *y = operands->y.values;
    int64_t width = operands->y.columns;
    for (int64_t step = 0; step < a.rows; step++) {
        int64_t row = a.fill == CUSPARSE_FILL_MODE_LOWER ? step : a.rows - 1 - step;
        T *restrict out = y + row * width;
        for (size_t j = begin; j < end; j++)
            out[j] *= alpha;
        FOR_EACH_ENTRY (at, &a, row)
            for (size_t j = begin; j < end; j++)
                out[j] -= values[at] * y[minor_at(&a, at) * width + j];
        for (size_t j = begin; diagonal && j < end; j++)
            out[j] /= diagonal[row];
    }
    return true;
}

static const Loops TYPED(loops) = {TYPED(multiply_vector), TYPED(scatter_vector),
                                   TYPED(multiply_matrix), TYPED(sample_product),
                                   TYPED(substitute)};

#undef T
#undef TYPED
