/* Putting a call in its stream, and running it there. */
#include "libs/blas/call.h"

#include <stdlib.h>

#include "libs/common/parallel.h"

static CUresult call_routine(const Job *job, void *const *arguments)
{
    fortran_call(job->routine, arguments);
    return CUDA_SUCCESS;
}

void call_begin(Call *call, cublasHandle_t handle, const char *name, cudaDataType type)
{
    *call = (Call){.handle = handle,
                   .size_type = CUDA_R_32I,
                   .accumulator = UPDATE,
                   .job = {.name = name, .type = type, .batch = 1}};
}

static void *allocate(Call *call, size_t count, size_t size)
{
    if (call->status != CUBLAS_STATUS_SUCCESS || call->is_empty)
        return NULL;
    void *memory = calloc(count, size);
    if (!memory)
        call->status = CUBLAS_STATUS_ALLOC_FAILED;
    return memory;
}

void call_attach(Call *call, const void *details, size_t size)
{
    call->job.details = allocate(call, 1, size);
    if (call->job.details)
        memcpy(call->job.details, details, size);
}

void call_reserve_parts(Call *call, Size count)
{
    call->job.parts = allocate(call, count, sizeof(Job));
}

Call call_begin_part(const Call *call)
{
    Call part = *call;
    part.job.parts = NULL;
    return part;
}

void call_add_part(Call *call, const Call *part)
{
    call->status = part->status;
    if (part->status == CUBLAS_STATUS_SUCCESS && !part->is_empty)
        call->job.parts[call->job.part_count++] = part->job;
}

static void release_job(void *context)
{
    Job *job = context;
    free(job->details);
    free(job->parts);
}

static const void *member_address(const Argument *argument, int member)
{
    long long offset = member * argument->stride * (long long)element_size(argument->type);
    return (const void *)((uintptr_t)argument->address + offset);
}

static const void *pointed_member(const Argument *argument, int member, ptrdiff_t to_host)
{
    return ((const void **)host_address(argument->address, to_host))[member];
}

static void *resolve(Argument *argument, int member, ptrdiff_t to_host)
{
    if (argument->place == PLACE_VALUE)
        return argument->scalars;
    if (argument->place == PLACE_HOST)
        return (void *)argument->address;
    if (argument->span == 0)
        return NULL;
    return host_address(argument->place == PLACE_DEVICE ? member_address(argument, member)
                                                        : pointed_member(argument, member, to_host),
                        to_host);
}

typedef struct {
    Job *job;
    ptrdiff_t to_host;
    _Atomic CUresult failure;
} Run;

static CUresult run_member(Job *job, Kernel *kernel, int member, ptrdiff_t to_host)
{
    void *arguments[FORTRAN_MAX_ARGUMENTS] = {0};
    for (int i = 0; i < job->count; i++)
        arguments[i] = resolve(&job->arguments[i], member, to_host);
    return kernel(job, arguments);
}

static bool run_members(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    Run *run = context;
    Job *job = run->job;
    for (size_t member = begin; member < end; member++) {
        CUresult result = run_member(job, job->kernel, (int)member, run->to_host);
        if (result != CUDA_SUCCESS) {
            run->failure = result;
            return false;
        }
    }
    return true;
}

/* OpenBLAS spreads a large member over the cores by itself; small ones are spread here. */
static size_t members_per_share(const Job *job)
{
    enum { SMALL_MEMBER = 3 * 64 * 64, ELEMENTS_PER_SHARE = 1 << 16 };
    size_t elements = 1;
    for (int i = 0; i < job->count; i++)
        elements += job->arguments[i].is_operand ? job->arguments[i].span : 0;
    return elements > SMALL_MEMBER + 1 ? SIZE_MAX : ELEMENTS_PER_SHARE / elements;
}

static HeddleAccess access_at(const Argument *argument, const void *address, size_t span,
                              bool has_gaps)
{
    return (HeddleAccess){(CUdeviceptr)address, span * element_size(argument->type),
                          argument->use & READ, argument->use & WRITE,
                          argument->has_gaps || has_gaps};
}

/* The members that an array of pointers names are known only once the call runs. */
static bool reach_members(const Job *job, const Argument *argument, ptrdiff_t to_host)
{
    for (int member = 0; member < job->batch; member++) {
        HeddleAccess access =
            access_at(argument, pointed_member(argument, member, to_host), argument->span, false);
        if (!heddle_device_range_is_mapped(access.address, access.bytes)) {
            library_say("illegal address in %s: the operand at 0x%llx, number %d in its array of "
                        "pointers, is not all device memory",
                        job->name, access.address, member);
            return false;
        }
    }
    return true;
}

