#include "tools/prof/report/ncu_tables.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "tools/prof/report/explain.h"

#define AS_SECTION_INFO(id, name, title, is_basic) {name, title, is_basic},
const NcuSectionInfo ncu_sections[NCU_NONE] = {NCU_SECTIONS(AS_SECTION_INFO)};

static const struct {
    NcuSection section;
    const char *label, *name, *unit;
} known[] = {
#define NCU(section, label, name, unit, value) {NCU_##section, label, name, unit},
#include "tools/prof/report/ncu_metrics.def"
};

enum { KNOWN = ARRAY_LEN(known) };

static double hit_rate(double asked, double missed)
{
    return asked > 0 ? 100 * fmax(1 - missed / asked, 0) : 0;
}

static double busiest_unit(const Prediction *p)
{
    double ns = 0;
    for (Limit limit = 0; limit <= LIMIT_L1; limit++)
        ns = fmax(ns, p->limit_ns[limit]);
    return 100 * ns / p->ns;
}

static void evaluate(const Kernel *kernel, const GpuCard *card, double *values)
{
    const Prediction *p = &kernel->longest;
#define M(name) kernel->spreads[METRIC_##name].max
#define BUSY(limit) (100 * p->limit_ns[LIMIT_##limit] / p->ns)
#define CYCLES round(p->ns * card->clock_mhz / 1e3)
#define L2_BYTES (p->l2_read_bytes + p->l2_write_bytes)
#define DRAM_BYTES (p->dram_read_bytes + p->dram_write_bytes)
#define DRAM_BUSY (100 * DRAM_BYTES / p->ns / gpu_memory_gbs(card))
#define NCU(section, label, name, unit, value) *values++ = (value);
#include "tools/prof/report/ncu_metrics.def"
}

/* A count of the whole card has one sum, whichever of its units it is counted in. */
static size_t find(const char *name)
{
    bool is_sm_sum = starts_with(name, "sm__") && ends_with(name, ".sum");
    for (size_t i = 0; i < KNOWN; i++) {
        bool is_same_sum = is_sm_sum && starts_with(known[i].name, "smsp__") &&
                           strcmp(name + strlen("sm__"), known[i].name + strlen("smsp__")) == 0;
        if (is_same_sum || strcmp(name, known[i].name) == 0)
            return i;
    }
    return KNOWN;
}

bool ncu_request_metric(NcuRequest *request, Arena *arena, const char *name)
{
    uint32_t before = request->metrics.count;
    const char *stem = arena_printf(arena, "%s.", name);
    for (size_t i = 0; find(name) == KNOWN && i < KNOWN; i++)
        if (starts_with(known[i].name, stem))
            VEC_PUSH(arena, &request->metrics, known[i].name);
    if (request->metrics.count > before)
        return true;
    VEC_PUSH(arena, &request->metrics, name);
    return find(name) < KNOWN;
}

void ncu_print_metric_names(FILE *out)
{
    for (size_t i = 0; i < KNOWN; i++)
        fprintf(out, "%-76s %s\n", known[i].name, known[i].unit);
}

typedef struct Row {
    const char *section, *name, *unit, *value;
} Row;
typedef VEC(Row) Rows;

typedef struct Report {
    Printer *printer;
    const Profile *profile;
    const NcuRequest *request;
    Arena arena; /* of one launch */
    double values[KNOWN];
} Report;

static const char *scale(Arena *arena, const char *unit, double *value)
{
    static const char *const times[] = {"ns", "us", "ms", "s"}, *const sizes[] = {"", "K", "M", "G",
                                                                                  "T"};
    bool is_time = strcmp(unit, "ns") == 0;
    size_t steps = is_time                     ? ARRAY_LEN(times)
                   : starts_with(unit, "byte") ? ARRAY_LEN(sizes)
                                               : 1,
           step = 0;
    for (; step + 1 < steps && *value >= 1000; step++)
        *value /= 1000;
    return is_time ? times[step] : arena_printf(arena, "%s%s", sizes[step], unit);
}

