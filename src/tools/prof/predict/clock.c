#include "tools/prof/predict/clock.h"

#include <math.h>

enum { REMEMBERED_SPANS = 64 };

typedef enum PlaceKind { PLACE_STREAM, PLACE_CONTEXT, PLACE_ENGINE } PlaceKind;

/* The legacy stream waits for the blocking streams of its context, and they for it. */
typedef struct ContextEnds {
    double legacy, blocking, all;
} ContextEnds;

typedef struct Span {
    double start, end, share;
} Span;

/* The latest work of an engine. */
typedef struct Spans {
    Span items[REMEMBERED_SPANS];
    uint64_t count;
} Spans;

static void *place_of(Clock *clock, PlaceKind kind, uint64_t id, size_t size)
{
    uint64_t key[] = {kind, id};
    void *place = map_get(&clock->places, key, sizeof key);
    if (!place)
        map_put(&clock->places, key, sizeof key, place = arena_alloc(clock->places.arena, 1, size));
    return place;
}

static ContextEnds *context_ends(Clock *clock, uint64_t context)
{
    return place_of(clock, PLACE_CONTEXT, context, sizeof(ContextEnds));
}

static double *own_end(Clock *clock, const ClockStream *stream)
{
    return place_of(clock, PLACE_STREAM, stream->id, sizeof(double));
}

double clock_stream_end(Clock *clock, const ClockStream *stream)
{
    const ContextEnds *ends = context_ends(clock, stream->context);
    double others = stream->is_legacy ? ends->blocking : stream->is_blocking ? ends->legacy : 0;
    return fmax(*own_end(clock, stream), others);
}

double clock_context_end(Clock *clock, uint64_t context)
{
    return context_ends(clock, context)->all;
}

void clock_hold_stream(Clock *clock, const ClockStream *stream, double until)
{
    ContextEnds *ends = context_ends(clock, stream->context);
    double *own = own_end(clock, stream);
    *own = fmax(*own, until);
    ends->all = fmax(ends->all, until);
    if (stream->is_legacy)
        ends->legacy = *own;
    else if (stream->is_blocking)
        ends->blocking = fmax(ends->blocking, until);
}

void clock_hold_host(Clock *clock, double until)
{
    if (until > clock->host)
        clock->host = until + clock->card->timing->wake_us * 1e3;
}

void clock_end_call(Clock *clock)
{
    clock->call_start = clock->host;
    clock->call_is_charged = false;
}

/* A call costs the host the same however much it queues, as when it launches a graph. */
static double ready_time(Clock *clock, const ClockStream *stream, double gap_us)
{
    const GpuTiming *timing = clock->card->timing;
    if (!clock->call_is_charged)
        clock->host += timing->call_us * 1e3;
    clock->call_is_charged = true;
    return fmax(clock->call_start + timing->queue_us * 1e3,
                clock_stream_end(clock, stream) + gap_us * 1e3);
}

static double find_room(const Spans *spans, double start, ClockWork work)
{
    const Span *end = spans->items + min_u64(spans->count, REMEMBERED_SPANS);
    for (;;) {
        double load = work.share, first_end = INFINITY;
        for (const Span *span = spans->items; span < end; span++) {
            if (span->end <= start || span->start >= start + work.ns)
                continue;
            load += span->share;
            first_end = fmin(first_end, span->end);
        }
        if (load <= 1 || isinf(first_end))
            return start;
        start = first_end;
    }
}

double clock_run(Clock *clock, const ClockStream *stream, ClockWork work)
{
    bool shares_engine = work.engine == ENGINE_TO_HOST && clock->card->copy_engines < 2;
    uint64_t engine =
        (uint64_t)stream->device * ENGINE_COUNT + (shares_engine ? ENGINE_TO_DEVICE : work.engine);
    Spans *spans = place_of(clock, PLACE_ENGINE, engine, sizeof(Spans));
    double start = find_room(spans, ready_time(clock, stream, clock->card->timing->gap_us), work);
    spans->items[spans->count++ % REMEMBERED_SPANS] = (Span){start, start + work.ns, work.share};
    clock_hold_stream(clock, stream, start + work.ns);
    if (work.holds_host)
        clock_hold_host(clock, start + work.ns);
    return start;
}

double clock_record(Clock *clock, const ClockStream *stream)
{
    double time = ready_time(clock, stream, clock->card->timing->event_us);
    clock_hold_stream(clock, stream, time);
    return time;
}
