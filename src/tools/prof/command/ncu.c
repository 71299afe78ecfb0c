/* Nsight Compute's command line. Its figures are always predicted or counted. */
#include <stdlib.h>
#include <string.h>

#include "base/supervise.h"
#include "tools/prof/command/command.h"
#include "tools/prof/command/session.h"
#include "tools/prof/report/explain.h"
#include "tools/prof/report/ncu_tables.h"

/* Each launch keeps its own counts by line, so their number is bounded. */
enum { USUAL_MOST_LAUNCHES = 1000 };

typedef struct NcuOptions {
    ProfOptions prof;
    NcuRequest request;
    bool has_choice, has_count, lists_sections, lists_sets;
    unsigned skip, count;
} NcuOptions;

static bool set_kernel(const OptionUse *use)
{
    NcuOptions *options = use->target;
    Arena *arena = use->diag->text.arena;
    const char *pattern = starts_with(use->value, "regex:")
                              ? use->value + strlen("regex:")
                              : arena_printf(arena, "(^|[^A-Za-z0-9_])%s(<.*>)?$", use->value);
    const char *problem =
        filter_parse(&options->prof.filter, arena,
                     options->prof.kernels = arena_printf(arena, "::%s:", pattern));
    return !problem || diag_error(use->diag, NOWHERE, "--kernel-name: %s", problem);
}

static bool set_count(const OptionUse *use)
{
    ((NcuOptions *)use->target)->has_count = true;
    return option_set_number(use);
}

static bool add_set(const OptionUse *use)
{
    NcuOptions *options = use->target;
    int choice = option_choice(use);
    bool is_basic = choice < 2, is_roofline = strcmp(use->value, "roofline") == 0;
    options->has_choice = true;
    for (NcuSection section = 0; section < NCU_NONE; section++)
        options->request.sections[section] |= is_basic      ? ncu_sections[section].is_basic
                                              : is_roofline ? section <= NCU_ROOFLINE
                                                            : true;
    return choice >= 0;
}

static bool add_section(const OptionUse *use)
{
    NcuOptions *options = use->target;
    options->has_choice = true;
    for (NcuSection section = 0; section < NCU_NONE; section++)
        if (strcmp(use->value, ncu_sections[section].name) == 0)
            return options->request.sections[section] = true;
    diag_warning(use->diag, NOWHERE,
                 "the section '%s' is unavailable; --list-sections names those that Heddle has",
                 use->value);
    return true;
}

static bool add_metrics(const OptionUse *use)
{
    NcuOptions *options = use->target;
    char *rest = arena_strdup(use->diag->text.arena, use->value);
    options->has_choice = true;
    for (const char *name; (name = strsep(&rest, ", "));)
        if (*name && !ncu_request_metric(&options->request, use->diag->text.arena, name))
            diag_warning(use->diag, NOWHERE,
                         "the metric '%s' is unavailable; --query-metrics names those that Heddle "
                         "counts or predicts",
                         name);
    return true;
}

static bool set_paused(const OptionUse *use)
{
    *(bool *)option_field(use) = option_choice(use) % 2 == 1;
    return !use->diag->errors;
}

static bool set_report(const OptionUse *use)
{
    *(const char **)option_field(use) = prof_with_extension(use, ".ncu-rep");
    return true;
}

#define FIELD(setter, name) setter, offsetof(NcuOptions, name)
#define FLAG(name) FIELD(option_set_flag, name)

