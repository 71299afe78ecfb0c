/* Times work on a GPU by the GPU's own clock, between two of the driver's events. */
#pragma once

#include "driver/table.h"
#include "tools/prof/model/activity.h"

typedef struct Timing Timing;

/* `table` is the one beneath the profiler. */
void stopwatch_prepare(const DriverTable *table);

/* Fills in the device, context and stream. False if work in this stream is not to be timed: the
 * profiler is stopped, the stream is capturing, or the call is bound to fail. */
bool stopwatch_locate(Activity *activity, CUstream stream);

/* Around the call that queues the work. A NULL Timing times nothing. */
Timing *stopwatch_start(const Activity *activity, CUstream stream);
CUresult stopwatch_stop(Timing *timing, CUresult result);

/* Records whatever has finished. */
void stopwatch_collect(void);
/* Before a context ends. */
void stopwatch_leave_context(CUcontext context);
void stopwatch_leave_device(CUdevice device);
