#include "tools/prof/predict/line_events.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_EVENTS = 1 << 19, RECENT_EVENTS = 4 };

void line_events_add(LineEvents *events, const LineEvent *event)
{
    if (events->count == events->capacity) {
        size_t capacity = 2 * events->capacity + 16;
        LineEvent *items = realloc(events->items, capacity * sizeof *items);
        if (!items)
            return;
        *events = (LineEvents){items, events->count, capacity};
    }
    events->items[events->count++] = *event;
}

/* The result is the same in whichever order events are joined. */
static bool join(LineEvent *into, const LineEvent *event)
{
    if (into->line != event->line || into->time != event->time)
        return false;
    into->op = min_u32(into->op, event->op);
    into->warp = min_u32(into->warp, event->warp);
    into->read_words |= event->read_words;
    into->written_words |= event->written_words;
    return true;
}

void line_events_join(LineEvents *events, const LineEvent *event)
{
    for (size_t back = 1; back <= min_u64(events->count, RECENT_EVENTS); back++)
        if (join(&events->items[events->count - back], event))
            return;
    line_events_add(events, event);
}

static int compare(const void *left, const void *right)
{
    const LineEvent *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static void keep_sampled(LineEvents *events, uint32_t hashes)
{
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++)
        if (cubin_line_hash(events->items[i].line * LINE_BYTES) < hashes)
            events->items[kept++] = events->items[i];
    events->count = kept;
}

void line_events_merge(LineEvents *events, _Atomic uint32_t *sampled_hashes)
{
    keep_sampled(events, *sampled_hashes);
    if (!events->count)
        return;
    qsort(events->items, events->count, sizeof(LineEvent), compare);
    size_t last = 0;
    for (size_t i = 1; i < events->count; i++)
        if (!join(&events->items[last], &events->items[i]))
            events->items[++last] = events->items[i];
    events->count = last + 1;
}

void line_events_thin(LineEvents *events, _Atomic uint32_t *sampled_hashes)
{
    while (events->count > MOST_EVENTS) {
        uint32_t hashes = *sampled_hashes;
        keep_sampled(events, hashes);
        if (events->count > MOST_EVENTS)
            atomic_compare_exchange_strong(sampled_hashes, &hashes, hashes / 2);
    }
}
