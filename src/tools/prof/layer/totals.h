/* The counts of each kernel and source line, over all launches. They live in the trace buffer. */
#pragma once

#include "tools/prof/model/trace_buffer.h"

/* One launch being added. The totals are locked from its beginning to its end. */
typedef struct LaunchTotals {
    struct KernelTotals *kernel;
    Counts counts;
    const char *file; /* the latest, and its name */
    Name file_name;
} LaunchTotals;

void totals_begin(LaunchTotals *totals, const Activity *launch);
/* `file` and `sample` may be NULL. */
void totals_add(LaunchTotals *totals, const char *file, uint32_t line, CubinEvent event,
                const Count *count, const Sample *sample);
void totals_end(LaunchTotals *totals);
