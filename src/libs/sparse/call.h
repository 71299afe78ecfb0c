/* One cuSPARSE call on its way to the CPU device. A routine's family checks its arguments,
 * describes them with the arg_ functions, and submits a kernel. */
#pragma once

#include "libs/sparse/matrix.h"

extern NvidiaLibrary nvidia_cusparse;
#define FORWARD_SPARSE(...) FORWARD(nvidia_cusparse, CUSPARSE_STATUS_NOT_INITIALIZED, __VA_ARGS__)

/* What every query for a buffer's size answers. Kernels bring their own memory, but programs tell
 * the two phases of some calls apart by a null buffer, and cudaMalloc gives null for zero bytes. */
enum { BUFFER_BYTES = 256 };

struct cusparseContext {
    cudaStream_t stream;
    cusparsePointerMode_t pointer_mode;
};

struct cusparseMatDescr {
    cusparseMatrixType_t kind;
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
    cusparseIndexBase_t base;
};

typedef struct Scalar {
    Wide value;
    const void *on_device; /* if not null, the value is there instead */
    cudaDataType type;
} Scalar;

/* The values of a BSR matrix, whose pattern is a CSR matrix with an entry for each block. */
typedef struct Blocks {
    void *values;
    int side;
    cusparseDirection_t direction; /* of the values within a block */
} Blocks;

enum { MAX_DIAGONALS = 5 };

typedef struct Job {
    cudaDataType type; /* to compute in */
    cusparseOperation_t on_a, on_b;
    Scalar alpha, beta;
    Sparse a, b, c;
    Dense x, y;
    void *result;  /* a scalar, on the host or the device */
    void *state;   /* begins with a Shared */
    void *routine; /* LAPACK's */
    union {
        Dense diagonals[MAX_DIAGONALS];
        Blocks blocks;
        int *integers;
        cusparseStatus_t *status;
    };
} Job;

static_assert(sizeof(Job) <= OPERATION_MAX_JOB_BYTES, "a Job must fit an Operation");

typedef struct Call {
    Operation operation;
    cusparseHandle_t handle;
    cusparseStatus_t status; /* one that no Outcome stands for */
    Job job;
} Call;

void call_begin(Call *call, const char *name, cusparseHandle_t handle, cudaDataType type);
cusparseStatus_t call_status(const Call *call);

/* Whether the condition holds and nothing has failed before. */
#define REQUIRE(call, valid, ...)                           \
    ((valid) ? (call)->operation.outcome == OUTCOME_SUCCESS \
             : (operation_require(&(call)->operation, false, __VA_ARGS__), false))
#define SUPPORT(call, ...) operation_support(&(call)->operation, __VA_ARGS__)
#define NULL_DESCRIPTOR "a descriptor is null"
#define NULL_RESULT "a pointer to a result is null"

static inline bool require_handle(Call *call, cusparseHandle_t handle)
{
    return REQUIRE(call, handle, "the handle is null; make one with cusparseCreate");
}

static inline bool call_submit(Call *call, OperationKernel *kernel)
{
    return operation_submit(&call->operation, kernel);
}

/* Stores a new Shared state of `size` bytes in the handle at `result`. */
void call_create_state(Call *call, void *result, size_t size);
bool arg_state(Call *call, void *state);

void arg_op(Call *call, cusparseOperation_t *field, cusparseOperation_t op);
/* Scalars and results are on the host or the device, as the handle's pointer mode says. */
void arg_scalar(Call *call, Scalar *field, const void *address, cudaDataType type);
void arg_result(Call *call, void *address, cudaDataType type);
/* A result for the caller whatever the pointer mode. */
void arg_host_result(Call *call, void *address);
/* How an operand is used if beta scales it. */
ArrayUse use_under_beta(const Call *call);

static inline Wide scalar_value(const Scalar *scalar)
{
    return scalar->on_device ? element_load(scalar->type, scalar->on_device, 0) : scalar->value;
}

/* A use of 0 leaves the array out: the kernel finds NULL there. */
typedef struct SparseUse {
    ArrayUse major, minor, values;
} SparseUse;
#define READ_ALL ((SparseUse){ARRAY_READ, ARRAY_READ, ARRAY_READ})
#define READ_PATTERN ((SparseUse){ARRAY_READ, ARRAY_READ, 0})
#define WRITE_ALL ((SparseUse){ARRAY_WRITE, ARRAY_WRITE, ARRAY_WRITE})

void arg_sparse(Call *call, Sparse *field, const Sparse *a, SparseUse use);
void arg_dense(Call *call, Dense *field, const Dense *a, ArrayUse use);
void arg_integers(Call *call, int *integers, int64_t count, ArrayUse use);
/* Says that the last `count` arrays are touched only in part. */
void call_mark_gaps(Call *call, size_t count);
/* Checks the types of the two factors, the result and the arithmetic, and sets the job's type. */
void arg_types(Call *call, cudaDataType a, cudaDataType x, cudaDataType y, cudaDataType compute);

/* These check a description and return it. */
Sparse describe_sparse(Call *call, Sparse a);
Dense describe_dense(Call *call, Dense a);
/* For routines without descriptors: 32-bit indices, values of the job's type. */
Sparse describe_csr(Call *call, int rows, int columns, int count, cusparseIndexBase_t base,
                    const void *values, const int *offsets, const int *indices);
Dense describe_columns(Call *call, int rows, int columns, const void *values, int leading);
/* For a routine that is not told how many entries a matrix has: the most that its allocations hold,
 * if each entry has one index and `values_each` values. */
int room_for_entries(const Call *call, const int *indices, const void *values, int64_t values_each);
/* The index base in a cusparseMatDescr_t, which must describe a general matrix. */
cusparseIndexBase_t general_base(Call *call, cusparseMatDescr_t traits);

static inline int64_t rows_after(cusparseOperation_t op, int64_t rows, int64_t columns)
{
    return op == CUSPARSE_OPERATION_NON_TRANSPOSE ? rows : columns;
}
#define OP_ROWS(op, a) rows_after(op, (a)->rows, (a)->columns)
#define OP_COLUMNS(op, a) rows_after(op, (a)->columns, (a)->rows)

typedef struct Shape {
    int64_t rows, columns;
} Shape;
#define OP_SHAPE(op, a) ((Shape){OP_ROWS(op, a), OP_COLUMNS(op, a)})
#define SHAPE(a) ((Shape){(a)->rows, (a)->columns})
void require_product(Call *call, Shape left, Shape right, Shape result);
