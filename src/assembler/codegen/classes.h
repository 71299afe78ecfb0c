/* With the block's shape known, a condition on the thread's number alone is a constant for each
 * group. Groups that agree on a region's conditions form a class, which gets code of its own. */
#pragma once

#include "assembler/codegen/emitter.h"

enum { MOST_CLASSES = 4 };

/* What a value is in each lane, if that is fixed and the same throughout the class; or NULL. */
const uint64_t *lanes_in_class(const Emitter *e, const IrInst *value);
GroupClass every_group(const Emitter *e);
/* Returns how many. */
uint32_t divide_into_classes(Emitter *e, const IrBlock *head, GroupClass *classes);
