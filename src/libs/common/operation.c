#include "libs/common/operation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libs/common/parallel.h"

static const size_t TOO_LARGE = (size_t)1 << 56;

size_t size_product(int64_t a, int64_t b)
{
    size_t product;
    if (a <= 0 || b <= 0)
        return 0;
    return __builtin_mul_overflow(a, b, &product) ? TOO_LARGE : min_u64(product, TOO_LARGE);
}

size_t size_span(int64_t length, int64_t lines, int64_t step)
{
    return length > 0 && lines > 0 ? size_product(lines - 1, step) + size_product(length, 1) : 0;
}

void *shared_new(size_t size)
{
    Shared *shared = calloc(1, size);
    if (shared)
        shared->references = 1;
    return shared;
}

void shared_release(Shared *shared)
{
    if (!shared || --shared->references > 0)
        return;
    arena_free(&shared->arena);
    free(shared);
}

void shared_clear(Shared *shared)
{
    jmp_buf *exhausted = shared->arena.exhausted;
    arena_free(&shared->arena);
    shared->arena = (Arena){.exhausted = exhausted};
}

bool run_fault(const Run *run, const char *format, ...)
{
    char text[384];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    library_say("illegal address in %s: %s", run->name, text);
    return false;
}

bool operation_require(Operation *operation, bool valid, const char *rule, ...)
{
    if (valid || operation->outcome != OUTCOME_SUCCESS)
        return operation->outcome == OUTCOME_SUCCESS;
    char text[384];
    va_list arguments;
    va_start(arguments, rule);
    vsnprintf(text, sizeof text, rule, arguments);
    va_end(arguments);
    library_say("%s: invalid argument: %s", operation->name, text);
    operation->outcome = OUTCOME_INVALID;
    return false;
}

bool operation_support(Operation *operation, bool supported, const char *what)
{
    if (supported || operation->outcome != OUTCOME_SUCCESS)
        return operation->outcome == OUTCOME_SUCCESS;
    library_say("%s does not support %s", operation->name, what);
    operation->outcome = OUTCOME_UNSUPPORTED;
    return false;
}

static char *pointer_in(const void *job, const Operand *operand)
{
    char *pointer;
    memcpy(&pointer, (const char *)job + operand->field, sizeof pointer);
    return pointer;
}

Operand *operation_array(Operation *operation, void *field, size_t bytes, ArrayUse use)
{
    assert(operation->operand_count < OPERATION_MAX_OPERANDS);
    Operand *operand = &operation->operands[operation->operand_count++];
    *operand = (Operand){(char *)field - (char *)operation->job, bytes, .use = use};
    bool is_missing = bytes > 0 && !operation->is_query && !pointer_in(operation->job, operand);
    operation_require(operation, !is_missing, "a pointer to an array is null");
    return operand;
}

/* What the stream keeps of a call. */
typedef struct Queued {
    Operation operation;
    OperationKernel *kernel;
    _Alignas(16) char job[OPERATION_MAX_JOB_BYTES];
} Queued;

typedef struct Batch {
    const Queued *queued;
    ptrdiff_t to_host;
    _Atomic CUresult failure;
} Batch;

static bool resolve(const Batch *batch, const Run *run, const Operand *operand, char *job)
{
    char *address = pointer_in(job, operand);
    if (operand->bytes == 0) {
        address = NULL;
    } else if (operand->is_indirect) {
        address = ((char **)host_address(address, batch->to_host))[run->member];
        if (!heddle_device_range_is_mapped((CUdeviceptr)address, operand->bytes))
            return run_fault(run,
                             "the operand at %p, number %zu in its array of pointers, is not all "
                             "device memory",
                             address, run->member);
        address = host_address(address, batch->to_host);
    } else {
        address = host_address(address + run->member * operand->stride, batch->to_host);
    }
    memcpy(job + operand->field, &address, sizeof address);
    return true;
}

