/* Bulk copies and wgmma read shared memory through the async proxy. They see an ordinary write only
 * if a fence.proxy.async follows it: in the thread that wrote, or in one that has synchronised
 * with that thread since. */
#pragma once

#include "tools/check/layer/async.h"

void proxy_fence(Block *block, uint32_t lanes);
/* For an operation's read of a word of shared memory. Returns whether it has been reported. */
bool proxy_check_read(const Access *access, uint32_t lane, size_t word);
