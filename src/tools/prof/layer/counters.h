/* Gives running kernels their counters, and turns what those count into costs. */
#pragma once

#include "driver/tool.h"
#include "tools/prof/layer/totals.h"
#include "tools/prof/predict/observe.h"

typedef struct CounterSet CounterSet;

/* Of one launch: a set for each context and code that ran its blocks. A zeroed one is empty. */
typedef struct LaunchCounters {
    _Atomic(CounterSet *) sets;
    Observation *observation; /* if its time is to be predicted */
} LaunchCounters;

/* Before the context runs any blocks, on the thread that will run them. */
void counters_attach(LaunchCounters *counters, CubinContext *context);
CubinService counters_take_pattern;
/* Of the launch that the context is running; NULL if that has no observation. */
Observer *counters_observer(const CubinContext *context);
/* Adds the counts to the totals of the launch's kernel, unless `launch` is NULL, and frees them.
 * Returns what it added. */
LaunchTotals counters_finish(LaunchCounters *counters, const Activity *launch);
