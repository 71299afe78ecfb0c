#include "tools/prof/report/nsys_tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"

/* The median of more values than this is that of a fixed sample of them. */
enum { KEPT_VALUES = 4096, WIDTH = 15 };

#define AS_REPORT_INFO(id, name, old_name, count, last) {name, old_name, count, last},
static const struct {
    const char *name, *old_name, *count, *last;
} reports[] = {NSYS_REPORTS(AS_REPORT_INFO)};

NsysReport nsys_find_report(const char *name)
{
    NsysReport report = 0;
    while (report < NSYS_REPORT_COUNT && strcmp(name, reports[report].name) != 0 &&
           strcmp(name, reports[report].old_name) != 0)
        report++;
    return report;
}

typedef struct Row {
    const char *name;
    uint64_t count;
    double sum, squares, least, most;
    VEC(double) values;
} Row;

typedef struct Table {
    Profile *profile;
    NsysReport report;
    Map by_name;
    VEC(Row *) rows;
    double sum;
} Table;

static bool belongs(NsysReport report, ActivityKind kind)
{
    switch (kind) {
    case ACTIVITY_RANGE: return report == NSYS_RANGES;
    case ACTIVITY_CALL: return report == NSYS_CALLS;
    case ACTIVITY_KERNEL:
    case ACTIVITY_LIBRARY: return report == NSYS_KERNELS;
    case ACTIVITY_COPY:
    case ACTIVITY_FILL: return report >= NSYS_COPY_TIMES;
    default: return false;
    }
}

static const char *side_of(Storage storage)
{
    return storage == STORAGE_ARRAY ? "Array" : storage <= STORAGE_PINNED ? "Host" : "Device";
}

static Row *row_of(Table *table, const Activity *a)
{
    Arena *arena = table->profile->arena;
    Row *row = map_get(&table->by_name, &a->name, sizeof a->name);
    if (row)
        return row;
    row = ARENA_NEW(arena, Row);
    row->least = INFINITY;
    row->name = a->kind == ACTIVITY_COPY ? arena_printf(arena, "[CUDA memcpy %s-to-%s]",
                                                        side_of(a->source), side_of(a->destination))
                                         : profile_name(table->profile, a->name);
    map_put(&table->by_name, &a->name, sizeof a->name, row);
    VEC_PUSH(arena, &table->rows, row);
    return row;
}

static void count(void *state, const Activity *a)
{
    Table *table = state;
    if (!belongs(table->report, a->kind))
        return;
    Row *row = row_of(table, a);
    double value = table->report == NSYS_COPY_SIZES ? (double)a->bytes / 1e6 : (double)a->duration;
    uint64_t place = scramble(row->count) % (row->count + 1);
    if (row->count++ < KEPT_VALUES)
        VEC_PUSH(table->profile->arena, &row->values, value);
    else if (place < KEPT_VALUES)
        row->values.items[place] = value;
    table->sum += value;
    row->sum += value;
    row->squares += value * value;
    row->least = fmin(row->least, value);
    row->most = fmax(row->most, value);
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static int largest_first(const void *left, const void *right)
{
    const Row *a = *(Row *const *)left, *b = *(Row *const *)right;
    return compare_values(&b->sum, &a->sum) ?: strcmp(a->name, b->name);
}

static void print_row(Printer *p, const Table *table, Row *row)
{
    bool has_sizes = table->report == NSYS_COPY_SIZES;
    double *values = row->values.items, n = (double)row->count, mean = row->sum / n;
    uint32_t kept = row->values.count;
    qsort(values, kept, sizeof *values, compare_values);
    if (!has_sizes)
        cell_figure(p, 8, "%.1f", table->sum > 0 ? 100 * row->sum / table->sum : 0);
    const struct {
        double value;
        int decimals;
    } cells[] = {{row->sum, 0},
                 {n, -1},
                 {mean, 1},
                 {(values[kept / 2] + values[(kept - 1) / 2]) / 2, 1},
                 {row->least, 0},
                 {row->most, 0},
                 {n > 1 ? sqrt(fmax(row->squares - n * mean * mean, 0) / (n - 1)) : 0, 1}};
    for (size_t i = 0; i < ARRAY_LEN(cells); i++)
        cell_figure(p, i ? WIDTH - 4 : WIDTH, "%.*f",
                    cells[i].decimals < 0 ? 0
                    : has_sizes           ? 3
                                          : cells[i].decimals,
                    cells[i].value);
    cell_text(p, 0, row->name);
    end_row(p);
}

static void print_head(Printer *p, NsysReport report, Arena *arena)
{
    bool has_sizes = report == NSYS_COPY_SIZES;
    static const char *const figures[] = {"Avg", "Med", "Min", "Max", "StdDev"};
    if (!has_sizes)
        cell_text(p, 8, "Time (%)");
    cell_text(p, WIDTH, has_sizes ? "Total (MB)" : "Total Time (ns)");
    cell_text(p, WIDTH - 4, reports[report].count);
    for (size_t i = 0; i < ARRAY_LEN(figures); i++)
        cell_text(p, WIDTH - 4,
                  arena_printf(arena, "%s (%s)", figures[i], has_sizes ? "MB" : "ns"));
    cell_text(p, 0, reports[report].last);
    end_row(p);
}

void nsys_print_report(Printer *p, Profile *profile, NsysReport report)
{
    Table table = {profile, report, .by_name.arena = profile->arena};
    activities_visit(&profile->activities, count, &table);
    fprintf(p->out, "\nExecuting '%s' stats report\n\n", reports[report].name);
    if (!table.rows.count) {
        fputs("SKIPPED: the profile has no such data.\n", p->out);
        return;
    }
    qsort((void *)table.rows.items, table.rows.count, sizeof(Row *), largest_first);
    print_head(p, report, profile->arena);
    VEC_FOR_EACH (row, &table.rows)
        print_row(p, &table, *row);
}
