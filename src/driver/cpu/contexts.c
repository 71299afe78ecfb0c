/* The start and end of contexts, which involve every part of the driver. */
#include <pthread.h>

#include "driver/cpu/core/usage.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/sched/stream.h"
#include "driver/report.h"
#include "kernel_rt/heap.h"

/* Guards the start and end of every context. */
static pthread_mutex_t lifecycle = PTHREAD_MUTEX_INITIALIZER;

static CUresult activate(Context *context)
{
    static uint64_t last_id;
    context->id = ++last_id;
    context->error = CUDA_SUCCESS;
    context->peers = 0;
    context->cache_config = CU_FUNC_CACHE_PREFER_NONE;
    context_set_default_limits(context);
    if (!(context->legacy = stream_create(context, QUEUE_LEGACY, 0)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    usage->contexts[context->device->physical]++;
    context->active = true;
    context_list(context);
    return CUDA_SUCCESS;
}

static void deactivate(Context *context)
{
    if (!context->active)
        return;
    contexts_wait_for_users(memory_any_on_host(context) ? NULL : context->device, context);
    context->active = false;
    context_unlist(context);
    handle_close_all(context);
    heap_destroy(atomic_exchange(&context->heap, NULL));
    memory_free_all(context);
    usage->contexts[context->device->physical]--;
}

/* On success the caller holds the lifecycle lock. A primary context keeps its handle for good. */
static CUresult lock_primary(CUdevice ordinal, Context **context)
{
    Device *device;
    CUresult status = device_find(ordinal, &device);
    if (status)
        return status;
    pthread_mutex_lock(&lifecycle);
    if (!device->primary && (device->primary = context_new())) {
        device->primary->device = device;
        device->primary->primary = true;
    }
    if ((*context = device->primary))
        return CUDA_SUCCESS;
    pthread_mutex_unlock(&lifecycle);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult unlock_with(CUresult status)
{
    pthread_mutex_unlock(&lifecycle);
    return status;
}

CUresult cpu_cuDevicePrimaryCtxRetain(CUcontext *result, CUdevice ordinal)
{
    Context *context;
    CUresult status = result ? lock_primary(ordinal, &context) : CUDA_ERROR_INVALID_VALUE;
    if (status)
        return status;
    if (!context->active && (status = activate(context)))
        return unlock_with(status);
    context->device->primary_users++;
    *result = context;
    return unlock_with(CUDA_SUCCESS);
}

CUresult cpu_cuDevicePrimaryCtxRelease(CUdevice ordinal)
{
    Context *context;
    CUresult status = lock_primary(ordinal, &context);
    if (status)
        return status;
    if (context->device->primary_users == 0)
        return unlock_with(CUDA_ERROR_INVALID_CONTEXT);
    if (--context->device->primary_users == 0)
        deactivate(context);
    return unlock_with(CUDA_SUCCESS);
}

CUresult cpu_cuDevicePrimaryCtxReset(CUdevice ordinal)
{
    Context *context;
    CUresult status = lock_primary(ordinal, &context);
    if (status)
        return status;
    deactivate(context);
    context->flags = 0;
    return unlock_with(CUDA_SUCCESS);
}

CUresult cpu_cuDevicePrimaryCtxSetFlags(CUdevice ordinal, unsigned flags)
{
    Context *context;
    CUresult status = lock_primary(ordinal, &context);
    if (status)
        return status;
    if (!context_flags_are_valid(flags))
        return unlock_with(CUDA_ERROR_INVALID_VALUE);
    context->flags = flags;
    return unlock_with(CUDA_SUCCESS);
}

CUresult cpu_cuDevicePrimaryCtxGetState(CUdevice ordinal, unsigned *flags, int *active)
{
    Context *context;
    CUresult status = flags && active ? lock_primary(ordinal, &context) : CUDA_ERROR_INVALID_VALUE;
    if (status)
        return status;
    *flags = context->flags;
    *active = context->active;
    return unlock_with(CUDA_SUCCESS);
}

CUresult cpu_cuCtxCreate(CUcontext *result, CUctxCreateParams *params, unsigned flags,
                         CUdevice ordinal)
{
    Device *device;
    CUresult status =
        device_query(context_flags_are_valid(flags) ? result : NULL, ordinal, &device);
    if (status)
        return status;
    if (params && params->numExecAffinityParams > 0)
        return CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY;
    if (params && params->cigParams)
        return driver_unsupported("a context shared with graphics");
    Context *context = context_new();
    if (!context)
        return CUDA_ERROR_OUT_OF_MEMORY;
    context->device = device;
    context->flags = flags;
    context->attachments = 1;
    pthread_mutex_lock(&lifecycle);
    if ((status = activate(context)) || (status = cpu_cuCtxPushCurrent(context))) {
        deactivate(context);
        handle_close(context);
    } else {
        *result = context;
    }
    return unlock_with(status);
}

CUresult cpu_cuCtxDestroy(CUcontext context)
{
    CUresult status = context ? context_check(context) : CUDA_ERROR_INVALID_VALUE;
    if (status || context->primary)
        return status ? status : CUDA_ERROR_INVALID_CONTEXT;
    if (context_is_current(context))
        cpu_cuCtxPopCurrent(NULL);
    pthread_mutex_lock(&lifecycle);
    deactivate(context);
    handle_close(context);
    return unlock_with(CUDA_SUCCESS);
}

CUresult cpu_cuCtxAttach(CUcontext *result, unsigned flags)
{
    CUresult status = result && !flags ? context_current(result) : CUDA_ERROR_INVALID_VALUE;
    if (status == CUDA_SUCCESS)
        (*result)->attachments++;
    return status;
}

CUresult cpu_cuCtxDetach(CUcontext context)
{
    CUresult status = context_check(context);
    if (status || !context_is_current(context))
        return status ? status : CUDA_ERROR_INVALID_CONTEXT;
    return context->primary || --context->attachments > 0 ? CUDA_SUCCESS
                                                          : cpu_cuCtxDestroy(context);
}
