#include "tools/check/layer/race.h"

#include <inttypes.h>

#include "tools/check/layer/async.h"
#include "tools/check/layer/bounds.h"
#include "tools/check/layer/mbarrier.h"
#include "tools/check/layer/move.h"
#include "tools/check/layer/ordering.h"
#include "tools/check/layer/quiet.h"

/* One lane's access. */
typedef struct Racer {
    const Access *access;
    uint32_t lane, thread;
    Stamp stamp;
} Racer;

static HookStrength strength_of(Stamp stamp)
{
    return (HookStrength)(stamp >> STAMP_STRENGTH_SHIFT & 3);
}

typedef enum Distance { SAME_THREAD, SAME_WARP, SAME_BLOCK, OTHER_BLOCK } Distance;

static Distance distance(const Launch *launch, Stamp a, Stamp b)
{
    uint32_t threads = stamp_thread(a ^ b);
    if ((a ^ b) >> launch->block_shift)
        return OTHER_BLOCK;
    return threads >= WARP_SIZE ? SAME_BLOCK : threads ? SAME_WARP : SAME_THREAD;
}

/* ---- Reporting ---- */

static const char *verb_of(Stamp stamp)
{
    return !(stamp & STAMP_WRITES)              ? "reads"
           : strength_of(stamp) > HOOK_VOLATILE ? "atomically updates"
                                                : "writes";
}

/* Where a lock was taken with no fence to suit, if that may be the cause; else 0. */
static uint32_t lock_site_of(Block *block)
{
    const Warp *warp = block_warp(block);
    bool awaits_fence = warp->knowledge.awaiting[0] || warp->knowledge.awaiting[1];
    return awaits_fence && warp->claim.address ? warp->claim.site
                                               : block->launch->unfenced_lock_site;
}

static const char *advise(const Racer *racer, Stamp rival, bool is_on_one_line)
{
    Distance apart = distance(racer->access->block->launch, racer->stamp, rival);
    HookStrength weaker = min_u32(strength_of(racer->stamp), strength_of(rival));
    HookStrength stronger = max_u32(strength_of(racer->stamp), strength_of(rival));
    if (async_operation_of(racer->access) == HOOK_MBARRIER)
        return "put __syncthreads() between mbarrier.init and other threads' use of the mbarrier, "
               "or cluster.sync() if other blocks use it";
    if (async_operation_of(racer->access))
        return "an asynchronous operation may begin as soon as it is issued; first wait until the "
               "other threads are done with the stage, at a barrier or on its 'empty' mbarrier";
    if (lock_site_of(racer->access->block))
        return "put __threadfence() after taking a lock, as well as before giving it back; "
               "__threadfence_block() serves only a lock that one block uses";
    if (weaker == HOOK_VOLATILE && stronger > HOOK_VOLATILE)
        return "volatile does not make an access atomic; use atomics on both sides, or put a "
               "barrier between them";
    if (weaker == HOOK_BLOCK_ATOMIC)
        return "an atomic whose name ends in _block is atomic only within its block; use the one "
               "without that ending";
    if (apart == OTHER_BLOCK && racer->access->target->area == AREA_SHARED)
        return "put cluster.sync() between the two accesses; __syncthreads() orders only one block";
    if (apart == OTHER_BLOCK)
        return "blocks run in any order, and __syncthreads() orders only one; write to a second "
               "array, use an atomic such as atomicAdd, split the kernel in two, or call "
               "__threadfence() before raising the flag that hands the data over";
    if (is_on_one_line)
        return "if threads update one place, use an atomic such as atomicAdd; if they take turns, "
               "put __syncthreads() between the steps, or __syncwarp() within a warp, whose lanes "
               "do not run in lockstep";
    return apart == SAME_WARP ? "put __syncthreads() or __syncwarp() between the two accesses; the "
                                "lanes of a warp do not run in lockstep"
                              : "put __syncthreads() between the two accesses; a loop that reuses "
                                "an array needs one after the reads as well as after the writes";
}

/* A whole span is stamped before it is stored, so another worker's value may be on its way. */
static bool writes_same_value(const Racer *racer, Stamp rival)
{
    enum { MOST_WAITS = 16, WAIT_NS = 100000 };
    static _Thread_local unsigned waits;
    const Access *access = racer->access;
    if (!move_changes_nothing(access, racer->lane) && waits < MOST_WAITS &&
        distance(access->block->launch, racer->stamp, rival) == OTHER_BLOCK) {
        waits++;
        sleep_ns(WAIT_NS);
    }
    return move_changes_nothing(access, racer->lane);
}