static CUresult run_member(const Batch *batch, Run *run)
{
    const Operation *operation = &batch->queued->operation;
    _Alignas(16) char job[OPERATION_MAX_JOB_BYTES];
    memcpy(job, batch->queued->job, operation->job_bytes);
    for (size_t i = 0; i < operation->operand_count; i++)
        if (!resolve(batch, run, &operation->operands[i], job))
            return CUDA_ERROR_ILLEGAL_ADDRESS;

    if (setjmp(run->exhausted))
        return CUDA_ERROR_OUT_OF_MEMORY;
    run->scratch.exhausted = &run->exhausted;
    if (operation->shared)
        operation->shared->arena.exhausted = &run->exhausted;
    return batch->queued->kernel(run, job) ? CUDA_SUCCESS : CUDA_ERROR_ILLEGAL_ADDRESS;
}

static bool run_members(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    Batch *batch = context;
    Shared *shared = batch->queued->operation.shared;
    for (size_t member = begin; member < end && !batch->failure; member++) {
        Run run = {.name = batch->queued->operation.name, .member = member};
        CUresult result = run_member(batch, &run);
        arena_free(&run.scratch);
        if (shared)
            shared->arena.exhausted = NULL;
        if (result != CUDA_SUCCESS)
            batch->failure = result;
    }
    return true;
}

/* A kernel spreads a large member over the cores by itself; small ones are spread here. */
static size_t members_per_share(const Operation *operation)
{
    enum { SMALL_MEMBER = 64 << 10, BYTES_PER_SHARE = 128 << 10 };
    size_t bytes = 1;
    for (size_t i = 0; i < operation->operand_count; i++)
        bytes += operation->operands[i].bytes;
    return bytes > SMALL_MEMBER || operation->shared ? SIZE_MAX : BYTES_PER_SHARE / bytes;
}

static CUresult run_queued(void *context, ptrdiff_t to_host)
{
    Batch batch = {context, to_host, CUDA_SUCCESS};
    const Operation *operation = &batch.queued->operation;
    if (operation->shared)
        lock_acquire(&operation->shared->lock);
    parallel_for(operation->batch, members_per_share(operation), run_members, &batch);
    if (operation->shared)
        lock_release(&operation->shared->lock);
    return batch.failure;
}

static void release_queued(void *context)
{
    shared_release(((Queued *)context)->operation.shared);
}

static HeddleAccess access_of(const Operation *operation, const Operand *operand)
{
    CUdeviceptr address = (CUdeviceptr)pointer_in(operation->job, operand);
    if (operand->is_indirect)
        return (HeddleAccess){address, operand->bytes ? operation->batch * sizeof(void *) : 0,
                              .reads = true};
    bool skips_bytes = operation->batch > 1 && operand->stride > operand->bytes;
    return (HeddleAccess){address, size_span(operand->bytes, operation->batch, operand->stride),
                          operand->use & ARRAY_READ, operand->use & ARRAY_WRITE,
                          operand->has_gaps || skips_bytes};
}

static CUresult enqueue(const Operation *operation, OperationKernel *kernel)
{
    Queued queued = {.operation = *operation, .kernel = kernel};
    assert(operation->job_bytes <= sizeof queued.job);
    memcpy(queued.job, operation->job, operation->job_bytes);
    HeddleAccess accesses[OPERATION_MAX_OPERANDS];
    for (size_t i = 0; i < operation->operand_count; i++)
        accesses[i] = access_of(operation, &operation->operands[i]);
    if (operation->shared)
        operation->shared->references++;
    HeddleLibraryCall call = {.name = operation->name,
                              .run = run_queued,
                              .args = &queued,
                              .args_size = offsetof(Queued, job) + operation->job_bytes,
                              .release = release_queued,
                              .accesses = accesses,
                              .access_count = operation->operand_count};
    CUresult result = device_enqueue(&call, operation->stream);
    return result || !operation->waits ? result : cuStreamSynchronize(operation->stream);
}

bool operation_submit(Operation *operation, OperationKernel *kernel)
{
    if (operation->outcome != OUTCOME_SUCCESS || operation->is_query)
        return false;
    if (operation->waits && stream_is_capturing(operation->stream)) {
        library_say("%s returns a result to the host, so it cannot be captured in a graph",
                    operation->name);
        operation->outcome = OUTCOME_FAILED;
    } else if (enqueue(operation, kernel) != CUDA_SUCCESS) {
        operation->outcome = OUTCOME_FAILED;
    }
    return operation->outcome == OUTCOME_SUCCESS;
}
