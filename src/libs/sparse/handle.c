/* Handles, the traits of a matrix in the older routines, and the names of statuses. */
#include <stdlib.h>

#include "libs/sparse/families.h"

NvidiaLibrary nvidia_cusparse = {.name = "cuSPARSE",
                                 .sonames = {"libcusparse.so.12", "libcusparse.so.11"}};

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle)
{
    if (on_gpu())
        return FORWARD_SPARSE(cusparseCreate, handle);
    if (!handle)
        return CUSPARSE_STATUS_INVALID_VALUE;
    if (!device_bind())
        return CUSPARSE_STATUS_NOT_INITIALIZED;
    *handle = calloc(1, sizeof **handle);
    return *handle ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

void sparse_destroy(Call *call, cusparseHandle_t handle)
{
    (void)call;
    free(handle);
}

void sparse_get_version(Call *call, cusparseHandle_t handle, int *version)
{
    if (require_handle(call, handle) && REQUIRE(call, version, NULL_RESULT))
        *version = CUSPARSE_VERSION;
}

void sparse_get_property(Call *call, libraryPropertyType property, int *value)
{
    bool is_known = library_property(property, CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR,
                                     CUSPARSE_VER_PATCH, value);
    REQUIRE(call, is_known, "the property is unknown, or " NULL_RESULT);
}

void sparse_set_stream(Call *call, cusparseHandle_t handle, cudaStream_t stream)
{
    if (require_handle(call, handle))
        handle->stream = stream;
}

void sparse_get_stream(Call *call, cusparseHandle_t handle, cudaStream_t *stream)
{
    if (require_handle(call, handle) && REQUIRE(call, stream, NULL_RESULT))
        *stream = handle->stream;
}

void sparse_set_pointer_mode(Call *call, cusparseHandle_t handle, cusparsePointerMode_t mode)
{
    if (require_handle(call, handle) && REQUIRE(call, mode <= CUSPARSE_POINTER_MODE_DEVICE,
                                                "the mode is not a cusparsePointerMode_t"))
        handle->pointer_mode = mode;
}

void sparse_get_pointer_mode(Call *call, cusparseHandle_t handle, cusparsePointerMode_t *mode)
{
    if (require_handle(call, handle) && REQUIRE(call, mode, NULL_RESULT))
        *mode = handle->pointer_mode;
}

#define TRAIT(field, getter, type, last)                                       \
    void sparse_set_##field(Call *call, cusparseMatDescr_t traits, type value) \
    {                                                                          \
        if (REQUIRE(call, traits, NULL_DESCRIPTOR) &&                          \
            REQUIRE(call, value <= (last), "the value is not a " #type))       \
            traits->field = value;                                             \
    }                                                                          \
    type getter(cusparseMatDescr_t traits)                                     \
    {                                                                          \
        if (on_gpu())                                                          \
            return FORWARD(nvidia_cusparse, (type)0, getter, traits);          \
        return traits ? traits->field : (type)0;                               \
    }

TRAIT(kind, cusparseGetMatType, cusparseMatrixType_t, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
TRAIT(fill, cusparseGetMatFillMode, cusparseFillMode_t, CUSPARSE_FILL_MODE_UPPER)
TRAIT(diagonal, cusparseGetMatDiagType, cusparseDiagType_t, CUSPARSE_DIAG_TYPE_UNIT)
TRAIT(base, cusparseGetMatIndexBase, cusparseIndexBase_t, CUSPARSE_INDEX_BASE_ONE)

#define STATUS(name, text) [CUSPARSE_STATUS_##name] = {"CUSPARSE_STATUS_" #name, text}
static const struct {
    const char *name, *text;
} statuses[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "initialization error"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "invalid value"),
    STATUS(ARCH_MISMATCH, "architecture mismatch"),
    STATUS(MAPPING_ERROR, "texture memory mapping error"),
    STATUS(EXECUTION_FAILED, "kernel launch failure"),
    STATUS(INTERNAL_ERROR, "internal error"),
    STATUS(MATRIX_TYPE_NOT_SUPPORTED, "matrix type not supported"),
    STATUS(ZERO_PIVOT, "zero pivot"),
    STATUS(NOT_SUPPORTED, "operation not supported"),
    STATUS(INSUFFICIENT_RESOURCES, "insufficient resources"),
};
#define UNKNOWN_STATUS "unrecognized error code"

const char *cusparseGetErrorName(cusparseStatus_t status)
{
    return status < ARRAY_LEN(statuses) ? statuses[status].name : UNKNOWN_STATUS;
}

const char *cusparseGetErrorString(cusparseStatus_t status)
{
    const char *ours = status < ARRAY_LEN(statuses) ? statuses[status].text : UNKNOWN_STATUS;
    return on_gpu() ? FORWARD(nvidia_cusparse, ours, cusparseGetErrorString, status) : ours;
}
