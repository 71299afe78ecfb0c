#include "tools/prof/command/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/supervise.h"

enum { USUAL_THRESHOLD = 5 };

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

static bool is(const char *value, const char *word)
{
    return value && strcmp(value, word) == 0;
}

static bool set_file(const OptionUse *use)
{
    return *use->value ? option_set_string(use) : option_refuse_value(use, "a file's name");
}

static bool add_metrics(const OptionUse *use)
{
    ProfOptions *options = use->target;
    MetricList *list = option_field(use);
    options->wants_counts = true;
    return prof_choose_metrics(list, use->value, list == &options->events, use->diag);
}

static bool set_kernels(const OptionUse *use)
{
    ProfOptions *options = use->target;
    const char *problem = filter_parse(&options->filter, use->diag->text.arena, use->value);
    return problem ? diag_error(use->diag, NOWHERE, "--kernels: %s", problem)
                   : option_set_string(use);
}

static bool set_unit(const OptionUse *use)
{
    ProfOptions *options = use->target;
    options->unit = time_unit_find(use->value);
    return options->unit || is(use->value, "auto") || is(use->value, "col") ||
           option_refuse_value(use, use->option->help);
}

bool prof_set_card(const OptionUse *use)
{
    const GpuCard *card = *(const GpuCard **)option_field(use) = gpu_find_card(use->value);
    return card || option_refuse_value(use, GPU_CARD_NAMES);
}

const GpuCard *prof_card_of_environment(Diag *diag)
{
    const char *name = getenv("HEDDLE_EMULATE");
    const GpuCard *card = name ? gpu_find_card(name) : NULL;
    if (name && *name && !card)
        diag_error(diag, NOWHERE, "HEDDLE_EMULATE is '%s'; set it to " GPU_CARD_NAMES, name);
    return card;
}

bool prof_set_if_second(const OptionUse *use)
{
    int choice = option_choice(use);
    *(bool *)option_field(use) = choice == 1;
    return choice >= 0;
}

const char *prof_with_extension(const OptionUse *use, const char *extension)
{
    return ends_with(use->value, extension)
               ? use->value
               : arena_printf(use->diag->text.arena, "%s%s", use->value, extension);
}

bool prof_warn_unavailable(const OptionUse *use)
{
    if (!is(use->value, "off") && !is(use->value, "none") && !is(use->value, "false"))
        diag_warning(use->diag, NOWHERE, "--%s is not supported, and is ignored",
                     use->option->long_name);
    return true;
}

#define FIELD(setter, name) setter, offsetof(ProfOptions, name)
#define FLAG(name) FIELD(option_set_flag, name)

