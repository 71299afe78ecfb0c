/* Blocks' shared and local memory lie in the device's address space, because kernels can take
 * generic pointers to them. */
#include <stdlib.h>
#include <sys/mman.h>

#include "base/os/memory.h"
#include "base/ranges.h"
#include "driver/cpu/launch/grid.h"
#include "driver/cpu/memory/space.h"

enum { GUARD_BYTES = 1 << 20, SCRATCH_UNIT = 64 << 10 };
_Static_assert(GUARD_BYTES + SCRATCH_SLOT_BYTES <= CUBIN_CLUSTER_STRIDE, "each has its guard");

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

static bool take_addresses(Scratch *scratch, size_t size)
{
    Range *range = calloc(1, sizeof *range);
    if (!range)
        return false;
    range->size = size;
    lock_acquire(&lock);
    bool placed =
        ranges_place(&taken, range, space.bounds[ZONE_SCRATCH], space.bounds[ZONE_SCRATCH + 1]);
    lock_release(&lock);
    if (!placed) {
        free(range);
        return false;
    }
    scratch->range = range;
    return true;
}

/* `start` is that of the guard before it. */
static bool map(Scratch *scratch, uint64_t start, size_t size)
{
    char *bytes = space_real(start + GUARD_BYTES);
    if (!memory_map_at(bytes, size, PROT_READ | PROT_WRITE, -1))
        return false;
    memory_prefer_huge_pages(bytes, size, false); /* most of a stack is never touched */
    scratch->bytes = bytes;
    scratch->size = size;
    return true;
}

bool scratch_reserve(Scratch *scratch, size_t size)
{
    if (size <= scratch->size)
        return true;
    scratch_release(scratch);
    size = align_up(size, SCRATCH_UNIT);
    return take_addresses(scratch, GUARD_BYTES + size) && map(scratch, scratch->range->start, size);
}

bool scratch_reserve_slots(Scratch *scratch, uint32_t count)
{
    size_t size = (size_t)(count - 1) * CUBIN_CLUSTER_STRIDE + SCRATCH_SLOT_BYTES;
    if (size <= scratch->size)
        return true;
    scratch_release(scratch);
    if (!scratch_reserve_row(scratch, count + 1))
        return false;
    /* From the last to the first, so that a failure leaves the scratch covering those it has. */
    for (uint32_t i = count; i-- > 0;) {
        size_t offset = (size_t)i * CUBIN_CLUSTER_STRIDE;
        if (!map(scratch, scratch->range->start + offset, SCRATCH_SLOT_BYTES)) {
            scratch_release(scratch);
            return false;
        }
        scratch->size = size - offset;
    }
    return true;
}

bool scratch_reserve_row(Scratch *row, uint32_t count)
{
    return take_addresses(row, (size_t)count * CUBIN_CLUSTER_STRIDE);
}

bool scratch_map_in_row(Scratch *scratch, const Scratch *row, uint32_t index)
{
    scratch_release(scratch);
    return map(scratch, row->range->start + (uint64_t)index * CUBIN_CLUSTER_STRIDE,
               SCRATCH_SLOT_BYTES);
}
