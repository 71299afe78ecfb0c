/* The CPU driver says when each operation begins and ends. */
#include <stdlib.h>

#include "driver/tool.h"
#include "tools/prof/layer/calls.h"
#include "tools/prof/layer/counters.h"
#include "tools/prof/layer/devices.h"
#include "tools/prof/layer/forecast.h"
#include "tools/prof/layer/probes.h"
#include "tools/prof/layer/recorder.h"
#include "tools/prof/layer/work.h"

typedef struct Note {
    Activity activity;
    bool is_recorded; /* a kernel that is not still needs somewhere to count */
    LaunchCounters counters;
    Step *step; /* if its time is predicted */
} Note;

static bool is_counting;

static Storage storage_of(CUdeviceptr address)
{
    ToolAllocation allocation;
    if (!tool_find_allocation(address, &allocation))
        return STORAGE_PAGEABLE;
    switch (allocation.kind) {
    case MEMORY_PINNED:
    case MEMORY_REGISTERED: return STORAGE_PINNED;
    case MEMORY_MANAGED: return STORAGE_MANAGED;
    default: return STORAGE_DEVICE;
    }
}

static bool describe_kernel(Activity *activity, const CUDA_KERNEL_NODE_PARAMS *params)
{
    const CubinKernel *kernel = tool_find_kernel(params, &(ToolModule){0});
    if (!kernel)
        return false;
    activity->static_shared = kernel->shared_bytes;
    return work_describe_kernel(activity, kernel->name, params);
}

static bool describe(Activity *activity, const ToolStream *stream, const Work *work)
{
    activity->device = (uint8_t)stream->device;
    activity->context = (uint32_t)stream->context_id;
    activity->stream = (uint32_t)stream->id;
    switch (work->kind) {
    case WORK_KERNEL: return describe_kernel(activity, &work->kernel.params);
    case WORK_COPY: work_describe_copy(activity, &work->copy.params, storage_of); return true;
    case WORK_FILL:
        work_describe_fill(activity, storage_of(work->fill.dst),
                           work->fill.width * work->fill.elementSize *
                               max_u64(work->fill.height, 1));
        return true;
    case WORK_LIBRARY:
        call_enter(); /* it has come round the table */
        work_describe_other(activity, work->library->name);
        call_leave(work->library->name);
        return true;
    default: return false;
    }
}

static void *submitted(const ToolStream *stream, const Work *work)
{
    Note note = {.step = forecast_card() ? forecast_submit(stream, work) : NULL};
    /* A copy takes its predicted time even while the profiler is stopped. */
    bool is_running = recorder_is_running();
    bool is_described = is_running || (note.step && work->kind != WORK_KERNEL);
    note.is_recorded = is_described && describe(&note.activity, stream, work) && is_running;
    if (note.step && work->kind == WORK_KERNEL)
        note.counters.observation = probes_begin(&work->kernel.params);
    if (!note.is_recorded && !note.step && !(is_counting && work->kind == WORK_KERNEL))
        return NULL;
    Note *copy = recorder_allocate(sizeof *copy);
    *copy = note;
    return copy;
}

static void began(void *opaque)
{
    Note *note = opaque;
    note->activity.start = recorder_now();
}

static void predict(const Note *note, const LaunchTotals *totals, bool is_recorded)
{
    double values[METRIC_COUNT];
    metrics_evaluate(&totals->counts, values);
    forecast_finish(note->step,
                    &(Finish){note->activity, note->activity.start != 0, is_recorded,
                              note->counters.observation,
                              totals->kernel ? totals->number : UINT32_MAX,
                              values[METRIC_flop_count_sp], values[METRIC_flop_count_dp],
                              values[METRIC_flop_count_hp]});
}

static void ended(void *opaque)
{
    Note *note = opaque;
    Activity *activity = &note->activity;
    /* What follows a fault ends without having begun. */
    bool is_recorded = note->is_recorded && activity->start;
    if (is_recorded && !note->step) {
        activity->duration = recorder_now() - activity->start;
        recorder_activity(activity);
    }
    LaunchTotals totals = counters_finish(&note->counters, is_recorded ? activity : NULL);
    if (note->step)
        predict(note, &totals, is_recorded);
    free(note);
}

static void equipped(CubinContext *context)
{
    Note *note = tool_block(context)->launch_note;
    counters_attach(&note->counters, context);
}

static void install_services(CubinService *services[CUBIN_SERVICE_COUNT])
{
    services[CUBIN_SERVICE_PROFILE_ACCESS] = counters_take_pattern;
    probes_install(services);
}

void watch_cpu(bool counts)
{
    is_counting = counts;
    recorder_describe(true, counts, forecast_card() ? forecast_card()->name : "");
    cpu_tool = (CpuTool){
        .submitted = submitted, .began = began, .ended = ended, .compiled = call_compiled};
    if (counts) {
        cpu_tool.hooks = CUBIN_HOOKS_PROFILE;
        cpu_tool.install_services = install_services;
        cpu_tool.equipped = equipped;
    }
    if (forecast_card()) {
        cpu_tool.hooks = CUBIN_HOOKS_PREDICT;
        cpu_tool.module_loaded = probes_note_module;
        cpu_tool.block_began = probes_begin_block;
        cpu_tool.block_ended = probes_end_block;
    }
}
