/* The assembler needs a register for each value that is alive, and takes more to start loads early.
 * So the estimate lies between two counts of live values: one with each load just before its first
 * use, and one with it at the top of its block. The constants were chosen to suit what `ptxas -v`
 * says of the kernels in tests/ and examples/. */
#include "gpu/resources.h"

#include <math.h>

/* Registers for each live word, besides a fixed few: more for the first words, as pairs must be
 * aligned; fewer for those that another order of the block would not keep alive, and for those that
 * only early loads do. */
static const double BASE = 2.5, PER_FIRST_WORD = 1.2, PER_AVOIDABLE_WORD = 0.3,
                    PER_EARLY_WORD = 0.75;

enum {
    FIRST_WORDS = 16,
    UNAVOIDABLE_WORDS = 12, /* beyond those that are carried between blocks */
    MOST_SPARE_ADDRESSES = 4,
    FULL_OCCUPANCY_REGISTERS = 32, /* it does not go past this merely to start loads early */
    REGISTER_UNIT = 8,
    LEAST_WITH_CALLS = 24,
};

/* Where one register is alive in one block. The marks say which register that is, from 1. */
typedef struct Span {
    uint32_t touched_mark, live_in_mark, live_out_mark, killed_mark;
    uint32_t first, second, last; /* operations that mention it */
} Span;

typedef struct Mention {
    uint32_t op;
    bool writes;
} Mention;
typedef VEC(Mention) Mentions;

typedef struct Liveness {
    const GpuListing *listing;
    Arena *arena;
    Span *spans; /* by block */
    GpuIndices touched, pending;
    /* By operation: how the number of live words changes there. */
    float *sunk, *hoisted;
} Liveness;

static Mentions *find_mentions(const GpuListing *listing, Arena *arena)
{
    Mentions *mentions = ARENA_ARRAY(arena, Mentions, listing->registers.count);
    for (uint32_t i = 0; i < listing->ops.count; i++) {
        VEC_FOR_EACH (source, &listing->ops.items[i].sources)
            VEC_PUSH(arena, &mentions[*source], (Mention){i, false});
        VEC_FOR_EACH (result, &listing->ops.items[i].results)
            VEC_PUSH(arena, &mentions[*result], (Mention){i, true});
    }
    return mentions;
}

static Span *touch(Liveness *l, uint32_t block, uint32_t mark, uint32_t op)
{
    Span *span = &l->spans[block];
    if (span->touched_mark != mark) {
        span->touched_mark = mark;
        span->first = span->second = span->last = op;
        VEC_PUSH(l->arena, &l->touched, block);
    }
    return span;
}

static void make_live_in(Liveness *l, uint32_t block, uint32_t mark)
{
    Span *span = &l->spans[block];
    if (span->killed_mark == mark || span->live_in_mark == mark)
        return;
    span->live_in_mark = mark;
    VEC_PUSH(l->arena, &l->pending, block);
}

static void find_spans(Liveness *l, const Mentions *mentions, uint32_t mark)
{
    l->touched.count = 0;
    VEC_FOR_EACH (mention, mentions) {
        uint32_t block = l->listing->ops.items[mention->op].block;
        Span *span = touch(l, block, mark, mention->op);
        span->second = span->second == span->first ? mention->op : span->second;
        span->last = mention->op;
        if (mention->writes)
            span->killed_mark = mark;
        else
            make_live_in(l, block, mark);
    }
    while (l->pending.count) {
        const GpuBlock *block = &l->listing->blocks.items[VEC_POP(&l->pending)];
        VEC_FOR_EACH (from, &block->predecessors) {
            touch(l, *from, mark, l->listing->blocks.items[*from].first)->live_out_mark = mark;
            make_live_in(l, *from, mark);
        }
    }
}

static void add_span(float *changes, uint32_t first, uint32_t end, float words)
{
    changes[first] += words;
    changes[end] -= words;
}

static void count_register(Liveness *l, const GpuRegister *known, uint32_t mark)
{
    VEC_FOR_EACH (index, &l->touched) {
        const Span *span = &l->spans[*index];
        const GpuBlock *block = &l->listing->blocks.items[*index];
        uint32_t first = span->live_in_mark == mark ? block->first : span->first;
        uint32_t end = span->live_out_mark == mark ? block->end : span->last;
        bool is_loaded = span->live_in_mark != mark && l->listing->ops.items[first].access.space;
        add_span(l->sunk, is_loaded && span->second > first ? span->second - 1 : first, end,
                 (float)known->words);
        add_span(l->hoisted, is_loaded ? block->first : first, end,
                 (float)(known->words * (is_loaded ? block->unrolling : 1)));
    }
}

static Liveness find_liveness(const GpuListing *listing, Arena *arena)
{
    uint32_t count = listing->ops.count + 1;
    Liveness l = {listing, arena, ARENA_ARRAY(arena, Span, listing->blocks.count),
                  .sunk = ARENA_ARRAY(arena, float, count),
                  .hoisted = ARENA_ARRAY(arena, float, count)};
    const Mentions *mentions = find_mentions(listing, arena);
    for (uint32_t i = 0; i < listing->registers.count; i++) {
        const GpuRegister *known = &listing->registers.items[i];
        if (known->is_constant || !known->words)
            continue;
        find_spans(&l, &mentions[i], i + 1);
        count_register(&l, known, i + 1);
    }
    return l;
}

