#include "driver/cpu/launch/pointers.h"

#include <string.h>
#include <unistd.h>

#include "driver/cpu/core/settings.h"
#include "driver/cpu/memory/peers.h"
#include "driver/tool.h"

/* A smaller word may well be a number. A pointer may also have been moved this far from its array,
 * for an index to bring it back. */
#define FARTHEST_OFFSET ((uint64_t)1 << 32)

/* ---- While the kernel runs ---- */

static bool find_reachable(const Grid *grid, uint64_t address, Reachable *found)
{
    Allocation memory;
    if (space_contains(address)) {
        if (!memory_find(address, &memory))
            return false;
        CUmemAccess_flags access = peers_access(&memory, grid->context->device, grid->peers);
        *found = (Reachable){memory.range.start, access ? memory.size : 0,
                             access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        return true;
    }
    /* A GPU maps the whole of each page that has registered memory. */
    uint64_t page_bytes = (uint64_t)getpagesize(), page = address - address % page_bytes;
    if (!memory_find_registered(page, page_bytes, &memory))
        return false;
    uint64_t start = memory.range.start - memory.range.start % page_bytes;
    *found = (Reachable){start, align_up(memory.range.start + memory.size, page_bytes) - start,
                         !(memory.flags & CU_MEMHOSTREGISTER_READ_ONLY)};
    return true;
}

/* NULL if the address is in no allocation. The result is empty if the memory is out of reach. */
static const Reachable *look_up(BlockContext *block, uint64_t address)
{
    for (uint32_t i = 0; i < min_u32(block->reachable_count, REACHABLE_KEPT); i++)
        if (address - block->reachable[i].start < block->reachable[i].size)
            return &block->reachable[i];
    Reachable *kept = &block->reachable[block->reachable_count % REACHABLE_KEPT];
    if (!find_reachable(block->grid, address, kept))
        return NULL;
    block->reachable_count++;
    return kept;
}

static void resolve(CubinContext *context, CubinAccessKind kind)
{
    BlockContext *block = block_context_of(context);
    CubinLanes addresses;
    FOR_EACH_LANE (lane, context->access_mask) {
        uint64_t address = addresses[lane] = context->access_addresses[lane] - space.bias;
        const Reachable *memory =
            space_is_in(address, ZONE_SCRATCH) ? NULL : look_up(block, address);
        if (!memory)
            continue;
        if (!memory->size || (kind != CUBIN_LOAD && !memory->is_writable))
            fault_raise(context, FAULT_ADDRESS, 1U << lane, addresses);
        context->access_addresses[lane] = (uintptr_t)space_real(address);
    }
}

/* ---- At the launch ---- */

static uint32_t word_count(const Grid *grid)
{
    return grid->generic->param_bytes / sizeof(uint64_t);
}

static uint64_t word_at(const Grid *grid, uint32_t index)
{
    uint64_t word;
    memcpy(&word, grid->params + index * sizeof word, sizeof word);
    return word;
}

/* Also notes what the launch borrows from other contexts. */
static bool may_reach_foreign_memory(Grid *grid)
{
    const Device *device = grid->context->device;
    bool may = grid->generic->flags & CUBIN_KERNEL_LOADS_POINTERS &&
               memory_any_foreign(device, grid->peers);
    for (uint32_t i = 0; i < word_count(grid); i++) {
        Allocation memory;
        if (!space_contains(word_at(grid, i)) || !memory_find(word_at(grid, i), &memory))
            continue;
        grid->op.borrows |= context_borrowing(grid->context, memory_home(&memory), memory.context);
        may |= peers_access(&memory, device, grid->peers) != CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    }
    return may;
}

/* A pointer to the end counts. */
static bool points_to_registered(uint64_t word, Allocation *memory)
{
    return word && memory_find_registered(word - 1, 2, memory);
}

static bool defies_translation(const Grid *grid, uint64_t word)
{
    Allocation memory;
    if (points_to_registered(word, &memory))
        return word < FARTHEST_OFFSET || memory.flags & CU_MEMHOSTREGISTER_READ_ONLY ||
               grid->generic->flags & CUBIN_KERNEL_EXPOSES_POINTERS;
    return word >= FARTHEST_OFFSET && word < UINT64_MAX - FARTHEST_OFFSET &&
           memory_find_registered(word - FARTHEST_OFFSET, 2 * FARTHEST_OFFSET, &(Allocation){0});
}

static bool can_translate_arguments(const Grid *grid)
{
    for (uint32_t i = 0; i < word_count(grid); i++)
        if (defies_translation(grid, word_at(grid, i)))
            return false;
    return !(grid->generic->flags & CUBIN_KERNEL_LOADS_POINTERS);
}

static void translate_arguments(Grid *grid)
{
    for (uint32_t i = 0; i < word_count(grid); i++) {
        uint64_t translated = word_at(grid, i) - space.bias;
        if (points_to_registered(word_at(grid, i), &(Allocation){0}))
            memcpy(grid->params + i * sizeof translated, &translated, sizeof translated);
    }
}

void pointers_prepare(Grid *grid)
{
    bool needs_checks = settings.visible_count > 1 && may_reach_foreign_memory(grid);
    /* The checker makes every access itself. */
    if (cpu_tool.hooks == CUBIN_HOOKS_CHECK || !(needs_checks || memory_any_registered()))
        return;
    if (needs_checks || !can_translate_arguments(grid))
        grid->launch.resolve = resolve;
    else
        translate_arguments(grid);
}
