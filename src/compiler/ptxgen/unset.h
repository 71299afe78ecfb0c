/* Finds the variables that may be read before they are set, which the checker has to follow. */
#pragma once

#include "compiler/ptxgen/ptxgen.h"

/* Whether a path from just after `start` reads the slot, or a member of it, before any write. It
 * follows the slot's address into the functions that are given it; any other use of an address
 * counts as a write. Needs the functions as Clang made them. */
bool may_read_unset(LLVMValueRef slot, LLVMValueRef start);
