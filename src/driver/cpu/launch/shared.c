/* A GPU faults at the first byte past a block's shared memory, rounded up to 128 bytes. So dynamic
 * shared memory ends at an unmapped page, for each of the blocks that run together.
 *
 * Static arrays are followed by a canary instead, which shows writes, as nvcc may drop a read that
 * we make. They may also lie in another order than nvcc's, so the last gets the room that it would
 * have if first.
 *
 * Code that swizzles rounds its pointers up, so its shared memory starts on a multiple of 1024. The
 * gap that this leaves after it has a canary too. */
#include "driver/cpu/launch/shared.h"

#include <string.h>

#include "driver/tool.h"

enum {
    SLACK = 4096,
    MARGIN = 1024, /* a GPU keeps as much before it */
    FARTHEST_OVERRUN = 1 << 20,
    WIDE_ALIGNMENT = 1024,
    CANARY = 0xc9,
    POISON = 0xa5,
};

void shared_prepare(Grid *grid)
{
    const CubinKernel *kernel = grid->generic;
    bool needs_alignment =
        grid->function->module->aligns_shared || (kernel->flags & CUBIN_KERNEL_SWIZZLES);
    grid->aligns_shared = kernel->shared_object_count && needs_alignment;
    /* The checker bounds each array itself. */
    grid->bounds_shared = kernel->shared_object_count && cpu_tool.hooks != CUBIN_HOOKS_CHECK;
    grid->has_dynamic_shared = grid->bounds_shared && cubin_has_dynamic_shared(kernel);
}

static char *canary_of(const BlockContext *block)
{
    return block->shared.bytes + block->shared.size - SLACK;
}

static size_t allowance(const Grid *grid)
{
    const CubinKernel *kernel = grid->generic;
    if (!grid->bounds_shared || grid->has_dynamic_shared)
        return 0;
    return align_up(kernel->shared_objects[kernel->shared_object_count - 1].offset,
                    CUBIN_SHARED_ALIGNMENT);
}

/* The blocks of a kernel that needs wide alignment, or is shuffled, run one at a time. */
static bool lies_in_slots(const BlockContext *block)
{
    const Grid *grid = block->grid;
    return block->kernel->coarsening > 1 && cubin_has_dynamic_shared(block->kernel) &&
           !grid->aligns_shared && !grid->shuffle;
}

static bool place_in_slots(BlockContext *block)
{
    if (!scratch_reserve_slots(&block->shared_slots, block->kernel->coarsening))
        return false;
    block->context.shared = block->shared_slots.bytes + SCRATCH_SLOT_BYTES -
                            cubin_shared_stride(block->kernel, &block->grid->launch);
    block->has_canary = false;
    block->shared_gap = 0;
    return true;
}

bool shared_place(BlockContext *block, uint64_t count)
{
    const Grid *grid = block->grid;
    if (lies_in_slots(block))
        return place_in_slots(block);
    size_t blocks = min_u64(max_u32(block->kernel->coarsening, 1), count), had = block->shared.size;
    size_t size = cubin_shared_stride(block->kernel, &grid->launch) * blocks + allowance(grid);
    size_t gap =
        grid->aligns_shared && grid->bounds_shared ? align_up(size, WIDE_ALIGNMENT) - size : 0;
    if (!scratch_reserve(&block->shared, MARGIN + size + gap + SLACK))
        return false;
    bool needs_canary = grid->bounds_shared && !grid->has_dynamic_shared && !block->dry_run;
    if (needs_canary && (!block->has_canary || block->shared.size != had))
        memset(canary_of(block), CANARY, SLACK);
    block->has_canary = needs_canary;
    if (grid->bounds_shared)
        block->context.shared = canary_of(block) + (needs_canary ? 0 : SLACK) - gap - size;
    else
        block->context.shared = block->shared.bytes + MARGIN;
    block->shared_gap = (uint32_t)gap;
    if (gap)
        memset(block->context.shared + size, CANARY, gap);
    if (grid->shuffle)
        memset(block->context.shared, POISON, size);
    return true;
}

static bool is_gap_whole(const BlockContext *block)
{
    const char *end = canary_of(block) + (block->has_canary ? 0 : SLACK);
    bool is_whole = true;
    for (const char *byte = end - block->shared_gap; byte < end; byte++)
        is_whole &= (unsigned char)*byte == CANARY;
    return is_whole;
}

bool shared_was_overrun(BlockContext *block)
{
    if (block->shared_gap && !is_gap_whole(block))
        return true;
    if (!block->has_canary)
        return false;
    const unsigned char *canary = (const unsigned char *)canary_of(block);
    enum { PERIOD = 64 }; /* a comparison of aligned lines is quickest */
    bool is_whole = memcmp(canary, canary + PERIOD, SLACK - PERIOD) == 0;
    for (size_t i = 0; i < PERIOD; i++)
        is_whole &= canary[i] == CANARY;
    block->has_canary = is_whole;
    return !is_whole;
}

bool shared_is_beyond(const BlockContext *block, uint64_t real)
{
    const Scratch *slots = &block->shared_slots;
    if (lies_in_slots(block))
        return real - (uintptr_t)slots->bytes < slots->size + FARTHEST_OVERRUN;
    uintptr_t end = (uintptr_t)block->shared.bytes + block->shared.size;
    return block->grid->bounds_shared && real - end < FARTHEST_OVERRUN;
}
