/* Between device.c, which takes a module through its stages, and tuning.c. */
#pragma once

#include "compiler/ptxgen/ptxgen.h"

/* `passes` is a pipeline in LLVM's notation. */
bool run_passes(Unit *unit, const DeviceOptions *options, const char *passes);
void set_llvm_option(const char *option);
/* Removes what has kept the optimiser from exploiting undefined behaviour. */
bool remove_guards(Unit *unit, const DeviceOptions *options);

/* Needs the guards, and removes them. */
bool tuning_apply(Unit *unit, const DeviceOptions *options, DeviceKind kind);
