#include "tools/prof/layer/totals.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/sync.h"
#include "base/vec.h"
#include "tools/prof/layer/recorder.h"

/* A record is NULL if the trace buffer had no room for it. */
typedef struct KernelTotals {
    uint32_t number;
    KernelRecord *record;
} KernelTotals;

typedef struct LineTotals {
    LineRecord *record;
    SampleRecord *samples[CUBIN_ACCESS_EVENTS];
} LineTotals;

static Lock lock;
static Arena arena;
static Map kernels = {.arena = &arena}, lines = {.arena = &arena};
static VEC(KernelRecord *) records; /* by number */

void totals_begin(LaunchTotals *totals, const Activity *launch)
{
    lock_acquire(&lock);
    uint32_t key[] = {launch->name, launch->device, getenv(PROF_ENV_LAUNCHES) ? records.count : 0};
    KernelTotals *kernel = map_get(&kernels, key, sizeof key);
    if (!kernel) {
        KernelRecord record = {.name = launch->name, .device = launch->device};
        kernel = ARENA_NEW(&arena, KernelTotals);
        kernel->number = (uint32_t)kernels.count;
        kernel->record = recorder_keep(RECORD_KERNEL, &record, sizeof record);
        map_put(&kernels, key, sizeof key, kernel);
        VEC_PUSH(&arena, &records, kernel->record);
    }
    const uint32_t *grid = launch->grid, *block = launch->block;
    *totals = (LaunchTotals){.kernel = kernel, .number = kernel->number};
    totals->counts.warps_launched =
        div_round_up((uint64_t)block[0] * block[1] * block[2], WARP_SIZE) * grid[0] * grid[1] *
        grid[2];
}

static LineTotals *find_line(LinePlace place)
{
    LineTotals *line = map_get(&lines, &place, sizeof place);
    if (!line) {
        line = ARENA_NEW(&arena, LineTotals);
        line->record =
            recorder_keep(RECORD_LINE, &(LineRecord){.place = place}, sizeof(LineRecord));
        map_put(&lines, &place, sizeof place, line);
    }
    return line;
}

void totals_add(LaunchTotals *totals, const char *file, uint32_t line, CubinEvent event,
                const Count *count, const Sample *sample)
{
    count_add(&totals->counts.of[event], count);
    if (file != totals->file) {
        totals->file = file;
        totals->file_name = recorder_name(file);
    }
    LinePlace place = {totals->kernel->number, totals->file_name, line};
    LineTotals *sums = find_line(place);
    if (sums->record)
        count_add(&sums->record->counts.of[event], count);
    if (!sample)
        return;
    SampleRecord **kept = &sums->samples[event];
    if (!*kept)
        *kept = recorder_keep(RECORD_SAMPLE, &(SampleRecord){place, *sample}, sizeof **kept);
    else if (sample_is_outdone(&(*kept)->sample, sample->excess, sample->transactions))
        (*kept)->sample = *sample;
}

void totals_end(LaunchTotals *totals)
{
    KernelRecord *record = totals->kernel->record;
    double values[METRIC_COUNT];
    metrics_evaluate(&totals->counts, values);
    for (MetricId id = 0; record && id < METRIC_COUNT; id++) {
        Spread *spread = &record->spreads[id];
        if (!record->launches || values[id] < spread->min)
            spread->min = values[id];
        if (values[id] > spread->max)
            spread->max = values[id];
        spread->sum += values[id];
    }
    if (record)
        record->launches++;
    lock_release(&lock);
}

void totals_predict(uint32_t kernel, const Prediction *prediction)
{
    lock_acquire(&lock);
    KernelRecord *record = kernel < records.count ? records.items[kernel] : NULL;
    if (record && prediction->ns > record->longest.ns)
        record->longest = *prediction;
    lock_release(&lock);
}
