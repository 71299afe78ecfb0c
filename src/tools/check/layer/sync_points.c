#include "tools/check/layer/sync_points.h"

#include <string.h>

#include "tools/check/layer/flags.h"
#include "tools/check/layer/ordering.h"
#include "tools/check/layer/shadow.h"

static const char barrier_help[] = "every thread of the block must reach the same __syncthreads(); "
                                   "move it out of the branch, or give all threads the same loop";
static const char mask_help[] =
    "the mask must name exactly the lanes that make the call: 0xffffffff for a whole warp, or "
    "what __ballot_sync gave before the branch";

static uint32_t site_of(const ExecBlock *exec, const ExecPath *path)
{
    return exec->kernel->regions[path->region].site;
}

static Topic topic_at(const Block *block, CheckKind kind, uint32_t site)
{
    return (Topic){kind, .place = block_place(block, site), .order = block->launch->task->order};
}

/* Lanes that leave a loop early are much like those that return, which a mask may name. */
static Certainty certainty_of_bypass(HookSyncPoint point)
{
    return point.is_in_loop ? IF_IT_RACES : CERTAIN;
}

static bool has_bypassed(const Warp *warp, HookSyncPoint point)
{
    return point.number && warp->bypassed >> (point.number - 1) & 1;
}

/* ---- Barriers ---- */

typedef struct Waiter {
    uint32_t region, site, thread;
} Waiter;

static void report_two_barriers(const Block *block, Waiter one, Waiter other)
{
    Topic topic = topic_at(block, CHECK_BARRIER_DIVERGENCE, one.site);
    topic.rival = block_place(block, other.site);
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "some threads of a block wait at this barrier, and others at another");
    finding_blame(&draft, block_culprit(block, one.thread));
    finding_rival(&draft, "thread %s waits here",
                  draft_dim(&draft, dim_at(block->launch->shape, other.thread)));
    block_end_finding(block, &draft, barrier_help);
}

static void report_skipped_barrier(const Block *block, Waiter waiter, const Warp *warp)
{
    Topic topic = topic_at(block, CHECK_BARRIER_DIVERGENCE, waiter.site);
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    uint32_t skipper =
        (uint32_t)(warp - block->warps) * WARP_SIZE + trailing_zeros(warp->bypassing_lanes);
    finding_say(&draft, "some threads of a block wait at this barrier, and others skip it");
    finding_blame(&draft, block_culprit(block, waiter.thread));
    finding_note(&draft, block_place(block, warp->bypass_site), "thread %s has gone on to here",
                 draft_dim(&draft, dim_at(block->launch->shape, skipper)));
    block_end_finding(block, &draft, barrier_help);
}

static void check_barrier(const Block *block, const ExecBlock *exec, uint32_t number)
{
    /* Whole warps may use a numbered barrier from different places. */
    bool is_for_block = number == 0 && exec->barriers[number].expected == 0;
    bool is_loose = block->loose_barriers >> number & 1;
    Waiter first = {.region = UINT32_MAX};
    for (uint32_t i = 0; i < exec->warp_count; i++) {
        const ExecWarp *warp = &exec->warps[i];
        if (!(warp->signed_in >> number & 1))
            continue;
        for (const ExecPath *path = warp->at_barrier.items;
             path < warp->at_barrier.items + warp->at_barrier.count; path++) {
            Waiter waiter = {path->region, site_of(exec, path),
                             i * WARP_SIZE + trailing_zeros(path->mask)};
            if (first.region == UINT32_MAX || (!is_for_block && path == warp->at_barrier.items))
                first = waiter;
            if (waiter.region != first.region && !is_loose) {
                bool is_earlier = waiter.region < first.region;
                report_two_barriers(block, is_earlier ? waiter : first,
                                    is_earlier ? first : waiter);
                return;
            }
        }
    }
    for (uint32_t i = 0; block->barrier.number && i < block->warp_count; i++) {
        /* At a loose barrier, threads that went round one place may be waiting at another. */
        const Warp *warp = &block->warps[i];
        if (has_bypassed(warp, block->barrier) &&
            (!is_loose || (warp->bypassing_lanes & ~exec->warps[i].alive))) {
            report_skipped_barrier(block, first, warp);
            return;
        }
    }
}

static void barrier_completes(ExecBlock *exec, uint32_t number)
{
    Block *block = block_of(exec->context);
    check_barrier(block, exec, number);
    block->loose_barriers &= ~(1U << number);
    block->barrier.imm = 0;
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < block->warp_count; i++)
        waiting |= (exec->warps[i].signed_in >> number & 1) << i;
    ordering_barrier(block, number, waiting,
                     (uint32_t)__builtin_popcount(waiting) == exec->warps_alive);
}

