#include "driver/cpu/graph/graph_memory.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/os/memory.h"
#include "driver/cpu/memory/pool.h"

static Lock lock;
static GraphMemory *_Atomic first;
static struct {
    uint64_t now, used_high, reserved_high;
} resident[DEVICE_MAX_COUNT];

static void set_resident(GraphMemory *memory, bool is_resident)
{
    if (memory->is_resident == is_resident)
        return;
    __auto_type bytes = &resident[memory->device->ordinal];
    memory->is_resident = is_resident;
    bytes->now += is_resident ? memory->params.bytesize : -memory->params.bytesize;
    bytes->used_high = max_u64(bytes->used_high, bytes->now);
    bytes->reserved_high = max_u64(bytes->reserved_high, bytes->now);
}

static void dispose(void *object)
{
    GraphMemory *memory = object;
    lock_acquire(&lock);
    if (first == memory)
        first = memory->next;
    for (GraphMemory *other = first; other; other = other->next)
        if (other->next == memory)
            other->next = memory->next;
    set_resident(memory, false);
    lock_release(&lock);
    point_release(memory->freed);
    memory_free(memory->params.dptr);
}

static HandleType memory_type = {.size = sizeof(GraphMemory), .dispose = dispose};

CUresult graph_memory_create(CUDA_MEM_ALLOC_NODE_PARAMS *params, GraphMemory **result)
{
    Allocation allocation = {.size = params->bytesize};
    CUresult status = pool_location(&params->poolProps, &allocation.device);
    if (status || !allocation.device || !params->bytesize)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    if ((status = memory_allocate(&allocation)))
        return status;
    GraphMemory *memory = handle_new(&memory_type, NULL);
    if (!memory) {
        memory_free(allocation.range.start);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    params->dptr = allocation.range.start;
    memory->params = (CUDA_MEM_ALLOC_NODE_PARAMS){
        .poolProps = params->poolProps, .bytesize = params->bytesize, .dptr = params->dptr};
    memory->device = allocation.device;
    lock_acquire(&lock);
    memory->next = first;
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

void graph_memory_begin(GraphMemory *memory)
{
    lock_acquire(&lock);
    if (!memory->is_live)
        handle_retain(memory);
    memory->is_live = true;
    set_resident(memory, true);
    lock_release(&lock);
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
    lock_acquire(&lock);
    bool was_live = memory->is_live;
    memory->is_live = false;
    lock_release(&lock);
    if (!was_live)
        return CUDA_ERROR_INVALID_VALUE;
    Point freed = stream ? retain_until_done(stream->queue, memory, false) : (Point){0};
    lock_acquire(&lock);
    point_release(memory->freed);
    memory->freed = point_retain(freed);
    lock_release(&lock);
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

static void discard_pages(const GraphMemory *memory)
{
    uint64_t page = (uint64_t)getpagesize();
    uint64_t start = align_up(memory->params.dptr, page);
    uint64_t end = (memory->params.dptr + memory->params.bytesize) / page * page;
    if (start < end)
        memory_discard(space_real(start), end - start, false);
}

CUresult cpu_cuDeviceGraphMemTrim(CUdevice ordinal)
{
    Device *device;
    CUresult status = device_find(ordinal, &device);
    if (status)
        return status;
    lock_acquire(&lock);
    for (GraphMemory *memory = first; memory; memory = memory->next) {
        if (memory->device == device && memory->is_resident && !memory->is_live &&
            point_reached(memory->freed)) {
            discard_pages(memory);
            set_resident(memory, false);
        }
    }
    lock_release(&lock);
    return CUDA_SUCCESS;
}

static uint64_t *high_mark(CUdevice ordinal, CUgraphMem_attribute attribute)
{
    if (attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH)
        return &resident[ordinal].used_high;
    return attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH ? &resident[ordinal].reserved_high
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
    *(uint64_t *)value = mark ? *mark : resident[ordinal].now;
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
    *mark = resident[ordinal].now;
    lock_release(&lock);
    return CUDA_SUCCESS;
}
