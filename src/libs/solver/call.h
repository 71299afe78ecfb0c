/* One cuSOLVER call on its way to the CPU device. A routine's family describes its arguments in
 * order with the arg_ functions, and names a kernel; call_end puts that in the stream. */
#pragma once

#include <cusolverDn.h>
#include <string.h>

#include "libs/common/element.h"
#include "libs/common/operation.h"

extern NvidiaLibrary nvidia_cusolver;
#define FORWARD_SOLVER(...) FORWARD(nvidia_cusolver, CUSOLVER_STATUS_NOT_INITIALIZED, __VA_ARGS__)

struct cusolverDnContext {
    cudaStream_t stream;
    cusolverDeterministicMode_t determinism;
};

/* The settings of a Jacobi routine, which keep only the outcome of its last run. */
typedef struct Jacobi {
    Shared shared;
    bool has_run, was_batch; /* only calls use these */
    double residual;         /* only kernels use this */
} Jacobi;

typedef struct Matrix {
    void *data;
    int leading;
} Matrix;

/* The arguments of any routine, as LAPACK wants them. Each routine uses a few. */
typedef struct Problem {
    cudaDataType type;
    char fill, op, side, diagonal, left_vectors, right_vectors, range;
    int m, n, k;
    Matrix a, b, c;
    void *values, *off_diagonal, *tau, *right_tau;
    void *pivots;
    bool has_wide_pivots;
    int form;        /* of a generalised eigenproblem */
    int first, last; /* counting from one */
    int step;
    double low, high;
    cudaDataType values_type;
    void *on_host; /* a result for the caller */
    bool has_wide_result;
    Jacobi *jacobi;
    int *info;
} Problem;

typedef struct Call {
    Operation operation;
    OperationKernel *kernel;
    int position;          /* of the last argument described, as LAPACK counts them */
    int bad_position;      /* of the first that was wrong */
    int forgiven_position; /* of one that a GPU reports in the info alone, with a good status */
    bool is_empty;         /* valid, with nothing to compute */
    bool shares_info;      /* the members of a batch have one info between them */
    Problem problem;
} Call;

void call_begin(Call *call, const char *name, cusolverDnHandle_t handle, cudaDataType type);
cusolverStatus_t call_end(Call *call);

/* A rule for the last argument described. Returns whether all is still well. */
bool require(Call *call, bool valid, const char *rule);
#define SUPPORT(call, ...) operation_support(&(call)->operation, __VA_ARGS__)

void arg_letter(Call *call, char *field, unsigned choice, const char *letters, const char *rule);
void arg_fill(Call *call, cublasFillMode_t fill);
void arg_side(Call *call, cublasSideMode_t side);
void arg_op(Call *call, cublasOperation_t op);
void arg_vectors(Call *call, char *field, cusolverEigMode_t mode);
/* If an outer extent is zero, the call has nothing to compute. */
void arg_inner(Call *call, int *field, int64_t extent);
void arg_outer(Call *call, int *field, int64_t extent);
/* In a batch, each member follows the one before, unless the stride is changed. */
Operand *arg_array(Call *call, void **field, const void *address, int64_t count, size_t size,
                   ArrayUse use);
void arg_elements(Call *call, void **field, const void *address, int64_t count, ArrayUse use);
void arg_reals(Call *call, void **field, const void *address, int64_t count);
Operand *arg_matrix(Call *call, Matrix *field, const void *address, int64_t leading, int64_t rows,
                    int64_t columns, ArrayUse use);
/* The fill mode, the order n, and the matrix a, of which one triangle is used. */
void arg_triangle(Call *call, cublasFillMode_t fill, int64_t n, const void *a, int64_t leading,
                  ArrayUse use);
/* The extents m and n, and the matrix a, which is updated. */
void arg_general(Call *call, int64_t m, int64_t n, const void *a, int64_t lda);
/* The fill mode, the order n, the number k of right-hand sides, and the factor a. */
void arg_symmetric_system(Call *call, cublasFillMode_t fill, int64_t n, int64_t sides,
                          const void *a, int64_t lda);
void arg_batch(Call *call, int64_t count);
/* LAPACK's workspace comes from the host, so only the info is used. */
void arg_workspace(Call *call, const void *workspace, size_t length, int *info);
void arg_jacobi(Call *call, void *settings);
void arg_jacobi_batch(Call *call, int count);

/* For the 64-bit routines: the type of the data, and of another argument that must match it. */
void arg_type(Call *call, cudaDataType type, cudaDataType compute);
void require_type(Call *call, cudaDataType type, cudaDataType wanted);
