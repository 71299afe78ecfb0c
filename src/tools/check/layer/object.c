#include "tools/check/layer/object.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_REMAINS = 1 << 16, NEARNESS = 1 << 20 };

static Lock lock;
/* Heap blocks lie inside an allocation, so they have the first tree and are looked for first. */
static Ranges trees[2];
/* The freed objects that are remembered, as a ring. Each has a reference from here too. */
static Object *remains[MOST_REMAINS];
static size_t remains_count;

static Ranges *tree_for(ObjectKind kind)
{
    return &trees[kind != OBJECT_HEAP_BLOCK];
}

Object *object_retain(Object *object)
{
    if (object)
        object->references++;
    return object;
}

void object_release(Object *object)
{
    if (!object || --object->references)
        return;
    free(object->contents.shadow);
    free(object);
}

static void unlist(Object *object)
{
    Ranges *tree = tree_for(object->kind);
    if (ranges_floor(tree, object->range.start) != &object->range)
        return;
    ranges_remove(tree, &object->range);
    object_release(object);
}

static void clear_range(Ranges *tree, const Range *range)
{
    for (Range *old; (old = ranges_overlap(tree, range->start, range->size));)
        unlist((Object *)old);
}

Object *object_add(uint64_t start, uint64_t size, ObjectKind kind, MemoryKind memory, Deed made)
{
    Object *object = CHECK_NEW(Object);
    *object = (Object){.range = {.start = start, .size = max_u64(size, 1)},
                       .references = 2,
                       .kind = kind,
                       .memory = memory,
                       .made = made,
                       .contents.is_defined = true};
    lock_acquire(&lock);
    clear_range(tree_for(OBJECT_HEAP_BLOCK), &object->range);
    clear_range(tree_for(kind), &object->range);
    ranges_insert(tree_for(kind), &object->range);
    lock_release(&lock);
    return object;
}

void object_end(Object *object, Deed freed)
{
    /* A copy, so that the shadow goes as soon as no launch holds it. */
    Object *record = CHECK_NEW(Object);
    lock_acquire(&lock);
    if (!object->freed.order)
        object->freed = freed;
    object->is_freed = true;
    *record = (Object){.range = {.start = object->range.start, .size = object->range.size},
                       .references = 2,
                       .kind = object->kind,
                       .memory = object->memory,
                       .name = object->name,
                       .made = object->made,
                       .freed = object->freed,
                       .is_freed = true,
                       .contents.is_defined = true};
    clear_range(tree_for(OBJECT_HEAP_BLOCK), &record->range);
    clear_range(tree_for(record->kind), &record->range);
    ranges_insert(tree_for(record->kind), &record->range);
    Object **slot = &remains[remains_count++ % MOST_REMAINS];
    if (*slot)
        unlist(*slot);
    object_release(*slot);
    *slot = record;
    lock_release(&lock);
}

static Object *find(ObjectKind kind, uint64_t address, bool or_end)
{
    lock_acquire(&lock);
    Range *range = ranges_floor(tree_for(kind), address);
    bool is_inside = range && address - range->start < range->size + or_end;
    Object *found = is_inside ? object_retain((Object *)range) : NULL;
    lock_release(&lock);
    return found;
}

Object *object_at(uint64_t address, bool or_end)
{
    Object *block = find(OBJECT_HEAP_BLOCK, address, or_end);
    return block ? block : find(OBJECT_ALLOCATED, address, or_end);
}

Object *object_allocated_at(uint64_t address)
{
    return find(OBJECT_ALLOCATED, address, false);
}

Object *object_near(uint64_t address)
{
    if (!tool_range_has(tool_space.all, address))
        return NULL; /* registered memory's neighbours are the host's own */
    lock_acquire(&lock);
    Range *below = ranges_floor(tree_for(OBJECT_ALLOCATED), address);
    Range *above = ranges_ceiling(tree_for(OBJECT_ALLOCATED), address);
    uint64_t past = below ? address - min_u64(address, below->start + below->size) : UINT64_MAX;
    uint64_t before = above ? above->start - address : UINT64_MAX;
    Range *closest = min_u64(past, before) > NEARNESS ? NULL : past <= before ? below : above;
    Object *found = object_retain((Object *)closest);
    lock_release(&lock);
    return found;
}

void objects_visit(void (*visit)(Object *object, void *data), void *data)
{
    lock_acquire(&lock);
    for (size_t i = 0; i < ARRAY_LEN(trees); i++)
        for (Range *range = ranges_ceiling(&trees[i], 0); range;
             range = ranges_ceiling(&trees[i], range->start + 1))
            if (!((Object *)range)->is_freed)
                visit((Object *)range, data);
    lock_release(&lock);
}

const char *object_describe(Draft *draft, const Object *object)
{
    static const char *const memories[] = {[MEMORY_DEVICE] = "a device",
                                           [MEMORY_PINNED] = "a pinned",
                                           [MEMORY_MANAGED] = "a managed",
                                           [MEMORY_REGISTERED] = "a registered",
                                           [MEMORY_MAPPED] = "a mapped"};
    const char *size = draft_amount(draft, object->range.size, "byte");
    if (object->kind == OBJECT_ARRAY)
        return arena_printf(&draft->arena, "a CUDA array of %s", size);
    if (!object->name)
        return arena_printf(&draft->arena, "%s allocation of %s",
                            object->kind == OBJECT_HEAP_BLOCK ? "a heap" : memories[object->memory],
                            size);
    const char *space = object->kind == OBJECT_CONSTANT    ? "__constant__"
                        : object->memory == MEMORY_MANAGED ? "__managed__"
                                                           : "__device__";
    return arena_printf(&draft->arena, "the %s variable '%s' (%s)", space, object->name, size);
}

void object_add_notes(Draft *draft, const Object *object)
{
    if (!object->name && object->kind != OBJECT_INTERNAL)
        finding_note(draft, object->made.place, "%s made the allocation here", object->made.call);
    if (object->freed.order)
        finding_note(draft, object->freed.place, "%s freed it here", object->freed.call);
}

const char *describe_position(Draft *draft, int64_t offset, uint64_t bytes, uint64_t size)
{
    Arena *arena = &draft->arena;
    if (offset < 0)
        return arena_printf(arena, "%s before the start of",
                            draft_amount(draft, -(uint64_t)offset, "byte"));
    if ((uint64_t)offset > size)
        return arena_printf(arena, "at byte %" PRId64 ", which is %s past the end of", offset,
                            draft_amount(draft, (uint64_t)offset - size, "byte"));
    return arena_printf(arena, "at byte %" PRId64 "%s", offset,
                        (uint64_t)offset == size          ? ", just past the end of"
                        : (uint64_t)offset + bytes > size ? ", across the end of"
                                                          : " of");
}
