/* The assembler's passes, in order: PTX text to an object file. */
#pragma once

#include "assembler/codegen/codegen.h"

typedef struct AsOptions {
    CodegenOptions codegen;
    const char *kernel; /* the only one to get code; or NULL */
    bool no_kernels;
    bool print_ir; /* the planned kernels, in place of code */
} AsOptions;

bool as_assemble(Diag *diag, const AsOptions *options, const char *name, const Text *ptx,
                 Text *out);
