/* Gives recursive functions their frames, on a stack in each thread's local memory. */
#pragma once

#include "assembler/opt/inline.h"

/* Places the locals from `first` on, from `offset`. Returns where they end, rounded up. */
uint32_t opt_place_locals(IrFunc *fn, uint32_t first, uint32_t offset);

/* Moves the locals of a transplanted function into a frame that is pushed on entry and popped on
 * return, and keeps its live variables there across each call that can re-enter it.
 * Needs: each call is the last instruction of its block, whose successor is where it returns to;
 *        no value crosses a block but through a variable; `body` holds the latest variables and
 *        locals of `fn`. */
void opt_give_stack_frame(const CallGraph *graph, const CallNode *node, IrFunc *fn,
                          const Transplant *body, uint32_t stack_pointer);
