/* Happens-before among a kernel's threads.
 *
 * Barriers and __syncwarp order what came before them. Beyond those, a fence releases what its
 * threads know, and flags and mbarriers carry that to other warps in vector clocks. */
#pragma once

#include "tools/check/layer/launch.h"

/* A clock's agents count from a block's base: its threads, its warps, the block as a whole, each
 * thread's cp.async copies, and its mbarriers. */
enum {
    FIRST_WARP_AGENT = CUBIN_MAX_BLOCK_THREADS,
    BLOCK_AGENT = FIRST_WARP_AGENT + MOST_WARPS,
    FIRST_COPY_AGENT = 2 * CUBIN_MAX_BLOCK_THREADS,
    FIRST_MBARRIER_AGENT = FIRST_COPY_AGENT + CUBIN_MAX_BLOCK_THREADS,
};

/* Advances the block's time, and returns it. */
uint64_t ordering_tick(Block *block);

/* For what a thread did at that time, which is ordered as a write is. */
static inline Stamp ordering_stamp(const Block *block, uint32_t thread, uint64_t time)
{
    return block->base | time << STAMP_TIME_SHIFT | (Stamp)thread << STAMP_THREAD_SHIFT |
           STAMP_WRITES;
}

bool ordering_clock_has(const Block *block, const Clock *clock, Stamp stamp);
/* Whether an access of this launch happened before what `thread` does now. */
bool ordering_precedes(const Block *block, uint32_t thread, Stamp stamp);

/* These act for the running warp. */
void ordering_fence(Block *block, uint32_t lanes, bool leaves_block);
void ordering_arrive(Block *block, uint32_t barrier);
/* Adds to the clock what the warp's fences have released, at any scope. */
void ordering_release_to(Block *block, Clock **clock);
void ordering_acquire_from(Block *block, Clock *clock);

/* As threads are let go. */
void ordering_barrier(Block *block, uint32_t barrier, uint32_t waiting_warps, bool is_whole);
void ordering_warp_meets(Block *block, Warp *warp, uint32_t present, bool is_whole,
                         bool orders_memory);

void ordering_end_block(Block *block);
