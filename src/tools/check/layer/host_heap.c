#include "tools/check/layer/host_heap.h"

#include <dlfcn.h>
#include <stdatomic.h>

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

bool host_heap_mark(uint64_t address, HeapBlock *block)
{
    return find(address, true, block);
}
