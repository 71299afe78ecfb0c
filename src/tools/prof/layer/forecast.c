#include "tools/prof/layer/forecast.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/os/machine.h"
#include "tools/prof/layer/recorder.h"
#include "tools/prof/layer/totals.h"
#include "tools/prof/predict/kernel_time.h"
#include "tools/prof/predict/transfer_time.h"

enum {
    /* Work that is still running at the front is passed over if this much waits behind it, or if
     * the program has waited so long for a time: it may be waiting for the program. */
    MOST_WAITING_BYTES = 128 << 20,
    PATIENCE_MS = 10000,
    /* Two events with no work between them, and further apart than this, time the host's code. */
    HOST_INTERVAL_NS = 1000000,
};

typedef enum StepKind {
    STEP_WORK,
    STEP_RECORD,
    STEP_STREAM_AWAITS_EVENT,
    STEP_AWAIT_EVENT,
    STEP_AWAIT_STREAM,
    STEP_AWAIT_CONTEXT,
    STEP_ALLOCATE,
    STEP_HOST_ACTIVITY,
    STEP_RANGE,
} StepKind;

typedef struct EventTime {
    double time;
    /* Of its latest record, as it was issued. */
    uint64_t step_number, works_before, real_ns;
} EventTime;

struct Step {
    Step *next;
    StepKind kind;
    bool is_running, is_passed_over, holds_host;
    size_t bytes;
    ClockStream stream;
    EventTime *event;
    uint64_t source, destination;
    LibraryUse library;
    union {
        Finish finish;
        RangeRecord range;
    };
};

static DriverTable inner;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena arena;
static Clock timeline = {.places.arena = &arena};
static Map events = {.arena = &arena};
static L2Cache *caches[UINT8_MAX + 1];
static struct {
    Step *first, *last;
    size_t bytes;
    uint64_t added, removed, works;
} queue;

static void forget_queue(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    queue.first = queue.last = NULL;
    queue.removed = queue.added;
}

static void read_card(void)
{
    const char *name = recorder_is_wanted() ? getenv(PROF_ENV_CARD) : NULL;
    timeline.card = name ? gpu_find_card(name) : NULL;
    if (timeline.card)
        pthread_atfork(NULL, NULL, forget_queue);
}

const GpuCard *forecast_card(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_card);
    return timeline.card;
}

/* ---- Timing the step at the front ---- */

static L2Cache *cache_of(uint32_t device)
{
    if (!caches[device])
        caches[device] = l2_new(&arena, timeline.card);
    return caches[device];
}

static ClockWork time_kernel(const Finish *finish, L2Cache *cache)
{
    const Activity *launch = &finish->activity;
    if (finish->is_recorded && getenv(PROF_ENV_COLD))
        l2_empty(cache);
    Prediction prediction = predict_launch(finish->observation, cache);
    prediction.single_flops = finish->single_flops;
    prediction.double_flops = finish->double_flops;
    prediction.half_flops = finish->half_flops;
    prediction.static_shared = launch->static_shared;
    prediction.dynamic_shared = launch->dynamic_shared;
    prediction.context = launch->context;
    prediction.stream = launch->stream;
    for (int i = 0; i < 3; i++) {
        prediction.grid[i] = launch->grid[i];
        prediction.block[i] = launch->block[i];
    }
    if (finish->is_recorded)
        totals_predict(finish->kernel, &prediction);
    return (ClockWork){ENGINE_COMPUTE, prediction.ns,
                       .share = predicted_share(&prediction, timeline.card)};
}

static ClockWork time_work(const Step *step)
{
    const Finish *finish = &step->finish;
    L2Cache *cache = cache_of(step->stream.device);
    switch (finish->activity.kind) {
    case ACTIVITY_COPY:
    case ACTIVITY_FILL:
        return predict_transfer(timeline.card, cache, &finish->activity, step->source,
                                step->destination);
    default:
        return finish->observation ? time_kernel(finish, cache)
                                   : predict_library_call(timeline.card, step->library);
    }
}

static void record(Activity activity, double start, double ns)
{
    activity.issued = (uint64_t)llround(timeline.call_start);
    activity.start = (uint64_t)llround(start);
    activity.duration = (uint64_t)llround(ns);
    recorder_activity(&activity);
}

static void run_work(Step *step)
{
    Finish *finish = &step->finish;
    if (finish->has_run) {
        ClockWork work = time_work(step);
        work.holds_host = step->holds_host;
        double start = clock_run(&timeline, &step->stream, work);
        if (finish->observation)
            finish->activity.registers = finish->observation->code->resources.registers;
        if (finish->is_recorded)
            record(finish->activity, start, work.ns);
    }
    if (finish->observation)
        observation_free(finish->observation);
}

