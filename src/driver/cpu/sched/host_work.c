/* Work in a stream that is neither a kernel nor a copy: the program's host functions, a library's
 * calls, and words that are written or waited for. */
#include <stdlib.h>
#include <string.h>

#include "driver/cpu/core/settings.h"
#include "kernel_rt/print.h"
#include "driver/cpu/memory/peers.h"
#include "driver/cpu/sched/work.h"
#include "driver/report.h"

typedef struct HostCall {
    Op op;
    const Context *context;
    CUDA_HOST_NODE_PARAMS params;
    bool even_after_fault;
} HostCall;

static OpStep call_host(Op *op, WorkerToken *token)
{
    (void)token;
    const HostCall *call = (HostCall *)op;
    print_flush();
    if (call->even_after_fault || !call->context->error)
        call->params.fn(call->params.userData);
    return OP_DRAINED;
}

CUresult host_check(Context *context, const Work *work)
{
    (void)context;
    return work->host.params.fn ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult host_start(Stream *stream, const Work *work)
{
    static const OpClass host_class = {.step = call_host, .calls_program = true};
    HostCall *call = malloc(sizeof *call);
    if (!call)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *call = (HostCall){{.class = &host_class, .solo = true},
                       stream->handle.context,
                       work->host.params,
                       work->host.even_after_fault};
    stream_push(stream, work, &call->op);
    return CUDA_SUCCESS;
}

CUresult cpu_cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
    return stream_submit_to(stream, &(Work){WORK_HOST, .host.params = {function, data}});
}

typedef struct Callback {
    CUstreamCallback function;
    CUstream stream;
    const Context *context;
    void *data;
} Callback;

static void call_back(void *argument)
{
    Callback *callback = argument;
    callback->function(callback->stream, callback->context->error, callback->data);
    free(callback);
}

CUresult cpu_cuStreamAddCallback(CUstream handle, CUstreamCallback function, void *data,
                                 unsigned flags)
{
    Stream *stream;
    CUresult status = function && !flags ? stream_enter(handle, &stream) : CUDA_ERROR_INVALID_VALUE;
    if (status)
        return status;
    Callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *callback = (Callback){function, handle, stream->handle.context, data};
    if ((status = stream_submit(stream, &(Work){WORK_HOST, .host = {{call_back, callback}, true}})))
        free(callback);
    return status; // NOLINT(clang-analyzer-unix.Malloc): call_back frees it
}

static uint64_t borrowing_at(const Context *context, CUdeviceptr address)
{
    Allocation memory;
    return memory_find(address, &memory)
               ? context_borrowing(context, memory_home(&memory), memory.context)
               : 0;
}

typedef struct LibraryOp {
    Op op;
    Context *context;
    HeddleLibraryCall call;
    CUdeviceptr wild_address;
    const char *why_wild; /* NULL if every operand is within reach */
    _Alignas(16) char args[];
} LibraryOp;

static OpStep run_library_call(Op *op, WorkerToken *token)
{
    (void)token;
    LibraryOp *library = (LibraryOp *)op;
    Context *context = library->context;
    if (library->why_wild && context_fail(context, CUDA_ERROR_ILLEGAL_ADDRESS))
        driver_say("illegal address in %s: the operand at 0x%llx %s", library->call.name,
                   library->wild_address, library->why_wild);
    CUresult status =
        context->error ? CUDA_SUCCESS : library->call.run(library->args, (ptrdiff_t)space.bias);
    if (status && context_fail(context, status) && status == CUDA_ERROR_OUT_OF_MEMORY)
        driver_say("%s ran out of the host's memory", library->call.name);
    if (library->call.release)
        library->call.release(library->args);
    return OP_DRAINED;
}

static const char *why_unreachable(const Context *context, const HeddleAccess *access)
{
    Allocation memory;
    if (!access->bytes)
        return NULL;
    if (!memory_holds(access->address, access->bytes) || !memory_find(access->address, &memory))
        return "is not all device memory";
    return peers_access(&memory, context->device, context->peers)
               ? NULL
               : "is another device's memory, and this device has not been given access to it";
}

