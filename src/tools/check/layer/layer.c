/* Connects the checker to the driver's table and to the CPU driver's hooks. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os/process.h"
#include "driver/nested/layer.h"
#include "tools/check/layer/access.h"
#include "tools/check/layer/api_call.h"
#include "tools/check/layer/cluster.h"
#include "tools/check/layer/collectives.h"
#include "tools/check/layer/copies.h"
#include "tools/check/layer/host_access.h"
#include "tools/check/layer/images.h"
#include "tools/check/layer/lifetimes.h"
#include "tools/check/layer/mbarrier.h"
#include "tools/check/layer/movement.h"
#include "tools/check/layer/replays.h"
#include "tools/check/layer/runs.h"
#include "tools/check/layer/sync_points.h"
#include "tools/check/layer/timeline.h"
#include "tools/check/layer/waits.h"
#include "tools/check/layer/watchdog.h"
#include "tools/check/layer/wgmma.h"

enum { EXIT_POLL_NS = 1000000, EXIT_POLLS = 10000 };

static pid_t checked_process;
static int exit_status;
static CubinService *plain_clock;

static void host_follows(const Task *task)
{
    timeline_host_waited(task->clock);
}

static void host_follows_stream(const ToolStream *stream)
{
    Clock *earlier = timeline_of_stream(stream);
    timeline_host_waited(earlier);
    clock_release(earlier);
}

/* cudaMemcpy returns once pageable memory has been read, which may be before the bytes land. */
static bool is_staged_upload(const Work *work)
{
    if (!work->will_wait || work->kind != WORK_COPY || ends_with(api_call_entry(), "Async"))
        return false;
    ToolAllocation allocation;
    Box to = BOX_OF(&work->copy.params, dst), from = BOX_OF(&work->copy.params, src);
    bool is_from_pageable =
        from.type != CU_MEMORYTYPE_ARRAY && !tool_find_allocation(from.start, &allocation);
    return is_from_pageable && to.type != CU_MEMORYTYPE_ARRAY &&
           tool_find_allocation(to.start, &allocation) && allocation.kind == MEMORY_DEVICE;
}

/* An asynchronous copy from pageable to device memory may wait, but no program can count on it. */
static bool is_awaited(const Work *work)
{
    if (!work->will_wait || work->kind != WORK_COPY || !ends_with(api_call_entry(), "Async"))
        return work->will_wait;
    ToolAllocation allocation;
    Box to = BOX_OF(&work->copy.params, dst);
    return to.type != CU_MEMORYTYPE_ARRAY &&
           (!tool_find_allocation(to.start, &allocation) || allocation.kind == MEMORY_PINNED ||
            allocation.kind == MEMORY_REGISTERED);
}

static void *submitted(const ToolStream *stream, const Work *work)
{
    bool is_on_word = work->kind == WORK_WAIT_VALUE || work->kind == WORK_WRITE_VALUE;
    if (is_on_word && nested_is_gate(work->value.address))
        return NULL;
    replays_check(work);
    if (driver_submits_late)
        timeline_cast_adrift(stream);
    switch (work->kind) {
    case WORK_RECORD: timeline_record(stream, work->event.event); return NULL;
    case WORK_WAIT: timeline_await(stream, work->event.event); return NULL;
    case WORK_ALLOCATE: return NULL;
    case WORK_WAIT_VALUE: timeline_cast_adrift(stream); break;
    default: break;
    }
    const char *name = work->kind == WORK_LIBRARY ? work->library->name : api_call_name();
    Task *task = task_new(work->kind, name ? name : "a graph", place_of_call());
    if (work->kind == WORK_KERNEL)
        launch_prepare(task, work);
    task->is_staged = is_staged_upload(work) && !task->stack->is_library;
    if (task->is_staged)
        host_follows_stream(stream);
    timeline_submit(stream, task);
    task->has_footprints |=
        (timeline_has_streams() || task->is_staged) && check_wants(CHECK_STREAM_RACE);
    bool awaited = is_awaited(work) && !task->is_staged;
    if (work->kind == WORK_KERNEL)
        launch_guard_arguments(task, work);
    else
        movement_prepare(task, work, awaited);
    if (awaited)
        host_follows(task);
    if (work->kind != WORK_FREE)
        return task;
    timeline_end(task);
    return NULL;
}

static void began(void *note)
{
    Task *task = note;
    watchdog_began(task);
    /* A callback runs on the host, and a written value is a signal that it may be waiting for. */
    if (task->kind == WORK_HOST || task->kind == WORK_WRITE_VALUE)
        host_follows(task);
}

static void ended(void *note)
{
    Task *task = note;
    watchdog_ended(task);
    if (task->launch)
        launch_end(task);
    else
        movement_end(task);
    timeline_end(task);
}

