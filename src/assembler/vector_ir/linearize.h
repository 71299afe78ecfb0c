/* Makes the vector IR of a kernel from its thread IR. */
#pragma once

#include "assembler/vector_ir/vir.h"

/* Needs:      regions.
 * Guarantees: STAGE_VECTOR, and the thread IR is gone. The code is correct, with nothing decided:
 *             one version of each block, and a call to C for each access. */
bool vir_linearize(VectKernel *plan);
