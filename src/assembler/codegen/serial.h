/* A loop whose lanes leave at different times and reach memory in no order, as in a sparse product,
 * runs faster as scalar code for one lane after another. */
#pragma once

#include "assembler/codegen/instructions.h"

/* Runs it for the emitter's mask, and sends each lane on by the edge that it left by. */
void emit_lane_by_lane(Emitter *e, const IrLoop *loop);
