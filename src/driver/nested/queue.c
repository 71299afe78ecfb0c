/* A module's pinned memory: the queue, its requests, the limits of its children, and its signals.
 */
#include <string.h>

#include "driver/nested/nested.h"
#include "driver/report.h"

enum {
    /* A GPU starts children while their parent runs, and so takes more than its stated limit. */
    LEAST_CAPACITY = 16 << 20,
    BYTES_PER_PENDING_LAUNCH = 256,
};

_Static_assert(sizeof(SharedQueue) == 131840, "built programs find the requests at this offset");

static atomic_uint settings_changes = 1;

void queue_note_settings(void)
{
    settings_changes++;
}

static struct __heddle_child *children_of(SharedQueue *queue)
{
    return (struct __heddle_child *)((char *)(queue + 1) + queue->__capacity);
}

static CUresult describe_device(const NestedModule *module)
{
    SharedQueue *queue = module->queue;
    queue->__device = module->device;
    for (int i = 0; i < __HEDDLE_QUEUE_ATTRIBUTES; i++)
        if (nested_inner.cuDeviceGetAttribute(&queue->__attributes[i], (CUdevice_attribute)i,
                                              module->device))
            queue->__attributes[i] = -1;
    return nested_inner.cuDeviceGetCount(&queue->__device_count);
}

static CUresult describe_child(struct __heddle_child *child, const NestedKernel *kernel)
{
    int threads = 0, shared_bytes = 0;
    TRY(nested_inner.cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                        kernel->function));
    TRY(nested_inner.cuFuncGetAttribute(
        &shared_bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel->function));
    *child =
        (struct __heddle_child){kernel->name_address, (unsigned)threads, (unsigned)shared_bytes};
    return CUDA_SUCCESS;
}

static CUresult describe_settings(const NestedModule *module)
{
    SharedQueue *queue = module->queue;
    for (int i = 0; i <= CU_LIMIT_PERSISTING_L2_CACHE_SIZE; i++) {
        size_t limit = 0;
        nested_inner.cuCtxGetLimit(&limit, (CUlimit)i);
        queue->__limits[i] = limit;
    }
    for (size_t i = 0; i < module->kernel_count; i++)
        TRY(describe_child(&children_of(queue)[i], &module->kernels[i]));
    queue->__child_count = (unsigned)module->kernel_count;
    return CUDA_SUCCESS;
}

/* A GPU waits for all its streams before it enlarges its stacks, which a child's launch must
 * not make it do while a graph waits at a gate. */
static CUresult reserve_stacks(const NestedModule *module)
{
    size_t reserved = 0, needed = 0;
    TRY(nested_inner.cuCtxGetLimit(&reserved, CU_LIMIT_STACK_SIZE));
    for (size_t i = 0; i < module->kernel_count; i++) {
        int bytes = 0;
        TRY(nested_inner.cuFuncGetAttribute(&bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
                                            module->kernels[i].function));
        needed = max_u64(needed, (size_t)bytes);
    }
    return needed > reserved ? nested_inner.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, needed)
                             : CUDA_SUCCESS;
}

static CUresult allocate(NestedModule *module)
{
    size_t pending = 0;
    nested_inner.cuCtxGetLimit(&pending, CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT);
    size_t capacity = max_u64(LEAST_CAPACITY, pending * BYTES_PER_PENDING_LAUNCH);
    size_t signals_offset =
        sizeof(SharedQueue) + capacity + module->kernel_count * sizeof(struct __heddle_child);
    void *memory = NULL;
    TRY(nested_inner.cuMemHostAlloc(&memory, signals_offset + sizeof(Signals),
                                    CU_MEMHOSTALLOC_DEVICEMAP));
    module->queue = memset(memory, 0, signals_offset + sizeof(Signals));
    module->queue->__capacity = capacity;
    module->signals = (Signals *)((char *)memory + signals_offset);
    TRY(nested_inner.cuMemHostGetDevicePointer(&module->queue_address, memory, 0));
    module->signals_address = module->queue_address + signals_offset;
    return CUDA_SUCCESS;
}

static CUresult create(NestedModule *module)
{
    int least = 0, greatest = 0;
    CUstream *stream = &module->streams[0];
    TRY(allocate(module));
    TRY(describe_device(module));
    TRY(describe_settings(module));
    if (nested_inner.kind == DRIVER_NVIDIA)
        TRY(reserve_stacks(module));
    TRY(nested_inner.cuCtxGetStreamPriorityRange(&least, &greatest));
    TRY(nested_inner.cuStreamCreateWithPriority(stream, CU_STREAM_NON_BLOCKING, greatest));
    TRY(nested_inner.cuMemcpyHtoDAsync(module->variable, &module->queue_address,
                                       sizeof module->queue_address, *stream));
    TRY(nested_inner.cuStreamSynchronize(*stream));
    CUevent event = NULL;
    TRY(nested_inner.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    module->last_family = event;
    return CUDA_SUCCESS;
}

CUresult queue_prepare(NestedModule *module)
{
    unsigned changes = settings_changes;
    if (module->settings_seen == changes)
        return CUDA_SUCCESS;
    /* The program cannot know that its call does all this, so that must not spoil a capture. */
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    TRY(nested_inner.cuCtxPushCurrent(module->context));
    nested_inner.cuThreadExchangeStreamCaptureMode(&mode);
    CUresult status = module->last_family ? describe_settings(module) : create(module);
    if (!module->last_family)
        queue_free(module);
    nested_inner.cuThreadExchangeStreamCaptureMode(&mode);
    nested_inner.cuCtxPopCurrent(&(CUcontext){NULL});
    if (!status)
        module->settings_seen = changes;
    return status;
}

void queue_empty(NestedModule *module)
{
    SharedQueue *queue = module->queue;
    if (queue->__used > queue->__capacity)
        driver_say(
            "a kernel launched more kernels than can be pending, and some did not run; raise "
            "cudaLimitDevRuntimePendingLaunchCount before the first launch");
    memset(queue + 1, 0, min_u64(queue->__used, queue->__capacity));
    if (queue->__has_errors)
        memset(queue->__errors, 0, sizeof queue->__errors);
    queue->__has_errors = queue->__spilled_error = 0;
    queue->__used = 0;
}

void queue_free(NestedModule *module)
{
    if (module->queue)
        nested_inner.cuMemFreeHost(module->queue);
    if (module->last_family)
        nested_inner.cuEventDestroy(module->last_family);
    for (size_t i = 0; i < MAX_WAIT_DEPTH && module->streams[i]; i++)
        nested_inner.cuStreamDestroy(module->streams[i]);
    module->queue = NULL;
    memset((void *)module->streams, 0, sizeof module->streams);
}
