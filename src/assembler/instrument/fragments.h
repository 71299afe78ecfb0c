/* Follows each wgmma's registers back to where the thread computed them, which must be before a
 * wgmma.fence. These are its accumulators, and A if that is not in shared memory.
 *
 * In registers they travel with the mark that HOOK_CHANGE gave. For those that are kept in a local
 * array the checker remembers the mark, and needs to know the stores and loads below. */
#pragma once

#include "assembler/ir/ir.h"

/* Both by the IrInst.id of an access; NULL if the kernel has no wgmma. */
typedef struct Fragments {
    bool *changes_local; /* it stores a new value, and does not just copy one that is held */
    bool *feeds_wgmma;   /* a wgmma takes what it loads, with no fence between them */
} Fragments;

/* Adds the hooks. */
Fragments fragments_hook(Arena *arena, IrFunc *fn);
