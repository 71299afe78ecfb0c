/* Virtual memory management: addresses are reserved, and memory is made and mapped, separately. */
#include "driver/cpu/memory/virtual_memory.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/memory.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/sched/wait.h"
#include "driver/report.h"
#include "kernel_rt/line_locks.h"

/* It lives while the program or a mapping holds it. */
typedef struct Physical {
    Handle handle;
    CUmemAllocationProp properties;
    Device *device; /* NULL for the host's */
    size_t size;
    int fd;
    unsigned holds; /* the program's and the mappings' */
} Physical;

typedef struct Mapping {
    Range range;
    Physical *physical;
    uint8_t access[DEVICE_MAX_COUNT]; /* each device's CUmemAccess_flags */
} Mapping;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Ranges reservations, mappings;

static void dispose(void *object)
{
    const Physical *physical = object;
    close(physical->fd);
    memory_refund(physical->device, physical->size);
}

static HandleType physical_type = {.size = sizeof(Physical), .dispose = dispose};

/* On success the caller holds the lock. */
static CUresult enter(bool is_valid)
{
    CUresult status = is_valid ? device_ready() : CUDA_ERROR_INVALID_VALUE;
    if (status == CUDA_SUCCESS)
        pthread_mutex_lock(&lock);
    return status;
}

static CUresult leave(CUresult status)
{
    pthread_mutex_unlock(&lock);
    return status;
}

static bool is_granular(uint64_t address, uint64_t size)
{
    return size && (address | size) % SPACE_GRANULE == 0 && address + size > address;
}

static Physical *physical_of(CUmemGenericAllocationHandle handle)
{
    Physical *physical = (Physical *)(uintptr_t)handle;
    return handle_is(physical, &physical_type) ? physical : NULL;
}

static void let_go(Physical *physical)
{
    if (--physical->holds == 0)
        handle_close(physical);
}

static Mapping *mapping_at(CUdeviceptr address)
{
    return (Mapping *)ranges_overlap(&mappings, address, 1);
}

/* Whether whole mappings cover just these bytes. */
static bool is_tiled(CUdeviceptr address, size_t size)
{
    CUdeviceptr end = address + size;
    for (const Mapping *at;
         address < end && (at = mapping_at(address)) && at->range.start == address;)
        address += at->range.size;
    return address == end;
}

static CUresult find_owner(const CUmemAllocationProp *properties, Device **device)
{
    *device = NULL;
    if (!properties || properties->type != CU_MEM_ALLOCATION_TYPE_PINNED)
        return CUDA_ERROR_INVALID_VALUE;
    if (properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE)
        return device_find(properties->location.id, device);
    return properties->location.type == CU_MEM_LOCATION_TYPE_INVALID ? CUDA_ERROR_INVALID_VALUE
                                                                     : device_ready();
}

CUresult cpu_cuMemGetAllocationGranularity(size_t *granularity,
                                           const CUmemAllocationProp *properties,
                                           CUmemAllocationGranularity_flags flags)
{
    if (!granularity || !properties || (unsigned)flags > CU_MEM_ALLOC_GRANULARITY_RECOMMENDED)
        return CUDA_ERROR_INVALID_VALUE;
    *granularity = SPACE_GRANULE;
    return device_ready();
}

/* The wish is met if those addresses are free. */
static bool reserve(Range *range, size_t alignment, CUdeviceptr wish)
{
    uint64_t size = range->size, end = space.bounds[ZONE_RESERVED + 1];
    range->start = wish;
    if (!space_is_in(wish, ZONE_RESERVED) || size > end - wish || wish % alignment != 0 ||
        ranges_overlap(&reservations, wish, size)) {
        range->size += alignment - SPACE_GRANULE;
        if (range->size < size ||
            !ranges_place(&reservations, range, space.bounds[ZONE_RESERVED], end))
            return false;
        ranges_remove(&reservations, range);
        *range = (Range){.start = align_up(range->start, alignment), .size = size};
    }
    ranges_insert(&reservations, range);
    return true;
}

CUresult cpu_cuMemAddressReserve(CUdeviceptr *address, size_t size, size_t alignment,
                                 CUdeviceptr wish, unsigned long long flags)
{
    CUresult status = enter(address && !flags && is_granular(wish, size) &&
                            (!alignment || is_power_of_two(alignment)));
    if (status)
        return status;
    Range *range = malloc(sizeof *range);
    if (range)
        range->size = size;
    if (!range || !reserve(range, max_u64(alignment, SPACE_GRANULE), wish)) {
        free(range);
        return leave(CUDA_ERROR_OUT_OF_MEMORY);
    }
    *address = range->start;
    return leave(CUDA_SUCCESS);
}

