/* What the command lines of nvprof, ncu and nsys share. */
#pragma once

#include "tools/prof/command/options.h"

/* Runs the program, or reads the trace, and reports. Returns the command's status, which is that of
 * a wrong command line if `diag` already has an error. */
int prof_run_session(ProfOptions *options, Diag *diag);
