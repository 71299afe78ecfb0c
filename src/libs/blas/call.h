/* One cuBLAS call on its way to the CPU device.
 *
 * cuBLAS takes its arguments in Fortran's order. A routine's family describes them one by one
 * with the arg_ functions, which check each and note the memory it covers. call_submit then puts
 * the job in the handle's stream, where a kernel gets the address of every argument: by default
 * the kernel is OpenBLAS's routine of the same name. */
#pragma once

#include <cublas_api.h>

#include "libs/common/device.h"
#include "libs/common/element.h"
#include "libs/common/openblas.h"

extern NvidiaLibrary nvidia_cublas;
#define FORWARD_BLAS(...) FORWARD(nvidia_cublas, CUBLAS_STATUS_NOT_INITIALIZED, __VA_ARGS__)

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasAtomicsMode_t atomics_mode;
    cublasMath_t math_mode;
    int sm_count_target;
};

typedef enum { READ = 1, WRITE = 2, UPDATE = READ | WRITE } Use;

typedef enum {
    PLACE_VALUE,   /* copied into the Argument */
    PLACE_HOST,    /* a result for the caller, who waits */
    PLACE_DEVICE,  /* `stride` elements further on for each member of a batch */
    PLACE_POINTERS /* a device array of device addresses, one for each member */
} Place;

typedef struct {
    Place place;
    cudaDataType type;
    Use use;
    bool has_gaps;   /* not every element of its span is touched */
    bool is_operand; /* a vector or matrix, as opposed to a scalar */
    union {
        char letter;
        int integer;
        double scalars[5];
        struct {
            const void *address;
            size_t span; /* in elements */
            long long stride;
        };
    };
} Argument;

typedef struct Job Job;
/* Runs once for each member of the batch. */
typedef CUresult Kernel(const Job *job, void *const *arguments);

struct Job {
    const char *name;
    Kernel *kernel;
    void *routine;
    cudaDataType type; /* of the scalars, and of the operands unless they say otherwise */
    int batch, count;
    Argument arguments[FORTRAN_MAX_ARGUMENTS];
};

typedef struct {
    cublasHandle_t handle;
    cublasStatus_t status;
    bool is_empty;      /* valid, with nothing to do */
    bool skips_factors; /* alpha is known to be zero, so operands that are only read are not */
    Use accumulator;    /* WRITE once beta is known to be zero or cannot be known */
    Job job;
} Call;

void call_begin(Call *call, cublasHandle_t handle, const char *name, cudaDataType type);
cublasStatus_t call_submit(Call *call);
/* For a family with a kernel of its own: the routine that it finds in the job. */
void call_use_routine(Call *call, void *routine);

/* The first failure stands, and is explained on stderr. */
void arg_require(Call *call, bool valid, const char *rule);
void call_refuse(Call *call, const char *what);

void arg_op(Call *call, cublasOperation_t op);
void arg_fill(Call *call, cublasFillMode_t fill);
void arg_side(Call *call, cublasSideMode_t side);
void arg_triangle(Call *call, cublasFillMode_t fill, cublasOperation_t op,
                  cublasDiagType_t diagonal);
void arg_integer(Call *call, int value);
/* An extent that must not be negative. If an `outer` one is zero, the result has no elements. */
void arg_inner(Call *call, int extent);
void arg_outer(Call *call, int extent);

/* Scalars are on the host or the device, as the handle's pointer mode says. */
void arg_scalars(Call *call, const void *address, cudaDataType type, int count, Use use);
void arg_scalar(Call *call, const void *address, cudaDataType type);
void arg_alpha(Call *call, const void *address, cudaDataType type);
void arg_beta(Call *call, const void *address, cudaDataType type);

Argument *arg_array(Call *call, const void *address, size_t span, Use use);
/* These describe two arguments each. Only level 1 allows an increment of zero. */
void arg_level1_vector(Call *call, const void *address, int increment, int count, Use use);
void arg_vector(Call *call, const void *address, int increment, int count, Use use);
void arg_matrix(Call *call, const void *address, int leading, int rows, int columns, Use use);
/* One triangle of a square matrix, or the rows that hold a band. */
void arg_partial_matrix(Call *call, const void *address, int leading, int rows, int columns,
                        Use use);
/* A matrix that has these rows and columns once `op` is applied. */
void arg_op_matrix(Call *call, cublasOperation_t op, const void *address, int leading, int rows,
                   int columns);

/* These apply to the operands described so far, in order. */
void call_set_types(Call *call, const cudaDataType *types);
void call_batch_strided(Call *call, int count, const long long *strides);
void call_batch_pointers(Call *call, int count);

static inline int integer_at(void *const *arguments, int index)
{
    return *(const int *)arguments[index];
}

static inline char letter_at(void *const *arguments, int index)
{
    return *(const char *)arguments[index];
}
