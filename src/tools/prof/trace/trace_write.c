#include <inttypes.h>
#include <math.h>

#include "tools/prof/trace/json.h"
#include "tools/prof/trace/trace.h"

/* Viewers group rows by process, so each device poses as one. */
enum { FIRST_DEVICE_PID = 1 << 30 };

typedef struct Writer {
    Profile *profile;
    FILE *out;
    Map named_rows;
} Writer;

static void write_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, ",\"%s\":", key);
    json_write_string(out, text);
}

static void write_time(FILE *out, const char *key, uint64_t nanoseconds)
{
    fprintf(out, "\"%s\":%" PRIu64 ".%03u", key, nanoseconds / 1000,
            (unsigned)(nanoseconds % 1000));
}

static void write_row_name(FILE *out, const char *what, uint32_t pid, uint32_t tid,
                           const char *name)
{
    fprintf(out, "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":", what,
            pid, tid);
    json_write_string(out, name);
    fputs("}}", out);
}

static void name_row(Writer *w, const Activity *a, uint32_t pid, uint32_t tid)
{
    uint32_t key[] = {pid, tid};
    if (map_get(&w->named_rows, key, sizeof key))
        return;
    map_put(&w->named_rows, key, sizeof key, w);
    bool is_on_device = activity_is_on_device(a);
    fputs(",\n", w->out);
    write_row_name(w->out, "thread_name", pid, tid,
                   profile_title(w->profile, is_on_device ? LABEL_STREAM : LABEL_THREAD, tid).text);
    if (!is_on_device)
        return;
    fputs(",\n", w->out);
    write_row_name(w->out, "process_name", pid, 0,
                   profile_title(w->profile, LABEL_DEVICE, a->device).text);
}

static void write_device_arguments(FILE *out, const Activity *a)
{
    fprintf(out, ",\"device\":%u,\"context\":%u,\"stream\":%u,\"thread\":%u,", a->device,
            a->context, a->stream, a->thread);
    write_time(out, "issued", a->issued);
    if (a->kind == ACTIVITY_KERNEL) {
        fprintf(out,
                ",\"grid\":[%u,%u,%u],\"block\":[%u,%u,%u],\"static_shared\":%u,"
                "\"dynamic_shared\":%u",
                a->grid[0], a->grid[1], a->grid[2], a->block[0], a->block[1], a->block[2],
                a->static_shared, a->dynamic_shared);
        if (a->registers)
            fprintf(out, ",\"registers\":%u", a->registers);
    } else if (a->kind != ACTIVITY_LIBRARY) {
        fprintf(out, ",\"bytes\":%" PRIu64, a->bytes);
        write_text(out, "source", storage_names[a->source]);
        write_text(out, "destination", storage_names[a->destination]);
    }
}

static void open_event(Writer *w, const Activity *a, char phase, uint32_t pid, uint32_t tid)
{
    fprintf(w->out, ",\n{\"ph\":\"%c\",\"cat\":\"%s\",\"pid\":%u,\"tid\":%u,", phase,
            activity_categories[a->kind], pid, tid);
    write_time(w->out, "ts", phase == 'e' ? a->start + a->duration : a->start);
    write_text(w->out, "name", profile_name(w->profile, a->name));
    if (phase == 'b' || phase == 'e')
        fprintf(w->out, ",\"id\":%u", a->correlation);
}

static void write_activity(void *state, const Activity *a)
{
    Writer *w = state;
    bool is_on_device = activity_is_on_device(a);
    uint32_t pid = is_on_device ? FIRST_DEVICE_PID + a->device : w->profile->pid;
    uint32_t tid = is_on_device ? a->stream : a->thread;
    /* Ranges with ids need not nest, so they are the format's asynchronous events. */
    bool is_free = a->kind == ACTIVITY_RANGE && a->correlation;
    name_row(w, a, pid, tid);
    open_event(w, a, is_free ? 'b' : a->kind == ACTIVITY_MARK ? 'i' : 'X', pid, tid);
    putc(',', w->out);
    write_time(w->out, "dur", a->duration);
    fprintf(w->out, ",\"args\":{\"correlation\":%u", a->correlation);
    if (a->detail)
        write_text(w->out, a->kind == ACTIVITY_CALL ? "work" : "domain",
                   profile_name(w->profile, a->detail));
    if (a->colour)
        fprintf(w->out, ",\"colour\":%u", a->colour);
    if (is_on_device)
        write_device_arguments(w->out, a);
    fputs("}}", w->out);
    if (is_free) {
        open_event(w, a, 'e', pid, tid);
        putc('}', w->out);
    }
}

static void write_sample(FILE *out, const Sample *s)
{
    fprintf(out,
            ",\"sample\":{\"bytes\":%u,\"mask\":%u,\"warp\":%u,\"block_x\":%u,\"transactions\":%u,"
            "\"excess\":%u,\"addresses\":[",
            s->bytes, s->mask, s->warp, s->block_x, s->transactions, s->excess);
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        fprintf(out, "%s%" PRIu64, lane ? "," : "", s->addresses[lane]);
    fputs("]}", out);
}

