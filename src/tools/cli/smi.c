#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/options.h"
#include "base/sync.h"
#include "tools/cli/commands.h"
#include "tools/smi/views.h"

/* nvidia-smi's. */
enum { STATUS_BAD_ARGUMENT = 2, STATUS_NOT_FOUND = 6, STATUS_NO_DRIVER = 9 };

enum { DEFAULT_PERIOD_SECONDS = 5 };
enum { OF_DEVICES, OF_PROCESSES };

typedef struct Options {
    bool lists, details, help, version, lists_gpu_fields, lists_process_fields;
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

static bool set_period(const OptionUse *use)
{
    Options *options = use->target;
    char *end = "";
    long count = use->value ? strtol(use->value, &end, 10) : DEFAULT_PERIOD_SECONDS;
    options->period_ns = count * use->option->field;
    return (!*end && count > 0 && count <= INT32_MAX) ||
           option_refuse_value(use, "a positive number");
}

static bool set_format(const OptionUse *use)
{
    Query *query = option_field(use);
    char *rest = arena_strdup(use->diag->text.arena, use->value);
    for (const char *word; (word = strsep(&rest, ","));) {
        word += strspn(word, " ");
        if (strcmp(word, "noheader") == 0)
            query->no_header = true;
        else if (strcmp(word, "nounits") == 0)
            query->no_units = true;
        else if (strcmp(word, "csv") != 0)
            return diag_error(use->diag, NOWHERE, "unknown format '%s'", word);
    }
    return true;
}

static bool set_columns(const OptionUse *use)
{
    Query *query = &((Options *)use->target)->query;
    query->of_processes = use->option->field == OF_PROCESSES;
    query->columns.count = 0;
    const char *unknown = query_parse(query, use->diag->text.arena, use->value);
    return !unknown || diag_error(use->diag, NOWHERE, "unknown field '%s'", unknown);
}

#define FIELD(setter, name) setter, offsetof(Options, name)
#define FLAG(name) FIELD(option_set_flag, name)

/* clang-format off */
static const Option rows[] = {
    {"list-gpus", "L", NULL, FLAG(lists), "a line for each device"},
    {"query", "q", NULL, FLAG(details), "every field of each device"},
    {"query", "a", NULL, FLAG(details), NULL},
    {"query-gpu", NULL, "FIELD,...", set_columns, OF_DEVICES, "these fields; --help-query-gpu lists them"},
    {"query-compute-apps", NULL, "FIELD,...", set_columns, OF_PROCESSES, "the same for processes; see --help-query-compute-apps"},
    {"format", NULL, "FORMAT", FIELD(set_format, query), "csv[,noheader][,nounits]"},
    {"id", "i", "ID,...", FIELD(option_set_string, ids), "only the devices with these indices, UUIDs or bus identifiers"},
    {"loop", "l", "[SECONDS]", set_period, NS_PER_SECOND, "again every 5 seconds, or as given"},
    {"loop-ms", "lms", "MS", set_period, NS_PER_SECOND / 1000, "the same, in milliseconds"},
    {"help", "h", NULL, FLAG(help), NULL},
    {"version", NULL, NULL, FLAG(version), NULL},
    {"help-query-gpu", NULL, NULL, FLAG(lists_gpu_fields), NULL},
    {"help-query-compute-apps", NULL, NULL, FLAG(lists_process_fields), NULL},
};
/* clang-format on */

static const OptionTable table = {.rows = rows, .count = ARRAY_LEN(rows)};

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
    else if (options->details)
        view_details(&snapshot);
    else if (options->lists)
        view_list(&snapshot);
    else
        view_table(&snapshot);
    return fflush(stdout) != 0;
}

static void print_usage(void)
{
    puts("Usage: heddle smi [OPTION]...\n"
         "Shows the devices, their memory and utilisation, and the processes that use them.\n");
    option_print_table(stdout, &table);
}

static bool gave_help(const Options *options)
{
    if (options->help)
        print_usage();
    else if (options->version)
        puts("heddle smi " HEDDLE_VERSION);
    else if (options->lists_gpu_fields || options->lists_process_fields)
        query_list_columns(options->lists_process_fields);
    else
        return false;
    return true;
}

int cmd_smi(int argc, char **argv)
{
    static Arena arena;
    Diag diag = {.text.arena = &arena};
    Options options = {0};
    const char *const *words = (const char *const *)argv + 1;
    while (argc > 1 && *words && !diag.errors)
        if (!option_take(&table, &words, &options, &diag))
            diag_error(&diag, NOWHERE, "unknown option '%s'", *words);
    if (diag.errors) {
        diag_help(&diag, NOWHERE, "see 'heddle smi --help'");
        diag_flush(&diag);
        return STATUS_BAD_ARGUMENT;
    }
    if (gave_help(&options))
        return 0;
    for (;; sleep_ns(options.period_ns)) {
        Arena scratch = {0};
        int status = show(&options, &scratch);
        arena_free(&scratch);
        if (status || !options.period_ns)
            return status;
        options.query.no_header = true;
    }
}
