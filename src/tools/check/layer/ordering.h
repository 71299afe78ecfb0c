/* Happens-before among a kernel's threads.
 *
 * Barriers and __syncwarp order what came before them. Beyond those, a fence releases what its
 * threads know; a later volatile or atomic write puts that in a flag; and a volatile or atomic read
 * of the flag acquires it, for the whole warp. A reader needs no fence of its own: NVIDIA's manual
 * does without one. */
#pragma once

#include "tools/check/layer/launch.h"

/* Whether an access of this launch happened before what `thread` does now. */
bool ordering_precedes(const Block *block, uint32_t thread, Stamp stamp);

/* These act for the running warp. */
void ordering_fence(Block *block, uint32_t lanes, bool leaves_block);
void ordering_arrive(Block *block, uint32_t barrier);
/* These two need the launch's flag lock. */
void ordering_acquire(Block *block, uint64_t address);
void ordering_publish(Block *block, uint64_t address);

/* As threads are let go. */
void ordering_barrier(Block *block, uint32_t barrier, uint32_t waiting_warps, bool is_whole);
void ordering_warp_meets(Block *block, Warp *warp, uint32_t present, bool is_whole,
                         bool orders_memory);

/* For a hook. Lockstep code has no scheduler to say that a barrier is complete, but it is once a
 * warp that came to it runs again. */
static inline Block *ordering_enter(const CubinContext *context)
{
    Block *block = block_of(context);
    if (block->warps_at_barrier >> context->warp & 1)
        ordering_barrier(block, 0, block->warps_at_barrier, true);
    return block;
}

void ordering_end_block(Block *block);
void ordering_end_launch(Launch *launch);
