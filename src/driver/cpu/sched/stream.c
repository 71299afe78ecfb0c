#include "driver/cpu/sched/stream.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "kernel_rt/print.h"

static void dispose(void *object)
{
    Stream *stream = object;
    if (stream->queue)
        queue_release(stream->queue);
}

static HandleType stream_type = {.size = sizeof(Stream), .dispose = dispose};

Stream *stream_create(Context *context, QueueKind kind, int priority)
{
    static _Atomic uint64_t last_id;
    Stream *stream = handle_new(&stream_type, context);
    if (!stream)
        return NULL;
    stream->id = ++last_id;
    stream->flags = kind == QUEUE_INDEPENDENT ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT;
    stream->priority = priority;
    stream->sync_policy = CU_SYNC_POLICY_AUTO;
    if ((stream->queue = queue_create(&context->queues, kind, priority)))
        return stream;
    handle_close(stream);
    return NULL;
}

/* A thread's default stream in one context. It dies with either, and its memory may be reused. */
typedef struct ThreadStream {
    struct ThreadStream *next;
    Stream *stream;
    uint64_t id;
} ThreadStream;

static pthread_key_t thread_streams;

static bool is_alive(const ThreadStream *entry)
{
    return handle_is(entry->stream, &stream_type) && entry->stream->id == entry->id;
}

static void close_thread_streams(void *first)
{
    for (ThreadStream *entry = first, *next; entry; entry = next) {
        next = entry->next;
        if (device_ready() == CUDA_SUCCESS && is_alive(entry))
            handle_close(entry->stream);
        free(entry);
    }
}

static void make_key(void)
{
    pthread_key_create(&thread_streams, close_thread_streams);
}

static Stream *thread_stream(Context *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    ThreadStream *first = pthread_getspecific(thread_streams), *vacant = NULL;
    for (ThreadStream *entry = first; entry; entry = entry->next) {
        if (!is_alive(entry))
            vacant = entry;
        else if (entry->stream->handle.context == context)
            return entry->stream;
    }
    if (!vacant) {
        if (!(vacant = calloc(1, sizeof *vacant)))
            return NULL;
        vacant->next = first;
        pthread_setspecific(thread_streams, vacant);
    }
    if ((vacant->stream = stream_create(context, QUEUE_BLOCKING, 0)))
        vacant->id = vacant->stream->id;
    return vacant->stream;
}

static bool is_default(CUstream handle)
{
    return !handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
}

CUresult stream_find(CUstream handle, Stream **stream)
{
    if (is_default(handle)) {
        Context *context;
        CUresult status = context_current(&context);
        if (status)
            return status;
        *stream = handle == CU_STREAM_PER_THREAD ? thread_stream(context) : context->legacy;
        return *stream ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
    }
    *stream = handle;
    CUresult status = in_host_function ? CUDA_ERROR_NOT_PERMITTED : device_ready();
    return status || handle_is(handle, &stream_type) ? status : CUDA_ERROR_INVALID_HANDLE;
}

CUresult stream_enter(CUstream handle, Stream **stream)
{
    CUresult status = stream_find(handle, stream);
    return status ? status : (*stream)->handle.context->error;
}

CUresult stream_wait(Stream *stream)
{
    Context *context = stream->handle.context;
    queue_wait(stream->queue);
    wait_settle();
    return context->error;
}

