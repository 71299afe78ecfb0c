/* Streams and events. Whatever enters a stream is first described as a Work, in the terms of a
 * graph's nodes, and passes through stream_submit: that is where it can be captured or watched. */
#pragma once

#include "driver/cpu/core/context.h"
#include "driver/cpu/sched/queue.h"
#include "driver/cpu/sched/wait.h"
#include "driver/work.h"

typedef struct CUevent_st Event;
typedef struct Capture Capture;
typedef struct SharedEvent SharedEvent;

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
    Capture *capture;    /* if the last was captured */
    SharedEvent *shared; /* if other processes may use it */
    int shared_fd;
};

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
