#include "driver/cpu/memory/memory.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/os/machine.h"
#include "driver/cpu/core/settings.h"
#include "driver/cpu/core/usage.h"
#include "driver/cpu/memory/pages.h"
#include "driver/report.h"
#include "driver/tool.h"
#include "kernel_rt/line_locks.h"

enum {
    UNIT = 512,
    /* Large arrays tend to have sizes that are powers of two. Laid end to end they would compete
     * for the same cache sets, so each is followed by a gap that shifts the next. */
    STAGGER_FROM = 64 << 10,
    STAGGER = 4096 + UNIT,
    ASK_SYSTEM_FROM = 64 << 20,
    POISON = 0xa5,
};

static Lock lock;
/* One for each zone. The scratch zone holds no allocations, so registered memory has its place. */
static Ranges trees[ZONE_COUNT];
static uint64_t last_id, charged;

/* How many allocations there are that need a launch's attention. Read without the lock. */
static struct {
    _Atomic size_t registered;
    /* Of each device, by what lets other devices reach them. */
    _Atomic size_t by_peer_access[DEVICE_MAX_COUNT], by_grant[DEVICE_MAX_COUNT];
} census;

static void count(const Allocation *allocation, int change)
{
    const Device *home = memory_home(allocation);
    /* Another process may have mapped and registered the same memory. */
    if (allocation->kind == MEMORY_REGISTERED)
        (change > 0 ? line_locks_enter : line_locks_leave)(false);
    if (allocation->kind == MEMORY_REGISTERED)
        census.registered += (size_t)change;
    else if (home)
        (allocation->context ? census.by_peer_access : census.by_grant)[home->ordinal] +=
            (size_t)change;
}

static Zone zone_of(CUdeviceptr address)
{
    for (Zone zone = 0; zone < ZONE_SCRATCH; zone++)
        if (space_is_in(address, zone))
            return zone;
    return ZONE_SCRATCH;
}

static Allocation *allocation_at(CUdeviceptr address)
{
    Allocation *last = (Allocation *)ranges_floor(&trees[zone_of(address)], address);
    return last && address - last->range.start < last->size ? last : NULL;
}

static uint64_t room(const Device *device)
{
    uint64_t machine = settings.usable_memory - charged;
    return device ? min_u64(machine, settings.device_memory - usage->memory[device->physical])
                  : machine;
}

bool memory_charge(const Device *device, uint64_t bytes)
{
    /* Other processes, and the program's own heap, may have grown since cuInit. */
    if (bytes >= ASK_SYSTEM_FROM && bytes > machine_memory_available())
        return false;
    lock_acquire(&lock);
    bool fits = bytes <= room(device);
    if (fits)
        charged += bytes;
    if (fits && device)
        usage->memory[device->physical] += bytes;
    lock_release(&lock);
    return fits;
}

void memory_refund(const Device *device, uint64_t bytes)
{
    lock_acquire(&lock);
    charged -= bytes;
    if (device)
        usage->memory[device->physical] -= bytes;
    lock_release(&lock);
}

uint64_t memory_free_bytes(const Device *device)
{
    lock_acquire(&lock);
    uint64_t bytes = room(device);
    lock_release(&lock);
    return bytes;
}

static const Device *payer(const Allocation *allocation)
{
    return allocation->kind == MEMORY_DEVICE ? allocation->device : NULL;
}

/* As on a GPU, managed memory takes room only as it is touched, and may exceed the device's. */
static uint64_t cost_of(const Allocation *allocation)
{
    bool is_free = allocation->kind == MEMORY_MANAGED || allocation->is_unpaid;
    return is_free ? 0 : align_up(allocation->size, UNIT);
}

static uint64_t padded_size(const Allocation *allocation)
{
    size_t size = allocation->size + cpu_tool.red_zone;
    if (cpu_tool.red_zone && allocation->kind != MEMORY_DEVICE)
        return align_up(size, (uint64_t)getpagesize());
    bool stagger = size >= STAGGER_FROM && allocation->kind != MEMORY_PINNED;
    return align_up(size, UNIT) + (stagger ? STAGGER : 0);
}

static void name_the_limit(size_t size)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        !atomic_flag_test_and_set(&said))
        driver_say("%zu more bytes do not fit within the limit on address space (ulimit -v %llu)",
                   size, (unsigned long long)limit.rlim_cur / 1024);
}

