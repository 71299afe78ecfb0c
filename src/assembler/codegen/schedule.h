/* The functions that the driver calls. */
#pragma once

#include "assembler/codegen/emitter.h"

typedef struct KernelCode {
    Ref run_blocks;
    Ref *regions; /* in the order of VirKernel.regions */
} KernelCode;

KernelCode emit_kernel(Emitter *e, const VirKernel *kernel);

void emit_for_blocks(Emitter *e, const VirInst *inst);
void emit_for_groups(Emitter *e, const VirInst *inst);
/* A bit for each thread of the group that the block has. */
Ref existing_threads(const Emitter *e);
