#include "tools/prof/layer/stopwatch.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/sync.h"
#include "tools/prof/layer/gate.h"
#include "tools/prof/layer/recorder.h"
#include "tools/prof/layer/work.h"

enum { COLLECTION_PERIOD_NS = 20000000, LAST_WAIT_NS = 2000000000, ANCHOR_LIFE_MS = 500 };

/* What is kept for each context. */
typedef struct Clock {
    CUcontext context; /* NULL once that has ended: another may take this */
    CUdevice device;
    uint32_t number;
    CUevent anchor; /* one whose time is known */
    uint64_t anchor_time;
    Gate *gate;
    Timing *oldest, *newest, *spare;
    struct Clock *next;
} Clock;

struct Timing {
    Activity activity;
    Clock *clock;
    CUstream stream;
    CUevent start, end;
    uint32_t ticket; /* at the gate; 0 for none */
    Timing *next;
};

static DriverTable inner;
static pid_t owner; /* a forked child has no use of the GPU */
static Lock lock;
static Clock *clocks;
static uint32_t context_count;

/* Calls on events would otherwise spoil another thread's capture. The second call undoes the
 * first. */
static void swap_capture_mode(CUstreamCaptureMode *mode)
{
    inner.cuThreadExchangeStreamCaptureMode(mode);
}

static void record(Clock *clock, Timing *timing)
{
    float offset_ms, duration_ms;
    if (inner.cuEventElapsedTime(&offset_ms, clock->anchor, timing->start) ||
        inner.cuEventElapsedTime(&duration_ms, timing->start, timing->end))
        return;
    Activity *activity = &timing->activity;
    int64_t start = (int64_t)clock->anchor_time + (int64_t)(offset_ms * 1e6);
    activity->start = start > (int64_t)activity->issued ? (uint64_t)start : activity->issued;
    activity->duration = (uint64_t)(duration_ms * 1e6 + 0.5);
    recorder_activity(activity);
    /* Offsets come as floats, which are coarse far from the anchor. */
    if (offset_ms > ANCHOR_LIFE_MS) {
        CUevent old = clock->anchor;
        clock->anchor = timing->start;
        clock->anchor_time = activity->start;
        timing->start = old;
    }
}

/* Work that has failed is dropped: the driver keeps no time for it. */
static void collect(Clock *clock, bool stops_at_unfinished)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    if (!clock->oldest)
        return;
    swap_capture_mode(&mode);
    Timing **link = &clock->oldest, *kept = NULL;
    for (Timing *timing; (timing = *link);) {
        if (inner.cuEventQuery(timing->end) == CUDA_ERROR_NOT_READY) {
            if (stops_at_unfinished)
                break;
            kept = timing;
            link = &timing->next;
            continue;
        }
        record(clock, timing);
        *link = timing->next;
        timing->next = clock->spare;
        clock->spare = timing;
    }
    if (!*link)
        clock->newest = kept;
    swap_capture_mode(&mode);
}

static bool collect_all(bool stops_at_unfinished)
{
    bool is_done = true;
    lock_acquire(&lock);
    for (Clock *clock = clocks; clock; clock = clock->next) {
        collect(clock, stops_at_unfinished);
        is_done &= !clock->oldest;
    }
    lock_release(&lock);
    return is_done;
}

void stopwatch_collect(void)
{
    collect_all(false);
}

/* So that a program that is killed has lost little. */
static void *collect_now_and_then(void *unused)
{
    for (;;) {
        sleep_ns(COLLECTION_PERIOD_NS);
        collect_all(true);
    }
    return unused;
}

static void collect_the_rest(void)
{
    uint64_t deadline = monotonic_ns() + LAST_WAIT_NS;
    while (getpid() == owner && !collect_all(false) && monotonic_ns() < deadline)
        sleep_ns(COLLECTION_PERIOD_NS / 100);
}

void stopwatch_prepare(const DriverTable *table)
{
    inner = *table;
    owner = getpid();
    thread_start("heddle-prof", collect_now_and_then, NULL);
    atexit(collect_the_rest);
}

static bool set_anchor(Clock *clock)
{
    CUstream stream;
    if (inner.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING))
        return false;
    bool is_set = !inner.cuEventCreate(&clock->anchor, 0);
    /* A stream's first use is slow. */
    for (int round = 0; is_set && round < 2; round++)
        is_set =
            !inner.cuEventRecord(clock->anchor, stream) && !inner.cuEventSynchronize(clock->anchor);
    clock->anchor_time = recorder_now();
    inner.cuStreamDestroy(stream);
    return is_set;
}

