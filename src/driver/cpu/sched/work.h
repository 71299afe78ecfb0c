/* What stream_submit does with each kind of work. */
#pragma once

#include "driver/cpu/sched/stream.h"
#include "driver/tool.h"

/* Finds what is wrong with the work, and changes nothing. */
typedef CUresult WorkCheck(Context *context, const Work *work);
/* For work that has passed: makes an operation and hands it to stream_push. */
typedef CUresult WorkStart(Stream *stream, const Work *work);

typedef struct WorkClass {
    WorkCheck *check; /* may be NULL */
    WorkStart *start;
} WorkClass;

/* The parts of the driver that are built on streams. cuInit fills it in. */
typedef struct WorkHandlers {
    const WorkClass *classes; /* by WorkKind */
    /* True, with a status, if a capture has taken the work. */
    bool (*intercept)(Stream *stream, const Work *work, CUresult *status);
    void (*after_wait)(void);
} WorkHandlers;

extern WorkHandlers work_handlers;

ToolStream stream_describe(const Stream *stream);
/* Shows the work to the tool, and returns its note. */
void *work_announce(const Stream *stream, const Work *work);
/* The same, and queues its operation. */
Point stream_push(Stream *stream, const Work *work, Op *op);

WorkCheck host_check, event_work_check;
WorkStart host_start, record_start, wait_start;
