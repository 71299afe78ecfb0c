#include "tools/prof/layer/counters.h"

#include <stdlib.h>

#include "format/cubin/place.h"
#include "tools/prof/layer/recorder.h"
#include "tools/prof/model/cost.h"

typedef struct TermCount {
    Count count;
    Sample *sample; /* of an access, once it has happened */
} TermCount;

/* One thread at a time uses it. */
struct CounterSet {
    CounterSet *next;
    const CubinContext *context;
    const CubinKernel *kernel;
    const CubinModule *cubin;
    uint32_t block_x;
    char *counters;
    Observer *observer;
    TermCount terms[];
};

void counters_attach(LaunchCounters *counters, CubinContext *context)
{
    ToolBlock *block = tool_block(context);
    const CubinKernel *kernel = block->kernel;
    CounterSet *set = counters->sets;
    while (set && (set->context != context || set->kernel != kernel))
        set = set->next;
    if (!set) {
        size_t head = align_up(
            sizeof *set + kernel->term_count * sizeof(TermCount) + sizeof(CubinProbes), 16);
        set = recorder_allocate(head + kernel->counter_bytes);
        *set = (CounterSet){
            counters->sets,     context, kernel, block->cubin, context->launch->block.x,
            (char *)set + head, NULL};
        if (counters->observation)
            set->observer = observer_new(counters->observation, (CubinProbes *)set->counters - 1);
        while (!atomic_compare_exchange_weak(&counters->sets, &set->next, set))
            continue;
    }
    block->note = set;
    context->counters = set->counters;
}

Observer *counters_observer(const CubinContext *context)
{
    return ((const CounterSet *)tool_block(context)->note)->observer;
}

static void keep_sample(const CounterSet *set, TermCount *term, CubinEvent event,
                        const WarpAccess *access, uint32_t warp, Cost cost)
{
    Sample sample = {event,        access->bytes,     access->mask, warp,
                     set->block_x, cost.transactions, cost.excess,  {0}};
    int64_t lowest = INT64_MAX;
    FOR_EACH_LANE (lane, access->mask) {
        int64_t address = access_address(event, access, lane);
        lowest = address < lowest ? address : lowest;
    }
    FOR_EACH_LANE (lane, access->mask)
        sample.addresses[lane] = (uint64_t)access_address(event, access, lane) -
                                 ((uint64_t)lowest & -(uint64_t)CUBIN_SECTOR_BYTES);
    if (!term->sample)
        term->sample = recorder_allocate(sizeof sample);
    *term->sample = sample;
}

static void count_access(CounterSet *set, uint32_t index, const CubinPattern *pattern,
                         uint32_t place)
{
    const CubinTerm *term = &set->kernel->terms[index];
    TermCount *sum = &set->terms[index];
    WarpAccess access = {pattern->offsets, place + (uint64_t)term->offset, pattern->mask,
                         term->amount};
    Cost cost = cost_of_access((CubinEvent)term->event, &access);
    uint64_t times = pattern->counts[place];
    count_add(&sum->count,
              &(Count){times, times * (unsigned)__builtin_popcount(pattern->mask),
                       times * cost.transactions, times * cost.excess, times * cost.bytes});
    if (sample_is_outdone(sum->sample, cost.excess, cost.transactions))
        keep_sample(set, sum, (CubinEvent)term->event, &access, pattern->warp, cost);
}

static void empty_pattern(CounterSet *set, uint32_t first_term, uint32_t way)
{
    const CubinKernel *kernel = set->kernel;
    uint32_t counter = kernel->terms[first_term].counter;
    CubinPattern *pattern = (CubinPattern *)(set->counters + counter) + way;
    for (; pattern->places; pattern->places &= pattern->places - 1) {
        uint32_t place = trailing_zeros(pattern->places);
        for (uint32_t i = first_term;
             pattern->mask && i < kernel->term_count && kernel->terms[i].counter == counter; i++)
            count_access(set, i, pattern, place);
        pattern->counts[place] = 0;
    }
}

void counters_take_pattern(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)values;
    empty_pattern(tool_block(context)->note, (uint32_t)(imm >> 32), cubin_pattern_way(mask));
}

static void read_counters(CounterSet *set, LaunchTotals *totals)
{
    const CubinTerm *terms = set->kernel->terms;
    for (uint32_t i = 0; i < set->kernel->term_count; i++) {
        TermCount *sum = &set->terms[i];
        if (terms[i].event >= CUBIN_ACCESS_EVENTS) {
            const CubinCount *count = (const CubinCount *)(set->counters + terms[i].counter);
            sum->count.warps = count->warps * terms[i].amount;
            sum->count.threads = count->threads * terms[i].amount;
        } else if (i == 0 || terms[i - 1].counter != terms[i].counter) {
            for (uint32_t way = 0; way < CUBIN_PATTERN_WAYS; way++)
                empty_pattern(set, i, way);
        }
        if (!sum->count.warps)
            continue;
        SourcePlace place = cubin_place(set->cubin, terms[i].site);
        totals_add(totals, place.file, place.line, (CubinEvent)terms[i].event, &sum->count,
                   sum->sample);
    }
}

LaunchTotals counters_finish(LaunchCounters *counters, const Activity *launch)
{
    LaunchTotals totals = {0};
    if (counters->observation)
        observation_end(counters->observation);
    if (counters->sets && launch) {
        totals_begin(&totals, launch);
        for (CounterSet *set = counters->sets; set; set = set->next)
            read_counters(set, &totals);
        totals_end(&totals);
    }
    for (CounterSet *set = counters->sets, *next; set; set = next) {
        next = set->next;
        for (uint32_t i = 0; i < set->kernel->term_count; i++)
            free(set->terms[i].sample);
        free(set);
    }
    return totals;
}
