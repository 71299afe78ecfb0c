/* Arithmetic on NCCL's data types. */
#pragma once

#include <nccl.h>

size_t type_size(ncclDataType_t type);
const char *type_name(ncclDataType_t type);

/* Combines `ranks` arrays in order of rank, so that every run gives the same bits. Types narrower
 * than a float are combined as floats, and rounded once. */
void reduce_arrays(ncclDataType_t type, ncclRedOp_t op, void *result, const void *const *arrays,
                   int ranks, size_t count);
/* Multiplies each element by a scalar of the same type. */
void scale_array(ncclDataType_t type, void *array, const void *scalar, size_t count);
