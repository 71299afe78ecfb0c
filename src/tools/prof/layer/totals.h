/* The counts of each kernel and source line, over all launches. They live in the trace buffer. */
#pragma once

#include "tools/prof/model/trace_buffer.h"

/* One launch being added. The totals are locked from its beginning to its end. */
typedef struct LaunchTotals {
    struct KernelTotals *kernel;
    uint32_t number; /* of the kernel */
    Counts counts;
    const char *file; /* the latest, and its name */
    Name file_name;
} LaunchTotals;

void totals_begin(LaunchTotals *totals, const Activity *launch);
/* `file` and `sample` may be NULL. */
void totals_add(LaunchTotals *totals, const char *file, uint32_t line, CubinEvent event,
                const Count *count, const Sample *sample);
void totals_end(LaunchTotals *totals);

/* Keeps the prediction if it is the kernel's longest. */
void totals_predict(uint32_t kernel, const Prediction *prediction);
