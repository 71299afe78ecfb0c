/* The checker's instrumentation. cubin/check_hooks.h says what each hook means. */
#pragma once

#include "assembler/ir/ir.h"

/* Needs:      a kernel in SSA form, without calls, and a fresh CFG analysis.
 * Guarantees: the same, with every access of the program's own made by a hook. */
void instrument_for_check(IrFunc *fn);
