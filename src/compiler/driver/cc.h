/* The compiler driver, as the commands use it. */
#pragma once

#include "compiler/driver/build.h"

/* Parses and checks a command line, with what NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS add. */
bool cc_configure(Build *build, Arena *arena, Diag *diag, const Words *words,
                  unsigned (*native_arch)(void));

/* Prints the help, the version or a list, if that is all that was asked. */
bool cc_answer_question(const Build *build);

/* Makes what the options ask for. If that is a program and `program` is not NULL, its bytes go
 * there and no file is left. */
bool cc_build(Build *build, Text *program);

/* Where a link leaves its result. */
const char *cc_program_path(const Build *build);