static void report(const Racer *racer, Stamp rival)
{
    const Access *access = racer->access;
    const Block *block = access->block;
    const Launch *launch = block->launch;
    bool is_harmless = access->how.kind == CUBIN_STORE && (rival & STAMP_WRITES) &&
                       strength_of(rival) <= HOOK_VOLATILE && writes_same_value(racer, rival);
    Topic topic = block_topic(block, CHECK_RACE);
    topic.certainty = is_harmless ? DOUBTFUL : CERTAIN;
    const Spot *spot = launch_spot(launch, rival);
    topic.rival = block_place(block, spot->site);
    topic.rank = access->how.steers || spot->steers ? RANK_CONTROL : RANK_USUAL;
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    int64_t offset = bounds_offset(access->target, 0, access_address(access, racer->lane));
    HookOperation operation = async_operation_of(access);
    bool is_async = operation && operation != HOOK_MBARRIER;
    finding_say(&draft, "%s %s byte %" PRId64 " of %s, which %s %s%s, in no fixed order",
                is_async ? async_name(operation) : "a thread", verb_of(racer->stamp), offset,
                bounds_describe(&draft, access->target), is_async ? "a thread" : "another",
                verb_of(rival), is_harmless ? " with the same value" : "");
    finding_blame(&draft, block_culprit(block, racer->thread));
    finding_rival(&draft, "thread %s of block %s %s it here",
                  draft_dim(&draft, dim_at(launch->shape, stamp_thread(rival))),
                  draft_dim(&draft, dim_at(launch->extent, rival >> launch->block_shift)),
                  verb_of(rival));
    if (is_async && distance(launch, racer->stamp, rival) != OTHER_BLOCK) {
        mbarrier_explain_idle_wait(block, &draft, racer->thread);
        mbarrier_explain_idle_wait(block, &draft, stamp_thread(rival));
    }
    if (lock_site_of(access->block))
        finding_note(&draft, block_place(block, lock_site_of(access->block)),
                     "a lock is taken here, and no fence of a wide enough scope follows");
    if (access->target->use)
        object_add_notes(&draft, access->target->use->object);
    block_end_finding(
        block, &draft,
        is_harmless ? "this is harmless while the values agree; one thread is enough to write it"
                    : advise(racer, rival, place_same_line(topic.place, topic.rival)));
}

/* Once is enough, since a kernel does it at every step. */
static void warn_of_pretest(const Racer *racer, Stamp read, Stamp update)
{
    const Block *block = racer->access->block;
    Spot *spot = launch_spot(block->launch, read);
    Topic topic = block_topic(block, CHECK_RACE);
    topic.certainty = DOUBTFUL;
    topic.place = block_place(block, spot->site);
    topic.rival = block_place(block, launch_spot(block->launch, update)->site);
    spot->has_warned = true;
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "a thread tests %s with a plain read, while another atomically updates it",
                bounds_describe(&draft, racer->access->target));
    finding_blame(&draft, block_culprit(block, racer->thread));
    finding_rival(&draft, "it is updated here");
    block_end_finding(block, &draft,
                      "this is harmless if the value moves only one way, as a maximum does: an "
                      "old value then costs just a needless atomic");
}

/* ---- The general case ---- */

/* Whether an access's result decides something, as that of a flag's or a lock's reader does. */
static bool tests_flag(const Launch *launch, Stamp stamp)
{
    const Spot *spot = launch_spot(launch, stamp);
    return spot->steers || !spot->site; /* nothing is known of a huge kernel's last accesses */
}

/* A volatile access may meet an atomic one only as a flag's writer meets the loop that tests it. */
static bool may_overlap(const Launch *launch, Stamp a, Stamp b)
{
    HookStrength x = strength_of(a), y = strength_of(b);
    if (x == HOOK_PLAIN || y == HOOK_PLAIN || (x == HOOK_VOLATILE && y == HOOK_VOLATILE))
        return false;
    if (x == HOOK_VOLATILE || y == HOOK_VOLATILE) {
        Stamp weak = x == HOOK_VOLATILE ? a : b, atomic = x == HOOK_VOLATILE ? b : a;
        bool is_flag = weak & STAMP_WRITES ? !(atomic & STAMP_WRITES) || tests_flag(launch, atomic)
                                           : tests_flag(launch, weak);
        if (!is_flag)
            return false;
    }
    return (x != HOOK_BLOCK_ATOMIC && y != HOOK_BLOCK_ATOMIC) ||
           distance(launch, a, b) != OTHER_BLOCK;
}

static bool is_before(const Racer *racer, Stamp stamp)
{
    return ordering_precedes(racer->access->block, racer->thread, stamp);
}

