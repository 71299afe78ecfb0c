/* The functions that the driver calls. */
#pragma once

#include "assembler/codegen/emitter.h"

typedef struct KernelCode {
    Ref run_blocks;
    Ref *regions; /* in the order of VectKernel.regions */
} KernelCode;

KernelCode emit_kernel(Emitter *e, const VectKernel *kernel);
