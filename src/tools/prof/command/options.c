#include "tools/prof/command/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/supervise.h"

typedef enum Action {
    SET,
    STORE,
    METRICS,
    EVENTS,
    KERNELS,
    UNIT,
    TIMEOUT,
    FROM_START,
    API_TRACE,
    LINES,
    NEEDLESS,    /* asks for what happens anyway, or tunes NVIDIA's own machinery */
    UNAVAILABLE, /* asks for a table that we cannot fill */
} Action;

typedef struct Option {
    const char *name;
    char letter;
    const char *value; /* NULL for a flag */
    Action action;
    size_t field;
    const char *help; /* NULL leaves it out of the usage */
} Option;

#define FIELD(name) offsetof(ProfOptions, name)

static const Option table[] = {
    {"print-summary", 's', NULL, SET, FIELD(summary), "time by name (the default)"},
    {"print-gpu-summary", 0, NULL, SET, FIELD(gpu_summary), "only its kernels and copies"},
    {"print-api-summary", 0, NULL, SET, FIELD(api_summary), "only its API calls"},
    {"print-gpu-trace", 0, NULL, SET, FIELD(gpu_trace), "each kernel and copy, in order"},
    {"print-api-trace", 0, NULL, SET, FIELD(api_trace), "each API call and NVTX range, in order"},
    {"metrics", 'm', "NAME,...", METRICS, 0, "count these, or 'all', by kernel and line"},
    {"events", 'e', "NAME,...", EVENTS, 0, "the same, in nvprof's table of events"},
    {"analysis-metrics", 0, NULL, SET, FIELD(analysis), "count everything, for -o"},
    {"print-lines", 0, NULL, SET, FIELD(lines), "counts by source line, with --csv too"},
    {"query-metrics", 0, NULL, SET, FIELD(query_metrics), "list the metrics"},
    {"query-events", 0, NULL, SET, FIELD(query_events), "list the events"},
    {"kernels", 0, "PATTERN", KERNELS, 0, "only these: NAME or CONTEXT:STREAM:NAME:INVOCATION"},
    {"profile-from-start", 0, "on|off", FROM_START, 0, "off waits for cudaProfilerStart"},
    {"profile-api-trace", 0, "all|none", API_TRACE, 0, "none leaves API calls out of the summary"},
    {"timeout", 't', "SECONDS", TIMEOUT, 0, "end the program after so long"},
    {"csv", 0, NULL, SET, FIELD(csv), "tables as CSV"},
    {"normalized-time-unit", 'u', "UNIT", UNIT, 0, "s, ms, us, ns or auto"},
    {"log-file", 0, "FILE", STORE, FIELD(log), "tables go here, not to stderr; %1 is stdout"},
    {"export-profile", 'o', "FILE", STORE, FIELD(output), "write a trace, which Perfetto opens"},
    {"import-profile", 'i', "FILE", STORE, FIELD(input), "read a trace; run no program"},
    {"html", 0, "FILE", STORE, FIELD(page), "write a page: timeline, source and remarks"},
    {"force-overwrite", 'f', NULL, SET, FIELD(force), "let -o replace a file that is no trace"},
    {"version", 'V', NULL, SET, FIELD(version), NULL},
    {"help", 'h', NULL, SET, FIELD(help), NULL},
    {"output-profile", 0, "FILE", STORE, FIELD(output), NULL},
    {"source-level-analysis", 'a', "", LINES, 0, NULL},
    {"print-summary-per-gpu", 0, NULL, SET, FIELD(gpu_summary), NULL},
    {"profile-child-processes", 0, NULL, NEEDLESS, 0, NULL},
    {"quiet", 0, NULL, NEEDLESS, 0, NULL},
    {"aggregate-mode", 0, "", NEEDLESS, 0, NULL},
    {"concurrent-kernels", 0, "", NEEDLESS, 0, NULL},
    {"demangling", 0, "", NEEDLESS, 0, NULL},
    {"device-buffer-size", 0, "", NEEDLESS, 0, NULL},
    {"device-cdp-buffer-size", 0, "", NEEDLESS, 0, NULL},
    {"profiling-semaphore-pool-size", 0, "", NEEDLESS, 0, NULL},
    {"replay-mode", 0, "", NEEDLESS, 0, NULL},
    {"annotate-mpi", 0, "", UNAVAILABLE, 0, NULL},
    {"context-name", 0, "", UNAVAILABLE, 0, NULL},
    {"cpu-profiling", 0, "", UNAVAILABLE, 0, NULL},
    {"cpu-thread-tracing", 0, "", UNAVAILABLE, 0, NULL},
    {"dependency-analysis", 0, NULL, UNAVAILABLE, 0, NULL},
    {"devices", 0, "", UNAVAILABLE, 0, NULL},
    {"openacc-profiling", 0, "", UNAVAILABLE, 0, NULL},
    {"openmp-profiling", 0, "", UNAVAILABLE, 0, NULL},
    {"process-name", 0, "", UNAVAILABLE, 0, NULL},
    {"system-profiling", 0, "", UNAVAILABLE, 0, NULL},
    {"trace", 0, "", UNAVAILABLE, 0, NULL},
    {"track-memory-allocations", 0, "", UNAVAILABLE, 0, NULL},
    {"unified-memory-profiling", 0, "", UNAVAILABLE, 0, NULL},
};

