#include "tools/check/layer/mbarrier.h"

#include <inttypes.h>

#include "kernel_rt/routines/routines.h"
#include "tools/check/layer/bounds.h"
#include "tools/check/layer/cluster.h"
#include "tools/check/layer/ordering.h"

enum { MBARRIER_BYTES = 8, STALLED_WAITS = 10000 };

/* Phases are counted on through every mbarrier.init, since clocks cannot go back. */
struct Mbarrier {
    uint64_t address, agent;
    uint32_t completed, first_phase;
    uint32_t copying_until; /* no copy belongs to a phase from this one on */
    uint32_t loading_until; /* the same, for bulk copies alone */
    Clock *gathered;        /* by the phase that is under way */
    Clock *released;        /* by those that are complete */
    Stamp last_arrival;     /* that completed a phase */
    uint32_t init_site, expect_site, copy_site;
    struct {
        uint32_t phases; /* that it must know to be complete, whatever its clock says */
        uint32_t wait_site;
    } warps[MOST_WARPS];
};

typedef struct State {
    uint32_t pending, expected;
    int64_t bytes_due;
    bool parity;
} State;

static CubinService *plain_arrive;

static State read_state(const Mbarrier *mbarrier)
{
    uint64_t bits = *(const uint64_t *)tool_real_address(mbarrier->address);
    uint64_t count = low_bits(MBARRIER_COUNT_BITS);
    unsigned byte_bits = MBARRIER_PHASE_SHIFT - MBARRIER_BYTES_SHIFT;
    return (State){(uint32_t)(bits & count), (uint32_t)(bits >> MBARRIER_EXPECTED_SHIFT & count),
                   sign_extend(bits >> MBARRIER_BYTES_SHIFT & low_bits(byte_bits), byte_bits),
                   bits >> MBARRIER_PHASE_SHIFT};
}

/* NULL for an address where none can be; its access is reported. */
static Mbarrier *mbarrier_at(const Block *block, uint64_t address)
{
    const Block *peer = cluster_peer_at(block, address);
    block = peer ? peer : block;
    Async *async = block->async;
    uint64_t offset = address - block->shared_start;
    if (offset >= block->launch->shared_bytes || offset % MBARRIER_BYTES)
        return NULL;
    Mbarrier *mbarrier = map_get(&async->mbarriers, &address, sizeof address);
    if (mbarrier)
        return mbarrier;
    mbarrier = ARENA_NEW(&async->arena, Mbarrier);
    mbarrier->address = address;
    mbarrier->agent = block->base + FIRST_MBARRIER_AGENT + offset / MBARRIER_BYTES;
    map_put(&async->mbarriers, &address, sizeof address, mbarrier);
    return mbarrier;
}

void mbarrier_init(Block *block, uint32_t lanes, const uint64_t *addresses)
{
    FOR_EACH_LANE (lane, lanes) {
        Mbarrier *mbarrier = mbarrier_at(block, addresses[lane]);
        if (!mbarrier)
            continue;
        mbarrier->first_phase = mbarrier->completed;
        mbarrier->init_site = block->context->site;
        mbarrier->expect_site = mbarrier->copy_site = 0;
    }
}

void mbarrier_adopt(Block *block, uint64_t address, Operation *operation)
{
    Mbarrier *mbarrier = mbarrier_at(block, address);
    if (!mbarrier)
        return;
    operation->agent = mbarrier->agent;
    operation->time = mbarrier->copying_until = mbarrier->completed + 1;
    mbarrier->loading_until = operation->time;
    mbarrier->copy_site = operation->site;
}

void mbarrier_track_copies(Block *block, uint32_t lanes, const uint64_t *addresses)
{
    FOR_EACH_LANE (lane, lanes) {
        Mbarrier *mbarrier = mbarrier_at(block, addresses[lane]);
        if (!mbarrier)
            continue;
        clock_advance(&mbarrier->gathered,
                      block->base + FIRST_COPY_AGENT + block_thread(block, lane),
                      ++async_warp(block)->lanes[lane].tracked);
        ordering_release_to(block, &mbarrier->gathered);
        mbarrier->copying_until = mbarrier->completed + 1;
    }
}

