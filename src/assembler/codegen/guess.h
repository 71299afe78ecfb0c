/* Many addresses that vary in theory step evenly in practice: a clamp acts only at an edge, and
 * i % width wraps only at the end of a row. A few scalar tests then spare a gather. */
#pragma once

#include "assembler/codegen/instructions.h"

typedef struct Guess {
    Value value; /* in runs, with no jump */
    Ref twist;   /* lane l of each piece has what `value` gives lane l ^ twist; an I32, or NULL */
} Guess;

/* False if there is no likely shape. Otherwise the I1 `holds` says when the guess is right. */
bool guess_value(Emitter *e, const IrInst *inst, Guess *result, Ref *holds);
