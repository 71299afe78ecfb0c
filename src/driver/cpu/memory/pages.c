#include "driver/cpu/memory/pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/memory.h"
#include "driver/cpu/core/shared_file.h"

typedef enum GranuleState { UNMAPPED, IDLE, USED } GranuleState;

/* Idle granules stay mapped, so that a loop that allocates and frees pays for no page faults. */
enum { IDLE_LIMIT = 16 };

static unsigned char *states[ZONE_COUNT];
static size_t idle_count;

/* The granules of ZONE_DEVICE that lie in a file, each at its offset in the zone. */
static bool *is_shared;
static int shared_fd = -1;

static uint64_t address_of(Zone zone, size_t granule)
{
    return space.bounds[zone] + granule * SPACE_GRANULE;
}

static size_t granule_of(Zone zone, uint64_t address)
{
    return (address - space.bounds[zone]) / SPACE_GRANULE;
}

static bool map_twice(uint64_t address, size_t size)
{
    int fd = space_new_file(size);
    if (fd < 0)
        return false;
    void *host = (void *)(uintptr_t)address;
    bool on_host = memory_map_at(host, size, PROT_READ | PROT_WRITE, fd);
    bool on_both = on_host && memory_map_at(space_real(address), size, PROT_READ | PROT_WRITE, fd);
    if (on_both)
        memory_prefer_huge_pages(host, size, true);
    else if (on_host)
        munmap(host, size);
    close(fd);
    return on_both;
}

static bool map_granules(Zone zone, size_t first, size_t end)
{
    uint64_t address = address_of(zone, first);
    size_t size = (end - first) * SPACE_GRANULE;
    bool is_mapped = zone == ZONE_SHARED_WITH_HOST
                         ? map_twice(address, size)
                         : memory_map_at(space_real(address), size, PROT_READ | PROT_WRITE, -1);
    if (!is_mapped)
        return false;
    /* A few strings are not worth clearing a huge page for. */
    if (zone != ZONE_INTERNAL || size > SPACE_GRANULE)
        memory_prefer_huge_pages(space_real(address), size, true);
    memory_withhold_from_children(space_real(address), size); /* a child could not use it */
    return true;
}

static void unmap_granules(Zone zone, size_t first, size_t end)
{
    uint64_t address = address_of(zone, first);
    size_t size = (end - first) * SPACE_GRANULE;
    if (zone == ZONE_SHARED_WITH_HOST) {
        memory_discard(space_real(address), size, true); /* others may keep the file alive */
        munmap((void *)(uintptr_t)address, size);
    }
    for (size_t granule = first; zone == ZONE_DEVICE && is_shared && granule < end; granule++) {
        if (is_shared[granule])
            memory_discard(space_real(address_of(zone, granule)), SPACE_GRANULE, true);
        is_shared[granule] = false;
    }
    munmap(space_real(address), size);
    memset(states[zone] + first, UNMAPPED, end - first);
}

bool pages_commit(Zone zone, const Range *range)
{
    if (!states[zone] && !(states[zone] = calloc(granule_of(zone, space.bounds[zone + 1]), 1)))
        return false;
    unsigned char *state = states[zone];
    size_t end = granule_of(zone, range->start + range->size - 1) + 1;
    for (size_t first = granule_of(zone, range->start), next; first < end; first = next) {
        for (next = first + 1; next < end && state[next] == state[first];)
            next++;
        if (state[first] == UNMAPPED && !map_granules(zone, first, next))
            return false;
        if (state[first] == IDLE)
            idle_count -= next - first;
        memset(state + first, USED, next - first);
    }
    return true;
}

void pages_release(Zone zone, const Range *range, const Ranges *others)
{
    size_t first = granule_of(zone, range->start);
    size_t end = granule_of(zone, range->start + range->size - 1) + 1;
    if (ranges_overlap(others, address_of(zone, first), SPACE_GRANULE))
        first++;
    if (first < end && ranges_overlap(others, address_of(zone, end - 1), SPACE_GRANULE))
        end--;

    /* After a commit that failed, only a prefix is in use. */
    unsigned char *state = states[zone];
    size_t used = first;
    while (state && used < end && state[used] == USED)
        used++;
    for (; first < used && idle_count < IDLE_LIMIT; idle_count++)
        state[first++] = IDLE;
    if (first < used)
        unmap_granules(zone, first, used);
}

/* Pages that hold only zeros are left out, since most were never touched. */
static bool copy_to_file(const char *granule, off_t offset)
{
    enum { PIECE = 4096 };
    static const char zeros[PIECE];
    for (size_t at = 0; at < SPACE_GRANULE; at += PIECE) {
        bool is_blank = memcmp(granule + at, zeros, PIECE) == 0;
        if (!is_blank && pwrite(shared_fd, granule + at, PIECE, offset + (off_t)at) != PIECE)
            return false;
    }
    return true;
}

static bool share_granule(size_t granule)
{
    void *real = space_real(address_of(ZONE_DEVICE, granule));
    off_t offset = (off_t)(granule * SPACE_GRANULE);
    if (!copy_to_file(real, offset))
        return false;
    void *mapped = mmap(real, SPACE_GRANULE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                        shared_fd, offset);
    if (mapped == MAP_FAILED)
        return false;
    memory_withhold_from_children(real, SPACE_GRANULE);
    is_shared[granule] = true;
    return true;
}

int pages_share(const Range *range)
{
    size_t end = granule_of(ZONE_DEVICE, range->start + range->size - 1) + 1;
    if (!is_shared)
        is_shared =
            calloc(granule_of(ZONE_DEVICE, space.bounds[ZONE_DEVICE + 1]), sizeof *is_shared);
    if (shared_fd < 0)
        shared_fd = shared_file_create(SHARED_MEMORY);
    if (!is_shared || shared_fd < 0 || !shared_file_grow(shared_fd, end * SPACE_GRANULE))
        return -1;
    for (size_t granule = granule_of(ZONE_DEVICE, range->start); granule < end; granule++)
        if (!is_shared[granule] && !share_granule(granule))
            return -1;
    return shared_fd;
}
