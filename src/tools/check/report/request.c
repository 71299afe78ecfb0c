#include "tools/check/report/request.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/demangle.h"
#include "base/supervise.h"

enum { FINDINGS_STATUS = 66, DEFAULT_PRINT_LIMIT = 100 };

typedef struct Setting {
    CheckRequest *request;
    const char *name, *value;
    Diag *diag;
} Setting;

static bool refuse(const Setting *s, const char *wanted)
{
    return diag_error(s->diag, NOWHERE, "--%s takes %s, not '%s'", s->name, wanted, s->value);
}

static bool is(const Setting *s, const char *value)
{
    return strcmp(s->value, value) == 0;
}

static bool set_number(const Setting *s, unsigned *number, unsigned most)
{
    char *end = NULL;
    long value = strtol(s->value, &end, 10);
    *number = (unsigned)value;
    return (end != s->value && !*end && value >= 0 && value <= most) ||
           refuse(s, arena_printf(s->diag->text.arena, "a whole number up to %u", most));
}

static bool parse_kinds(const Setting *s, CheckSet *kinds)
{
    char *rest = arena_strdup(s->diag->text.arena, s->value);
    for (const char *name; (name = strsep(&rest, ","));) {
        CheckKind kind;
        if (!check_kind_parse(name, &kind)) {
            diag_error(s->diag, NOWHERE, "there is no check named '%s'", name);
            diag_help(s->diag, NOWHERE, "'heddle check --help' lists them");
            return false;
        }
        *kinds |= CHECK_BIT(kind);
    }
    return true;
}

static bool set_only(const Setting *s)
{
    if (s->request->checks == ALL_CHECKS)
        s->request->checks = CHECK_BIT(CHECK_TIMEOUT);
    return parse_kinds(s, &s->request->checks);
}

static bool set_skip(const Setting *s)
{
    return parse_kinds(s, &s->request->skipped);
}

static bool set_format(const Setting *s)
{
    s->request->format = is(s, "json") ? FORMAT_JSON : is(s, "sarif") ? FORMAT_SARIF : FORMAT_TEXT;
    return s->request->format != FORMAT_TEXT || is(s, "text") || refuse(s, "text, json or sarif");
}

static bool set_output(const Setting *s)
{
    s->request->output = s->value;
    return true;
}

static bool set_suppressions(const Setting *s)
{
    return suppressions_read(&s->request->suppressions, s->value, s->diag);
}

static bool set_timeout(const Setting *s)
{
    return set_number(s, &s->request->timeout, INT_MAX);
}

static bool set_print_limit(const Setting *s)
{
    return set_number(s, &s->request->print_limit, INT_MAX);
}

static bool set_error_status(const Setting *s)
{
    return set_number(s, &s->request->error_status, UCHAR_MAX);
}

static bool set_flag(const Setting *s)
{
    s->request->help |= strcmp(s->name, "help") == 0;
    s->request->version |= strcmp(s->name, "version") == 0;
    s->request->in_debugger |= strcmp(s->name, "gdb") == 0;
    return true;
}

static bool set_tool(const Setting *s)
{
    const CheckSet races = CHECK_BIT(CHECK_RACE) | CHECK_BIT(CHECK_STREAM_RACE);
    const CheckSet waits = CHECK_BIT(CHECK_BARRIER_DIVERGENCE) | CHECK_BIT(CHECK_WARP_MASK);
    const CheckSet values = CHECK_BIT(CHECK_UNINITIALIZED);
    CheckSet chosen = is(s, "memcheck")    ? ALL_CHECKS & ~(races | waits | values)
                      : is(s, "racecheck") ? races
                      : is(s, "synccheck") ? waits
                      : is(s, "initcheck") ? values
                                           : 0;
    s->request->checks = chosen | CHECK_BIT(CHECK_DEADLOCK) | CHECK_BIT(CHECK_TIMEOUT);
    s->request->is_racecheck = chosen == races;
    return chosen || refuse(s, "memcheck, racecheck, initcheck or synccheck");
}

