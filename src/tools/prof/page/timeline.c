/* The first activities are a bar each. After them, those that follow each other closely in a row
 * share a bar. A bar is [row, kind, start, duration, name, count, details]. */
#include "tools/prof/page/timeline.h"

#include <inttypes.h>

#include "tools/prof/trace/json.h"

enum { EXACT_BARS = 30000, MERGED_BARS = 30000, MOST_BARS = 200000, MOST_ROWS = 96 };

typedef enum RowKind { ROW_CALLS, ROW_RANGES, ROW_STREAM, ROW_OTHERS } RowKind;

typedef struct RowKey {
    uint32_t kind, device, id;
} RowKey;

typedef struct Row {
    RowKey key;
    uint32_t number;
    uint64_t total;
    Activity pending; /* stretched over all that it stands for */
    uint64_t pending_count;
    bool is_mixed;
} Row;

typedef struct Timeline {
    Profile *profile;
    FILE *out;
    Map rows_by_key, name_numbers;
    VEC(Row *) rows;
    VEC(Name) names;
    uint64_t seen, bars, left_out;
} Timeline;

static Row *row_of(Timeline *t, const Activity *a)
{
    RowKey key = {a->kind == ACTIVITY_CALL ? ROW_CALLS : ROW_RANGES, 0, a->thread};
    if (activity_is_on_device(a))
        key = (RowKey){ROW_STREAM, a->device, a->stream};
    Row *row = map_get(&t->rows_by_key, &key, sizeof key);
    if (!row && t->rows.count >= MOST_ROWS) {
        key = (RowKey){ROW_OTHERS, 0, 0};
        row = map_get(&t->rows_by_key, &key, sizeof key);
    }
    if (!row) {
        row = ARENA_NEW(t->profile->arena, Row);
        *row = (Row){.key = key, .number = t->rows.count};
        map_put(&t->rows_by_key, &key, sizeof key, row);
        VEC_PUSH(t->profile->arena, &t->rows, row);
    }
    return row;
}

static uint32_t number_of_name(Timeline *t, Name name)
{
    uintptr_t number = (uintptr_t)map_get(&t->name_numbers, &name, sizeof name);
    if (!number) {
        VEC_PUSH(t->profile->arena, &t->names, name);
        number = t->names.count;
        map_put(&t->name_numbers, &name, sizeof name, (void *)number);
    }
    return (uint32_t)number - 1;
}

static void write_details(FILE *out, const Activity *a)
{
    if (a->kind == ACTIVITY_RANGE || a->kind == ACTIVITY_MARK) {
        fprintf(out, ",{\"colour\":%u}", a->colour);
        return;
    }
    fprintf(out, ",{\"id\":%u", a->correlation);
    if (a->kind == ACTIVITY_KERNEL)
        fprintf(out, ",\"grid\":[%u,%u,%u],\"block\":[%u,%u,%u],\"shared\":%u", a->grid[0],
                a->grid[1], a->grid[2], a->block[0], a->block[1], a->block[2],
                a->static_shared + a->dynamic_shared);
    else if (a->kind == ACTIVITY_COPY || a->kind == ACTIVITY_FILL)
        fprintf(out, ",\"bytes\":%" PRIu64 ",\"memory\":[\"%s\",\"%s\"]", a->bytes,
                storage_names[a->source], storage_names[a->destination]);
    putc('}', out);
}

static void write_pending(Timeline *t, Row *row)
{
    const Activity *a = &row->pending;
    if (row->pending_count && t->bars >= MOST_BARS) {
        t->left_out += row->pending_count;
    } else if (row->pending_count) {
        fprintf(t->out, "%s[%u,\"%s\",%" PRIu64 ",%" PRIu64 ",%u,%" PRIu64, t->bars++ ? ",\n" : "",
                row->number, activity_categories[a->kind], a->start, a->duration,
                number_of_name(t, row->is_mixed ? 0 : a->name), row->pending_count);
        if (row->pending_count == 1)
            write_details(t->out, a);
        putc(']', t->out);
    }
    row->pending_count = 0;
}

static void count_in_row(void *state, const Activity *a)
{
    row_of(state, a)->total++;
}

static void add_bar(void *state, const Activity *a)
{
    Timeline *t = state;
    const Profile *profile = t->profile;
    Row *row = row_of(t, a);
    Activity *pending = &row->pending;
    /* Each row has a share of the bars, by how much it holds. */
    uint64_t share = 1 + MERGED_BARS * row->total / profile->activities.count;
    uint64_t grain = (profile->last_end - profile->first_start) / share;
    bool merges = ++t->seen > EXACT_BARS && profile->activities.count > EXACT_BARS + MERGED_BARS;
    if (merges && row->pending_count && pending->duration <= grain &&
        a->start + a->duration - pending->start <= grain) {
        pending->duration = max_u64(pending->duration, a->start + a->duration - pending->start);
        row->is_mixed |= a->name != pending->name;
        row->pending_count++;
        return;
    }
    write_pending(t, row);
    *pending = *a;
    row->pending_count = 1;
    row->is_mixed = false;
}

static void write_row(const Timeline *t, const RowKey *key)
{
    const Profile *profile = t->profile;
    Title thread = profile_title(profile, LABEL_THREAD, key->id);
    Title device = profile_title(profile, LABEL_DEVICE, key->device);
    Title stream = profile_title(profile, LABEL_STREAM, key->id);
    const char *const titles[][2] = {[ROW_CALLS] = {thread.text, "API calls"},
                                     [ROW_RANGES] = {thread.text, "Ranges"},
                                     [ROW_STREAM] = {device.text, stream.text},
                                     [ROW_OTHERS] = {"Further threads and streams", "Together"}};
    fprintf(t->out, "{\"kind\":%u,\"device\":%u,\"id\":%u,\"group\":", key->kind, key->device,
            key->id);
    json_write_string(t->out, titles[key->kind][0]);
    fputs(",\"title\":", t->out);
    json_write_string(t->out, titles[key->kind][1]);
    putc('}', t->out);
}

void timeline_write(Profile *profile, FILE *out)
{
    Timeline t = {profile, out, .rows_by_key.arena = profile->arena,
                  .name_numbers.arena = profile->arena};
    activities_visit(&profile->activities, count_in_row, &t);
    fputs("{\"bars\":[", out);
    activities_visit(&profile->activities, add_bar, &t);
    VEC_FOR_EACH (row, &t.rows)
        write_pending(&t, *row);
    fputs("],\n\"rows\":[", out);
    VEC_FOR_EACH (row, &t.rows) {
        fputs(row == t.rows.items ? "" : ",", out);
        write_row(&t, &(*row)->key);
    }
    fputs("],\n\"names\":[", out);
    VEC_FOR_EACH (name, &t.names) {
        fputs(name == t.names.items ? "" : ",", out);
        json_write_string(out, profile_name(profile, *name));
    }
    fprintf(out, "],\"leftOut\":%" PRIu64 "}", t.left_out);
}