void prof_print_usage(FILE *out)
{
    fputs("Usage: heddle prof [OPTION]... PROGRAM [ARGUMENT]...\n"
          "       heddle prof [OPTION]... [CC OPTION]... FILE.cu... [-- ARGUMENT...]\n"
          "       heddle prof [OPTION]... -i TRACE\n"
          "Runs a program and reports where its time went, with nvprof's options and tables.\n"
          "Metrics are counted on the CPU, and are what a GPU would do.\n\nOptions:\n",
          out);
    for (const Option *option = table; option->help; option++) {
        int length = fprintf(out, option->letter ? "  -%c, " : "      ", option->letter);
        length += fprintf(out, "--%s %s", option->name, option->value ? option->value : "");
        fprintf(out, "%*s%s\n", 36 - length, "", option->help);
    }
    fputs("\nIn a file's name, %p is the process id, %h the host and %q{NAME} a variable.\n\n"
          "Examples:\n"
          "  heddle prof ./app\n"
          "  heddle prof --metrics gld_efficiency,gst_efficiency transpose.cu\n"
          "  heddle prof --html profile.html ./app\n",
          out);
}

static void choose(MetricList *list, MetricId id)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->ids[i] == id)
            return;
    list->ids[list->count++] = id;
}

bool prof_choose_metrics(MetricList *list, const char *names, bool as_events, Diag *diag)
{
    const char *noun = as_events ? "event" : "metric";
    char *rest = arena_strdup(diag->text.arena, names);
    for (const char *name; (name = strsep(&rest, ", "));) {
        MetricId id = metric_find(name);
        if (strcmp(name, "all") == 0) {
            for (id = 0; id < METRIC_COUNT; id++)
                if (!as_events || metrics[id].unit == UNIT_COUNT)
                    choose(list, id);
        } else if (id < METRIC_COUNT) {
            choose(list, id);
        } else if (metric_needs_hardware(name)) {
            diag_warning(diag, NOWHERE,
                         "the %s '%s' is left out: only a GPU's hardware counters can measure it",
                         noun, name);
        } else if (*name) {
            diag_error(diag, NOWHERE, "there is no %s '%s'", noun, name);
            diag_help(diag, NOWHERE, "--query-%ss lists them", noun);
            return false;
        }
    }
    return true;
}

static bool refuse_value(Diag *diag, const Option *option, const char *value, const char *wanted)
{
    return diag_error(diag, NOWHERE, "--%s takes %s, not '%s'", option->name, wanted, value);
}

static bool is(const char *value, const char *word)
{
    return strcmp(value, word) == 0;
}

