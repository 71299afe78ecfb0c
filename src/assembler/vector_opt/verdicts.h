/* Settles conditions for a whole group with a few scalar operations, by interval arithmetic on
 * the ends of segments. */
#pragma once

#include "assembler/vector_ir/builder.h"

/* I1 values that are enough, but not needed, for a condition to hold in all lanes, or in none. */
typedef struct Verdict {
    VirInst *all, *none;
} Verdict;

/* A uniform verdict. False if scalars can say nothing about the condition. */
bool judge_condition(const VirBuilder *b, VirInst *condition, Verdict *verdict);
/* A verdict on a comparison for each segment, of values whose segments are of one length. */
bool judge_segments(const VirBuilder *b, IrOp op, VirInst *x, VirInst *y, Verdict *verdict);
