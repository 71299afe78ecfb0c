/* The subcommands of `heddle`. */
#pragma once

#include "base/diag.h"

/* argv[0] is the name that the command was called by: "cc", or "nvcc". Each returns a status. */
#define COMMAND(name, other_names, summary) int cmd_##name(int argc, char **argv);
#include "tools/cli/commands.def"
#undef COMMAND

bool cli_asks_for_help(int argc, char **argv);

/* Prints what `diag` holds, and returns the status that goes with it. */
int cli_finish(Diag *diag, bool succeeded);

/* Becomes the program, looked for on PATH. If it cannot, says why and returns a shell's status. */
int cli_replace_process(char *const *argv);

/* Edit an environment variable that lists folders. The first moves a folder that is there already.
 */
void cli_prepend_to_path(Arena *arena, const char *variable, const char *folder);
void cli_remove_from_path(Arena *arena, const char *variable, const char *folder);

/* For -arch=native: the compute capability of the device that a program would get, as in 80. */
unsigned cli_native_arch(void);