typedef struct Peak {
    float carried, sunk, hoisted; /* carried from one block to the next */
    uint32_t stack_bytes;
    bool is_started;
} Peak;

static uint32_t frame_bytes(const PtxFunction *function)
{
    uint64_t bytes = 0;
    VEC_FOR_EACH (symbol, &function->frame)
        if ((*symbol)->variable->space == PTX_LOCAL)
            bytes = align_up(bytes, max_u32((*symbol)->variable->alignment, 1)) +
                    (*symbol)->variable->size;
    return (uint32_t)align_up(bytes, 8);
}

static Peak peak_of_function(const Liveness *l, Peak *peaks, uint32_t index);

static Peak higher(Peak a, Peak b)
{
    return (Peak){fmaxf(a.carried, b.carried), fmaxf(a.sunk, b.sunk), fmaxf(a.hoisted, b.hoisted),
                  max_u32(a.stack_bytes, b.stack_bytes), true};
}

static Peak peak_of_callees(const Liveness *l, Peak *peaks, const GpuOp *op)
{
    Peak peak = {0};
    const PtxSymbol *callee = gpu_callee(op->inst);
    for (uint32_t i = 1; gpu_op_kind(op) == PTX_OP_call && i < l->listing->functions.count; i++)
        if (!callee || l->listing->functions.items[i].symbol == callee)
            peak = higher(peak, peak_of_function(l, peaks, i));
    return peak;
}

/* A recursive call adds nothing: the caller's values are saved on the stack. */
static Peak peak_of_function(const Liveness *l, Peak *peaks, uint32_t index)
{
    if (peaks[index].is_started)
        return peaks[index];
    peaks[index].is_started = true;
    const GpuFunction *function = &l->listing->functions.items[index];
    Peak peak = {0};
    float sunk = 0, hoisted = 0;
    for (uint32_t i = 0; i < function->end; i++) {
        sunk += l->sunk[i];
        hoisted += l->hoisted[i];
        if (i < function->first)
            continue;
        const GpuOp *op = &l->listing->ops.items[i];
        bool is_last = i + 1 == l->listing->blocks.items[op->block].end;
        Peak inner = peak_of_callees(l, peaks, op);
        float more = op->cost.temporaries + inner.sunk;
        peak = higher(peak, (Peak){(is_last ? sunk : 0) + inner.carried, sunk + more,
                                   hoisted + more, .stack_bytes = inner.stack_bytes});
    }
    peak.stack_bytes += frame_bytes(function->symbol->function);
    return peaks[index] = peak;
}

static uint32_t register_limit(const PtxFunction *kernel, const GpuCard *card)
{
    const uint32_t *bound =
        kernel->required_threads[0] ? kernel->required_threads : kernel->max_threads;
    uint64_t threads = min_u64((uint64_t)bound[0] * bound[1] * bound[2], 1024);
    uint32_t limit =
        threads ? gpu_registers_for_threads(card, (uint32_t)threads, max_u32(kernel->min_blocks, 1))
                : GPU_THREAD_REGISTERS;
    return kernel->max_registers ? min_u32(limit, kernel->max_registers) : limit;
}

static bool has_op(const GpuListing *listing, PtxOp kind)
{
    VEC_FOR_EACH (op, &listing->ops)
        if (gpu_op_kind(op) == kind)
            return true;
    return false;
}

static double wanted_registers(const GpuListing *listing, Peak peak)
{
    uint32_t accesses = 0;
    VEC_FOR_EACH (op, &listing->ops)
        accesses += op->access.space == GPU_GLOBAL;
    double avoidable = fmax(peak.sunk - peak.carried - UNAVOIDABLE_WORDS, 0);
    double words = peak.sunk - (1 - PER_AVOIDABLE_WORD) * avoidable;
    double needed = BASE + words + (PER_FIRST_WORD - 1) * fmin(words, FIRST_WORDS) +
                    min_u32(accesses, MOST_SPARE_ADDRESSES);
    double ceiling = needed <= FULL_OCCUPANCY_REGISTERS + REGISTER_UNIT
                         ? FULL_OCCUPANCY_REGISTERS
                         : ceil(needed / REGISTER_UNIT) * REGISTER_UNIT;
    double wanted = fmin(needed + PER_EARLY_WORD * (peak.hoisted - peak.sunk), ceiling);
    if (has_op(listing, PTX_OP_setmaxnreg))
        return GPU_THREAD_REGISTERS;
    return has_op(listing, PTX_OP_call) ? fmax(wanted, LEAST_WITH_CALLS) : wanted;
}

GpuResources gpu_estimate_resources(const GpuListing *listing, const GpuCard *card)
{
    Liveness l = find_liveness(listing, listing->arena);
    Peak peak =
        peak_of_function(&l, ARENA_ARRAY(listing->arena, Peak, listing->functions.count), 0);
    uint32_t limit = register_limit(listing->functions.items[0].symbol->function, card);
    uint32_t spilled = (uint32_t)fmax(peak.carried + BASE - limit, 0);
    return (GpuResources){(uint32_t)fmin(round(wanted_registers(listing, peak)), limit),
                          peak.stack_bytes + (uint32_t)align_up(4ULL * spilled, 8)};
}