static Clock *find_clock(CUcontext context)
{
    Clock *clock = clocks;
    while (clock && clock->context != context)
        clock = clock->next;
    return clock;
}

static Clock *start_clock(CUcontext context)
{
    Clock *clock = find_clock(NULL);
    if (!clock) {
        clock = recorder_allocate(sizeof *clock);
        clock->next = clocks;
        clocks = clock;
    }
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    swap_capture_mode(&mode);
    if (!inner.cuCtxGetDevice(&clock->device) && set_anchor(clock)) {
        clock->context = context;
        clock->number = ++context_count;
        clock->gate = gate_create(&inner, clock->gate);
    }
    swap_capture_mode(&mode);
    return clock->context ? clock : NULL;
}

bool stopwatch_locate(Activity *activity, CUstream stream)
{
    CUcontext context = NULL;
    CUstreamCaptureStatus capture;
    if (!recorder_is_running() || inner.cuCtxGetCurrent(&context) || !context ||
        inner.cuStreamIsCapturing(stream, &capture) || capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return false;
    lock_acquire(&lock);
    Clock *clock = find_clock(context) ?: start_clock(context);
    if (clock)
        *activity = (Activity){.device = (uint8_t)clock->device, .context = clock->number};
    lock_release(&lock);
    activity->stream = work_stream_id(stream);
    return clock != NULL;
}

static Timing *take_timing(uint32_t context)
{
    Timing *timing = NULL;
    lock_acquire(&lock);
    for (Clock *clock = clocks; clock; clock = clock->next) {
        if (!clock->context || clock->number != context)
            continue;
        collect(clock, true);
        timing = clock->spare ?: recorder_allocate(sizeof *timing);
        clock->spare = timing->next;
        timing->clock = clock;
    }
    lock_release(&lock);
    return timing;
}

Timing *stopwatch_start(const Activity *activity, CUstream stream)
{
    Timing *timing = take_timing(activity->context);
    if (!timing)
        return NULL;
    if (!timing->end) {
        inner.cuEventCreate(&timing->start, 0);
        inner.cuEventCreate(&timing->end, 0);
    }
    timing->activity = *activity;
    timing->stream = stream;
    /* Copies and fills may wait for their stream, so they cannot be held back. */
    Gate *gate = activity->kind == ACTIVITY_KERNEL ? timing->clock->gate : NULL;
    timing->ticket = gate ? gate_close(&inner, gate, stream) : 0;
    inner.cuEventRecord(timing->start, stream);
    return timing;
}

CUresult stopwatch_stop(Timing *timing, CUresult result)
{
    if (!timing)
        return result;
    Clock *clock = timing->clock;
    bool is_queued = !result && !inner.cuEventRecord(timing->end, timing->stream);
    if (timing->ticket)
        gate_open(clock->gate, timing->ticket);
    lock_acquire(&lock);
    timing->next = is_queued ? NULL : clock->spare;
    if (is_queued) {
        *(clock->newest ? &clock->newest->next : &clock->oldest) = timing;
        clock->newest = timing;
    } else {
        clock->spare = timing;
    }
    lock_release(&lock);
    return result;
}

static void destroy_timings(Timing **list)
{
    for (Timing *timing; (timing = *list); free(timing)) {
        *list = timing->next;
        inner.cuEventDestroy(timing->start);
        inner.cuEventDestroy(timing->end);
    }
}

/* The context may yet live on, if others have retained it. */
static void stop_clock(Clock *clock)
{
    bool is_pushed = !inner.cuCtxPushCurrent(clock->context);
    if (is_pushed && clock->oldest)
        inner.cuCtxSynchronize();
    collect(clock, false);
    destroy_timings(&clock->oldest);
    destroy_timings(&clock->spare);
    inner.cuEventDestroy(clock->anchor);
    if (clock->gate)
        gate_retire(&inner, clock->gate);
    if (is_pushed)
        inner.cuCtxPopCurrent(&(CUcontext){0});
    clock->newest = NULL;
    clock->context = NULL;
}

void stopwatch_leave_context(CUcontext context)
{
    lock_acquire(&lock);
    Clock *clock = context ? find_clock(context) : NULL;
    if (clock)
        stop_clock(clock);
    lock_release(&lock);
}

void stopwatch_leave_device(CUdevice device)
{
    lock_acquire(&lock);
    for (Clock *clock = clocks; clock; clock = clock->next)
        if (clock->context && clock->device == device)
            stop_clock(clock);
    lock_release(&lock);
}
