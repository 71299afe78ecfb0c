/* Plays a warp's trace alone, to find how long it waits for its own results.
 *
 * The assembler orders the instructions between two branches or barriers so that each starts as
 * soon as its operands are ready. That stretch of code is a window. It ends when its last
 * instruction has issued; a result that is still on its way delays a later window instead. */
#include <math.h>
#include <string.h>

#include "tools/prof/predict/usage.h"

enum { MOST_REPLAYED_OPS = 100000, COPY_GROUPS = 8, LONG_WAIT = 100 };

typedef struct Outcome {
    bool happens, misses;
    GpuSpace space;
    uint32_t passes;
} Outcome;

/* A time, and the operation whose result is awaited until then. */
typedef struct Moment {
    double cycle;
    uint32_t cause;
} Moment;

typedef struct Warp {
    const Observation *launch;
    const OpUsage *ops;
    Outcome *outcomes;  /* by operation, on this visit */
    double *far_credit; /* by operation: spreads its trips to memory evenly */
    Moment *ready;      /* by register */
    double window;      /* when the window began */
    Moment last;        /* when its latest instruction issued */
    double busy[GPU_PIPE_COUNT];
    /* Of the instructions that wait long: when the first can start, and their cycles of issue. */
    double late_start, late_cycles;
    Moment stored[GPU_IMAGE + 1]; /* by space: a later load may not pass this store */
    Moment copied, groups[COPY_GROUPS];
    uint32_t group_count;
} Warp;

static Moment later(Moment a, Moment b)
{
    return b.cycle > a.cycle ? b : a;
}

static double window_end(const Warp *warp)
{
    double end = fmax(warp->last.cycle, warp->late_start + warp->late_cycles);
    for (GpuPipe pipe = 0; pipe < GPU_PIPE_COUNT; pipe++)
        end = fmax(end, warp->window + warp->busy[pipe]);
    return end;
}

static void begin_window(Warp *warp, double delay)
{
    warp->window = warp->last.cycle = window_end(warp) + delay;
    warp->late_start = warp->late_cycles = 0;
    memset(warp->busy, 0, sizeof warp->busy);
}

static double time_in_memory(Warp *warp, uint32_t index)
{
    const GpuTiming *timing = warp->launch->code->card->timing;
    const Outcome *outcome = &warp->outcomes[index];
    double near = outcome->space == GPU_IMAGE ? timing->texture_latency
                  : outcome->space == GPU_SHARED || outcome->space == GPU_CONSTANT
                      ? timing->shared_latency
                      : timing->l1_latency;
    near += outcome->passes;
    if (!outcome->misses)
        return near;
    bool is_far = (warp->far_credit[index] += warp->ops[index].far_share) >= 0.5;
    warp->far_credit[index] -= is_far;
    return near - timing->l1_latency + (is_far ? timing->dram_latency : timing->l2_latency);
}

/* When what an instruction waits for, besides its operands, is there. */
static Moment wait_for_copies(Warp *warp, const GpuOp *op)
{
    const PtxInst *inst = op->inst;
    if (gpu_op_kind(op) == PTX_OP_mbarrier_wait || ptx_is_named(inst->opcode, "cp.async.wait_all"))
        return warp->copied;
    if (!inst->opcode->role_count) {
        warp->groups[warp->group_count++ % COPY_GROUPS] = warp->copied;
        return (Moment){0};
    }
    uint64_t pending = inst->operands[0].value;
    if (pending >= min_u32(warp->group_count, COPY_GROUPS))
        return (Moment){0};
    return warp->groups[(warp->group_count - 1 - pending) % COPY_GROUPS];
}

static Moment start_of(Warp *warp, const GpuOp *op, const Outcome *outcome)
{
    Moment start = {warp->window, UINT32_MAX};
    VEC_FOR_EACH (source, &op->sources)
        start = later(start, warp->ready[*source]);
    bool is_ordered =
        outcome->happens && op->access.action != GPU_STORE && !ptx_has(op->inst->opcode, PTX_NC);
    if (is_ordered)
        start = later(start, warp->stored[outcome->space]);
    if (gpu_op_kind(op) == PTX_OP_copy_group || gpu_op_kind(op) == PTX_OP_mbarrier_wait)
        start = later(start, wait_for_copies(warp, op));
    return start;
}

/* A warp has a quarter of each unit, but all of the L1 cache. */
static void occupy_units(Warp *warp, const GpuOp *op, const Outcome *outcome, Moment start)
{
    const GpuCard *card = warp->launch->code->card;
    double longest = outcome->happens ? outcome->passes : 0;
    warp->busy[GPU_L1] += longest;
    for (GpuPipe pipe = 0; pipe < GPU_L1; pipe++) {
        double cycles = op->cost.uses[pipe] * GPU_SCHEDULERS * WARP_SIZE / card->lanes[pipe];
        warp->busy[pipe] += cycles;
        longest = fmax(longest, cycles);
    }
    if (start.cycle > warp->window + LONG_WAIT) {
        warp->late_start = warp->late_cycles ? fmin(warp->late_start, start.cycle) : start.cycle;
        warp->late_cycles += op->cost.uses[GPU_TENSOR] ? longest : op->cost.uses[GPU_ISSUE];
    }
    warp->last = later(warp->last, (Moment){start.cycle + op->cost.uses[GPU_ISSUE], start.cause});
}

