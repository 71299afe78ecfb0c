#include "tools/check/layer/replays.h"

#include "tools/check/layer/api_call.h"
#include "tools/check/layer/host_heap.h"

/* The latest call that put an address in a graph. */
typedef struct Loan {
    Place place;
    bool is_on_heap;
} Loan;

static Lock lock;
static Arena arena;
static Map loans = {.arena = &arena}; /* by address */

void replays_note_copy(Box box)
{
    HeapBlock block;
    Loan loan = {api_call_deed().place, host_heap_mark(box.start, &block)};
    lock_acquire(&lock);
    map_put(&loans, &box.start, sizeof box.start, arena_copy(&arena, &loan, sizeof loan));
    lock_release(&lock);
}

/* `object` is NULL for a block of the host's heap, and `loan` if it is not known. */
static void report(const char *part, const Object *object, const Loan *loan)
{
    Topic topic = api_call_topic(CHECK_USE_AFTER_FREE);
    topic.rival = loan ? loan->place : topic.rival;
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "a graph makes a %s is %s that was freed", part,
                object ? object_describe(&draft, object) : "host memory");
    if (loan)
        finding_rival(&draft, "the copy was put in the graph here");
    if (object)
        object_add_notes(&draft, object);
    finding_end(&draft, "a graph keeps the address, not the bytes; keep the memory alive until the "
                        "last launch of the graph has ended");
}

static void check_address(uint64_t address, const char *part)
{
    lock_acquire(&lock);
    const Loan *loan = map_get(&loans, &address, sizeof address);
    lock_release(&lock);
    HeapBlock block;
    Object *object = object_at(address, false);
    if (object && object->is_freed && object->memory != MEMORY_REGISTERED)
        report(part, object, loan);
    else if (loan && loan->is_on_heap && !(host_heap_find(address, &block) && block.is_marked))
        report(part, NULL, loan);
    object_release(object);
}

void replays_check(const Work *work)
{
    if (!starts_with(api_call_entry(), "cuGraphLaunch"))
        return;
    if (work->kind == WORK_FILL)
        check_address(work->fill.dst, "fill whose destination");
    if (work->kind != WORK_COPY)
        return;
    check_address(BOX_OF(&work->copy.params, src).start, "copy whose source");
    check_address(BOX_OF(&work->copy.params, dst).start, "copy whose destination");
}
