/* The phases of mbarriers. A phase gathers what its arrivals release, and a wait that succeeds
 * acquires it. */
#pragma once

#include "tools/check/layer/async.h"

void mbarrier_install_services(CubinService *services[CUBIN_SERVICE_COUNT]);

/* These serve the hooks of the same names. */
void mbarrier_init(Block *block, uint32_t lanes, const uint64_t *addresses);
void mbarrier_track_copies(Block *block, uint32_t lanes, const uint64_t *addresses);
void mbarrier_wait(Block *block, uint32_t lanes, CubinLanes *values);

/* Makes the operation complete with the phase that is under way. */
void mbarrier_adopt(Block *block, uint64_t address, Operation *operation);
/* For such an operation that the running warp knows to be complete: whether this lane does not. */
bool mbarrier_skips_wait(Block *block, uint32_t lane, const Operation *operation);
/* Adds notes for an access by the running warp, while such an operation is in flight. */
void mbarrier_explain_early_use(const Block *block, Draft *draft, const Operation *operation);
/* For a thread in a race: adds a note if its latest wait held it up for nothing. */
void mbarrier_explain_idle_wait(const Block *block, Draft *draft, uint32_t thread);

/* What a warp is waiting for, if that is an mbarrier; else NULL. */
const Mbarrier *mbarrier_awaited(const Block *block, uint32_t warp);
/* Whether a warp has waited so long that a trap is likely to be the program's own time limit. */
bool mbarrier_has_stalled(const Block *block);
/* "for phase 0 of the mbarrier ..., which still lacks 96 bytes" */
const char *mbarrier_describe_wait(const Block *block, Draft *draft, const Mbarrier *mbarrier);
/* Adds notes at the places that set what it expects. Returns the mend. */
const char *mbarrier_explain_stall(const Block *block, Draft *draft, const Mbarrier *mbarrier);

void mbarrier_end_block(Block *block);
