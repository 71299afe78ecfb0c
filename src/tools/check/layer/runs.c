/* Whatever this refuses is tried again lane by lane, so it need not undo what it has recorded. */
#include "tools/check/layer/runs.h"

#include "tools/check/layer/async.h"
#include "tools/check/layer/definedness.h"
#include "tools/check/layer/permits.h"
#include "tools/check/layer/quiet.h"
#include "tools/check/layer/race.h"
#include "tools/check/layer/shadow.h"

/* A copy of HookRuns, in which the compiler can see constants. */
typedef struct Runs {
    uint32_t run;
    int64_t stride;
    uint64_t root;
    const uint64_t *starts;
} Runs;

/* Active lanes that have bytes one after another. */
typedef struct Span {
    uint64_t address;
    uint32_t lane, lanes;
} Span;

ALWAYS_INLINE bool lanes_fit(const Target *target, const uint64_t *addresses, uint32_t mask,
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

ALWAYS_INLINE bool runs_fit(const Target *target, const Runs *runs, uint32_t mask, uint64_t bytes)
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

ALWAYS_INLINE uint64_t address_of_lane(const Runs *runs, uint32_t lane)
{
    uint64_t start = runs->starts[lane >> trailing_zeros(runs->run)];
    return start + (uint64_t)(runs->stride * (lane & (runs->run - 1)));
}

ALWAYS_INLINE Span take_span(const Runs *runs, uint32_t *mask, uint32_t bytes)
{
    uint32_t lane = __builtin_ctz(*mask), lanes = 1;
    if (runs->stride == bytes)
        lanes = min_u32(trailing_zeros(~((uint64_t)*mask >> lane)),
                        runs->run - (lane & (runs->run - 1)));
    *mask &= ~((uint32_t)low_bits(lanes) << lane);
    return (Span){address_of_lane(runs, lane), lane, lanes};
}

/* ---- Definedness ---- */

ALWAYS_INLINE uint8_t *shadow_at(uint64_t address, uint64_t shift)
{
    return (uint8_t *)(uintptr_t)(address + shift);
}

ALWAYS_INLINE bool words_are_defined(const uint8_t *shadow, size_t words, int64_t stride)
{
    uint32_t differences = 0;
    for (size_t i = 0; i < words; i++) {
        uint32_t word;
        memcpy(&word, shadow + (int64_t)i * stride, sizeof word);
        differences |= word ^ (uint32_t)EACH_BYTE(STORED_DEFINED);
    }
    return !differences;
}

ALWAYS_INLINE bool bytes_are_defined(const uint8_t *shadow, size_t size)
{
    if (size == WORD_BYTES)
        return words_are_defined(shadow, 1, 0);
    if (size == (size_t)WARP_SIZE * WORD_BYTES)
        return words_are_defined(shadow, WARP_SIZE, WORD_BYTES);
    return shadow_span(shadow, size, STORED_DEFINED) == size;
}

ALWAYS_INLINE void define_bytes(uint8_t *shadow, size_t size)
{
    if (size == WORD_BYTES)
        memset(shadow, STORED_DEFINED, WORD_BYTES);
    else if (size == (size_t)WARP_SIZE * WORD_BYTES)
        memset(shadow, STORED_DEFINED, (size_t)WARP_SIZE * WORD_BYTES);
    else
        memset(shadow, STORED_DEFINED, size);
}

ALWAYS_INLINE bool lanes_are_defined(const Access *access, const Runs *runs)
{
    uint64_t shift = definedness_shift(access);
    if (access->lanes == UINT32_MAX && runs->run == WARP_SIZE && access->bytes == WORD_BYTES &&
        runs->stride != WORD_BYTES)
        return words_are_defined(shadow_at(runs->starts[0], shift), WARP_SIZE, runs->stride);
    for (uint32_t mask = access->lanes; mask;) {
        Span span = take_span(runs, &mask, access->bytes);
        if (!bytes_are_defined(shadow_at(span.address, shift), (size_t)span.lanes * access->bytes))
            return false;
    }
    return true;
}

ALWAYS_INLINE void define_lanes(const Access *access, const Runs *runs)
{
    uint64_t shift = definedness_shift(access);
    for (uint32_t mask = access->lanes; mask;) {
        Span span = take_span(runs, &mask, access->bytes);
        define_bytes(shadow_at(span.address, shift), (size_t)span.lanes * access->bytes);
    }
}

/* ---- Races and footprints ---- */

ALWAYS_INLINE bool stamp_lanes(const Access *access, const Runs *runs)
{
    if (access->bytes < WORD_BYTES || access->how.kind == CUBIN_ATOMIC)
        return false;
    Stamp stamp = stamp_of(access) | STAMP_BYTES;
    for (uint32_t mask = access->lanes; mask;) {
        Span span = take_span(runs, &mask, access->bytes);
        if (!quiet_record_span(access, stamp_of_lane(stamp, span.lane), span.address, span.lanes))
            return false;
    }
    return true;
}

static void leave_footprint(Target *target, uint32_t site, HookAccess how, uint32_t mask, Runs runs)
{
    uint32_t bytes = (uint32_t)how.element_bytes * how.count;
    Footprint *footprint =
        &target->use->footprints[how.kind == CUBIN_LOAD ? TOUCH_READ : TOUCH_WRITE];
    footprint_add_site(footprint, site);
    while (mask) {
        Span span = take_span(&runs, &mask, bytes);
        footprint_add(footprint, span.address - target->start, (size_t)span.lanes * bytes);
        /* The rest of this run has the same address. */
        if (!runs.stride)
            mask &= ~(uint32_t)low_bits((span.lane | (runs.run - 1)) + 1);
    }
}

/* ---- The hook ---- */

ALWAYS_INLINE bool needs_lanes(const Access *access)
{
    const Target *target = access->target;
    const Use *use = target->use;
    if (access->how.kind == CUBIN_ATOMIC && (target->area != AREA_SHARED || target->peer))
        return true;
    if (!target->area || target->thread_stride || async_watches(access->block, target, access->how))
        return true;
    if (!use)
        return false;
    const Object *object = use->object;
    bool is_first_write = access->how.kind != CUBIN_LOAD && !use->has_history;
    return object->is_freed || object->memory == MEMORY_MANAGED ||
           object->memory == MEMORY_REGISTERED || is_first_write;
}

ALWAYS_INLINE bool allow(const Access *access, const Runs *runs)
{
    Target *target = access->target;
    if (needs_lanes(access) || runs->root - target->root > target->root_span ||
        !runs_fit(target, runs, access->lanes, access->bytes))
        return false;
    bool is_store = access->how.kind == CUBIN_STORE;
    bool is_defined = definedness_is_whole(access), may_race = race_is_possible(access);
    if (!is_defined && !is_store && !lanes_are_defined(access, runs))
        return false;
    if (may_race && !stamp_lanes(access, runs))
        return false;
    if (!is_defined && is_store)
        define_lanes(access, runs);
    if (target->use && access_leaves_footprint(access))
        leave_footprint(target, access->block->context->site, access->how, access->lanes, *runs);
    else if (is_defined && !may_race)
        permits_offer(access->block, access->how, runs->root);
    return true;
}

ALWAYS_INLINE void answer(Block *block, HookAccess how, uint32_t mask, uint32_t bytes,
                          HookRuns *question, uint32_t run, int64_t stride)
{
    Access access = {block, &block->targets[how.spot], how, mask, .bytes = bytes};
    question->is_allowed = allow(&access, &(Runs){run, stride, question->root, question->starts});
}

static VECTORISED void answer_any(Block *block, HookAccess how, uint32_t mask, HookRuns *question)
{
    answer(block, how, mask, (uint32_t)how.element_bytes * how.count, question, question->run,
           question->stride);
}

/* The commonest accesses get code of their own: every lane has a word, in one row or in two. */
static VECTORISED void answer_row(Block *block, HookAccess how, HookRuns *question)
{
    answer(block, how, UINT32_MAX, WORD_BYTES, question, WARP_SIZE, WORD_BYTES);
}

static VECTORISED void answer_two_rows(Block *block, HookAccess how, HookRuns *question)
{
    answer(block, how, UINT32_MAX, WORD_BYTES, question, WARP_SIZE / 2, WORD_BYTES);
}

void service_check_runs(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    HookRuns *question = (HookRuns *)values;
    HookAccess how = {imm};
    bool has_rows = mask == UINT32_MAX && question->stride == WORD_BYTES &&
                    how.element_bytes * how.count == WORD_BYTES;
    if (has_rows && question->run == WARP_SIZE)
        answer_row(block_of(context), how, question);
    else if (has_rows && question->run == WARP_SIZE / 2)
        answer_two_rows(block_of(context), how, question);
    else
        answer_any(block_of(context), how, mask, question);
}
