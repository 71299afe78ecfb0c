/* A module with its kernels' plans: what passes work on, and what the text holds. */
#pragma once

#include "assembler/vectorize/text.h"

typedef struct ProgramKernel {
    VectKernel *plan;
    bool wants_code; /* or only a descriptor */
} ProgramKernel;

typedef struct Program {
    IrModule *module;
    VEC(ProgramKernel) kernels; /* in the module's order */
} Program;

/* Reads PTX or IR, whichever the text is, into its arena. `hooks` is for PTX, in which the profiler
 * counts instructions. Reports errors, and returns NULL. */
Program *program_read(Diag *diag, const char *name, const Text *text, IrOptions options);
/* The same, but kernels that are not in the list may have no body, and an incomplete descriptor. */
Program *program_read_kernels(Diag *diag, const char *name, const Text *text, IrOptions options,
                              const char *kernels);
/* Must come before any pass. It checks the plans that the text brought with it. */
bool program_configure(Diag *diag, Program *program, VectOptions options);

/* In whichever IR it is. */
void program_print_kernel(IrPrinter *printer, VectKernel *kernel, VectDetail detail);
void program_print(Text *out, const Program *program);
/* Verifies a kernel. It reports a fault as "`context`: ...", and shows it inside the IR. */
bool program_verify_kernel(Diag *diag, VectKernel *kernel, const char *context);
