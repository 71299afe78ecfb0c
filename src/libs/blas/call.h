/* One cuBLAS call on its way to the CPU device.
 *
 * cuBLAS takes its arguments in Fortran's order. A routine's family describes them one by one
 * with the arg_ functions, which check each and note the memory it covers. call_submit then puts
 * the job in the handle's stream, where a kernel gets the address of every argument: by default
 * the kernel is OpenBLAS's routine of the same name. */
#pragma once

#include <cublas_api.h>

#include "libs/blas/matmul.h"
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
    cublasEmulationStrategy_t emulation_strategy;
    int sm_count_target;
};

/* A size, an increment or a count, as the _64 functions take it. */
typedef int64_t Size;

typedef enum { MAYBE_READ = 0, READ = 1, WRITE = 2, UPDATE = READ | WRITE } Use;

typedef enum {
    PLACE_VALUE,   /* copied into the Argument */
    PLACE_HOST,    /* in the memory of the caller, who waits */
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

enum { MAX_ARGUMENTS = 16 };

struct Job {
    const char *name;
    Kernel *prologue; /* optional; runs once, with the first member's arguments */
    Kernel *kernel;
    void *routine;
    cudaDataType type; /* of the scalars, and of the operands unless they say otherwise */
    Arithmetic arithmetic;
    bool conjugates;
    void *details;        /* whatever else the kernel needs; it is freed with the job */
    Job *parts;           /* these run in the job's place, and are freed with it */
    double multiply_adds; /* of a matrix product, for each member; for the profiler */
    int batch, count, part_count;
    Argument arguments[MAX_ARGUMENTS];
};

/* How cuBLAS reports a bad argument on stdout. */
typedef enum { COMPLAIN_BY_NAME, COMPLAIN_AS_GEMM_EX, COMPLAIN_NOT } Complaint;

typedef struct {
    cublasHandle_t handle;
    cublasStatus_t status;
    cudaDataType size_type; /* of the sizes that the function takes or gives through pointers */
    Complaint complaint;
    bool takes_host_memory; /* operands and scalars may be anywhere, and the call waits */
    bool is_empty;          /* valid, with nothing to do */
    bool skips_factors;     /* alpha is known to be zero, so operands that are only read are not */
    Use accumulator;        /* WRITE once beta is known to be zero or cannot be known */
    Job job;
} Call;

void call_begin(Call *call, cublasHandle_t handle, const char *name, cudaDataType type);
cublasStatus_t call_submit(Call *call);
/* For a family whose routine is not its namesake, or that has a kernel of its own. */
void call_use_routine(Call *call, void *routine);
/* Gives the job a copy of `details`. */
void call_attach(Call *call, const void *details, size_t size);

/* A call may consist of parts, each described as a call is. */
void call_reserve_parts(Call *call, Size count);
Call call_begin_part(const Call *call);
void call_add_part(Call *call, const Call *part);

/* The first failure stands, and is explained on stderr. */
void arg_require(Call *call, bool valid, const char *rule);
/* The same for an argument that cuBLAS reports on stdout too, by its position. */
void arg_require_at(Call *call, int position, bool valid, const char *rule);
/* The text follows "does not support". */
void call_refuse(Call *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* Vectors of half or bfloat16 are computed on in float, and the rest in their own type. */
cudaDataType execution_type(cudaDataType vectors);
/* For the Ex vector routines: makes `execution` the job's type, or refuses the combination. */
bool call_execute_in(Call *call, cudaDataType execution, cudaDataType vectors, bool others_agree);

void arg_op(Call *call, cublasOperation_t op);
void arg_fill(Call *call, cublasFillMode_t fill);
void arg_side(Call *call, cublasSideMode_t side);
void arg_triangle(Call *call, cublasFillMode_t fill, cublasOperation_t op,
                  cublasDiagType_t diagonal);
void arg_integer(Call *call, Size value);
/* An extent that must not be negative. If an `outer` one is zero, the result has no elements. */
void arg_inner(Call *call, Size extent);
void arg_outer(Call *call, Size extent);

/* Scalars are on the host or the device, as the handle's pointer mode says. */
void arg_scalars(Call *call, const void *address, cudaDataType type, int count, Use use);
void arg_scalar(Call *call, const void *address, cudaDataType type);
void arg_alpha(Call *call, const void *address, cudaDataType type);
void arg_beta(Call *call, const void *address, cudaDataType type);

Argument *arg_array(Call *call, const void *address, size_t span, Use use);
/* `count` integers for each member of the batch. Describe these after call_batch_pointers. */
void arg_integers(Call *call, const int *address, Size count, Use use);
/* These describe two arguments each. Only level 1 allows an increment of zero. */
void arg_level1_vector(Call *call, const void *address, Size increment, Size count, Use use);
void arg_vector(Call *call, const void *address, Size increment, Size count, Use use);
void arg_matrix(Call *call, const void *address, Size leading, Size rows, Size columns, Use use);
/* One triangle of a square matrix, or the rows that hold a band. */
void arg_partial_matrix(Call *call, const void *address, Size leading, Size rows, Size columns,
                        Use use);
/* A matrix that has these rows and columns once `op` is applied. */
void arg_op_matrix(Call *call, cublasOperation_t op, const void *address, Size leading, Size rows,
                   Size columns);

/* These apply to the operands described so far, in order. */
void call_set_types(Call *call, const cudaDataType *types);
void call_batch_strided(Call *call, Size count, const long long *strides);
void call_batch_pointers(Call *call, Size count);

static inline int integer_at(void *const *arguments, int index)
{
    return *(const int *)arguments[index];
}

static inline char letter_at(void *const *arguments, int index)
{
    return *(const char *)arguments[index];
}

/* Element i of the vector at argument `index`, in a routine whose first argument is the count. */
static inline Wide vector_element(const Job *job, void *const *arguments, int index, int i)
{
    return element_load(
        job->arguments[index].type, arguments[index],
        vector_position(i, integer_at(arguments, 0), integer_at(arguments, index + 1)));
}
