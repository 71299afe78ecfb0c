/* The steps of vect_plan, in order. */
#pragma once

#include "assembler/vectorize/plan.h"

/* Replaces thread indices, shared variables and local addresses by arithmetic on THREAD. */
void vect_lower(VectKernel *kernel);

void vect_assume_aligned_parameters(VectKernel *kernel);
/* Where the parameter that `value` reads begins; the end of the parameters if it reads none. */
uint64_t vect_parameter_offset(const VectKernel *kernel, const IrInst *value);

/* Finds each value's shape, and where threads diverge and reconverge, for the present geometry and
 * schedule. Needs a fresh CFG analysis; and, under the independent schedule, regions. */
void vect_analyse(VectKernel *kernel);

/* Takes what differs between threads out of vector loops' counters, and simplifies scalar loops'
 * tests. Needs the analysis, and says whether it has left it stale. */
bool vect_rewrite_inductions(const VectKernel *kernel);

void vect_find_likely_shapes(const VectKernel *kernel);

/* Calls `visit` for each block that may run while threads that diverged at `branch` have not
 * reconverged. */
typedef void DivergentBlockVisitor(void *state, const IrBlock *block);
void vect_visit_divergent_blocks(const VectKernel *kernel, const IrBlock *branch,
                                 DivergentBlockVisitor *visit, void *state);

/* Makes each loop that may be waiting for another thread give way to others. Says if any does. */
bool vect_mark_polling(VectKernel *kernel);
/* Whether running in lockstep is enough to satisfy every barrier and warp operation. */
bool vect_waits_converge(const VectKernel *kernel);

/* For a kernel that only polling keeps out of lockstep: by IrInst.id, the warp operations whose
 * members are sure to come together. */
bool *vect_find_needless_waits(const VectKernel *kernel);

/* Whether neighbouring threads' addresses are a row of a matrix apart. */
bool vect_is_row_apart(const VectKernel *kernel, const IrInst *address);
/* Lets loops that all threads make alike run lane by lane, where each thread fills a row. */
void vect_serialise_row_writers(const VectKernel *kernel);

/* One warp to a group and no coarsening, which suits any kernel. */
void vect_begin_geometry(VectKernel *kernel);
/* Widens both for specialised lockstep code, and makes groups take turns in grid-stride loops, so
 * that memory is walked in order. Needs the analysis, and leaves it stale. */
void vect_tune_geometry(VectKernel *kernel);

/* Starts a region after each wait, and wherever else one must start for each to have one entry.
 * `needless_waits` may be NULL. */
void vect_cut_regions(VectKernel *kernel, const bool *needless_waits);
void vect_place_spill_slots(VectKernel *kernel);

/* copies.c */
void vect_find_ignored_axes(VectKernel *kernel);
