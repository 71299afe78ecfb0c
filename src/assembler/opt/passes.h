/* Passes over the program of one thread. None knows how threads will be run. */
#pragma once

#include "assembler/ir/ir.h"

/* Makes a copy of a kernel that calls nothing. Functions are inlined; those that recur, or would
 * grow the kernel too much, appear once and return by a jump chosen for each thread.
 * Needs:      register form, and a body for every function called directly.
 * Guarantees: register form. Locals have their offsets; `local_bytes` covers them. */
IrFunc *opt_inline_calls(const IrFunc *kernel, uint32_t *local_bytes);

/* Needs:      register form.
 * Guarantees: SSA form; a variable read before it is set gives 0. */
void opt_build_ssa(IrFunc *fn);

/* Folds constants and identities, shares equal values, and drops dead code and branches.
 * Needs:      SSA form.
 * Guarantees: a fresh CFG analysis. */
void opt_simplify(IrFunc *fn);

/* Drops what has no effect and no use. Needs SSA form. */
void opt_remove_dead_code(IrFunc *fn);

/* Makes each NaN that float arithmetic gives the GPU's 0x7fffffff, wherever its bits can be seen.
 * Needs SSA form. */
void opt_canonicalise_nans(IrFunc *fn);

/* Needs:      SSA form.
 * Guarantees: one block ends every thread; each loop is entered from one block, and repeats from
 *             one block, that only jump to its header; a fresh CFG analysis; `is_irreducible` is
 * set.
 */
void opt_normalise_cfg(IrFunc *fn);

/* Lets an inner branch's ways meet before they meet an outer one's, where that spares a phi.
 * Needs:      SSA form, a fresh CFG analysis, and a function that is not irreducible.
 * Guarantees: SSA form; opt_simplify must follow. */
void opt_separate_joins(IrFunc *fn);

/* Unrolls short loops that have a barrier or a warp operation, and a constant trip count.
 * Needs, and guarantees, what opt_normalise_cfg guarantees; the function must not be irreducible.
 */
void opt_unroll_waiting_loops(IrFunc *fn);
