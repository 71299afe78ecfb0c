/* Reading and writing the fields of a descriptor by their numbers. */
#pragma once

#include "libs/blas/lt/library.h"

typedef struct {
    const char *name; /* NULL for a number that is no attribute */
    size_t offset, size;
} Attribute;

#define ATTRIBUTE(number, Type, field) \
    [number] = {#number, offsetof(Type, field), sizeof((Type){0}.field)}

typedef struct {
    const Attribute *rows;
    size_t count;
} Attributes;

#define ATTRIBUTES(rows) ((Attributes){rows, ARRAY_LEN(rows)})

/* As in cuBLASLt, a value is checked only when its descriptor is used. */
cublasStatus_t attribute_set(const char *function, Attributes table, void *descriptor,
                             unsigned number, const void *value, size_t size);
/* A size of zero asks for the size. */
cublasStatus_t attribute_get(const char *function, Attributes table, const void *descriptor,
                             unsigned number, void *value, size_t size, size_t *written);