CUresult cpu_cuMemAddressFree(CUdeviceptr address, size_t size)
{
    CUresult status = enter(is_granular(address, size));
    if (status)
        return status;
    Range *range = ranges_floor(&reservations, address);
    if (!range || range->start != address || range->size != size ||
        ranges_overlap(&mappings, address, size))
        return leave(CUDA_ERROR_INVALID_VALUE);
    ranges_remove(&reservations, range);
    free(range);
    return leave(CUDA_SUCCESS);
}

/* Takes over the descriptor, which may be -1. */
static CUresult adopt_file(int fd, size_t size, const CUmemAllocationProp *properties,
                           Device *device, CUmemGenericAllocationHandle *result)
{
    bool is_charged = fd >= 0 && memory_charge(device, size);
    Physical *physical = is_charged ? handle_new(&physical_type, NULL) : NULL;
    if (!physical) {
        dispose(&(Physical){.device = device, .size = is_charged ? size : 0, .fd = fd});
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    physical->properties = *properties;
    physical->device = device;
    physical->size = size;
    physical->fd = fd;
    physical->holds = 1;
    *result = (uintptr_t)physical;
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemCreate(CUmemGenericAllocationHandle *result, size_t size,
                         const CUmemAllocationProp *properties, unsigned long long flags)
{
    Device *device;
    CUresult status = result && !flags && is_granular(0, size) ? find_owner(properties, &device)
                                                               : CUDA_ERROR_INVALID_VALUE;
    return status ? status : adopt_file(space_new_file(size), size, properties, device, result);
}

CUresult cpu_cuMemRelease(CUmemGenericAllocationHandle handle)
{
    CUresult status = enter(physical_of(handle) != NULL);
    if (status)
        return status;
    let_go(physical_of(handle));
    return leave(CUDA_SUCCESS);
}

static bool is_reserved(CUdeviceptr address, size_t size)
{
    CUdeviceptr end = address + size;
    for (const Range *range; address < end && (range = ranges_overlap(&reservations, address, 1));)
        address = range->start + range->size;
    return address >= end;
}

static CUresult map(Mapping *mapping)
{
    const Range *range = &mapping->range;
    if (!memory_map_at(space_real(range->start), range->size, PROT_NONE, mapping->physical->fd))
        return CUDA_ERROR_OUT_OF_MEMORY;
    CUresult status = memory_adopt(
        &(Allocation){*range, .kind = MEMORY_MAPPED, .device = mapping->physical->device});
    if (status)
        munmap(space_real(range->start), range->size);
    return status;
}

CUresult cpu_cuMemMap(CUdeviceptr address, size_t size, size_t offset,
                      CUmemGenericAllocationHandle handle, unsigned long long flags)
{
    Physical *physical = physical_of(handle);
    CUresult status = enter(physical && !offset && !flags && is_granular(address, size) &&
                            size <= physical->size);
    if (status)
        return status;
    if (!is_reserved(address, size) || ranges_overlap(&mappings, address, size))
        return leave(CUDA_ERROR_INVALID_VALUE);
    Mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return leave(CUDA_ERROR_OUT_OF_MEMORY);
    *mapping = (Mapping){{.start = address, .size = size}, .physical = physical};
    if ((status = map(mapping))) {
        free(mapping);
        return leave(status);
    }
    ranges_insert(&mappings, &mapping->range);
    physical->holds++;
    return leave(CUDA_SUCCESS);
}

/* Queued copies have been checked against the mappings as they are. */
static void finish_work(void)
{
    if (device_ready() == CUDA_SUCCESS && !in_host_function)
        contexts_wait_for_users(NULL, NULL);
}

CUresult cpu_cuMemUnmap(CUdeviceptr address, size_t size)
{
    finish_work();
    CUresult status = enter(is_granular(address, size));
    if (status || !is_tiled(address, size))
        return status ? status : leave(CUDA_ERROR_INVALID_VALUE);
    for (Mapping *mapping; (mapping = (Mapping *)ranges_overlap(&mappings, address, size));) {
        memory_free(mapping->range.start);
        munmap(space_real(mapping->range.start), mapping->range.size);
        ranges_remove(&mappings, &mapping->range);
        let_go(mapping->physical);
        free(mapping);
    }
    return leave(CUDA_SUCCESS);
}

static CUresult check_accessor(const CUmemLocation *location)
{
    if (location->type == CU_MEM_LOCATION_TYPE_DEVICE)
        return device_find(location->id, &(Device *){NULL});
    return location->type == CU_MEM_LOCATION_TYPE_INVALID
               ? CUDA_ERROR_INVALID_VALUE
               : driver_unsupported("access by the host to memory from cuMemMap");
}

static CUresult set_flags(Allocation *allocation, void *flags)
{
    allocation->flags = *(const unsigned *)flags;
    return CUDA_SUCCESS;
}

/* The devices share their pages, so all get what any was given. */
static void protect(const Mapping *mapping)
{
    unsigned any = 0;
    for (size_t i = 0; i < DEVICE_MAX_COUNT; i++)
        any |= mapping->access[i];
    int writes = any == CU_MEM_ACCESS_FLAGS_PROT_READWRITE ? PROT_WRITE : 0;
    mprotect(space_real(mapping->range.start), mapping->range.size,
             any ? PROT_READ | writes : PROT_NONE);
    memory_update(mapping->range.start, set_flags, &any);
}

CUresult cpu_cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc *grants,
                            size_t count)
{
    CUresult status = grants && count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; i < count && !status; i++) {
        CUmemAccess_flags flags = grants[i].flags;
        bool is_known =
            flags <= CU_MEM_ACCESS_FLAGS_PROT_READ || flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        status = is_known ? check_accessor(&grants[i].location) : CUDA_ERROR_INVALID_VALUE;
        if (flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
            finish_work();
    }
    if (status || (status = enter(is_granular(address, size))))
        return status;
    if (!is_tiled(address, size))
        return leave(CUDA_ERROR_INVALID_VALUE);
    for (CUdeviceptr at = address; at < address + size; at += mapping_at(at)->range.size) {
        for (size_t i = 0; i < count; i++)
            mapping_at(at)->access[grants[i].location.id] = (uint8_t)grants[i].flags;
        protect(mapping_at(at));
    }
    return leave(CUDA_SUCCESS);
}

CUmemAccess_flags virtual_memory_access(CUdeviceptr address, const Device *device)
{
    pthread_mutex_lock(&lock);
    const Mapping *mapping = mapping_at(address);
    CUmemAccess_flags flags =
        mapping ? mapping->access[device->ordinal] : CU_MEM_ACCESS_FLAGS_PROT_NONE;
    pthread_mutex_unlock(&lock);
    return flags;
}

CUresult cpu_cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
                            CUdeviceptr address)
{
    CUresult status = flags && location ? check_accessor(location) : CUDA_ERROR_INVALID_VALUE;
    if (status || (status = enter(true)))
        return status;
    const Mapping *mapping = mapping_at(address);
    if (mapping)
        *flags = mapping->access[location->id];
    return leave(mapping ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
}

CUresult cpu_cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *result, void *address)
{
    CUresult status = enter(result != NULL);
    if (status)
        return status;
    const Mapping *mapping = mapping_at((uintptr_t)address);
    if (!mapping)
        return leave(CUDA_ERROR_INVALID_VALUE);
    mapping->physical->holds++;
    *result = (uintptr_t)mapping->physical;
    return leave(CUDA_SUCCESS);
}

