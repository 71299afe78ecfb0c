#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tools/prof/report/remarks.h"
#include "tools/prof/report/tables.h"

enum { INVOCATIONS = 11, NAME = 40, VALUE = 10, LINE = 11, LONGEST_SOURCE = 100, MOST_COLUMNS = 9 };

static void cell_value(Printer *p, MetricId id, double value)
{
    if (isnan(value))
        cell_none(p, VALUE);
    else if (metrics[id].unit == UNIT_PERCENT)
        cell_figure(p, VALUE, p->is_csv ? "%f%%" : "%.2f%%", value);
    else
        cell_figure(p, VALUE, metrics[id].unit == UNIT_RATIO ? "%f" : "%.0f", value);
}

static void print_kernel_heading(Printer *p, const Profile *profile, Kernel *const *kernel)
{
    if (kernel == profile->kernels.items || kernel[-1]->device != (*kernel)->device) {
        fputs("Device \"", p->out);
        print_text(p, profile_title(profile, LABEL_DEVICE, (*kernel)->device).text);
        fputs("\"\n", p->out);
    }
    fputs("    Kernel: ", p->out);
    print_text(p, profile_name(profile, (*kernel)->name));
    putc('\n', p->out);
}

static void cells_of_kernel(Printer *p, const Profile *profile, const Kernel *kernel)
{
    if (!p->is_csv)
        return;
    cell_text(p, 0, profile_title(profile, LABEL_DEVICE, kernel->device).text);
    cell_text(p, 0, profile_name(profile, kernel->name));
}

static void print_kernel_headings(Printer *p, const Column *columns, size_t count)
{
    if (p->is_csv) {
        cell_text(p, 0, "Device");
        cell_text(p, 0, "Kernel");
    }
    print_headings(p, columns, count);
}

/* Events have a total where metrics have a description. */
static void print_spreads(Printer *p, const Profile *profile, const MetricList *list, int described)
{
    VEC_FOR_EACH (each, &profile->kernels) {
        const Kernel *kernel = *each;
        if (!p->is_csv)
            print_kernel_heading(p, profile, each);
        for (uint32_t i = 0; i < list->count; i++) {
            MetricId id = list->ids[i];
            const Spread *spread = &kernel->spreads[id];
            cells_of_kernel(p, profile, kernel);
            cell_figure(p, INVOCATIONS, "%" PRIu64, kernel->launches);
            cell_text(p, NAME, metrics[id].name);
            if (described)
                cell_text(p, described, metrics[id].title);
            cell_value(p, id, spread->min);
            cell_value(p, id, spread->max);
            cell_value(p, id, spread->sum / (double)max_u64(kernel->launches, 1));
            if (!described)
                cell_value(p, id, spread->sum);
            end_row(p);
        }
    }
}

void print_metrics(Printer *p, const Profile *profile, const MetricList *list)
{
    int width = NAME;
    for (uint32_t i = 0; i < list->count; i++)
        width = (int)max_u64((uint64_t)width, strlen(metrics[list->ids[i]].title));
    Column columns[] = {{"Invocations", INVOCATIONS},
                        {"Metric Name", NAME},
                        {"Metric Description", width},
                        {"Min", VALUE},
                        {"Max", VALUE},
                        {"Avg", VALUE}};
    print_message(p, "Metric result:");
    print_kernel_headings(p, columns, ARRAY_LEN(columns));
    print_spreads(p, profile, list, width);
}

void print_events(Printer *p, const Profile *profile, const MetricList *list)
{
    static const Column columns[] = {{"Invocations", INVOCATIONS},
                                     {"Event Name", NAME},
                                     {"Min", VALUE},
                                     {"Max", VALUE},
                                     {"Avg", VALUE},
                                     {"Total", VALUE}};
    print_message(p, "Event result:");
    print_kernel_headings(p, columns, ARRAY_LEN(columns));
    print_spreads(p, profile, list, 0);
}

/* Lines are asked for in order, so the search goes on from the last. */
typedef struct SourceCursor {
    Name file;
    uint32_t number;
    const char *at;
} SourceCursor;

