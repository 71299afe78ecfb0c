/* Without mask registers, LLVM packs a vector of I1 that leaves its block into 16-bit lanes, and
 * unpacks it at each use. This last step keeps masks in 32-bit lanes, as comparisons give them. */
#pragma once

#include "assembler/codegen/emitter.h"

/* For masks of `lanes` lanes. No pass that combines instructions may follow. */
void widen_masks(const Emitter *e, unsigned lanes);
