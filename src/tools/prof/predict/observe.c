#include "tools/prof/predict/observe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "tools/prof/predict/line_events.h"

enum {
    TRACED_EVENTS = 1024, /* for each warp */
    MOST_TRACED_WAVES = 8,
    TRACED_WAVES_WITH_LOOPS = 4,
    VISITS_PER_MOMENT = 32, /* a block's uses of a line within so many count as one */
    WAVE_TIME = 1024,
    FIRST_EVENTS = 1024,
    LINES_PER_SLICE = 4, /* that lie together in one slice of the L2 cache */
};

struct Observer {
    Observer *next;
    Observation *launch;
    CubinProbes *head;
    CubinProbe *probes; /* from the code's first number */
    Visits visits;

    /* Of the running block. */
    uint64_t index;
    TracedBlock *traced; /* or NULL */
    LineEvents events;
    size_t events_before_merging;
};

static Visits new_visits(Observation *launch)
{
    const GpuListing *listing = launch->code->listing;
    Arena *arena = &launch->arena;
    bool has_atomics = launch->code->has_atomics;
    return (Visits){
        .of_all = ARENA_ARRAY(arena, uint64_t, listing->blocks.count),
        .of_slowest = ARENA_ARRAY(arena, uint64_t, listing->blocks.count),
        .slice_ticks = has_atomics ? ARENA_ARRAY(arena, uint64_t, ATOMIC_BUCKETS) : NULL,
        .op_ticks = has_atomics ? ARENA_ARRAY(arena, uint64_t, listing->ops.count) : NULL};
}

Observation *observation_begin(const KernelCode *code, LaunchShape shape)
{
    Arena arena = {0};
    Observation *launch = ARENA_NEW(&arena, Observation);
    GpuOccupancy occupancy = gpu_occupancy(
        code->card, (GpuBlockNeeds){shape.threads, code->resources.registers, shape.shared_bytes});
    occupancy.blocks = max_u32(occupancy.blocks, 1);
    uint64_t per_sm = div_round_up(shape.blocks, code->card->sm_count);
    uint64_t waves = div_round_up(per_sm, occupancy.blocks);
    *launch =
        (Observation){arena,
                      code,
                      shape,
                      occupancy,
                      .warps = (uint32_t)div_round_up(shape.threads, WARP_SIZE),
                      .resident = (uint32_t)min_u64(per_sm, occupancy.blocks),
                      .waves = waves,
                      .traced_waves = (uint32_t)min_u64(
                          waves, code->has_loops ? TRACED_WAVES_WITH_LOOPS : MOST_TRACED_WAVES),
                      .sampled_hashes = CUBIN_SAMPLED_HASHES};
    launch->traced =
        ARENA_ARRAY(&launch->arena, TracedBlock, (size_t)launch->traced_waves * launch->resident);
    launch->visits = new_visits(launch);
    return launch;
}

static void add_counts(uint64_t *sums, const uint64_t *more, size_t count)
{
    for (size_t i = 0; more && i < count; i++)
        sums[i] += more[i];
}

void observation_end(Observation *launch)
{
    const GpuListing *listing = launch->code->listing;
    Visits *sum = &launch->visits;
    for (Observer *observer = launch->observers; observer; observer = observer->next) {
        const Visits *more = &observer->visits;
        add_counts(sum->of_all, more->of_all, listing->blocks.count);
        add_counts(sum->of_slowest, more->of_slowest, listing->blocks.count);
        add_counts(sum->slice_ticks, more->slice_ticks, ATOMIC_BUCKETS);
        add_counts(sum->op_ticks, more->op_ticks, listing->ops.count);
        for (uint32_t i = 0; i < GRID_SLICES; i++) {
            sum->slices[i].sum += more->slices[i].sum;
            sum->slices[i].longest = max_u64(sum->slices[i].longest, more->slices[i].longest);
        }
        free(observer->events.items);
    }
    launch->observers = NULL;
}

