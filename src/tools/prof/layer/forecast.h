/* With --emulate, every record gets a predicted time in place of the CPU's.
 *
 * A kernel's time is known only once it has run, and all that the program does afterwards depends
 * on it. So each step of the program waits in one queue, in the order of issue, and is timed and
 * recorded when it reaches the front. The host's own computing takes no time. */
#pragma once

#include "driver/tool.h"
#include "gpu/card.h"
#include "tools/prof/model/trace_buffer.h"
#include "tools/prof/predict/observe.h"

/* The card that `heddle prof` named; NULL if times are to be measured. */
const GpuCard *forecast_card(void);
/* Watches the calls that wait, and answers cuEventElapsedTime. */
void forecast_wrap(DriverTable *table);

typedef struct Step Step;

/* For all that enters a stream. Work that runs has a step, which must be finished; else NULL. */
Step *forecast_submit(const ToolStream *stream, const Work *work);

typedef struct Finish {
    Activity activity;
    bool has_run, is_recorded;
    Observation *observation; /* of a kernel; the step takes it over */
    uint32_t kernel;          /* the number of its totals; UINT32_MAX if it has none */
    double single_flops, double_flops, half_flops;
} Finish;

void forecast_finish(Step *step, const Finish *finish);

/* A call has returned, or a mark has been made. NULL for a call that is not recorded. */
void forecast_host_activity(const Activity *activity);
void forecast_range(const RangeRecord *range);