static bool is_counted_in(const char *unit)
{
    static const char *const wholes[] = {"inst", "sector", "byte", "ns"};
    for (size_t i = 0; i < ARRAY_LEN(wholes); i++)
        if (strcmp(unit, wholes[i]) == 0)
            return true;
    return false;
}

static Row row_of(Report *r, const char *section, const char *name, size_t index)
{
    if (index == KNOWN || !isfinite(r->values[index]))
        return (Row){section, name, "", "n/a"};
    double value = r->values[index];
    const char *unit = r->request->has_base_units ? known[index].unit
                                                  : scale(&r->arena, known[index].unit, &value);
    int decimals = value == round(value) || is_counted_in(unit) ? 0 : 2;
    return (Row){section, name, unit, arena_printf(&r->arena, "%.*f", decimals, value)};
}

static Rows list_rows(Report *r)
{
    const NcuRequest *request = r->request;
    Rows rows = {0};
    for (NcuSection section = 0; section < NCU_NONE; section++)
        for (size_t i = 0; request->sections[section] && i < KNOWN; i++)
            if (known[i].section == section)
                VEC_PUSH(&r->arena, &rows,
                         request->is_raw
                             ? row_of(r, "", known[i].name, i)
                             : row_of(r, ncu_sections[section].title, known[i].label, i));
    VEC_FOR_EACH (name, &request->metrics)
        VEC_PUSH(
            &r->arena, &rows,
            row_of(r, request->is_raw ? "" : "Command line profiler metrics", *name, find(*name)));
    return rows;
}

static void print_rule(FILE *out, const int widths[3])
{
    fputs("   ", out);
    for (int column = 0; column < 3; column++)
        for (int i = 0; i <= widths[column]; i++)
            putc(i ? '-' : ' ', out);
    putc('\n', out);
}

static void print_row(Printer *p, const int widths[3], const Row *row)
{
    fputs("    ", p->out);
    print_text(p, row->name);
    fprintf(p->out, "%*s %*s %*s\n", widths[0] - (int)strlen(row->name), "", widths[1], row->unit,
            widths[2], row->value);
}

static void print_section(Printer *p, const Row *first, const Row *end)
{
    static const Row heading = {"", "Metric Name", "Metric Unit", "Metric Value"};
    int widths[] = {(int)strlen(heading.name), (int)strlen(heading.unit),
                    (int)strlen(heading.value)};
    for (const Row *row = first; row < end; row++) {
        const char *cells[] = {row->name, row->unit, row->value};
        for (int column = 0; column < 3; column++)
            widths[column] = (int)max_u64((uint64_t)widths[column], strlen(cells[column]));
    }
    if (*first->section)
        fprintf(p->out, "    Section: %s\n", first->section);
    print_rule(p->out, widths);
    print_row(p, widths, &heading);
    print_rule(p->out, widths);
    for (const Row *row = first; row < end; row++)
        print_row(p, widths, row);
    print_rule(p->out, widths);
    putc('\n', p->out);
}

static const char *shape(Arena *arena, const uint32_t extents[3])
{
    return arena_printf(arena, "(%u, %u, %u)", extents[0], extents[1], extents[2]);
}

static void print_launch(Report *r, const Kernel *kernel, Rows rows)
{
    Printer *p = r->printer;
    const Prediction *launch = &kernel->longest;
    uint32_t arch = r->profile->card->arch;
    fputs("  ", p->out);
    print_text(p, profile_name(r->profile, kernel->name));
    fprintf(p->out, " %sx%s, Context %u, Stream %u, Device %u, CC %u.%u\n",
            shape(&r->arena, launch->grid), shape(&r->arena, launch->block), launch->context,
            launch->stream, kernel->device, arch / 10, arch % 10);
    for (const Row *first = rows.items, *end = first; rows.count && first < rows.items + rows.count;
         first = end) {
        while (end < rows.items + rows.count && strcmp(end->section, first->section) == 0)
            end++;
        print_section(p, first, end);
    }
    if (!r->request->sections[NCU_SPEED] || r->request->is_raw)
        return;
    Explanation explanation = explain(r->profile, kernel);
    for (size_t i = 0; i < EXPLANATION_PARTS; i++)
        if (explanation.parts[i])
            print_paragraph(p, i + 1 < EXPLANATION_PARTS ? "    INF   " : "    OPT   ",
                            "          ", explanation.parts[i]);
    putc('\n', p->out);
}

