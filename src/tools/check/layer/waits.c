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
    ToolStream stream;
    return tool_find_stream(handle, &stream) ? timeline_of_stream(&stream) : NULL;
}

/* NULL stands for the current one. */
static Clock *of_context(CUcontext context)
{
    ToolStream legacy;
    return tool_find_legacy_stream(context, &legacy) ? timeline_of_context(&legacy) : NULL;
}

static Clock *of_both(Clock *one, Clock *other)
{
    clock_join(&one, other);
    clock_release(other);
    return one;
}

/* name, what it waits for, parameters */
#define WAITS(X)                                                                                   \
    X(cuStreamSynchronize, of_stream(a1), CUstream)                                                \
    X(cuStreamQuery, of_stream(a1), CUstream)                                                      \
    X(cuEventSynchronize, timeline_of_event(a1), CUevent)                                          \
    X(cuEventQuery, timeline_of_event(a1), CUevent)                                                \
    X(cuEventElapsedTime, of_both(timeline_of_event(a2), timeline_of_event(a3)), float *, CUevent, \
      CUevent)                                                                                     \
    X(cuCtxSynchronize, of_context(NULL))                                                          \
    X(cuMemFree, a1 ? of_context(NULL) : NULL, CUdeviceptr)                                        \
    X(cuMemFreeHost, a1 ? of_context(NULL) : NULL, void *)                                         \
    X(cuMemHostUnregister, of_context(NULL), void *)                                               \
    X(cuModuleUnload, of_context(NULL), CUmodule)                                                  \
    X(cuLibraryUnload, of_context(NULL), CUlibrary)                                                \
    X(cuCtxDestroy, a1 ? of_context(a1) : NULL, CUcontext)                                         \
    X(cuDevicePrimaryCtxReset, of_context(NULL), CUdevice)

#define AS_WRAPPER(name, covered, ...)                              \
    static CUresult wait_in_##name(DRIVER_PARAMS(__VA_ARGS__))      \
    {                                                               \
        Clock *clock = covered;                                     \
        return waited(clock, inner.name(DRIVER_ARGS(__VA_ARGS__))); \
    }
WAITS(AS_WRAPPER)

/* A copy between devices first waits for the default streams of both. */
static void wait_for_peers(CUcontext one, CUcontext other)
{
    ToolStream first, second;
    bool are_valid = one && other && tool_find_legacy_stream(one, &first) &&
                     tool_find_legacy_stream(other, &second);
    if (are_valid)
        waited(of_both(timeline_of_stream(&first), timeline_of_stream(&second)), CUDA_SUCCESS);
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
