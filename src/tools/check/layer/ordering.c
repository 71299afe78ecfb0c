#include "tools/check/layer/ordering.h"

#include <string.h>

static uint64_t time_limit(const Launch *launch)
{
    return low_bits(launch->block_shift - STAMP_TIME_SHIFT);
}

uint64_t ordering_tick(Block *block)
{
    if (block->now == time_limit(block->launch))
        block->is_exhausted = true;
    else
        block->now++;
    return block->now;
}

bool ordering_clock_has(const Block *block, const Clock *clock, Stamp stamp)
{
    Stamp base = stamp & ~low_bits(block->launch->block_shift);
    uint64_t time = (stamp - base) >> STAMP_TIME_SHIFT;
    uint32_t thread = stamp_thread(stamp);
    return time < clock_time(clock, base + BLOCK_AGENT) ||
           time < clock_time(clock, base + FIRST_WARP_AGENT + thread / WARP_SIZE) ||
           time < clock_time(clock, base + thread);
}

bool ordering_precedes(const Block *block, uint32_t thread, Stamp stamp)
{
    const Warp *warp = &block->warps[thread / WARP_SIZE];
    Stamp base = stamp & ~low_bits(block->launch->block_shift);
    uint64_t time = (stamp - base) >> STAMP_TIME_SHIFT;
    uint32_t other = stamp_thread(stamp);
    if (base == block->base) {
        if (other == thread || time < block->barrier_at)
            return true;
        /* A shuffle or a vote orders no writes, but a lane has finished reading when it joins. */
        if (other / WARP_SIZE == thread / WARP_SIZE &&
            (time < (stamp & STAMP_WRITES ? warp->synced_at : warp->met_at) ||
             (warp->has_pairs && time < warp->pairs[thread % WARP_SIZE][other % WARP_SIZE])))
            return true;
    }
    return warp->knowledge.acquired && ordering_clock_has(block, warp->knowledge.acquired, stamp);
}

static void join_knowledge(Knowledge *to, const Knowledge *from)
{
    clock_join(&to->acquired, from->acquired);
    for (size_t scope = 0; scope < ARRAY_LEN(to->released); scope++) {
        clock_join(&to->released[scope], from->released[scope]);
        clock_join(&to->awaiting[scope], from->awaiting[scope]);
    }
}

static void clear_knowledge(Knowledge *knowledge)
{
    clock_clear(&knowledge->acquired);
    for (size_t scope = 0; scope < ARRAY_LEN(knowledge->released); scope++) {
        clock_clear(&knowledge->released[scope]);
        clock_clear(&knowledge->awaiting[scope]);
    }
}

static uint64_t warp_agent(const Block *block, const Warp *warp)
{
    return block->base + FIRST_WARP_AGENT + (uint64_t)(warp - block->warps);
}

static void add_lanes(const Block *block, const Warp *warp, uint32_t lanes, Clock **clock)
{
    uint64_t first = block->base + (uint64_t)(warp - block->warps) * WARP_SIZE;
    clock_advance(clock, warp_agent(block, warp), warp->synced_at);
    FOR_EACH_LANE (lane, lanes) {
        clock_advance(clock, first + lane, block->now);
        for (uint32_t other = 0; warp->has_pairs && other < WARP_SIZE; other++)
            clock_advance(clock, first + other, warp->pairs[lane][other]);
    }
}

void ordering_fence(Block *block, uint32_t lanes, bool leaves_block)
{
    Warp *warp = block_warp(block);
    Clock *known = clock_retain(warp->knowledge.acquired);
    ordering_tick(block);
    clock_advance(&known, block->base + BLOCK_AGENT, block->barrier_at);
    if (lanes == UINT32_MAX)
        clock_advance(&known, warp_agent(block, warp), block->now);
    else
        add_lanes(block, warp, lanes, &known);
    clock_join(&warp->knowledge.released[leaves_block], known);
    clock_release(known);
    block->has_knowledge = true;
}

void ordering_release_to(Block *block, Clock **clock)
{
    Clock *const *released = block_warp(block)->knowledge.released;
    clock_join(clock, released[0]);
    clock_join(clock, released[1]);
}

void ordering_acquire_from(Block *block, Clock *clock)
{
    clock_join(&block_warp(block)->knowledge.acquired, clock);
    block->has_knowledge = true;
}

static void bring_to_barrier(Block *block, const Warp *warp, Knowledge *arrivals)
{
    join_knowledge(arrivals, &warp->knowledge);
    clock_advance(&arrivals->acquired, warp_agent(block, warp), block->now);
    block->has_knowledge = true;
}

void ordering_arrive(Block *block, uint32_t barrier)
{
    ordering_tick(block);
    bring_to_barrier(block, block_warp(block), &block->arrivals[barrier]);
}

void ordering_barrier(Block *block, uint32_t barrier, uint32_t waiting, bool is_whole)
{
    ordering_tick(block);
    if (is_whole)
        block->barrier_at = block->now;
    if (is_whole && !block->has_knowledge)
        return;
    Knowledge *arrivals = &block->arrivals[barrier];
    for (uint32_t i = 0; i < block->warp_count; i++) {
        if (is_whole)
            join_knowledge(arrivals, &block->warps[i].knowledge);
        else if (waiting >> i & 1)
            bring_to_barrier(block, &block->warps[i], arrivals);
    }
    FOR_EACH_LANE (i, waiting)
        join_knowledge(&block->warps[i].knowledge, arrivals);
    clear_knowledge(arrivals);
}

static void synchronise_lanes(Warp *warp, uint32_t present, uint64_t now)
{
    uint64_t joined[WARP_SIZE] = {0};
    if (!warp->pairs)
        warp->pairs = check_alloc(WARP_SIZE, sizeof joined);
    else if (!warp->has_pairs)
        memset(warp->pairs, 0, WARP_SIZE * sizeof joined);
    warp->has_pairs = true;
    FOR_EACH_LANE (lane, present) {
        for (uint32_t other = 0; other < WARP_SIZE; other++)
            joined[other] = max_u64(joined[other], warp->pairs[lane][other]);
        joined[lane] = now;
    }
    FOR_EACH_LANE (lane, present)
        memcpy(warp->pairs[lane], joined, sizeof joined);
}

void ordering_warp_meets(Block *block, Warp *warp, uint32_t present, bool is_whole,
                         bool orders_memory)
{
    warp->met_at = ordering_tick(block);
    if (orders_memory && is_whole) {
        warp->synced_at = block->now;
        warp->has_pairs = false;
    } else if (orders_memory) {
        synchronise_lanes(warp, present, block->now);
    }
}

void ordering_end_block(Block *block)
{
    for (uint32_t i = 0; block->has_knowledge && i < block->warp_count; i++)
        clear_knowledge(&block->warps[i].knowledge);
    for (uint32_t i = 0; block->has_knowledge && i < CUBIN_ALL_BARRIERS; i++)
        clear_knowledge(&block->arrivals[i]);
}
