/* LLVM 22 folds a masked load into a later select with the same mask, and so moves it past any
 * stores between them. While the optimiser runs, a freeze hides each such load from its users. */
#pragma once

#include "assembler/codegen/emitter.h"

Ref pin_masked_load(const Emitter *e, Ref loaded);
void unpin_masked_loads(const Emitter *e);