/* A zone's first granule is a margin. */
static uint64_t first_address(Zone zone)
{
    return space.bounds[zone] + SPACE_GRANULE;
}

/* For the checker addresses only rise, until they run out, so that a stale pointer stays stale. */
static bool place_afresh(Zone zone, Range *range)
{
    static uint64_t used[ZONE_COUNT];
    range->start = first_address(zone) + used[zone];
    if (!cpu_tool.red_zone || range->size > space.bounds[zone + 1] - range->start ||
        ranges_overlap(&trees[zone], range->start, range->size))
        return false;
    used[zone] += range->size;
    ranges_insert(&trees[zone], range);
    return true;
}

static bool place(Allocation *record)
{
    Zone zone = record->owner == OWNER_PROGRAM ? ZONE_DEVICE : ZONE_INTERNAL;
    if (record->kind != MEMORY_DEVICE)
        zone = ZONE_SHARED_WITH_HOST;
    /* On a GPU, a read just before a large array goes unnoticed, even if that is the first. */
    if (record->size >= SPACE_GRANULE)
        pages_commit(zone, &(Range){.start = space.bounds[zone], .size = SPACE_GRANULE});
    if (!place_afresh(zone, &record->range) &&
        !ranges_place(&trees[zone], &record->range, first_address(zone), space.bounds[zone + 1]))
        return false;
    if (pages_commit(zone, &record->range))
        return true;
    ranges_remove(&trees[zone], &record->range);
    pages_release(zone, &record->range, &trees[zone]);
    name_the_limit(record->size);
    return false;
}

static bool adopt(Allocation *record)
{
    Ranges *tree = &trees[zone_of(record->range.start)];
    if (ranges_overlap(tree, record->range.start, record->range.size))
        return false;
    ranges_insert(tree, &record->range);
    return true;
}

static void tell_tool(void (*hook)(const ToolAllocation *), const Allocation *allocation)
{
    ToolAllocation description = memory_describe(allocation);
    hook(&description);
}

static bool enter(Allocation *allocation, bool (*insert)(Allocation *))
{
    Allocation *record = malloc(sizeof *record);
    if (!record)
        return false;
    *record = *allocation;
    lock_acquire(&lock);
    record->id = ++last_id;
    bool inserted = insert(record);
    if (inserted)
        count(record, 1);
    *allocation = *record;
    lock_release(&lock);
    if (!inserted)
        free(record);
    else if (cpu_tool.allocated)
        tell_tool(cpu_tool.allocated, allocation);
    return inserted;
}

static void advise_if_too_large(size_t size)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    if (size >= ASK_SYSTEM_FROM && size > machine_memory_available() &&
        !atomic_flag_test_and_set(&said))
        driver_advise(
            "%zu MiB of managed memory is more than this machine has free; the system may "
            "end the program if it touches all of that",
            size >> 20);
}

