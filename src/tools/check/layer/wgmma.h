/* A wgmma reads its operands in shared memory, and writes its sums, until its group is awaited. */
#pragma once

#include "tools/check/layer/async.h"

void wgmma_install_services(CubinService *services[CUBIN_SERVICE_COUNT]);

/* These serve HOOK_MULTIPLY and HOOK_USE_SUMS. */
void wgmma_issue(Block *block, uint32_t lanes, uint32_t spot, uint64_t *tickets);
void wgmma_check_use(Block *block, uint32_t lanes, const uint64_t *tickets);
/* These serve HOOK_WGMMA_FENCE, HOOK_CHANGE and HOOK_USE_CHANGE. */
void wgmma_fence(Block *block);
void wgmma_mark_change(Block *block, uint64_t *marks);
void wgmma_use_change(Block *block, uint64_t mark);
/* Follows a wgmma's registers through an access to local memory. */
void wgmma_check_local(const Access *access);
