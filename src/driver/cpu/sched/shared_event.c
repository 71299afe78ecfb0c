#include "driver/cpu/sched/shared_event.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver/cpu/core/shared_file.h"

enum { SLOTS = 256, NAP_NS = 50000 };

struct SharedEvent {
    _Atomic uint64_t begun;
    /* Records in different streams end in any order, so each notes its number in a slot. */
    _Atomic uint64_t ended[SLOTS];
};

/* Takes over the descriptor. */
static CUresult map_page(Event *event, int fd)
{
    void *page = mmap(NULL, sizeof(SharedEvent), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (page == MAP_FAILED) {
        close(fd);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    event->shared = page;
    event->shared_fd = fd;
    return CUDA_SUCCESS;
}

CUresult shared_event_create(Event *event)
{
    int fd = shared_file_create(SHARED_EVENT);
    if (fd < 0)
        return CUDA_ERROR_OPERATING_SYSTEM;
    if (shared_file_grow(fd, sizeof(SharedEvent)))
        return map_page(event, fd);
    close(fd);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

void shared_event_dispose(Event *event)
{
    munmap(event->shared, sizeof(SharedEvent));
    close(event->shared_fd);
}

uint64_t shared_event_begin_record(const Event *event)
{
    return ++event->shared->begun;
}

void shared_event_end_record(const Event *event, uint64_t number)
{
    _Atomic uint64_t *slot = &event->shared->ended[number % SLOTS];
    for (uint64_t seen = *slot;
         seen < number && !atomic_compare_exchange_weak(slot, &seen, number);)
        continue;
}

static bool has_ended(const Event *event, uint64_t number)
{
    return event->shared->ended[number % SLOTS] >= number;
}

bool shared_event_is_reached(const Event *event)
{
    return has_ended(event, event->shared->begun);
}

void shared_event_wait(const Event *event)
{
    for (uint64_t number = event->shared->begun;
         !has_ended(event, number) && !event->handle.context->error;)
        sleep_ns(NAP_NS);
}

typedef struct Wait {
    Op op;
    const Context *context;
    Event *event; /* retained */
    uint64_t number;
} Wait;

static OpStep poll_record(Op *op, WorkerToken *token)
{
    (void)token;
    const Wait *wait = (Wait *)op;
    return wait->context->error || has_ended(wait->event, wait->number) ? OP_DRAINED : OP_IDLE;
}

static void end_wait(Op *op)
{
    handle_release(((Wait *)op)->event);
}

CUresult shared_event_queue_wait(Event *event, Stream *stream)
{
    static const OpClass wait_class = {.step = poll_record, .finish = end_wait};
    Wait *wait = malloc(sizeof *wait);
    if (!wait)
        return CUDA_ERROR_OUT_OF_MEMORY;
    handle_retain(event);
    *wait = (Wait){
        {.class = &wait_class, .solo = true}, stream->handle.context, event, event->shared->begun};
    queue_push(stream->queue, &wait->op, false);
    return CUDA_SUCCESS;
}

CUresult cpu_cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    CUresult status = handle ? event_check(event) : CUDA_ERROR_INVALID_VALUE;
    if (status || !event->shared)
        return status ?: CUDA_ERROR_INVALID_HANDLE;
    SharedFileName name = shared_file_name(SHARED_EVENT, event->shared_fd);
    *handle = (CUipcEventHandle){0};
    memcpy(handle, &name, sizeof name);
    return CUDA_SUCCESS;
}

CUresult cpu_cuIpcOpenEventHandle(CUevent *result, CUipcEventHandle handle)
{
    Context *context;
    SharedFileName name;
    int fd = -1;
    memcpy(&name, &handle, sizeof name);
    CUresult status = context_query((const void *)result, &context)
                          ?: shared_file_open(SHARED_EVENT, &name, sizeof(SharedEvent), &fd);
    if (status)
        return status;
    if (!(*result = event_create(context, CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS))) {
        close(fd);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    if ((status = map_page(*result, fd)))
        handle_close(*result);
    return status;
}
