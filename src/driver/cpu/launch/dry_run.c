#include "driver/cpu/launch/dry_run.h"

#include <string.h>
#include <sys/mman.h>

#include "base/os/memory.h"
#include "base/random.h"
#include "driver/cpu/memory/space.h"

/* No aligned access crosses a line. Once the table is full enough, further writes are dropped. */
enum { LINE_BYTES = 64, TABLE_LINES = 1 << 18, MOST_LINES = TABLE_LINES / 2 };

struct DryRun {
    CubinLaunch launch;
    size_t count;
    uint64_t originals[TABLE_LINES]; /* the real address of each copy; 0 where there is none */
    _Alignas(LINE_BYTES) char copies[TABLE_LINES][LINE_BYTES], dropped[LINE_BYTES];
};

/* Faults if a store there would, and changes nothing. */
static void try_writing(uint64_t real)
{
    uint8_t *byte = (uint8_t *)(uintptr_t)real, value = __atomic_load_n(byte, __ATOMIC_RELAXED);
    __sync_bool_compare_and_swap(byte, value, value);
}

static uint64_t redirect(DryRun *run, uint64_t real, bool writes)
{
    uint64_t offset = real % LINE_BYTES, line = real - offset, at = scramble(line) % TABLE_LINES;
    while (run->originals[at] && run->originals[at] != line)
        at = (at + 1) % TABLE_LINES;
    if (run->originals[at])
        return (uintptr_t)run->copies[at] + offset;
    if (!writes)
        return real;
    try_writing(real);
    bool has_room = run->count < MOST_LINES;
    char *copy = has_room ? run->copies[at] : run->dropped;
    memcpy(copy, (const void *)(uintptr_t)line, LINE_BYTES);
    if (has_room) {
        run->originals[at] = line;
        run->count++;
    }
    return (uintptr_t)copy + offset;
}

static void resolve(CubinContext *context, CubinAccessKind kind)
{
    DryRun *run = (DryRun *)context->launch;
    FOR_EACH_LANE (lane, context->access_mask) {
        uint64_t *real = &context->access_addresses[lane];
        bool is_blocks_own = space_is_in(*real - space.bias, ZONE_SCRATCH);
        if (!is_blocks_own)
            *real = redirect(run, *real, kind != CUBIN_LOAD);
    }
}

DryRun *dry_run_begin(const CubinLaunch *launch)
{
    DryRun *run = memory_reserve(sizeof *run);
    if (run) {
        run->launch = *launch;
        run->launch.resolve = resolve;
    }
    return run;
}

const CubinLaunch *dry_run_launch(const DryRun *run)
{
    return &run->launch;
}

void dry_run_end(DryRun *run)
{
    munmap(run, sizeof *run);
}