static bool faulted(void *note, CubinDim block, bool is_deadlock)
{
    Launch *launch = ((Task *)note)->launch;
    bool is_reported = launch->has_reported_fault;
    if (check_wants(CHECK_DEADLOCK))
        is_reported |= watchdog_report_deadlock(launch, block, is_deadlock);
    if (is_reported)
        api_call_note_fault();
    findings_flush();
    return is_reported;
}

/* A loop that reads the clock ends by itself, unless it is cuda::barrier's, which only backs off.
 */
static void service_watched_clock(CubinContext *context, uint32_t mask, uint64_t imm,
                                  CubinLanes *values)
{
    Block *block = block_of(context);
    block->has_changed_memory |= !mbarrier_awaited(block, context->warp);
    plain_clock(context, mask, imm, values);
}

static void install_services(CubinService *services[CUBIN_SERVICE_COUNT])
{
    plain_clock = services[CUBIN_SERVICE_CLOCK];
    services[CUBIN_SERVICE_CLOCK] = service_watched_clock;
    lifetimes_install_services(services);
    mbarrier_install_services(services);
    cluster_install_services(services);
    images_install_services(services);
    wgmma_install_services(services);
    services[CUBIN_SERVICE_CHECK_ASYNC] = service_check_async;
    services[CUBIN_SERVICE_CHECK_BEGIN] = launch_announce;
    services[CUBIN_SERVICE_CHECK_ACCESS] = service_check_access;
    services[CUBIN_SERVICE_CHECK_POLL] = service_check_poll;
    services[CUBIN_SERVICE_CHECK_USE] = service_check_use;
    services[CUBIN_SERVICE_CHECK_FENCE] = service_check_fence;
    services[CUBIN_SERVICE_CHECK_MEMBERS] = service_check_members;
    services[CUBIN_SERVICE_CHECK_SHUFFLED] = service_check_shuffled;
    services[CUBIN_SERVICE_CHECK_BARRIER] = service_check_barrier;
    services[CUBIN_SERVICE_CHECK_BYPASS] = service_check_bypass;
    services[CUBIN_SERVICE_CHECK_RUNS] = service_check_runs;
}

/* Work that the program did not wait for is given some time to be checked too. */
static void await_work(void)
{
    if (getpid() != checked_process)
        return;
    host_access_flush();
    watchdog_host_enters();
    for (unsigned i = 0; i < EXIT_POLLS && !timeline_is_idle(); i++)
        sleep_ns(EXIT_POLL_NS);
    watchdog_host_leaves(false);
}

static void note_exit(int status, void *unused)
{
    (void)unused;
    exit_status = status;
    await_work();
}

/* A program that reads a result too early may well fail an assertion before the work has ended. */
static void note_abort(int number)
{
    if (host_access_is_recent())
        await_work();
    raise(number);
}

static void watch_for_abort(void)
{
    struct sigaction old, own = {.sa_handler = note_abort, .sa_flags = (int)SA_RESETHAND};
    if (sigaction(SIGABRT, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(SIGABRT, &own, NULL);
}

/* After the program's own destructors, which may free things. A program that gives up is not
 * expected to. */
__attribute__((destructor)) static void finish(void)
{
    if (getpid() != checked_process)
        return;
    host_access_flush();
    if (exit_status == 0 && !api_call_saw_fault())
        lifetimes_report_leaks();
    findings_flush();
}

bool check_needs_cpu(void)
{
    return check_options_read();
}

void check_wrap(DriverTable *table)
{
    if (!check_options_read() || table->kind != DRIVER_CPU)
        return;
    checked_process = getpid();
    places_start();
    findings_start();
    host_access_start();
    watchdog_start();
    process_on_exit(note_exit);
    watch_for_abort();
    cpu_tool = (CpuTool){.hooks = CUBIN_HOOKS_CHECK,
                         .is_debugged = check_options.stops,
                         .install_services = install_services,
                         .observer = &sync_point_observer,
                         .red_zone = (size_t)getpagesize(),
                         .allocated = lifetimes_allocated,
                         .freed = lifetimes_freed,
                         .module_loaded = lifetimes_module_loaded,
                         .submitted = submitted,
                         .refused = replays_check,
                         .began = began,
                         .ended = ended,
                         .block_began = launch_begin_block,
                         .block_ended = launch_end_block,
                         .block_polled = watchdog_block_polled,
                         .faulted = faulted,
                         .host_faulted = host_access_faulted,
                         .library_place = collectives_place,
                         .library_mismatch = collectives_report_mismatch};
    waits_wrap(table);
    lifetimes_wrap(table);
    copies_wrap(table);
    images_wrap(table);
    api_call_wrap(table);
}
