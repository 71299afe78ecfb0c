/* The calls that a capture refuses. */
#include "driver/cpu/capture_guard.h"

#include "driver/cpu/graph/capture.h"

/* A bad handle or a missing context is left for the entry itself to report. */
static CUresult refuse_stream(CUstream handle)
{
    Stream *stream;
    return stream_enter(handle, &stream) ? CUDA_SUCCESS : capture_refuse_stream(stream);
}

static CUresult refuse_context(void)
{
    Context *context;
    return context_current(&context) ? CUDA_SUCCESS : capture_refuse_context(context);
}

#define UNSAFE capture_refuse_unsafe()

/* X(name, why it may be refused, parameter types...) */
#define GUARDED(X)                                                                                \
    X(cuMemAlloc, UNSAFE, CUdeviceptr *, size_t)                                                  \
    X(cuMemAllocPitch, UNSAFE, CUdeviceptr *, size_t *, size_t, size_t, unsigned)                 \
    X(cuMemAllocManaged, UNSAFE, CUdeviceptr *, size_t, unsigned)                                 \
    X(cuMemFree, a1 ? UNSAFE : CUDA_SUCCESS, CUdeviceptr)                                         \
    X(cuMemAllocHost, UNSAFE, void **, size_t)                                                    \
    X(cuMemHostAlloc, UNSAFE, void **, size_t, unsigned)                                          \
    X(cuMemFreeHost, UNSAFE, void *)                                                              \
    X(cuMemHostRegister, UNSAFE, void *, size_t, unsigned)                                        \
    X(cuMemHostUnregister, UNSAFE, void *)                                                        \
    X(cuCtxSynchronize, refuse_context())                                                         \
    X(cuStreamQuery, refuse_stream(a1) ?: UNSAFE, CUstream)                                       \
    X(cuStreamSynchronize, refuse_stream(a1) ?: UNSAFE, CUstream)                                 \
    X(cuStreamAddCallback, refuse_stream(a1), CUstream, CUstreamCallback, void *, unsigned)       \
    X(cuEventQuery, capture_refuse_event(a1) ?: UNSAFE, CUevent)                                  \
    X(cuEventSynchronize, capture_refuse_event(a1) ?: UNSAFE, CUevent)                            \
    X(cuEventElapsedTime, capture_refuse_event(a2) ?: capture_refuse_event(a3), float *, CUevent, \
      CUevent)

#define AS_GUARD(name, refusal, ...)                              \
    static CUresult guarded_##name(DRIVER_PARAMS(__VA_ARGS__))    \
    {                                                             \
        return (refusal) ?: cpu_##name(DRIVER_ARGS(__VA_ARGS__)); \
    }
GUARDED(AS_GUARD)

void capture_guard(DriverTable *table)
{
#define AS_ASSIGNMENT(name, ...) table->name = guarded_##name;
    GUARDED(AS_ASSIGNMENT)
}
