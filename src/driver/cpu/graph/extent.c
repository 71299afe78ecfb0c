#include "driver/cpu/graph/extent.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/os/memory.h"
#include "driver/cpu/memory/memory.h"

enum { SLACK = 32 << 20 }; /* the unit in which a GPU reserves memory for graphs */

struct Extent {
    Handle handle;
    Device *device;
    CUdeviceptr address;
    size_t size;
    unsigned occupants; /* as of the work submitted so far */
    bool is_resident;
    Point settled;         /* after its last use, or the discarding of its pages */
    Extent *older, *newer; /* while it is resident and vacant */
};

typedef struct Account {
    uint64_t resident, occupied, most_occupied;
    uint64_t used_high, reserved_high; /* which the program can reset */
    Extent *oldest_vacant, *newest_vacant;
} Account;

/* `lock` guards the extents and the accounts, and is never held while work is queued, which may run
 * a disposal. `turn` is held throughout an occupation, with the evictions that it makes. */
static Lock lock, turn;
static Account accounts[DEVICE_MAX_COUNT];

static Account *account_of(const Extent *extent)
{
    return &accounts[extent->device->ordinal];
}

static void unlist(Extent *extent)
{
    Account *account = account_of(extent);
    *(extent->older ? &extent->older->newer : &account->oldest_vacant) = extent->newer;
    *(extent->newer ? &extent->newer->older : &account->newest_vacant) = extent->older;
}

static void settle_at(Extent *extent, Point point)
{
    point_release(extent->settled);
    extent->settled = point_retain(point);
}

/* For a vacant extent. */
static void stop_paying(Extent *extent)
{
    unlist(extent);
    extent->is_resident = false;
    account_of(extent)->resident -= extent->size;
    memory_refund(extent->device, extent->size);
}

static void dispose(void *object)
{
    Extent *extent = object;
    lock_acquire(&lock);
    if (extent->is_resident)
        stop_paying(extent);
    lock_release(&lock);
    point_release(extent->settled);
    memory_free(extent->address);
}

static HandleType extent_type = {.size = sizeof(Extent), .dispose = dispose};

