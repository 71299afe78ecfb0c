/* nvprof's command line. */
#pragma once

#include "base/diag.h"
#include "tools/prof/model/filter.h"
#include "tools/prof/report/tables.h"

typedef struct ProfOptions {
    bool help, version, query_metrics, query_events;
    bool gpu_summary, api_summary, gpu_trace, api_trace, summary, lines;
    bool csv, force, analysis, is_paused, hides_api;
    const char *output, *input, *page, *log, *kernels;
    const TimeUnit *unit;
    unsigned timeout;
    bool wants_counts; /* even if none of those named can be had */
    MetricList metrics, events;
    Filter filter;
    char **program; /* ends in NULL; may be empty */
} ProfOptions;

bool prof_parse(ProfOptions *options, char **words, Diag *diag);
void prof_print_usage(FILE *out);

/* Adds those of a list with commas. Names that only hardware could measure get a warning. */
bool prof_choose_metrics(MetricList *list, const char *names, bool as_events, Diag *diag);
