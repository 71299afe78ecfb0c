/* Printing fields by name. */
#include <stdio.h>
#include <string.h>

#include "tools/smi/views.h"

enum { FIELD_PID = FIELD_LIMIT, FIELD_PROCESS_NAME, FIELD_PROCESS_MEMORY };

typedef struct Column {
    int field;
    const char *name, *other_name, *unit;
} Column;

#define AS_COLUMN(id, ...) {FIELD_##id, __VA_ARGS__},
static const Column device_columns[] = {DEVICE_FIELDS(AS_COLUMN){0}};

static const Column process_columns[] = {
    {FIELD_TIMESTAMP, "timestamp", NULL, NULL},
    {FIELD_NAME, "gpu_name", NULL, NULL},
    {FIELD_BUS_ID, "gpu_bus_id", NULL, NULL},
    {FIELD_SERIAL, "gpu_serial", NULL, NULL},
    {FIELD_UUID, "gpu_uuid", NULL, NULL},
    {FIELD_PID, "pid", NULL, NULL},
    {FIELD_PROCESS_NAME, "process_name", "name", NULL},
    {FIELD_PROCESS_MEMORY, "used_gpu_memory", "used_memory", "MiB"},
    {0},
};

const char *query_parse(Query *query, Arena *arena, const char *names)
{
    for (char *rest = arena_strdup(arena, names), *name; (name = strsep(&rest, ","));) {
        name += strspn(name, " ");
        const Column *column = query->of_processes ? process_columns : device_columns;
        while (column->name && strcmp(name, column->name) != 0 &&
               !(column->other_name && strcmp(name, column->other_name) == 0))
            column++;
        if (!column->name)
            return name;
        VEC_PUSH(arena, &query->columns, column);
    }
    return NULL;
}

void query_list_columns(bool of_processes)
{
    for (const Column *column = of_processes ? process_columns : device_columns; column->name;
         column++)
        printf("%s%s%s\n", column->name, column->other_name ? " or " : "",
               column->other_name ? column->other_name : "");
}

static void print_value(const char *value, const char *unit)
{
    fputs(value ? value : "[N/A]", stdout);
    if (value && unit)
        printf(" %s", unit);
}

static void print_row(const Query *query, const Card *card, const Process *process)
{
    VEC_FOR_EACH (entry, &query->columns) {
        const Column *column = *entry;
        const char *unit = query->no_units ? NULL : column->unit;
        fputs(entry == query->columns.items ? "" : ", ", stdout);
        if (column->field < FIELD_LIMIT)
            print_value(card->fields[column->field], unit);
        else if (column->field == FIELD_PID)
            printf("%u", process->pid);
        else
            print_value(column->field == FIELD_PROCESS_NAME ? process->name : process->memory,
                        unit);
    }
    putchar('\n');
}

static void print_header(const Query *query)
{
    VEC_FOR_EACH (entry, &query->columns) {
        printf("%s%s", entry == query->columns.items ? "" : ", ", (*entry)->name);
        if ((*entry)->unit)
            printf(" [%s]", (*entry)->unit);
    }
    putchar('\n');
}

void view_query(const Snapshot *snapshot, const Query *query)
{
    if (!query->no_header)
        print_header(query);
    VEC_FOR_EACH (card, &snapshot->cards) {
        if (!query->of_processes)
            print_row(query, card, &(Process){0});
        for (uint32_t i = 0; query->of_processes && i < card->processes.count; i++)
            print_row(query, card, &card->processes.items[i]);
    }
}

void view_details(const Snapshot *snapshot)
{
    VEC_FOR_EACH (card, &snapshot->cards) {
        printf("GPU %s\n", card->fields[FIELD_INDEX]);
        for (const Column *column = device_columns; column->name; column++) {
            printf("    %-38s: ", column->name);
            print_value(card->fields[column->field], column->unit);
            putchar('\n');
        }
    }
}