static void write_line(const Profile *profile, FILE *out, const Line *line)
{
    fprintf(out, "{\"line\":%u", line->number);
    write_text(out, "file", profile_name(profile, line->file));
    for (CubinEvent event = 0; event < CUBIN_EVENT_COUNT; event++) {
        const Count *count = &line->counts.of[event];
        const char *before = "{";
        if (!count->warps)
            continue;
        fprintf(out, ",\"%s\":", event_names[event]);
#define AS_WRITE(field)                                                  \
    if (count->field) {                                                  \
        fprintf(out, "%s\"" #field "\":%" PRIu64, before, count->field); \
        before = ",";                                                    \
    }
        COUNT_FIELDS(AS_WRITE)
        (void)before;
        if (event < (CubinEvent)CUBIN_ACCESS_EVENTS && line->samples[event])
            write_sample(out, line->samples[event]);
        putc('}', out);
    }
    putc('}', out);
}

static void write_prediction(const Profile *profile, FILE *out, const Prediction *p)
{
    fprintf(out,
            ",\"prediction\":{\"grid\":[%u,%u,%u],\"block\":[%u,%u,%u],\"context\":%u,"
            "\"stream\":%u,\"line\":%u",
            p->grid[0], p->grid[1], p->grid[2], p->block[0], p->block[1], p->block[2], p->context,
            p->stream, p->line);
    write_text(out, "file", profile_name(profile, p->file));
#define AS_FIGURE(name) fprintf(out, ",\"" #name "\":%.17g", p->name);
    PREDICTION_FIGURES(AS_FIGURE)
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        fprintf(out, "%s\"%s\":%.17g", limit ? "," : ",\"limit_ns\":{", limit_info[limit].key,
                p->limit_ns[limit]);
    fputs("}}", out);
}

static void write_kernel(const Profile *profile, FILE *out, const Kernel *kernel)
{
    fprintf(out, "{\"device\":%u,\"launches\":%" PRIu64, kernel->device, kernel->launches);
    write_text(out, "name", profile_name(profile, kernel->name));
    if (kernel->longest.ns > 0)
        write_prediction(profile, out, &kernel->longest);
    fputs(",\"metrics\":{", out);
    for (MetricId id = 0, written = 0; id < METRIC_COUNT; id++) {
        const Spread *spread = &kernel->spreads[id];
        if (isnan(spread->sum))
            continue;
        fprintf(out, "%s\"%s\":{\"min\":%.17g,\"max\":%.17g,\"sum\":%.17g}", written++ ? "," : "",
                metrics[id].name, spread->min, spread->max, spread->sum);
    }
    fputs("},\"lines\":[", out);
    VEC_FOR_EACH (line, &kernel->lines) {
        fputs(line == kernel->lines.items ? "\n" : ",\n", out);
        write_line(profile, out, *line);
    }
    fputs("]}", out);
}

void trace_write_counts(const Profile *profile, FILE *out)
{
    fputs("\"kernels\":[", out);
    VEC_FOR_EACH (kernel, &profile->kernels) {
        fputs(kernel == profile->kernels.items ? "\n" : ",\n", out);
        write_kernel(profile, out, *kernel);
    }
    fputs("],\n\"sources\":[", out);
    VEC_FOR_EACH (source, &profile->sources) {
        fputs(source == profile->sources.items ? "\n{\"file\":" : ",\n{\"file\":", out);
        json_write_string(out, profile_name(profile, source->file));
        write_text(out, "text", source->text);
        putc('}', out);
    }
    putc(']', out);
}

static void write_header(const Profile *profile, FILE *out)
{
    fprintf(out,
            TRACE_OPENING "{\"version\":%d,\"pid\":%u,\"on_cpu\":%s,\"counted\":%s,"
                          "\"lost\":%" PRIu64,
            TRACE_VERSION, profile->pid, profile->is_on_cpu ? "true" : "false",
            profile->is_counted ? "true" : "false", profile->lost);
    if (profile->rank >= 0)
        fprintf(out, ",\"rank\":%d", profile->rank);
    if (profile->card)
        write_text(out, "predicted_for", profile->card->name);
    write_text(out, "command", profile->command);
    write_text(out, "metrics", profile->metrics);
    fputs(",\"labels\":[", out);
    VEC_FOR_EACH (label, &profile->labels) {
        fprintf(out, "%s{\"%s\":%u", label == profile->labels.items ? "" : ",",
                label_kinds[(*label)->kind], (*label)->id);
        write_text(out, "name", profile_name(profile, (*label)->name));
        putc('}', out);
    }
    fputs("]},\n", out);
}

void trace_write(Profile *profile, FILE *out)
{
    Writer w = {profile, out, {.arena = profile->arena}};
    write_header(profile, out);
    fputs("\"displayTimeUnit\":\"ns\",\n\"traceEvents\":[\n", out);
    write_row_name(out, "process_name", profile->pid, 0, profile->command);
    activities_visit(&profile->activities, write_activity, &w);
    fputs("],\n", out);
    trace_write_counts(profile, out);
    fputs("}\n", out);
}
