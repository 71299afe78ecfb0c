#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tools/prof/trace/json.h"
#include "tools/prof/trace/trace.h"

/* Activities are not in the arena, so a real trace needs a small part of this. */
enum { MOST_MEMORY = 512 << 20 };

typedef struct Reader {
    Json *json;
    Profile *profile;
    Map names;
} Reader;

/* In an object: if the member has that name, does the rest and goes on to the next member. */
#define MEMBER(name, ...)          \
    if (json_key_is(json, name)) { \
        __VA_ARGS__;               \
        continue;                  \
    }

static uint32_t read_u32(Json *json)
{
    return (uint32_t)json_whole(json, UINT32_MAX);
}

static uint64_t read_time(Json *json)
{
    double microseconds = json_number(json);
    if (microseconds >= 0 && microseconds < 1e15)
        return (uint64_t)(microseconds * 1000 + 0.5);
    json_fail(json, "\"%s\" is %g, which is no time", json->key, microseconds);
    return 0;
}

static Name read_name(Reader *r)
{
    Profile *profile = r->profile;
    const char *text = json_string(r->json);
    Name name = (Name)(uintptr_t)map_get_string(&r->names, text);
    if (!name && *text) {
        name = profile->names.count;
        VEC_PUSH(profile->arena, &profile->names, arena_strdup(profile->arena, text));
        map_put_string(&r->names, text, (void *)(uintptr_t)name);
    }
    return name;
}

static const char *read_text(Reader *r)
{
    return arena_strdup(r->profile->arena, json_string(r->json));
}

/* `count` if it is none of them. */
static uint8_t index_of(const char *text, const char *const *choices, uint8_t count)
{
    uint8_t index = 0;
    while (index < count && strcmp(text, choices[index]) != 0)
        index++;
    return index;
}

static uint8_t read_storage(Json *json)
{
    const char *text = json_string(json);
    uint8_t storage = index_of(text, storage_names, STORAGE_KIND_COUNT);
    if (storage == STORAGE_KIND_COUNT)
        json_fail(json, "\"%.40s\" is no kind of memory", text);
    return storage;
}

static void read_wholes(Json *json, uint64_t *values, uint32_t wanted, uint64_t most)
{
    uint32_t count = 0;
    JSON_ARRAY (json) {
        uint64_t value = json_whole(json, most);
        if (count < wanted)
            values[count] = value;
        count += count <= wanted;
    }
    if (count != wanted)
        json_fail(json, "\"%s\" does not have %u numbers", json->key, wanted);
}

static void read_shape(Json *json, uint32_t shape[3])
{
    uint64_t values[3] = {0};
    read_wholes(json, values, 3, UINT32_MAX);
    for (int i = 0; i < 3; i++)
        shape[i] = (uint32_t)values[i];
}

static void read_arguments(Reader *r, Activity *a)
{
    Json *json = r->json;
    JSON_OBJECT (json) {
        MEMBER("correlation", a->correlation = read_u32(json))
        MEMBER("work", a->detail = read_name(r))
        MEMBER("domain", a->detail = read_name(r))
        MEMBER("colour", a->colour = read_u32(json))
        MEMBER("device", a->device = (uint8_t)json_whole(json, UINT8_MAX))
        MEMBER("context", a->context = read_u32(json))
        MEMBER("stream", a->stream = read_u32(json))
        MEMBER("thread", a->thread = read_u32(json))
        MEMBER("issued", a->issued = read_time(json))
        MEMBER("grid", read_shape(json, a->grid))
        MEMBER("block", read_shape(json, a->block))
        MEMBER("static_shared", a->static_shared = read_u32(json))
        MEMBER("dynamic_shared", a->dynamic_shared = read_u32(json))
        MEMBER("registers", a->registers = read_u32(json))
        MEMBER("bytes", a->bytes = json_whole(json, UINT64_MAX))
        MEMBER("source", a->source = read_storage(json))
        MEMBER("destination", a->destination = read_storage(json))
        json_skip(json);
    }
}

