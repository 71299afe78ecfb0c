/* Keeps a GPU's calls in order with the backlog. A launch, a fill, a copy or an event that must
 * follow a job becomes a job. Any other call that must follow one waits for it. */
#include "driver/nested/nested.h"

static DriverTable beneath;

static bool is_capturing(CUstream stream)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    return nested_inner.cuStreamIsCapturing(stream, &capture) ||
           capture != CU_STREAM_CAPTURE_STATUS_NONE;
}

/* Fails for a stream that is capturing. That has no jobs, and NVIDIA's driver would end its capture
 * if it were asked about it. */
static CUresult name_stream(CUstream handle, StreamName *name)
{
    if (is_capturing(handle))
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    unsigned flags = CU_STREAM_DEFAULT;
    *name = (StreamName){
        .handle = handle ?: CU_STREAM_LEGACY, .thread = pthread_self(), .is_blocking = true};
    if (name->handle == CU_STREAM_LEGACY || name->handle == CU_STREAM_PER_THREAD)
        return nested_inner.cuCtxGetCurrent(&name->context);
    TRY(nested_inner.cuStreamGetFlags(handle, &flags));
    name->is_blocking = !(flags & CU_STREAM_NON_BLOCKING);
    return nested_inner.cuStreamGetCtx(handle, &name->context);
}

/* A bad handle is left for the call itself to report. */
static uint64_t last_before(CUstream stream)
{
    StreamName name;
    return backlog_last() && !name_stream(stream, &name) ? backlog_last_before(&name) : 0;
}

/* New work may make the driver load code or enlarge a buffer, which a gate would hold up for ever.
 */
static void await_gates(void)
{
    backlog_await(backlog_last_of_kind(JOB_GATES));
}

static void flush_stream(CUstream stream)
{
    await_gates();
    backlog_await(last_before(stream));
}

static uint64_t last_with(CUevent event)
{
    return max_u64(backlog_last_with(event, JOB_RECORD), backlog_last_with(event, JOB_WAIT));
}

/* ---- Calls that wait ---- */

typedef enum Scope {
    ITS_ARGUMENTS, /* the streams and events among them */
    NOTHING,
    LEGACY_STREAM,
    GATES,
    EVERYTHING,
} Scope;

#define AS_SCOPE(name, ...) Scope name;
static const struct {
    DRIVER_API(AS_SCOPE)
} scopes = {
    .cuStreamGetFlags = NOTHING,
    .cuStreamGetPriority = NOTHING,
    .cuStreamGetId = NOTHING,
    .cuStreamGetCtx = NOTHING,
    .cuStreamGetCtx_v2 = NOTHING,
    .cuStreamGetDevice = NOTHING,
    .cuStreamIsCapturing = NOTHING,
    .cuStreamGetCaptureInfo = NOTHING,
    .cuMemcpy = LEGACY_STREAM,
    .cuMemcpyHtoD = LEGACY_STREAM,
    .cuMemcpyDtoH = LEGACY_STREAM,
    .cuMemcpyDtoD = LEGACY_STREAM,
    .cuMemcpyHtoA = LEGACY_STREAM,
    .cuMemcpyAtoH = LEGACY_STREAM,
    .cuMemcpyDtoA = LEGACY_STREAM,
    .cuMemcpyAtoD = LEGACY_STREAM,
    .cuMemcpyAtoA = LEGACY_STREAM,
    .cuMemcpy2D = LEGACY_STREAM,
    .cuMemcpy2DUnaligned = LEGACY_STREAM,
    .cuMemcpy3D = LEGACY_STREAM,
    .cuMemsetD8 = LEGACY_STREAM,
    .cuMemsetD16 = LEGACY_STREAM,
    .cuMemsetD32 = LEGACY_STREAM,
    .cuMemsetD2D8 = LEGACY_STREAM,
    .cuMemsetD2D16 = LEGACY_STREAM,
    .cuMemsetD2D32 = LEGACY_STREAM,
    .cuLaunch = LEGACY_STREAM,
    .cuLaunchGrid = LEGACY_STREAM,
    .cuModuleLoad = GATES,
    .cuModuleLoadData = GATES,
    .cuModuleLoadDataEx = GATES,
    .cuModuleLoadFatBinary = GATES,
    .cuModuleGetFunction = GATES,
    .cuModuleGetGlobal = GATES,
    .cuLibraryGetModule = GATES,
    .cuLibraryGetGlobal = GATES,
    .cuKernelGetFunction = GATES,
    .cuFuncLoad = GATES,
    .cuGraphInstantiateWithFlags = GATES,
    .cuGraphInstantiateWithParams = GATES,
    .cuCtxSynchronize = EVERYTHING,
    .cuCtxSetLimit = EVERYTHING,
    .cuCtxRecordEvent = EVERYTHING,
    .cuCtxWaitEvent = EVERYTHING,
    .cuCtxDestroy = EVERYTHING,
    .cuCtxDetach = EVERYTHING,
    .cuDevicePrimaryCtxReset = EVERYTHING,
    .cuDevicePrimaryCtxRelease = EVERYTHING,
    .cuModuleUnload = EVERYTHING,
    .cuLibraryUnload = EVERYTHING,
    .cuMemFree = EVERYTHING,
    .cuMemFreeHost = EVERYTHING,
    .cuMemHostUnregister = EVERYTHING,
    .cuMemUnmap = EVERYTHING,
    .cuMemcpyPeer = EVERYTHING,
    .cuMemcpy3DPeer = EVERYTHING,
    .cuArrayDestroy = EVERYTHING,
    .cuMipmappedArrayDestroy = EVERYTHING,
    .cuTexObjectDestroy = EVERYTHING,
    .cuSurfObjectDestroy = EVERYTHING,
    .cuIpcCloseMemHandle = EVERYTHING,
    .cuLaunchCooperativeKernelMultiDevice = EVERYTHING,
};

