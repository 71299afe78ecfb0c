#include "runtime/call.h"

#include "runtime/advice.h"

_Thread_local ThreadState this_thread;

static const RuntimeObserver *observer;

void runtime_observe(const RuntimeObserver *new_observer)
{
    observer = new_observer;
}

const char *runtime_call_name(void)
{
    return this_thread.call_name;
}

const void *runtime_call_site(void)
{
    return this_thread.call_name ? this_thread.call_site : NULL;
}

void enter_call(const char *name, const void *site)
{
    ThreadState *thread = &this_thread;
    thread->call_name = name;
    /* A launch or a per-thread variant has already noted where the program called. */
    if (!thread->call_site)
        thread->call_site = site;
    if (observer)
        observer->enter(name);
}

cudaError_t leave_call_unrecorded(Status status)
{
    ThreadState *thread = &this_thread;
    if (observer)
        observer->leave(thread->call_name, (cudaError_t)status);
    thread->call_name = NULL;
    thread->call_site = NULL;
    thread->default_stream = NULL;
    return (cudaError_t)status;
}

cudaError_t leave_call(Status status)
{
    if (status != cudaSuccess && status != cudaErrorNotReady)
        this_thread.last_error = (cudaError_t)status;
    return leave_call_unrecorded(status);
}

static cudaError_t read_last_error(void)
{
    if (this_thread.last_error != cudaSuccess)
        advice_error_read();
    return this_thread.last_error;
}

cudaError_t cudaPeekAtLastError(void)
{
    ENTER_CALL();
    return leave_call_unrecorded(read_last_error());
}

cudaError_t cudaGetLastError(void)
{
    ENTER_CALL();
    cudaError_t error = read_last_error();
    this_thread.last_error = cudaSuccess;
    return leave_call_unrecorded(error);
}

static const char UNKNOWN_ERROR[] = "unrecognized error code";

const char *cudaGetErrorName(cudaError_t error)
{
#define AS_NAME_CASE(name, value, text) \
    case name: return #name;
    switch (error) {
        __HEDDLE_ERRORS(AS_NAME_CASE)
    }
    return UNKNOWN_ERROR;
}

const char *cudaGetErrorString(cudaError_t error)
{
#define AS_TEXT_CASE(name, value, text) \
    case name: return text;
    switch (error) {
        __HEDDLE_ERRORS(AS_TEXT_CASE)
    }
    return UNKNOWN_ERROR;
}

cudaError_t after_free(const void *pointer, cudaError_t status)
{
    if (status == cudaErrorCudartUnloading && observer && observer->freed_late)
        observer->freed_late(pointer);
    return status;
}
