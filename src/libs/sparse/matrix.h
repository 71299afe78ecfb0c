/* Sparse and dense matrices, as descriptors hold them and as kernels see them.
 *
 * The functions that take a Run are for kernels, where the arrays are at host addresses. What they
 * return lies in the run's scratch memory, or shares the arrays of their argument. */
#pragma once

#include <cusparse.h>
#include <string.h>

#include "libs/common/element.h"
#include "libs/common/operation.h"

typedef struct Indices {
    void *items;
    cusparseIndexType_t type;
} Indices;

/* A sparse vector is a COO matrix of one row, with no array of rows. */
typedef struct Sparse {
    cusparseFormat_t format;
    cusparseIndexBase_t base;
    int64_t rows, columns, count;
    Indices major; /* the offsets of CSR's rows or CSC's columns; COO's rows */
    Indices minor; /* the columns of CSR and COO; CSC's rows */
    void *values;  /* NULL if only the pattern matters */
    cudaDataType type;
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
    int batch;
    int64_t major_stride, minor_stride;
} Sparse;

/* A dense vector is a matrix of one column. */
typedef struct Dense {
    int64_t rows, columns, leading;
    cusparseOrder_t order;
    void *values;
    cudaDataType type;
    int batch;
    int64_t stride;
} Dense;

static inline size_t index_size(Indices indices)
{
    return indices.type == CUSPARSE_INDEX_64I ? sizeof(int64_t) : sizeof(int32_t);
}

ELEMENT_INLINE int64_t index_at(Indices indices, int64_t i)
{
    return indices.type == CUSPARSE_INDEX_64I ? ((const int64_t *)indices.items)[i]
                                              : ((const int32_t *)indices.items)[i];
}

static inline void index_set(Indices indices, int64_t i, int64_t value)
{
    if (indices.type == CUSPARSE_INDEX_64I)
        ((int64_t *)indices.items)[i] = value;
    else
        ((int32_t *)indices.items)[i] = (int32_t)value;
}

Indices indices_new(Arena *arena, int64_t count);

/* These count from zero, whatever the matrix's base. */
static inline int64_t major_at(const Sparse *a, int64_t i)
{
    return index_at(a->major, i) - a->base;
}

static inline int64_t minor_at(const Sparse *a, int64_t at)
{
    return index_at(a->minor, at) - a->base;
}

static inline Wide value_at(const Sparse *a, int64_t at)
{
    return element_load(a->type, a->values, at);
}

/* `at` takes the place of each entry in a row of a CSR matrix. */
#define FOR_EACH_ENTRY(at, a, row) \
    for (int64_t at = major_at(a, row), at##_end = major_at(a, (row) + 1); at < at##_end; at++)

/* How many items the major array has. */
int64_t sparse_major_count(const Sparse *a);
/* The same arrays, read as the transpose: CSR becomes CSC. */
Sparse sparse_transposed(Sparse a);

/* Whether the offsets and indices can be followed; if not, says which one is wrong. Offsets may
 * end before `count`, which is then lowered. The functions below need a matrix that has passed. */
bool sparse_check(const Run *run, Sparse *a, const char *name);
bool sparse_check_offsets(const Run *run, Sparse *a, const char *name);
bool sparse_check_vector(const Run *run, const Sparse *x);
bool indices_check(const Run *run, Indices indices, int64_t count, int64_t first, int64_t last,
                   const char *kind, const char *name);

/* As COO, with the entries in the same order. */
Sparse sparse_coordinates(Run *run, Sparse a);
/* As CSR. Entries of one row keep their order. Unless it is null, `sources` receives the former
 * place of each entry, or NULL if none has moved. */
Sparse sparse_by_rows(Run *run, Sparse a, const int64_t **sources);
/* The same, and the columns of each row are in order. */
Sparse sparse_sorted(Run *run, Sparse a, const int64_t **sources);
/* op(a), with values of `type`. */
Sparse sparse_apply(Run *run, Sparse a, cusparseOperation_t op, cudaDataType type);
/* Copies a CSR matrix to those arrays of `to` that are not null. `to` is CSR or COO. */
bool sparse_store(const Run *run, const Sparse *to, const Sparse *from);

/* Runs `body` on shares of a CSR matrix's rows that have about as many entries each. `cost` is the
 * number of operations for one entry. The offsets need not have been checked. */
typedef bool RowsBody(void *context, unsigned share, int64_t begin, int64_t end);
bool sparse_for_rows(const Sparse *a, int64_t cost, RowsBody *body, void *context);

static inline int64_t dense_row_step(const Dense *a)
{
    return a->order == CUSPARSE_ORDER_ROW ? a->leading : 1;
}

static inline int64_t dense_column_step(const Dense *a)
{
    return a->order == CUSPARSE_ORDER_ROW ? 1 : a->leading;
}

static inline int64_t dense_position(const Dense *a, int64_t row, int64_t column)
{
    return row * dense_row_step(a) + column * dense_column_step(a);
}

Dense dense_transposed(Dense a);
/* Zeroed, row by row, with no padding. */
Dense dense_new(Run *run, int64_t rows, int64_t columns, cudaDataType type);
void dense_copy(const Dense *to, const Dense *from, bool conjugates);
/* op(a), with values of `type`, laid out as by dense_new. */
Dense dense_packed(Run *run, Dense a, cusparseOperation_t op, cudaDataType type);

/* Copies the bits of one element. */
static inline void element_copy(size_t size, void *to, int64_t i, const void *from, int64_t j)
{
    if (size == 4)
        memcpy((char *)to + i * 4, (const char *)from + j * 4, 4);
    else if (size == 8)
        memcpy((char *)to + i * 8, (const char *)from + j * 8, 8);
    else
        memcpy((char *)to + i * size, (const char *)from + j * size, size);
}

static inline Wide conjugate_if(bool conjugates, Wide value)
{
    return conjugates ? __builtin_conj(value) : value;
}

/* Element i becomes alpha * term + beta * itself. If beta is zero, it may have been a NaN. */
static inline void element_update(cudaDataType type, void *array, int64_t i, Wide alpha, Wide term,
                                  Wide beta)
{
    Wide old = beta == 0 ? 0 : element_multiply(type, beta, element_load(type, array, i));
    element_store(type, array, i, element_multiply(type, alpha, term) + old);
}
