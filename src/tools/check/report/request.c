#include "tools/check/report/request.h"

#include <limits.h>
#include <string.h>

#include "base/demangle.h"
#include "base/supervise.h"

enum { FINDINGS_STATUS = 66, DEFAULT_PRINT_LIMIT = 100 };

static bool parse_kinds(const OptionUse *use, CheckSet *kinds)
{
    char *rest = arena_strdup(use->diag->text.arena, use->value);
    for (const char *name; (name = strsep(&rest, ","));) {
        CheckKind kind;
        if (!check_kind_parse(name, &kind)) {
            diag_error(use->diag, NOWHERE, "there is no check named '%s'", name);
            diag_help(use->diag, NOWHERE, "'heddle check --help' lists them");
            return false;
        }
        *kinds |= CHECK_BIT(kind);
    }
    return true;
}

static bool set_only(const OptionUse *use)
{
    CheckRequest *request = use->target;
    if (request->checks == ALL_CHECKS)
        request->checks = CHECK_BIT(CHECK_TIMEOUT);
    return parse_kinds(use, &request->checks);
}

static bool set_skip(const OptionUse *use)
{
    CheckRequest *request = use->target;
    return parse_kinds(use, &request->skipped);
}

static bool set_suppressions(const OptionUse *use)
{
    CheckRequest *request = use->target;
    return suppressions_read(&request->suppressions, use->value, use->diag);
}

static bool set_error_status(const OptionUse *use)
{
    const CheckRequest *request = use->target;
    return option_set_number(use) && (request->error_status <= UCHAR_MAX ||
                                      option_refuse_value(use, "a whole number up to 255"));
}

static bool set_tool(const OptionUse *use)
{
    const CheckSet races = CHECK_BIT(CHECK_RACE) | CHECK_BIT(CHECK_STREAM_RACE);
    const CheckSet waits = CHECK_BIT(CHECK_BARRIER_DIVERGENCE) | CHECK_BIT(CHECK_WARP_MASK);
    const CheckSet values = CHECK_BIT(CHECK_UNINITIALIZED);
    const CheckSet tools[] = {ALL_CHECKS & ~(races | waits | values), races, values, waits};
    CheckRequest *request = use->target;
    int tool = option_choice(use);
    if (tool < 0)
        return false;
    request->checks = tools[tool] | CHECK_BIT(CHECK_DEADLOCK) | CHECK_BIT(CHECK_TIMEOUT);
    request->is_racecheck = tools[tool] == races;
    return true;
}

static bool set_leak_check(const OptionUse *use)
{
    CheckRequest *request = use->target;
    request->wants_leaks = strcmp(use->value, "full") == 0;
    return option_choice(use) >= 0;
}

static bool set_api_errors(const OptionUse *use)
{
    CheckRequest *request = use->target;
    if (strcmp(use->value, "no") == 0)
        request->skipped |= CHECK_BIT(CHECK_UNCHECKED_ERROR);
    return option_choice(use) >= 0;
}

static bool set_kernel_filter(const OptionUse *use)
{
    CheckRequest *request = use->target;
    Arena *arena = use->diag->text.arena;
    Suppressions *suppressions = &request->suppressions;
    char *rest = arena_strdup(arena, use->value);
    for (char *name; (name = strsep(&rest, ","));) {
        const char *key = strsep(&name, "=");
        bool is_part = strcmp(key, "kns") == 0 || strcmp(key, "kernel_substring") == 0;
        if (!name || (!is_part && strcmp(key, "kne") != 0 && strcmp(key, "kernel_name") != 0))
            return option_refuse_value(use, "kne=NAME or kns=PART");
        const char *pattern = is_part ? arena_printf(arena, "*%s*", name) : demangle(arena, name);
        if (ends_with(use->option->long_name, "exclude"))
            VEC_PUSH(arena, &suppressions->rules, (Suppression){ALL_CHECKS, pattern});
        else
            VEC_PUSH(arena, &suppressions->kernels, pattern);
    }
    return true;
}

#define FIELD(setter, name) setter, offsetof(CheckRequest, name)
#define CALL(function) function, 0
/* compute-sanitizer's options that tune what is always done here, or has no meaning. */
#define IGNORED(name, value) {name, NULL, value, NULL, 0, NULL}

