#include <inttypes.h>

#include "tools/prof/report/summary.h"
#include "tools/prof/report/tables.h"

static const Column columns[] = {{"Type", 16}, {"Time(%)", 7}, {"Time", 8}, {"Calls", 8},
                                 {"Avg", 8},   {"Min", 8},     {"Max", 8},  {"Name", 0}};

static void print_head(Printer *p)
{
    const char *unit = csv_time_unit(p);
    print_headings(p, columns, ARRAY_LEN(columns));
    if (p->is_csv)
        fprintf(p->out, ",%%,%s,,%s,%s,%s,\n", unit, unit, unit, unit);
}

static void print_time_stats(Printer *p, const Profile *profile, const char *type,
                             const TimeStatsList *list)
{
    char heading[24];
    snprintf(heading, sizeof heading, "%s:", type);
    VEC_FOR_EACH (row, &list->rows) {
        const TimeStats *stats = *row;
        double share = list->total ? 100 * (double)stats->total / (double)list->total : 0;
        cell_text(p, columns[0].width, p->is_csv ? type : row == list->rows.items ? heading : "");
        cell_figure(p, columns[1].width, p->is_csv ? "%f" : "%.2f%%", share);
        cell_time(p, (double)stats->total);
        cell_figure(p, columns[3].width, "%" PRIu64, stats->calls);
        cell_time(p, (double)stats->total / (double)stats->calls);
        cell_time(p, (double)stats->min);
        cell_time(p, (double)stats->max);
        cell_text(p, 0, profile_name(profile, stats->name));
        end_row(p);
    }
}

static void print_parts(Printer *p, const Profile *profile, const Summary *summary, bool of_device,
                        bool of_api, const char *where)
{
    if (of_device)
        print_time_stats(p, profile, "GPU activities", &summary->device);
    if (of_device && !summary->device.rows.count && !p->is_csv)
        fprintf(p->out, "No kernels were profiled%s.\n", where);
    if (of_api)
        print_time_stats(p, profile, "API calls", &summary->api);
    if (of_api && !summary->api.rows.count && !p->is_csv)
        fprintf(p->out, "No API activities were profiled%s.\n", where);
}

void print_summary(Printer *p, Profile *profile, bool of_device, bool of_api)
{
    Summary summary = summarise(profile);
    if (p->is_csv || summary.device.rows.count || summary.api.rows.count)
        print_head(p);
    print_parts(p, profile, &summary, of_device, of_api, "");
}

static const char *or_unnamed(const char *name)
{
    return *name ? name : "<unnamed>";
}

void print_range_summaries(Printer *p, Profile *profile, bool of_device, bool of_api)
{
    RangeSummaries ranges = summarise_ranges(profile);
    const RangeSummary *previous = NULL;
    VEC_FOR_EACH (each, &ranges) {
        const RangeSummary *range = *each;
        bool is_new_thread = !previous || previous->thread != range->thread;
        putc('\n', p->out);
        if (!previous)
            print_message(p, "NVTX result:");
        if (is_new_thread)
            print_message(p, "  Thread \"%s\" (id = %u)",
                          or_unnamed(profile_label(profile, LABEL_THREAD, range->thread)),
                          range->thread);
        if (is_new_thread || previous->domain != range->domain)
            print_message(p, "    Domain \"%s\"", or_unnamed(profile_name(profile, range->domain)));
        print_message(p, "      Range \"%s\"", or_unnamed(profile_name(profile, range->name)));
        print_head(p);
        print_time_stats(p, profile, "Range", &range->own);
        print_parts(p, profile, &range->within, of_device, of_api, " in this range");
        previous = range;
    }
}
