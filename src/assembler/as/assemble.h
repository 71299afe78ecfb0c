/* PTX or IR text to an object file, or to the text of a stage on the way. */
#pragma once

#include "assembler/codegen/codegen.h"
#include "assembler/pipeline/pipeline.h"

typedef enum AsOutput { AS_OBJECT, AS_IR, AS_LLVM, AS_ASSEMBLY } AsOutput;

typedef struct AsOptions {
    IrOptions target; /* an IR text may fill in what these leave open */
    PipelineOptions pipeline;
    const char *kernel; /* the only ones to get code, with commas between them; or NULL */
    bool no_kernels;
    bool *is_refused; /* if given, a kernel that the CPU cannot run is an error, and sets it */
    bool explains;
    AsOutput output;
} AsOptions;

bool as_assemble(Diag *diag, const AsOptions *options, const char *name, const Text *input,
                 Text *out);
