/* The entries that free memory, whether it is plain, a pool's or a graph's. */
#include "driver/cpu/free.h"

#include "driver/cpu/graph/graph_memory.h"
#include "driver/cpu/memory/ipc.h"
#include "driver/cpu/memory/pool.h"

CUresult free_in_order(Stream *stream, const Work *work)
{
    CUresult status;
    void *import = ipc_take_from_pool(work->free);
    if (import) {
        retain_until_done(stream->queue, import, false);
        handle_release(import);
        return CUDA_SUCCESS;
    }
    return graph_memory_free(work->free, stream, &status) ? status : free_start(stream, work);
}

/* Queued work may still use the memory, so this waits for it first. */
static CUresult release(CUdeviceptr address, unsigned kinds, CUresult if_unknown)
{
    Context *context;
    Allocation allocation;
    CUresult status = context_current(&context);
    if (status || (status = context->error ? context_wait(context) : CUDA_SUCCESS) || !address)
        return status;
    if (!memory_find(address, &allocation))
        return if_unknown;
    bool is_programs = allocation.owner == OWNER_PROGRAM && !allocation.is_imported;
    if (allocation.range.start != address || !is_programs ||
        !(allocation.pool || kinds >> allocation.kind & 1))
        return CUDA_ERROR_INVALID_VALUE;
    contexts_wait_for_users(memory_home(&allocation), allocation.context);
    if ((status = allocation.context == context ? context->error : context_wait(context)))
        return status;
    if (allocation.pool)
        return pool_free_now(address);
    if (graph_memory_free(address, NULL, &status))
        return status;
    return memory_free(address) ? CUDA_SUCCESS : if_unknown;
}

CUresult cpu_cuMemFree(CUdeviceptr address)
{
    void *import = ipc_take_from_pool(address);
    if (import) {
        CUresult status = cpu_cuCtxSynchronize();
        handle_release(import);
        return status;
    }
    return release(address, 1U << MEMORY_DEVICE | 1U << MEMORY_MANAGED, CUDA_ERROR_INVALID_VALUE);
}

CUresult cpu_cuMemFreeHost(void *pointer)
{
    return release((uintptr_t)pointer, 1U << MEMORY_PINNED, CUDA_ERROR_INVALID_VALUE);
}

CUresult cpu_cuMemHostUnregister(void *pointer)
{
    if (!pointer || (space_contains((uintptr_t)pointer) && memory_holds((uintptr_t)pointer, 1)))
        return CUDA_ERROR_INVALID_VALUE;
    return release((uintptr_t)pointer, 1U << MEMORY_REGISTERED,
                   CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}