static void compare(const Racer *racer, Stamp other)
{
    const Launch *launch = racer->access->block->launch;
    if (!(other & racer->stamp & STAMP_BYTES) || !((other | racer->stamp) & STAMP_WRITES))
        return;
    if (!may_overlap(launch, racer->stamp, other)) {
        if (!is_before(racer, other))
            report(racer, other);
        return;
    }
    Stamp read = other & STAMP_WRITES ? racer->stamp : other;
    const Spot *spot = launch_spot(launch, read);
    if (spot->is_pretest && !spot->has_warned && !is_before(racer, other))
        warn_of_pretest(racer, read, read == other ? racer->stamp : other);
}

static void compare_word(const Racer *racer, Cells cells)
{
    Stamp first = stamp_peek(cells.writes + cells.stride);
    compare(racer, stamp_peek(cells.writes));
    compare(racer, first);
    if (first & STAMP_HAS_SECOND)
        compare(racer, stamp_peek(cells.writes + 2 * cells.stride));
}

/* Whether whatever would race with `old` will race with the racer's access. */
static bool supersedes(const Racer *racer, Stamp old)
{
    const Block *block = racer->access->block;
    bool is_private = !racer->access->target->use && !block->cluster;
    bool is_bygone = is_private && old - block->base < block->barrier_at << STAMP_TIME_SHIFT;
    return !(old & STAMP_BYTES) || is_bygone ||
           (!(old & (STAMP_BYTES | STAMP_WRITES) & ~racer->stamp) &&
            strength_of(racer->stamp) <= strength_of(old) && is_before(racer, old));
}

/* Of accesses that nothing orders, the two that are farthest apart are kept: any later access is
 * then by a stranger to at least one of them. */
static void keep_among_others(const Racer *racer, Cells cells, Stamp stamp)
{
    const Launch *launch = racer->access->block->launch;
    Stamp *first_cell = cells.writes + cells.stride, *second_cell = first_cell + cells.stride;
    Stamp first = stamp_peek(first_cell);
    if (supersedes(racer, first)) {
        stamp_poke(first_cell, stamp | (first & STAMP_HAS_SECOND));
    } else if (!(first & STAMP_HAS_SECOND)) {
        stamp_poke(second_cell, stamp);
        stamp_poke(first_cell, first | STAMP_HAS_SECOND);
    } else {
        Stamp second = stamp_peek(second_cell);
        if (distance(launch, first, stamp) >= distance(launch, first, second) ||
            supersedes(racer, second))
            stamp_poke(second_cell, stamp);
    }
}

static bool is_signal(Stamp stamp)
{
    return (stamp & STAMP_WRITES) && strength_of(stamp) != HOOK_PLAIN;
}

/* A thread that acts on a flag's value has seen the writes to the flag, and may reset it. */
static void forget_signals(Cells cells)
{
    Stamp *first_cell = cells.writes + cells.stride, first = stamp_peek(first_cell);
    if (is_signal(stamp_peek(cells.writes)))
        stamp_poke(cells.writes, 0);
    Stamp rest = is_signal(first) ? first & STAMP_HAS_SECOND : first;
    if ((first & STAMP_HAS_SECOND) && is_signal(stamp_peek(first_cell + cells.stride)))
        rest &= ~(Stamp)STAMP_HAS_SECOND;
    if (rest != first)
        stamp_poke(first_cell, rest);
}

static void record_word(const Racer *racer, Cells cells)
{
    const Access *access = racer->access;
    bool may_be_ticket =
        access->how.kind == CUBIN_ATOMIC && access->block->launch->traits.has_fences;
    if (may_be_ticket || (access->is_tested && access->how.strength != HOOK_PLAIN))
        forget_signals(cells);
    if (!(racer->stamp & STAMP_WRITES)) {
        keep_among_others(racer, cells, racer->stamp);
        return;
    }
    Stamp last = stamp_peek(cells.writes);
    if (!supersedes(racer, last) &&
        (is_signal(racer->stamp) || !(last & racer->stamp & STAMP_BYTES)))
        keep_among_others(racer, cells, last);
    stamp_poke(cells.writes, racer->stamp);
}

static __attribute__((noinline)) void check_lane(const Access *access, uint32_t lane, Stamp stamp,
                                                 Cells cells)
{
    Racer racer = {access, lane, stamp_thread(stamp), stamp};
    size_t words = div_round_up(access->bytes, WORD_BYTES);
    for (size_t i = 0; i < words; i++)
        compare_word(&racer, (Cells){cells.writes + i, cells.stride});
    if (access->how.kind == CUBIN_STORE)
        move_store(access, 1U << lane);
    for (size_t i = 0; i < words; i++)
        record_word(&racer, (Cells){cells.writes + i, cells.stride});
}

/* ---- Plain accesses to whole words ---- */

static VECTORISED bool record_whole_warp(const Access *access, Stamp stamp)
{
    return quiet_record_span(access, stamp, access_address(access, 0), WARP_SIZE);
}

