#include "tools/check/layer/host_heap.h"

#include <dlfcn.h>

#include "tools/check/layer/api_call.h"

static Lock lock;
static Arena arena;
static Map loans = {.arena = &arena}; /* from an address to the Deed that put it in a graph */

static bool find(uint64_t address, bool marks, HeapBlock *block)
{
    static HeapFinder *_Atomic finder;
    static atomic_bool is_sought;
    if (!is_sought)
        finder = (HeapFinder *)dlsym(RTLD_DEFAULT, HEAP_FINDER);
    is_sought = true;
    return finder && finder(address, marks, block);
}

bool host_heap_find(uint64_t address, HeapBlock *block)
{
    return find(address, false, block);
}

void host_heap_lend(Box box)
{
    if (box.type == CU_MEMORYTYPE_ARRAY || tool_range_has(tool_space.all, box.start))
        return;
    HeapBlock block;
    bool is_on_heap = find(box.start, true, &block);
    Deed deed = api_call_deed();
    lock_acquire(&lock);
    map_put(&loans, &box.start, sizeof box.start,
            is_on_heap ? arena_copy(&arena, &deed, sizeof deed) : NULL);
    lock_release(&lock);
}

static void check_side(const Task *task, Box box, const char *side)
{
    lock_acquire(&lock);
    const Deed *loan = map_get(&loans, &box.start, sizeof box.start);
    lock_release(&lock);
    HeapBlock block;
    if (box.type == CU_MEMORYTYPE_ARRAY || !loan ||
        (host_heap_find(box.start, &block) && block.is_marked))
        return;
    Topic topic = {CHECK_USE_AFTER_FREE, .place = place_on_host(task->stack), .rival = loan->place,
                   .order = task->order};
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "a graph makes a copy whose %s is host memory that was freed", side);
    finding_rival(&draft, "the copy was put in the graph here");
    finding_end(&draft, "a graph keeps the address, not the bytes; keep the host's array alive "
                        "until the last launch of the graph has ended");
}

void host_heap_check_replay(const Task *task, const CUDA_MEMCPY3D *params)
{
    if (!starts_with(api_call_entry(), "cuGraphLaunch"))
        return;
    check_side(task, BOX_OF(params, src), "source");
    check_side(task, BOX_OF(params, dst), "destination");
}