/* clang-format off */
static const Option rows[] = {
    {"only", NULL, "KIND,...", CALL(set_only), "make only these checks"},
    {"skip", NULL, "KIND,...", CALL(set_skip), "leave these checks out"},
    {"suppressions", NULL, "FILE", CALL(set_suppressions), "hide findings that match its KIND:PATTERN lines"},
    {"format", NULL, "text|json|sarif", FIELD(option_set_choice, format), "the report's form"},
    {"output", "o", "FILE", FIELD(option_set_string, output), "write the report there; each MPI rank gets a file"},
    {"timeout", NULL, "SECONDS", FIELD(option_set_number, timeout), "then end the program, and say what was running"},
    {"gdb", NULL, NULL, FIELD(option_set_flag, in_debugger), "run in gdb, and stop at the first error"},
    {"error-exitcode", NULL, "N", FIELD(set_error_status, error_status), "the status for errors; 0 for the program's own"},
    {"print-limit", NULL, "N", FIELD(option_set_number, print_limit), "show so many findings, not 100; 0 for all"},
    {"help", "h", NULL, FIELD(option_set_flag, help), "show this"},

    /* The rest have no help, and are taken only under the name compute-sanitizer. */
    {"version", "V", NULL, FIELD(option_set_flag, version), NULL},
    {"tool", NULL, "memcheck|racecheck|initcheck|synccheck", CALL(set_tool), NULL},
    {"leak-check", NULL, "full|no", CALL(set_leak_check), NULL},
    {"log-file", NULL, "FILE", FIELD(option_set_string, output), NULL},
    {"report-api-errors", NULL, "all|explicit|no", CALL(set_api_errors), NULL},
    {"kernel-name", NULL, "FILTER", CALL(set_kernel_filter), NULL},
    {"kernel-name-exclude", NULL, "FILTER", CALL(set_kernel_filter), NULL},
    {"kernel-regex", NULL, "FILTER", CALL(set_kernel_filter), NULL},
    {"kernel-regex-exclude", NULL, "FILTER", CALL(set_kernel_filter), NULL},
    IGNORED("check-api-memory-access", "VALUE"),
    IGNORED("check-device-heap", "VALUE"),
    IGNORED("check-exit-code", "VALUE"),
    IGNORED("check-warpgroup-mma", "VALUE"),
    IGNORED("demangle", "VALUE"),
    IGNORED("destroy-on-device-error", "VALUE"),
    IGNORED("force-synchronization-limit", "VALUE"),
    IGNORED("kill", "VALUE"),
    IGNORED("language", "VALUE"),
    IGNORED("launch-timeout", "VALUE"),
    IGNORED("max-connections", "VALUE"),
    IGNORED("num-callers-device", "VALUE"),
    IGNORED("num-callers-host", "VALUE"),
    IGNORED("num-cuda-barriers", "VALUE"),
    IGNORED("padding", "VALUE"),
    IGNORED("prefix", "VALUE"),
    IGNORED("print-level", "VALUE"),
    IGNORED("racecheck-detect-level", "VALUE"),
    IGNORED("racecheck-memcpy-async", "VALUE"),
    IGNORED("racecheck-num-workers", "VALUE"),
    IGNORED("racecheck-report", "VALUE"),
    IGNORED("require-cuda-init", "VALUE"),
    IGNORED("show-backtrace", "VALUE"),
    IGNORED("strip-paths", "VALUE"),
    IGNORED("target-processes", "VALUE"),
    IGNORED("track-stream-ordered-races", "VALUE"),
    IGNORED("force-blocking-launches", "[yes|no]"),
    IGNORED("quiet", "[yes|no]"),
    IGNORED("backtrace-short", "[yes|no]"),
};
/* clang-format on */

static OptionTable table_for(bool is_sanitizer)
{
    size_t count = 0;
    while (count < ARRAY_LEN(rows) && (is_sanitizer || rows[count].help))
        count++;
    return (OptionTable){.rows = rows, .count = count};
}

bool check_request_parse(CheckRequest *request, char **words, Diag *diag)
{
    OptionTable table = table_for(request->is_sanitizer);
    request->checks = ALL_CHECKS;
    request->error_status = FINDINGS_STATUS;
    request->print_limit = DEFAULT_PRINT_LIMIT;
    request->program = supervise_parse(&table, words, request, NULL, diag);
    if (request->is_sanitizer && !request->wants_leaks)
        request->skipped |= CHECK_BIT(CHECK_LEAK);
    request->checks &= ~request->skipped;
    return !diag->errors;
}

void check_print_usage(bool is_sanitizer, FILE *out)
{
    fputs(
        "Usage: heddle check [OPTION]... PROGRAM [ARGUMENT]...\n"
        "       heddle check [OPTION]... [CC OPTION]... FILE.cu... [-- ARGUMENT...]\n"
        "Runs a CUDA program on the CPU and reports its mistakes. Every process that it starts is "
        "checked too.\nThe status is 66 if there were errors, and else the program's own.\n\n"
        "Options:\n",
        out);
    for (size_t i = 0; i < table_for(is_sanitizer).count; i++)
        if (rows[i].apply)
            option_print(out, &rows[i]);
    fputs("\nKinds:\n", out);
    for (CheckKind kind = 0; kind < CHECK_TIMEOUT; kind++)
        fprintf(out, "  %-24s%s\n", check_kind_info[kind].name, check_kind_info[kind].summary);
    fputs("\nExamples:\n"
          "  heddle check app.cu\n"
          "  heddle check --skip leak ./app input.txt\n"
          "  heddle check --format sarif --output findings.sarif ctest\n",
          out);
}
