/* What stream_submit does with each kind of work. */
#pragma once

#include "driver/cpu/sched/stream.h"

/* Finds what is wrong with the work, and changes nothing. */
typedef CUresult WorkCheck(Context *context, const Work *work);
/* For work that has passed: makes an operation and hands it to stream_push. */
typedef CUresult WorkStart(Stream *stream, const Work *work);

/* Shows the work to the tool, and returns its note. */
void *work_announce(const Stream *stream, const Work *work);
/* The same, and queues its operation. */
Point stream_push(Stream *stream, const Work *work, Op *op);

WorkCheck kernel_check, copy_check, fill_check, host_check, event_work_check, value_check;
WorkStart kernel_start, copy_start, fill_start, host_start, record_start, wait_start, value_start,
    library_start;
