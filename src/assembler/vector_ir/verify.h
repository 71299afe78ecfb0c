/* Checks the rules that passes and code generation rely on. It cannot check that a shape is true.
 */
#pragma once

#include "assembler/vector_ir/vir.h"

typedef struct VirFault {
    const char *message; /* NULL if all is well */
    const VirInst *inst; /* NULL for a fault of the whole kernel */
} VirFault;

/* Finds the first broken rule. */
VirFault vir_verify(const VirKernel *kernel);
