/* Runs the program, and outlives it. */
#pragma once

#include "base/supervise.h"
#include "tools/prof/command/options.h"

/* Each of its processes that uses Heddle leaves a trace buffer in `folder`. */
Ending prof_launch(const ProfOptions *options, const char *folder, Diag *diag);