CUresult library_start(Stream *stream, const Work *work)
{
    static const OpClass library_class = {.step = run_library_call};
    const HeddleLibraryCall *call = work->library;
    LibraryOp *library = malloc(sizeof *library + call->args_size);
    if (!library)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *library =
        (LibraryOp){{.class = &library_class, .solo = true}, stream->handle.context, .call = *call};
    if (call->args_size)
        memcpy(library->args, call->args, call->args_size);
    for (size_t i = 0; i < call->access_count && !library->why_wild; i++) {
        const HeddleAccess *access = &call->accesses[i];
        library->why_wild = why_unreachable(library->context, access);
        library->wild_address = access->address;
        library->op.borrows |= borrowing_at(library->context, access->address);
    }
    stream_push(stream, work, &library->op);
    if (settings.launch_blocking)
        stream_wait(stream);
    return CUDA_SUCCESS;
}

CUresult heddle_library_call(const HeddleLibraryCall *call, CUstream stream)
{
    CUresult status = stream_submit_to(stream, &(Work){WORK_LIBRARY, .library = call});
    if (status && call->release)
        call->release((void *)call->args);
    return status;
}

bool heddle_is_device_address(CUdeviceptr address)
{
    return space_contains(address);
}

bool heddle_device_range_is_mapped(CUdeviceptr address, size_t bytes)
{
    return memory_holds(address, bytes);
}

typedef struct ValueOp {
    Op op;
    const Context *context;
    void *word;
    uint64_t value;
    unsigned bytes, condition;
} ValueOp;

static OpStep write_value(Op *op, WorkerToken *token)
{
    (void)token;
    const ValueOp *write = (ValueOp *)op;
    if (write->context->error)
        return OP_DRAINED;
    if (write->bytes == sizeof(uint32_t))
        *(_Atomic uint32_t *)write->word = (uint32_t)write->value;
    else
        *(_Atomic uint64_t *)write->word = write->value;
    return OP_DRAINED;
}

static bool is_satisfied(const ValueOp *wait)
{
    unsigned bits = wait->bytes * 8;
    uint64_t seen = bits == 32 ? *(_Atomic uint32_t *)wait->word : *(_Atomic uint64_t *)wait->word;
    switch (wait->condition) {
    case CU_STREAM_WAIT_VALUE_GEQ: return sign_extend(seen - wait->value, bits) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ: return seen == wait->value;
    case CU_STREAM_WAIT_VALUE_AND: return (seen & wait->value) != 0;
    default: return (~(seen | wait->value) & low_bits(bits)) != 0;
    }
}

static OpStep await_value(Op *op, WorkerToken *token)
{
    (void)token;
    const ValueOp *wait = (ValueOp *)op;
    return wait->context->error || is_satisfied(wait) ? OP_DRAINED : OP_IDLE;
}

CUresult value_check(Context *context, const Work *work)
{
    (void)context;
    unsigned most = work->kind == WORK_WAIT_VALUE ? CU_STREAM_WAIT_VALUE_NOR
                                                  : CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER;
    bool valid = work->value.flags <= most && work->value.address % work->value.bytes == 0 &&
                 memory_holds_writable(work->value.address, work->value.bytes);
    return valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult value_start(Stream *stream, const Work *work)
{
    static const OpClass write_class = {.step = write_value}, wait_class = {.step = await_value};
    ValueOp *op = malloc(sizeof *op);
    if (!op)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *op = (ValueOp){
        .op = {.class = work->kind == WORK_WAIT_VALUE ? &wait_class : &write_class, .solo = true},
        .context = stream->handle.context,
        .word = space_real(work->value.address),
        .value = work->value.value,
        .bytes = work->value.bytes,
        .condition = work->value.flags,
    };
    op->op.borrows = borrowing_at(op->context, work->value.address);
    stream_push(stream, work, &op->op);
    return CUDA_SUCCESS;
}

#define DEFINE_VALUE_ENTRY(name, kind, type)                                                    \
    CUresult cpu_##name(CUstream stream, CUdeviceptr address, type value, unsigned flags)       \
    {                                                                                           \
        return stream_submit_to(stream,                                                         \
                                &(Work){kind, .value = {address, value, sizeof value, flags}}); \
    }
DEFINE_VALUE_ENTRY(cuStreamWaitValue32, WORK_WAIT_VALUE, cuuint32_t)
DEFINE_VALUE_ENTRY(cuStreamWaitValue64, WORK_WAIT_VALUE, cuuint64_t)
DEFINE_VALUE_ENTRY(cuStreamWriteValue32, WORK_WRITE_VALUE, cuuint32_t)
DEFINE_VALUE_ENTRY(cuStreamWriteValue64, WORK_WRITE_VALUE, cuuint64_t)