CUresult cpu_cuStreamCreateWithPriority(CUstream *result, unsigned flags, int priority)
{
    Context *context;
    CUresult status = context_query(flags <= CU_STREAM_NON_BLOCKING ? result : NULL, &context);
    if (status)
        return status;
    if (priority < DEVICE_HIGHEST_PRIORITY)
        priority = DEVICE_HIGHEST_PRIORITY;
    *result = stream_create(context, flags ? QUEUE_INDEPENDENT : QUEUE_BLOCKING,
                            priority > 0 ? 0 : priority);
    return *result ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cpu_cuStreamCreate(CUstream *result, unsigned flags)
{
    return cpu_cuStreamCreateWithPriority(result, flags, 0);
}

CUresult cpu_cuStreamDestroy(CUstream handle)
{
    Stream *stream;
    CUresult status =
        is_default(handle) ? CUDA_ERROR_INVALID_HANDLE : stream_enter(handle, &stream);
    if (status == CUDA_SUCCESS)
        handle_close(stream);
    return status;
}

static CUresult stream_query(const void *result, CUstream handle, Stream **stream)
{
    CUresult status = stream_enter(handle, stream);
    return status || result ? status : CUDA_ERROR_INVALID_VALUE;
}

#define DEFINE_GETTER(name, pointer_type, value)                 \
    CUresult cpu_##name(CUstream handle, pointer_type result)    \
    {                                                            \
        Stream *stream;                                          \
        CUresult status = stream_query(result, handle, &stream); \
        if (status == CUDA_SUCCESS)                              \
            *result = (value);                                   \
        return status;                                           \
    }
DEFINE_GETTER(cuStreamGetFlags, unsigned *, stream->flags)
DEFINE_GETTER(cuStreamGetPriority, int *, stream->priority)
DEFINE_GETTER(cuStreamGetId, unsigned long long *, stream->id)
DEFINE_GETTER(cuStreamGetCtx, CUcontext *, stream->handle.context)
DEFINE_GETTER(cuStreamGetDevice, CUdevice *, stream->handle.context->device->ordinal)

/* Where a stream keeps an attribute. Each is a hint, which changes no result. */
typedef struct Attribute {
    void *bytes;
    size_t size;
} Attribute;

static CUresult find_attribute(CUstream handle, CUstreamAttrID id, const void *value,
                               Attribute *found)
{
    Stream *stream;
    CUresult status = stream_query(value, handle, &stream);
    if (status)
        return status;
    if (id == CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        *found = (Attribute){&stream->access_policy, sizeof stream->access_policy};
    else if (id == CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY)
        *found = (Attribute){&stream->sync_policy, sizeof stream->sync_policy};
    else if (id == CU_STREAM_ATTRIBUTE_PRIORITY)
        *found = (Attribute){&stream->priority, sizeof stream->priority};
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamGetAttribute(CUstream handle, CUstreamAttrID id, CUstreamAttrValue *value)
{
    Attribute attribute;
    CUresult status = find_attribute(handle, id, value, &attribute);
    if (status == CUDA_SUCCESS)
        memcpy(value, attribute.bytes, attribute.size);
    return status;
}

CUresult cpu_cuStreamSetAttribute(CUstream handle, CUstreamAttrID id,
                                  const CUstreamAttrValue *value)
{
    Attribute attribute;
    CUresult status = find_attribute(handle, id, value, &attribute);
    if (status == CUDA_SUCCESS)
        memcpy(attribute.bytes, value, attribute.size);
    return status;
}

CUresult cpu_cuStreamCopyAttributes(CUstream to_handle, CUstream from_handle)
{
    Stream *to, *from;
    CUresult status = stream_enter(to_handle, &to);
    if (status || (status = stream_enter(from_handle, &from)))
        return status;
    to->access_policy = from->access_policy;
    to->sync_policy = from->sync_policy;
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamQuery(CUstream handle)
{
    Stream *stream;
    CUresult status = stream_find(handle, &stream);
    if (status)
        return status;
    bool is_idle = queue_is_idle(stream->queue);
    if ((status = stream->handle.context->error) || is_idle)
        print_flush();
    return status || is_idle ? status : CUDA_ERROR_NOT_READY;
}

void cpu_hold_stream(CUstream handle, bool is_held)
{
    Stream *stream;
    if (stream_find(handle, &stream) == CUDA_SUCCESS)
        queue_hold(stream->queue, is_held);
}

CUresult cpu_cuStreamSynchronize(CUstream handle)
{
    Stream *stream;
    CUresult status = stream_find(handle, &stream);
    return status ? status : stream_wait(stream);
}

/* The CPU has no green contexts. */
CUresult cpu_cuStreamGetCtx_v2(CUstream handle, CUcontext *context, CUgreenCtx *green)
{
    if (green)
        *green = NULL;
    return cpu_cuStreamGetCtx(handle, context ?: &(CUcontext){NULL});
}

CUresult cpu_cuStreamGetGreenCtx(CUstream handle, CUgreenCtx *green)
{
    return green ? cpu_cuStreamGetCtx_v2(handle, NULL, green) : CUDA_ERROR_INVALID_VALUE;
}