static bool set_leak_check(const Setting *s)
{
    s->request->wants_leaks = is(s, "full");
    return is(s, "full") || is(s, "no") || refuse(s, "full or no");
}

static bool set_api_errors(const Setting *s)
{
    if (is(s, "no"))
        s->request->skipped |= CHECK_BIT(CHECK_UNCHECKED_ERROR);
    return is(s, "no") || is(s, "all") || is(s, "explicit") || refuse(s, "all, explicit or no");
}

static bool set_kernel_filter(const Setting *s)
{
    Arena *arena = s->diag->text.arena;
    Suppressions *suppressions = &s->request->suppressions;
    char *rest = arena_strdup(arena, s->value);
    for (char *name; (name = strsep(&rest, ","));) {
        const char *key = strsep(&name, "=");
        bool is_part = strcmp(key, "kns") == 0 || strcmp(key, "kernel_substring") == 0;
        if (!name || (!is_part && strcmp(key, "kne") != 0 && strcmp(key, "kernel_name") != 0))
            return refuse(s, "kne=NAME or kns=PART");
        const char *pattern = is_part ? arena_printf(arena, "*%s*", name) : demangle(arena, name);
        if (ends_with(s->name, "exclude"))
            VEC_PUSH(arena, &suppressions->rules, (Suppression){ALL_CHECKS, pattern});
        else
            VEC_PUSH(arena, &suppressions->kernels, pattern);
    }
    return true;
}

typedef struct Option {
    const char *name;
    char letter;
    const char *value; /* what it takes; NULL for a flag */
    bool (*set)(const Setting *);
    const char *help; /* NULL for one that only compute-sanitizer takes */
} Option;

static const Option options[] = {
    {"only", 0, "KIND,...", set_only, "make only these checks"},
    {"skip", 0, "KIND,...", set_skip, "leave these checks out"},
    {"suppressions", 0, "FILE", set_suppressions,
     "hide findings that match its KIND:PATTERN lines"},
    {"format", 0, "FORMAT", set_format, "text, json or sarif"},
    {"output", 'o', "FILE", set_output, "write the report there; each MPI rank gets a file"},
    {"timeout", 0, "SECONDS", set_timeout, "then end the program, and say what was running"},
    {"gdb", 0, NULL, set_flag, "run in gdb, and stop at the first error"},
    {"error-exitcode", 0, "N", set_error_status, "the status for errors; 0 for the program's own"},
    {"print-limit", 0, "N", set_print_limit, "show so many findings, not 100; 0 for all"},
    {"help", 'h', NULL, set_flag, "show this"},
    {"version", 'V', NULL, set_flag, NULL},
    {"tool", 0, "TOOL", set_tool, NULL},
    {"leak-check", 0, "full|no", set_leak_check, NULL},
    {"log-file", 0, "FILE", set_output, NULL},
    {"report-api-errors", 0, "all|explicit|no", set_api_errors, NULL},
    {"kernel-name", 0, "FILTER", set_kernel_filter, NULL},
    {"kernel-name-exclude", 0, "FILTER", set_kernel_filter, NULL},
    {"kernel-regex", 0, "FILTER", set_kernel_filter, NULL},
    {"kernel-regex-exclude", 0, "FILTER", set_kernel_filter, NULL},
};

/* compute-sanitizer's options that tune what is always done here, or has no meaning. */
static const char *const idle_with_value[] = {"check-api-memory-access",
                                              "check-device-heap",
                                              "check-exit-code",
                                              "check-warpgroup-mma",
                                              "demangle",
                                              "destroy-on-device-error",
                                              "force-synchronization-limit",
                                              "kill",
                                              "language",
                                              "launch-timeout",
                                              "max-connections",
                                              "num-callers-device",
                                              "num-callers-host",
                                              "num-cuda-barriers",
                                              "padding",
                                              "prefix",
                                              "print-level",
                                              "racecheck-detect-level",
                                              "racecheck-memcpy-async",
                                              "racecheck-num-workers",
                                              "racecheck-report",
                                              "require-cuda-init",
                                              "show-backtrace",
                                              "strip-paths",
                                              "target-processes",
                                              "track-stream-ordered-races"};
