#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/sync.h"
#include "tools/cli/commands.h"
#include "tools/smi/views.h"

static const char usage[] =
    "Usage: heddle smi [OPTION]...\n"
    "Shows the devices, their memory and utilisation, and the processes that use them.\n\n"
    "  -L, --list-gpus            a line for each device\n"
    "  -q, --query                every field of each device\n"
    "  --query-gpu=FIELD,...      these fields; --help-query-gpu lists them\n"
    "  --query-compute-apps=FIELD,...\n"
    "                             the same for processes; see --help-query-compute-apps\n"
    "  --format=csv[,noheader][,nounits]\n"
    "  -i, --id=ID,...            only the devices with these indices, UUIDs or bus identifiers\n"
    "  -l, --loop[=SECONDS]       again every 5 seconds, or as given\n"
    "  -lms, --loop-ms=MS         the same, in milliseconds\n";

/* nvidia-smi's. */
enum { STATUS_BAD_ARGUMENT = 2, STATUS_NOT_FOUND = 6, STATUS_NO_DRIVER = 9 };

typedef struct Options {
    void (*view)(const Snapshot *snapshot);
    Query query;
    const char *ids;
    uint64_t period_ns;
} Options;

static bool refuse(const char *problem, const char *word)
{
    fprintf(stderr, "heddle: error: %s '%s'\nheddle: help: see 'heddle smi --help'\n", problem,
            word);
    return false;
}

/* If **at is the option, returns its value, "" if it has none, and moves past a separate one. */
static const char *option_value(char ***at, const char *short_name, const char *long_name)
{
    const char *word = **at, *next = (*at)[1];
    size_t length = strlen(long_name);
    if (strncmp(word, long_name, length) == 0 && word[length] == '=')
        return word + length + 1;
    if (strcmp(word, long_name) != 0 && strcmp(word, short_name) != 0)
        return NULL;
    return next && *next != '-' ? *++*at : "";
}

static bool set_period(Options *options, const char *text, uint64_t unit_ns)
{
    char *end;
    long count = strtol(text, &end, 10);
    options->period_ns = count * unit_ns;
    return (!*end && count > 0 && count <= INT32_MAX) || refuse("bad interval", text);
}

static bool set_format(Query *query, Arena *arena, const char *text)
{
    for (char *rest = arena_strdup(arena, text), *word; (word = strsep(&rest, ","));) {
        word += strspn(word, " ");
        if (strcmp(word, "noheader") == 0)
            query->no_header = true;
        else if (strcmp(word, "nounits") == 0)
            query->no_units = true;
        else if (strcmp(word, "csv") != 0)
            return refuse("unknown format", word);
    }
    return true;
}

static bool set_columns(Query *query, Arena *arena, const char *names, bool of_processes)
{
    query->of_processes = of_processes;
    query->columns.count = 0;
    const char *unknown = query_parse(query, arena, names);
    return !unknown || refuse("unknown field", unknown);
}

static bool parse_option(Options *options, Arena *arena, char ***at)
{
    const char *word = **at, *value;
    if ((value = option_value(at, "-l", "--loop")))
        return set_period(options, *value ? value : "5", 1000000000);
    if ((value = option_value(at, "-lms", "--loop-ms")))
        return set_period(options, value, 1000000);
    if ((value = option_value(at, "--format", "--format")))
        return set_format(&options->query, arena, value);
    if ((value = option_value(at, "--query-gpu", "--query-gpu")))
        return set_columns(&options->query, arena, value, false);
    if ((value = option_value(at, "--query-compute-apps", "--query-compute-apps")))
        return set_columns(&options->query, arena, value, true);
    if ((value = option_value(at, "-i", "--id")))
        options->ids = value;
    else if (strcmp(word, "-L") == 0 || strcmp(word, "--list-gpus") == 0)
        options->view = view_list;
    else if (strcmp(word, "-q") == 0 || strcmp(word, "-a") == 0 || strcmp(word, "--query") == 0)
        options->view = view_details;
    else
        return refuse("unknown option", word);
    return true;
}

static bool is_called(const Card *card, const char *id)
{
    static const int identifiers[] = {FIELD_INDEX, FIELD_UUID, FIELD_BUS_ID, FIELD_SERIAL};
    for (size_t i = 0; i < ARRAY_LEN(identifiers); i++)
        if (card->fields[identifiers[i]] && strcasecmp(card->fields[identifiers[i]], id) == 0)
            return true;
    return false;
}

static bool keep_only(Snapshot *snapshot, const char *ids)
{
    Snapshot all = *snapshot;
    memset(&snapshot->cards, 0, sizeof snapshot->cards);
    for (char *rest = arena_strdup(all.arena, ids), *id; (id = strsep(&rest, ","));) {
        uint32_t before = snapshot->cards.count;
        VEC_FOR_EACH (card, &all.cards)
            if (is_called(card, id))
                VEC_PUSH(all.arena, &snapshot->cards, *card);
        if (snapshot->cards.count == before)
            return refuse("no device is called", id);
    }
    return true;
}

static int show(const Options *options, Arena *arena)
{
    Snapshot snapshot = {.arena = arena};
    const char *problem = snapshot_take(&snapshot);
    if (problem) {
        fprintf(stderr, "heddle: error: %s\n", problem);
        return STATUS_NO_DRIVER;
    }
    if (options->ids && !keep_only(&snapshot, options->ids))
        return STATUS_NOT_FOUND;
    if (options->query.columns.count)
        view_query(&snapshot, &options->query);
    else
        options->view(&snapshot);
    return fflush(stdout) != 0;
}

static bool gave_help(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "";
    if (cli_asks_for_help(argc, argv))
        fputs(usage, stdout);
    else if (strcmp(word, "--version") == 0)
        puts("heddle smi " HEDDLE_VERSION);
    else if (strcmp(word, "--help-query-gpu") == 0)
        query_list_columns(false);
    else if (strcmp(word, "--help-query-compute-apps") == 0)
        query_list_columns(true);
    else
        return false;
    return true;
}

int cmd_smi(int argc, char **argv)
{
    static Arena arena;
    Options options = {.view = view_table};
    if (gave_help(argc, argv))
        return 0;
    for (char **at = argv + 1; *at; at++)
        if (!parse_option(&options, &arena, &at))
            return STATUS_BAD_ARGUMENT;
    for (;; sleep_ns(options.period_ns)) {
        Arena scratch = {0};
        int status = show(&options, &scratch);
        arena_free(&scratch);
        if (status || !options.period_ns)
            return status;
        options.query.no_header = true;
    }
}
