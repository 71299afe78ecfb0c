/* Streams and events. Whatever enters a stream is first described as a Work, in the terms of a
 * graph's nodes, and passes through stream_submit: that is where it can be captured or watched. */
#pragma once

#include "driver/cpu/core/context.h"
#include "driver/library_call.h"

typedef struct CUevent_st Event;
typedef struct Capture Capture;

struct CUstream_st {
    Handle handle;
    Queue *queue;
    uint64_t id;
    unsigned flags;
    int priority;
    CUaccessPolicyWindow access_policy;
    CUsynchronizationPolicy sync_policy;
    _Atomic(Capture *) capture; /* while it is capturing */
};

struct CUevent_st {
    Handle handle;
    unsigned flags;
    Lock lock;
    Point point;              /* of its last record, under the lock */
    _Atomic uint64_t records; /* how many there have been */
    _Atomic uint64_t time_ns;
    Capture *capture; /* if the last was captured */
};

typedef enum WorkKind {
    WORK_KERNEL,
    WORK_COPY,
    WORK_FILL,
    WORK_HOST,
    WORK_RECORD,
    WORK_WAIT,
    WORK_ALLOCATE,
    WORK_FREE,
    WORK_LIBRARY,
    WORK_WRITE_VALUE,
    WORK_WAIT_VALUE,
} WorkKind;

/* Whatever it points to is copied, or finished with, by the time that stream_submit returns; all
 * but the memory that a copy moves. */
typedef struct Work {
    WorkKind kind;
    bool will_wait; /* the caller is about to call stream_wait */
    union {
        struct {
            CUDA_KERNEL_NODE_PARAMS params;
            bool cooperative;
        } kernel;
        struct {
            CUDA_MEMCPY3D params;
            bool staged; /* the source is read now, because the program may reuse it at once */
        } copy;
        CUDA_MEMSET_NODE_PARAMS fill;
        struct {
            CUDA_HOST_NODE_PARAMS params;
            bool even_after_fault;
        } host;
        struct {
            Event *event;
            unsigned flags;
        } event;
        struct {
            CUdeviceptr *address; /* the result */
            size_t bytes;
            MemoryPool *pool;
        } allocate;
        CUdeviceptr free;
        const HeddleLibraryCall *library;
        struct {
            CUdeviceptr address;
            uint64_t value;
            unsigned bytes, flags;
        } value;
    };
} Work;

/* Resolves the null and the per-thread handles. Fails as context_enter does. */
CUresult stream_enter(CUstream handle, Stream **stream);
/* The same, but a fault is no obstacle. */
CUresult stream_find(CUstream handle, Stream **stream);

/* Checks the work, then queues it or gives it to the stream's capture. */
CUresult stream_submit(Stream *stream, const Work *work);
/* stream_enter, then stream_submit. */
CUresult stream_submit_to(CUstream handle, const Work *work);

/* The checks alone, for a graph's node. */
CUresult work_check(Context *context, const Work *work);

/* Waits, and delivers what kernels printed. Returns the sticky error. */
CUresult stream_wait(Stream *stream);

/* NULL if there is no memory. handle_close destroys it. */
Stream *stream_create(Context *context, QueueKind kind, int priority);

/* NULL if there is no memory. handle_close destroys it. */
Event *event_create(Context *context, unsigned flags);
CUresult event_check(const Event *event);
/* What enters `later` from now on waits for all that is now in `earlier`. Tools see an event. */
CUresult stream_follow(Stream *later, Stream *earlier);
