#include "driver/cpu/sched/wait.h"

#include "driver/cpu/sched/work.h"
#include "kernel_rt/print.h"

void wait_settle(void)
{
    work_handlers.after_wait();
    print_flush();
}

CUresult context_wait(Context *context)
{
    queue_group_wait(&context->queues);
    wait_settle();
    return context->error;
}

void contexts_wait_for_users(const Device *device, const Context *owner)
{
    uint64_t id = UINT64_MAX;
    for (Context *each; (each = context_retain_older(&id)); handle_release(each)) {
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

CUresult cpu_cuCtxSynchronize(void)
{
    Context *context;
    CUresult status = context_current(&context);
    return status ? status : context_wait(context);
}