/* ---- CSV ---- */

static const char *const launch_headings[] = {
    "ID",     "Process ID", "Process Name", "Host Name", "Kernel Name", "Context",
    "Stream", "Block Size", "Grid Size",    "Device",    "CC"};

static const char *process_name(const Profile *profile, Arena *arena)
{
    const char *path = arena_strndup(arena, profile->command, strcspn(profile->command, " "));
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static void begin_launch_row(Report *r, uint32_t id)
{
    const Profile *profile = r->profile;
    const Kernel *kernel = profile->kernels.items[id];
    Arena *arena = &r->arena;
    const char *cells[ARRAY_LEN(launch_headings)] = {
        arena_printf(arena, "%u", id),
        arena_printf(arena, "%u", profile->pid),
        process_name(profile, arena),
        "localhost",
        profile_name(profile, kernel->name),
        arena_printf(arena, "%u", kernel->longest.context),
        arena_printf(arena, "%u", kernel->longest.stream),
        shape(arena, kernel->longest.block),
        shape(arena, kernel->longest.grid),
        arena_printf(arena, "%u", kernel->device),
        arena_printf(arena, "%u.%u", profile->card->arch / 10, profile->card->arch % 10)};
    for (size_t i = 0; i < ARRAY_LEN(cells); i++)
        cell_text(r->printer, 0, cells[i]);
}

static void begin_heading(Printer *p, bool is_blank)
{
    for (size_t i = 0; i < ARRAY_LEN(launch_headings); i++)
        cell_text(p, 0, is_blank ? "" : launch_headings[i]);
}

static void print_cells(Printer *p, const Row *row)
{
    const char *cells[] = {row->section, row->name, row->unit, row->value};
    for (size_t i = 0; i < ARRAY_LEN(cells); i++)
        cell_text(p, 0, cells[i]);
    end_row(p);
}

static void print_long_csv(Report *r, uint32_t id, Rows rows)
{
    if (id == 0) {
        begin_heading(r->printer, false);
        print_cells(r->printer,
                    &(Row){"Section Name", "Metric Name", "Metric Unit", "Metric Value"});
    }
    VEC_FOR_EACH (row, &rows) {
        begin_launch_row(r, id);
        print_cells(r->printer, row);
    }
}

/* A column for each metric, under a row of names and a row of units. */
static void print_wide_csv(Report *r, uint32_t id, Rows rows)
{
    for (int line = id == 0 ? 0 : 2; line < 3; line++) {
        if (line < 2)
            begin_heading(r->printer, line == 1);
        else
            begin_launch_row(r, id);
        VEC_FOR_EACH (row, &rows)
            cell_text(r->printer, 0, (const char *[]){row->name, row->unit, row->value}[line]);
        end_row(r->printer);
    }
}

void ncu_print_report(Printer *p, const Profile *profile, const NcuRequest *request)
{
    Report r = {p, profile, .request = request};
    if (!p->is_csv && profile->kernels.count) {
        fprintf(p->out, "[%u] ", profile->pid);
        print_text(p, process_name(profile, &r.arena));
        fputs("@localhost\n", p->out);
    }
    for (uint32_t id = 0; id < profile->kernels.count; id++) {
        evaluate(profile->kernels.items[id], profile->card, r.values);
        if (!p->is_csv)
            print_launch(&r, profile->kernels.items[id], list_rows(&r));
        else
            (request->is_raw ? print_wide_csv : print_long_csv)(&r, id, list_rows(&r));
        arena_free(&r.arena);
        r.arena = (Arena){0};
    }
}