static bool is_aligned(const Job *job, const Argument *argument, ptrdiff_t to_host)
{
    const size_t size = element_size(real_part_type(argument->type));
    const bool is_listed = argument->place == PLACE_POINTERS;
    for (int member = 0; member < (is_listed ? job->batch : 1); member++) {
        const void *address =
            is_listed ? pointed_member(argument, member, to_host) : argument->address;
        if ((uintptr_t)address % size != 0) {
            library_say("misaligned address in %s: the operand at %p is not aligned to its "
                        "%zu-byte elements",
                        job->name, address, size);
            return false;
        }
    }
    return true;
}

static CUresult run_batch(Job *job, ptrdiff_t to_host)
{
    for (int i = 0; i < job->count; i++) {
        const Argument *argument = &job->arguments[i];
        if (argument->place < PLACE_DEVICE || argument->span == 0)
            continue;
        if (argument->place == PLACE_POINTERS && !reach_members(job, argument, to_host))
            return CUDA_ERROR_ILLEGAL_ADDRESS;
        if (!is_aligned(job, argument, to_host))
            return CUDA_ERROR_MISALIGNED_ADDRESS;
    }
    Run run = {job, to_host,
               job->prologue ? run_member(job, job->prologue, 0, to_host) : CUDA_SUCCESS};
    parallel_for(job->batch, members_per_share(job), run_members, &run);
    return run.failure;
}

static CUresult run_job(void *context, ptrdiff_t to_host)
{
    Job *job = context;
    if (!job->parts)
        return run_batch(job, to_host);
    CUresult result = CUDA_SUCCESS;
    for (int i = 0; i < job->part_count && result == CUDA_SUCCESS; i++)
        result = run_batch(&job->parts[i], to_host);
    return result;
}

static HeddleAccess access_of(const Argument *argument, int batch)
{
    if (argument->place == PLACE_POINTERS)
        return (HeddleAccess){(CUdeviceptr)argument->address, batch * sizeof(void *),
                              .reads = true};
    size_t stride = batch > 1 ? llabs(argument->stride) : 0;
    return access_at(argument, member_address(argument, argument->stride < 0 ? batch - 1 : 0),
                     argument->span + (batch - 1) * stride, stride > argument->span);
}

static size_t list_accesses(const Job *job, HeddleAccess *accesses)
{
    size_t count = 0;
    for (int i = 0; i < job->count; i++) {
        const Argument *argument = &job->arguments[i];
        if (argument->place >= PLACE_DEVICE && argument->span > 0)
            accesses[count++] = access_of(argument, job->batch);
    }
    return count;
}

static bool must_wait(const Call *call)
{
    for (int i = 0; i < call->job.count; i++)
        if (call->job.arguments[i].place == PLACE_HOST)
            return true;
    return call->takes_host_memory;
}

static unsigned factor_bytes(const Job *job)
{
    for (int i = 0; job->multiply_adds > 0 && i < job->count; i++)
        if (job->arguments[i].is_operand)
            return (unsigned)element_size(job->arguments[i].type);
    return 0;
}

/* The stream takes over the job's memory. */
static cublasStatus_t enqueue(const Call *call, HeddleAccess *accesses)
{
    const Job *job = &call->job;
    CUstream stream = call->handle->stream;
    size_t count = list_accesses(job, accesses);
    for (int i = 0; i < job->part_count; i++)
        count += list_accesses(&job->parts[i], accesses + count);
    HeddleLibraryCall work = {job->name,        run_job,  job,   sizeof *job,
                              release_job,      accesses, count, job->multiply_adds * job->batch,
                              factor_bytes(job)};
    CUresult result = device_enqueue(&work, stream);
    if (result == CUDA_SUCCESS && must_wait(call))
        result = cuStreamSynchronize(stream);
    return result == CUDA_SUCCESS ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

/* Whether there is work that can be put in the stream. */
static bool prepare(Call *call)
{
    Job *job = &call->job;
    if (call->status != CUBLAS_STATUS_SUCCESS || call->is_empty)
        return false;
    if (!job->kernel && !job->parts) {
        job->kernel = call_routine;
        if (!job->routine)
            call_use_routine(call, openblas_namesake(job->name));
    }
    if (must_wait(call) && stream_is_capturing(call->handle->stream)) {
        library_say("%s cannot return a result to the host while its stream is being captured; use "
                    "CUBLAS_POINTER_MODE_DEVICE",
                    job->name);
        call->status = CUBLAS_STATUS_EXECUTION_FAILED;
    }
    return call->status == CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t call_submit(Call *call)
{
    Job *job = &call->job;
    HeddleAccess few[MAX_ARGUMENTS];
    HeddleAccess *many = job->part_count ? allocate(call, job->part_count, sizeof few) : NULL;
    if (prepare(call))
        call->status = enqueue(call, many ? many : few);
    else
        release_job(job);
    free(many);
    return call->status;
}

void call_use_routine(Call *call, void *routine)
{
    call->job.routine = routine;
    if (!routine)
        call_refuse(call, "the installed OpenBLAS, which lacks the routine");
}
