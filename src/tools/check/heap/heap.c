#include "tools/check/heap/heap.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/interpose.h"
#include "base/os/memory.h"

#define EXPORTED __attribute__((visibility("default")))

/* No two blocks of the GNU C library's start in one granule, and each starts at a half. */
enum { HALF = 16, GRANULE = 2 * HALF, PAGE = 4096, REGION_SHIFT = 30, ADDRESS_BITS = 48 };
enum { REGION_BYTES = 1 << REGION_SHIFT };

/* A cell is 0, or describes the latest block that started in its granule. */
enum { IS_LIVE = 1, IN_SECOND_HALF = 2, IS_MARKED = 4, SIZE_SHIFT = 3 };
#define LARGEST_BLOCK (UINT32_MAX >> SIZE_SHIFT)

typedef struct Region {
    _Atomic uint32_t cells[REGION_BYTES / GRANULE];
    /* The start of the last block that reached into each page from before it. */
    _Atomic uint64_t entrants[REGION_BYTES / PAGE];
} Region;

static _Atomic(Region *) regions[1 << (ADDRESS_BITS - REGION_SHIFT)];

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*memalign)(size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void *(*valloc)(size_t);
    void (*free)(void *);
    bool is_gnu, is_being_found;
} next;

/* False within dlsym itself, which can do without memory. */
static bool find_allocator(void)
{
    if (next.free || next.is_being_found)
        return next.free;
    next.is_being_found = true;
    next.malloc = (void *(*)(size_t))interposed_function("malloc");
    next.calloc = (void *(*)(size_t, size_t))interposed_function("calloc");
    next.realloc = (void *(*)(void *, size_t))interposed_function("realloc");
    next.memalign = (void *(*)(size_t, size_t))interposed_function("memalign");
    next.aligned_alloc = (void *(*)(size_t, size_t))interposed_function("aligned_alloc");
    next.posix_memalign = (int (*)(void **, size_t, size_t))interposed_function("posix_memalign");
    next.valloc = (void *(*)(size_t))interposed_function("valloc");
    next.is_gnu = interposed_malloc_is_gnu();
    next.free = (void (*)(void *))interposed_function("free");
    return true;
}

static Region *region_of(uint64_t address, bool creates)
{
    if (address >> ADDRESS_BITS)
        return NULL;
    _Atomic(Region *) *place = &regions[address >> REGION_SHIFT];
    Region *known = *place;
    if (known || !creates)
        return known;
    int error = errno;
    Region *made = memory_reserve(sizeof *made);
    errno = error;
    if (!made || atomic_compare_exchange_strong(place, &known, made))
        return made;
    munmap(made, sizeof *made);
    return known;
}

static _Atomic uint32_t *cell_of(uint64_t address, bool creates)
{
    Region *region = region_of(address, creates);
    return region ? &region->cells[address % REGION_BYTES / GRANULE] : NULL;
}

static void *record(void *block, size_t size)
{
    uint64_t start = (uintptr_t)block;
    bool is_wanted = block && next.is_gnu && size <= LARGEST_BLOCK;
    _Atomic uint32_t *cell = is_wanted ? cell_of(start, true) : NULL;
    if (!cell)
        return block;
    uint32_t bits = (uint32_t)size << SIZE_SHIFT | (start & HALF ? IN_SECOND_HALF : 0) | IS_LIVE;
    atomic_store_explicit(cell, bits, memory_order_relaxed);
    for (uint64_t page = align_up(start + 1, PAGE); page < start + size; page += PAGE) {
        Region *region = region_of(page, true);
        if (region)
            atomic_store_explicit(&region->entrants[page % REGION_BYTES / PAGE], start,
                                  memory_order_relaxed);
    }
    return block;
}

static void forget(const void *block)
{
    _Atomic uint32_t *cell = block ? cell_of((uintptr_t)block, false) : NULL;
    uint32_t bits = cell ? atomic_load_explicit(cell, memory_order_relaxed) : 0;
    if (bits)
        atomic_store_explicit(cell, bits & ~(uint32_t)(IS_LIVE | IS_MARKED), memory_order_relaxed);
}

static void revive(const void *block)
{
    _Atomic uint32_t *cell = block ? cell_of((uintptr_t)block, false) : NULL;
    if (cell && *cell)
        *cell |= IS_LIVE;
}

EXPORTED void *malloc(size_t size)
{
    return find_allocator() ? record(next.malloc(size), size) : NULL;
}

EXPORTED void *calloc(size_t count, size_t size)
{
    return find_allocator() ? record(next.calloc(count, size), count * size) : NULL;
}

EXPORTED void *realloc(void *block, size_t size)
{
    forget(block);
    void *moved = find_allocator() ? record(next.realloc(block, size), size) : NULL;
    if (!moved && size)
        revive(block);
    return moved;
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
    return find_allocator() ? record(next.memalign(alignment, size), size) : NULL;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return find_allocator() ? record(next.aligned_alloc(alignment, size), size) : NULL;
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
    int error = find_allocator() ? next.posix_memalign(block, alignment, size) : ENOMEM;
    if (!error)
        record(*block, size);
    return error;
}

EXPORTED void *valloc(size_t size)
{
    return find_allocator() ? record(next.valloc(size), size) : NULL;
}

EXPORTED void free(void *block)
{
    forget(block);
    if (find_allocator())
        next.free(block);
}

/* Whether such a block starts in the granule, and holds `address`. */
static bool holds(uint64_t granule, uint64_t address, bool is_freed, HeapBlock *block)
{
    const _Atomic uint32_t *cell = cell_of(granule, false);
    uint32_t bits = cell ? *cell : 0;
    *block = (HeapBlock){granule / GRANULE * GRANULE + (bits & IN_SECOND_HALF ? HALF : 0),
                         bits >> SIZE_SHIFT, bits & IS_MARKED, !(bits & IS_LIVE)};
    return block->is_freed == is_freed && address - block->start < block->size;
}

static bool find(const Region *region, uint64_t address, bool is_freed, HeapBlock *block)
{
    bool is_found =
        holds(region->entrants[address % REGION_BYTES / PAGE], address, is_freed, block);
    for (uint64_t at = address / PAGE * PAGE; !is_found && at <= address; at += GRANULE)
        is_found = holds(at, address, is_freed, block);
    return is_found;
}

EXPORTED HeapFinder heddle_heap_find;

bool heddle_heap_find(uint64_t address, bool marks, HeapBlock *block)
{
    const Region *region = region_of(address, false);
    if (!region)
        return false;
    /* Above the program's break, the place of a freed block may have been mapped for other uses. */
    if (!find(region, address, false, block))
        return address < (uintptr_t)sbrk(0) && find(region, address, true, block);
    if (marks)
        *cell_of(block->start, false) |= IS_MARKED;
    return true;
}
