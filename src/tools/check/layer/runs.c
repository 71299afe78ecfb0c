/* Whatever this refuses is tried again lane by lane, so it need not undo what it has recorded. */
#include "tools/check/layer/runs.h"

#include "tools/check/layer/async.h"
#include "tools/check/layer/definedness.h"
#include "tools/check/layer/ordering.h"
#include "tools/check/layer/race.h"
#include "tools/check/layer/shadow.h"

/* Active lanes that have bytes one after another. */
typedef struct Span {
    uint64_t address;
    uint32_t lane, lanes;
} Span;

static VECTORISED bool lanes_fit(const Target *target, const uint64_t *addresses, uint32_t mask,
                                 uint64_t bytes)
{
    uint64_t bad = 0, bits = 0, start = target->start, last = target->size - bytes;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t offset = (addresses[lane] - start) & -((uint64_t)mask >> lane & 1);
        bad |= offset | (last - offset);
        bits |= offset;
    }
    return !(bad >> 63) && !((bits | start) & (bytes - 1));
}

ALWAYS_INLINE bool runs_fit(const Target *target, const HookRuns *runs, uint32_t mask,
                            uint64_t bytes)
{
    if (runs->run == 1)
        return lanes_fit(target, runs->starts, mask, bytes);
    uint64_t bad = 0, bits = (uint64_t)runs->stride, last = target->size - bytes;
    uint64_t rest = mask, whole = low_bits(runs->run);
    for (const uint64_t *start = runs->starts; rest; start++, rest >>= runs->run) {
        uint32_t lanes = (uint32_t)(rest & whole);
        if (!lanes)
            continue;
        uint64_t low = *start - target->start + (uint64_t)(runs->stride * __builtin_ctz(lanes));
        uint64_t high =
            *start - target->start + (uint64_t)(runs->stride * (31 - __builtin_clz(lanes)));
        bad |= low | (last - low) | high | (last - high);
        bits |= *start;
    }
    return !(bad >> 63) && !(bits & (bytes - 1));
}

static Span take_span(const HookRuns *runs, uint32_t *mask, uint32_t bytes)
{
    uint32_t lane = __builtin_ctz(*mask), place = lane & (runs->run - 1), lanes = 1;
    if (runs->stride == bytes)
        lanes = min_u32(trailing_zeros(~((uint64_t)*mask >> lane)), runs->run - place);
    *mask &= ~((uint32_t)low_bits(lanes) << lane);
    uint64_t start = runs->starts[lane >> __builtin_ctz(runs->run)];
    return (Span){start + (uint64_t)(runs->stride * place), lane, lanes};
}

static __attribute__((noinline)) bool record(const Access *access, const HookRuns *runs,
                                             bool is_defined)
{
    Use *use = access->target->use;
    bool is_load = access->how.kind == CUBIN_LOAD, may_race = race_is_possible(access);
    uint64_t shift = is_defined ? 0 : definedness_shift(access);
    Footprint *footprint = use && access_leaves_footprint(access)
                               ? &use->footprints[is_load ? TOUCH_READ : TOUCH_WRITE]
                               : NULL;
    if (may_race && access->bytes < WORD_BYTES)
        return false;
    if (footprint)
        footprint_add_site(footprint, access->block->context->site);
    for (uint32_t mask = access->lanes; mask;) {
        Span span = take_span(runs, &mask, access->bytes);
        size_t size = (size_t)span.lanes * access->bytes;
        uint8_t *shadow = (uint8_t *)(uintptr_t)(span.address + shift);
        if (!is_defined && is_load && shadow_span(shadow, size, STORED_DEFINED) != size)
            return false;
        if (may_race && !race_check_span(access, span.address, span.lane, span.lanes))
            return false;
        if (!is_defined && !is_load)
            memset(shadow, STORED_DEFINED, size);
        if (footprint)
            footprint_add(footprint, span.address - access->target->start, size);
    }
    return true;
}

static __attribute__((noinline)) void check_runs(CubinContext *context, uint32_t mask,
                                                 HookAccess how, HookRuns *runs)
{
    Block *block = ordering_enter(context);
    Target *target = &block->targets[how.spot];
    const Use *use = target->use;
    Access access = {block,         target, how, mask, (uint32_t)how.element_bytes * how.count,
                     .values = NULL};
    runs->is_allowed = false;
    if (!target->area || target->thread_stride || runs->root - target->root > target->root_span ||
        !runs_fit(target, runs, mask, access.bytes))
        return;
    if (async_watches(block, target))
        return;
    if (use &&
        (use->object->is_freed || use->object->memory == MEMORY_MANAGED ||
         use->object->memory == MEMORY_REGISTERED || (how.kind != CUBIN_LOAD && !use->has_history)))
        return;
    bool is_defined = definedness_is_whole(&access);
    runs->is_allowed =
        (is_defined && !race_is_possible(&access) && !(use && access_leaves_footprint(&access))) ||
        record(&access, runs, is_defined);
}

/* Whether a read of the target is defined, races with nothing and need leave no footprint. */
ALWAYS_INLINE bool needs_no_record(const Block *block, const Target *target, HookAccess how)
{
    const Use *use = target->use;
    if (!use)
        return how.has_no_rival && target->is_defined && target->era == block->shared_era;
    const Object *object = use->object;
    return !use->has_history && object->memory == MEMORY_DEVICE && !object->is_freed &&
           object->contents.is_defined && !block->launch->task->has_footprints;
}

/* For a warp of one or two runs, with no idle lanes. */
ALWAYS_INLINE bool halves_fit(const Target *target, const HookRuns *runs, uint64_t bytes)
{
    uint64_t reach = (uint64_t)runs->stride * (runs->run - 1), last = target->size - bytes;
    uint64_t first = runs->starts[0], second = runs->starts[runs->run < WARP_SIZE];
    uint64_t a = first - target->start, b = second - target->start;
    uint64_t bad = a | (last - a) | (a + reach) | (last - a - reach);
    bad |= b | (last - b) | (b + reach) | (last - b - reach);
    return !(bad >> 63) && !((first | second | (uint64_t)runs->stride) & (bytes - 1));
}

/* Most accesses are reads that need only their bounds tested, which this does without a call. */
void service_check_runs(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    HookRuns *runs = (HookRuns *)values;
    HookAccess how = {imm};
    const Block *block = block_of(context);
    const Target *target = &block->targets[how.spot];
    if (how.kind == CUBIN_LOAD && mask == UINT32_MAX && runs->run >= WARP_SIZE / 2 &&
        needs_no_record(block, target, how) && runs->root - target->root <= target->root_span &&
        halves_fit(target, runs, (uint64_t)how.element_bytes * how.count))
        runs->is_allowed = true;
    else
        check_runs(context, mask, how, runs);
}
