/* Predicts which blocks seldom run, so that they do not decide how the rest of a kernel is
 * compiled. A wrong prediction costs only time. */
#pragma once

#include "assembler/vectorize/plan.h"

/* By IrBlock.id: the side of a branch that makes the block rare, or NULL. Needs shapes. */
const IrBlock **vect_find_rare_blocks(const VectKernel *kernel);

/* Whether the threads that come to this side follow from their places in the grid. */
bool vect_is_chosen_by_index(const VectKernel *kernel, const IrBlock *side);
