/* The command line of Nsight Systems: `nsys profile`, `nsys stats` and `nsys nvprof`. */
#include <string.h>
#include <unistd.h>

#include "base/supervise.h"
#include "tools/prof/command/command.h"
#include "tools/prof/command/report.h"
#include "tools/prof/command/session.h"
#include "tools/prof/report/nsys_tables.h"

typedef struct NsysOptions {
    ProfOptions prof;
    bool has_stats, has_choice;
    bool reports[NSYS_REPORT_COUNT];
} NsysOptions;

static bool set_truth(const OptionUse *use)
{
    *(bool *)option_field(use) = !use->value || option_choice(use) == 0;
    return !use->diag->errors;
}

static bool set_report_file(const OptionUse *use)
{
    *(const char **)option_field(use) = prof_with_extension(use, ".nsys-rep");
    return true;
}

static bool add_reports(const OptionUse *use)
{
    NsysOptions *options = use->target;
    char *rest = arena_strdup(use->diag->text.arena, use->value);
    options->has_choice = true;
    for (const char *name; (name = strsep(&rest, ","));) {
        NsysReport report = nsys_find_report(name);
        if (report < NSYS_REPORT_COUNT)
            options->reports[report] = true;
        else
            diag_warning(use->diag, NOWHERE, "the report '%s' is unavailable", name);
    }
    return true;
}

static bool check_traces(const OptionUse *use)
{
    char *rest = arena_strdup(use->diag->text.arena, use->value);
    for (const char *name; (name = strsep(&rest, ","));)
        if (strcmp(name, "cuda") != 0 && strcmp(name, "nvtx") != 0 && strcmp(name, "cublas") != 0)
            diag_warning(use->diag, NOWHERE, "a trace of '%s' is unavailable", name);
    return true;
}

#define FIELD(setter, name) setter, offsetof(NsysOptions, name)

/* clang-format off */
static const Option profile_rows[] = {
    {"stats", NULL, "true|false", FIELD(set_truth, has_stats), "print the summaries"},
    {"emulate", NULL, "CARD", FIELD(prof_set_card, prof.card), "predict its times; HEDDLE_EMULATE does the same"},
    {"output", "o", "FILE", FIELD(set_report_file, prof.output), "write FILE.nsys-rep, which is a trace of Heddle's"},
    {"force-overwrite", "f", "true|false", FIELD(set_truth, prof.force), "let it replace a file that is no trace"},
    {"html", NULL, "FILE", FIELD(option_set_string, prof.page), "write a page with the timeline"},
    {"trace", "t", "NAME,...", check_traces, 0, "cuda, cublas and nvtx are always traced"},
    {"capture-range", "c", "none|cudaProfilerApi", FIELD(prof_set_if_second, prof.is_paused), "wait for cudaProfilerStart"},
    {"duration", "d", "SECONDS", FIELD(option_set_number, prof.timeout), "end the program after so long"},
    {"help", "h", NULL, FIELD(option_set_flag, prof.help), NULL},
    {"capture-range-end", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"cuda-graph-trace", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"show-output", "w", "VALUE", PROF_NEEDLESS, NULL},
    {"stop-on-exit", "x", "VALUE", PROF_NEEDLESS, NULL},
    {"backtrace", "b", "VALUE", PROF_UNAVAILABLE, NULL},
    {"cpuctxsw", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"cuda-memory-usage", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"cuda-um-cpu-page-faults", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"cuda-um-gpu-page-faults", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"cudabacktrace", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"delay", "y", "VALUE", PROF_UNAVAILABLE, NULL},
    {"export", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"gpu-metrics-device", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"gpu-metrics-devices", NULL, "VALUE", PROF_UNAVAILABLE, NULL},
    {"sample", "s", "VALUE", PROF_UNAVAILABLE, NULL},
};

#define AS_HELP(id, name, ...) " " name
static const Option stats_rows[] = {
    {"report", "r", "NAME,...", add_reports, 0, "some of:" NSYS_REPORTS(AS_HELP)},
    {"format", "f", "column|csv|table", FIELD(prof_set_if_second, prof.csv), "the form of the tables"},
    {"help", "h", NULL, FIELD(option_set_flag, prof.help), NULL},
    {"force-export", NULL, "VALUE", PROF_NEEDLESS, NULL},
    {"quiet", "q", NULL, PROF_NEEDLESS, NULL},
};
/* clang-format on */

static const OptionTable profile_table = {.rows = profile_rows, .count = ARRAY_LEN(profile_rows)},
                         stats_table = {.rows = stats_rows, .count = ARRAY_LEN(stats_rows)};

static void print_reports(Printer *p, const ProfOptions *prof, Profile *profile)
{
    const NsysOptions *options = (const NsysOptions *)prof;
    const char *notice = prof_notice(profile, true);
    snprintf(p->prefix, sizeof p->prefix, "nsys:");
    if (notice)
        print_message(p, "%s", notice);
    for (NsysReport report = 0; options->has_stats && report < NSYS_REPORT_COUNT; report++)
        if (options->has_choice ? options->reports[report]
                                : report != NSYS_RANGES || profile->totals[ACTIVITY_RANGE])
            nsys_print_report(p, profile, report);
    if (options->has_stats)
        putc('\n', p->out);
}

static void print_usage(FILE *out)
{
    fputs("Usage: nsys profile [OPTION]... PROGRAM [ARGUMENT]...\n", out);
    option_print_table(out, &profile_table);
    fputs("Usage: nsys stats [OPTION]... FILE.nsys-rep\n", out);
    option_print_table(out, &stats_table);
    fputs("Usage: nsys nvprof [OPTION]... PROGRAM [ARGUMENT]...\n", out);
}

static const char *unused_report_name(Arena *arena)
{
    for (unsigned number = 1;; number++) {
        const char *name = arena_printf(arena, "report%u.nsys-rep", number);
        if (access(name, F_OK) != 0)
            return name;
    }
}

static void parse_profile(NsysOptions *options, char **words, Diag *diag)
{
    options->prof.program = supervise_parse(&profile_table, words, options, NULL, diag);
    options->prof.card = options->prof.card ?: prof_card_of_environment(diag);
    options->prof.output = options->prof.output ?: unused_report_name(diag->text.arena);
}

/* Options may follow the file's name. */
static void parse_stats(NsysOptions *options, char **words, Diag *diag)
{
    options->has_stats = true;
    words = supervise_parse(&stats_table, words, options, NULL, diag);
    options->prof.input = *words;
    options->prof.program =
        *words ? supervise_parse(&stats_table, words + 1, options, NULL, diag) : words;
}

int prof_nsys_main(char **words)
{
    static Arena arena;
    static NsysOptions options = {.prof = {.print = print_reports, .log = "%1"}};
    Diag diag = {.text.arena = &arena};
    const char *command = *words ? *words : "";
    if (strcmp(command, "nvprof") == 0)
        return prof_main(words + 1);
    if (strcmp(command, "--version") == 0 || strcmp(command, "-v") == 0)
        return puts("nsys: Heddle's system profiler, version " HEDDLE_VERSION) < 0;
    if (strcmp(command, "profile") == 0)
        parse_profile(&options, words + 1, &diag);
    else if (strcmp(command, "stats") == 0)
        parse_stats(&options, words + 1, &diag);
    else if (strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0)
        options.prof.help = true;
    else
        diag_error(
            &diag, NOWHERE,
            "'nsys %s' is unavailable; Heddle has 'nsys profile', 'nsys stats' and 'nsys nvprof'",
            command);
    if (!options.prof.help)
        return prof_run_session(&options.prof, &diag);
    print_usage(stdout);
    return 0;
}
