#include "tools/check/report/command.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os/interpose.h"
#include "base/output_name.h"
#include "base/supervise.h"
#include "base/sync.h"
#include "tools/check/heap/heap.h"
#include "tools/check/report/request.h"

/* Checked processes get this long to say what was running when time ran out. */
enum { STATUS_USAGE = 2, TIMEOUT_GRACE_SECONDS = 1 };
static char **in_debugger(Arena *arena, char **program, const CheckTools *tools)
{
    VEC(const char *) words = {0};
    const char *opening[] = {tools->self, "gdb", "-q", "-ex", "run", "--args"};
    const char *building[] = {tools->self, "run", "-g", "-G"};
    for (size_t i = 0; i < ARRAY_LEN(opening); i++)
        VEC_PUSH(arena, &words, opening[i]);
    for (size_t i = 0; supervise_builds(program) && i < ARRAY_LEN(building); i++)
        VEC_PUSH(arena, &words, building[i]);
    do
        VEC_PUSH(arena, &words, *program);
    while (*program++);
    return (char **)words.items;
}

static void append_to_variable(Arena *arena, const char *name, const char *item)
{
    const char *old = getenv(name);
    setenv(name, old && *old ? arena_printf(arena, "%s:%s", old, item) : item, true);
}

static void preload_heap_library(Arena *arena, const CheckTools *tools)
{
    const char *path = arena_printf(arena, "%s/" HEAP_LIBRARY, tools->library);
    /* The loader splits its list at spaces and colons. */
    if (strpbrk(path, " :") || access(path, R_OK) != 0)
        return;
    append_to_variable(arena, PRELOAD_VARIABLE, path);
    /* GCC's AddressSanitizer would refuse to start. */
    append_to_variable(arena, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

static Ending run(const CheckRequest *request, const CheckTools *tools, const char *folder,
                  Diag *diag)
{
    Arena *arena = diag->text.arena;
    unsigned timeout = request->timeout;
    uint64_t deadline = timeout ? monotonic_ns() + timeout * NS_PER_SECOND : 0;
    setenv(CHECK_VARIABLE,
           arena_printf(arena, "%u %" PRIu64 " %d %s", request->checks, deadline,
                        request->in_debugger, folder),
           true);
    if (request->checks & (CHECK_BIT(CHECK_BAD_COPY) | CHECK_BIT(CHECK_USE_AFTER_FREE)))
        preload_heap_library(arena, tools);
    char **words =
        request->in_debugger ? in_debugger(arena, request->program, tools) : request->program;
    Ending ending = supervise(words, timeout ? timeout + TIMEOUT_GRACE_SECONDS : 0, diag);
    ending.has_timed_out |= timeout && ending.status && monotonic_ns() >= deadline;
    return ending;
}

static void note_timeout(Report *report)
{
    VEC_FOR_EACH (entry, &report->entries)
        if ((*entry)->kind == CHECK_TIMEOUT)
            return;
    Entry entry = {CHECK_TIMEOUT,
                   .head.message = "time ran out while no kernel was running",
                   .help = "look for a loop or a wait in host code, or raise --timeout",
                   .count = 1,
                   .process_count = 1,
                   .order = UINT64_MAX};
    VEC_PUSH(report->arena, &report->entries, arena_copy(report->arena, &entry, sizeof entry));
}

static void write_summary(const Report *report, FILE *out)
{
    uint32_t errors = report_count_errors(report), warnings = report->entries.count - errors;
    uint32_t processes = report->processes.count;
    int32_t rank = processes ? report->processes.items[0].rank : -1;
    if (!report->entries.count && !report->suppressed && processes == 1 && rank < 0 &&
        out == stderr && !isatty(STDERR_FILENO))
        return;
    fputs("heddle check: ", out);
    if (rank >= 0)
        fprintf(out, "rank %d: ", rank);
    fprintf(out, "%u error%s", errors, errors == 1 ? "" : "s");
    if (warnings)
        fprintf(out, ", %u warning%s", warnings, warnings == 1 ? "" : "s");
    if (report->suppressed)
        fprintf(out, ", %u suppressed", report->suppressed);
    if (processes != 1)
        fprintf(out, " in %u processes", processes);
    fputc('\n', out);
}

/* The line that scripts look for. */
static void write_sanitizer_summary(const CheckRequest *request, const Report *report, FILE *out)
{
    uint32_t errors = report_count_errors(report), count = report->entries.count;
    if (request->is_racecheck)
        fprintf(out,
                "========= RACECHECK SUMMARY: %u hazard%s displayed (%u error%s, %u warning%s)\n",
                count, count == 1 ? "" : "s", errors, errors == 1 ? "" : "s", count - errors,
                count - errors == 1 ? "" : "s");
    else
        fprintf(out, "========= ERROR SUMMARY: %u error%s\n", errors, errors == 1 ? "" : "s");
}

static void write_report(const CheckRequest *request, Report *report, ReportFormat format,
                         FILE *out)
{
    if (format == FORMAT_JSON) {
        report_write_json(report, out);
    } else if (format == FORMAT_SARIF) {
        report_write_sarif(report, out);
    } else {
        report_write_text(report, request->print_limit, out);
        if (request->is_sanitizer)
            write_sanitizer_summary(request, report, out == stderr ? stdout : out);
        else
            write_summary(report, out);
    }
}

static void deliver(const CheckRequest *request, Report *report, int32_t rank, Diag *diag)
{
    if (!request->output) {
        write_report(request, report, request->format, stderr);
        return;
    }
    OutputOwner owner = {report->processes.count ? report->processes.items[0].pid : 0, rank, false,
                         NULL, 0};
    const char *path = output_name(report->arena, request->output, &owner);
    FILE *file = fopen(path, "we");
    if (file)
        write_report(request, report, request->format, file);
    bool is_written = file && (ferror(file) | fclose(file)) == 0;
    if (!is_written)
        diag_error(diag, NOWHERE, "cannot write '%s': %s", path, strerror(errno));
    if (report->processes.count && (!is_written || request->format != FORMAT_TEXT))
        write_report(request, report, FORMAT_TEXT, stderr);
}

/* The processes of one rank, and their findings. */
static Report part_of(const Report *all, int32_t rank)
{
    Arena *arena = all->arena;
    Report part = {arena, .ending = all->ending, .sources.arena = arena};
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, all->processes.count);
    for (uint32_t i = 0; i < all->processes.count; i++) {
        numbers[i] = part.processes.count;
        if (all->processes.items[i].rank == rank)
            VEC_PUSH(arena, &part.processes, all->processes.items[i]);
    }
    VEC_FOR_EACH (entry, &all->entries) {
        if (all->processes.items[(*entry)->process].rank != rank)
            continue;
        VEC_PUSH(arena, &part.entries, arena_copy(arena, *entry, sizeof **entry));
        VEC_LAST(&part.entries)->process = numbers[(*entry)->process];
    }
    return part;
}

static int64_t rank_after(const Report *report, int64_t last)
{
    int64_t next = INT64_MAX;
    VEC_FOR_EACH (process, &report->processes)
        next = process->rank > last && process->rank < next ? process->rank : next;
    return next;
}

/* Returns the number of errors. */
static uint32_t report_each_rank(const CheckRequest *request, const Report *all, Diag *diag)
{
    uint32_t errors = 0;
    for (int64_t rank = INT64_MIN; (rank = rank_after(all, rank)) != INT64_MAX;) {
        Report part = part_of(all, (int32_t)rank);
        report_triage(&part);
        suppressions_apply(&request->suppressions, &part);
        deliver(request, &part, (int32_t)rank, diag);
        errors += report_count_errors(&part);
    }
    return errors;
}

static int check_program(const CheckRequest *request, const CheckTools *tools, Diag *diag)
{
    Arena *arena = diag->text.arena;
    const char *folder = supervise_make_folder("heddle-check", diag);
    if (!folder)
        return 1;
    Ending ending = run(request, tools, folder, diag);
    signal(SIGPIPE, SIG_IGN);
    Report report = {arena, .ending = ending, .sources.arena = arena};
    report_read(&report, folder, diag);
    folder_remove(folder);
    int error_status = request->error_status ? (int)request->error_status : ending.status;
    if (!report.processes.count) {
        /* A build that failed has said why. */
        if (ending.has_timed_out) {
            diag_error(diag, NOWHERE, "time ran out before any CUDA call was made");
        } else if (ending.has_run && !(ending.status && supervise_builds(request->program))) {
            diag_error(diag, NOWHERE,
                       "nothing was checked: no process made a CUDA call through Heddle");
            diag_help(diag, NOWHERE, "build the program with 'heddle cc', or under 'heddle exec'");
        }
        /* A file from an earlier run must not pass for this one's. */
        if (request->output && request->format != FORMAT_TEXT)
            deliver(request, &report, -1, diag);
        return ending.status && !ending.has_timed_out ? ending.status : error_status;
    }
    if (ending.has_timed_out)
        note_timeout(&report);
    frames_resolve(&report, &tools->frames, diag);
    uint32_t errors = report_each_rank(request, &report, diag);
    if (ending.signal && !ending.has_timed_out &&
        (request->format == FORMAT_TEXT || request->output))
        diag_note(diag, NOWHERE, "the program was ended by signal %d (%s)", ending.signal,
                  strsignal(ending.signal));
    return errors ? error_status : ending.status;
}

int check_main(char **words, bool is_sanitizer, const CheckTools *tools)
{
    static Arena arena;
    static char buffer[1 << 16]; /* whole reports, so that those of ranks do not mingle */
    Diag diag = {.text.arena = &arena};
    CheckRequest request = {.is_sanitizer = is_sanitizer};
    int status = 0;
    setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
    if (!check_request_parse(&request, words, &diag)) {
        status = STATUS_USAGE;
    } else if (request.version) {
        puts("compute-sanitizer: Heddle's checker\nVersion " HEDDLE_VERSION);
    } else if (request.help || !request.program[0]) {
        check_print_usage(is_sanitizer, request.help ? stdout : stderr);
        status = request.help ? 0 : STATUS_USAGE;
    } else {
        status = check_program(&request, tools, &diag);
    }
    diag_flush(&diag);
    fflush(stderr);
    return status ? status : diag.errors > 0;
}
