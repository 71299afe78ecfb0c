/* Where a block's shared memory lies, so that an overrun is noticed. */
#pragma once

#include "driver/cpu/launch/grid.h"

/* Sets the grid's `aligns_shared`, `bounds_shared` and `has_dynamic_shared`. */
void shared_prepare(Grid *grid);
/* Sets context.shared, for the code that is about to run so many blocks. False if there is no room.
 */
bool shared_place(BlockContext *block, uint64_t count);
/* Whether the blocks that have run since wrote past the end without a fault. */
bool shared_was_overrun(BlockContext *block);
/* Whether a real address lies a little past the end of the block's shared memory. */
bool shared_is_beyond(const BlockContext *block, uint64_t real);
