/* Pools as objects: their creation, attributes, access rights and sharing. */
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "driver/cpu/memory/pool_state.h"
#include "driver/report.h"

HandleType pool_type = {.size = sizeof(MemoryPool)};
Lock pools_lock;

static MemoryPool *pool_new(Device *device)
{
    MemoryPool *pool = handle_new(&pool_type, NULL);
    if (!pool)
        return NULL;
    pool->device = device;
    pool->access[device->ordinal] = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    for (size_t i = 0; i < ARRAY_LEN(pool->reuse); i++)
        pool->reuse[i] = 1;
    return pool;
}

static CUresult default_pool(Device *device, MemoryPool **pool)
{
    lock_acquire(&pools_lock);
    if (!device->default_pool && (device->default_pool = pool_new(device)))
        ((MemoryPool *)device->default_pool)->is_default = true;
    lock_release(&pools_lock);
    return (*pool = device->default_pool) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult pool_current(Device *device, MemoryPool **pool)
{
    return (*pool = device->pool) ? CUDA_SUCCESS : default_pool(device, pool);
}

CUresult pool_check(const MemoryPool *pool, bool arguments_are_valid)
{
    return device_ready()
               ?: handle_is(pool, &pool_type) && arguments_are_valid ? CUDA_SUCCESS
                                                                     : CUDA_ERROR_INVALID_VALUE;
}

CUresult pool_location(const CUmemPoolProps *props, Device **device)
{
    *device = NULL;
    if (props->allocType == CU_MEM_ALLOCATION_TYPE_MANAGED)
        return driver_unsupported("a pool of managed memory");
    if (props->allocType != CU_MEM_ALLOCATION_TYPE_PINNED)
        return CUDA_ERROR_INVALID_VALUE;
    bool can_be_shared = props->handleTypes == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR &&
                         props->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
    if (props->handleTypes && !can_be_shared)
        return driver_unsupported("a shared pool of host memory, or without a file descriptor");
    if (props->location.type == CU_MEM_LOCATION_TYPE_HOST ||
        props->location.type == CU_MEM_LOCATION_TYPE_HOST_NUMA)
        return CUDA_SUCCESS;
    return props->location.type != CU_MEM_LOCATION_TYPE_DEVICE ||
                   device_find(props->location.id, device)
               ? CUDA_ERROR_INVALID_VALUE
               : CUDA_SUCCESS;
}

CUmemPoolProps pool_properties(const MemoryPool *pool)
{
    CUmemLocationType type =
        pool->on_host ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
    return (CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                            .location = {type, pool->device->ordinal}};
}

CUresult cpu_cuMemPoolCreate(CUmemoryPool *result, const CUmemPoolProps *props)
{
    Device *first, *device;
    CUresult status = props ? device_query(result, 0, &first) : CUDA_ERROR_INVALID_VALUE;
    if (status || (status = pool_location(props, &device)))
        return status;
    MemoryPool *pool = pool_new(device ?: first);
    if (!pool)
        return CUDA_ERROR_OUT_OF_MEMORY;
    pool->on_host = !device;
    pool->limit = props->maxSize;
    pool->can_be_shared = props->handleTypes;
    *result = pool;
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolDestroy(CUmemoryPool pool)
{
    CUresult status = pool_check(pool, true);
    if (status || pool->is_default)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    MemoryPool *expected = pool;
    atomic_compare_exchange_strong(&pool->device->pool, &expected, NULL);
    handle_close(pool);
    pools_settle();
    return CUDA_SUCCESS;
}

static bool is_reuse_policy(CUmemPool_attribute attribute)
{
    return attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
           attribute <= CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES;
}

CUresult cpu_cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    CUresult status =
        pool_check(pool, value && attribute > 0 && attribute <= CU_MEMPOOL_ATTR_USED_MEM_HIGH);
    if (status)
        return status;
    lock_acquire(&pools_lock);
    const uint64_t counters[] = {
        [CU_MEMPOOL_ATTR_RELEASE_THRESHOLD] = pool->threshold,
        [CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT] = pool_reserved(pool),
        [CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH] = pool->reserved_high,
        [CU_MEMPOOL_ATTR_USED_MEM_CURRENT] = pool->used,
        [CU_MEMPOOL_ATTR_USED_MEM_HIGH] = pool->used_high,
    };
    if (is_reuse_policy(attribute))
        *(int *)value = pool->reuse[attribute];
    else
        *(uint64_t *)value = counters[attribute];
    lock_release(&pools_lock);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    CUresult status = pool_check(pool, value);
    if (status)
        return status;
    lock_acquire(&pools_lock);
    if (is_reuse_policy(attribute))
        pool->reuse[attribute] = *(int *)value != 0;
    else if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        pool->threshold = *(uint64_t *)value;
    else if (attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH && *(uint64_t *)value == 0)
        pool->reserved_high = pool_reserved(pool);
    else if (attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH && *(uint64_t *)value == 0)
        pool->used_high = pool->used;
    else
        status = CUDA_ERROR_INVALID_VALUE;
    lock_release(&pools_lock);
    return status;
}

CUmemAccess_flags pool_access(const MemoryPool *pool, const Device *device)
{
    return pool->access[device->ordinal];
}

static CUresult check_accessor(const CUmemLocation *location)
{
    Device *device;
    return location->type == CU_MEM_LOCATION_TYPE_DEVICE ? device_find(location->id, &device)
                                                         : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool,
                                CUmemLocation *location)
{
    CUresult status = pool_check(pool, flags && location) ?: check_accessor(location);
    if (!status)
        *flags = pool->access[location->id];
    return status;
}

CUresult cpu_cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *list, size_t count)
{
    CUresult status = pool_check(pool, list || !count);
    for (size_t i = 0; !status && i < count; i++) {
        status = check_accessor(&list[i].location);
        if (!status && !pool->on_host && list[i].location.id == pool->device->ordinal &&
            list[i].flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
            status = CUDA_ERROR_INVALID_DEVICE;
    }
    for (size_t i = 0; !status && i < count; i++)
        pool->access[list[i].location.id] = list[i].flags;
    return status;
}

CUresult cpu_cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice ordinal)
{
    Device *device;
    return device_query(pool, ordinal, &device) ?: default_pool(device, pool);
}

