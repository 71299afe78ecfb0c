/* Kernels that are valid PTX, but use something that the CPU lacks. Such a kernel gets no code, and
 * does not stand in the way of the others. */
#pragma once

#include "assembler/pipeline/program.h"

/* Takes the body from each such kernel. If its code was wanted, reports all that it lacks: as an
 * error if `is_error`, and otherwise as a warning. Returns whether it reported any. */
bool program_refuse_kernels(Diag *diag, Program *program, bool is_error);