/* ---- Arrivals ---- */

static void complete_phase(const Block *block, Mbarrier *mbarrier, uint32_t thread)
{
    clock_advance(&mbarrier->gathered, mbarrier->agent, ++mbarrier->completed);
    clock_join(&mbarrier->released, mbarrier->gathered);
    clock_clear(&mbarrier->gathered);
    mbarrier->last_arrival = ordering_stamp(block, thread, block->now);
}

static void service_checked_arrive(CubinContext *context, uint32_t mask, uint64_t imm,
                                   CubinLanes *values)
{
    Block *block = block_of(context);
    if (!block->async) {
        plain_arrive(context, mask, imm, values);
        return;
    }
    FOR_EACH_LANE (lane, mask) {
        Mbarrier *mbarrier = mbarrier_at(block, values[0][lane]);
        if (!mbarrier)
            continue;
        bool parity = read_state(mbarrier).parity;
        if ((int32_t)values[2][lane] > 0)
            mbarrier->expect_site = context->site;
        if (!cluster_peer_at(block, mbarrier->address))
            mbarrier->warps[context->warp].phases = mbarrier->completed;
        ordering_release_to(block, &mbarrier->gathered);
        plain_arrive(context, 1U << lane, imm, values);
        if (read_state(mbarrier).parity != parity)
            complete_phase(block, mbarrier, block_thread(block, lane));
    }
}

void mbarrier_install_services(CubinService *services[CUBIN_SERVICE_COUNT])
{
    plain_arrive = services[CUBIN_SERVICE_MBARRIER_ARRIVE];
    services[CUBIN_SERVICE_MBARRIER_ARRIVE] = service_checked_arrive;
}

/* ---- Waits ---- */

/* How many phases are sure to be complete when the thread gets here, under any schedule. */
static uint32_t phases_known(Block *block, uint32_t thread, const Mbarrier *mbarrier)
{
    uint64_t acquired = clock_time(block_warp(block)->knowledge.acquired, mbarrier->agent);
    uint32_t known = max_u32((uint32_t)acquired, mbarrier->warps[block->context->warp].phases);
    known = max_u32(known, mbarrier->first_phase);
    bool follows_last_arrival = known < mbarrier->completed && mbarrier->copying_until <= known &&
                                ordering_precedes(block, thread, mbarrier->last_arrival);
    return follows_last_arrival || block->is_exhausted ? mbarrier->completed : known;
}

static void acquire(Block *block, uint32_t lanes, const Mbarrier *mbarrier)
{
    LoneWait *wait = &async_warp(block)->lone_wait;
    if (clock_time(block_warp(block)->knowledge.acquired, mbarrier->agent) < mbarrier->completed) {
        /* As a read's, the stamp is passed on by a shuffle too. */
        Stamp stamp = ordering_stamp(block, block_thread(block, trailing_zeros(lanes)), block->now);
        *wait = (LoneWait){mbarrier->agent, mbarrier->completed, 0, stamp & ~(Stamp)STAMP_WRITES};
    }
    wait->lanes |= lanes;
    ordering_acquire_from(block, mbarrier->released);
}

bool mbarrier_skips_wait(Block *block, uint32_t lane, const Operation *operation)
{
    const LoneWait *wait = &async_warp(block)->lone_wait;
    bool is_that_phase = wait->agent == operation->agent && wait->time == operation->time;
    return is_that_phase && !(wait->lanes >> lane & 1) &&
           !ordering_precedes(block, block_thread(block, lane), wait->stamp);
}

/* A wait sees only a parity, so one that is meant for a later phase may succeed in an earlier. It
 * ends in the earliest that it could on a GPU, and only the latest phase lets it acquire. */