CUresult cpu_cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice ordinal)
{
    Device *device;
    return device_query(pool, ordinal, &device) ?: pool_current(device, pool);
}

CUresult cpu_cuDeviceSetMemPool(CUdevice ordinal, CUmemoryPool pool)
{
    Device *device;
    CUresult status = device_find(ordinal, &device) ?: pool_check(pool, true);
    if (status || pool->device != device || pool->on_host)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    device->pool = pool;
    return CUDA_SUCCESS;
}

static CUresult check_device_place(const CUmemLocation *location, CUmemAllocationType type)
{
    if (!location || type == CU_MEM_ALLOCATION_TYPE_INVALID)
        return CUDA_ERROR_INVALID_VALUE;
    bool is_plain =
        location->type == CU_MEM_LOCATION_TYPE_DEVICE && type == CU_MEM_ALLOCATION_TYPE_PINNED;
    return is_plain ? CUDA_SUCCESS : driver_unsupported("a default pool of host or managed memory");
}

CUresult cpu_cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location,
                                    CUmemAllocationType type)
{
    return check_device_place(location, type) ?: cpu_cuDeviceGetDefaultMemPool(pool, location->id);
}

CUresult cpu_cuMemGetMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type)
{
    return check_device_place(location, type) ?: cpu_cuDeviceGetMemPool(pool, location->id);
}

CUresult cpu_cuMemSetMemPool(CUmemLocation *location, CUmemAllocationType type, CUmemoryPool pool)
{
    return check_device_place(location, type) ?: cpu_cuDeviceSetMemPool(location->id, pool);
}

/* ---- Sharing ---- */

/* All that a pool's descriptor holds. Each exported pointer names its own memory. */
static const char POOL_MARK[] = "heddle pool 1";

bool pool_can_be_shared(const MemoryPool *pool)
{
    return pool->can_be_shared;
}

bool pool_is_imported(const MemoryPool *pool)
{
    return handle_is(pool, &pool_type) && pool->is_imported;
}

static bool is_by_descriptor(CUmemAllocationHandleType type, unsigned long long flags)
{
    return type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && !flags;
}

CUresult cpu_cuMemPoolExportToShareableHandle(void *result, CUmemoryPool pool,
                                              CUmemAllocationHandleType type,
                                              unsigned long long flags)
{
    CUresult status = pool_check(pool, result && is_by_descriptor(type, flags));
    if (status || !pool->can_be_shared)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    int fd = *(int *)result = descriptor_of_bytes("heddle-pool", POOL_MARK, sizeof POOL_MARK);
    return fd < 0 ? CUDA_ERROR_OPERATING_SYSTEM : CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolImportFromShareableHandle(CUmemoryPool *result, void *shared,
                                                CUmemAllocationHandleType type,
                                                unsigned long long flags)
{
    char mark[sizeof POOL_MARK] = "";
    Context *context;
    bool is_read = is_by_descriptor(type, flags) &&
                   pread((int)(intptr_t)shared, mark, sizeof mark, 0) == sizeof mark;
    if (!result || !is_read || memcmp(mark, POOL_MARK, sizeof mark) != 0)
        return CUDA_ERROR_INVALID_VALUE;
    CUresult status = context_enter(&context);
    if (status || !(*result = pool_new(context->device)))
        return status ?: CUDA_ERROR_OUT_OF_MEMORY;
    (*result)->is_imported = true;
    return CUDA_SUCCESS;
}