static void cell_source(Printer *p, const Profile *profile, SourceCursor *cursor, const Line *line)
{
    char text[LONGEST_SOURCE + 1] = "";
    if (!cursor->number || cursor->file != line->file || cursor->number > line->number)
        *cursor = (SourceCursor){line->file, 1, profile_source(profile, line->file)};
    for (; cursor->at && cursor->number < line->number; cursor->number++)
        if ((cursor->at = strchr(cursor->at, '\n')))
            cursor->at++;
    if (cursor->at && line->number) {
        const char *start = cursor->at + strspn(cursor->at, " \t");
        for (size_t i = 0; i < LONGEST_SOURCE && !strchr("\r\n", start[i]); i++)
            text[i] = start[i] == '\t' ? ' ' : start[i];
    }
    cell_text(p, 0, text);
}

static bool has_value(const Line *line, MetricId id, const double *values)
{
    CubinEvent event = metrics[id].event;
    return line->counts.of[event].warps && (event != CUBIN_INSTRUCTION || values[id] != 0);
}

static void print_lines_of(Printer *p, const Profile *profile, const Kernel *kernel,
                           const MetricList *list)
{
    SourceCursor cursor = {0};
    VEC_FOR_EACH (each, &kernel->lines) {
        const Line *line = *each;
        const char *file = profile_name(profile, line->file);
        double values[METRIC_COUNT];
        bool is_shown = false;
        metrics_evaluate(&line->counts, values);
        for (uint32_t i = 0; i < list->count; i++)
            is_shown |= has_value(line, list->ids[i], values);
        if (!is_shown)
            continue;
        cells_of_kernel(p, profile, kernel);
        if (p->is_csv) {
            cell_text(p, 0, file);
        } else if (!cursor.number || cursor.file != line->file) {
            fputs("      File: ", p->out);
            print_text(p, *file ? file : "<unknown>");
            putc('\n', p->out);
        }
        cell_figure(p, LINE, "%u", line->number);
        for (uint32_t i = 0; i < list->count; i++) {
            if (has_value(line, list->ids[i], values))
                cell_value(p, list->ids[i], values[list->ids[i]]);
            else
                cell_none(p, VALUE);
        }
        cell_source(p, profile, &cursor, line);
        end_row(p);
    }
}

static void print_remarks(Printer *p, const Profile *profile, const Kernel *kernel)
{
    Remarks remarks = remarks_on(kernel, profile->arena);
    VEC_FOR_EACH (remark, &remarks) {
        const char *file = profile_name(profile, remark->line->file), *slash = strrchr(file, '/');
        fputs("      ", p->out);
        print_text(p, slash ? slash + 1 : file);
        fprintf(p->out, ", line %u: %s.\n        %s\n", remark->line->number, remark->finding,
                remark->advice);
    }
}

void print_lines(Printer *p, const Profile *profile, const MetricList *list)
{
    static const MetricList overview = {{METRIC_inst_executed, METRIC_warp_execution_efficiency,
                                         METRIC_branch_efficiency, METRIC_gld_efficiency,
                                         METRIC_gst_efficiency, METRIC_shared_ld_bank_conflict,
                                         METRIC_shared_st_bank_conflict, METRIC_flop_count},
                                        8};
    if (!list->count || (list->count > MOST_COLUMNS && !p->is_csv))
        list = &overview;
    Column columns[METRIC_COUNT + 3] = {{"File", 0}};
    size_t count = p->is_csv;
    columns[count++] = (Column){"Line", LINE};
    for (uint32_t i = 0; i < list->count; i++) {
        const Metric *metric = &metrics[list->ids[i]];
        columns[count++] = (Column){p->is_csv ? metric->name : metric->heading, VALUE};
    }
    columns[count++] = (Column){"Source", 0};
    print_message(p, "Source-level result, over all invocations:");
    print_kernel_headings(p, columns, count);
    VEC_FOR_EACH (kernel, &profile->kernels) {
        if (!p->is_csv)
            print_kernel_heading(p, profile, kernel);
        print_lines_of(p, profile, *kernel, list);
        if (!p->is_csv)
            print_remarks(p, profile, *kernel);
    }
}

void print_available_metrics(Printer *p, bool as_events)
{
    fprintf(p->out, "Available %s:\n%*s   Description\n", as_events ? "Events" : "Metrics", NAME,
            "Name");
    for (MetricId id = 0; id < METRIC_COUNT; id++)
        if (!as_events || metrics[id].unit == UNIT_COUNT)
            fprintf(p->out, "%*s:  %s\n", NAME, metrics[id].name, metrics[id].meaning);
}
