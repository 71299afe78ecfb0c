/* The thread that serves a module's gates, and on a GPU the watchdog that gives up for it. */
#include <string.h>
#include <time.h>

#include "base/sync.h"
#include "driver/nested/nested.h"
#include "driver/report.h"

enum { PATIENCE_SECONDS = 5 };

/* The lock is held. */
static void open_gate(NestedModule *module)
{
    module->queue->__served = 0;
    module->is_serving = module->parent_has_ended = false;
    module->signals->gate_is_open = true;
    pthread_cond_broadcast(&module->changed);
}

static void *leave(NestedModule *module)
{
    module->threads--;
    pthread_cond_broadcast(&module->changed);
    pthread_mutex_unlock(&module->lock);
    return NULL;
}

static void *serve(void *argument)
{
    NestedModule *module = argument;
    driver_submits_late = true;
    nested_inner.cuCtxSetCurrent(module->context);
    nested_inner.cuThreadExchangeStreamCaptureMode(
        &(CUstreamCaptureMode){CU_STREAM_CAPTURE_MODE_RELAXED});
    pthread_mutex_lock(&module->lock);
    while (!module->is_closing) {
        if (!module->is_serving) {
            pthread_cond_wait(&module->changed, &module->lock);
            continue;
        }
        pthread_mutex_unlock(&module->lock);
        CUresult status = family_run(module);
        pthread_mutex_lock(&module->lock);
        module->failure = module->failure ?: status;
        open_gate(module);
    }
    return leave(module);
}

/* Whether a request has been taken up, but the GPU is not running one. */
static bool is_held_up(const NestedModule *module, uint32_t progress)
{
    bool awaits_start = progress % 2 == 0 && progress != module->progress_wanted;
    return module->is_serving && !module->failure && (module->is_submitting || awaits_start);
}

static void give_up(NestedModule *module)
{
    driver_say("the child of a kernel in a graph could not start for %d seconds, because NVIDIA's "
               "driver is waiting "
               "for that graph; launch the kernel in a stream, or set HEDDLE_DEVICE=cpu",
               PATIENCE_SECONDS);
    module->failure = CUDA_ERROR_LAUNCH_TIMEOUT;
    module->signals->gate_is_open = true;
}

/* NVIDIA's driver knows nothing of the gate's purpose. It may queue the server's work behind the
 * gate, or hold a lock that the server needs while it waits for the gate to open. */
static void *watch(void *argument)
{
    NestedModule *module = argument;
    uint32_t seen = 0;
    uint64_t since = monotonic_ns();
    pthread_mutex_lock(&module->lock);
    while (!module->is_closing) {
        struct timespec next_look = {.tv_sec = time(NULL) + 2};
        pthread_cond_timedwait(&module->changed, &module->lock, &next_look);
        uint32_t progress = module->is_serving ? module->signals->progress : seen;
        if (progress != seen || !is_held_up(module, progress))
            since = monotonic_ns();
        else if (monotonic_ns() - since > PATIENCE_SECONDS * UINT64_C(1000000000))
            give_up(module);
        seen = progress;
    }
    return leave(module);
}

CUresult server_start(NestedModule *module)
{
    unsigned wanted = nested_inner.kind == DRIVER_NVIDIA ? 2 : 1;
    int error = 0;
    pthread_mutex_lock(&module->lock);
    while (!error && module->threads < wanted) {
        error = thread_start("heddle-nested", module->threads ? watch : serve, module);
        module->threads += !error;
    }
    pthread_mutex_unlock(&module->lock);
    if (error)
        driver_say("cannot start the thread that launches a kernel's children: %s",
                   strerror(error));
    return error ? CUDA_ERROR_OPERATING_SYSTEM : CUDA_SUCCESS;
}

void server_await_idle(NestedModule *module)
{
    pthread_mutex_lock(&module->lock);
    while (module->is_serving)
        pthread_cond_wait(&module->changed, &module->lock);
    pthread_mutex_unlock(&module->lock);
}

void server_stop(NestedModule *module)
{
    pthread_mutex_lock(&module->lock);
    module->is_closing = true;
    pthread_cond_broadcast(&module->changed);
    while (module->threads)
        pthread_cond_wait(&module->changed, &module->lock);
    pthread_mutex_unlock(&module->lock);
}

void server_parent_began(void *argument)
{
    NestedModule *module = argument;
    pthread_mutex_lock(&module->lock);
    module->is_serving = !module->failure;
    pthread_cond_broadcast(&module->changed);
    pthread_mutex_unlock(&module->lock);
}

void server_parent_ended(void *argument)
{
    NestedModule *module = argument;
    pthread_mutex_lock(&module->lock);
    if (module->failure) {
        module->signals->gate_is_open = true;
    } else if (!module->is_serving && module->queue->__used == 0) {
        queue_empty(module);
        open_gate(module);
    } else {
        module->signals->gate_is_open = false;
        module->is_serving = module->parent_has_ended = true;
        pthread_cond_broadcast(&module->changed);
    }
    pthread_mutex_unlock(&module->lock);
}
