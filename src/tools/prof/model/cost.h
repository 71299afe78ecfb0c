/* What one warp's access costs a GPU of compute capability 7.0 or later. */
#pragma once

#include "base/util.h"
#include "format/cubin/counters.h"

enum { BANKS = 32, BANK_BYTES = 4, BANK_ROW_BYTES = BANKS * BANK_BYTES };

/* Lane l of `mask` accesses `bytes` bytes at base + offsets[l], which is a multiple of `bytes`. */
typedef struct WarpAccess {
    const uint64_t *offsets;
    uint64_t base;
    uint32_t mask, bytes;
} WarpAccess;

typedef struct Cost {
    uint32_t transactions; /* sectors of global memory, or passes through shared memory's banks */
    uint32_t excess;       /* those that a better layout would save; in shared memory, conflicts */
    uint32_t bytes;        /* distinct ones */
} Cost;

Cost cost_of_access(CubinEvent event, const WarpAccess *access);

static inline bool access_is_shared(CubinEvent event)
{
    return event >= CUBIN_SHARED_LOAD;
}

/* Patterns count from any of their lanes, so this may be negative. */
static inline int64_t access_address(CubinEvent event, const WarpAccess *access, uint32_t lane)
{
    uint64_t address = access->base + access->offsets[lane];
    return access_is_shared(event) ? (int32_t)address : (int64_t)address;
}
