/* Bulk copies and wgmma reach memory through the async proxy. They follow an ordinary write only
 * if a fence.proxy.async for that memory does: in the thread that wrote, or in one that has
 * synchronised with that thread since. */
#pragma once

#include "tools/check/layer/async.h"

/* `spaces` has a bit for each HookSpace. */
void proxy_fence(Block *block, uint32_t lanes, unsigned spaces);
/* For an operation's access to one word. Returns whether it has been reported. */
bool proxy_check(const Access *access, uint32_t lane, uint64_t address);
