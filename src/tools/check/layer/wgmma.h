/* A wgmma reads its operands in shared memory, and writes its sums, until its group is awaited. */
#pragma once

#include "tools/check/layer/async.h"

void wgmma_install_services(CubinService *services[CUBIN_SERVICE_COUNT]);

/* These serve HOOK_MULTIPLY and HOOK_USE_SUMS. */
void wgmma_issue(Block *block, uint32_t lanes, uint32_t spot, uint64_t *tickets);
void wgmma_check_use(Block *block, uint32_t lanes, const uint64_t *tickets);
/* Follows sums through an access to local memory. */
void wgmma_check_local(const Access *access);
