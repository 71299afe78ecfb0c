#include "driver/cpu/graph/graph_memory.h"

#include <stdlib.h>

#include "driver/cpu/graph/extent.h"
#include "driver/cpu/memory/peers.h"
#include "driver/cpu/memory/pool.h"

/* Guards the list, which has the newest first. Of allocations at one address that is the one which
 * the program can still free. */
static Lock lock;
static GraphMemory *_Atomic first;

static void dispose(void *object)
{
    GraphMemory *memory = object;
    lock_acquire(&lock);
    if (memory->newer)
        memory->newer->next = memory->next;
    else
        first = memory->next;
    if (memory->next)
        memory->next->newer = memory->newer;
    lock_release(&lock);
    handle_release(memory->extent);
}

static HandleType memory_type = {.size = sizeof(GraphMemory), .dispose = dispose};

bool graph_memory_can_pass_on(const GraphMemory *freed, const void *graph,
                              const CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    const CUmemLocation *was = &freed->params.poolProps.location,
                        *wanted = &params->poolProps.location;
    bool is_same_place = was->type == wanted->type && was->id == wanted->id;
    return freed->graph == graph && !freed->has_heir && is_same_place &&
           extent_suits(freed->extent, params->bytesize);
}

static CUresult find_extent(const CUDA_MEM_ALLOC_NODE_PARAMS *params, GraphMemory *freed,
                            Extent **extent)
{
    Device *device;
    CUresult status = pool_location(&params->poolProps, &device);
    if (status || !device || !params->bytesize)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    if (!freed)
        return extent_create(device, params->bytesize, extent);
    freed->has_heir = true;
    handle_retain(*extent = freed->extent);
    return CUDA_SUCCESS;
}

CUresult graph_memory_create(CUDA_MEM_ALLOC_NODE_PARAMS *params, GraphMemory *freed,
                             GraphMemory **result)
{
    Extent *extent;
    CUresult status = find_extent(params, freed, &extent);
    if (status)
        return status;
    GraphMemory *memory = handle_new(&memory_type, NULL);
    if (!memory) {
        handle_release(extent);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    params->dptr = extent_address(extent);
    peers_grant(params->dptr, params->accessDescs, params->accessDescCount);
    memory->params = (CUDA_MEM_ALLOC_NODE_PARAMS){
        .poolProps = params->poolProps, .bytesize = params->bytesize, .dptr = params->dptr};
    memory->extent = extent;
    lock_acquire(&lock);
    if ((memory->next = first))
        memory->next->newer = memory;
    first = memory;
    lock_release(&lock);
    *result = memory;
    return CUDA_SUCCESS;
}

static GraphMemory *find(CUdeviceptr address)
{
    GraphMemory *memory = first;
    while (memory && memory->params.dptr != address)
        memory = memory->next;
    return memory;
}

GraphMemory *graph_memory_claim_free(CUdeviceptr address)
{
    lock_acquire(&lock);
    GraphMemory *memory = find(address);
    bool claimed = memory && !memory->has_free_node && memory->handle.references > 0;
    if (claimed) {
        memory->has_free_node = true;
        handle_retain(memory);
    }
    lock_release(&lock);
    return claimed ? memory : NULL;
}

/* Returns what it was. */
static bool set_live(GraphMemory *memory, bool is_live)
{
    lock_acquire(&lock);
    bool was_live = memory->is_live;
    memory->is_live = is_live;
    lock_release(&lock);
    return was_live;
}

CUresult graph_memory_begin(GraphMemory *memory, Stream *stream)
{
    if (set_live(memory, true))
        return CUDA_SUCCESS;
    CUresult status = extent_occupy(memory->extent, stream->queue);
    if (status)
        set_live(memory, false);
    else
        handle_retain(memory);
    return status;
}

typedef struct Release {
    Op op;
    void *object;
} Release;

static OpStep release_step(Op *op, WorkerToken *token)
{
    (void)token;
    handle_release(((Release *)op)->object);
    return OP_DRAINED;
}

Point retain_until_done(Queue *queue, void *object, bool disposal_calls_program)
{
    static const OpClass classes[] = {{.step = release_step},
                                      {.step = release_step, .calls_program = true}};
    Release *release = malloc(sizeof *release);
    if (!release) {
        queue_wait(queue);
        return (Point){0};
    }
    handle_retain(object);
    *release =
        (Release){{.class = &classes[disposal_calls_program], .solo = true, .width = 1}, object};
    return queue_push(queue, &release->op, false);
}

CUresult graph_memory_end(GraphMemory *memory, Stream *stream)
{
    if (!set_live(memory, false))
        return CUDA_ERROR_INVALID_VALUE;
    extent_vacate(memory->extent,
                  stream ? retain_until_done(stream->queue, memory, false) : (Point){0});
    handle_release(memory);
    return CUDA_SUCCESS;
}

bool graph_memory_free(CUdeviceptr address, Stream *stream, CUresult *status)
{
    if (!first)
        return false;
    lock_acquire(&lock);
    GraphMemory *memory = find(address);
    lock_release(&lock);
    if (memory)
        *status = graph_memory_end(memory, stream);
    return memory != NULL;
}