size_t observation_bytes(const Observation *launch)
{
    size_t bytes = launch->arena.total + launch->events.capacity * sizeof(LineEvent);
    for (uint32_t i = 0; i < launch->traced_waves * launch->resident; i++)
        bytes += launch->traced[i].arena.total;
    return bytes;
}

void observation_free(Observation *launch)
{
    for (uint32_t i = 0; i < launch->traced_waves * launch->resident; i++)
        arena_free(&launch->traced[i].arena);
    free(launch->events.items);
    Arena arena = launch->arena;
    arena_free(&arena);
}

Observer *observer_new(Observation *launch, CubinProbes *head)
{
    lock_acquire(&launch->lock);
    Observer *observer = ARENA_NEW(&launch->arena, Observer);
    *observer = (Observer){launch->observers, launch, head,
                           ARENA_ARRAY(&launch->arena, CubinProbe, launch->code->number_count),
                           .visits = new_visits(launch)};
    launch->observers = observer;
    lock_release(&launch->lock);
    head->blocks = (CubinProbe *)((uintptr_t)observer->probes -
                                  (uintptr_t)launch->code->first_number * sizeof(CubinProbe));
    return observer;
}

/* Blocks go to the multiprocessors in turn. The one that is traced lies away from the grid's edges,
 * and its waves are spread evenly through the launch. */
static TracedBlock *trace_for(const Observation *launch, uint64_t index)
{
    uint64_t sms = min_u64(launch->code->card->sm_count, launch->shape.blocks);
    if (index % sms != sms * 3 / 8)
        return NULL;
    uint64_t wave = index / sms / launch->resident, slot = index / sms % launch->resident;
    for (uint64_t i = 0; i < launch->traced_waves; i++)
        if (wave == (2 * i + 1) * launch->waves / (2ULL * launch->traced_waves))
            return &launch->traced[i * launch->resident + slot];
    return NULL;
}

static CubinProbe *probe_of(const Observer *observer, uint32_t number)
{
    return &observer->probes[number - observer->launch->code->first_number];
}

static void set_traced_warps(const Observer *observer, uint32_t warps)
{
    VEC_FOR_EACH (block, &observer->launch->code->listing->blocks)
        probe_of(observer, block->number)->traced_warps = warps;
}

void observer_begin_block(Observer *observer, uint64_t index)
{
    observer->index = index;
    observer->events_before_merging = FIRST_EVENTS;
    observer->traced = trace_for(observer->launch, index);
    if (observer->traced)
        set_traced_warps(observer, UINT32_MAX);
}

static uint32_t slowest_warp(const Observer *observer, uint64_t *cycles)
{
    const Observation *launch = observer->launch;
    const GpuListing *listing = launch->code->listing;
    uint64_t sums[WARP_SIZE];
    memset(sums, 0, launch->warps * sizeof *sums);
    for (uint32_t i = 0; i < listing->blocks.count; i++) {
        const uint64_t *visits = probe_of(observer, listing->blocks.items[i].number)->visits;
        for (uint32_t warp = 0; warp < launch->warps; warp++)
            sums[warp] += visits[warp] * launch->code->rough_cycles[i];
    }
    uint32_t slowest = 0;
    for (uint32_t warp = 1; warp < launch->warps; warp++)
        slowest = sums[warp] > sums[slowest] ? warp : slowest;
    *cycles = sums[slowest];
    return slowest;
}

