/* Contexts. Most entries begin with context_enter or stream_enter. */
#pragma once

#include "driver/cpu/core/device.h"
#include "driver/cpu/core/handle.h"

typedef struct CUstream_st Stream;
typedef struct DeviceHeap DeviceHeap;

/* A context's queues, which are sched/queue.c's. */
typedef struct QueueGroup {
    struct Queue *first_busy, *legacy;
    uint64_t listings;
} QueueGroup;

struct CUctx_st {
    Handle handle;
    Device *device;
    uint64_t id;
    bool primary;
    atomic_bool active;
    _Atomic CUresult error; /* the first fault, which every later call returns */
    _Atomic unsigned flags, cache_config, attachments;
    _Atomic uint64_t peers; /* a bit for each device whose memory it was given */
    _Atomic size_t limits[CU_LIMIT_MAX];
    _Atomic(DeviceHeap *) heap; /* for malloc in kernels; made on first use */

    Handle *handles; /* guarded by handle.c */
    Stream *legacy;  /* the null stream */
    QueueGroup queues;
    Context *next_active; /* guarded by context.c */
};

/* Set on the thread that runs the program's host functions, which may make no CUDA calls. */
extern _Thread_local bool in_host_function;

/* The calling thread's context, if it is alive and has had no fault. */
CUresult context_enter(Context **context);
/* The same, for a call that needs somewhere to put its result. */
CUresult context_query(const void *result, Context **context);
/* The same, but a fault is no obstacle. */
CUresult context_current(Context **context);
/* For a handle that the program gave. */
CUresult context_check(const Context *context);

/* Records a fault. Returns whether it was the first. */
bool context_fail(Context *context, CUresult error);

/* For Op.borrows: what work in `context` borrows by using memory of that device and owner. */
uint64_t context_borrowing(const Context *context, const Device *device, const Context *owner);

/* Zeroed, and not yet active; NULL if there is no memory. handle_close destroys it. */
Context *context_new(void);
bool context_is_current(const Context *context);

/* The active contexts are kept in a list. */
void context_list(Context *context);
void context_unlist(Context *context);
/* The newest that is older than *id, which becomes its own. The caller releases it. */
Context *context_retain_older(uint64_t *id);
/* NULL unless it is active. */
Context *context_primary(const Device *device);

bool context_flags_are_valid(unsigned flags);
void context_set_default_limits(Context *context);
