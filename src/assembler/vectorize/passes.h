/* The vectoriser's passes. Each returns whether it changed the kernel or its plan. The stages at
 * which each may run are in pipeline/passes.def. */
#pragma once

#include "assembler/vectorize/plan.h"

/* Gives each shared variable that the kernel uses, and each local, its offset. This is all that a
 * kernel's descriptor needs.
 * Needs:      no calls.
 * Guarantees: STAGE_PLACED; the code is unchanged. */
bool vect_place_memory(VectKernel *kernel);

/* Notes the axes of a block along which all threads do the same, so that one may do for all.
 * Needs:      thread indices that have not been lowered.
 * Guarantees: the code is unchanged. */
bool vect_find_ignored_axes(VectKernel *kernel);

/* Replaces thread indices, shared variables and local addresses by arithmetic on THREAD.
 * Needs:      SSA form.
 * Guarantees: STAGE_LOWERED, with one warp to a group. Local addresses count from the start of the
 *             whole block's local memory. */
bool vect_lower(VectKernel *kernel);

/* Lets the CPU flush the operands of float arithmetic, in a kernel that flushes them all.
 * Needs:      NaNs that have not been made canonical yet.
 * Guarantees: every thread computes the same bits. opt_simplify removes the unused flushes. */
bool vect_flush_by_mode(VectKernel *kernel);

/* Takes each pointer parameter to be aligned for the accesses that are made through it.
 * Guarantees: `zero_bits` says what a launch must satisfy; the code is unchanged. */
bool vect_assume_aligned_parameters(VectKernel *kernel);

/* Folds what follows from the block's shape: the signs and ranges of indices, and thread numbers.
 * Needs:      shapes.
 * Guarantees: every thread computes the same values; the CFG is unchanged. */
bool vect_fold_by_shape(VectKernel *kernel);

/* Takes what differs between threads out of vector loops' counters, and makes scalar loops count
 * their trips down.
 * Needs:      shapes.
 * Guarantees: each loop makes the same trips; the CFG is unchanged. */
bool vect_rewrite_inductions(VectKernel *kernel);

/* Makes one product of two narrow ones that share their left factor, and drops the warp's repeated
 * waits between products.
 * Guarantees: every thread computes the same bits; the CFG is unchanged. */
bool vect_pair_products(VectKernel *kernel);

/* Finds the phases between barriers in which the block's shape shows that no two threads race in
 * shared memory.
 * Needs:      shapes.
 * Guarantees: only `has_no_rival` changes, in the checker's hooks for those accesses. */
bool vect_prove_race_free(VectKernel *kernel);

/* Lets a branch to a fault seem to come back, where that keeps the other threads together.
 * Needs:      shapes.
 * Guarantees: the same faults are raised. */
bool vect_rejoin_faults(VectKernel *kernel);

/* Finds the loops that may be waiting for another thread.
 * Needs:      a normal CFG.
 * Guarantees: each such loop gives way to other threads on its back edge, and `polls` is set. A
 *             probe or a search does so only after a strip of trips. */
bool vect_mark_polling(VectKernel *kernel);

/* Chooses lockstep if that satisfies every wait, and otherwise independent scheduling.
 * Needs:      a normal CFG, with polling loops marked.
 * Guarantees: STAGE_SCHEDULED; the code is unchanged. */
bool vect_choose_schedule(VectKernel *kernel);

/* Runs in lockstep a kernel that is independent only because it polls.
 * Needs:      specialised code.
 * Guarantees: `fallback` is the independent kernel, at STAGE_REGIONS. Its frames are laid out, so
 *             no later pass may change its values or regions. */
bool vect_speculate_lockstep(VectKernel *kernel);

/* The next five change only speed. They need specialised code that runs in lockstep. */

/* Moves a grid-stride loop, or one that writes a plane of a volume on each trip, outside the loop
 * over groups, so that memory is walked in order. */
bool vect_interchange_loops(VectKernel *kernel);

/* Asks the driver to run together the blocks that read the same columns, as in a matrix product. */
bool vect_swizzle_blocks(VectKernel *kernel);

/* Runs neighbouring blocks as one, where they have an interchanged loop or rows that continue. */
bool vect_coarsen_blocks(VectKernel *kernel);

/* Puts several warps in a group, to share scalar work and give the CPU independent chains. */
bool vect_widen_groups(VectKernel *kernel);

/* Treats a loop in which each thread fills a row of its own as divergent, so that
 * vect_serialise_loops may take it. */
bool vect_diverge_row_writers(VectKernel *kernel);

/* Reorders straight code in which more sums are under way than the CPU has registers for, so that a
 * few of them take all their steps before the next few begin.
 * Guarantees: each sum adds its terms in the same order; no load passes a write. */
bool vect_tile_sums(VectKernel *kernel);

/* Starts a region after each wait, and wherever else one must start for each to have one entry.
 * Needs:      a normal CFG.
 * Guarantees: STAGE_REGIONS; `regions` lists them. */
bool vect_cut_regions(VectKernel *kernel);

/* Widens an index again in each region that uses it, so that the frame holds the narrow one.
 * Guarantees: every thread computes the same values; the CFG is unchanged. */
bool vect_narrow_spills(VectKernel *kernel);

/* Marks the divergent loops that are quicker as scalar code, for one lane after another.
 * Needs:      specialised code.
 * Guarantees: the code, and every analysis, are unchanged. */
bool vect_serialise_loops(VectKernel *kernel);
