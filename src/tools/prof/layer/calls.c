#define HEDDLE_NO_LEGACY_WARNINGS 1

#include "tools/prof/layer/calls.h"

#include <string.h>

#include "runtime/observer.h"
#include "tools/prof/layer/forecast.h"
#include "tools/prof/layer/recorder.h"

typedef struct Call {
    uint32_t depth;
    uint32_t correlation; /* 0 if the profiler was stopped when it began */
    uint64_t start;
    Name work; /* the first that it gave the device */
} Call;

static _Thread_local Call current;
static _Atomic uint32_t call_count;
static atomic_bool has_started; /* some call has finished */
static DriverTable inner;

void call_enter(void)
{
    if (current.depth++ == 0 && recorder_is_running())
        current = (Call){1, ++call_count, recorder_now(), 0};
}

static Activity describe_call(const char *name, uint64_t end)
{
    return (Activity){.kind = ACTIVITY_CALL,
                      .start = current.start,
                      .duration = end - current.start,
                      .issued = current.start,
                      .thread = recorder_thread(),
                      .correlation = current.correlation,
                      .name = recorder_name(name),
                      .detail = current.work};
}

void call_leave(const char *name)
{
    if (--current.depth > 0)
        return;
    atomic_store_explicit(&has_started, true, memory_order_relaxed);
    Activity call = current.correlation ? describe_call(name, recorder_now()) : (Activity){0};
    if (forecast_card())
        forecast_host_activity(current.correlation ? &call : NULL);
    else if (current.correlation)
        recorder_activity(&call);
    current = (Call){0};
}

void call_compiled(uint64_t ns)
{
    if (!current.correlation || forecast_card())
        return;
    Activity compiling = describe_call(COMPILING_NAME, min_u64(current.start + ns, recorder_now()));
    compiling.correlation = 0;
    current.start += compiling.duration;
    recorder_activity(&compiling);
}

void call_issues(Activity *work)
{
    work->thread = recorder_thread();
    work->correlation = current.correlation;
    work->issued = current.correlation ? current.start : recorder_now();
    if (!current.work)
        current.work = work->name;
}

static void enter_runtime(const char *name)
{
    (void)name;
    call_enter();
}

static void leave_runtime(const char *name, cudaError_t status)
{
    (void)status;
    call_leave(name);
}

void calls_watch_runtime(void)
{
    static const RuntimeObserver observer = {enter_runtime, leave_runtime, NULL};
    runtime_observe(&observer);
}

/* As in nvprof, the driver calls with which the runtime finds its devices are listed too. */
static Call step_out_of_start_up(void)
{
    Call outer = current;
    if (!atomic_load_explicit(&has_started, memory_order_relaxed))
        current = (Call){0};
    return outer;
}

static void step_back(const Call *outer)
{
    if (outer->depth && !current.depth) {
        current = *outer;
        has_started = false;
    }
}

#define AS_WATCHER(name, suffix, ...)                           \
    static CUresult watch_##name(DRIVER_PARAMS(__VA_ARGS__))    \
    {                                                           \
        call_enter();                                           \
        CUresult result = inner.name(DRIVER_ARGS(__VA_ARGS__)); \
        call_leave(#name);                                      \
        return result;                                          \
    }
DRIVER_API(AS_WATCHER)

#define AS_DEVICE_WATCHER(name, suffix, ...)                        \
    static CUresult watch_device_##name(DRIVER_PARAMS(__VA_ARGS__)) \
    {                                                               \
        Call outer = step_out_of_start_up();                        \
        CUresult result = watch_##name(DRIVER_ARGS(__VA_ARGS__));   \
        step_back(&outer);                                          \
        return result;                                              \
    }
DRIVER_DEVICE_API(AS_DEVICE_WATCHER)

static CUresult start_profiler(void)
{
    CUresult result = watch_device_cuProfilerStart();
    recorder_run(true);
    return result;
}

static CUresult stop_profiler(void)
{
    recorder_run(false);
    current.correlation = 0;
    return watch_device_cuProfilerStop();
}

void calls_watch_driver(DriverTable *table)
{
    inner = *table;
#define AS_WATCHED(name, ...) table->name = watch_##name;
    DRIVER_API(AS_WATCHED)
#define AS_DEVICE_WATCHED(name, ...) table->name = watch_device_##name;
    DRIVER_DEVICE_API(AS_DEVICE_WATCHED)
    table->cuProfilerStart = start_profiler;
    table->cuProfilerStop = stop_profiler;
}