CUresult extent_create(Device *device, size_t size, Extent **result)
{
    Allocation allocation = {.size = size, .device = device, .is_unpaid = true};
    CUresult status = memory_allocate(&allocation);
    if (status)
        return status;
    if (!(*result = handle_new(&extent_type, NULL))) {
        memory_free(allocation.range.start);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    (*result)->device = device;
    (*result)->address = allocation.range.start;
    (*result)->size = size;
    return CUDA_SUCCESS;
}

CUdeviceptr extent_address(const Extent *extent)
{
    return extent->address;
}

bool extent_suits(const Extent *extent, size_t size)
{
    return size <= extent->size && extent->size - size <= size / 4;
}

/* ---- Eviction ---- */

static void discard_pages(const Extent *extent)
{
    uint64_t page = (uint64_t)getpagesize();
    uint64_t start = align_up(extent->address, page);
    uint64_t end = (extent->address + extent->size) / page * page;
    if (start < end)
        memory_discard(space_real(start), end - start, false);
}

typedef struct Discard {
    Op op;
    Extent *extent; /* retained */
} Discard;

static OpStep run_discard(Op *op, WorkerToken *token)
{
    (void)token;
    discard_pages(((Discard *)op)->extent);
    handle_release(((Discard *)op)->extent);
    return OP_DRAINED;
}

/* An extent stays listed from the loss of its last reference until its disposal gets the lock. */
static bool retain_unless_going(Extent *extent)
{
    uint32_t references = extent->handle.references;
    while (references &&
           !atomic_compare_exchange_weak(&extent->handle.references, &references, references + 1))
        continue;
    return references != 0;
}

/* Takes an extent's pages in the queue's order. The lock is held, but not meanwhile. */
static bool evict(Extent *extent, Queue *queue)
{
    static const OpClass discard_class = {.step = run_discard};
    Discard *discard = malloc(sizeof *discard);
    if (!discard)
        return false;
    *discard = (Discard){{.class = &discard_class, .solo = true, .width = 1}, extent};
    stop_paying(extent);
    if (!retain_unless_going(extent)) {
        free(discard);
        return true;
    }
    handle_retain(extent);
    lock_release(&lock);
    if (!queue_await(queue, extent->settled))
        point_wait(extent->settled);
    settle_at(extent, queue_push(queue, &discard->op, false));
    handle_release(extent);
    lock_acquire(&lock);
    return true;
}

/* The oldest whose eviction would not make the queue wait for another. */
static Extent *free_victim(const Account *account, const Queue *queue)
{
    Extent *extent = account->oldest_vacant;
    while (extent && extent->settled.queue != queue && !point_reached(extent->settled))
        extent = extent->newer;
    return extent;
}

static CUresult make_resident(Extent *extent, Queue *queue)
{
    Account *account = account_of(extent);
    uint64_t budget = max_u64(account->most_occupied, account->occupied + extent->size) + SLACK;
    while (account->resident + extent->size > budget) {
        Extent *victim = free_victim(account, queue);
        if (!victim || !evict(victim, queue))
            break;
    }
    while (!memory_charge(extent->device, extent->size))
        if (!account->oldest_vacant || !evict(account->oldest_vacant, queue))
            return CUDA_ERROR_OUT_OF_MEMORY;
    extent->is_resident = true;
    account->resident += extent->size;
    account->used_high = max_u64(account->used_high, account->resident);
    account->reserved_high = max_u64(account->reserved_high, account->resident);
    return CUDA_SUCCESS;
}

CUresult extent_occupy(Extent *extent, Queue *queue)
{
    Account *account = account_of(extent);
    CUresult status = CUDA_SUCCESS;
    lock_acquire(&turn);
    lock_acquire(&lock);
    bool may_be_discarding = !extent->is_resident;
    if (!extent->is_resident)
        status = make_resident(extent, queue);
    else if (extent->occupants == 0)
        unlist(extent);
    if (!status && extent->occupants++ == 0)
        account->occupied += extent->size;
    account->most_occupied = max_u64(account->most_occupied, account->occupied);
    lock_release(&lock);
    if (may_be_discarding && !queue_await(queue, extent->settled))
        point_wait(extent->settled);
    lock_release(&turn);
    return status;
}

void extent_vacate(Extent *extent, Point after_last_use)
{
    Account *account = account_of(extent);
    lock_acquire(&lock);
    settle_at(extent, after_last_use);
    if (--extent->occupants == 0) {
        account->occupied -= extent->size;
        extent->older = account->newest_vacant;
        extent->newer = NULL;
        *(extent->older ? &extent->older->newer : &account->oldest_vacant) = extent;
        account->newest_vacant = extent;
    }
    lock_release(&lock);
}

/* ---- Entries ---- */

CUresult cpu_cuDeviceGraphMemTrim(CUdevice ordinal)
{
    Device *device;
    CUresult status = device_find(ordinal, &device);
    if (status)
        return status;
    Account *account = &accounts[ordinal];
    lock_acquire(&lock);
    for (Extent *extent = account->oldest_vacant; extent; extent = extent->newer) {
        if (point_reached(extent->settled)) {
            discard_pages(extent);
            stop_paying(extent);
        }
    }
    account->most_occupied = account->occupied;
    lock_release(&lock);
    return CUDA_SUCCESS;
}

static uint64_t *high_mark(CUdevice ordinal, CUgraphMem_attribute attribute)
{
    if (attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH)
        return &accounts[ordinal].used_high;
    return attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH ? &accounts[ordinal].reserved_high
                                                            : NULL;
}

CUresult cpu_cuDeviceGetGraphMemAttribute(CUdevice ordinal, CUgraphMem_attribute attribute,
                                          void *value)
{
    Device *device;
    CUresult status = device_query(value, ordinal, &device);
    if (status || attribute > CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    const uint64_t *mark = high_mark(ordinal, attribute);
    lock_acquire(&lock);
    *(uint64_t *)value = mark ? *mark : accounts[ordinal].resident;
    lock_release(&lock);
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceSetGraphMemAttribute(CUdevice ordinal, CUgraphMem_attribute attribute,
                                          void *value)
{
    Device *device;
    CUresult status = device_query(value, ordinal, &device);
    if (status)
        return status;
    uint64_t *mark = high_mark(ordinal, attribute);
    if (!mark || *(uint64_t *)value != 0)
        return CUDA_ERROR_INVALID_VALUE;
    lock_acquire(&lock);
    *mark = accounts[ordinal].resident;
    lock_release(&lock);
    return CUDA_SUCCESS;
}
