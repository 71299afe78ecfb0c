/* The active contexts, and each thread's stack of them. */
#include "driver/cpu/core/context.h"

#include <stdlib.h>

static HandleType context_type = {.size = sizeof(Context)};

/* Newest first. Nothing waits under this lock. */
static Lock active_lock;
static Context *first_active;

typedef struct Pushed {
    Context *context;
    struct Pushed *below;
} Pushed;

/* The top of the stack, and what it covers. */
static _Thread_local Pushed current;

_Thread_local bool in_host_function;

Context *context_new(void)
{
    return handle_new(&context_type, NULL);
}

bool context_is_current(const Context *context)
{
    return current.context == context;
}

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
    return in_host_function ? CUDA_ERROR_NOT_PERMITTED : context_check(*context);
}

CUresult context_enter(Context **context)
{
    CUresult status = context_current(context);
    return status ? status : (*context)->error;
}

CUresult context_query(const void *result, Context **context)
{
    CUresult status = context_enter(context);
    return status || result ? status : CUDA_ERROR_INVALID_VALUE;
}

bool context_fail(Context *context, CUresult error)
{
    CUresult none = CUDA_SUCCESS;
    return atomic_compare_exchange_strong(&context->error, &none, error);
}

Context *context_retain_older(uint64_t *id)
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

void context_list(Context *context)
{
    lock_acquire(&active_lock);
    context->next_active = first_active;
    first_active = context;
    lock_release(&active_lock);
}

/* Peer access ends with either context. */
void context_unlist(Context *context)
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

void context_set_default_limits(Context *context)
{
    static const size_t defaults[CU_LIMIT_MAX] = {
        [CU_LIMIT_STACK_SIZE] = 1024,
        [CU_LIMIT_PRINTF_FIFO_SIZE] = 8 << 20,
        [CU_LIMIT_MALLOC_HEAP_SIZE] = 8 << 20,
        [CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH] = 2,
        [CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT] = 2048,
        [CU_LIMIT_MAX_L2_FETCH_GRANULARITY] = 64,
    };
    for (size_t i = 0; i < CU_LIMIT_MAX; i++)
        context->limits[i] = defaults[i];
}

bool context_flags_are_valid(unsigned flags)
{
    unsigned scheduling = flags & CU_CTX_SCHED_MASK;
    return flags <= CU_CTX_FLAGS_MASK && (scheduling == 0 || is_power_of_two(scheduling));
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
