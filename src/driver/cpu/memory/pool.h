/* Stream-ordered allocation. */
#pragma once

#include "driver/cpu/memory/memory.h"
#include "driver/cpu/sched/work.h"

WorkStart allocate_start, free_start;

/* For cuMemFree, of an allocation that has a pool. */
CUresult pool_free_now(CUdeviceptr address);

/* After a wait: gives back freed memory, down to each pool's release threshold. */
void pools_settle(void);

/* The device that such properties name; NULL for the host. */
CUresult pool_location(const CUmemPoolProps *props, Device **device);
/* What cuMemPoolSetAccess last gave that device. */
CUmemAccess_flags pool_access(const MemoryPool *pool, const Device *device);
bool pool_can_be_shared(const MemoryPool *pool);
/* False for a bad handle too. */
bool pool_is_imported(const MemoryPool *pool);
CUmemPoolProps pool_properties(const MemoryPool *pool);
