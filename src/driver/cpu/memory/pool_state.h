/* What pool.c and pool_blocks.c share. */
#pragma once

#include "driver/cpu/memory/pool.h"

/* The unit in which a GPU's pools reserve, and count against their limit. */
enum { POOL_CHUNK = 32 << 20 };

struct CUmemPoolHandle_st {
    Handle handle;
    Device *device;
    bool on_host, is_default;
    bool can_be_shared, is_imported; /* with other processes, and from one */
    size_t limit;
    int reuse[CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES + 1];
    uint64_t threshold, used, used_high, held, reserved_high;
    unsigned char access[DEVICE_MAX_COUNT];
};

extern HandleType pool_type;
/* Guards every pool and block. */
extern Lock pools_lock;

static inline uint64_t pool_reserved(const MemoryPool *pool)
{
    return align_up(pool->held, POOL_CHUNK);
}

CUresult pool_check(const MemoryPool *pool, bool arguments_are_valid);
/* The pool that cuMemAllocAsync uses on this device. */
CUresult pool_current(Device *device, MemoryPool **pool);
