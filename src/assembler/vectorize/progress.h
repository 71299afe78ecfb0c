/* Loops that may wait for another thread, and those that end whatever other threads do. */
#pragma once

#include "assembler/ir/builder.h"
#include "assembler/vectorize/plan.h"

/* What a loop around a compare-and-swap does. */
typedef enum SwapLoop {
    SWAP_OTHER,   /* as for a lock; or there is no such swap */
    SWAP_RETRIES, /* it fails only if another thread has succeeded, so it never waits */
    SWAP_PROBES,  /* it tries slot after slot, so it waits only if all are taken */
} SwapLoop;

/* Needs a normal CFG. */
SwapLoop vect_classify_swap_loop(const VectKernel *kernel, const IrLoop *loop);

/* Whether a loop on this instruction could see what another thread does. */
bool vect_may_observe(const IrInst *inst);

/* Whether it saves or restores a value around a recursive call. */
static inline bool vect_uses_stack(const IrInst *inst)
{
    return ir_is_access(inst) && inst->access.space == IR_SPACE_LOCAL && inst->access.is_hidden;
}

/* Gives a loop a counter. Returns how many trips it has made when it comes to the cursor, which
 * must be in or dominate its latch. Predecessors must be in the order of a normal CFG. */
IrInst *vect_count_trips(IrBuilder *b, IrBlock *header);

/* Cuts a loop into strips of so many trips, and returns the latch of the new loop around them.
 * It invalidates the CFG, and changes no edge of another loop. */
IrBlock *vect_strip_mine(IrFunc *fn, IrBlock *header, uint32_t trips);
