#include "tools/prof/command/launch.h"

#include <stdlib.h>

#include "tools/prof/command/files.h"
#include "tools/prof/model/trace_buffer.h"

static void set_or_unset(const char *name, const char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

static void tell_program(const ProfOptions *options, const char *folder, Arena *arena)
{
    Text variables = {.arena = arena};
    output_name_variables(options->output, &variables);
    output_name_variables(options->page, &variables);
    output_name_variables(options->log, &variables);
    set_or_unset(PROF_ENV_FOLDER, folder);
    set_or_unset(PROF_ENV_VARIABLES, variables.bytes);
    set_or_unset(PROF_ENV_KERNELS, options->kernels);
    set_or_unset(PROF_ENV_PAUSED, options->is_paused ? "1" : NULL);
    set_or_unset(PROF_ENV_COUNT, options->wants_counts || options->card ? "always"
                                 : options->page                        ? "cpu"
                                                                        : NULL);
    set_or_unset(PROF_ENV_CARD, options->card ? options->card->name : NULL);
    set_or_unset(PROF_ENV_COLD, options->has_cold_cache ? "1" : NULL);
    set_or_unset(PROF_ENV_LAUNCHES, options->launches);
    if (options->card)
        setenv("HEDDLE_EMULATE", options->card->name, true);
    /* For programs with NVTX's own headers. They have the library loaded already. */
    setenv("NVTX_INJECTION64_PATH", "libheddle.so.1", false);
}

Ending prof_launch(const ProfOptions *options, const char *folder, Diag *diag)
{
    tell_program(options, folder, diag->text.arena);
    return supervise(options->program, options->timeout, diag);
}
