/* A trace is either refused with a message, or gives every report, and a trace that reads again. */
#include <stdlib.h>

#include "fuzzer.h"
#include "tools/prof/page/page.h"
#include "tools/prof/report/tables.h"
#include "tools/prof/trace/trace.h"

static bool read_bytes(Profile *profile, const void *bytes, size_t size)
{
    Diag diag = {.text.arena = profile->arena};
    FILE *file = fmemopen((void *)bytes, size, "r");
    if (!file)
        return false;
    bool is_read = trace_read(profile, file, "f.json", &diag);
    fclose(file);
    assert(is_read == (diag.errors == 0));
    return is_read;
}

static void print_everything(Profile *profile, FILE *out, bool is_csv)
{
    static const MetricList list = {{METRIC_gld_efficiency, METRIC_flop_count}, 2};
    Printer p = {.out = out, .is_csv = is_csv};
    print_summary(&p, profile, true, true);
    print_range_summaries(&p, profile, true, true);
    print_trace(&p, profile, true, true);
    print_metrics(&p, profile, &list);
    print_events(&p, profile, &list);
    print_lines(&p, profile, &list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Profile profile = profile_start(&arena), again = profile_start(&arena);
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (out && read_bytes(&profile, data, size)) {
        trace_write(&profile, out);
        fflush(out);
        if (!read_bytes(&again, text, length) || again.activities.count != profile.activities.count)
            abort();
        print_everything(&profile, out, size % 2);
        page_write(&profile, out);
    }
    if (out) {
        fclose(out);
        free(text);
    }
    profile_free(&profile);
    profile_free(&again);
    arena_free(&arena);
    return 0;
}
