/* The descriptors of the generic API. That of a sparse vector or matrix is a Sparse, and that of a
 * dense one a Dense. Families take them as `void *`, to serve the Const routines too. */
#include <stdlib.h>

#include "libs/sparse/families.h"

static void put_pointer(void *result, const void *pointer)
{
    memcpy(result, &pointer, sizeof pointer);
}

static void create(Call *call, void *result, const void *contents, size_t size)
{
    if (!REQUIRE(call, result, NULL_RESULT))
        return;
    void *descriptor = malloc(size);
    put_pointer(result, descriptor ? memcpy(descriptor, contents, size) : NULL);
    if (!descriptor)
        call->operation.outcome = OUTCOME_NO_MEMORY;
} // NOLINT(clang-analyzer-unix.Malloc): the caller has it

void sparse_destroy_descriptor(Call *call, const void *descriptor)
{
    (void)call;
    free((void *)descriptor);
}

void sparse_destroy_state(Call *call, void *state)
{
    (void)call;
    shared_release(state);
}

void sparse_create_traits(Call *call, cusparseMatDescr_t *result)
{
    create(call, result, &(struct cusparseMatDescr){0}, sizeof **result);
}

static void create_sparse(Call *call, void *result, Sparse a)
{
    a = describe_sparse(call, a);
    REQUIRE(call, (size_t)a.count <= size_product(a.rows, a.columns),
            "there are more entries than places for them");
    create(call, result, &a, sizeof a);
}

#define SPARSE(format, major_type, minor_type)                           \
    (Sparse)                                                             \
    {                                                                    \
        format, base, rows, columns, count, {(void *)major, major_type}, \
            {(void *)minor, minor_type}, (void *)values, .type = type    \
    }

void sparse_create_csr(Call *call, void *result, int64_t rows, int64_t columns, int64_t count,
                       const void *major, const void *minor, const void *values,
                       cusparseIndexType_t major_type, cusparseIndexType_t minor_type,
                       cusparseIndexBase_t base, cudaDataType type)
{
    create_sparse(call, result, SPARSE(CUSPARSE_FORMAT_CSR, major_type, minor_type));
}

void sparse_create_csc(Call *call, void *result, int64_t rows, int64_t columns, int64_t count,
                       const void *major, const void *minor, const void *values,
                       cusparseIndexType_t major_type, cusparseIndexType_t minor_type,
                       cusparseIndexBase_t base, cudaDataType type)
{
    create_sparse(call, result, SPARSE(CUSPARSE_FORMAT_CSC, major_type, minor_type));
}

void sparse_create_coo(Call *call, void *result, int64_t rows, int64_t columns, int64_t count,
                       const void *major, const void *minor, const void *values,
                       cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type)
{
    create_sparse(call, result, SPARSE(CUSPARSE_FORMAT_COO, index_type, index_type));
}

void sparse_create_sparse_vector(Call *call, void *result, int64_t size, int64_t count,
                                 const void *indices, const void *values,
                                 cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                 cudaDataType type)
{
    sparse_create_coo(call, result, 1, size, count, NULL, indices, values, index_type, base, type);
}

void sparse_create_dense(Call *call, void *result, int64_t rows, int64_t columns, int64_t leading,
                         const void *values, cudaDataType type, cusparseOrder_t order)
{
    Dense a =
        describe_dense(call, (Dense){rows, columns, leading, order, (void *)values, .type = type});
    create(call, result, &a, sizeof a);
}

void sparse_create_dense_vector(Call *call, void *result, int64_t size, const void *values,
                                cudaDataType type)
{
    sparse_create_dense(call, result, size, 1, size, values, type, CUSPARSE_ORDER_COL);
}

static bool can_get(Call *call, const void *descriptor, bool has_results)
{
    return REQUIRE(call, descriptor, NULL_DESCRIPTOR) && REQUIRE(call, has_results, NULL_RESULT);
}

void sparse_get_size(Call *call, const void *descriptor, int64_t *rows, int64_t *columns,
                     int64_t *count)
{
    const Sparse *a = descriptor;
    if (!can_get(call, a, rows && columns && count))
        return;
    *rows = a->rows;
    *columns = a->columns;
    *count = a->count;
}