static void collect_visits(Observer *observer)
{
    const Observation *launch = observer->launch;
    const GpuListing *listing = launch->code->listing;
    uint64_t cycles;
    uint32_t slowest = slowest_warp(observer, &cycles);
    for (uint32_t i = 0; i < listing->blocks.count; i++) {
        uint64_t *visits = probe_of(observer, listing->blocks.items[i].number)->visits, sum = 0;
        observer->visits.of_slowest[i] += visits[slowest];
        for (uint32_t warp = 0; warp < launch->warps; warp++) {
            sum += visits[warp];
            visits[warp] = 0;
        }
        observer->visits.of_all[i] += sum;
    }
    Slice *slice =
        &observer->visits.slices[observer->index / div_round_up(launch->shape.blocks, GRID_SLICES)];
    slice->sum += cycles;
    slice->longest = max_u64(slice->longest, cycles);
}

/* The first wave starts at once. Each later block starts when an earlier one ends. */
static void hand_over_events(Observer *observer)
{
    Observation *launch = observer->launch;
    LineEvents *events = &observer->events;
    uint64_t wave = (uint64_t)launch->resident * launch->code->card->sm_count;
    uint64_t start = observer->index < wave ? 0 : observer->index * WAVE_TIME / wave;
    line_events_merge(events, &launch->sampled_hashes);
    lock_acquire(&launch->lock);
    for (LineEvent *event = events->items; event < events->items + events->count; event++) {
        uint64_t visits = observer->head->progress[event->warp];
        event->time = start + event->time * VISITS_PER_MOMENT * WAVE_TIME / max_u64(visits, 1);
        line_events_add(&launch->events, event);
    }
    line_events_thin(&launch->events, &launch->sampled_hashes);
    lock_release(&launch->lock);
    events->count = 0;
}

void observer_end_block(Observer *observer)
{
    collect_visits(observer);
    if (observer->events.count)
        hand_over_events(observer);
    memset(observer->head->progress, 0, observer->launch->warps * sizeof(uint64_t));
    if (observer->traced)
        set_traced_warps(observer, 0);
}

/* Once a warp's trace is full, it takes only the first visit to each block. */
void observer_visit(Observer *observer, uint32_t warp, CubinProbeSite site)
{
    WarpTrace *trace = &observer->traced->warps[warp];
    CubinProbe *probe = probe_of(observer, site.block);
    if (trace->events++ >= TRACED_EVENTS && probe->visits[warp] > 1) {
        probe->traced_warps &= ~(1U << warp);
        return;
    }
    uint32_t index = kernel_code_block(observer->launch->code, site.block);
    VEC_PUSH(&observer->traced->arena, &trace->words, (TraceWord){.event = {false, false, index}});
}

static void trace_access(const Observer *observer, uint32_t warp, uint32_t op,
                         const Request *request)
{
    Arena *arena = &observer->traced->arena;
    WarpTrace *trace = &observer->traced->warps[warp];
    trace->events++;
    VEC_PUSH(arena, &trace->words, (TraceWord){.event = {true, false, op}});
    VEC_PUSH(arena, &trace->words,
             (TraceWord){.access = {request->space, request->line_count, request->fewest_passes,
                                    request->passes}});
    for (const LineUse *use = request->lines; use < request->lines + request->line_count; use++)
        VEC_PUSH(
            arena, &trace->words,
            (TraceWord){.line = {sectors_of(use->words), (uint32_t)(scramble(use->line) >> 36)}});
}

static void sample_lines(Observer *observer, uint32_t warp, uint32_t index, uint32_t mask,
                         const uint64_t *addresses)
{
    const GpuAccess *access = &observer->launch->code->listing->ops.items[index].access;
    LineEvents *events = &observer->events;
    uint32_t hashes = observer->launch->sampled_hashes;
    LineEvent event = {.time = observer->head->progress[warp] / VISITS_PER_MOMENT, index, warp};
    FOR_EACH_LANE (lane, mask) {
        if (cubin_line_hash(addresses[lane]) >= hashes)
            continue;
        uint32_t words = words_at(addresses[lane], access->bytes);
        event.line = addresses[lane] / LINE_BYTES;
        event.read_words = access->action == GPU_STORE ? 0 : words;
        event.written_words = access->action == GPU_LOAD ? 0 : words;
        line_events_join(events, &event);
    }
    if (events->count < observer->events_before_merging)
        return;
    line_events_merge(events, &observer->launch->sampled_hashes);
    line_events_thin(events, &observer->launch->sampled_hashes);
    observer->events_before_merging = 2 * events->count + FIRST_EVENTS;
}

