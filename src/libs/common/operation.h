/* One library call on its way to the CPU device, described by a struct of the library's own.
 *
 * The library fills in that struct, the job, and says which of its pointers are device arrays.
 * The operation checks them, shows them to the tools, and gives the kernel a copy of the job in
 * which they are host addresses. */
#pragma once

#include "base/arena.h"
#include "libs/common/device.h"

enum { OPERATION_MAX_OPERANDS = 12, OPERATION_MAX_JOB_BYTES = 1024 };

typedef enum {
    OUTCOME_SUCCESS,
    OUTCOME_INVALID,
    OUTCOME_UNSUPPORTED,
    OUTCOME_NO_MEMORY,
    OUTCOME_FAILED,
} Outcome;

/* The first member of a state that operations keep between calls. Work that is still in a stream
 * or a graph holds a reference, so the program may destroy the state at any time. */
typedef struct Shared {
    _Atomic unsigned references;
    Lock lock; /* held while a kernel that uses the state runs */
    Arena arena;
} Shared;

/* `size` zeroed bytes with one reference, or NULL. */
void *shared_new(size_t size);
void shared_release(Shared *shared);
/* For a kernel: frees what is in the arena. */
void shared_clear(Shared *shared);

typedef struct Run {
    const char *name;
    size_t member;     /* of the batch */
    Arena scratch;     /* freed when the kernel returns */
    jmp_buf exhausted; /* where to go if the host has no more memory */
} Run;

/* Runs once for each member of the batch, and may change its copy of the job. */
typedef bool OperationKernel(Run *run, void *job);

/* Explains why a kernel cannot go on, and returns false for the kernel to return. The context then
 * has the error that a GPU would be likeliest to give, an illegal address. */
bool run_fault(const Run *run, const char *format, ...) PRINTF_LIKE(2, 3);

typedef enum { ARRAY_READ = 1, ARRAY_WRITE = 2, ARRAY_UPDATE = 3 } ArrayUse;

typedef struct Operand {
    size_t field;  /* the offset of its pointer in the job */
    size_t bytes;  /* of one member of the batch */
    size_t stride; /* in bytes, from one member to the next */
    ArrayUse use;
    bool has_gaps;    /* only some of its bytes are touched */
    bool is_indirect; /* the pointer leads to a device array with the address of each member */
} Operand;

typedef struct Operation {
    const char *name;
    CUstream stream;
    Outcome outcome;
    bool is_query; /* only the arguments are checked, and arrays may be null */
    bool waits;    /* the kernel writes a result to the caller's memory */
    Shared *shared;
    size_t batch;
    void *job;
    size_t job_bytes, operand_count;
    Operand operands[OPERATION_MAX_OPERANDS];
} Operation;

/* The first failure stands, and is explained on stderr. These return whether all is still well. */
bool operation_require(Operation *operation, bool valid, const char *rule, ...) PRINTF_LIKE(3, 4);
bool operation_support(Operation *operation, bool supported, const char *what);

/* `field` points to a pointer in the job, which holds a device address. The kernel finds NULL
 * there if `bytes` is zero. */
Operand *operation_array(Operation *operation, void *field, size_t bytes, ArrayUse use);

/* Does nothing after a failure, or for a query. Returns whether the call has been queued. */
bool operation_submit(Operation *operation, OperationKernel *kernel);

/* The product, or a size that no memory has if it is too large. Negative factors count as zero. */
size_t size_product(int64_t a, int64_t b);
/* The elements from the first to the last of `lines` lines of `length`, `step` apart. */
size_t size_span(int64_t length, int64_t lines, int64_t step);
