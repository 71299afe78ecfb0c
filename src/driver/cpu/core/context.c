/* The life of contexts, and each thread's stack of them. */
#include "driver/cpu/core/context.h"

#include <pthread.h>

#include "driver/cpu/core/usage.h"
#include "kernel_rt/heap.h"
#include "kernel_rt/print.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/memory/pool.h"
#include "driver/cpu/sched/stream.h"
#include "driver/report.h"

static HandleType context_type = {.size = sizeof(Context)};

/* Guards the start and end of every context. */
static pthread_mutex_t lifecycle = PTHREAD_MUTEX_INITIALIZER;
/* Newest first. Nothing waits under this lock. */
static Lock active_lock;
static Context *first_active;

typedef struct Pushed {
    Context *context;
    struct Pushed *below;
} Pushed;

/* The top of the stack, and what it covers. */
static _Thread_local Pushed current;

CUresult context_check(const Context *context)
{
    CUresult status = device_ready();
    if (status)
        return status;
    if (!context)
        return CUDA_ERROR_INVALID_CONTEXT;
    return handle_is(context, &context_type) && context->active ? CUDA_SUCCESS
                                                                : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult context_current(Context **context)
{
    *context = current.context;
    return queue_in_callback() ? CUDA_ERROR_NOT_PERMITTED : context_check(*context);
}

CUresult context_enter(Context **context)
{
    CUresult status = context_current(context);
    return status ? status : (*context)->error;
}

bool context_fail(Context *context, CUresult error)
{
    CUresult none = CUDA_SUCCESS;
    return atomic_compare_exchange_strong(&context->error, &none, error);
}

CUresult context_wait(Context *context)
{
    queue_group_wait(&context->queues);
    pools_settle();
    print_flush();
    return context->error;
}

/* The newest context that is older than *id, which becomes its own. The caller releases it. */
static Context *retain_older(uint64_t *id)
{
    lock_acquire(&active_lock);
    Context *context = first_active;
    while (context && context->id >= *id)
        context = context->next_active;
    if (context) {
        *id = context->id;
        handle_retain(context);
    }
    lock_release(&active_lock);
    return context;
}

void contexts_wait_for_users(const Device *device, const Context *owner)
{
    uint64_t id = UINT64_MAX;
    for (Context *each; (each = retain_older(&id)); handle_release(each)) {
        if (!device || (owner ? each == owner : each->device == device))
            context_wait(each);
        else
            queue_group_wait_for_borrowers(&each->queues, device_bit(device));
    }
}

CUresult context_wait_to_free(Context *context)
{
    contexts_wait_for_users(context->device, context);
    return context->error;
}

uint64_t context_borrowing(const Context *context, const Device *device, const Context *owner)
{
    return device && (owner ? owner != context : device != context->device) ? device_bit(device)
                                                                            : 0;
}

Context *context_primary(const Device *device)
{
    lock_acquire(&active_lock);
    Context *context = first_active;
    while (context && !(context->primary && context->device == device))
        context = context->next_active;
    lock_release(&active_lock);
    return context;
}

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
    lock_acquire(&active_lock);
    context->next_active = first_active;
    first_active = context;
    lock_release(&active_lock);
    return CUDA_SUCCESS;
}

/* Peer access ends with either context. */
static void unlist(Context *context)
{
    lock_acquire(&active_lock);
    Context **link = &first_active;
    while (*link != context)
        link = &(*link)->next_active;
    *link = context->next_active;
    uint64_t devices_in_use = 0;
    for (const Context *each = first_active; each; each = each->next_active)
        devices_in_use |= device_bit(each->device);
    for (Context *each = first_active; each; each = each->next_active)
        each->peers &= devices_in_use;
    lock_release(&active_lock);
}

static void deactivate(Context *context)
{
    if (!context->active)
        return;
    contexts_wait_for_users(memory_any_on_host(context) ? NULL : context->device, context);
    context->active = false;
    unlist(context);
    handle_close_all(context);
    device_heap_destroy(context);
    memory_free_all(context);
    usage->contexts[context->device->physical]--;
}

bool context_flags_are_valid(unsigned flags)
{
    unsigned scheduling = flags & CU_CTX_SCHED_MASK;
    return flags <= CU_CTX_FLAGS_MASK && (scheduling == 0 || is_power_of_two(scheduling));
}

/* On success the caller holds the lifecycle lock. A primary context keeps its handle for good. */
static CUresult lock_primary(CUdevice ordinal, Context **context)
{
    Device *device;
    CUresult status = device_find(ordinal, &device);
    if (status)
        return status;
    pthread_mutex_lock(&lifecycle);
    if (!device->primary && (device->primary = handle_new(&context_type, NULL))) {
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
    Context *context = handle_new(&context_type, NULL);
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
    if (current.context == context)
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
    if (status || context != current.context)
        return status ? status : CUDA_ERROR_INVALID_CONTEXT;
    return context->primary || --context->attachments > 0 ? CUDA_SUCCESS
                                                          : cpu_cuCtxDestroy(context);
}

/* A primary context may be made current while it is reset. */
static CUresult check_bindable(const Context *context)
{
    CUresult status = context_check(context);
    return status == CUDA_ERROR_CONTEXT_IS_DESTROYED && handle_is(context, &context_type)
               ? CUDA_SUCCESS
               : status;
}

CUresult cpu_cuCtxPushCurrent(CUcontext context)
{
    CUresult status = context ? check_bindable(context) : CUDA_ERROR_INVALID_VALUE;
    if (status)
        return status;
    if (current.context) {
        Pushed *covered = malloc(sizeof *covered);
        if (!covered)
            return CUDA_ERROR_OUT_OF_MEMORY;
        *covered = current;
        current.below = covered;
    }
    current.context = context;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxPopCurrent(CUcontext *popped)
{
    CUresult status = device_ready();
    if (status || !current.context)
        return status ? status : CUDA_ERROR_INVALID_CONTEXT;
    if (popped)
        *popped = current.context;
    Pushed *covered = current.below;
    current = covered ? *covered : (Pushed){0};
    free(covered);
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxSetCurrent(CUcontext context)
{
    if (!context)
        return current.context ? cpu_cuCtxPopCurrent(NULL) : device_ready();
    CUresult status = check_bindable(context);
    if (status == CUDA_SUCCESS)
        current.context = context;
    return status;
}

CUresult cpu_cuCtxGetCurrent(CUcontext *context)
{
    CUresult status = context ? device_ready() : CUDA_ERROR_INVALID_VALUE;
    if (status == CUDA_SUCCESS)
        *context = current.context;
    return status;
}

CUresult cpu_cuCtxGetDevice(CUdevice *device)
{
    CUresult status = device ? check_bindable(current.context) : CUDA_ERROR_INVALID_VALUE;
    if (status == CUDA_SUCCESS)
        *device = current.context->device->ordinal;
    return status;
}

CUresult cpu_cuCtxSynchronize(void)
{
    Context *context;
    CUresult status = context_current(&context);
    return status ? status : context_wait(context);
}
