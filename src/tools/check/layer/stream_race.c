#include "tools/check/layer/stream_race.h"

#include <inttypes.h>

typedef struct Side {
    const Task *task;
    const Use *use;
    Touch touch;
} Side;

static bool is_host(const Task *task)
{
    return task->kind == WORK_HOST;
}

static Place place_of(Side side)
{
    if (side.task->kind != WORK_KERNEL)
        return place_on_host(side.task->stack);
    return place_on_device(side.task->lines, side.use->footprints[side.touch].sites[0]);
}

static const char *actor(Draft *draft, const Task *task)
{
    if (is_host(task))
        return "the host";
    return arena_printf(&draft->arena, "%s%s in %s", task->kind == WORK_KERNEL ? "kernel " : "",
                        task->name, task->stream_name);
}

static const char *verb(Side side)
{
    static const char *const verbs[] = {"reads", "writes", "updates"};
    return side.task->kind == WORK_FREE ? "frees" : verbs[side.touch];
}

static void add_kernel_notes(Draft *draft, Side side)
{
    const Task *task = side.task;
    const Footprint *footprint = &side.use->footprints[side.touch];
    if (task->kind != WORK_KERNEL)
        return;
    for (size_t i = 1; i < FOOTPRINT_SITES && footprint->sites[i]; i++)
        finding_note(draft, place_on_device(task->lines, footprint->sites[i]),
                     "%s also %s the allocation here", task->name, verb(side));
    finding_note(draft, place_on_host(task->stack), "%s was launched here", task->name);
}

static const char *advise(const Task *late, const Task *early)
{
    if (early->is_staged)
        return "cudaMemcpy from pageable memory may return before the bytes land, and a "
               "non-blocking stream does not wait for it; use cudaMemcpyAsync in that stream, or "
               "call cudaDeviceSynchronize after the copy";
    if (is_host(late))
        return "launches and asynchronous copies return before they have run; call "
               "cudaStreamSynchronize or cudaDeviceSynchronize before the host uses the memory";
    return "streams run in any order; put both in one stream, or use cudaEventRecord after the "
           "first and cudaStreamWaitEvent before the second";
}

static void report(Side late, Side early, uint64_t offset)
{
    const Object *object = late.use->object;
    Draft draft;
    /* It ranks with the earlier, since either may read rubbish as a result. */
    Topic topic = {CHECK_STREAM_RACE, .place = place_of(late), .rival = place_of(early),
                   .order = early.task->order};
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "%s %s byte %" PRIu64 " of %s without waiting for %s",
                actor(&draft, late.task), verb(late), offset, object_describe(&draft, object),
                actor(&draft, early.task));
    finding_rival(&draft, "%s %s it here", actor(&draft, early.task), verb(early));
    add_kernel_notes(&draft, late);
    add_kernel_notes(&draft, early);
    object_add_notes(&draft, object);
    finding_end(&draft, advise(late.task, early.task));
}

/* Work that runs side by side can hand data over through flags, with fences. */
static bool communicate(const Task *late, const Task *early)
{
    if (!late->signals && !early->signals)
        return false;
    for (const Use *use = early->uses; use; use = use->next) {
        const Use *other = task_find_use(late, use->object);
        if (use->has_flags &&
            (is_host(late) ? object_is_host_visible(use->object) : other && other->has_flags))
            return true;
    }
    return false;
}

static bool find_conflict(Side *late, Side *early, uint64_t *offset)
{
    static const Touch conflicts[][2] = {
        {TOUCH_READ, TOUCH_WRITE},  {TOUCH_WRITE, TOUCH_WRITE},  {TOUCH_WRITE, TOUCH_READ},
        {TOUCH_READ, TOUCH_ATOMIC}, {TOUCH_WRITE, TOUCH_ATOMIC}, {TOUCH_ATOMIC, TOUCH_WRITE},
        {TOUCH_ATOMIC, TOUCH_READ},
    };
    for (size_t i = 0; i < ARRAY_LEN(conflicts); i++) {
        late->touch = conflicts[i][0];
        early->touch = conflicts[i][1];
        if (footprints_overlap(&late->use->footprints[late->touch],
                               &early->use->footprints[early->touch], offset))
            return true;
    }
    return false;
}

void stream_race_compare(const Task *a, const Task *b)
{
    Side late = {.task = a->order > b->order ? a : b}, early = {.task = late.task == a ? b : a};
    if (communicate(late.task, early.task))
        return;
    for (late.use = late.task->uses; late.use; late.use = late.use->next) {
        uint64_t offset;
        early.use = task_find_use(early.task, late.use->object);
        if (early.use && late.use->object->kind != OBJECT_INTERNAL &&
            find_conflict(&late, &early, &offset))
            report(late, early, offset);
    }
}
