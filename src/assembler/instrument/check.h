/* The checker's instrumentation. cubin/check_hooks.h says what each hook means. */
#pragma once

#include "assembler/ir/ir.h"

/* Needs:      a kernel in SSA form, without calls.
 * Guarantees: a hook makes each of the program's own accesses, and announces each synchronisation
 *             point; the CFG is unchanged. A kernel that has its hooks is left alone. */
bool instrument_for_check(IrFunc *fn);
