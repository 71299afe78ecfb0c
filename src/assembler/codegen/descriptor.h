#pragma once

#include "assembler/codegen/schedule.h"

/* Defines the CubinModule that a cubin exports. */
void emit_descriptor(const Emitter *e, const IrModule *module, VectKernel *const *kernels,
                     const KernelCode *code, uint32_t kernel_count);