static void read_event(Reader *r)
{
    Json *json = r->json;
    Activity a = {.kind = ACTIVITY_KIND_COUNT, .start = UINT64_MAX, .duration = UINT64_MAX};
    uint32_t row = 0;
    char phase = '\0';
    JSON_OBJECT (json) {
        MEMBER("ph", phase = json_string(json)[0])
        MEMBER("cat",
               a.kind = index_of(json_string(json), activity_categories, ACTIVITY_KIND_COUNT))
        MEMBER("tid", row = read_u32(json))
        MEMBER("ts", a.start = read_time(json))
        MEMBER("dur", a.duration = read_time(json))
        MEMBER("name", a.name = read_name(r))
        MEMBER("args", read_arguments(r, &a))
        json_skip(json);
    }
    if (phase == 'M' || phase == 'e') /* these say again what other members say */
        return;
    if (a.kind == ACTIVITY_KIND_COUNT)
        json_fail(json, "an event has no \"cat\" that we know");
    if (a.start == UINT64_MAX || a.duration == UINT64_MAX)
        json_fail(json, "an event lacks \"ts\" or \"dur\"");
    if (!activity_is_on_device(&a)) {
        a.thread = row;
        a.issued = a.start;
    }
    if (!json->problem[0])
        profile_add(r->profile, &a);
}

static Sample *read_sample(Reader *r, CubinEvent event)
{
    Json *json = r->json;
    Sample *sample = ARENA_NEW(r->profile->arena, Sample);
    sample->event = event;
    JSON_OBJECT (json) {
        MEMBER("bytes", sample->bytes = read_u32(json))
        MEMBER("mask", sample->mask = read_u32(json))
        MEMBER("warp", sample->warp = read_u32(json))
        MEMBER("block_x", sample->block_x = read_u32(json))
        MEMBER("transactions", sample->transactions = read_u32(json))
        MEMBER("excess", sample->excess = read_u32(json))
        MEMBER("addresses", read_wholes(json, sample->addresses, WARP_SIZE, UINT64_MAX))
        json_skip(json);
    }
    if (!sample_is_sound(sample))
        json_fail(json, "a sample is of no access that a warp can make");
    return sample;
}

static void read_count(Reader *r, Line *line, CubinEvent event)
{
    Json *json = r->json;
    JSON_OBJECT (json) {
#define AS_READ(field) MEMBER(#field, line->counts.of[event].field = json_whole(json, UINT64_MAX))
        COUNT_FIELDS(AS_READ)
        if (event < (CubinEvent)CUBIN_ACCESS_EVENTS)
            MEMBER("sample", line->samples[event] = read_sample(r, event))
        json_skip(json);
    }
}

static void read_line(Reader *r, Kernel *kernel)
{
    Json *json = r->json;
    Line *line = ARENA_NEW(r->profile->arena, Line);
    JSON_OBJECT (json) {
        MEMBER("line", line->number = read_u32(json))
        MEMBER("file", line->file = read_name(r))
        CubinEvent event = index_of(json->key, event_names, CUBIN_EVENT_COUNT);
        if (event < CUBIN_EVENT_COUNT)
            read_count(r, line, event);
        else
            json_skip(json);
    }
    VEC_PUSH(r->profile->arena, &kernel->lines, line);
}

static void read_spreads(Json *json, Kernel *kernel)
{
    JSON_OBJECT (json) {
        MetricId id = metric_find(json->key);
        Spread spread = {0};
        JSON_OBJECT (json) {
            MEMBER("min", spread.min = json_number(json))
            MEMBER("max", spread.max = json_number(json))
            MEMBER("sum", spread.sum = json_number(json))
            json_skip(json);
        }
        if (id < METRIC_COUNT)
            kernel->spreads[id] = spread;
    }
}

static double read_figure(Json *json)
{
    double value = json_number(json);
    if (!(value >= 0 && value < 1e30))
        json_fail(json, "\"%s\" is %g, which no prediction has", json->key, value);
    return value;
}

static void read_limits(Json *json, Prediction *p)
{
    JSON_OBJECT (json) {
#define AS_LIMIT_READ(id, key, ...) MEMBER(key, p->limit_ns[LIMIT_##id] = read_figure(json))
        LIMITS(AS_LIMIT_READ)
        json_skip(json);
    }
}

static void read_prediction(Reader *r, Prediction *p)
{
    Json *json = r->json;
    JSON_OBJECT (json) {
#define AS_FIGURE_READ(name) MEMBER(#name, p->name = read_figure(json))
        PREDICTION_FIGURES(AS_FIGURE_READ)
        MEMBER("grid", read_shape(json, p->grid))
        MEMBER("block", read_shape(json, p->block))
        MEMBER("context", p->context = read_u32(json))
        MEMBER("stream", p->stream = read_u32(json))
        MEMBER("file", p->file = read_name(r))
        MEMBER("line", p->line = read_u32(json))
        MEMBER("limit_ns", read_limits(json, p))
        json_skip(json);
    }
}