static void run_host_activity(const Finish *finish)
{
    if (finish->is_recorded)
        record(finish->activity, timeline.call_start, timeline.host - timeline.call_start);
    clock_end_call(&timeline);
}

static void run_step(Step *step)
{
    const ClockStream *stream = &step->stream;
    switch (step->kind) {
    case STEP_WORK: run_work(step); break;
    case STEP_RECORD: step->event->time = clock_record(&timeline, stream); break;
    case STEP_STREAM_AWAITS_EVENT: clock_hold_stream(&timeline, stream, step->event->time); break;
    case STEP_AWAIT_EVENT: clock_hold_host(&timeline, step->event->time); break;
    case STEP_AWAIT_STREAM: clock_hold_host(&timeline, clock_stream_end(&timeline, stream)); break;
    case STEP_AWAIT_CONTEXT:
        clock_hold_host(&timeline, clock_context_end(&timeline, stream->context));
        break;
    case STEP_ALLOCATE: timeline.host += timeline.card->timing->allocation_us * 1e3; break;
    case STEP_HOST_ACTIVITY: run_host_activity(&step->finish); break;
    case STEP_RANGE:
        step->range.time = (uint64_t)llround(timeline.host);
        recorder_write(RECORD_RANGE, &step->range, sizeof step->range);
        break;
    }
}

/* ---- The queue. These need the lock. ---- */

/* Steps up to `forced_number` leave whether or not they are running. */
static void advance(uint64_t forced_number)
{
    for (Step *step; (step = queue.first);) {
        bool is_forced = queue.removed < forced_number || queue.bytes > MOST_WAITING_BYTES;
        if (step->is_running && !is_forced)
            return;
        queue.first = step->next;
        queue.bytes -= step->bytes;
        queue.removed++;
        step->is_passed_over = step->is_running;
        if (step->is_passed_over)
            continue;
        run_step(step);
        free(step);
    }
}

static void append(Step *step)
{
    step->next = NULL;
    *(queue.first ? &queue.last->next : &queue.first) = step;
    queue.last = step;
    queue.bytes += step->bytes = sizeof *step;
    queue.added++;
}

static EventTime *event_time(CUevent event)
{
    EventTime *known = map_get(&events, (const void *)&event, sizeof(CUevent));
    if (!known)
        map_put(&events, (const void *)&event, sizeof(CUevent),
                known = ARENA_NEW(&arena, EventTime));
    return known;
}

/* ---- What the program does ---- */

static Step *add_step(Step step, CUevent event)
{
    Step *copy = recorder_allocate(sizeof *copy);
    *copy = step;
    pthread_mutex_lock(&lock);
    append(copy);
    queue.works += step.kind == STEP_WORK;
    copy->event = event ? event_time(event) : NULL;
    if (step.kind == STEP_RECORD && copy->event)
        *copy->event = (EventTime){copy->event->time, queue.added, queue.works, monotonic_ns()};
    advance(0);
    pthread_mutex_unlock(&lock);
    return step.is_running ? copy : NULL;
}

static ClockStream stream_of(const ToolStream *stream)
{
    return (ClockStream){stream->id, stream->context_id, (uint32_t)stream->device,
                         stream->id == stream->legacy_id, stream->is_blocking};
}

static uint64_t device_address(CUmemorytype type, CUdeviceptr address)
{
    bool is_linear = type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED;
    return is_linear && tool_range_has(tool_space.device, address) ? address : 0;
}

static LibraryUse use_of_library(const HeddleLibraryCall *call)
{
    LibraryUse use = {.multiply_adds = call->multiply_adds, .factor_bytes = call->factor_bytes};
    for (const HeddleAccess *access = call->accesses; access < call->accesses + call->access_count;
         access++) {
        use.read_bytes += access->reads ? (double)access->bytes : 0;
        use.written_bytes += access->writes ? (double)access->bytes : 0;
    }
    return use;
}

Step *forecast_submit(const ToolStream *stream, const Work *work)
{
    Step step = {.kind = STEP_WORK, .is_running = true, .stream = stream_of(stream)};
    const CUDA_MEMCPY3D *copy = &work->copy.params;
    switch (work->kind) {
    case WORK_KERNEL: break;
    case WORK_COPY:
        step.holds_host = work->will_wait || work->copy.staged;
        step.source = device_address(copy->srcMemoryType, copy->srcDevice);
        step.destination = device_address(copy->dstMemoryType, copy->dstDevice);
        break;
    case WORK_FILL: step.destination = work->fill.dst; break;
    case WORK_LIBRARY: step.library = use_of_library(work->library); break;
    case WORK_RECORD:
        return add_step((Step){.kind = STEP_RECORD, .stream = step.stream}, work->event.event);
    case WORK_WAIT:
        return add_step((Step){.kind = STEP_STREAM_AWAITS_EVENT, .stream = step.stream},
                        work->event.event);
    default: return NULL;
    }
    return add_step(step, NULL);
}