CUresult cpu_cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                    CUmemGenericAllocationHandle handle)
{
    const Physical *physical = physical_of(handle);
    if (!properties || !physical)
        return CUDA_ERROR_INVALID_VALUE;
    *properties = physical->properties;
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemExportToShareableHandle(void *result, CUmemGenericAllocationHandle handle,
                                          CUmemAllocationHandleType type, unsigned long long flags)
{
    const Physical *physical = physical_of(handle);
    if (!result || !physical || flags || type != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR ||
        !(physical->properties.requestedHandleTypes & type))
        return CUDA_ERROR_INVALID_VALUE;
    line_locks_add_outsider();
    int fd = dup(physical->fd);
    *(int *)result = fd;
    return fd < 0 ? CUDA_ERROR_OPERATING_SYSTEM : CUDA_SUCCESS;
}

CUresult cpu_cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *result, void *shared,
                                            CUmemAllocationHandleType type)
{
    struct stat file;
    Device *first;
    int fd = (int)(intptr_t)shared;
    bool is_valid = type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && fstat(fd, &file) == 0 &&
                    is_granular(0, (uint64_t)file.st_size);
    CUresult status = device_query(is_valid ? result : NULL, 0, &first);
    if (status || !is_valid)
        return status;
    line_locks_add_outsider();
    CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, type,
                                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    return adopt_file(fcntl(fd, F_DUPFD_CLOEXEC, 0), (size_t)file.st_size, &properties, first,
                      result);
}
