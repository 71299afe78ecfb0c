#include "driver/cpu/sched/work.h"

#include "driver/tool.h"
#include "driver/cpu/graph/capture.h"
#include "driver/cpu/memory/pool.h"

static const struct {
    WorkCheck *check;
    WorkStart *start;
} kinds[] = {
    [WORK_KERNEL] = {kernel_check, kernel_start},
    [WORK_COPY] = {copy_check, copy_start},
    [WORK_FILL] = {fill_check, fill_start},
    [WORK_HOST] = {host_check, host_start},
    [WORK_RECORD] = {event_work_check, record_start},
    [WORK_WAIT] = {event_work_check, wait_start},
    [WORK_ALLOCATE] = {NULL, allocate_start},
    [WORK_FREE] = {NULL, free_start},
    [WORK_LIBRARY] = {NULL, library_start},
    [WORK_WRITE_VALUE] = {value_check, value_start},
    [WORK_WAIT_VALUE] = {value_check, value_start},
};

CUresult work_check(Context *context, const Work *work)
{
    return kinds[work->kind].check ? kinds[work->kind].check(context, work) : CUDA_SUCCESS;
}

CUresult stream_submit(Stream *stream, const Work *work)
{
    CUresult status;
    if (capture_takes(stream, work, &status))
        return status;
    status = work_check(stream->handle.context, work);
    return status ? status : kinds[work->kind].start(stream, work);
}

CUresult stream_submit_to(CUstream handle, const Work *work)
{
    Stream *stream;
    CUresult status = stream_enter(handle, &stream);
    return status ? status : stream_submit(stream, work);
}

void *work_announce(const Stream *stream, const Work *work)
{
    return cpu_tool.submitted ? cpu_tool.submitted(stream, work) : NULL;
}

Point stream_push(Stream *stream, const Work *work, Op *op)
{
    op->note = work_announce(stream, work);
    op->borrows |= stream->handle.context->peers;
    return queue_push(stream->queue, op, work->will_wait);
}