void sparse_get_base(Call *call, const void *descriptor, cusparseIndexBase_t *base)
{
    if (can_get(call, descriptor, base))
        *base = ((const Sparse *)descriptor)->base;
}

void sparse_get_format(Call *call, const void *descriptor, cusparseFormat_t *format)
{
    if (can_get(call, descriptor, format))
        *format = ((const Sparse *)descriptor)->format;
}

void sparse_get_sparse_values(Call *call, const void *descriptor, void *values)
{
    if (can_get(call, descriptor, values))
        put_pointer(values, ((const Sparse *)descriptor)->values);
}

static void get_sparse(Call *call, cusparseFormat_t format, const Sparse *a, int64_t *rows,
                       int64_t *columns, int64_t *count, void *major, void *minor, void *values,
                       cusparseIndexType_t *major_type, cusparseIndexType_t *minor_type,
                       cusparseIndexBase_t *base, cudaDataType *type)
{
    if (!can_get(call, a, major && minor && major_type && minor_type && type) ||
        !REQUIRE(call, a->format == format, "the matrix has another format"))
        return;
    sparse_get_size(call, a, rows, columns, count);
    sparse_get_sparse_values(call, a, values);
    sparse_get_base(call, a, base);
    put_pointer(major, a->major.items);
    put_pointer(minor, a->minor.items);
    *major_type = a->major.type;
    *minor_type = a->minor.type;
    *type = a->type;
}

void sparse_get_csr(Call *call, const void *a, int64_t *rows, int64_t *columns, int64_t *count,
                    void *major, void *minor, void *values, cusparseIndexType_t *major_type,
                    cusparseIndexType_t *minor_type, cusparseIndexBase_t *base, cudaDataType *type)
{
    get_sparse(call, CUSPARSE_FORMAT_CSR, a, rows, columns, count, major, minor, values, major_type,
               minor_type, base, type);
}

void sparse_get_csc(Call *call, const void *a, int64_t *rows, int64_t *columns, int64_t *count,
                    void *major, void *minor, void *values, cusparseIndexType_t *major_type,
                    cusparseIndexType_t *minor_type, cusparseIndexBase_t *base, cudaDataType *type)
{
    get_sparse(call, CUSPARSE_FORMAT_CSC, a, rows, columns, count, major, minor, values, major_type,
               minor_type, base, type);
}

void sparse_get_coo(Call *call, const void *a, int64_t *rows, int64_t *columns, int64_t *count,
                    void *major, void *minor, void *values, cusparseIndexType_t *index_type,
                    cusparseIndexBase_t *base, cudaDataType *type)
{
    get_sparse(call, CUSPARSE_FORMAT_COO, a, rows, columns, count, major, minor, values, index_type,
               index_type, base, type);
}

void sparse_get_sparse_vector(Call *call, const void *a, int64_t *size, int64_t *count,
                              void *indices, void *values, cusparseIndexType_t *index_type,
                              cusparseIndexBase_t *base, cudaDataType *type)
{
    sparse_get_coo(call, a, &(int64_t){0}, size, count, &(void *){0}, indices, values, index_type,
                   base, type);
}

void sparse_get_dense_values(Call *call, const void *descriptor, void *values)
{
    if (can_get(call, descriptor, values))
        put_pointer(values, ((const Dense *)descriptor)->values);
}

void sparse_get_dense(Call *call, const void *descriptor, int64_t *rows, int64_t *columns,
                      int64_t *leading, void *values, cudaDataType *type, cusparseOrder_t *order)
{
    const Dense *a = descriptor;
    if (!can_get(call, a, rows && columns && leading && type && order))
        return;
    sparse_get_dense_values(call, a, values);
    *rows = a->rows;
    *columns = a->columns;
    *leading = a->leading;
    *type = a->type;
    *order = a->order;
}

void sparse_get_dense_vector(Call *call, const void *descriptor, int64_t *size, void *values,
                             cudaDataType *type)
{
    sparse_get_dense(call, descriptor, size, &(int64_t){0}, &(int64_t){0}, values, type,
                     &(cusparseOrder_t){0});
}

