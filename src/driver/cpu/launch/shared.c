/* A GPU faults at the first byte past a block's shared memory, rounded up to 128 bytes. So dynamic
 * shared memory ends at an unmapped page. But a masked vector access whose idle lanes touch such a
 * page is slow. Specialised code therefore runs there only for a few milliseconds, and again
 * whenever it is launched with less. After that only the last block of a large grid does, and the
 * others are followed by a canary, which shows writes.
 *
 * Static arrays are followed by the canary alone, as nvcc may drop a read that we make. They may
 * also lie in another order than nvcc's, so the last gets the room that it would have if first.
 *
 * Hopper's code rounds pointers up for its swizzles, so its shared memory starts on a multiple of
 * 1024. The gap that this leaves after it has a canary too. */
#include "driver/cpu/launch/shared.h"

#include <string.h>

#include "driver/cpu/module/code.h"
#include "driver/tool.h"

enum {
    SLACK = 4096,
    MARGIN = 1024, /* a GPU keeps as much before it */
    FARTHEST_OVERRUN = 1 << 20,
    PROBE_NS = 3000000,
    LEAST_SAMPLED_BLOCKS = 32,
    WIDE_ALIGNMENT = 1024,
    CANARY = 0xc9,
    POISON = 0xa5,
};

void shared_prepare(Grid *grid)
{
    const CubinKernel *kernel = grid->generic;
    grid->aligns_shared = kernel->shared_object_count && grid->function->module->aligns_shared;
    /* The checker bounds each array itself. */
    grid->bounds_shared = kernel->shared_object_count && cpu_tool.hooks != CUBIN_HOOKS_CHECK;
    for (uint32_t i = 0; grid->bounds_shared && i < kernel->shared_object_count; i++)
        grid->has_dynamic_shared |= kernel->shared_objects[i].size == 0;
    /* The blocks of a cluster must all be placed alike. */
    if (!grid->has_dynamic_shared || grid_has_clusters(grid))
        return;
    Code *code = grid->shaped;
    uint32_t size = grid->launch.dynamic_shared_bytes;
    bool is_least = !code->least_shared || size + 1 < code->least_shared;
    if (is_least) {
        code->least_shared = size + 1;
        code->probed_ns = 0;
    }
    grid->probes_shared = is_least || !code_is_familiar(code);
}

bool shared_is_probing(const Grid *grid)
{
    return grid->probes_shared && grid->shaped->probed_ns < PROBE_NS;
}

bool shared_probes_block(const Grid *grid, uint64_t index)
{
    return grid->has_dynamic_shared && grid->block_count >= LEAST_SAMPLED_BLOCKS &&
           index == grid->block_count - 1 && !grid_has_clusters(grid);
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

static bool ends_at_guard_page(const BlockContext *block, uint64_t index)
{
    const Grid *grid = block->grid;
    bool is_probed = block->kernel == grid->generic || shared_is_probing(grid) ||
                     shared_probes_block(grid, index);
    return block->dry_run || (grid->has_dynamic_shared && is_probed);
}

bool shared_place(BlockContext *block, uint64_t first, uint64_t count)
{
    const Grid *grid = block->grid;
    size_t blocks = min_u64(max_u32(block->kernel->coarsening, 1), count), had = block->shared.size;
    size_t size = cubin_shared_stride(block->kernel, &grid->launch) * blocks + allowance(grid);
    size_t gap =
        grid->aligns_shared && grid->bounds_shared ? align_up(size, WIDE_ALIGNMENT) - size : 0;
    if (!scratch_reserve(&block->shared, MARGIN + size + gap + SLACK))
        return false;
    bool needs_canary = grid->bounds_shared && !ends_at_guard_page(block, first);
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
    uintptr_t end = (uintptr_t)block->shared.bytes + block->shared.size;
    return block->grid->bounds_shared && real - end < FARTHEST_OVERRUN;
}