void service_check_barrier(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    Block *block = block_of(context);
    HookSyncPoint point = block->barrier = (HookSyncPoint){imm};
    if (tool_block(context)->kernel->run_blocks) {
        ordering_barrier(block, 0, (uint32_t)low_bits(block->warp_count), true);
    } else if (point.is_loose || point.only_arrives) {
        uint32_t number = values[0][trailing_zeros(mask)] % CUBIN_BARRIERS;
        block->loose_barriers |= (uint32_t)point.is_loose << number;
        if (point.only_arrives)
            ordering_arrive(block, number);
    }
}

/* ---- Warp operations ---- */

/* A call of a warp operation: where, by which thread, and with what mask. */
typedef struct Call {
    uint32_t site, thread, members;
} Call;

static void report_absent_lanes(const Block *block, Call call, uint32_t absent, Certainty certainty)
{
    Topic topic = topic_at(block, CHECK_WARP_MASK, call.site);
    topic.certainty = certainty;
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "the mask 0x%08x names lanes (0x%08x) that go on without making this call",
                call.members, absent);
    finding_blame(&draft, block_culprit(block, call.thread));
    block_end_finding(block, &draft, mask_help);
}

static void report_unlike_calls(const Block *block, Call call, uint32_t others, uint32_t other_site)
{
    Topic topic = topic_at(block, CHECK_WARP_MASK, call.site);
    topic.rival = block_place(block, other_site);
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "the mask 0x%08x names lanes (0x%08x) that make a call of another kind",
                call.members, others);
    finding_blame(&draft, block_culprit(block, call.thread));
    finding_rival(&draft, "they make it here");
    block_end_finding(block, &draft, mask_help);
}

static bool call_alike(const Warp *warp, uint32_t lanes)
{
    for (size_t i = 0; i < ARRAY_LEN(warp->callers); i++)
        if (!(lanes & ~warp->callers[i]))
            return true;
    return false;
}

static void check_company(Block *block, const ExecBlock *exec, uint32_t index, uint32_t members,
                          uint32_t present)
{
    Warp *warp = &block->warps[index];
    const ExecPaths *paths = &exec->warps[index].at_warp_sync;
    const ExecPath *first = NULL, *last = NULL;
    for (const ExecPath *path = paths->items; path < paths->items + paths->count; path++) {
        if (path->arg != members)
            continue;
        first = first && first->region <= path->region ? first : path;
        last = last && last->region >= path->region ? last : path;
    }
    if (!first || !last)
        return;
    uint32_t absent = members & ~present, alive = exec->warps[index].alive;
    Call call = {site_of(exec, first), index * WARP_SIZE + trailing_zeros(first->mask), members};
    Shortcut *shortcut = &warp->shortcut;
    if ((absent & shortcut->lanes) && last->region == shortcut->region)
        report_absent_lanes(block, (Call){shortcut->site, shortcut->caller, members},
                            absent & shortcut->lanes, CERTAIN);
    else if (absent & alive)
        report_absent_lanes(block, call, absent & alive, CERTAIN);
    else if ((absent & warp->bypassing_lanes) && has_bypassed(warp, warp->sync_point))
        report_absent_lanes(block, call, absent & warp->bypassing_lanes,
                            certainty_of_bypass(warp->sync_point));
    else if (first->region != last->region && !call_alike(warp, first->mask | last->mask))
        report_unlike_calls(block, call, last->mask, site_of(exec, last));
    else if (first->region != last->region && !shortcut->lanes)
        *shortcut = (Shortcut){last->mask, last->region, call.site, call.thread};
}

static void warp_meets(ExecBlock *exec, uint32_t index, uint32_t members, uint32_t present)
{
    Block *block = block_of(exec->context);
    Warp *warp = &block->warps[index];
    uint32_t alive = exec->warps[index].alive;
    if (members != present || exec->warps[index].at_warp_sync.count > 1)
        check_company(block, exec, index, members, present);
    for (size_t i = 0; i < ARRAY_LEN(warp->callers); i++)
        warp->callers[i] &= ~present;
    ordering_warp_meets(block, warp, present, present == alive, warp->syncing_lanes & present);
    warp->syncing_lanes &= ~present;
    warp->last_offering = (warp->last_offering & ~present) | (warp->offering_lanes & present);
    FOR_EACH_LANE (lane, warp->offering_lanes & present)
        warp->last_offered[lane] = warp->offered[lane];
    warp->offering_lanes &= ~present;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        warp->company[lane] = present >> lane & 1 ? present : warp->company[lane];
}

const ExecObserver sync_point_observer = {barrier_completes, warp_meets};

