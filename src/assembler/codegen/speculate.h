/* Many addresses that vary in theory step evenly in practice: a clamp acts only at an edge, and
 * i % width wraps only at the end of a row. A few scalar tests then spare a gather. */
#pragma once

#include "assembler/codegen/instructions.h"

typedef struct Speculation {
    Value value; /* in segments, with no jump */
    Ref twist;   /* lane l of each native vector has what `value` gives lane l ^ twist; an I32, or
                    NULL */
} Speculation;

/* False if there is no likely shape. Otherwise the I1 `holds` says when the speculation is right.
 */
bool speculate_value(Emitter *e, const IrInst *inst, Speculation *result, Ref *holds);
