#include "tools/prof/page/page.h"

#include <inttypes.h>

#include "tools/prof/page/timeline.h"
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

static void write_data(Profile *profile, FILE *out)
{
    Summary summary = summarise(profile);
    fprintf(out, "{\"onCpu\":%d,\"counted\":%d,\"rank\":%d,\"lost\":%" PRIu64 ",\"command\":",
            profile->is_on_cpu, profile->is_counted, profile->rank, profile->lost);
    json_write_string(out, profile->command);
    write_time_stats(profile, out, "device", &summary.device);
    write_time_stats(profile, out, "api", &summary.api);
    write_remarks(profile, out);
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
    fprintf(out, "</script>\n<script>\n%s%s%s%s</script>\n</body>\n</html>\n", common_js, warp_js,
            source_js, timeline_js);
}
