/* Memory that kernels can reach, by device address. */
#pragma once

#include "base/ranges.h"
#include "driver/cpu/core/context.h"
#include "driver/cpu/memory/space.h"
#include "driver/tool.h"

typedef struct Allocation {
    Range range; /* with its padding */
    size_t size; /* as asked for */
    MemoryKind kind;
    MemoryOwner owner;
    unsigned flags; /* of the call that made it; a mapping's are a CUmemAccess_flags */
    bool syncs_operations;
    bool is_unpaid;   /* whoever made it charges for it, while it is in use */
    bool is_imported; /* from another process */
    uint64_t id;
    uint64_t granted; /* a graph's: a bit for each other device that may reach it */
    Context *context; /* whose end frees it; NULL for a pool's or a mapping's */
    Device *device;
    MemoryPool *pool;
    void *detail; /* from malloc, and freed with it: advice, or a mapping's state */
} Allocation;

/* NULL for memory that the host can see, which is as much one device's as another's. */
static inline const Device *memory_home(const Allocation *allocation)
{
    return allocation->kind == MEMORY_DEVICE || allocation->kind == MEMORY_MAPPED
               ? allocation->device
               : NULL;
}

static inline ToolAllocation memory_describe(const Allocation *allocation)
{
    return (ToolAllocation){allocation->range.start, allocation->size, allocation->kind,
                            allocation->owner, allocation->context || allocation->pool};
}

/* Fill in the size, kind, owner, flags, context, device and pool; the rest is filled in. */
CUresult memory_allocate(Allocation *allocation);
/* Plain device memory for the driver's own use. */
CUresult memory_allocate_internal(Context *context, size_t size, CUdeviceptr *address);
/* Enters memory that is already mapped, at allocation->range. Fails if any of it is known. */
CUresult memory_adopt(Allocation *allocation);
/* At once, without waiting for any stream. False unless an allocation starts there. */
bool memory_free(CUdeviceptr address);
void memory_free_all(const Context *context);
/* Whether the context has any pinned, managed or registered memory. */
bool memory_any_on_host(const Context *context);

/* Copies out the allocation that holds a device address. Its padding does not count. */
bool memory_find(CUdeviceptr address, Allocation *found);
/* The same for any registered memory among those bytes. */
bool memory_find_registered(CUdeviceptr start, uint64_t size, Allocation *found);
bool memory_any_registered(void);
/* Whether there is any that a kernel on `device` may be unable to reach, given its peers. */
bool memory_any_foreign(const Device *device, uint64_t peers);
/* Whether the bytes lie in one allocation, or in adjoining mappings. */
bool memory_holds(CUdeviceptr address, size_t size);
/* The same, and that no mapping among them is read-only. */
bool memory_holds_writable(CUdeviceptr address, size_t size);
/* As memory_holds, but the bytes may run on into the padding that rounds the allocation's size up.
 * A GPU's libraries do not notice that, and programs rely on it by mistake. */
bool memory_holds_with_padding(CUdeviceptr address, size_t size);
/* The allocation at or last before an address, for messages. Gives up rather than wait long, and
 * so is safe in a signal handler. */
bool memory_find_near(CUdeviceptr address, Allocation *found);
/* Calls `change` on the record itself, under the lock. CUDA_ERROR_INVALID_VALUE if there is none.
 */
CUresult memory_update(CUdeviceptr address, CUresult (*change)(Allocation *, void *), void *data);

/* Memory is counted against the machine's and, unless `device` is NULL, that device's. */
bool memory_charge(const Device *device, uint64_t bytes);
void memory_refund(const Device *device, uint64_t bytes);
uint64_t memory_free_bytes(const Device *device);
