/* Which object an access is meant for, and what is wrong if it does not lie in it. */
#pragma once

#include "tools/check/layer/access.h"

/* Sets the access's target to the one that a lane means. False if the lane cannot make its access,
 * which has then been reported. It does not return from what would end a launch on a GPU. */
bool bounds_aim(const Access *access, uint32_t lane);

/* "the __shared__ variable 'tile' (256 bytes)" */
const char *bounds_describe(Draft *draft, const Target *target);
/* Of an address of that thread's, within the target. */
int64_t bounds_offset(const Target *target, uint32_t thread, uint64_t address);
/* The variable that holds an address of the block's shared memory. */
Target bounds_in_shared(const Block *block, uint64_t address);
