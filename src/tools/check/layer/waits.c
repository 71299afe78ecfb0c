#include "tools/check/layer/waits.h"

#include "tools/check/layer/timeline.h"

static DriverTable inner;

/* `covered` was taken before the call, since other threads may queue more meanwhile. */
static CUresult waited(Clock *covered, CUresult status)
{
    if (status != CUDA_ERROR_NOT_READY)
        timeline_host_waited(covered);
    clock_release(covered);
    return status;
}

static Clock *of_stream(CUstream handle)
{
    Stream *stream;
    return stream_find(handle, &stream) ? NULL : timeline_of_stream(stream);
}

static Clock *of_event(CUevent event)
{
    return event_check(event) ? NULL : timeline_of_event(event);
}

static Clock *of_current_context(void)
{
    Context *context;
    return context_current(&context) ? NULL : timeline_of_context(context);
}

static Clock *of_both(Clock *one, Clock *other)
{
    clock_join(&one, other);
    clock_release(other);
    return one;
}

/* name, what it waits for, parameters */
#define WAITS(X)                                                                          \
    X(cuStreamSynchronize, of_stream(a1), CUstream)                                       \
    X(cuStreamQuery, of_stream(a1), CUstream)                                             \
    X(cuEventSynchronize, of_event(a1), CUevent)                                          \
    X(cuEventQuery, of_event(a1), CUevent)                                                \
    X(cuEventElapsedTime, of_both(of_event(a2), of_event(a3)), float *, CUevent, CUevent) \
    X(cuCtxSynchronize, of_current_context())                                             \
    X(cuMemFree, a1 ? of_current_context() : NULL, CUdeviceptr)                           \
    X(cuMemFreeHost, a1 ? of_current_context() : NULL, void *)                            \
    X(cuMemHostUnregister, of_current_context(), void *)                                  \
    X(cuModuleUnload, of_current_context(), CUmodule)                                     \
    X(cuCtxDestroy, context_check(a1) ? NULL : timeline_of_context(a1), CUcontext)        \
    X(cuDevicePrimaryCtxReset, of_current_context(), CUdevice)

#define AS_WRAPPER(name, covered, ...)                              \
    static CUresult wait_in_##name(DRIVER_PARAMS(__VA_ARGS__))      \
    {                                                               \
        Clock *clock = covered;                                     \
        return waited(clock, inner.name(DRIVER_ARGS(__VA_ARGS__))); \
    }
WAITS(AS_WRAPPER)

/* A copy between devices first waits for the default streams of both. */
static void wait_for_peers(const Context *one, const Context *other)
{
    if (!context_check(one) && !context_check(other))
        waited(of_both(timeline_of_stream(one->legacy), timeline_of_stream(other->legacy)),
               CUDA_SUCCESS);
}

static CUresult copy_between_peers(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                                   CUcontext from_context, size_t size)
{
    wait_for_peers(to_context, from_context);
    CUresult status = inner.cuMemcpyPeer(to, to_context, from, from_context, size);
    return waited(of_stream(NULL), status);
}

static CUresult copy_box_between_peers(const CUDA_MEMCPY3D_PEER *params)
{
    if (params)
        wait_for_peers(params->dstContext, params->srcContext);
    CUresult status = inner.cuMemcpy3DPeer(params);
    return waited(of_stream(NULL), status);
}

static CUresult create_stream_with_priority(CUstream *stream, unsigned flags, int priority)
{
    timeline_note_stream();
    return inner.cuStreamCreateWithPriority(stream, flags, priority);
}

static CUresult create_stream(CUstream *stream, unsigned flags)
{
    timeline_note_stream();
    return inner.cuStreamCreate(stream, flags);
}

void waits_wrap(DriverTable *table)
{
    inner = *table;
#define AS_ASSIGNMENT(name, ...) table->name = wait_in_##name;
    WAITS(AS_ASSIGNMENT)
    table->cuMemcpyPeer = copy_between_peers;
    table->cuMemcpy3DPeer = copy_box_between_peers;
    table->cuStreamCreate = create_stream;
    table->cuStreamCreateWithPriority = create_stream_with_priority;
}
