#include "tools/prof/page/page.h"

#include <inttypes.h>
#include <math.h>

#include "tools/prof/page/timeline.h"
#include "tools/prof/report/explain.h"
#include "tools/prof/report/remarks.h"
#include "tools/prof/report/summary.h"
#include "tools/prof/trace/json.h"
#include "tools/prof/trace/trace.h"

#include "page_files.inc"

enum { MOST_SUMMARY_ROWS = 500 };

static void write_time_stats(const Profile *profile, FILE *out, const char *key,
                             const TimeStatsList *list)
{
    fprintf(out, ",\n\"%s\":{\"total\":%" PRIu64 ",\"count\":%u,\"rows\":[", key, list->total,
            list->rows.count);
    for (uint32_t i = 0; i < min_u32(list->rows.count, MOST_SUMMARY_ROWS); i++) {
        const TimeStats *stats = list->rows.items[i];
        fputs(i ? ",[" : "[", out);
        json_write_string(out, profile_name(profile, stats->name));
        fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]", stats->total,
                stats->calls, stats->min, stats->max);
    }
    fputs("]}", out);
}

static void write_remarks(const Profile *profile, FILE *out)
{
    fputs(",\n\"remarks\":[", out);
    VEC_FOR_EACH (kernel, &profile->kernels) {
        Remarks remarks = remarks_on(*kernel, profile->arena);
        fputs(kernel == profile->kernels.items ? "[" : ",[", out);
        VEC_FOR_EACH (remark, &remarks) {
            fprintf(out,
                    "%s{\"line\":%u,\"event\":\"%s\",\"file\":", remark == remarks.items ? "" : ",",
                    remark->line->number, event_names[remark->event]);
            json_write_string(out, profile_name(profile, remark->line->file));
            fputs(",\"finding\":", out);
            json_write_string(out, remark->finding);
            fputs(",\"advice\":", out);
            json_write_string(out, remark->advice);
            putc('}', out);
        }
        putc(']', out);
    }
    putc(']', out);
}

/* JSON has no infinity. */
static double finite_or_zero(double value)
{
    return isfinite(value) ? value : 0;
}

static void write_prediction(const Profile *run, const Kernel *kernel, bool is_baseline, FILE *out)
{
    Roofline roof = roofline_of(&kernel->longest, run->card);
    Explanation explanation = explain(run, kernel);
    fprintf(out,
            "{\"isBaseline\":%d,\"ns\":%g,\"unit\":\"%s\",\"speed\":%g,\"peak\":%g,"
            "\"intensity\":%g,\"name\":",
            is_baseline, kernel->longest.ns, roof.unit, finite_or_zero(roof.speed), roof.peak_speed,
            finite_or_zero(roof.intensity));
    json_write_string(out, profile_name(run, kernel->name));
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        fprintf(out, "%s\"%s\":%g", limit ? "," : ",\"limits\":{", limit_info[limit].name,
                kernel->longest.limit_ns[limit]);
    for (size_t i = 0; i < EXPLANATION_PARTS && explanation.parts[i]; i++) {
        fputs(i ? "," : "},\"explanation\":[", out);
        json_write_string(out, explanation.parts[i]);
    }
    fputs("]},\n", out);
}

/* The list ends with a null, so that each member can have a comma. */
static void write_predictions(const Profile *profile, FILE *out)
{
    const Profile *runs[] = {profile, profile->baseline};
    fprintf(out,
            ",\n\"bandwidth\":%g,\"notice\":", profile->card ? gpu_memory_gbs(profile->card) : 0);
    json_write_string(out, profile->card ? prediction_notice(profile->card, profile->arena) : "");
    fputs(",\"predictions\":[", out);
    for (size_t i = 0;
         profile->card && i < ARRAY_LEN(runs) && runs[i] && runs[i]->card == profile->card; i++)
        VEC_FOR_EACH (kernel, &runs[i]->kernels)
            if ((*kernel)->longest.ns > 0)
                write_prediction(runs[i], *kernel, i > 0, out);
    fputs("null]", out);
}

static void write_data(Profile *profile, FILE *out)
{
    Summary summary = summarise(profile);
    fprintf(out, "{\"onCpu\":%d,\"counted\":%d,\"rank\":%d,\"lost\":%" PRIu64 ",\"command\":",
            profile->is_on_cpu, profile->is_counted, profile->rank, profile->lost);
    json_write_string(out, profile->command);
    write_time_stats(profile, out, "device", &summary.device);
    write_time_stats(profile, out, "api", &summary.api);
    fputs(",\"compiling\":\"" COMPILING_NAME "\"", out);
    write_remarks(profile, out);
    write_predictions(profile, out);
    fputs(",\n", out);
    trace_write_counts(profile, out);
    fputs(",\n\"timeline\":", out);
    timeline_write(profile, out);
    putc('}', out);
}

void page_write(Profile *profile, FILE *out)
{
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<title>Heddle profile</title>\n<style>\n%s</style>\n</head>\n<body>\n%s"
            "<script id=\"data\" type=\"application/json\">",
            style_css, body_html);
    write_data(profile, out);
    fprintf(out, "</script>\n<script>\n%s%s%s%s%s</script>\n</body>\n</html>\n", common_js, warp_js,
            source_js, prediction_js, timeline_js);
}
