/* Loops around a compare-and-swap that need no other thread in order to end. */
#pragma once

#include "assembler/vectorize/plan.h"

/* Whether the loop is a retry or a probe, and so is not a wait, though it reads what other threads
 * write. Needs a normal, reducible CFG. */
bool vect_progresses_alone(const VectKernel *kernel, const IrLoop *loop);
