#include <stdlib.h>

#include "driver/cpu/sched/shared_event.h"
#include "driver/cpu/sched/work.h"
#include "kernel_rt/print.h"

static void dispose(void *object)
{
    Event *event = object;
    point_release(event->point);
    if (event->shared)
        shared_event_dispose(event);
}

static HandleType event_type = {.size = sizeof(Event), .dispose = dispose};

CUresult event_check(const Event *event)
{
    CUresult status = in_host_function ? CUDA_ERROR_NOT_PERMITTED : device_ready();
    return status || handle_is(event, &event_type) ? status : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult event_enter(const Event *event)
{
    CUresult status = event_check(event);
    return status ? status : event->handle.context->error;
}

/* The caller releases it. */
static Point last_record(Event *event)
{
    lock_acquire(&event->lock);
    Point point = point_retain(event->point);
    lock_release(&event->lock);
    return point;
}

Event *event_create(Context *context, unsigned flags)
{
    Event *event = handle_new(&event_type, context);
    if (event)
        event->flags = flags;
    return event;
}

CUresult cpu_cuEventCreate(CUevent *result, unsigned flags)
{
    enum { KNOWN = CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS };
    bool valid =
        flags <= KNOWN && (!(flags & CU_EVENT_INTERPROCESS) || flags & CU_EVENT_DISABLE_TIMING);
    Context *context;
    CUresult status = context_query(valid ? result : NULL, &context);
    if (status)
        return status;
    if (!(*result = event_create(context, flags)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    if (flags & CU_EVENT_INTERPROCESS && (status = shared_event_create(*result)))
        handle_close(*result);
    return status;
}

CUresult cpu_cuEventDestroy(CUevent event)
{
    CUresult status = event_enter(event);
    if (status == CUDA_SUCCESS)
        handle_close(event);
    return status;
}

CUresult event_work_check(Context *context, const Work *work)
{
    CUresult status = event_check(work->event.event);
    if (status)
        return status;
    if (work->kind == WORK_RECORD && work->event.event->handle.context != context)
        return CUDA_ERROR_INVALID_HANDLE;
    return work->event.flags > CU_EVENT_RECORD_EXTERNAL ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

typedef struct Record {
    Op op;
    Event *event;
    uint64_t number, shared_number;
} Record;

static void stamp(Op *op)
{
    Record *record = (Record *)op;
    if (record->number == record->event->records)
        record->event->time_ns = monotonic_ns();
    if (record->event->shared)
        shared_event_end_record(record->event, record->shared_number);
    handle_release(record->event);
}

CUresult record_start(Stream *stream, const Work *work)
{
    static const OpClass record_class = {.finish = stamp};
    Event *event = work->event.event;
    Record *record = malloc(sizeof *record);
    if (!record)
        return CUDA_ERROR_OUT_OF_MEMORY;
    uint64_t number = ++event->records;
    *record = (Record){{.class = &record_class},
                       event,
                       number,
                       event->shared ? shared_event_begin_record(event) : 0};
    handle_retain(event);
    Point point = stream_push(stream, work, &record->op);
    lock_acquire(&event->lock);
    if (number == event->records) {
        point_release(event->point);
        event->point = point_retain(point);
    }
    lock_release(&event->lock);
    return CUDA_SUCCESS;
}

CUresult wait_start(Stream *stream, const Work *work)
{
    work_announce(stream, work);
    if (work->event.event->shared)
        return shared_event_queue_wait(work->event.event, stream);
    Point point = last_record(work->event.event);
    bool queued = queue_await(stream->queue, point);
    point_release(point);
    return queued ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult stream_follow(Stream *later, Stream *earlier)
{
    Event *event = event_create(earlier->handle.context, CU_EVENT_DISABLE_TIMING);
    if (!event)
        return CUDA_ERROR_OUT_OF_MEMORY;
    CUresult status = record_start(earlier, &(Work){WORK_RECORD, .event.event = event})
                          ?: wait_start(later, &(Work){WORK_WAIT, .event.event = event});
    handle_close(event);
    return status;
}

CUresult cpu_cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags)
{
    return stream_submit_to(stream, &(Work){WORK_RECORD, .event = {event, flags}});
}

CUresult cpu_cuEventRecord(CUevent event, CUstream stream)
{
    return cpu_cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult cpu_cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    return stream_submit_to(stream, &(Work){WORK_WAIT, .event = {event, flags}});
}

static CUresult observe(Event *event, bool wait)
{
    CUresult status = event_check(event);
    if (status)
        return status;
    const Context *context = event->handle.context;
    Point point = last_record(event);
    if (wait)
        point_wait(point);
    if (wait && event->shared)
        shared_event_wait(event);
    bool reached = event->shared && !wait ? shared_event_is_reached(event) : point_reached(point);
    point_release(point);
    if ((status = context->error) || reached)
        print_flush();
    return status || reached ? status : CUDA_ERROR_NOT_READY;
}

CUresult cpu_cuEventQuery(CUevent event)
{
    return observe(event, false);
}

CUresult cpu_cuEventSynchronize(CUevent event)
{
    return observe(event, true);
}

static CUresult check_timed(const Event *event)
{
    CUresult status = event_enter(event);
    if (status)
        return status;
    return event->records == 0 || event->flags & CU_EVENT_DISABLE_TIMING ? CUDA_ERROR_INVALID_HANDLE
                                                                         : CUDA_SUCCESS;
}

CUresult cpu_cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    CUresult status = milliseconds ? check_timed(start) : CUDA_ERROR_INVALID_VALUE;
    if (status || (status = check_timed(end)))
        return status;
    if (start->handle.context != end->handle.context)
        return CUDA_ERROR_INVALID_HANDLE;
    if ((status = observe(start, false)) || (status = observe(end, false)))
        return status;
    *milliseconds = (float)((double)(int64_t)(end->time_ns - start->time_ns) / 1e6);
    return CUDA_SUCCESS;
}
