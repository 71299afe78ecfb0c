#include "tools/check/layer/api_call.h"

#include <cuda_runtime_api.h>
#include <string.h>

#include "driver/report.h"
#include "runtime/observer.h"
#include "tools/check/layer/host_access.h"
#include "tools/check/layer/lifetimes.h"
#include "tools/check/layer/watchdog.h"

enum { MOST_UNREAD = 16 };

static DriverTable inner;
static atomic_bool saw_fault;

static _Thread_local struct {
    const char *entry;
    uint64_t findings_before;     /* this thread's, as the outermost call began */
    Finding *unread[MOST_UNREAD]; /* errors that cudaGetLastError has yet to be asked about */
    size_t unread_count;
} caller;

const char *api_call_name(void)
{
    return runtime_call_name() ? runtime_call_name() : caller.entry;
}

const char *api_call_entry(void)
{
    return caller.entry ? caller.entry : "";
}

Deed api_call_deed(void)
{
    const char *name = api_call_name();
    return (Deed){name ? name : "Heddle", place_on_host(name ? place_of_call() : NULL),
                  finding_next_order()};
}

bool api_call_is_captured(CUstream handle)
{
    ToolStream stream;
    return tool_find_stream(handle, &stream) && stream.is_capturing;
}

void api_call_note_fault(void)
{
    saw_fault = true;
}

bool api_call_saw_fault(void)
{
    return saw_fault;
}

/* ---- Errors ---- */

static bool is_routine(int status)
{
    return status == cudaSuccess || status == cudaErrorNotReady ||
           status == cudaErrorCudartUnloading || status == cudaErrorPeerAccessAlreadyEnabled;
}

static bool blames_arguments(int status)
{
    return status == cudaErrorInvalidValue || status == cudaErrorInvalidPitchValue ||
           status == cudaErrorInvalidSymbol || status == cudaErrorInvalidMemcpyDirection ||
           status == cudaErrorHostMemoryNotRegistered;
}

/* For what is refused before any closer look could be taken. */
static bool report_refusal(const char *name, const char *error, int status)
{
    bool copies = strstr(name, "Memcpy") || strstr(name, "Memset");
    bool frees = starts_with(name, "cudaFree") || strcmp(name, "cudaHostUnregister") == 0;
    if (!blames_arguments(status) || strstr(name, "Graph") || (!copies && !frees))
        return false;
    Draft draft;
    if (finding_begin(&draft, api_call_topic(copies ? CHECK_BAD_COPY : CHECK_INVALID_FREE), 1)) {
        finding_say(&draft, "%s refuses its arguments with %s", name, error);
        finding_end(&draft,
                    !copies ? "free each allocation once, with the call that matches it"
                    : strstr(name, "Symbol")
                        ? "pass the variable itself, not its address or name, and copy no "
                          "more bytes than it has"
                        : "check the direction, and that sizes and pitches are in bytes and "
                          "fit both sides");
    }
    return true;
}

static const char *launch_help(int status)
{
    return status == cudaErrorInvalidValue || status == cudaErrorInvalidConfiguration
               ? "a block has 1 to 1024 threads and 48 KiB of shared memory, and no size may be 0; "
                 "call cudaGetLastError() after each launch"
               : "call cudaGetLastError() after each launch";
}

static void note_failure(const char *name, const char *error, int status)
{
    if (saw_fault || findings_by_this_thread() != caller.findings_before ||
        report_refusal(name, error, status))
        return;
    Topic topic = api_call_topic(CHECK_UNCHECKED_ERROR);
    const CallStack *stack = topic.place.stack;
    if (!stack || stack->is_library)
        return;
    bool is_launch = stack->is_chevrons && starts_with(name, "cudaLaunchKernel");
    topic.certainty = is_launch ? CERTAIN : IF_DISCARDED;
    Draft draft;
    if (finding_begin(&draft, topic, 1)) {
        if (is_launch)
            finding_say(&draft,
                        "the launch fails with %s, so the kernel never runs, and the "
                        "program does not ask",
                        error);
        else
            finding_say(&draft, "%s fails with %s, and the program does not look", name, error);
        finding_end(&draft, is_launch ? launch_help(status)
                                      : "compare what each CUDA call returns with cudaSuccess");
    }
    if (draft.finding && caller.unread_count < MOST_UNREAD)
        caller.unread[caller.unread_count++] = draft.finding;
}

static void enter_runtime(const char *name)
{
    (void)name;
    caller.findings_before = findings_by_this_thread();
}

static void leave_runtime(const char *name, cudaError_t status)
{
    if (is_routine(status))
        return;
    if (!ends_with(name, "LastError")) {
        note_failure(name, cudaGetErrorName(status), status);
        return;
    }
    while (caller.unread_count)
        finding_withdraw(caller.unread[--caller.unread_count]);
}

/* ---- The table ---- */

static const char *enter_driver(const char *name)
{
    const char *outer = caller.entry;
    caller.entry = name;
    if (!runtime_call_name())
        caller.findings_before = findings_by_this_thread();
    host_access_flush();
    watchdog_host_enters();
    return outer;
}

static CUresult leave_driver(const char *outer, CUresult status)
{
    watchdog_host_leaves(status == CUDA_ERROR_NOT_READY);
    if (!is_routine((int)status) && !runtime_call_name())
        note_failure(caller.entry, driver_error_name(status), (int)status);
    caller.entry = outer;
    return status;
}

#define AS_WRAPPER(name, suffix, ...)                                     \
    static CUresult watch_##name(DRIVER_PARAMS(__VA_ARGS__))              \
    {                                                                     \
        const char *outer = enter_driver(#name);                          \
        return leave_driver(outer, inner.name(DRIVER_ARGS(__VA_ARGS__))); \
    }
DRIVER_API(AS_WRAPPER)

void api_call_wrap(DriverTable *table)
{
    static const RuntimeObserver observer = {enter_runtime, leave_runtime, lifetimes_freed_late};
    runtime_observe(&observer);
    inner = *table;
#define AS_ASSIGNMENT(name, ...) table->name = watch_##name;
    DRIVER_API(AS_ASSIGNMENT)
}
