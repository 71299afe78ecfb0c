/* Checks the rules that passes rely on. */
#pragma once

#include "assembler/ir/ir.h"

typedef struct IrFault {
    const char *message;  /* NULL if all is well */
    const IrBlock *block; /* NULL for a fault of the whole function */
    const IrInst *inst;   /* NULL for a fault of the whole block */
} IrFault;

/* Finds the first broken rule. If ANALYSIS_CFG is said to be valid, that must be so; and if the
 * function is sound, it is valid afterwards. */
IrFault ir_verify(IrFunc *fn);
/* Checks only an instruction's immediate, and the number and types of its operands. */
const char *ir_find_operation_fault(const IrFunc *fn, const IrInst *inst);
