#include "driver/cpu/sched/work.h"

#include "driver/tool.h"

WorkHandlers work_handlers;

CUresult work_check(Context *context, const Work *work)
{
    WorkCheck *check = work_handlers.classes[work->kind].check;
    return check ? check(context, work) : CUDA_SUCCESS;
}

CUresult stream_submit(Stream *stream, const Work *work)
{
    CUresult status;
    if (work_handlers.intercept(stream, work, &status))
        return status;
    status = work_check(stream->handle.context, work);
    if (status && cpu_tool.refused)
        cpu_tool.refused(work);
    return status ? status : work_handlers.classes[work->kind].start(stream, work);
}

CUresult stream_submit_to(CUstream handle, const Work *work)
{
    Stream *stream;
    CUresult status = stream_enter(handle, &stream);
    return status ? status : stream_submit(stream, work);
}

ToolStream stream_describe(const Stream *stream)
{
    const Context *context = stream->handle.context;
    return (ToolStream){stream->id,
                        context->legacy->id,
                        context->id,
                        context->device->ordinal,
                        !(stream->flags & CU_STREAM_NON_BLOCKING),
                        stream->capture != NULL};
}

void *work_announce(const Stream *stream, const Work *work)
{
    if (!cpu_tool.submitted)
        return NULL;
    ToolStream description = stream_describe(stream);
    return cpu_tool.submitted(&description, work);
}

Point stream_push(Stream *stream, const Work *work, Op *op)
{
    op->note = work_announce(stream, work);
    op->borrows |= stream->handle.context->peers;
    return queue_push(stream->queue, op, work->will_wait);
}
