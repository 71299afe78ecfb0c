/* Vector IR to an object file. This folder is the only part of the assembler that sees LLVM. */
#pragma once

#include "assembler/vectorize/plan.h"

typedef enum CodegenOutput { CODEGEN_OBJECT, CODEGEN_ASSEMBLY, CODEGEN_LLVM } CodegenOutput;

typedef struct CodegenOptions {
    CubinCpu cpu;
    CubinHooks hooks;
    CubinDim block;
    CodegenOutput output;
    bool debug;
    bool unordered;    /* the driver decides the order of warps, in every kernel */
    Diag *explanation; /* receives a note for each access; or NULL */
} CodegenOptions;

/* The vector unit of a CPU, for planning. */
VectOptions codegen_vect_options(const CodegenOptions *options);

/* `kernels` has every kernel of the module; those without vector IR get only a descriptor. */
bool codegen_module(Diag *diag, const IrModule *module, VectKernel *const *kernels,
                    uint32_t kernel_count, const CodegenOptions *options, Text *out);
