/* Allocating from pools, and freeing. Memory is taken at once. A freed block stays with its pool as
 * a spare, which the same stream may take again straight away, and any stream once the free has
 * been reached. */
#include <stdlib.h>

#include "driver/cpu/memory/pool_state.h"
#include "driver/report.h"
#include "driver/tool.h"

enum { SPARES_SEARCHED = 64 };

/* An allocation's detail. It holds a reference to its pool. */
typedef struct Block {
    MemoryPool *pool;
    CUdeviceptr address;
    size_t size, asked;
    bool is_spare;
    Point freed;
    struct Block *older, *newer;
} Block;

static Block *_Atomic oldest_spare, *newest_spare;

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
    lock_acquire(&pools_lock);
    for (Block *block = oldest_spare, *next; block; block = next) {
        next = block->newer;
        MemoryPool *pool = block->pool;
        bool is_chosen = !only || pool == only;
        bool holds_too_much = pool->held > (only ? keep : bytes_to_keep(pool));
        if (!is_chosen || !holds_too_much || !point_reached(block->freed))
            continue;
        unlist(block);
        block->is_spare = true;
        pool->held -= block->size;
        block->older = released;
        released = block;
    }
    lock_release(&pools_lock);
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
    pool->reserved_high = max_u64(pool->reserved_high, pool_reserved(pool));
}

static CUdeviceptr take_spare(MemoryPool *pool, const Stream *stream, size_t bytes)
{
    if (cpu_tool.red_zone) /* reuse would hide stale pointers from the checker */
        return 0;
    CUdeviceptr address = 0;
    lock_acquire(&pools_lock);
    Block *block = newest_spare;
    for (int i = 0; block && !address && i < SPARES_SEARCHED; block = block->older, i++) {
        bool fits = block->pool == pool && block->size >= bytes && block->size / 2 <= bytes;
        if (!fits || (block->freed.queue != stream->queue && !point_reached(block->freed)))
            continue;
        unlist(block);
        count_use(block, bytes);
        address = block->address;
    }
    lock_release(&pools_lock);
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
    lock_acquire(&pools_lock);
    bool fits = !pool->limit || pool->held + bytes <= align_up(pool->limit, POOL_CHUNK);
    if (fits) {
        pool->held += bytes;
        count_use(block, bytes);
        handle_retain(pool);
    }
    lock_release(&pools_lock);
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
    lock_acquire(&pools_lock);
    bool in_use = !block->is_spare;
    if (in_use)
        make_spare(block, freed);
    lock_release(&pools_lock);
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
    if (!memory_find(work->free, &allocation) || allocation.range.start != work->free)
        return CUDA_ERROR_INVALID_VALUE;
    bool is_own = allocation.owner == OWNER_PROGRAM && !allocation.is_imported;
    if (!is_own || !(allocation.pool || allocation.kind == MEMORY_DEVICE))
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
               ?: pool_current(stream->handle.context->device, &pool)
               ?: allocate(address, bytes, pool, stream);
}

CUresult cpu_cuMemFreeAsync(CUdeviceptr address, CUstream handle)
{
    Stream *stream;
    CUresult status = stream_enter(handle, &stream);
    return status || !address ? status
                              : stream_submit(stream, &(Work){.kind = WORK_FREE, .free = address});
}

CUresult cpu_cuMemPoolTrimTo(CUmemoryPool pool, size_t keep)
{
    CUresult status = pool_check(pool, true);
    if (!status)
        trim(pool, keep);
    return status;
}
