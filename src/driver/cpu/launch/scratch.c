/* Blocks' shared and local memory lie in the device's address space, because kernels can take
 * generic pointers to them. */
#include <stdlib.h>
#include <sys/mman.h>

#include "base/os/memory.h"
#include "base/ranges.h"
#include "driver/cpu/launch/grid.h"
#include "driver/cpu/memory/space.h"

enum { GUARD_BYTES = 1 << 20, SCRATCH_UNIT = 64 << 10 };

static Lock lock;
static Ranges taken;

void scratch_release(Scratch *scratch)
{
    if (scratch->bytes)
        munmap(scratch->bytes, scratch->size);
    if (scratch->range) {
        lock_acquire(&lock);
        ranges_remove(&taken, scratch->range);
        lock_release(&lock);
        free(scratch->range);
    }
    *scratch = (Scratch){0};
}

bool scratch_reserve(Scratch *scratch, size_t size)
{
    if (size <= scratch->size)
        return true;
    scratch_release(scratch);
    Range *range = calloc(1, sizeof *range);
    if (!range)
        return false;
    size = align_up(size, SCRATCH_UNIT);
    range->size = GUARD_BYTES + size;
    lock_acquire(&lock);
    bool placed =
        ranges_place(&taken, range, space.bounds[ZONE_SCRATCH], space.bounds[ZONE_SCRATCH + 1]);
    lock_release(&lock);
    if (!placed) {
        free(range);
        return false;
    }
    scratch->range = range;
    char *bytes = space_real(range->start + GUARD_BYTES);
    if (!memory_map_at(bytes, size, PROT_READ | PROT_WRITE, -1))
        return false;
    memory_prefer_huge_pages(bytes, size, false); /* most of a stack is never touched */
    scratch->bytes = bytes;
    scratch->size = size;
    return true;
}