/* The delay of an instruction that nothing may pass; negative for any other. */
static double fence_delay(const Warp *warp, const GpuOp *op)
{
    const GpuTiming *timing = warp->launch->code->card->timing;
    switch (gpu_op_kind(op)) {
    case PTX_OP_barrier:
    case PTX_OP_barrier_red:
        return timing->barrier_latency + timing->barrier_latency_per_warp * warp->launch->warps;
    case PTX_OP_membar:
    case PTX_OP_fence:
        return ptx_has(op->inst->opcode, PTX_CTA) ? timing->l1_latency : 2 * timing->l2_latency;
    case PTX_OP_cluster_wait: return timing->l2_latency;
    case PTX_OP_copy_group:
    case PTX_OP_mbarrier_wait: return 0;
    default: return -1;
    }
}

static void run_op(Warp *warp, uint32_t index)
{
    const GpuOp *op = &warp->launch->code->listing->ops.items[index];
    Outcome *outcome = &warp->outcomes[index];
    Moment start = start_of(warp, op, outcome),
           done = {start.cycle + op->cost.latency, start.cause};
    if (outcome->happens)
        done = (Moment){start.cycle + time_in_memory(warp, index), index};
    if (outcome->happens && op->access.action != GPU_LOAD)
        warp->stored[outcome->space] = later(warp->stored[outcome->space], start);
    if (op->access.is_async)
        warp->copied = later(warp->copied, done);
    VEC_FOR_EACH (result, &op->results)
        warp->ready[*result] = done;
    if (!gpu_op_is_free(op))
        occupy_units(warp, op, outcome, start);
    outcome->happens = false;
    if (fence_delay(warp, op) >= 0)
        begin_window(warp, fence_delay(warp, op));
}

static const TraceWord *read_outcomes(Warp *warp, const TraceWord *word, const TraceWord *end)
{
    for (; word < end && word->event.is_access; word += 2 + word[1].access.line_count)
        warp->outcomes[word->event.index] = (Outcome){
            true, word->event.misses, (GpuSpace)word[1].access.space, word[1].access.passes};
    return word;
}

/* Over all replayed warps. */
typedef struct Sums {
    double *cycles, *visits; /* by block */
    double *waits;           /* by operation */
    uint64_t ops;
} Sums;

static void replay(Warp *warp, const WarpTrace *trace, Sums *sums)
{
    const KernelCode *code = warp->launch->code;
    const TraceWord *end = trace->words.items + trace->words.count;
    uint32_t previous = UINT32_MAX, trip = 0;
    for (const TraceWord *word = read_outcomes(warp, trace->words.items, end); word < end;) {
        uint32_t index = word->event.index;
        const GpuBlock *block = &code->listing->blocks.items[index];
        word = read_outcomes(warp, word + 1, end);
        double before = window_end(warp);
        trip = index == previous ? trip + 1 : 0;
        if (!block->is_predicated && trip % block->unrolling == 0)
            begin_window(warp, code->card->timing->branch_latency);
        for (uint32_t i = block->first; i < block->end; i++)
            run_op(warp, i);
        double cycles = window_end(warp) - before;
        sums->cycles[index] += cycles;
        sums->visits[index]++;
        if (warp->last.cause != UINT32_MAX)
            sums->waits[warp->last.cause] += cycles;
        sums->ops += block->end - block->first;
        previous = index;
    }
}

static const WarpTrace *longest_trace(const TracedBlock *block)
{
    const WarpTrace *longest = block->warps;
    for (const WarpTrace *trace = block->warps; trace < block->warps + WARP_SIZE; trace++)
        longest = trace->events > longest->events ? trace : longest;
    return longest;
}

double model_latency(Observation *launch, const OpUsage *ops, double *by_op)
{
    const GpuListing *listing = launch->code->listing;
    Arena *arena = &launch->arena;
    Sums sums = {ARENA_ARRAY(arena, double, listing->blocks.count),
                 ARENA_ARRAY(arena, double, listing->blocks.count), .waits = by_op};
    Warp fresh = {launch,
                  ops,
                  ARENA_ARRAY(arena, Outcome, listing->ops.count),
                  ARENA_ARRAY(arena, double, listing->ops.count),
                  .ready = ARENA_ARRAY(arena, Moment, listing->registers.count),
                  .last.cause = UINT32_MAX};
    /* The last blocks find the cache as most blocks do. */
    for (uint32_t i = launch->traced_waves * launch->resident;
         i-- > 0 && sums.ops < MOST_REPLAYED_OPS;) {
        Warp warp = fresh;
        const WarpTrace *trace = longest_trace(&launch->traced[i]);
        memset(warp.ready, 0, listing->registers.count * sizeof(Moment));
        if (trace->words.count)
            replay(&warp, trace, &sums);
    }
    double total = 0;
    for (uint32_t i = 0; i < listing->blocks.count; i++) {
        double each =
            sums.visits[i] ? sums.cycles[i] / sums.visits[i] : launch->code->rough_cycles[i];
        total += each * (double)launch->visits.of_slowest[i];
    }
    return total / (double)launch->shape.blocks;
}
