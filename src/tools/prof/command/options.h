/* nvprof's command line. */
#pragma once

#include "base/options.h"
#include "tools/prof/model/filter.h"
#include "tools/prof/report/tables.h"

typedef struct ProfOptions ProfOptions;
struct ProfOptions {
    /* Prints the tables, if they are not nvprof's. */
    void (*print)(Printer *p, const ProfOptions *options, Profile *profile);
    bool help, version, query_metrics, query_events;
    bool gpu_summary, api_summary, gpu_trace, api_trace, summary, lines, explains;
    bool csv, force, analysis, is_paused, hides_api;
    const char *output, *input, *page, *log, *kernels;
    const TimeUnit *unit;
    unsigned timeout;
    bool wants_counts; /* even if none of those named can be had */
    MetricList metrics, events;
    Filter filter;
    const GpuCard *card; /* whose times to predict; or NULL */
    bool has_cold_cache;
    const char *launches; /* see PROF_ENV_LAUNCHES */
    const char *baseline_path;
    Profile *baseline;
    unsigned threshold; /* percent */
    char **program;     /* ends in NULL; may be empty */
};

bool prof_parse(ProfOptions *options, char **words, Diag *diag);
void prof_print_usage(FILE *out);

/* For the tables of options. */
bool prof_set_card(const OptionUse *use);
bool prof_set_if_second(const OptionUse *use); /* a bool: whether the value is the second choice */
bool prof_warn_unavailable(const OptionUse *use);
const char *prof_with_extension(const OptionUse *use, const char *extension);
/* Asks for what happens anyway, or tunes NVIDIA's own machinery. */
#define PROF_NEEDLESS NULL, 0
/* Asks for a table that we cannot fill. */
#define PROF_UNAVAILABLE prof_warn_unavailable, 0

/* What HEDDLE_EMULATE names; NULL if it is not set, or after an error. */
const GpuCard *prof_card_of_environment(Diag *diag);

/* Adds those of a list with commas. Names that only hardware could measure get a warning. */
bool prof_choose_metrics(MetricList *list, const char *names, bool as_events, Diag *diag);