void sparse_set_sparse_values(Call *call, void *descriptor, void *values)
{
    if (REQUIRE(call, descriptor, NULL_DESCRIPTOR))
        ((Sparse *)descriptor)->values = values;
}

void sparse_set_dense_values(Call *call, void *descriptor, void *values)
{
    if (REQUIRE(call, descriptor, NULL_DESCRIPTOR))
        ((Dense *)descriptor)->values = values;
}

void sparse_set_pointers(Call *call, void *descriptor, void *major, void *minor, void *values)
{
    Sparse *a = descriptor;
    if (!REQUIRE(call, a, NULL_DESCRIPTOR))
        return;
    a->major.items = major;
    a->minor.items = minor;
    a->values = values;
}

/* Both attributes are enums of two values. */
static void *attribute_of(Call *call, const void *descriptor, cusparseSpMatAttribute_t attribute,
                          const void *data, size_t size)
{
    Sparse *a = (Sparse *)descriptor;
    bool is_valid =
        REQUIRE(call, a, NULL_DESCRIPTOR) && REQUIRE(call, data, "the data pointer is null") &&
        REQUIRE(call, attribute <= CUSPARSE_SPMAT_DIAG_TYPE, "the attribute is unknown") &&
        REQUIRE(call, size == sizeof(unsigned), "the size is not that of the attribute");
    if (!is_valid)
        return NULL;
    return attribute == CUSPARSE_SPMAT_FILL_MODE ? (void *)&a->fill : (void *)&a->diagonal;
}

void sparse_get_attribute(Call *call, const void *descriptor, cusparseSpMatAttribute_t attribute,
                          void *data, size_t size)
{
    const void *field = attribute_of(call, descriptor, attribute, data, size);
    if (field)
        memcpy(data, field, size);
}

void sparse_set_attribute(Call *call, void *descriptor, cusparseSpMatAttribute_t attribute,
                          const void *data, size_t size)
{
    void *field = attribute_of(call, descriptor, attribute, data, size);
    if (field && REQUIRE(call, *(const unsigned *)data <= 1, "the attribute has no such value"))
        memcpy(field, data, size);
}

static bool can_set_batch(Call *call, const void *descriptor, int batch, int64_t least_stride)
{
    return REQUIRE(call, descriptor, NULL_DESCRIPTOR) &&
           REQUIRE(call, batch > 0, "the batch count is not positive") &&
           REQUIRE(call, least_stride >= 0, "a stride is negative");
}

void sparse_set_csr_batch(Call *call, void *descriptor, int batch, int64_t major_stride,
                          int64_t minor_stride)
{
    Sparse *a = descriptor;
    if (!can_set_batch(call, a, batch, major_stride < minor_stride ? major_stride : minor_stride))
        return;
    a->batch = batch;
    a->major_stride = major_stride;
    a->minor_stride = minor_stride;
}

void sparse_set_coo_batch(Call *call, void *descriptor, int batch, int64_t stride)
{
    sparse_set_csr_batch(call, descriptor, batch, stride, stride);
}

void sparse_get_sparse_batch(Call *call, const void *descriptor, int *batch)
{
    if (can_get(call, descriptor, batch))
        *batch = ((const Sparse *)descriptor)->batch;
}

void sparse_set_dense_batch(Call *call, void *descriptor, int batch, int64_t stride)
{
    Dense *a = descriptor;
    if (!can_set_batch(call, a, batch, stride))
        return;
    int64_t lines = a->order == CUSPARSE_ORDER_ROW ? a->rows : a->columns;
    bool members_overlap =
        batch > 1 && stride > 0 && (size_t)stride < size_product(lines, a->leading);
    if (!REQUIRE(call, !members_overlap, "the stride is less than the size of one matrix"))
        return;
    a->batch = batch;
    a->stride = stride;
}

void sparse_get_dense_batch(Call *call, const void *descriptor, int *batch, int64_t *stride)
{
    const Dense *a = descriptor;
    if (!can_get(call, a, batch && stride))
        return;
    *batch = a->batch;
    *stride = a->stride;
}
