/* Many accesses need only their bounds tested. The checker gives such a spot a
 * HookPermit, and specialised code then makes the test inline. */
#pragma once

#include "tools/check/layer/access.h"

/* For an access that has been allowed, and needed no record. */
void permits_offer(Block *block, HookAccess how, uint64_t root);
/* Revokes those of shared memory, and any other that may no longer hold. */
void permits_review(Block *block);
/* Call before the spot's target changes. */
void permits_revoke(Block *block, uint32_t spot);

/* Clears the block's targets, and the permits with them. */
void permits_forget_targets(Block *block);
