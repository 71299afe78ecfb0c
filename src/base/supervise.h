/* Runs a program for one of heddle's tools, and outlives it. */
#pragma once

#include "base/options.h"

typedef struct Ending {
    bool has_run, has_timed_out;
    int signal; /* that ended it, or 0 */
    int status; /* as a shell gives it */
} Ending;

/* A new temporary folder, for what the program leaves; or NULL. */
const char *supervise_make_folder(const char *name, Diag *diag);

/* Whether the words are a command line for `heddle run`, rather than a program's. */
bool supervise_builds(char *const *words);

/* Applies a tool's own options, and returns the words that remain: a program's command line, or
 * one for `heddle run`. In the latter the tool's options may stand among the compiler's, and
 * `is_compilers` claims the words that both would know. */
char **supervise_parse(const OptionTable *table, char **words, void *target,
                       bool (*is_compilers)(char *const *words), Diag *diag);
/* `words` has one at least, and ends in NULL. The timeout is in seconds; 0 for none. */
Ending supervise(char **words, unsigned timeout, Diag *diag);
