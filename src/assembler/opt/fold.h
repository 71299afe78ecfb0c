#pragma once

#include "assembler/ir/builder.h"

/* A simpler value equal to `inst`, made at the cursor if need be; `inst` itself if it was improved
 * in place; or NULL. Every rule removes an operation, moves a constant outwards, or names an
 * operation that stride analysis knows better, and none undoes another: so folding ends. */
IrInst *opt_fold(IrBuilder *b, IrInst *inst);

/* What a pure integer operation gives for these operands. False for any other operation. */
bool opt_evaluate(const IrInst *inst, const uint64_t *args, uint64_t *result);
