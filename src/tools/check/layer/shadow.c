#include "tools/check/layer/shadow.h"

#include <string.h>

void contents_begin(Object *object)
{
    if (!check_wants(CHECK_UNINITIALIZED))
        return;
    if (object->memory == MEMORY_DEVICE) {
        object->contents.shadow = check_alloc(object->range.size, 1);
        object->contents.is_defined = false;
    } else if (object->memory == MEMORY_MANAGED) {
        uint32_t *words = tool_real_address(object->range.start);
        for (uint64_t i = 0; i < object->range.size / sizeof *words; i++)
            words[i] = UNWRITTEN_PATTERN;
    }
}

void contents_define(Object *object, uint64_t offset, uint64_t size)
{
    Contents *contents = &object->contents;
    if (contents->is_defined)
        return;
    if (size < object->range.size) {
        memset(contents->shadow + offset, STORED_DEFINED, size);
        return;
    }
    lock_acquire(&contents->lock);
    contents->is_defined = contents->is_stale = true;
    lock_release(&contents->lock);
}

void contents_taint(Object *object)
{
    Contents *contents = &object->contents;
    if (!contents->is_defined && !contents->defined_prefix)
        return;
    lock_acquire(&contents->lock);
    if (contents->is_stale)
        memset(contents->shadow, STORED_DEFINED, object->range.size);
    contents->is_defined = contents->is_stale = false;
    contents->defined_prefix = 0;
    lock_release(&contents->lock);
}

size_t shadow_span(const uint8_t *shadow, size_t size, uint8_t stored)
{
    enum { STEP = 64 };
    size_t span = 0;
    for (; span + STEP <= size; span += STEP) {
        uint8_t differences = 0;
        for (size_t i = 0; i < STEP; i++)
            differences |= shadow[span + i] ^ stored;
        if (differences)
            break;
    }
    while (span < size && shadow[span] == stored)
        span++;
    return span;
}

void contents_copy(Object *to, uint64_t to_offset, const Object *from, uint64_t from_offset,
                   uint64_t size)
{
    if (!to->contents.shadow)
        return;
    if (!from || from->contents.is_defined ||
        shadow_span(from->contents.shadow + from_offset, size, STORED_DEFINED) == size) {
        contents_define(to, to_offset, size);
        return;
    }
    contents_taint(to);
    memmove(to->contents.shadow + to_offset, from->contents.shadow + from_offset, size);
}

void contents_review(Object *object)
{
    Contents *contents = &object->contents;
    if (contents->is_defined)
        return;
    lock_acquire(&contents->lock);
    uint64_t known = contents->defined_prefix;
    known += shadow_span(contents->shadow + known, object->range.size - known, STORED_DEFINED);
    contents->defined_prefix = known;
    contents->is_defined |= known == object->range.size;
    lock_release(&contents->lock);
}

/* ---- Origins ---- */

static Lock lock;
static Arena arena;
static Origin origins[SHADOW_OF_UNKNOWN_ORIGIN];
static _Atomic uint8_t last_origin;

uint8_t origin_find(Place place, uint64_t order)
{
    uint8_t last = last_origin;
    for (uint8_t number = 1; number <= last; number++) {
        if (memcmp(&origins[number].place, &place, sizeof place) == 0) {
            origins[number].order = order;
            return number;
        }
    }
    return last + 1U == ARRAY_LEN(origins) ? SHADOW_OF_UNKNOWN_ORIGIN : 0;
}

uint8_t origin_add(const Origin *origin)
{
    lock_acquire(&lock);
    uint8_t number = origin_find(origin->place, origin->order);
    if (!number) {
        number = last_origin + 1;
        origins[number] = *origin;
        origins[number].what = arena_strdup(&arena, origin->what);
        object_retain(origin->object);
        last_origin = number;
    }
    lock_release(&lock);
    return number;
}

void origin_report_use(uint64_t shadow, Place place, uint64_t order, uint64_t count,
                       const char *use)
{
    /* A computed shadow may have bytes that hold the mark alone. */
    uint64_t numbers = shadow & ~EACH_BYTE(SHADOW_COMPUTED);
    uint8_t number = numbers ? (uint8_t)(numbers >> (trailing_zeros(numbers) & ~7U)) : 0;
    Draft draft;
    if (!number || number > last_origin) {
        Topic topic = {CHECK_UNINITIALIZED, .place = place, .order = order};
        if (finding_begin(&draft, topic, count)) {
            finding_say(&draft, "a value from memory that was never written %s", use);
            finding_end(&draft, "write every element before it is used");
        }
        return;
    }
    const Origin *origin = &origins[number];
    Topic topic = {origin->kind, .place = origin->place, .order = origin->order};
    if (!finding_begin(&draft, topic, count))
        return;
    finding_say(&draft, "%s", origin->what);
    finding_blame(&draft, origin->culprit);
    finding_note(&draft, place, "the value %s here", use);
    if (origin->object)
        object_add_notes(&draft, origin->object);
    finding_note(&draft, place_on_host(origin->launch), "the kernel was launched here");
    finding_end(&draft, origin->help);
}
