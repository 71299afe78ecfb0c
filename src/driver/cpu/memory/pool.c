/* Memory is had at once. A freed block stays with its pool as a spare, which the same stream may
 * take again straight away, and any stream once the free has been reached. */
#include "driver/cpu/memory/pool.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "driver/report.h"
#include "driver/tool.h"

enum {
    CHUNK = 32 << 20, /* the unit in which a GPU's pools reserve, and count against their limit */
    SPARES_SEARCHED = 64,
};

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

/* An allocation's detail. It holds a reference to its pool. */
typedef struct Block {
    MemoryPool *pool;
    CUdeviceptr address;
    size_t size, asked;
    bool is_spare;
    Point freed;
    struct Block *older, *newer;
} Block;

static HandleType pool_type = {.size = sizeof(MemoryPool)};

/* Guards every pool and block. */
static Lock lock;
static Block *_Atomic oldest_spare, *newest_spare;

static uint64_t reserved(const MemoryPool *pool)
{
    return align_up(pool->held, CHUNK);
}

static void unlist(Block *block)
{
    if (block->older)
        block->older->newer = block->newer;
    else
        oldest_spare = block->newer;
    *(block->newer ? &block->newer->older : &newest_spare) = block->older;
    block->is_spare = false;
    point_release(block->freed);
}

static void make_spare(Block *block, Point freed)
{
    block->pool->used -= block->asked;
    block->is_spare = true;
    block->freed = point_retain(freed);
    block->older = newest_spare;
    block->newer = NULL;
    if (newest_spare)
        newest_spare->newer = block;
    else
        oldest_spare = block;
    newest_spare = block;
}

static uint64_t bytes_to_keep(const MemoryPool *pool)
{
    return handle_is(pool, &pool_type) ? pool->threshold : 0;
}

/* Releases the spares that no stream still uses: of one pool down to `keep` bytes, or with no
 * pool, of each down to its threshold. */
static void trim(const MemoryPool *only, uint64_t keep)
{
    Block *released = NULL;
    lock_acquire(&lock);
    for (Block *block = oldest_spare, *next; block; block = next) {
        next = block->newer;
        MemoryPool *pool = block->pool;
        if ((only && pool != only) || pool->held <= (only ? keep : bytes_to_keep(pool)) ||
            !point_reached(block->freed))
            continue;
        unlist(block);
        block->is_spare = true;
        pool->held -= block->size;
        block->older = released;
        released = block;
    }
    lock_release(&lock);
    for (Block *next; released; released = next) {
        next = released->older;
        handle_release(released->pool);
        memory_free(released->address);
    }
}

void pools_settle(void)
{
    if (oldest_spare)
        trim(NULL, 0);
}

static void count_use(Block *block, size_t bytes)
{
    MemoryPool *pool = block->pool;
    block->asked = bytes;
    pool->used += bytes;
    pool->used_high = max_u64(pool->used_high, pool->used);
    pool->reserved_high = max_u64(pool->reserved_high, reserved(pool));
}

static CUdeviceptr take_spare(MemoryPool *pool, const Stream *stream, size_t bytes)
{
    if (cpu_tool.red_zone) /* reuse would hide stale pointers from the checker */
        return 0;
    CUdeviceptr address = 0;
    lock_acquire(&lock);
    Block *block = newest_spare;
    for (int i = 0; block && !address && i < SPARES_SEARCHED; block = block->older, i++) {
        if (block->pool != pool || block->size < bytes || block->size / 2 > bytes ||
            (block->freed.queue != stream->queue && !point_reached(block->freed)))
            continue;
        unlist(block);
        count_use(block, bytes);
        address = block->address;
    }
    lock_release(&lock);
    return address;
}

static CUdeviceptr grow(MemoryPool *pool, size_t bytes)
{
    Block *block = calloc(1, sizeof *block);
    Allocation allocation = {.size = bytes,
                             .kind = pool->on_host ? MEMORY_PINNED : MEMORY_DEVICE,
                             .device = pool->device,
                             .pool = pool,
                             .detail = block};
    if (!block || memory_allocate(&allocation)) {
        free(block);
        return 0;
    }
    *block = (Block){.pool = pool, .address = allocation.range.start, .size = bytes};
    lock_acquire(&lock);
    bool fits = !pool->limit || pool->held + bytes <= align_up(pool->limit, CHUNK);
    if (fits) {
        pool->held += bytes;
        count_use(block, bytes);
        handle_retain(pool);
    }
    lock_release(&lock);
    if (!fits)
        memory_free(allocation.range.start);
    return fits ? allocation.range.start : 0;
}

static Op *new_marker(void)
{
    static const OpClass marker = {0};
    Op *op = calloc(1, sizeof *op);
    if (op)
        op->class = &marker;
    return op;
}