CUresult memory_allocate(Allocation *allocation)
{
    if (allocation->size > space.bounds[ZONE_COUNT] - space.bounds[0])
        return CUDA_ERROR_OUT_OF_MEMORY;
    uint64_t cost = cost_of(allocation);
    if (!memory_charge(payer(allocation), cost))
        return CUDA_ERROR_OUT_OF_MEMORY;
    allocation->range.size = max_u64(padded_size(allocation), UNIT);
    if (!enter(allocation, place)) {
        memory_refund(payer(allocation), cost);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    if (allocation->kind == MEMORY_MANAGED)
        advise_if_too_large(allocation->size);
    if (settings.shuffle && !allocation->is_unpaid &&
        allocation->size <= memory_free_bytes(NULL) + cost)
        memset(space_real(allocation->range.start), POISON, allocation->size);
    return CUDA_SUCCESS;
}

CUresult memory_allocate_internal(Context *context, size_t size, CUdeviceptr *address)
{
    Allocation allocation = {
        .size = size, .owner = OWNER_DRIVER, .context = context, .device = context->device};
    CUresult status = memory_allocate(&allocation);
    *address = status ? 0 : allocation.range.start;
    return status;
}

CUresult memory_adopt(Allocation *allocation)
{
    allocation->size = allocation->range.size;
    return enter(allocation, adopt) ? CUDA_SUCCESS : CUDA_ERROR_ALREADY_MAPPED;
}

bool memory_free(CUdeviceptr address)
{
    Allocation seen;
    if (cpu_tool.freed && memory_find(address, &seen) && seen.range.start == address)
        tell_tool(cpu_tool.freed, &seen);

    Zone zone = zone_of(address);
    bool paged = zone <= ZONE_SHARED_WITH_HOST;
    lock_acquire(&lock);
    Allocation *record = (Allocation *)ranges_floor(&trees[zone], address);
    bool found = record && record->range.start == address;
    if (found)
        ranges_remove(&trees[zone], &record->range);
    if (found && paged)
        pages_release(zone, &record->range, &trees[zone]);
    lock_release(&lock);
    if (!found)
        return false;
    count(record, -1);
    if (paged)
        memory_refund(payer(record), cost_of(record));
    free(record->detail);
    free(record);
    return true;
}

/* The start of the context's first allocation at or after an address; 0 if it has none. */
static CUdeviceptr next_of(const Context *context, const Ranges *tree, CUdeviceptr address)
{
    lock_acquire(&lock);
    const Range *range = ranges_ceiling(tree, address);
    while (range && ((const Allocation *)range)->context != context)
        range = ranges_ceiling(tree, range->start + 1);
    address = range ? range->start : 0;
    lock_release(&lock);
    return address;
}

void memory_free_all(const Context *context)
{
    for (Zone zone = 0; zone < ZONE_COUNT; zone++)
        for (CUdeviceptr address = 0; (address = next_of(context, &trees[zone], address));)
            memory_free(address);
}

bool memory_any_on_host(const Context *context)
{
    return next_of(context, &trees[ZONE_SHARED_WITH_HOST], 0) ||
           next_of(context, &trees[ZONE_SCRATCH], 0);
}

bool memory_find(CUdeviceptr address, Allocation *found)
{
    lock_acquire(&lock);
    const Allocation *record = allocation_at(address);
    if (record)
        *found = *record;
    lock_release(&lock);
    return record != NULL;
}

bool memory_find_registered(CUdeviceptr start, uint64_t size, Allocation *found)
{
    lock_acquire(&lock);
    const Range *range = ranges_overlap(&trees[ZONE_SCRATCH], start, size);
    if (range)
        *found = *(const Allocation *)range;
    lock_release(&lock);
    return range != NULL;
}

bool memory_any_registered(void)
{
    return census.registered != 0;
}

bool memory_any_foreign(const Device *device, uint64_t peers)
{
    bool any = false;
    for (int other = 0; other < settings.visible_count; other++)
        any |= other != device->ordinal &&
               (census.by_grant[other] || (census.by_peer_access[other] && !(peers >> other & 1)));
    return any;
}

static const Allocation *accessible_at(CUdeviceptr address, CUmemAccess_flags access)
{
    const Allocation *record = allocation_at(address);
    return record && (record->kind != MEMORY_MAPPED || record->flags >= access) ? record : NULL;
}

static bool holds(CUdeviceptr address, size_t size, CUmemAccess_flags access)
{
    lock_acquire(&lock);
    const Allocation *record = accessible_at(address, access);
    while (record && size > record->range.start + record->size - address)
        record = record->kind == MEMORY_MAPPED
                     ? accessible_at(record->range.start + record->size, access)
                     : NULL;
    lock_release(&lock);
    return record != NULL;
}

bool memory_holds(CUdeviceptr address, size_t size)
{
    return holds(address, size, CU_MEM_ACCESS_FLAGS_PROT_READ);
}

bool memory_holds_writable(CUdeviceptr address, size_t size)
{
    return holds(address, size, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
}

bool memory_holds_with_padding(CUdeviceptr address, size_t size)
{
    Allocation found;
    return memory_holds(address, size) ||
           (memory_find(address, &found) && found.kind != MEMORY_MAPPED &&
            size <= found.range.start + found.range.size - address);
}

bool memory_find_near(CUdeviceptr address, Allocation *found)
{
    if (!lock_try(&lock))
        return false;
    Zone zone = zone_of(address);
    const Range *range = zone == ZONE_SCRATCH ? NULL : ranges_floor(&trees[zone], address);
    if (range)
        *found = *(const Allocation *)range;
    lock_release(&lock);
    return range != NULL;
}

CUresult memory_update(CUdeviceptr address, CUresult (*change)(Allocation *, void *), void *data)
{
    lock_acquire(&lock);
    Allocation *record = allocation_at(address);
    CUresult status = record ? change(record, data) : CUDA_ERROR_INVALID_VALUE;
    lock_release(&lock);
    return status;
}
