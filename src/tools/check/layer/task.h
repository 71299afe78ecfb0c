/* A piece of work in a stream, and the objects that it touches. */
#pragma once

#include "tools/check/layer/footprint.h"
#include "tools/check/layer/history.h"
#include "tools/check/layer/object.h"

typedef struct Launch Launch;
typedef struct Movement Movement;

/* What one task does to one object. */
typedef struct Use {
    Object *object;
    Footprint footprints[TOUCH_KINDS];
    History history;
    atomic_bool has_history; /* a launch needs none of an object that it only reads */
    atomic_bool has_flags;   /* it was accessed as a flag is */
    atomic_bool is_source;   /* of an asynchronous copy, and has a history */
    struct Use *next;
} Use;

typedef struct Task {
    WorkKind kind;
    const char *name; /* of the kernel, or of the call */
    const CallStack *stack;
    const LineMap *lines; /* a kernel's */
    uint64_t order;
    bool has_footprints;
    bool is_staged; /* a cudaMemcpy that may return before its bytes land */
    bool signals;   /* a kernel that may hand data over while it runs */
    Launch *launch;
    Movement *movement;
    struct Task *next_running; /* watchdog.c's */

    Lock lock;
    Arena arena;
    Map uses_by_object;
    Use *uses;

    /* timeline.c's own. */
    uint64_t stream, tick; /* the host's accesses have a stream of their own */
    const char *stream_name;
    Clock *clock;
    bool is_adrift;      /* it may have been ordered in a way that cannot be followed */
    uint64_t settled_at; /* the order from which all work is known to follow it; or 0 */
    struct Task *previous, *next;
} Task;

Task *task_new(WorkKind kind, const char *name, const CallStack *stack);
void task_free(Task *task);

/* Any thread may ask. The use lasts as long as the task. */
Use *task_use(Task *task, Object *object);
/* NULL if there is none. Needs the task to have ended. */
const Use *task_find_use(const Task *task, const Object *object);
/* For work other than a kernel. */
void task_touch(Task *task, Object *object, Touch touch, uint64_t offset, uint64_t size);
