#include "tools/check/layer/task.h"

#include <stdlib.h>

#include "tools/check/layer/shadow.h"

Task *task_new(WorkKind kind, const char *name, const CallStack *stack)
{
    Task *task = CHECK_NEW(Task);
    task->kind = kind;
    task->name = name;
    task->stack = stack;
    task->order = finding_next_order();
    task->uses_by_object.arena = &task->arena;
    return task;
}

void task_free(Task *task)
{
    for (Use *use = task->uses; use; use = use->next) {
        for (Touch touch = 0; touch < TOUCH_KINDS; touch++)
            footprint_free(&use->footprints[touch]);
        object_release(use->object);
    }
    clock_release(task->clock);
    arena_free(&task->arena);
    free(task);
}

const Use *task_find_use(const Task *task, const Object *object)
{
    return map_get(&task->uses_by_object, (const void *)&object, sizeof object);
}

Use *task_use(Task *task, Object *object)
{
    lock_acquire(&task->lock);
    Use *use = (Use *)task_find_use(task, object);
    if (!use) {
        use = ARENA_NEW(&task->arena, Use);
        use->object = object_retain(object);
        for (Touch touch = 0; touch < TOUCH_KINDS; touch++)
            use->footprints[touch].size = object->range.size;
        use->next = task->uses;
        task->uses = use;
        map_put(&task->uses_by_object, (const void *)&object, sizeof object, use);
        if (task->launch)
            contents_review(object);
    }
    lock_release(&task->lock);
    return use;
}

void task_touch(Task *task, Object *object, Touch touch, uint64_t offset, uint64_t size)
{
    if (task->has_footprints)
        footprint_add(&task_use(task, object)->footprints[touch], offset, size);
}
