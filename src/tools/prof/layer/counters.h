/* Gives running kernels their meters, and turns what those count into costs. */
#pragma once

#include "driver/tool.h"
#include "tools/prof/model/activity.h"

typedef struct MeterSet MeterSet;

/* Of one launch: a set for each context and code that ran its blocks. A zeroed one is empty. */
typedef struct LaunchMeters {
    _Atomic(MeterSet *) sets;
} LaunchMeters;

/* Before the context runs any blocks, on the thread that will run them. */
void meters_attach(LaunchMeters *meters, CubinContext *context);
CubinService meters_take_pattern;
/* Adds the counts to the totals of the launch's kernel, unless `launch` is NULL, and frees them. */
void meters_finish(LaunchMeters *meters, const Activity *launch);
