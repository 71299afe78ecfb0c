/* A run's predicted times beside those of a saved trace. */
#include "tools/prof/report/explain.h"
#include "tools/prof/report/summary.h"

static const Column columns[] = {
    {"Before", 8}, {"Now", 8}, {"Change", 8}, {"Verdict", 7}, {"Name", 0}};

/* From each kernel's name to its TimeStats. */
static Map kernel_times(Profile *profile, const TimeStatsList *list)
{
    Map is_kernel = {.arena = profile->arena}, times = {.arena = profile->arena};
    VEC_FOR_EACH (kernel, &profile->kernels)
        map_put_string(&is_kernel, profile_name(profile, (*kernel)->name), *kernel);
    VEC_FOR_EACH (stats, &list->rows)
        if (map_get_string(&is_kernel, profile_name(profile, (*stats)->name)))
            map_put_string(&times, profile_name(profile, (*stats)->name), *stats);
    return times;
}

static void print_total(Printer *p, const TimeStats *stats)
{
    if (stats)
        cell_time(p, (double)stats->total);
    else
        cell_none(p, columns[0].width);
}

/* Returns whether the kernel has grown too much. */
static bool print_row(Printer *p, const char *name, const TimeStats *before, const TimeStats *now,
                      unsigned percent)
{
    double change =
        before && now ? 100 * ((double)now->total / (double)max_u64(before->total, 1) - 1) : 0;
    print_total(p, before);
    print_total(p, now);
    if (before && now)
        cell_figure(p, columns[2].width, p->is_csv ? "%f" : "%+.1f%%", change);
    else
        cell_none(p, columns[2].width);
    cell_text(p, columns[3].width,
              !before            ? "new"
              : !now             ? "gone"
              : change > percent ? "SLOWER"
                                 : "ok");
    cell_text(p, 0, name);
    end_row(p);
    return change > percent;
}

int print_comparison(Printer *p, Profile *profile, Profile *baseline, unsigned percent)
{
    TimeStatsList now = summarise(profile).device, before = summarise(baseline).device;
    Map now_by_name = kernel_times(profile, &now), before_by_name = kernel_times(baseline, &before);
    int grown = 0, common = 0;
    print_message(p, "Predicted time of each kernel, against the baseline's:");
    print_headings(p, columns, ARRAY_LEN(columns));
    VEC_FOR_EACH (stats, &now.rows) {
        const char *name = profile_name(profile, (*stats)->name);
        const TimeStats *earlier = map_get_string(&before_by_name, name);
        if (!map_get_string(&now_by_name, name))
            continue;
        grown += print_row(p, name, earlier, *stats, percent);
        common += earlier != NULL;
    }
    VEC_FOR_EACH (stats, &before.rows) {
        const char *name = profile_name(baseline, (*stats)->name);
        if (map_get_string(&before_by_name, name) && !map_get_string(&now_by_name, name))
            print_row(p, name, *stats, NULL, percent);
    }
    return common ? grown : -1;
}
