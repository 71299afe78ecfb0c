/* Follows the results of each wgmma to their uses, which must come after its wait.
 *
 * In registers they travel with the ticket that the wgmma's hook gave. For those that are kept in
 * a local array the checker remembers the ticket, and needs to know the stores and loads below. */
#pragma once

#include "assembler/instrument/provenance.h"

/* Both by the IrInst.id of an access; NULL if the kernel has no wgmma. */
typedef struct Accumulators {
    bool *stores_sums; /* it puts results of a wgmma in local memory */
    bool *is_consumed; /* what it loads goes to more than a wgmma, or a local copy */
} Accumulators;

/* Adds the hooks. Each wgmma takes a spot. */
Accumulators accumulators_hook(Arena *arena, IrFunc *fn, uint32_t *spot_count);

/* Needs:      a kernel in SSA form, without calls.
 * Guarantees: each wgmma is announced to the driver, and what uses its sums before the driver has
 *             released them gets PRODUCT_UNFINISHED; the CFG is unchanged. */
bool instrument_delay_sums(IrFunc *fn);
