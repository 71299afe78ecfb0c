/* The program's host functions, in a stream. */
#include <stdlib.h>

#include "driver/cpu/sched/work.h"
#include "kernel_rt/print.h"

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
