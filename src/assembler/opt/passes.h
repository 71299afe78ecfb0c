/* Passes over the program of one thread. None knows how threads will be run. Each returns whether
 * it changed anything. */
#pragma once

#include "assembler/ir/ir.h"

/* Inlines every call into the kernels, and then drops the device functions' bodies. A function that
 * recurs, or would grow a kernel too much, is copied once as a subroutine: each thread returns from
 * it by a jump.
 * Guarantees: no calls are left. Kernels have new variables. */
bool opt_inline_calls(IrModule *module);

/* Turns variables into values and phis. A variable that is read before it is set gives 0.
 * Guarantees: SSA form. Needless phis are left for opt_simplify. */
bool opt_build_ssa(IrFunc *fn);

/* Folds constants and identities, shares equal values, and drops dead code and branches.
 * Needs:      SSA form, without calls.
 * Guarantees: the effects and their order are as before; a block that starts a region stays. */
bool opt_simplify(IrFunc *fn);

/* Makes each NaN that float arithmetic gives the GPU's 0x7fffffff, wherever its bits can be seen.
 * Needs:      SSA form.
 * Guarantees: other values keep their bits, and arithmetic gains no instructions in between. */
bool opt_canonicalise_nans(IrFunc *fn);

/* Gives the function one end, and each loop a preheader and one latch.
 * Guarantees: ir_cfg_is_normal; only empty blocks and phis are added. */
bool opt_normalise_cfg(IrFunc *fn);

/* Lets an inner branch's sides join before they join an outer one's, where that spares a phi.
 * Needs:      SSA form and a reducible CFG.
 * Guarantees: only empty blocks and phis are added; opt_simplify removes the needless ones. */
bool opt_separate_joins(IrFunc *fn);

/* Unrolls short loops that have a constant trip count, and a barrier, a warp operation or many
 * sums. Needs:      SSA form without calls, and a normal, reducible CFG. Guarantees: the same, and
 * what it has changed is simplified. */
bool opt_unroll_loops(IrFunc *fn);
