#include "tools/prof/command/report.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "tools/prof/command/files.h"
#include "tools/prof/page/page.h"
#include "tools/prof/report/explain.h"
#include "tools/prof/trace/trace.h"

static FILE *open_file(const char *path, Diag *diag)
{
    FILE *file = fopen(path, "we");
    if (!file)
        diag_error(diag, NOWHERE, "cannot write '%s': %s", path, strerror(errno));
    return file;
}

static bool close_file(FILE *file, const char *path, Diag *diag)
{
    bool has_failed = ferror(file);
    has_failed |= (file == stdout || file == stderr ? fflush(file) : fclose(file)) != 0;
    return !has_failed || diag_error(diag, NOWHERE, "cannot write '%s': %s", path, strerror(errno));
}

bool prof_write_file(const char *path, void (*write)(Profile *, FILE *), Profile *profile,
                     Diag *diag)
{
    FILE *file = open_file(path, diag);
    if (!file)
        return false;
    write(profile, file);
    return close_file(file, path, diag);
}

const char *prof_notice(const Profile *profile, bool shows_times)
{
    if (!profile->is_on_cpu)
        return NULL;
    if (!shows_times)
        return "The counts are of what a GPU would do; no GPU was used.";
    if (profile->card)
        return prediction_notice(profile->card, profile->arena);
    return profile->is_counted ? "These are the CPU's times, slowed by counting; no GPU was used."
                               : "These are the CPU's times; no GPU was used.";
}

/* Scripts skip these lines by their number, so in CSV there are as many as nvprof has. */
static void print_opening(Printer *p, const ProfOptions *options, const Profile *profile,
                          bool shows_times)
{
    const char *warning = prof_notice(profile, shows_times);
    const char *rank =
        profile->rank < 0 ? "" : arena_printf(profile->arena, " (MPI rank %d)", profile->rank);
    const char *aside = warning && p->is_csv ? arena_printf(profile->arena, " (%s)", warning) : "";
    if (!options->input) {
        print_message(p, "NVPROF is profiling process %u, command: %s", profile->pid,
                      profile->command);
        print_message(p, "Profiling application: %s%s%s", profile->command, rank, aside);
    }
    if (warning && !p->is_csv)
        print_message(p, "Note: %s", warning);
    if (profile->lost)
        print_message(p, "Warning: The last %" PRIu64 " records were lost for lack of disk space.",
                      profile->lost);
    print_message(p, "Profiling result:%s", options->input ? aside : "");
}

static void print_counts(Printer *p, const ProfOptions *options, const Profile *profile)
{
    MetricList both = options->metrics.count ? options->metrics : options->events;
    if (!profile->is_counted && options->input) {
        fputs("This trace has no counts: make it with --metrics or --analysis-metrics.\n", p->out);
        return;
    }
    if (!profile->kernels.count || !(both.count || options->lines || options->analysis)) {
        fputs("No events/metrics were profiled.\n", p->out);
        return;
    }
    if (options->events.count)
        print_events(p, profile, &options->events);
    if (options->events.count && options->metrics.count)
        putc('\n', p->out);
    if (options->metrics.count)
        print_metrics(p, profile, &options->metrics);
    if (p->is_csv && !options->lines)
        return;
    if (both.count)
        putc('\n', p->out);
    print_lines(p, profile, &both);
}

static void print_tables(Printer *p, const ProfOptions *options, Profile *profile)
{
    bool traces = options->gpu_trace || options->api_trace;
    bool summary =
        options->summary || !(traces || options->wants_counts || options->gpu_summary ||
                              options->api_summary || options->explains || options->baseline);
    bool explains = options->explains || (summary && profile->card && !p->is_csv);
    bool of_device = summary || options->gpu_summary;
    bool of_api = (summary && !options->hides_api) || options->api_summary;
    print_opening(p, options, profile,
                  of_device || of_api || traces || explains || options->baseline);
    if (of_device || of_api) {
        print_summary(p, profile, of_device, of_api);
        print_range_summaries(p, profile, of_device, of_api);
    }
    if (traces && (of_device || of_api))
        putc('\n', p->out);
    if (traces)
        print_trace(p, profile, options->gpu_trace, options->api_trace);
    if (options->wants_counts && (of_device || of_api || traces))
        putc('\n', p->out);
    if (options->wants_counts)
        print_counts(p, options, profile);
    if (explains && profile->card)
        print_explanations(p, profile);
    else if (explains)
        fputs("This profile has no predictions to explain: make it with --emulate.\n", p->out);
}

static void compare(Printer *p, const ProfOptions *options, Profile *profile, Diag *diag)
{
    if (profile->card != options->baseline->card) {
        diag_error(diag, NOWHERE,
                   "the baseline's times are predicted for the card '%s', and these are not",
                   options->baseline->card->name);
        return;
    }
    int grown = print_comparison(p, profile, options->baseline, options->threshold);
    if (grown < 0)
        diag_error(diag, NOWHERE, "the run and the baseline have no kernel in common");
    else if (grown)
        diag_error(diag, NOWHERE, "the predicted time of %d kernel%s has grown by more than %u%%",
                   grown, grown == 1 ? "" : "s", options->threshold);
}

bool prof_report(const ProfOptions *options, Profile *profile, bool is_one_of_several, Diag *diag)
{
    const struct {
        const char *pattern;
        void (*write)(Profile *, FILE *);
    } files[] = {{options->output, trace_write}, {options->page, page_write}};
    Printer p = {stderr, options->csv, options->unit, "========", false};
    if (!options->input)
        snprintf(p.prefix, sizeof p.prefix, "==%u==", profile->pid);
    const char *log = options->log ? options->log : "%2";
    if (strcmp(log, "%1") == 0)
        p.out = stdout;
    else if (strcmp(log, "%2") != 0)
        p.out = open_file(log = file_name_for(log, profile, is_one_of_several), diag) ?: stderr;

    (options->print ?: print_tables)(&p, options, profile);
    if ((profile->baseline = options->baseline))
        compare(&p, options, profile, diag);
    for (size_t i = 0; i < ARRAY_LEN(files); i++) {
        if (!files[i].pattern)
            continue;
        const char *path = file_name_for(files[i].pattern, profile, is_one_of_several);
        if (prof_write_file(path, files[i].write, profile, diag))
            print_message(&p, "Generated result file: %s", path_absolute(profile->arena, path));
    }
    close_file(p.out, log, diag);
    if (profile->activities.error)
        diag_error(diag, NOWHERE, "the report is incomplete: cannot sort it in %s: %s",
                   temporary_folder(), strerror(profile->activities.error));
    return !diag->errors;
}
