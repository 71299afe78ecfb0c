/* Gates, and launching a parent behind one. */
#include <stdlib.h>
#include <string.h>

#include "driver/nested/nested.h"
#include "driver/report.h"

pthread_mutex_t gate_lock = PTHREAD_MUTEX_INITIALIZER;

CUresult gate_prepare(NestedModule *module)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (module->kernels_wait && nested_inner.kind != DRIVER_CPU) {
        driver_say("a kernel calls cudaDeviceSynchronize, which GPUs no longer allow; use "
                   "cudaStreamTailLaunch, or set HEDDLE_DEVICE=cpu");
        return CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC;
    }
    pthread_mutex_lock(&lock);
    CUresult status = module->failure ?: queue_prepare(module);
    pthread_mutex_unlock(&lock);
    return status;
}

CUresult gate_enter(NestedModule *module, CUstream stream)
{
    return server_start(module) ?: nested_inner.cuStreamWaitEvent(stream, module->last_family, 0);
}

CUresult gate_leave(NestedModule *module, CUstream stream)
{
    return nested_inner.cuEventRecord(module->last_family, stream);
}

CUstreamBatchMemOpParams gate_admission(const NestedModule *module)
{
    return (CUstreamBatchMemOpParams){
        .writeValue = {.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32,
                       .address = module->queue_address + offsetof(SharedQueue, __served),
                       .value = true}};
}

CUstreamBatchMemOpParams gate_wait(const NestedModule *module)
{
    return (CUstreamBatchMemOpParams){
        .waitValue = {.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32,
                      .address = module->signals_address + offsetof(Signals, gate_is_open),
                      .value = true,
                      .flags = CU_STREAM_WAIT_VALUE_EQ}};
}

static CUresult submit_operation(CUstream stream, CUstreamBatchMemOpParams operation)
{
    return nested_inner.cuStreamBatchMemOp(stream, 1, &operation, 0);
}

typedef struct Beginning {
    NestedModule *module;
    CUstream stream;
} Beginning;

static void begin_in_stream(void *argument)
{
    Beginning *beginning = argument;
    beginning->module->parent_stream = beginning->stream ?: CU_STREAM_LEGACY;
    server_parent_began(beginning->module);
    free(beginning);
}

static CUresult before_parent(NestedModule *module, CUstream stream)
{
    TRY(gate_enter(module, stream));
    TRY(submit_operation(stream, gate_admission(module)));
    if (!module->kernels_wait)
        return CUDA_SUCCESS;
    Beginning *beginning = malloc(sizeof *beginning);
    if (!beginning)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *beginning = (Beginning){module, stream};
    CUresult status = nested_inner.cuLaunchHostFunc(stream, begin_in_stream, beginning);
    if (status)
        free(beginning);
    return status; // NOLINT(clang-analyzer-unix.Malloc): begin_in_stream frees it
}

static CUresult after_parent(NestedModule *module, CUstream stream)
{
    TRY(nested_inner.cuLaunchHostFunc(stream, server_parent_ended, module));
    TRY(submit_operation(stream, gate_wait(module)));
    return gate_leave(module, stream);
}

/* Gives a module only if the launch needs a gate now, and then holds the lock. A captured launch
 * gets its gate when the graph is instantiated. */
static CUresult begin_launch(CUfunction function, CUstream stream, NestedModule **gated)
{
    NestedModule *module = NULL;
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    TRY(modules_find_parent(function, &module));
    if (!module || nested_inner.cuStreamIsCapturing(stream, &capture) ||
        capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return CUDA_SUCCESS;
    TRY(gate_prepare(module));
    pthread_mutex_lock(&gate_lock);
    CUresult status = before_parent(module, stream);
    if (status)
        pthread_mutex_unlock(&gate_lock);
    else
        *gated = module;
    return status;
}

bool launches_block(void)
{
    const char *setting = getenv("CUDA_LAUNCH_BLOCKING");
    return setting && strcmp(setting, "1") == 0;
}

static CUresult end_launch(NestedModule *module, CUstream stream, CUresult launched)
{
    CUresult gated = after_parent(module, stream);
    pthread_mutex_unlock(&gate_lock);
    if (launched)
        return launched;
    if (launches_block())
        return nested_inner.cuStreamSynchronize(stream) ?: module->failure;
    /* The parent may have faulted already. That is sticky, and belongs to the next call. */
    return gated && nested_is_sticky(gated, stream) ? CUDA_SUCCESS : gated;
}

/* X(name, its function, its stream, parameter types...) */
#define LAUNCHES(X)                                                                               \
    X(cuLaunchKernel, a1, a9, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned,       \
      unsigned, unsigned, CUstream, void **, void **)                                             \
    X(cuLaunchCooperativeKernel, a1, a9, CUfunction, unsigned, unsigned, unsigned, unsigned,      \
      unsigned, unsigned, unsigned, CUstream, void **)                                            \
    X(cuLaunchKernelEx, a2, a1 ? a1->hStream : NULL, const CUlaunchConfig *, CUfunction, void **, \
      void **)                                                                                    \
    X(cuLaunch, a1, NULL, CUfunction)                                                             \
    X(cuLaunchGrid, a1, NULL, CUfunction, int, int)                                               \
    X(cuLaunchGridAsync, a1, a4, CUfunction, int, int, CUstream)

#define AS_GATED(name, function, stream, ...)                          \
    static CUresult gated_##name(DRIVER_PARAMS(__VA_ARGS__))           \
    {                                                                  \
        NestedModule *module = NULL;                                   \
        if (nested_image_count)                                        \
            TRY(begin_launch(function, stream, &module));              \
        CUresult status = nested_inner.name(DRIVER_ARGS(__VA_ARGS__)); \
        return module ? end_launch(module, stream, status) : status;   \
    }
LAUNCHES(AS_GATED)

void gate_wrap_launches(DriverTable *table)
{
#define AS_ASSIGNMENT(name, ...) table->name = gated_##name;
    LAUNCHES(AS_ASSIGNMENT)
}