static bool try_wait(Block *block, uint32_t lanes, Mbarrier *mbarrier, bool passes_now)
{
    uint32_t thread = block_thread(block, trailing_zeros(lanes));
    uint32_t known = phases_known(block, thread, mbarrier);
    bool passes_at_once = passes_now == ((mbarrier->completed - known) % 2 == 0);
    uint32_t phases = passes_at_once ? known : known + 1;
    if (phases > mbarrier->completed)
        return false;
    bool is_new = phases > mbarrier->warps[block->context->warp].phases;
    mbarrier->warps[block->context->warp].phases = phases;
    mbarrier->warps[block->context->warp].wait_site = block->context->site;
    async_warp(block)->idle_wait_site = passes_at_once && !is_new ? block->context->site : 0;
    if (phases == mbarrier->completed)
        acquire(block, lanes, mbarrier);
    return true;
}

void mbarrier_wait(Block *block, uint32_t lanes, CubinLanes *values)
{
    AsyncWarp *warp = async_warp(block);
    Mbarrier *awaited = NULL;
    uint64_t address = 0, asked = 0, answer = 0;
    FOR_EACH_LANE (lane, lanes) {
        if (values[0][lane] != address || values[1][lane] != asked) {
            Mbarrier *mbarrier = mbarrier_at(block, address = values[0][lane]);
            asked = values[1][lane];
            answer = !mbarrier || try_wait(block, lanes >> lane << lane, mbarrier, asked);
            awaited = answer ? awaited : mbarrier;
        }
        values[0][lane] = answer;
    }
    warp->failed_waits = awaited ? warp->failed_waits + 1 : 0;
    warp->awaited = awaited;
    warp->await_site = block->context->site;
}

/* ---- Reports ---- */

static const char *describe(const Block *block, Draft *draft, const Mbarrier *mbarrier,
                            uint32_t phase)
{
    Target target = bounds_in_shared(block, mbarrier->address);
    uint32_t number = phase - min_u32(mbarrier->first_phase, phase);
    return arena_printf(
        &draft->arena, "phase %u (parity %u) of the mbarrier at byte %" PRId64 " of %s", number,
        number % 2, bounds_offset(&target, 0, mbarrier->address), bounds_describe(draft, &target));
}

void mbarrier_explain_early_use(const Block *block, Draft *draft, const Operation *operation)
{
    uint64_t offset = (operation->agent - block->base - FIRST_MBARRIER_AGENT) * MBARRIER_BYTES;
    const Mbarrier *mbarrier = mbarrier_at(block, block->shared_start + offset);
    if (!mbarrier)
        return;
    const char *phase = describe(block, draft, mbarrier, operation->time - 1);
    uint32_t wait_site = mbarrier->warps[block->context->warp].wait_site;
    const LoneWait *lone = &async_warp(block)->lone_wait;
    if (lone->agent == operation->agent && lone->time == operation->time)
        finding_note(draft, block_place(block, wait_site),
                     "it completes with %s, for which only other lanes wait here", phase);
    else if (wait_site)
        finding_note(draft, block_place(block, wait_site),
                     "it completes with %s, but this wait can return before that", phase);
    else
        finding_note(draft, block_place(block, mbarrier->init_site),
                     "it completes with %s, for which this warp has not waited", phase);
    if (mbarrier->expect_site)
        finding_note(draft, block_place(block, mbarrier->expect_site), "bytes are expected here");
}

void mbarrier_explain_idle_wait(const Block *block, Draft *draft, uint32_t thread)
{
    uint32_t site = block->async->warps[thread / WARP_SIZE].idle_wait_site;
    if (site)
        finding_note(draft, block_place(block, site),
                     "thread %s passed this wait with no new phase complete; check its parity",
                     draft_dim(draft, dim_at(block->launch->shape, thread)));
}

const Mbarrier *mbarrier_awaited(const Block *block, uint32_t warp)
{
    const AsyncWarp *state = block->async ? &block->async->warps[warp] : NULL;
    return state && state->await_site == block->warps[warp].poll_site ? state->awaited : NULL;
}

