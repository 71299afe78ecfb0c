/* With the block's shape known, a condition on the thread's number alone is a constant for each
 * group. Groups that agree on a region's conditions share a version of its code. */
#pragma once

#include "assembler/codegen/emitter.h"

enum { MOST_WARP_VERSIONS = 4 };

/* What a value is in each lane, if that is fixed and the same throughout the version; or NULL. */
const uint64_t *lanes_in_version(const Emitter *e, const IrInst *value);
WarpVersion every_group(const Emitter *e);
/* Returns how many. */
uint32_t divide_into_versions(Emitter *e, const IrBlock *head, WarpVersion *versions);