/* clang-format off */
static const Option rows[] = {
    {"print-summary", "s", NULL, FLAG(summary), "time by name (the default)"},
    {"print-gpu-summary", NULL, NULL, FLAG(gpu_summary), "only its kernels and copies"},
    {"print-api-summary", NULL, NULL, FLAG(api_summary), "only its API calls"},
    {"print-gpu-trace", NULL, NULL, FLAG(gpu_trace), "each kernel and copy, in order"},
    {"print-api-trace", NULL, NULL, FLAG(api_trace), "each API call and NVTX range, in order"},
    {"emulate", NULL, "CARD", FIELD(prof_set_card, card), "predict the times of " GPU_CARD_NAMES},
    {"explain", NULL, NULL, FLAG(explains), "what limits each kernel on that card; part of the summary, except in CSV"},
    {"baseline", NULL, "TRACE", FIELD(set_file, baseline_path), "fail if a kernel's predicted time has grown since that trace"},
    {"threshold", NULL, "PERCENT", FIELD(option_set_number, threshold), "the growth that is allowed; 5 by default"},
    {"metrics", "m", "NAME,...", FIELD(add_metrics, metrics), "count these, or 'all', by kernel and line"},
    {"events", "e", "NAME,...", FIELD(add_metrics, events), "the same, in nvprof's table of events"},
    {"analysis-metrics", NULL, NULL, FLAG(analysis), "count everything, for -o"},
    {"print-lines", NULL, NULL, FLAG(lines), "counts by source line, with --csv too"},
    {"query-metrics", NULL, NULL, FLAG(query_metrics), "list the metrics"},
    {"query-events", NULL, NULL, FLAG(query_events), "list the events"},
    {"kernels", NULL, "PATTERN", FIELD(set_kernels, kernels), "only these: NAME or CONTEXT:STREAM:NAME:INVOCATION"},
    {"profile-from-start", NULL, "on|off", FIELD(prof_set_if_second, is_paused), "off waits for cudaProfilerStart"},
    {"profile-api-trace", NULL, "all|none|runtime|driver", FIELD(prof_set_if_second, hides_api), "none leaves API calls out of the summary"},
    {"timeout", "t", "SECONDS", FIELD(option_set_number, timeout), "end the program after so long"},
    {"csv", NULL, NULL, FLAG(csv), "tables as CSV"},
    {"normalized-time-unit", "u", "UNIT", FIELD(set_unit, unit), "s, ms, us, ns or auto"},
    {"log-file", NULL, "FILE", FIELD(set_file, log), "tables go here, not to stderr; %1 is stdout"},
    {"export-profile", "o", "FILE", FIELD(set_file, output), "write a trace, which Perfetto opens"},
    {"import-profile", "i", "FILE", FIELD(set_file, input), "read a trace; run no program"},
    {"html", NULL, "FILE", FIELD(set_file, page), "write a page: timeline, source and remarks"},
    {"force-overwrite", "f", NULL, FLAG(force), "let -o replace a file that is no trace"},
    {"version", "V", NULL, FLAG(version), NULL},
    {"help", "h", NULL, FLAG(help), NULL},
    {"output-profile", NULL, "FILE", FIELD(set_file, output), NULL},
    {"source-level-analysis", "a", "VALUE", FLAG(lines), NULL},
    {"print-summary-per-gpu", NULL, NULL, FLAG(gpu_summary), NULL},
    {"profile-child-processes", NULL, NULL, PROF_NEEDLESS, NULL},
    {"quiet", NULL, NULL, PROF_NEEDLESS, NULL},
    {"aggregate-mode", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"concurrent-kernels", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"demangling", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"device-buffer-size", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"device-cdp-buffer-size", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"profiling-semaphore-pool-size", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"replay-mode", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"annotate-mpi", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"context-name", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"cpu-profiling", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"cpu-thread-tracing", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"dependency-analysis", NULL, NULL, PROF_UNAVAILABLE, NULL},
    {"devices", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"openacc-profiling", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"openmp-profiling", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"process-name", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"system-profiling", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"trace", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"track-memory-allocations", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"unified-memory-profiling", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
};
/* clang-format on */

static const OptionTable table = {.rows = rows, .count = ARRAY_LEN(rows)};

void prof_print_usage(FILE *out)
{
    fputs("Usage: heddle prof [OPTION]... PROGRAM [ARGUMENT]...\n"
          "       heddle prof [OPTION]... [CC OPTION]... FILE.cu... [-- ARGUMENT...]\n"
          "       heddle prof [OPTION]... -i TRACE\n"
          "Runs a program and reports where its time went, with nvprof's options and tables.\n"
          "Metrics are counted on the CPU, and are what a GPU would do.\n\nOptions:\n",
          out);
    option_print_table(out, &table);
    fputs("\nIn a file's name, %p is the process id, %h the host and %q{NAME} a variable.\n\n"
          "Examples:\n"
          "  heddle prof ./app\n"
          "  heddle prof --metrics gld_efficiency,gst_efficiency transpose.cu\n"
          "  heddle prof --emulate h100 ./app\n"
          "  heddle prof --html profile.html ./app\n",
          out);
}

/* The compiler keeps the single letters, but for -o and -m NAME. */
static bool is_compilers(char *const *words)
{
    bool names_metrics = is(words[0], "-m") && words[1] && !is(words[1], "64");
    return !starts_with(words[0], "--") && !is(words[0], "-o") && !names_metrics;
}

bool prof_parse(ProfOptions *options, char **words, Diag *diag)
{
    *options = (ProfOptions){.threshold = USUAL_THRESHOLD};
    options->program = supervise_parse(&table, words, options, is_compilers, diag);
    options->wants_counts |= options->analysis || options->lines;
    return !diag->errors;
}
