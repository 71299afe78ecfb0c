/* Stream capture. Each refusal invalidates the captures that caused it. */
#pragma once

#include "driver/cpu/sched/stream.h"

/* For stream_submit, before anything else. If true, the work is dealt with, and *status is the
 * answer. */
bool capture_takes(Stream *stream, const Work *work, CUresult *status);

/* For a call on a stream that a graph cannot hold. */
CUresult capture_refuse_stream(Stream *stream);
/* For a call that asks after an event. */
CUresult capture_refuse_event(const Event *event);
/* For a call that waits for the whole context. */
CUresult capture_refuse_context(const Context *context);
/* For a call that the capture modes govern. */
CUresult capture_refuse_unsafe(void);