void forecast_finish(Step *step, const Finish *finish)
{
    size_t bytes = finish->observation ? observation_bytes(finish->observation) : 0;
    pthread_mutex_lock(&lock);
    step->finish = *finish;
    step->is_running = false;
    if (step->is_passed_over)
        append(step);
    step->bytes += bytes;
    queue.bytes += bytes;
    advance(0);
    pthread_mutex_unlock(&lock);
}

void forecast_host_activity(const Activity *activity)
{
    Finish finish = {.activity = activity ? *activity : (Activity){0},
                     .is_recorded = activity != NULL};
    add_step((Step){.kind = STEP_HOST_ACTIVITY, .finish = finish}, NULL);
}

void forecast_range(const RangeRecord *range)
{
    add_step((Step){.kind = STEP_RANGE, .range = *range}, NULL);
}

/* ---- The calls that wait ---- */

/* A query that succeeds has waited too. */
static CUresult awaited_stream(CUresult result, CUstream handle)
{
    ToolStream stream;
    if (result == CUDA_SUCCESS && tool_find_stream(handle, &stream))
        add_step((Step){.kind = STEP_AWAIT_STREAM, .stream = stream_of(&stream)}, NULL);
    return result;
}

static CUresult awaited_event(CUresult result, CUevent event)
{
    if (result == CUDA_SUCCESS)
        add_step((Step){.kind = STEP_AWAIT_EVENT}, event);
    return result;
}

static CUresult awaited_context(CUresult result)
{
    ToolStream stream;
    if (result == CUDA_SUCCESS && tool_find_legacy_stream(NULL, &stream))
        add_step((Step){.kind = STEP_AWAIT_CONTEXT, .stream = stream_of(&stream)}, NULL);
    return result;
}

static CUresult allocated(CUresult result)
{
    add_step((Step){.kind = STEP_ALLOCATE}, NULL);
    return result;
}

#define WAITING_CALLS(X)                                                                  \
    X(cuStreamSynchronize, (CUstream s), awaited_stream(inner.cuStreamSynchronize(s), s)) \
    X(cuStreamQuery, (CUstream s), awaited_stream(inner.cuStreamQuery(s), s))             \
    X(cuEventSynchronize, (CUevent e), awaited_event(inner.cuEventSynchronize(e), e))     \
    X(cuEventQuery, (CUevent e), awaited_event(inner.cuEventQuery(e), e))                 \
    X(cuCtxSynchronize, (void), awaited_context(inner.cuCtxSynchronize()))                \
    X(cuMemAlloc, (CUdeviceptr * to, size_t size), allocated(inner.cuMemAlloc(to, size))) \
    X(cuMemFree, (CUdeviceptr address), allocated(awaited_context(inner.cuMemFree(address))))

#define AS_WRAPPER(name, params, call)     \
    static CUresult forecast_##name params \
    {                                      \
        return call;                       \
    }
WAITING_CALLS(AS_WRAPPER)

/* The events have happened, but earlier work of other streams may still be running. */
static void await_step(uint64_t number)
{
    for (unsigned waited_ms = 0; queue.removed < number; waited_ms++) {
        pthread_mutex_unlock(&lock);
        sleep_ns(1000000);
        pthread_mutex_lock(&lock);
        advance(waited_ms >= PATIENCE_MS ? number : 0);
    }
}

static CUresult elapsed_time(float *milliseconds, CUevent start, CUevent end)
{
    CUresult result = inner.cuEventElapsedTime(milliseconds, start, end);
    if (result)
        return result;
    pthread_mutex_lock(&lock);
    const EventTime *from = event_time(start), *to = event_time(end);
    await_step(max_u64(from->step_number, to->step_number));
    bool times_host =
        from->works_before == to->works_before && to->real_ns > from->real_ns + HOST_INTERVAL_NS;
    if (!times_host)
        *milliseconds = (float)(round(to->time - from->time) / 1e6);
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

static void flush(void)
{
    pthread_mutex_lock(&lock);
    advance(queue.added);
    pthread_mutex_unlock(&lock);
}

void forecast_wrap(DriverTable *table)
{
    inner = *table;
#define AS_WRAPPED(name, ...) table->name = forecast_##name;
    WAITING_CALLS(AS_WRAPPED)
    table->cuEventElapsedTime = elapsed_time;
    atexit(flush);
}
