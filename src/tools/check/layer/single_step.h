/* Lets a host thread that has faulted run one instruction, and then calls back. */
#pragma once

#include "base/util.h"

/* For a signal's handler, with its machine context. `then` runs on this thread, in a handler too.
 * False where the processor cannot step, or a debugger or the program has a use for the trap. */
bool single_step(void *machine_context, void (*then)(void));