static void flush_scope(Scope scope)
{
    if (scope == LEGACY_STREAM)
        flush_stream(NULL);
    else if (scope == GATES)
        await_gates();
    else if (scope == EVERYTHING)
        backlog_await(backlog_last());
}

static void flush_handle(const CUstream *stream, const CUevent *event)
{
    if (stream)
        flush_stream(*stream);
    if (event)
        backlog_await(last_with(*event));
}

#define FLUSH_ARGUMENT(argument)                                                \
    flush_handle(_Generic(&(argument), CUstream *: &(argument), default: NULL), \
                 _Generic(&(argument), CUevent *: &(argument), default: NULL))

#define AS_FLUSHING(name, suffix, ...)                          \
    static CUresult flushing_##name(DRIVER_PARAMS(__VA_ARGS__)) \
    {                                                           \
        if (scopes.name == ITS_ARGUMENTS) {                     \
            DRIVER_MAPPED_ARGS(FLUSH_ARGUMENT, ##__VA_ARGS__);  \
        }                                                       \
        flush_scope(scopes.name);                               \
        return beneath.name(DRIVER_ARGS(__VA_ARGS__));          \
    }
DRIVER_API(AS_FLUSHING)

static CUresult query_stream(CUstream stream)
{
    return last_before(stream) ? CUDA_ERROR_NOT_READY : beneath.cuStreamQuery(stream);
}

static CUresult query_event(CUevent event)
{
    return backlog_last_with(event, JOB_RECORD) ? CUDA_ERROR_NOT_READY
                                                : beneath.cuEventQuery(event);
}

static CUresult measure(float *milliseconds, CUevent start, CUevent end)
{
    bool is_pending = backlog_last_with(start, JOB_RECORD) || backlog_last_with(end, JOB_RECORD);
    return is_pending ? CUDA_ERROR_NOT_READY : beneath.cuEventElapsedTime(milliseconds, start, end);
}

/* ---- Calls that become jobs ---- */

/* Held while a parent is submitted, so that families are in the backlog in the order of their
 * starts. */
static pthread_mutex_t parent_lock = PTHREAD_MUTEX_INITIALIZER;

/* Only its own thread can name a per-thread stream. */
static bool can_take_job(const StreamName *stream)
{
    CUcontext current = NULL;
    nested_inner.cuCtxGetCurrent(&current);
    return stream->context == current && stream->handle != CU_STREAM_PER_THREAD;
}

static CUresult submit_event(JobKind kind, CUevent event, CUstream stream, unsigned flags)
{
    Job job = {kind, .event = event, .flags = flags};
    uint64_t of_event =
        kind == JOB_RECORD ? last_with(event) : backlog_last_with(event, JOB_RECORD);
    uint64_t last = max_u64(last_before(stream), of_event);
    if (last && event && !name_stream(stream, &job.stream) && can_take_job(&job.stream))
        return backlog_add(job);
    backlog_await(last);
    if (kind == JOB_WAIT)
        return beneath.cuStreamWaitEvent(stream, event, flags);
    return flags ? beneath.cuEventRecordWithFlags(event, stream, flags)
                 : beneath.cuEventRecord(event, stream);
}

static CUresult record_with_flags(CUevent event, CUstream stream, unsigned flags)
{
    return submit_event(JOB_RECORD, event, stream, flags);
}

static CUresult record(CUevent event, CUstream stream)
{
    return submit_event(JOB_RECORD, event, stream, CU_EVENT_RECORD_DEFAULT);
}

static CUresult wait_for_event(CUstream stream, CUevent event, unsigned flags)
{
    return submit_event(JOB_WAIT, event, stream, flags);
}

/* A call that puts work in a stream. To defer it, it is captured in a scratch stream, so the driver
 * checks and copies its arguments at once. */
typedef struct Submission {
    Job job;
    CUstream scratch; /* NULL if the work goes to its own stream now */
} Submission;

static CUresult divert(Submission *submission, CUstream *stream)
{
    TRY(nested_inner.cuStreamCreate(&submission->scratch, CU_STREAM_NON_BLOCKING));
    *stream = submission->scratch;
    return nested_inner.cuStreamBeginCapture(*stream, CU_STREAM_CAPTURE_MODE_RELAXED);
}

/* `function` is NULL unless the work is a kernel. May change the stream. */
static CUresult begin(Submission *submission, CUfunction function, CUstream *stream,
                      bool can_be_captured)
{
    Job *job = &submission->job;
    NestedModule *module = NULL;
    await_gates();
    TRY(modules_find_parent(function, &module));
    if ((!module && !backlog_last()) || name_stream(*stream, &job->stream))
        return CUDA_SUCCESS;
    if (module) {
        TRY(gate_prepare(module));
        pthread_mutex_lock(&parent_lock);
        job->family = module;
        await_gates();
    }
    uint64_t last = module ? backlog_last() : backlog_last_before(&job->stream);
    if (last && can_be_captured && can_take_job(&job->stream))
        return divert(submission, stream);
    backlog_await(last);
    if (module)
        module->queue->__served = true;
    return CUDA_SUCCESS;
}

static CUresult end(Submission *submission, CUresult status)
{
    Job *job = &submission->job;
    if (submission->scratch) {
        CUresult captured = nested_inner.cuStreamEndCapture(submission->scratch, &job->graph);
        nested_inner.cuStreamDestroy(submission->scratch);
        status = status ?: captured;
    } else if (!status && job->family) {
        /* If this fails the parent has faulted, which belongs to the program's next call. */
        gate_leave(job->family, job->stream.handle);
    }
    if (!status && (job->graph || job->family))
        status = backlog_add(*job);
    if (status && job->graph)
        nested_inner.cuGraphDestroy(job->graph);
    if (job->family)
        pthread_mutex_unlock(&parent_lock);
    if (job->family && (launches_block() || foreign_code_is_loaded()))
        backlog_await(backlog_last());
    return status;
}

/* A copy of pageable memory may read or write it before the call returns. */
static bool is_known(CUdeviceptr address)
{
    unsigned type = 0;
    CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    nested_inner.cuPointerGetAttributes(1, &wanted, (void *[]){&type}, address);
    return type != 0;
}

/* X(name, its kernel, its stream, whether it can be captured, parameter types...) */
#define SUBMISSIONS(X)                                                                             \
    X(cuLaunchKernel, a1, a9, true, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned,  \
      unsigned, unsigned, CUstream, void **, void **)                                              \
    X(cuLaunchCooperativeKernel, a1, a9, true, CUfunction, unsigned, unsigned, unsigned, unsigned, \
      unsigned, unsigned, unsigned, CUstream, void **)                                             \
    X(cuLaunchGridAsync, a1, a4, false, CUfunction, int, int, CUstream)                            \
    X(cuLaunchHostFunc, NULL, a1, true, CUstream, CUhostFn, void *)                                \
    X(cuMemcpyAsync, NULL, a4, is_known(a1) && is_known(a2), CUdeviceptr, CUdeviceptr, size_t,     \
      CUstream)                                                                                    \
    X(cuMemcpyHtoDAsync, NULL, a4, is_known((uintptr_t)a2), CUdeviceptr, const void *, size_t,     \
      CUstream)                                                                                    \
    X(cuMemcpyDtoHAsync, NULL, a4, is_known((uintptr_t)a1), void *, CUdeviceptr, size_t, CUstream) \
    X(cuMemcpyDtoDAsync, NULL, a4, true, CUdeviceptr, CUdeviceptr, size_t, CUstream)               \
    X(cuMemsetD8Async, NULL, a4, true, CUdeviceptr, unsigned char, size_t, CUstream)               \
    X(cuMemsetD32Async, NULL, a4, true, CUdeviceptr, unsigned, size_t, CUstream)

#define AS_DEFERRING(name, function, stream, can_be_captured, ...)                  \
    static CUresult deferring_##name(DRIVER_PARAMS(__VA_ARGS__))                    \
    {                                                                               \
        if (!nested_image_count)                                                    \
            return beneath.name(DRIVER_ARGS(__VA_ARGS__));                          \
        Submission submission = {0};                                                \
        CUresult status = begin(&submission, function, &(stream), can_be_captured); \
        return end(&submission, status ?: beneath.name(DRIVER_ARGS(__VA_ARGS__)));  \
    }
SUBMISSIONS(AS_DEFERRING)

/* The attributes that name an event mean something else in a graph. */
static bool has_event_attribute(const CUlaunchConfig *config)
{
    for (unsigned i = 0; config->attrs && i < config->numAttrs; i++) {
        CUlaunchAttributeID id = config->attrs[i].id;
        if (id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT ||
            id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT)
            return true;
    }
    return false;
}

static CUresult launch(const CUlaunchConfig *given, CUfunction function, void **arguments,
                       void **extra)
{
    if (!nested_image_count || !given)
        return beneath.cuLaunchKernelEx(given, function, arguments, extra);
    CUlaunchConfig config = *given;
    Submission submission = {0};
    CUresult status = begin(&submission, function, &config.hStream, !has_event_attribute(given));
    return end(&submission,
               status ?: beneath.cuLaunchKernelEx(&config, function, arguments, extra));
}

static CUresult launch_graph(CUgraphExec exec, CUstream stream)
{
    if (!nested_image_count || !graphs_has_gates(exec))
        return flushing_cuGraphLaunch(exec, stream);
    Job job = {.kind = JOB_GATES};
    pthread_mutex_lock(&parent_lock);
    backlog_await(backlog_last());
    CUresult status = beneath.cuGraphLaunch(exec, stream) ?: name_stream(stream, &job.stream) ?: backlog_add(job);
    pthread_mutex_unlock(&parent_lock);
    /* Such code may make the driver wait for a gate, as our own new work may. */
    if (foreign_code_is_loaded())
        await_gates();
    return status;
}

void deferral_wrap(DriverTable *table)
{
    beneath = *table;
#define AS_FLUSHING_ENTRY(name, ...) table->name = flushing_##name;
#define AS_DEFERRING_ENTRY(name, ...) table->name = deferring_##name;
    DRIVER_API(AS_FLUSHING_ENTRY)
    SUBMISSIONS(AS_DEFERRING_ENTRY)
    table->cuLaunchKernelEx = launch;
    table->cuGraphLaunch = launch_graph;
    table->cuEventRecord = record;
    table->cuEventRecordWithFlags = record_with_flags;
    table->cuStreamWaitEvent = wait_for_event;
    table->cuStreamQuery = query_stream;
    table->cuEventQuery = query_event;
    table->cuEventElapsedTime = measure;
    table->flush_stream = flush_stream;
}