bool mbarrier_has_stalled(const Block *block)
{
    for (uint32_t i = 0; i < block->warp_count; i++)
        if (mbarrier_awaited(block, i) && block->async->warps[i].failed_waits > STALLED_WAITS)
            return true;
    return false;
}

static const char *describe_lack(Draft *draft, State state)
{
    const char *arrivals = arena_printf(&draft->arena, "lacks %u of its %s", state.pending,
                                        draft_amount(draft, state.expected, "arrival"));
    const char *bytes = state.bytes_due > 0
                            ? arena_printf(&draft->arena, "expects %s more",
                                           draft_amount(draft, (uint64_t)state.bytes_due, "byte"))
                            : arena_printf(&draft->arena, "has received %s more than it expects",
                                           draft_amount(draft, (uint64_t)-state.bytes_due, "byte"));
    if (state.pending > state.expected)
        return "has had more arrivals than it expects";
    if (state.pending && state.bytes_due)
        return arena_printf(&draft->arena, "%s and %s", arrivals, bytes);
    return state.bytes_due ? bytes : arrivals;
}

const char *mbarrier_describe_wait(const Block *block, Draft *draft, const Mbarrier *mbarrier)
{
    return arena_printf(
        &draft->arena, "for %s, which %s", describe(block, draft, mbarrier, mbarrier->completed),
        mbarrier->init_site ? describe_lack(draft, read_state(mbarrier)) : "was never initialised");
}

const char *mbarrier_explain_stall(const Block *block, Draft *draft, const Mbarrier *mbarrier)
{
    State state = read_state(mbarrier);
    if (mbarrier->init_site)
        finding_note(draft, block_place(block, mbarrier->init_site),
                     "its count of arrivals is set here");
    if (state.bytes_due && mbarrier->expect_site)
        finding_note(draft, block_place(block, mbarrier->expect_site), "bytes are expected here");
    if (state.bytes_due && mbarrier->copy_site)
        finding_note(draft, block_place(block, mbarrier->copy_site), "and copied here");
    if (state.bytes_due)
        return "in each phase, expect_tx must name exactly the bytes that the copies bring; a "
               "tensor copy brings its whole box, even at the tensor's edge";
    if (state.pending == state.expected)
        return "nothing has arrived in this phase; check the parity, which starts at 0 and flips "
               "with each use of the mbarrier, and that the threads which should arrive do";
    return "the count in mbarrier.init must equal the arrivals in each phase; check that no thread "
           "returns or branches round its arrival";
}

static void check_loads_awaited(const Block *block, const Mbarrier *mbarrier)
{
    uint32_t awaited = mbarrier->first_phase;
    for (uint32_t i = 0; i < block->warp_count; i++)
        awaited = max_u32(awaited, mbarrier->warps[i].phases);
    if (awaited >= mbarrier->loading_until || !mbarrier->copy_site)
        return;
    Topic topic = {CHECK_USE_AFTER_FREE, .place = block_place(block, mbarrier->copy_site),
                   .rank = RANK_VALUE, .order = block->launch->task->order};
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "a block exits while this copy may still be writing its shared memory");
    finding_blame(&draft, block_culprit(block, 0));
    finding_note(&draft, block_place(block, mbarrier->init_site),
                 "it completes with %s, for which no thread waits",
                 describe(block, &draft, mbarrier, mbarrier->loading_until - 1));
    block_end_finding(block, &draft,
                      "the memory may then be another block's; start no copy beyond the last tile, "
                      "or wait for its phase before the block ends");
}

void mbarrier_end_block(Block *block)
{
    const Map *all = &block->async->mbarriers;
    for (size_t i = 0; i < all->capacity; i++) {
        Mbarrier *mbarrier = all->entries[i].key ? all->entries[i].value : NULL;
        if (!mbarrier)
            continue;
        if (!block_is_abandoned(block))
            check_loads_awaited(block, mbarrier);
        clock_release(mbarrier->gathered);
        clock_release(mbarrier->released);
    }
}
