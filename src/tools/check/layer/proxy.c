#include "tools/check/layer/proxy.h"

#include <inttypes.h>

#include "tools/check/layer/bounds.h"
#include "tools/check/layer/ordering.h"
#include "tools/check/layer/quiet.h"

static const char *const helps[HOOK_SPACES] = {
    [HOOK_SHARED] = "bulk copies and wgmma reach shared memory by a path of their own, which a "
                    "barrier does not order; let each thread that writes run fence.proxy.async "
                    "before the barrier",
    [HOOK_GLOBAL] = "bulk copies reach global memory by a path of their own, which barriers and "
                    "__threadfence() do not order; let each thread that writes then run "
                    "fence.proxy.async, with no .shared after its name",
};

/* Other blocks know only the time of a block's latest fence, and take it to cover all its threads.
 */
static void publish_fence(const Block *block)
{
    Launch *launch = block->launch;
    if (!launch->proxy_fence_times) {
        lock_acquire(&launch->lock);
        if (!launch->proxy_fence_times)
            launch->proxy_fence_times =
                check_alloc((UINT64_MAX >> launch->block_shift) + 1, sizeof(uint64_t));
        lock_release(&launch->lock);
    }
    launch->proxy_fence_times[block->base >> launch->block_shift] = block->now;
}

void proxy_fence(Block *block, uint32_t lanes, unsigned spaces)
{
    const Warp *warp = block_warp(block);
    AsyncWarp *own = async_warp(block);
    uint64_t now = ordering_tick(block);
    for (HookSpace space = 0; space < HOOK_SPACES; space++) {
        if (!(spaces >> space & 1))
            continue;
        FOR_EACH_LANE (lane, lanes)
            own->lanes[lane].proxy_fenced_at[space] = now;
        own->proxy_fenced_at[space] = warp->has_pairs ? now : warp->synced_at;
        block->async->proxy_fenced_at[space] = block->barrier_at;
        clock_join(&block->async->proxy_fenced[space], warp->knowledge.acquired);
    }
    if (spaces >> HOOK_GLOBAL & 1)
        publish_fence(block);
}

static bool is_fenced(const Block *block, HookSpace space, Stamp write)
{
    const Launch *launch = block->launch;
    const Async *async = block->async;
    uint64_t writer = write >> launch->block_shift;
    uint64_t time = (write - (writer << launch->block_shift)) >> STAMP_TIME_SHIFT;
    if (ordering_clock_has(block, async->proxy_fenced[space], write))
        return true;
    if (writer != block->base >> launch->block_shift) {
        const _Atomic uint64_t *times = launch->proxy_fence_times;
        return space == HOOK_SHARED || (times && time < times[writer]);
    }
    uint32_t thread = stamp_thread(write);
    const AsyncWarp *warp = &async->warps[thread / WARP_SIZE];
    return time < async->proxy_fenced_at[space] || time < warp->proxy_fenced_at[space] ||
           time < warp->lanes[thread % WARP_SIZE].proxy_fenced_at[space];
}

bool proxy_check(const Access *access, uint32_t lane, uint64_t address)
{
    const Block *block = access->block;
    const Launch *launch = block->launch;
    HookSpace space = access->target->use ? HOOK_GLOBAL : HOOK_SHARED;
    uint32_t thread = block_thread(block, lane);
    Stamp write = stamp_peek(cells_at(access, address).writes);
    /* One that nothing orders is an ordinary race. */
    if (!write || launch_spot(launch, write)->is_bulk_store || is_fenced(block, space, write) ||
        !ordering_precedes(block, thread, write))
        return false;
    Topic topic = block_topic(block, CHECK_RACE);
    topic.rival = block_place(block, launch_spot(launch, write)->site);
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return true;
    finding_say(&draft,
                "%s %s byte %" PRId64 " of %s, and may %s an earlier write, since no proxy "
                "fence follows that write",
                async_name(async_operation_of(access)), access_verb(access->how),
                bounds_offset(access->target, thread, address),
                bounds_describe(&draft, access->target),
                access->how.kind == CUBIN_LOAD ? "miss" : "overtake");
    finding_blame(&draft, block_culprit(block, thread));
    finding_rival(&draft, "thread %s of block %s writes it here",
                  draft_dim(&draft, dim_at(launch->shape, stamp_thread(write))),
                  draft_dim(&draft, dim_at(launch->extent, write >> launch->block_shift)));
    block_end_finding(block, &draft, helps[space]);
    return true;
}