static const char *const idle_flags[] = {"force-blocking-launches", "quiet", "backtrace-short"};

static bool is_among(const char *name, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, list[i]) == 0)
            return true;
    return false;
}

static const Option *find_option(const CheckRequest *request, const char *word)
{
    static const Option idle[] = {{"", 0, NULL, NULL, NULL}, {"", 0, "VALUE", NULL, NULL}};
    bool is_long = starts_with(word, "--");
    for (const Option *option = options; option < options + ARRAY_LEN(options); option++)
        if ((option->help || request->is_sanitizer) &&
            (is_long ? strcmp(word + 2, option->name) == 0
                     : word[1] && word[1] == option->letter && !word[2]))
            return option;
    if (!request->is_sanitizer || !is_long)
        return NULL;
    if (is_among(word + 2, idle_flags, ARRAY_LEN(idle_flags)))
        return &idle[0];
    return is_among(word + 2, idle_with_value, ARRAY_LEN(idle_with_value)) ? &idle[1] : NULL;
}

static bool has_source(char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (ends_with(*words, ".cu"))
            return true;
    return false;
}

/* Takes the option at **words, if it is one. */
static bool take_option(CheckRequest *request, char ***words, Diag *diag)
{
    char *value = arena_strdup(diag->text.arena, **words), *word = strsep(&value, "=");
    const Option *option = word[0] == '-' ? find_option(request, word) : NULL;
    if (!option)
        return false;
    (*words)++;
    bool is_yes_or_no = **words && (strcmp(**words, "yes") == 0 || strcmp(**words, "no") == 0);
    if (!value && **words && (option->value || (!option->set && is_yes_or_no)))
        value = *(*words)++;
    if (option->value && !value)
        diag_error(diag, NOWHERE, "%s needs a value: %s", word, option->value);
    else if (option->set)
        option->set(&(Setting){request, option->name, value, diag});
    return true;
}

bool check_request_parse(CheckRequest *request, char **words, Diag *diag)
{
    request->checks = ALL_CHECKS;
    request->error_status = FINDINGS_STATUS;
    request->print_limit = DEFAULT_PRINT_LIMIT;
    while (*words && take_option(request, &words, diag))
        continue;
    words += *words && strcmp(*words, "--") == 0;
    if (*words && **words == '-' && !has_source(words))
        return diag_error(diag, NOWHERE, "unknown option '%s'; --help lists them", *words);

    /* After a source file, they may stand among the compiler's. */
    bool builds = *words && supervise_builds(words);
    char **kept = request->program = words;
    while (*words) {
        builds &= strcmp(*words, "--") != 0;
        if (!builds || !take_option(request, &words, diag))
            *kept++ = *words++;
    }
    *kept = NULL;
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
    for (const Option *option = options; option < options + ARRAY_LEN(options); option++) {
        if (!option->help && !is_sanitizer)
            continue;
        int width = fprintf(out, "  --%s %s", option->name, option->value ? option->value : "");
        fprintf(out, "%*s%s\n", option->help ? 24 - width : 0, "",
                option->help ? option->help : "");
    }
    fputs("\nKinds:\n", out);
    for (CheckKind kind = 0; kind < CHECK_TIMEOUT; kind++)
        fprintf(out, "  %-24s%s\n", check_kind_info[kind].name, check_kind_info[kind].summary);
    fputs("\nExamples:\n"
          "  heddle check app.cu\n"
          "  heddle check --skip leak ./app input.txt\n"
          "  heddle check --format sarif --output findings.sarif ctest\n",
          out);
}