ALWAYS_INLINE void check_words(const Access *access, Quiet quiet, Stamp stamp, uint32_t lanes)
{
    size_t words = access->bytes / WORD_BYTES;
    bool writes = stamp & STAMP_WRITES;
    FOR_EACH_LANE (lane, lanes) {
        Cells cells = cells_at(access, access_address(access, lane));
        Stamp own = stamp_of_lane(stamp, lane), *others = cells.writes + cells.stride;
        bool is_calm = true;
        for (size_t i = 0; i < words; i++)
            is_calm &=
                word_is_quiet(quiet, stamp_peek(cells.writes + i), stamp_peek(others + i), own);
        if (!is_calm) {
            check_lane(access, lane, own, cells);
            continue;
        }
        if (writes && words == 1 && access->how.count == 1)
            memcpy(tool_real_address(access_address(access, lane)),
                   &access->values[HOOK_DATA][lane], WORD_BYTES);
        else if (writes)
            move_store(access, 1U << lane);
        for (size_t i = 0; i < words; i++)
            stamp_poke((writes ? cells.writes : others) + i, own);
    }
}

/* The first and last readers of a word stand for those between. */
static uint32_t without_repeats(const Access *access)
{
    uint32_t lanes = access->lanes, first = __builtin_ctz(lanes), last = 31 - __builtin_clz(lanes);
    if (access_address(access, first) != access_address(access, last))
        return lanes;
    FOR_EACH_LANE (lane, lanes)
        if (access_address(access, lane) != access_address(access, first))
            return lanes;
    return 1U << first | 1U << last;
}

static void check_plain(const Access *access, Stamp stamp)
{
    bool writes = stamp & STAMP_WRITES;
    if (!access->is_run || !record_whole_warp(access, stamp))
        check_words(access, quiet_in(access->block), stamp,
                    writes ? access->lanes : without_repeats(access));
    else if (writes)
        move_store(access, access->lanes);
}

/* Whether the word has only this block's atomics since its last barrier, as a histogram's bin does.
 * One more then need only take the place of the last. */
static bool is_among_atomics(const Access *access, Cells cells, Stamp stamp)
{
    const Block *block = access->block;
    const Stamp kind = STAMP_WRITES | STAMP_BYTES | 3 << STAMP_STRENGTH_SHIFT;
    Stamp since = block->base | block->barrier_at << STAMP_TIME_SHIFT;
    Stamp span = (block->now + 1 - block->barrier_at) << STAMP_TIME_SHIFT;
    if (!(stamp_peek(cells.writes + cells.stride) & STAMP_HAS_SECOND))
        return false;
    for (size_t i = 0; i < 3; i++) {
        Stamp old = stamp_peek(cells.writes + i * cells.stride);
        if (((old ^ stamp) & kind) || old - since >= span)
            return false;
    }
    return true;
}

static void check_lanes(const Access *access)
{
    Stamp stamp = stamp_of(access);
    if (access->bytes >= WORD_BYTES && access->how.strength == HOOK_PLAIN) {
        check_plain(access, stamp | STAMP_BYTES);
        return;
    }
    uint64_t bytes = low_bits(min_u32(access->bytes, WORD_BYTES)) << STAMP_BYTES_SHIFT;
    bool only_counts = access->how.kind == CUBIN_ATOMIC && access->bytes == WORD_BYTES &&
                       !access->is_tested && !access->block->launch->traits.has_fences;
    FOR_EACH_LANE (lane, access->lanes) {
        uint64_t address = access_address(access, lane);
        Stamp own = stamp_of_lane(stamp, lane) | bytes << address % WORD_BYTES;
        Cells cells = cells_at(access, address);
        if (only_counts && is_among_atomics(access, cells, own))
            stamp_poke(cells.writes, own);
        else
            check_lane(access, lane, own, cells);
    }
}

/* Two workers that check one word at the same moment miss each other. A page fault between the
 * check and the record would make that likely, so it is taken first. A lone thread's access may be
 * the race's only occurrence, so it gets a lock too. */
void race_check(const Access *access)
{
    static Lock locks[61];
    uint64_t address = access_address(access, trailing_zeros(access->lanes));
    bool is_global = access->target->use;
    if (is_global && access->how.kind == CUBIN_STORE)
        __atomic_fetch_or((uint8_t *)tool_real_address(address), 0, __ATOMIC_RELAXED);
    Lock *lock = &locks[address / HISTORY_ALIGNMENT % ARRAY_LEN(locks)];
    bool is_locked = is_global && is_power_of_two(access->lanes);
    if (is_locked)
        lock_acquire(lock);
    check_lanes(access);
    if (is_locked)
        lock_release(lock);
}
