/* The steps of simt_plan, in order. */
#pragma once

#include "assembler/vectorize/plan.h"

/* Replaces thread indices, shared variables and local addresses by arithmetic on THREAD. */
void simt_lower(SimtKernel *kernel);

void simt_assume_aligned_parameters(SimtKernel *kernel);
/* Where the parameter that `value` reads begins; the end of the parameters if it reads none. */
uint64_t simt_parameter_offset(const SimtKernel *kernel, const IrInst *value);

/* Finds each value's shape, and where threads part and meet, for the present geometry and schedule.
 * Needs a fresh CFG analysis; and, under the free schedule, regions. */
void simt_analyse(SimtKernel *kernel);

/* Takes what differs between threads out of vector loops' counters, and simplifies scalar loops'
 * tests. Needs the analysis, and says whether it has left it stale. */
bool simt_rewrite_inductions(const SimtKernel *kernel);

void simt_find_likely_shapes(const SimtKernel *kernel);

/* Calls `visit` for each block that may run while threads that parted at `branch` are apart. */
typedef void ApartVisitor(void *state, const IrBlock *block);
void simt_visit_apart(const SimtKernel *kernel, const IrBlock *branch, ApartVisitor *visit,
                      void *state);

/* Makes each loop that may be waiting for another thread give way to others. Says if any does. */
bool simt_mark_polling(SimtKernel *kernel);
/* Whether running in lockstep is enough to satisfy every barrier and warp operation. */
bool simt_waits_converge(const SimtKernel *kernel);

/* For a kernel that only polling keeps out of lockstep: by IrInst.id, the warp operations whose
 * members are sure to come together. */
bool *simt_find_needless_waits(const SimtKernel *kernel);

/* Whether neighbouring threads' addresses are a row of a matrix apart. */
bool simt_is_row_apart(const SimtKernel *kernel, const IrInst *address);
/* Lets loops that all threads make alike run lane by lane, where each thread fills a row. */
void simt_part_row_writers(const SimtKernel *kernel);

/* One warp to a group and one block to a team, which suits any kernel. */
void simt_begin_geometry(SimtKernel *kernel);
/* Widens both for specialised lockstep code, and makes groups take turns in grid-stride loops, so
 * that memory is walked in order. Needs the analysis, and leaves it stale. */
void simt_tune_geometry(SimtKernel *kernel);

/* Starts a region after each wait, and wherever else one must start for each to have one entry.
 * `needless_waits` may be NULL. */
void simt_cut_regions(SimtKernel *kernel, const bool *needless_waits);
void simt_place_slots(SimtKernel *kernel);

/* copies.c */
void simt_find_ignored_axes(SimtKernel *kernel);
