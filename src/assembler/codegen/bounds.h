/* Settles conditions for a whole group with a few scalar operations: at `if (i < n)`, all lanes
 * usually go one way, and no vector need be compared. */
#pragma once

#include "assembler/codegen/instructions.h"

/* I1 values that are enough, but not needed, for a condition to hold in all lanes, or in none. */
typedef struct Verdict {
    Ref all, none;
} Verdict;

/* False if scalars can say nothing about it. */
bool judge_condition(Emitter *e, const IrInst *condition, Verdict *verdict);
/* The same for a comparison within one segment of values whose segments are of one length. */
bool judge_segment(const Emitter *e, IrOp op, const Value *x, const Value *y, uint32_t segment,
                   Verdict *verdict);
