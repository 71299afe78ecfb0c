/* The words of global memory that a block's asynchronous copies have read.
 *
 * No more can be in flight than fit in shared memory. So at least that many of the latest are
 * remembered, and at most twice as many. */
#pragma once

#include "tools/check/layer/async.h"

void sources_add(const Block *block, uint64_t address, uint32_t bytes, Operation copy);
/* The latest copy that read the word; or NULL. */
const Operation *sources_find(const Block *block, uint64_t address);
void sources_end_block(const Block *block);
