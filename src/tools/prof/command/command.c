#include "tools/prof/command/command.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os/process.h"
#include "tools/prof/command/files.h"
#include "tools/prof/command/launch.h"
#include "tools/prof/command/report.h"
#include "tools/prof/command/session.h"
#include "tools/prof/page/page.h"
#include "tools/prof/trace/trace.h"
#include "tools/prof/trace/trace_buffer_read.h"

enum { STATUS_USAGE = 2 };

static int finish(Diag *diag, int status)
{
    diag_flush(diag);
    return status ? status : diag->errors > 0;
}

static bool load_trace(Profile *profile, const char *path, Diag *diag)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return diag_error(diag, NOWHERE, "cannot read '%s': %s", path, strerror(errno));
    bool is_read = trace_read(profile, file, path, diag);
    fclose(file);
    return is_read;
}

typedef struct Sieve {
    const Filter *filter;
    const Profile *profile;
    uint64_t *launches; /* of each name */
    bool *is_chosen;
    Activities kept;
} Sieve;

static void keep_if_chosen(void *state, const Activity *a)
{
    Sieve *sieve = state;
    if (a->kind == ACTIVITY_KERNEL && !sieve->launches[a->name]++)
        sieve->is_chosen[a->name] =
            filter_takes_name(sieve->filter, profile_name(sieve->profile, a->name));
    if (a->kind != ACTIVITY_KERNEL ||
        (sieve->is_chosen[a->name] &&
         filter_takes_launch(sieve->filter, a->context, a->stream, sieve->launches[a->name])))
        activities_add(&sieve->kept, a);
}

/* Counts are summed over launches by now, so only the name chooses among those. */
static void keep_chosen_kernels(Profile *profile, const Filter *filter)
{
    Sieve sieve = {filter,
                   profile,
                   ARENA_ARRAY(profile->arena, uint64_t, profile->names.count),
                   ARENA_ARRAY(profile->arena, bool, profile->names.count),
                   {0}};
    activities_visit(&profile->activities, keep_if_chosen, &sieve);
    sieve.kept.error = sieve.kept.error ?: profile->activities.error;
    activities_free(&profile->activities);
    profile->activities = sieve.kept;
    uint32_t kept = 0;
    VEC_FOR_EACH (kernel, &profile->kernels)
        if (filter_takes_name(filter, profile_name(profile, (*kernel)->name)))
            profile->kernels.items[kept++] = *kernel;
    profile->kernels.count = kept;
}

static void report_on_trace(ProfOptions *options, Diag *diag)
{
    Arena arena = {0};
    Profile profile = profile_start(&arena);
    if (load_trace(&profile, options->input, diag)) {
        if (options->kernels)
            keep_chosen_kernels(&profile, &options->filter);
        if (*profile.metrics && !options->wants_counts && !options->summary &&
            !options->gpu_summary && !options->api_summary && !options->gpu_trace &&
            !options->api_trace)
            options->wants_counts =
                prof_choose_metrics(&options->metrics, profile.metrics, false, diag);
        prof_report(options, &profile, false, diag);
    }
    profile_free(&profile);
    arena_free(&arena);
}

typedef struct BufferFile {
    const char *path;
    uint32_t pid;
    int32_t rank;
} BufferFile;
typedef VEC(BufferFile) BufferFiles;

static int compare_buffers(const void *left, const void *right)
{
    const BufferFile *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->pid > b->pid) - (a->pid < b->pid);
}

static BufferFiles find_buffers(const char *folder, Arena *arena)
{
    BufferFiles buffers = {0};
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *path = arena_printf(arena, "%s/%s", folder, entry->d_name);
        Profile who;
        if (entry->d_name[0] != '.' && trace_buffer_identify(&who, path))
            VEC_PUSH(arena, &buffers, (BufferFile){path, who.pid, who.rank});
    }
    if (listing)
        closedir(listing);
    if (buffers.count)
        qsort(buffers.items, buffers.count, sizeof *buffers.items, compare_buffers);
    return buffers;
}

static const char *list_metrics(const MetricList *list, Arena *arena)
{
    Text names = {.arena = arena};
    for (uint32_t i = 0; i < list->count; i++)
        text_printf(&names, "%s%s", i ? "," : "", metrics[list->ids[i]].name);
    return text_string(&names);
}

static void report_on_buffer(const ProfOptions *options, const BufferFile *buffer,
                             bool is_one_of_several, Diag *diag)
{
    Arena arena = {0};
    Profile profile = profile_start(&arena);
    profile.pid = buffer->pid;
    profile.rank = buffer->rank;
    profile.metrics =
        list_metrics(options->metrics.count ? &options->metrics : &options->events, &arena);
    const char *problem = trace_buffer_read(&profile, buffer->path);
    unlink(buffer->path);
    if (problem)
        diag_error(diag, NOWHERE, "cannot read all the records of process %u: %s", buffer->pid,
                   problem);
    prof_report(options, &profile, is_one_of_several, diag);
    profile_free(&profile);
    arena_free(&arena);
}

