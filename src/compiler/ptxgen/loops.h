/* The properties of loops, which steer LLVM's unroller. A `loop` is the node that lists them. */
#pragma once

#include "compiler/ptxgen/ptxgen.h"

typedef bool LoopTest(LLVMValueRef back_edge, LLVMValueRef loop);

bool loop_has_property(LLVMValueRef loop, const char *prefix);
/* Gives the property to each chosen loop that lacks it, and takes it from each that has it. */
void loops_toggle_property(Unit *unit, const char *property, LoopTest *is_chosen);

/* Between these two, no loop of a single block is unrolled. */
void loops_hold_straight(Unit *unit);
void loops_release_straight(Unit *unit);
