#include "libs/blas/lt/attributes.h"

static const Attribute *find(const char *function, Attributes table, const void *descriptor,
                             unsigned number)
{
    if (descriptor && number < table.count && table.rows[number].name)
        return &table.rows[number];
    lt_invalid(function, descriptor ? "there is no such attribute" : "the descriptor is null");
    return NULL;
}

static cublasStatus_t check_buffer(const char *function, const Attribute *attribute,
                                   const void *value, size_t size)
{
    if (size == attribute->size)
        return value ? CUBLAS_STATUS_SUCCESS : lt_invalid(function, "the value's address is null");
    char rule[128];
    snprintf(rule, sizeof rule, "the size of %s is %zu, not %zu", attribute->name, attribute->size,
             size);
    return lt_invalid(function, rule);
}

cublasStatus_t attribute_set(const char *function, Attributes table, void *descriptor,
                             unsigned number, const void *value, size_t size)
{
    const Attribute *attribute = find(function, table, descriptor, number);
    if (!attribute || check_buffer(function, attribute, value, size) != CUBLAS_STATUS_SUCCESS)
        return CUBLAS_STATUS_INVALID_VALUE;
    memcpy((char *)descriptor + attribute->offset, value, size);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t attribute_get(const char *function, Attributes table, const void *descriptor,
                             unsigned number, void *value, size_t size, size_t *written)
{
    const Attribute *attribute = find(function, table, descriptor, number);
    if (!attribute)
        return CUBLAS_STATUS_INVALID_VALUE;
    bool asks_for_size = size == 0 && written;
    if (!asks_for_size) {
        if (check_buffer(function, attribute, value, size) != CUBLAS_STATUS_SUCCESS)
            return CUBLAS_STATUS_INVALID_VALUE;
        memcpy(value, (const char *)descriptor + attribute->offset, size);
    }
    if (written)
        *written = attribute->size;
    return CUBLAS_STATUS_SUCCESS;
}
