#include <stdlib.h>
#include <string.h>

#include "tools/check/report/source.h"

static const Note *rival_of(const Entry *entry)
{
    VEC_FOR_EACH (note, &entry->notes)
        if (note->is_rival)
            return note;
    return NULL;
}

/* Names a note's line; and for host code its callers too, since wrappers are common there. */
static const char *place_key(Arena *arena, const Note *note)
{
    Text key = {.arena = arena};
    for (uint32_t i = 0; note && i < note->frames.count; i++) {
        const Frame *frame = &note->frames.items[i];
        if (frame->file)
            text_printf(&key, "%s:%u ", frame->file, frame->line);
        else
            text_printf(&key, "%s+%llu ", frame->object, (unsigned long long)frame->offset);
        if (!frame->object)
            break;
    }
    return text_string(&key);
}

static bool is_race(const Entry *entry)
{
    return (entry->kind == CHECK_RACE || entry->kind == CHECK_STREAM_RACE) &&
           entry->certainty == CERTAIN && entry->count;
}

static const char *launch_key(Arena *arena, const Entry *entry)
{
    return arena_printf(arena, "%u #%llu", entry->process, (unsigned long long)entry->order);
}

static const char *line_key(Arena *arena, const Entry *entry, const Note *note)
{
    return arena_printf(arena, "%u %s", entry->process, place_key(arena, note));
}

/* The launches and the lines that have a race. */
static Map find_races(const Report *report)
{
    Arena *arena = report->arena;
    Map races = {.arena = arena};
    VEC_FOR_EACH (each, &report->entries) {
        if (!is_race(*each))
            continue;
        map_put_string(&races, launch_key(arena, *each), *each);
        map_put_string(&races, line_key(arena, *each, &(*each)->head), *each);
        map_put_string(&races, line_key(arena, *each, rival_of(*each)), *each);
    }
    return races;
}

/* CUB's kernels order their blocks by looking back, without fences, and compute on the unwritten
 * part of a last tile. */
static bool is_library_habit(const Entry *entry)
{
    const Note *rival = rival_of(entry);
    const char *message = entry->head.message;
    if (!entry->kernel || !starts_with(entry->kernel, "void cub::") || !entry->head.is_in_library)
        return false;
    if (entry->kind == CHECK_RACE)
        return rival && rival->is_in_library;
    return entry->kind == CHECK_UNINITIALIZED &&
           (strstr(message, "shared") || strstr(message, "local"));
}

/* Python leaves objects alive when it exits, and its packages keep freed memory for reuse. Triton's
 * compiler has all lanes of a warp write a partial result to its shared array. */
static bool is_python_habit(const Entry *entry)
{
    if (entry->kind == CHECK_LEAK)
        return entry->head.is_from_python;
    return entry->kind == CHECK_RACE && entry->certainty == DOUBTFUL &&
           strstr(entry->head.message, "'global_smem'");
}

/* Triton has no threads to guard with an `if`. */
static void advise_for_triton(Report *report, Entry *entry)
{
    const Frames *frames = &entry->head.frames;
    bool is_overrun = entry->kind == CHECK_OUT_OF_BOUNDS && entry->kernel && frames->count;
    const char *line = is_overrun ? source_line(report, frames->items) : NULL;
    if (line &&
        (strstr(line, "tl.load(") || strstr(line, "tl.store(") || strstr(line, "tl.atomic_")))
        entry->help = "the last block usually reaches past the end of the data; pass mask=, as in "
                      "'mask=offsets < n', and check the strides";
}

/* Settles its certainty. False if it should not be reported. */
static bool judge(Report *report, const Map *races, Entry *entry)
{
    Arena *arena = report->arena;
    const Frames *frames = &entry->head.frames;
    if (!entry->count || is_library_habit(entry) || is_python_habit(entry))
        return false;
    advise_for_triton(report, entry);
    if (entry->certainty == IF_DISCARDED) {
        const char *message = entry->head.message;
        entry->certainty = CERTAIN;
        return frames->count &&
               source_discards_result(report, frames->items,
                                      arena_strndup(arena, message, strcspn(message, " ")));
    }
    if (entry->certainty == IF_IT_RACES) {
        bool is_cause = map_get_string(races, launch_key(arena, entry));
        entry->certainty = is_cause ? CERTAIN : DOUBTFUL;
    }
    /* The loser of a race reads memory that is not yet written. */
    bool may_follow_from_race = entry->kind == CHECK_UNINITIALIZED ||
                                (entry->kind == CHECK_RACE && entry->certainty == DOUBTFUL);
    return !may_follow_from_race || !map_get_string(races, line_key(arena, entry, &entry->head));
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = *(Entry *const *)left, *b = *(Entry *const *)right;
    uint64_t keys[][2] = {{a->process, b->process},
                          {a->certainty, b->certainty},
                          {a->order, b->order},
                          {a->rank, b->rank},
                          {a->number, b->number}};
    for (size_t i = 0; i < ARRAY_LEN(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static const char *identity(const Report *report, const Entry *entry)
{
    const char *own = place_key(report->arena, &entry->head);
    const char *rival = place_key(report->arena, rival_of(entry));
    bool is_swapped = strcmp(own, rival) > 0;
    return arena_printf(report->arena, "%d %d %s|%s", entry->kind, entry->certainty,
                        is_swapped ? rival : own, is_swapped ? own : rival);
}

static void merge_repeats(Report *report)
{
    Map seen = {.arena = report->arena}, counted = {.arena = report->arena};
    uint32_t kept = 0;
    VEC_FOR_EACH (each, &report->entries) {
        const char *key = identity(report, *each);
        const char *in_process = arena_printf(report->arena, "%u %s", (*each)->process, key);
        Entry *first = map_get_string(&seen, key);
        if (first) {
            first->count += (*each)->count;
            first->process_count += !map_get_string(&counted, in_process);
        } else {
            map_put_string(&seen, key, *each);
            report->entries.items[kept++] = *each;
        }
        map_put_string(&counted, in_process, report);
    }
    report->entries.count = kept;
}

void report_triage(Report *report)
{
    Map races = find_races(report);
    uint32_t kept = 0;
    VEC_FOR_EACH (each, &report->entries)
        if (judge(report, &races, *each))
            report->entries.items[kept++] = *each;
    report->entries.count = kept;
    if (kept)
        qsort((void *)report->entries.items, kept, sizeof(Entry *), compare_entries);
    merge_repeats(report);
}

uint32_t report_count_errors(const Report *report)
{
    uint32_t count = 0;
    VEC_FOR_EACH (entry, &report->entries)
        count += (*entry)->certainty == CERTAIN;
    return count;
}