/* clang-format off */
static const Option rows[] = {
    {"emulate", NULL, "CARD", FIELD(prof_set_card, prof.card), GPU_CARD_NAMES "; else HEDDLE_EMULATE, or h100"},
    {"set", NULL, "basic|default|detailed|full|roofline|source", add_set, 0, "a set of sections"},
    {"section", NULL, "NAME", add_section, 0, "one section; may be repeated"},
    {"metrics", NULL, "NAME,...", add_metrics, 0, "these metrics"},
    {"list-sections", NULL, NULL, FLAG(lists_sections), "list the sections"},
    {"list-sets", NULL, NULL, FLAG(lists_sets), "list the sets"},
    {"query-metrics", NULL, NULL, FLAG(prof.query_metrics), "list the metrics"},
    {"kernel-name", "k", "NAME", set_kernel, 0, "only this kernel; or regex:PATTERN"},
    {"launch-skip", "s", "N", FIELD(option_set_number, skip), "pass over the first N launches that match"},
    {"launch-count", "c", "N", FIELD(set_count, count), "profile at most N launches"},
    {"profile-from-start", NULL, "on|off|yes|no|1|0", FIELD(set_paused, prof.is_paused), "off waits for cudaProfilerStart"},
    {"cache-control", NULL, "none|all", FIELD(prof_set_if_second, prof.has_cold_cache), "all, the default, empties the L2 cache before each kernel"},
    {"page", NULL, "details|raw", FIELD(prof_set_if_second, request.is_raw), "raw gives the metrics' own names"},
    {"print-units", NULL, "auto|base", FIELD(prof_set_if_second, request.has_base_units), "base does not scale values"},
    {"csv", NULL, NULL, FLAG(prof.csv), "the report as CSV"},
    {"log-file", NULL, "FILE", FIELD(option_set_string, prof.log), "the report goes here, not to stdout"},
    {"export", "o", "FILE", FIELD(set_report, prof.output), "write FILE.ncu-rep, which is a trace of Heddle's"},
    {"import", "i", "FILE", FIELD(option_set_string, prof.input), "read such a file; run no program"},
    {"force-overwrite", "f", NULL, FLAG(prof.force), "let -o replace a file that is no trace"},
    {"html", NULL, "FILE", FIELD(option_set_string, prof.page), "write a page: roofline, source and remarks"},
    {"version", "v", NULL, FLAG(prof.version), NULL},
    {"help", "h", NULL, FLAG(prof.help), NULL},
    {"list-metrics", NULL, NULL, FLAG(prof.query_metrics), NULL},
    {"kernel-regex", NULL, "NAME", set_kernel, 0, NULL},
    {"clock-control", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"import-source", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"kernel-name-base", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"print-details", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"print-kernel-base", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"replay-mode", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"target-processes", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"print-fp", NULL, NULL, PROF_NEEDLESS, NULL},
    {"nvtx", NULL, NULL, PROF_NEEDLESS, NULL},
    {"quiet", NULL, NULL, PROF_NEEDLESS, NULL},
    {"devices", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"kernel-id", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"nvtx-include", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"nvtx-exclude", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"print-source", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"print-summary", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"rule", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"sampling-interval", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
};
/* clang-format on */

static const OptionTable table = {.rows = rows, .count = ARRAY_LEN(rows)};

static void print_report(Printer *p, const ProfOptions *prof, Profile *profile)
{
    const NcuOptions *options = (const NcuOptions *)prof;
    snprintf(p->prefix, sizeof p->prefix, "==PROF==");
    if (!profile->card) {
        print_message(p, "This trace has no predictions: make it with ncu, or with --emulate.");
        return;
    }
    print_message(p, "%s", prediction_notice(profile->card, profile->arena));
    if (!profile->kernels.count)
        print_message(p, "No kernels were profiled.");
    if (!options->has_count && profile->kernels.count == USUAL_MOST_LAUNCHES)
        print_message(p, "Only the first %d launches were profiled; -c allows more.",
                      USUAL_MOST_LAUNCHES);
    if (!prof->output)
        ncu_print_report(p, profile, &options->request);
}

static bool answer_question(const NcuOptions *options)
{
    if (options->prof.help) {
        puts("Usage: ncu [OPTION]... PROGRAM [ARGUMENT]...\n"
             "Runs a program on the CPU, and reports what each kernel would do on a "
             "GPU.\n\nOptions:");
        option_print_table(stdout, &table);
    } else if (options->prof.version) {
        puts("ncu: Heddle's kernel profiler\nVersion " HEDDLE_VERSION);
    } else if (options->prof.query_metrics) {
        ncu_print_metric_names(stdout);
    } else if (options->lists_sets) {
        puts("basic     SpeedOfLight, LaunchStats, Occupancy\nroofline  SpeedOfLight, "
             "SpeedOfLight_RooflineChart\ndetailed  all sections\nfull      all sections");
    } else if (options->lists_sections) {
        for (NcuSection section = 0; section < NCU_NONE; section++)
            printf("%-28s %s\n", ncu_sections[section].name, ncu_sections[section].title);
    } else {
        return false;
    }
    return true;
}

int prof_ncu_main(char **words)
{
    static Arena arena;
    static NcuOptions options = {
        .prof = {.print = print_report, .log = "%1", .has_cold_cache = true},
        .count = USUAL_MOST_LAUNCHES};
    Diag diag = {.text.arena = &arena};
    options.prof.program = supervise_parse(&table, words, &options, NULL, &diag);
    if (!diag.errors && answer_question(&options))
        return 0;
    if (!options.prof.card && !diag.errors)
        options.prof.card = prof_card_of_environment(&diag) ?: gpu_find_card("h100");
    for (NcuSection section = 0; !options.has_choice && section < NCU_NONE; section++)
        options.request.sections[section] = ncu_sections[section].is_basic;
    /* One row of units serves all launches. */
    options.request.has_base_units |= options.request.is_raw && options.prof.csv;
    options.prof.launches = arena_printf(&arena, "%u %u", options.skip, options.count);
    return prof_run_session(&options.prof, &diag);
}
