/* What the vectoriser's files share. */
#pragma once

#include "assembler/vectorize/passes.h"

/* The analyses. Only the table in analyses.c calls these. */
void vect_find_shapes(VectKernel *kernel);
void vect_find_likely_shapes(VectKernel *kernel);
void vect_find_addresses(VectKernel *kernel);
bool vect_addresses_agree(const VectKernel *kept, const VectKernel *fresh);
void vect_place_spill_slots(VectKernel *kernel);
/* The name of an analysis that is said to be valid but is not; or NULL. */
const char *vect_find_stale_analysis(const VectKernel *kernel);

/* Where the parameter that `value` reads begins; the end of the parameters if it reads none. */
uint64_t vect_parameter_offset(const VectKernel *kernel, const IrInst *value);
/* How a kernel's descriptor lists a shared variable. */
CubinObject vect_shared_object(const IrVariable *variable, uint32_t offset);

/* Makes local addresses count from the start of the whole block's local memory. */
void vect_lay_out_local_accesses(VectKernel *kernel);

/* Calls `visit` for each block that may run while threads that diverged at `branch` have not
 * reconverged. */
typedef void DivergentBlockVisitor(void *state, const IrBlock *block);
void vect_visit_divergent_blocks(const VectKernel *kernel, const IrBlock *branch,
                                 DivergentBlockVisitor *visit, void *state);

/* For a kernel that only polling keeps out of lockstep: by IrInst.id, the warp operations whose
 * members are sure to come together. */
bool *vect_find_needless_waits(const VectKernel *kernel);

/* Whether a loop is quicker as scalar code. Needs ANALYSIS_ADDRESSES. */
bool vect_suits_scalar_code(const VectKernel *kernel, const IrLoop *loop);

/* Fills in what is zero in the geometry: one warp to a group and no coarsening suit any kernel. */
void vect_complete_geometry(VectKernel *kernel);

void vect_list_regions(VectKernel *kernel);
/* A block that would have to start a region for each region to have one entry; or NULL. */
const IrBlock *vect_find_missing_cut(const VectKernel *kernel);