/* If the assembler can tell that all lanes have one address, it has a warp combine its integers. */
static bool is_combined(const GpuListing *listing, const GpuOp *op)
{
    const PtxOpcode *opcode = op->inst->opcode;
    bool is_uniform = op->inst->operands[op->access.operand].items->kind != PTX_REGISTER ||
                      listing->registers.items[op->sources.items[0]].is_uniform;
    return is_uniform && !ptx_is_float(opcode->types[0]) && !ptx_has(opcode, PTX_CAS) &&
           !ptx_has(opcode, PTX_EXCH);
}

/* A slice of the L2 cache serves one lane of each word of a sector at a time, and no word again
 * until its last result is ready. */
static void count_atomic(Observer *observer, uint32_t index, uint32_t mask,
                         const uint64_t *addresses)
{
    const KernelCode *code = observer->launch->code;
    const GpuTiming *timing = code->card->timing;
    const GpuOp *op = &code->listing->ops.items[index];
    double per_word = ptx_is_float(op->inst->opcode->types[0]) ? timing->atomic_float_cycles
                                                               : timing->atomic_integer_cycles;
    double per_sector =
        timing->atomic_sector_cycles * (ptx_bits(op->inst->opcode->types[0]) > 32 ? 2 : 1);
    Request request;
    request_find_lines(&request, op, is_combined(code->listing, op) ? mask & -mask : mask,
                       addresses);
    for (const LineUse *use = request.lines; use < request.lines + request.line_count; use++) {
        uint32_t turns = 0, most = 0;
        for (uint32_t i = 0; i < LINE_SECTORS; i++) {
            turns += use->repeats[i];
            most = max_u32(most, use->repeats[i]);
        }
        uint64_t ticks = (uint64_t)(fmax(turns * per_sector, most * per_word) * TICKS_PER_CYCLE);
        observer->visits.slice_ticks[scramble(use->line / LINES_PER_SLICE) % ATOMIC_BUCKETS] +=
            ticks;
        observer->visits.op_ticks[index] += ticks;
    }
}

void observer_access(Observer *observer, uint32_t warp, CubinProbeSite site, uint32_t mask,
                     const uint64_t *addresses, GpuSpace generic_space)
{
    const Observation *launch = observer->launch;
    const GpuListing *listing = launch->code->listing;
    uint32_t index =
        listing->blocks.items[kernel_code_block(launch->code, site.block)].first + site.place;
    const GpuOp *op = &listing->ops.items[index];
    GpuSpace space = op->access.space == GPU_GENERIC ? generic_space : op->access.space;
    mask &= (uint32_t)low_bits(op->access.lanes);
    if (!space || !mask)
        return;
    if (space == GPU_GLOBAL || space == GPU_IMAGE)
        sample_lines(observer, warp, index, mask, addresses);
    if (space == GPU_GLOBAL && op->access.action == GPU_ATOMIC)
        count_atomic(observer, index, mask, addresses);
    if (!(probe_of(observer, site.block)->traced_warps >> warp & 1))
        return;
    /* Each thread's frame has a generic address of its own here; on a GPU they have the same. */
    static const uint64_t same_place[WARP_SIZE];
    if (space == GPU_LOCAL && op->access.space == GPU_GENERIC)
        addresses = same_place;
    Request request;
    uint32_t slot = (uint32_t)(observer->traced - launch->traced) % launch->resident;
    request_describe(&request, op, space, mask, addresses, slot * WARP_SIZE + warp);
    if (request.line_count || !op->access.is_bulk)
        trace_access(observer, warp, index, &request);
}
