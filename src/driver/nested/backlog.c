/* The work that a GPU has yet to be given, and the thread that gives it. */
#include <string.h>

#include "base/os/thread.h"
#include "driver/nested/nested.h"
#include "driver/report.h"

enum { CAPACITY = 1024 }; /* about as many launches as a GPU's own queue holds */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Job ring[CAPACITY];
static _Atomic uint64_t added, finished;
static bool has_thread;
static _Atomic CUresult failure;

static uint64_t last_matching(bool (*matches)(const Job *job, const Job *pattern), Job pattern)
{
    if (added == finished)
        return 0;
    pthread_mutex_lock(&lock);
    uint64_t number = added;
    while (number > finished && !matches(&ring[number % CAPACITY], &pattern))
        number--;
    number = number > finished ? number : 0;
    pthread_mutex_unlock(&lock);
    return number;
}

uint64_t backlog_last(void)
{
    uint64_t last = added;
    return last > finished ? last : 0;
}

static bool has_kind(const Job *job, const Job *pattern)
{
    return job->kind == pattern->kind;
}

uint64_t backlog_last_of_kind(JobKind kind)
{
    return last_matching(has_kind, (Job){.kind = kind});
}

static bool has_event(const Job *job, const Job *pattern)
{
    return job->kind == pattern->kind && job->event == pattern->event;
}

uint64_t backlog_last_with(CUevent event, JobKind kind)
{
    return last_matching(has_event, (Job){.kind = kind, .event = event});
}

static bool is_ordered_with(const Job *job, const Job *pattern)
{
    const StreamName *a = &job->stream, *b = &pattern->stream;
    bool is_same = a->handle == b->handle &&
                   (a->handle != CU_STREAM_PER_THREAD || pthread_equal(a->thread, b->thread));
    bool one_is_legacy = a->handle == CU_STREAM_LEGACY || b->handle == CU_STREAM_LEGACY;
    return a->context == b->context &&
           (is_same || (one_is_legacy && a->is_blocking && b->is_blocking));
}

uint64_t backlog_last_before(const StreamName *stream)
{
    return last_matching(is_ordered_with, (Job){.stream = *stream});
}

void backlog_await(uint64_t number)
{
    if (number <= finished)
        return;
    pthread_mutex_lock(&lock);
    while (number > finished)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

CUresult backlog_take_failure(void)
{
    return failure ? atomic_exchange(&failure, CUDA_SUCCESS) : CUDA_SUCCESS;
}

/* ---- The thread ---- */

static CUresult launch_graph(const Job *job)
{
    CUgraphExec exec = NULL;
    CUresult status = nested_inner.cuGraphInstantiateWithFlags(&exec, job->graph, 0);
    nested_inner.cuGraphDestroy(job->graph);
    TRY(status);
    if (job->family)
        job->family->queue->__served = true;
    status = nested_inner.cuGraphLaunch(exec, job->stream.handle);
    nested_inner.cuGraphExecDestroy(exec);
    return status || !job->family ? status : gate_leave(job->family, job->stream.handle);
}

static CUresult run_work(const Job *job)
{
    NestedModule *module = job->family;
    if (job->graph)
        TRY(launch_graph(job));
    if (!module)
        return CUDA_SUCCESS;
    TRY(nested_inner.cuEventSynchronize(module->last_family));
    module->failure = module->failure ?: family_run(module);
    module->queue->__served = false;
    return CUDA_SUCCESS;
}

static CUresult run(const Job *job)
{
    TRY(nested_inner.cuCtxSetCurrent(job->stream.context));
    switch (job->kind) {
    case JOB_WORK: return run_work(job);
    case JOB_RECORD:
        return nested_inner.cuEventRecordWithFlags(job->event, job->stream.handle, job->flags);
    case JOB_WAIT:
        return nested_inner.cuStreamWaitEvent(job->stream.handle, job->event, job->flags);
    case JOB_GATES: modules_settle(); break;
    }
    return CUDA_SUCCESS;
}

static void *serve(void *unused)
{
    nested_inner.cuThreadExchangeStreamCaptureMode(
        &(CUstreamCaptureMode){CU_STREAM_CAPTURE_MODE_RELAXED});
    for (pthread_mutex_lock(&lock);; pthread_cond_broadcast(&changed)) {
        while (finished == added)
            pthread_cond_wait(&changed, &lock);
        const Job *job = &ring[(finished + 1) % CAPACITY];
        pthread_mutex_unlock(&lock);
        CUresult status = run(job);
        if (status && !nested_is_sticky(status, job->stream.handle)) {
            driver_say("work that followed a kernel which launches kernels could not start: %s",
                       driver_error_name(status));
            failure = status;
        }
        pthread_mutex_lock(&lock);
        finished++;
    }
    return unused;
}

CUresult backlog_add(Job job)
{
    pthread_mutex_lock(&lock);
    int error = has_thread ? 0 : thread_start("heddle-backlog", serve, NULL);
    has_thread = !error;
    while (added - finished == CAPACITY)
        pthread_cond_wait(&changed, &lock);
    if (has_thread) {
        ring[(added + 1) % CAPACITY] = job;
        added++;
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
    if (error)
        driver_say("cannot start the thread that launches a kernel's children: %s",
                   strerror(error));
    return error ? CUDA_ERROR_OPERATING_SYSTEM : CUDA_SUCCESS;
}
