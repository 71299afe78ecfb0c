/* Finds where the host's own arrays must end, where that can be told.
 *
 * Each function returns the room that there is from `start`, if it is less than `size`; else 0. */
#pragma once

#include "base/util.h"

/* For the start of a block from the GNU C library's malloc, unless it is a small one that another
 * thread than the first allocated. */
uint64_t host_room_in_block(uint64_t start, uint64_t size);
/* For an address in one of the calling thread's stack frames. */
uint64_t host_room_in_frame(uint64_t start, uint64_t size);
