/* The profiler's place on the driver table. */
#include <stdlib.h>
#include <string.h>

#include "tools/prof/layer/calls.h"
#include "tools/prof/layer/devices.h"
#include "tools/prof/layer/forecast.h"
#include "tools/prof/layer/recorder.h"
#include "tools/prof/layer/work.h"

/* The first runtime call is what loads the driver, so it must be watched from before then. */
__attribute__((constructor)) static void watch_from_start(void)
{
    if (recorder_is_wanted())
        calls_watch_runtime();
}

bool prof_needs_cpu(void)
{
    const char *count = getenv(PROF_ENV_COUNT);
    return recorder_is_wanted() && count && strcmp(count, "always") == 0;
}

void prof_wrap(DriverTable *table)
{
    if (!recorder_is_wanted())
        return;
    work_prepare(table);
    if (table->kind == DRIVER_CPU)
        watch_cpu(getenv(PROF_ENV_COUNT) != NULL);
    else if (table->kind == DRIVER_NVIDIA)
        watch_gpu(table);
    if (table->kind == DRIVER_CPU && forecast_card())
        forecast_wrap(table);
    calls_watch_driver(table);
}
