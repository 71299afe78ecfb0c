#include "tools/check/layer/proxy.h"

#include <inttypes.h>

#include "tools/check/layer/bounds.h"
#include "tools/check/layer/ordering.h"

void proxy_fence(Block *block, uint32_t lanes)
{
    const Warp *warp = block_warp(block);
    AsyncWarp *own = async_warp(block);
    uint64_t now = ordering_tick(block);
    FOR_EACH_LANE (lane, lanes)
        own->lanes[lane].proxy_fenced_at = now;
    own->proxy_fenced_at = warp->has_pairs ? now : warp->synced_at;
    block->async->proxy_fenced_at = block->barrier_at;
    clock_join(&block->async->proxy_fenced, warp->knowledge.acquired);
}

static bool is_fenced(const Block *block, Stamp write)
{
    const Async *async = block->async;
    uint32_t thread = stamp_thread(write);
    const AsyncWarp *warp = &async->warps[thread / WARP_SIZE];
    uint64_t time = (write - block->base) >> STAMP_TIME_SHIFT;
    return time < async->proxy_fenced_at || time < warp->proxy_fenced_at ||
           time < warp->lanes[thread % WARP_SIZE].proxy_fenced_at ||
           ordering_clock_has(block, async->proxy_fenced, write);
}

bool proxy_check_read(const Access *access, uint32_t lane, size_t word)
{
    const Block *block = access->block;
    uint32_t thread = block_thread(block, lane);
    Stamp write = block->shared_stamps[word];
    bool is_own_blocks = write && !((write ^ block->base) >> block->launch->block_shift);
    /* One that nothing orders is an ordinary race. */
    if (!is_own_blocks || is_fenced(block, write) || !ordering_precedes(block, thread, write))
        return false;
    Topic topic = block_topic(block, CHECK_RACE);
    topic.rival = block_place(block, launch_spot(block->launch, write)->site);
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return true;
    finding_say(&draft,
                "%s reads byte %" PRId64 " of %s, and may miss an earlier write, since no proxy "
                "fence follows that write",
                async_name(async_operation_of(access)),
                bounds_offset(access->target, thread, block->shared_start + word * WORD_BYTES),
                bounds_describe(&draft, access->target));
    finding_blame(&draft, block_culprit(block, thread));
    finding_rival(&draft, "thread %s writes it here",
                  draft_dim(&draft, dim_at(block->launch->shape, stamp_thread(write))));
    block_end_finding(block, &draft,
                      "bulk copies and wgmma reach shared memory by a path of their own, which a "
                      "barrier does not order; let each thread that writes run fence.proxy.async "
                      "before the barrier");
    return true;
}