static int report_on_program(const ProfOptions *options, Diag *diag)
{
    Arena *arena = diag->text.arena;
    const char *folder = supervise_make_folder("heddle-prof", diag);
    if (!folder)
        return 1;
    diag_flush(diag);
    fflush(stderr);
    Ending ending = prof_launch(options, folder, diag);
    /* A closed pipe or a size limit must not leave the trace buffers behind. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    BufferFiles buffers = find_buffers(folder, arena);
    VEC_FOR_EACH (buffer, &buffers)
        report_on_buffer(options, buffer, buffers.count > 1, diag);
    folder_remove(folder);
    /* A build that failed has said why. */
    if (!buffers.count && ending.status && !ending.signal && supervise_builds(options->program))
        return ending.status;
    if (ending.has_run && !buffers.count)
        fputs("======== Warning: No profile data collected: the program made no CUDA call, or was "
              "not built by Heddle.\n",
              stderr);
    if (options->baseline && !buffers.count)
        diag_error(diag, NOWHERE, "there is no profile to compare with the baseline");
    if (ending.has_timed_out)
        fputs("======== Warning: Execution timeout; the program was ended.\n", stderr);
    else if (ending.signal)
        fprintf(stderr, "======== Error: Application received signal %d (%s)\n", ending.signal,
                strsignal(ending.signal));
    else if (ending.has_run && ending.status)
        fprintf(stderr, "======== Error: Application returned non-zero code %d\n", ending.status);
    return ending.has_timed_out ? 0 : ending.status;
}

static bool answer_question(const ProfOptions *options)
{
    Printer p = {.out = stdout};
    if (options->help)
        prof_print_usage(stdout);
    else if (options->version)
        puts("nvprof: Heddle's command line profiler\nRelease version " HEDDLE_VERSION);
    else if (options->query_metrics || options->query_events)
        print_available_metrics(&p, !options->query_metrics);
    else
        return false;
    return true;
}

/* The run is predicted for the baseline's card, unless another is named. */
static bool load_baseline(ProfOptions *options, Diag *diag)
{
    static Arena arena;
    static Profile baseline;
    baseline = profile_start(&arena);
    if (!load_trace(&baseline, options->baseline_path, diag))
        return false;
    if (!baseline.card)
        return diag_error(diag, NOWHERE, "'%s' has no predicted times; make it with --emulate",
                          options->baseline_path);
    if (options->kernels)
        keep_chosen_kernels(&baseline, &options->filter);
    options->baseline = &baseline;
    options->card = options->card ?: baseline.card;
    return true;
}

static bool check_files(ProfOptions *options, Diag *diag)
{
    return file_name_check(options->output, options->force ? NULL : TRACE_OPENING, diag) &&
           file_name_check(options->page, NULL, diag) &&
           file_name_check(options->log, NULL, diag) &&
           (!options->baseline_path || load_baseline(options, diag));
}

int prof_run_session(ProfOptions *options, Diag *diag)
{
    static char buffer[1 << 16]; /* whole reports, so that those of ranks do not mingle */
    setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
    if (diag->errors)
        return finish(diag, STATUS_USAGE);
    if (!options->input == !options->program[0]) {
        diag_error(diag, NOWHERE, "give %s a program to run, or a trace to read with -i",
                   options->input ? "either" : "the profiler");
        diag_help(diag, NOWHERE, "'heddle prof --help' has examples");
        return finish(diag, STATUS_USAGE);
    }
    if (!check_files(options, diag))
        return finish(diag, 1);
    if (!options->input)
        return finish(diag, report_on_program(options, diag));
    report_on_trace(options, diag);
    return finish(diag, 0);
}

int prof_main(char **words)
{
    static Arena arena;
    static ProfOptions options;
    Diag diag = {.text.arena = &arena};
    if (prof_parse(&options, words, &diag) && answer_question(&options))
        return 0;
    return prof_run_session(&options, &diag);
}

static void open_in_browser(Arena *arena, const char *page)
{
    const char *name = getenv("BROWSER");
    if ((!name || !*name) && (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY")))
        name = "xdg-open";
    char *browser = name && *name ? path_find_program(arena, name) : NULL;
    pid_t child;
    ProcessSpec spec = {.path = browser, .words = (const char *[]){browser, page, NULL}};
    bool is_open = browser && process_start(&spec, &child) == 0;
    printf(is_open ? "Opening %s\n" : "Wrote %s; open it in a browser.\n", page);
}

int prof_view_main(char **words)
{
    static Arena arena, memory;
    Diag diag = {.text.arena = &arena};
    bool helps = words[0] && (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0);
    if (helps || !words[0] || words[1]) {
        fputs("Usage: nvvp TRACE\n"
              "Writes TRACE.html from what 'nvprof -o TRACE' wrote, and opens it in a browser.\n\n"
              "Example:\n  nvprof --analysis-metrics -o out.nvvp ./app && nvvp out.nvvp\n",
              helps ? stdout : stderr);
        return helps ? 0 : STATUS_USAGE;
    }
    Profile profile = profile_start(&memory);
    const char *page = path_absolute(&arena, arena_printf(&arena, "%s.html", words[0]));
    if (load_trace(&profile, words[0], &diag) && prof_write_file(page, page_write, &profile, &diag))
        open_in_browser(&arena, page);
    profile_free(&profile);
    return finish(&diag, 0);
}
