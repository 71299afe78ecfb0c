/* What the handles of cuBLAS and cuBLASXt have in common. */
#pragma once

#include "libs/blas/call.h"

/* Says what is wrong, if the handle is null or the other arguments are not `valid`. */
cublasStatus_t handle_validate(const char *function, const void *handle, bool valid,
                               const char *rule);

/* Defines the functions that set and get a field of the handle. */
#define HANDLE_SETTING(Handle, setter, getter, Type, field, is_valid)                              \
    cublasStatus_t setter(Handle handle, Type value)                                               \
    {                                                                                              \
        if (on_gpu())                                                                              \
            return FORWARD_BLAS(setter, handle, value);                                            \
        cublasStatus_t status = handle_validate(#setter, handle, is_valid, "it needs " #is_valid); \
        if (status == CUBLAS_STATUS_SUCCESS)                                                       \
            handle->field = value;                                                                 \
        return status;                                                                             \
    }                                                                                              \
    cublasStatus_t getter(Handle handle, Type *value)                                              \
    {                                                                                              \
        if (on_gpu())                                                                              \
            return FORWARD_BLAS(getter, handle, value);                                            \
        cublasStatus_t status =                                                                    \
            handle_validate(#getter, handle, value, "the result's address is null");               \
        if (status == CUBLAS_STATUS_SUCCESS)                                                       \
            *value = handle->field;                                                                \
        return status;                                                                             \
    }

void advise_of_logging(void);