static void report_stranger(const Block *block, uint32_t strangers, uint32_t members)
{
    Draft draft;
    if (!finding_begin(&draft, block_topic(block, CHECK_WARP_MASK), 1))
        return;
    finding_say(&draft, "lane %u makes this call, but its mask 0x%08x leaves it out",
                trailing_zeros(strangers), members);
    finding_blame(&draft, block_culprit(block, block_thread(block, trailing_zeros(strangers))));
    block_end_finding(block, &draft, mask_help);
}

static void check_masks_agree(const Block *block, uint32_t lanes, const uint64_t *masks)
{
    FOR_EACH_LANE (lane, lanes) {
        FOR_EACH_LANE (other, lanes & (uint32_t)masks[lane]) {
            Draft draft;
            if ((uint32_t)masks[other] == (uint32_t)masks[lane])
                continue;
            if (!finding_begin(&draft, block_topic(block, CHECK_WARP_MASK), 1))
                return;
            finding_say(&draft, "lane %u's mask 0x%08x names lane %u, whose own mask is 0x%08x",
                        lane, (uint32_t)masks[lane], other, (uint32_t)masks[other]);
            finding_blame(&draft, block_culprit(block, block_thread(block, lane)));
            block_end_finding(block, &draft, "all the lanes in a mask must give that same mask");
            return;
        }
    }
}

static VECTORISED uint32_t lanes_in_own_mask(const uint64_t *masks, bool *masks_differ)
{
    uint64_t named = 0, differences = 0;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++) {
        named |= masks[lane] & UINT64_C(1) << lane;
        differences |= masks[lane] ^ masks[0];
    }
    *masks_differ = differences;
    return (uint32_t)named;
}

void service_check_members(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    Block *block = block_of(context);
    Warp *warp = block_warp(block);
    uint64_t any_shadow = 0;
    bool masks_differ;
    uint32_t strangers = mask & ~lanes_in_own_mask(values[0], &masks_differ);
    warp->sync_point.imm = imm;
    if (strangers)
        report_stranger(block, strangers, (uint32_t)values[0][trailing_zeros(strangers)]);
    else if (masks_differ)
        check_masks_agree(block, mask, values[0]);
    warp->callers[warp->sync_point.operation] |= mask;
    if (warp->sync_point.orders_memory)
        warp->syncing_lanes |= mask;
    for (uint32_t lane = 0; warp->sync_point.offers_shadow && lane < WARP_SIZE; lane++)
        any_shadow |= values[1][lane];
    FOR_EACH_LANE (lane, any_shadow ? mask : 0) {
        warp->offered[lane] = (uint32_t)values[1][lane];
        warp->offering_lanes |= (uint32_t)(values[1][lane] != 0) << lane;
    }
}

/* Taking a value from a lane that is not there is a fault only if the value is used. */
static uint32_t shadow_of_absence(const Block *block, uint32_t lane, uint32_t source)
{
    const Task *task = block->launch->task;
    Place place = block_place(block, block->context->site);
    uint8_t number = origin_find(place, task->order);
    if (!number) {
        Arena scratch = {0};
        number = origin_add(&(Origin){
            CHECK_WARP_MASK, place, task->order, task->stack,
            block_culprit(block, block_thread(block, lane)),
            arena_printf(&scratch,
                         "lane %u takes a value from lane %u, which is not making this call", lane,
                         source),
            "a lane that has returned, or is outside the mask, gives an undefined value; keep the "
            "whole warp running, and give its spare lanes a neutral value",
            NULL});
        arena_free(&scratch);
    }
    return (uint32_t)EACH_BYTE(number | SHADOW_COMPUTED);
}

void service_check_shuffled(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm;
    Block *block = block_of(context);
    const Warp *warp = block_warp(block);
    if (warp->company[trailing_zeros(mask)] == UINT32_MAX && !warp->last_offering) {
        memset(values[0], 0, sizeof values[0]);
        return;
    }
    FOR_EACH_LANE (lane, mask) {
        uint32_t source = values[0][lane] % WARP_SIZE;
        if (!(warp->company[lane] >> source & 1))
            values[0][lane] = shadow_of_absence(block, lane, source);
        else
            values[0][lane] = warp->last_offering >> source & 1 ? warp->last_offered[source] : 0;
    }
}

/* ---- Hooks that only take note ---- */

void service_check_bypass(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)values;
    Warp *warp = block_warp(block_of(context));
    warp->bypassed |= imm;
    warp->bypassing_lanes |= mask;
    warp->bypass_site = context->site;
}

void service_check_fence(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)values;
    flags_fence(block_of(context), mask, (HookFence)imm);
}
