#include "tools/check/layer/timeline.h"

#include <string.h>

#include "tools/check/layer/stream_race.h"

enum { MOST_ENDED = 1024 };
#define HOST_STREAM UINT64_MAX

typedef struct Timeline {
    const char *name;
    Clock *clock;
    uint64_t ticks;
    bool is_adrift;
    /* In that of a context's legacy stream: the work of its blocking streams, and of all. */
    Clock *blocking, *everything;
} Timeline;

static Lock lock;
static Arena arena;
static Map timelines = {.arena = &arena}, events = {.arena = &arena};
static Timeline host = {.name = "the host"};
static void (*wait_observer)(Clock *host);
static atomic_bool has_streams;

static Task *oldest_pending, *newest_pending;
/* Those that later work may yet race with, oldest first. */
static Task *ended[MOST_ENDED];
static size_t ended_count;

bool timeline_has_streams(void)
{
    return has_streams;
}

void timeline_note_stream(void)
{
    has_streams = true;
}

static Timeline *timeline_by_id(uint64_t id, bool is_legacy)
{
    static unsigned named;
    Timeline *timeline = map_get(&timelines, &id, sizeof id);
    if (timeline)
        return timeline;
    timeline = ARENA_NEW(&arena, Timeline);
    timeline->name = is_legacy ? "the default stream" : arena_printf(&arena, "stream %u", ++named);
    has_streams |= timelines.count != 0;
    map_put(&timelines, &id, sizeof id, timeline);
    return timeline;
}

static Timeline *timeline_for(const ToolStream *stream)
{
    return timeline_by_id(stream->id, stream->id == stream->legacy_id);
}

static Timeline *legacy_of(const ToolStream *stream)
{
    return timeline_by_id(stream->legacy_id, true);
}

/* Adds what new work in the stream would follow. */
static void join_predecessors(Clock **clock, const ToolStream *stream)
{
    Timeline *own = timeline_for(stream), *legacy = legacy_of(stream);
    clock_join(clock, own->clock);
    clock_join(clock, host.clock);
    if (stream->is_blocking)
        clock_join(clock, own == legacy ? legacy->blocking : legacy->clock);
}

static void advance_stream(const ToolStream *stream, Clock *also)
{
    Timeline *own = timeline_for(stream), *legacy = legacy_of(stream);
    join_predecessors(&own->clock, stream);
    clock_join(&own->clock, also);
    clock_join(&legacy->everything, own->clock);
    if (stream->is_blocking)
        clock_join(&legacy->blocking, own->clock);
}

static void enlist(Task *task, Timeline *timeline)
{
    task->stream_name = timeline->name;
    task->is_adrift |= timeline->is_adrift;
    task->clock = clock_retain(timeline->clock);
    task->previous = newest_pending;
    *(newest_pending ? &newest_pending->next : &oldest_pending) = task;
    newest_pending = task;
}

void timeline_submit(const ToolStream *stream, Task *task)
{
    lock_acquire(&lock);
    Timeline *timeline = timeline_for(stream);
    task->stream = stream->id;
    task->tick = ++timeline->ticks;
    clock_advance(&timeline->clock, task->stream, task->tick);
    advance_stream(stream, NULL);
    enlist(task, timeline);
    lock_release(&lock);
}

Task *timeline_host_task(const CallStack *stack)
{
    Task *task = task_new(WORK_HOST, NULL, stack);
    lock_acquire(&lock);
    task->has_footprints = true;
    task->stream = HOST_STREAM;
    task->tick = ++host.ticks;
    clock_advance(&host.clock, HOST_STREAM, task->tick);
    enlist(task, &host);
    lock_release(&lock);
    return task;
}

static bool precedes(const Task *task, const Clock *clock)
{
    return clock_time(clock, task->stream) >= task->tick;
}

/* Forgets the tasks that all unfinished and future work follows. */
static void forget_settled(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < ended_count; i++) {
        Task *task = ended[i];
        if (!task->settled_at && precedes(task, host.clock))
            task->settled_at = finding_next_order();
        if (task->settled_at && (!oldest_pending || oldest_pending->order > task->settled_at))
            task_free(task);
        else
            ended[kept++] = task;
    }
    ended_count = kept;
}

static void remember(Task *task)
{
    if (ended_count == MOST_ENDED) {
        for (size_t i = 0; i < MOST_ENDED / 4; i++)
            task_free(ended[i]);
        ended_count -= MOST_ENDED / 4;
        memmove((void *)ended, (void *)(ended + MOST_ENDED / 4), ended_count * sizeof *ended);
    }
    ended[ended_count++] = task;
}

void timeline_end(Task *task)
{
    lock_acquire(&lock);
    *(task->previous ? &task->previous->next : &oldest_pending) = task->next;
    *(task->next ? &task->next->previous : &newest_pending) = task->previous;
    bool can_race = task->has_footprints && task->uses && !task->is_adrift;
    for (size_t i = 0; can_race && i < ended_count; i++) {
        const Task *other = ended[i];
        if (other->stream != task->stream && !precedes(other, task->clock) &&
            !precedes(task, other->clock))
            stream_race_compare(task, other);
    }
    if (can_race)
        remember(task);
    else
        task_free(task);
    if (!oldest_pending)
        forget_settled();
    lock_release(&lock);
}

bool timeline_is_idle(void)
{
    lock_acquire(&lock);
    bool is_idle = !oldest_pending;
    lock_release(&lock);
    return is_idle;
}

static Clock **clock_of_event(CUevent event)
{
    Clock **clock = (Clock **)map_get(&events, (const void *)&event, sizeof event);
    if (!clock) {
        clock = ARENA_NEW(&arena, Clock *);
        map_put(&events, (const void *)&event, sizeof event, (void *)clock);
    }
    return clock;
}

void timeline_record(const ToolStream *stream, CUevent event)
{
    lock_acquire(&lock);
    advance_stream(stream, NULL);
    clock_clear(clock_of_event(event));
    clock_join(clock_of_event(event), timeline_for(stream)->clock);
    lock_release(&lock);
}

void timeline_await(const ToolStream *stream, CUevent event)
{
    lock_acquire(&lock);
    /* A new event may have the address of an old one. */
    advance_stream(stream, tool_event_was_recorded(event) ? *clock_of_event(event) : NULL);
    lock_release(&lock);
}

void timeline_cast_adrift(const ToolStream *stream)
{
    lock_acquire(&lock);
    timeline_for(stream)->is_adrift = true;
    lock_release(&lock);
}

Clock *timeline_of_stream(const ToolStream *stream)
{
    Clock *clock = NULL;
    lock_acquire(&lock);
    join_predecessors(&clock, stream);
    lock_release(&lock);
    return clock;
}

Clock *timeline_of_context(const ToolStream *stream)
{
    lock_acquire(&lock);
    Clock *clock = clock_retain(legacy_of(stream)->everything);
    lock_release(&lock);
    return clock;
}

Clock *timeline_of_event(CUevent event)
{
    lock_acquire(&lock);
    Clock *clock = tool_event_was_recorded(event) ? clock_retain(*clock_of_event(event)) : NULL;
    lock_release(&lock);
    return clock;
}

void timeline_host_waited(Clock *clock)
{
    lock_acquire(&lock);
    clock_join(&host.clock, clock);
    forget_settled();
    Clock *known = clock_retain(host.clock);
    lock_release(&lock);
    if (wait_observer)
        wait_observer(known);
    clock_release(known);
}

void timeline_on_wait(void (*on_wait)(Clock *host))
{
    wait_observer = on_wait;
}
