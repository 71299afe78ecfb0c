/* The first half of opt_inline_calls. */
#pragma once

#include "assembler/opt/callgraph.h"

/* Copies a function, with every call inlined but those to outlined functions, all now direct.
 * Its arguments arrive in its first variables. */
IrFunc *opt_copy_inlining(const CallGraph *graph, const IrFunc *source);

/* How one function's parts are numbered in another. */
typedef struct Transplant {
    IrBlocks blocks; /* the copies, in order */
    uint32_t first_var, first_local;
} Transplant;

/* Appends a copy of the blocks, variables and locals of `source`, with nothing leading to it. */
Transplant opt_transplant(Arena *scratch, IrFunc *fn, const IrFunc *source);

/* Ends the block of a call just after its results, which are read from the variables from
 * `first_result` at the start of the block returned. The call is left as the block's last
 * instruction, and the block without successors. */
IrBlock *opt_cut_after_call(IrFunc *fn, IrInst *call, uint32_t first_result);

/* Sets the variables from `first_var` to the operands of `inst`, and removes it. */
void opt_pass_operands(IrFunc *fn, IrInst *inst, uint32_t first_var);
uint32_t opt_new_words(IrFunc *fn, uint32_t count);