static bool apply(ProfOptions *options, const Option *option, const char *value, Diag *diag)
{
    char *field = (char *)options + option->field, *end;
    const char *problem;
    switch (option->action) {
    case SET: *(bool *)field = true; return true;
    case STORE:
        *(const char **)field = value;
        return *value || refuse_value(diag, option, value, "a file's name");
    case METRICS:
    case EVENTS:
        options->wants_counts = true;
        return prof_choose_metrics(option->action == EVENTS ? &options->events : &options->metrics,
                                   value, option->action == EVENTS, diag);
    case KERNELS:
        options->kernels = value;
        problem = filter_parse(&options->filter, diag->text.arena, value);
        return !problem || diag_error(diag, NOWHERE, "--kernels: %s", problem);
    case UNIT:
        options->unit = time_unit_find(value);
        return options->unit || is(value, "auto") || is(value, "col") ||
               refuse_value(diag, option, value, option->help);
    case TIMEOUT:
        options->timeout = (unsigned)min_u64(strtoull(value, &end, 10), INT32_MAX);
        return (*value >= '0' && *value <= '9' && !*end) ||
               refuse_value(diag, option, value, "a whole number of seconds");
    case FROM_START:
        options->is_paused = is(value, "off");
        return options->is_paused || is(value, "on") ||
               refuse_value(diag, option, value, "on or off");
    case API_TRACE:
        options->hides_api = is(value, "none");
        return options->hides_api || is(value, "all") || is(value, "runtime") ||
               is(value, "driver") || refuse_value(diag, option, value, "all or none");
    case LINES: options->lines = true; return true;
    case UNAVAILABLE:
        if (!is(value, "off"))
            diag_warning(diag, NOWHERE, "--%s is not supported, and is ignored", option->name);
        return true;
    case NEEDLESS: return true;
    }
    return true;
}

static const Option *find_option(const char *word, size_t length)
{
    for (const Option *option = table; option < table + ARRAY_LEN(table); option++)
        if (word[1] == '-' ? strlen(option->name) == length - 2 &&
                                 strncmp(word + 2, option->name, length - 2) == 0
                           : length == 2 && word[1] == option->letter)
            return option;
    return NULL;
}

static bool builds_source(char *const *words)
{
    for (; *words && !is(*words, "--"); words++)
        if (ends_with(*words, ".cu"))
            return true;
    return false;
}

/* Takes the option at **words, if it is one. */
static bool take_option(ProfOptions *options, char ***words, Diag *diag)
{
    const char *word = **words;
    size_t length = strcspn(word, "=");
    const Option *option = word[0] == '-' && word[1] ? find_option(word, length) : NULL;
    if (!option)
        return false;
    (*words)++;
    const char *value = word[length] ? word + length + 1 : NULL;
    if (option->value && !value && **words)
        value = *(*words)++;
    if (!option->value && value)
        diag_error(diag, NOWHERE, "--%s takes no value", option->name);
    else if (option->value && !value)
        diag_error(diag, NOWHERE, "%s needs a value", word);
    else
        apply(options, option, value ? value : "", diag);
    return true;
}

bool prof_parse(ProfOptions *options, char **words, Diag *diag)
{
    *options = (ProfOptions){0};
    while (*words && take_option(options, &words, diag))
        continue;
    if (*words && is(*words, "--")) {
        words++;
    } else if (*words && **words == '-' && (words[0][1] == '-' || !builds_source(words))) {
        diag_error(diag, NOWHERE, "unknown option '%s'", *words);
        diag_help(diag, NOWHERE, "'heddle prof --help' lists the options");
        return false;
    }

    /* After a source file they may stand among the compiler's, which keeps most single letters. */
    bool builds = *words && supervise_builds(words);
    char **kept = options->program = words;
    while (*words) {
        builds &= !is(*words, "--");
        bool may_be_ours = starts_with(*words, "--") || is(*words, "-o") ||
                           (is(*words, "-m") && words[1] && !is(words[1], "64"));
        if (!builds || !may_be_ours || !take_option(options, &words, diag))
            *kept++ = *words++;
    }
    *kept = NULL;
    options->wants_counts |= options->analysis || options->lines;
    return !diag->errors;
}