CUresult allocate_start(Stream *stream, const Work *work)
{
    MemoryPool *pool = work->allocate.pool;
    size_t bytes = work->allocate.bytes;
    Op *op = new_marker();
    if (!op)
        return CUDA_ERROR_OUT_OF_MEMORY;
    CUdeviceptr address = take_spare(pool, stream, bytes);
    if (!address) {
        pools_settle();
        address = grow(pool, bytes);
    }
    if (!address && oldest_spare) {
        /* A GPU would carve this out of what the stream is about to free. */
        queue_wait(stream->queue);
        trim(pool, 0);
        address = grow(pool, bytes);
    }
    if (!address) {
        free(op);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *work->allocate.address = address;
    stream_push(stream, work, op);
    return CUDA_SUCCESS;
}

static CUresult free_block(Block *block, Point freed)
{
    lock_acquire(&lock);
    bool in_use = !block->is_spare;
    if (in_use)
        make_spare(block, freed);
    lock_release(&lock);
    return in_use ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult pool_free_now(CUdeviceptr address)
{
    Allocation allocation;
    if (!memory_find(address, &allocation) || !allocation.pool)
        return CUDA_ERROR_INVALID_VALUE;
    CUresult status = free_block(allocation.detail, (Point){0});
    pools_settle();
    return status;
}

typedef struct PlainFree {
    Op op;
    CUdeviceptr address;
    uint64_t id;
} PlainFree;

static OpStep free_plain(Op *op, WorkerToken *token)
{
    (void)token;
    const PlainFree *plain = (PlainFree *)op;
    Allocation allocation;
    if (memory_find(plain->address, &allocation) && allocation.id == plain->id)
        memory_free(plain->address);
    return OP_DRAINED;
}

CUresult free_start(Stream *stream, const Work *work)
{
    static const OpClass plain_class = {.step = free_plain};
    Allocation allocation;
    if (!memory_find(work->free, &allocation) || allocation.range.start != work->free ||
        allocation.owner != OWNER_PROGRAM || allocation.is_imported ||
        !(allocation.pool || allocation.kind == MEMORY_DEVICE))
        return CUDA_ERROR_INVALID_VALUE;
    if (allocation.pool) {
        Op *op = new_marker();
        return op ? free_block(allocation.detail, stream_push(stream, work, op))
                  : CUDA_ERROR_OUT_OF_MEMORY;
    }
    PlainFree *plain = malloc(sizeof *plain);
    if (!plain)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *plain =
        (PlainFree){{.class = &plain_class, .solo = true, .width = 1}, work->free, allocation.id};
    stream_push(stream, work, &plain->op);
    return CUDA_SUCCESS;
}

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
    lock_acquire(&lock);
    if (!device->default_pool && (device->default_pool = pool_new(device)))
        ((MemoryPool *)device->default_pool)->is_default = true;
    lock_release(&lock);
    return (*pool = device->default_pool) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult current_pool(Device *device, MemoryPool **pool)
{
    return (*pool = device->pool) ? CUDA_SUCCESS : default_pool(device, pool);
}

static CUresult pool_check(const MemoryPool *pool, bool arguments_are_valid)
{
    return device_ready()
               ?: handle_is(pool, &pool_type) && arguments_are_valid ? CUDA_SUCCESS
                                                                     : CUDA_ERROR_INVALID_VALUE;
}

static CUresult allocate(CUdeviceptr *address, size_t bytes, MemoryPool *pool, Stream *stream)
{
    CUresult status = pool_check(pool, address);
    if (status)
        return status;
    *address = 0;
    if (pool->is_imported) {
        driver_say("only the process that made a pool can allocate from it");
        return CUDA_ERROR_NOT_PERMITTED;
    }
    Work work = {.kind = WORK_ALLOCATE, .allocate = {address, bytes, pool}};
    return bytes ? stream_submit(stream, &work) : CUDA_SUCCESS;
}

CUresult cpu_cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                     CUstream handle)
{
    Stream *stream;
    return stream_enter(handle, &stream) ?: allocate(address, bytes, pool, stream);
}

CUresult cpu_cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream handle)
{
    Stream *stream;
    MemoryPool *pool;
    return stream_enter(handle, &stream)
               ?: current_pool(stream->handle.context->device, &pool)
               ?: allocate(address, bytes, pool, stream);
}

CUresult cpu_cuMemFreeAsync(CUdeviceptr address, CUstream handle)
{
    Stream *stream;
    CUresult status = stream_enter(handle, &stream);
    return status || !address ? status
                              : stream_submit(stream, &(Work){.kind = WORK_FREE, .free = address});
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

CUresult cpu_cuMemPoolTrimTo(CUmemoryPool pool, size_t keep)
{
    CUresult status = pool_check(pool, true);
    if (!status)
        trim(pool, keep);
    return status;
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
    lock_acquire(&lock);
    const uint64_t counters[] = {
        [CU_MEMPOOL_ATTR_RELEASE_THRESHOLD] = pool->threshold,
        [CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT] = reserved(pool),
        [CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH] = pool->reserved_high,
        [CU_MEMPOOL_ATTR_USED_MEM_CURRENT] = pool->used,
        [CU_MEMPOOL_ATTR_USED_MEM_HIGH] = pool->used_high,
    };
    if (is_reuse_policy(attribute))
        *(int *)value = pool->reuse[attribute];
    else
        *(uint64_t *)value = counters[attribute];
    lock_release(&lock);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    CUresult status = pool_check(pool, value);
    if (status)
        return status;
    lock_acquire(&lock);
    if (is_reuse_policy(attribute))
        pool->reuse[attribute] = *(int *)value != 0;
    else if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        pool->threshold = *(uint64_t *)value;
    else if (attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH && *(uint64_t *)value == 0)
        pool->reserved_high = reserved(pool);
    else if (attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH && *(uint64_t *)value == 0)
        pool->used_high = pool->used;
    else
        status = CUDA_ERROR_INVALID_VALUE;
    lock_release(&lock);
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
    return device_query(pool, ordinal, &device) ?: current_pool(device, pool);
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