static void read_kernel(Reader *r)
{
    Json *json = r->json;
    Kernel *kernel = ARENA_NEW(r->profile->arena, Kernel);
    for (MetricId id = 0; id < METRIC_COUNT; id++)
        kernel->spreads[id] = (Spread){NAN, NAN, NAN};
    JSON_OBJECT (json) {
        MEMBER("name", kernel->name = read_name(r))
        MEMBER("device", kernel->device = read_u32(json))
        MEMBER("launches", kernel->launches = json_whole(json, UINT64_MAX))
        MEMBER("metrics", read_spreads(json, kernel))
        MEMBER("prediction", read_prediction(r, &kernel->longest))
        MEMBER("lines", JSON_ARRAY (json) read_line(r, kernel))
        json_skip(json);
    }
    VEC_PUSH(r->profile->arena, &r->profile->kernels, kernel);
}

static void read_source(Reader *r)
{
    Json *json = r->json;
    Source source = {0, ""};
    JSON_OBJECT (json) {
        MEMBER("file", source.file = read_name(r))
        MEMBER("text", source.text = read_text(r))
        json_skip(json);
    }
    VEC_PUSH(r->profile->arena, &r->profile->sources, source);
}

static void read_label(Reader *r)
{
    Json *json = r->json;
    Label label = {0};
    JSON_OBJECT (json) {
        MEMBER("name", label.name = read_name(r))
        label.kind = index_of(json->key, label_kinds, LABEL_KIND_COUNT);
        if (label.kind == LABEL_KIND_COUNT)
            json_fail(json, "\"%s\" is nothing that has a label", json->key);
        label.id = read_u32(json);
    }
    profile_add_label(r->profile, label);
}

static uint32_t read_version(Json *json)
{
    uint32_t version = read_u32(json);
    if (version != TRACE_VERSION)
        json_fail(json, "it has version %u of the format, and this Heddle reads version %d",
                  version, TRACE_VERSION);
    return version;
}

static const GpuCard *read_card(Json *json)
{
    const char *name = json_string(json);
    const GpuCard *card = gpu_find_card(name);
    if (!card)
        json_fail(json, "\"%.40s\" is no card that this Heddle knows", name);
    return card;
}

static uint32_t read_header(Reader *r)
{
    Json *json = r->json;
    Profile *profile = r->profile;
    uint32_t version = 0;
    JSON_OBJECT (json) {
        MEMBER("version", version = read_version(json))
        MEMBER("pid", profile->pid = read_u32(json))
        MEMBER("rank", profile->rank = (int32_t)json_whole(json, INT32_MAX))
        MEMBER("on_cpu", profile->is_on_cpu = json_boolean(json))
        MEMBER("counted", profile->is_counted = json_boolean(json))
        MEMBER("predicted_for", profile->card = read_card(json))
        MEMBER("lost", profile->lost = json_whole(json, UINT64_MAX))
        MEMBER("command", profile->command = read_text(r))
        MEMBER("metrics", profile->metrics = read_text(r))
        MEMBER("labels", JSON_ARRAY (json) read_label(r))
        json_skip(json);
    }
    return version;
}

static void read_trace(Reader *r)
{
    Json *json = r->json;
    uint32_t version = 0;
    bool has_events = false;
    if (json->next == EOF && !ferror(json->file))
        json_fail(json, "it is empty");
    if (json->next == 'S')
        json_fail(json, "it is not JSON; the SQLite files of NVIDIA's nvprof cannot be read");
    JSON_OBJECT (json) {
        MEMBER("heddle", version = read_header(r))
        MEMBER("traceEvents", has_events = true; JSON_ARRAY (json) read_event(r))
        MEMBER("kernels", JSON_ARRAY (json) read_kernel(r))
        MEMBER("sources", JSON_ARRAY (json) read_source(r))
        json_skip(json);
    }
    json_finish(json);
    if (!version)
        json_fail(json, "it has no \"heddle\" member with a version, so Heddle did not write it");
    if (!has_events)
        json_fail(json, "it has no \"traceEvents\"");
}

static void read_within_bounds(Reader *r)
{
    Arena *arena = r->profile->arena;
    jmp_buf exhausted;
    arena->limit = MOST_MEMORY;
    arena->exhausted = &exhausted;
    if (setjmp(exhausted) == 0)
        read_trace(r);
    else
        json_fail(r->json, "its names and counts need more than %d MiB", MOST_MEMORY >> 20);
    arena->limit = 0;
    arena->exhausted = NULL;
}

bool trace_read(Profile *profile, FILE *file, const char *path, Diag *diag)
{
    Json json = json_start(file, profile->arena);
    read_within_bounds(&(Reader){&json, profile, {.arena = profile->arena}});
    if (json.problem[0])
        return diag_error(diag, (SrcLoc){path, (uint32_t)json.line, 0},
                          "cannot read this trace: %s", json.problem);
    profile_finish(profile);
    return true;
}
