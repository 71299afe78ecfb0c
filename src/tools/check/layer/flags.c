#include "tools/check/layer/flags.h"

#include "tools/check/layer/move.h"
#include "tools/check/layer/ordering.h"

enum { IN_BLOCK, BEYOND_BLOCK, SCOPES };

typedef struct Flag {
    Clock *carried[SCOPES];
    Stamp block;  /* to which the first is confined */
    bool is_lock; /* it has been taken and given back */
} Flag;

void flags_fence(Block *block, uint32_t lanes, HookFence fence)
{
    Warp *warp = block_warp(block);
    unsigned widest = fence & HOOK_FENCE_LEAVES_BLOCK ? BEYOND_BLOCK : IN_BLOCK;
    for (unsigned scope = IN_BLOCK; scope <= widest; scope++) {
        clock_join(&warp->knowledge.acquired, warp->knowledge.awaiting[scope]);
        clock_clear(&warp->knowledge.awaiting[scope]);
        warp->claim.fences[scope]++;
    }
    if (!(fence & HOOK_FENCE_ONLY_ACQUIRES))
        ordering_fence(block, lanes, widest == BEYOND_BLOCK);
}

/* ---- Locks ---- */

void flags_note_access(const Access *access)
{
    Claim *claim = &block_warp(access->block)->claim;
    bool is_data = access->how.strength <= HOOK_VOLATILE && access->target->area != AREA_LOCAL &&
                   access_address(access, claim->lane) != claim->address;
    if (!claim->address || !(access->lanes >> claim->lane & 1) || !is_data)
        return;
    for (unsigned scope = IN_BLOCK; scope < SCOPES; scope++)
        claim->has_early_access[scope] |= !claim->fences[scope];
}

static uint64_t value_in_memory(const Access *access, uint32_t lane)
{
    uint64_t value = 0;
    memcpy(&value, (const void *)(uintptr_t)(access_address(access, lane) + move_shift(access)),
           access->how.element_bytes);
    return value;
}

static bool may_take_lock(const Access *access)
{
    HookAccess how = access->how;
    return how.kind == CUBIN_ATOMIC && access->is_tested && !how.acquires &&
           (how.atomic == CUBIN_ATOMIC_CAS || how.atomic == CUBIN_ATOMIC_EXCH);
}

/* A lock is free while it holds zero. One that a thread waits to see raised is a flag. */
static void note_claim(const Access *access)
{
    uint64_t bits = low_bits(8 * access->how.element_bytes);
    FOR_EACH_LANE (lane, access->lanes) {
        if ((access->values[HOOK_DATA][lane] & bits) || !value_in_memory(access, lane))
            continue;
        block_warp(access->block)->claim =
            (Claim){access_address(access, lane), lane, .site = access->block->context->site};
        return;
    }
}

static bool gives_lock_back(const Access *access, const Claim *claim)
{
    return claim->address && (access->lanes >> claim->lane & 1) &&
           access_address(access, claim->lane) == claim->address &&
           !value_in_memory(access, claim->lane);
}

/* Accesses with no fence before them would race with the last holder's. They are left unordered
 * with the next holder's too, so that it does not matter which thread won first. */
static bool was_guarded(const Claim *claim, unsigned scope)
{
    return !claim->has_early_access[scope] || claim->fences[scope] > 1;
}

static void unlock(Block *block, Flag *flag)
{
    Warp *warp = block_warp(block);
    Claim *claim = &warp->claim;
    flag->is_lock = true;
    if (was_guarded(claim, IN_BLOCK))
        ordering_release_to(block, &flag->carried[IN_BLOCK]);
    if (was_guarded(claim, BEYOND_BLOCK))
        clock_join(&flag->carried[BEYOND_BLOCK], warp->knowledge.released[BEYOND_BLOCK]);
    else
        block->launch->unfenced_lock_site = claim->site;
    claim->address = 0;
}

/* ---- Flags ---- */

static Flag *flag_to_write(const Block *block, uint64_t address)
{
    Launch *launch = block->launch;
    Flag *flag = map_get(&launch->flags, &address, sizeof address);
    if (!flag) {
        flag = ARENA_NEW(&launch->flag_arena, Flag);
        map_put(&launch->flags, &address, sizeof address, flag);
    }
    /* A flag in shared memory is a new one for each block. */
    bool is_private = tool_range_has(tool_space.scratch, address) && !block->cluster;
    if (flag->block != block->base && is_private)
        clock_clear(&flag->carried[BEYOND_BLOCK]);
    if (flag->block != block->base)
        clock_clear(&flag->carried[IN_BLOCK]);
    flag->block = block->base;
    return flag;
}

void flags_publish(const Access *access)
{
    Block *block = access->block;
    const Warp *warp = block_warp(block);
    Clock *const *released = warp->knowledge.released;
    if (!released[IN_BLOCK] && !released[BEYOND_BLOCK])
        return;
    uint64_t last = 0, lock = 0;
    if (gives_lock_back(access, &warp->claim))
        unlock(block, flag_to_write(block, lock = warp->claim.address));
    FOR_EACH_LANE (lane, access->lanes) {
        uint64_t address = access_address(access, lane);
        if (address == last || address == lock)
            continue;
        Flag *flag = flag_to_write(block, last = address);
        /* To try for a lock hands nothing over. */
        if (flag->is_lock && may_take_lock(access) && value_in_memory(access, lane))
            continue;
        for (unsigned scope = IN_BLOCK; scope < SCOPES; scope++)
            clock_join(&flag->carried[scope], released[scope]);
    }
}

static void acquire(const Access *access, const Flag *flag)
{
    Block *block = access->block;
    Knowledge *knowledge = &block_warp(block)->knowledge;
    bool is_from_own_block = flag->block == block->base;
    bool needs_fence = flag->is_lock && may_take_lock(access);
    block->has_knowledge = true;
    clock_join(needs_fence ? &knowledge->awaiting[BEYOND_BLOCK] : &knowledge->acquired,
               flag->carried[BEYOND_BLOCK]);
    if (is_from_own_block)
        clock_join(needs_fence ? &knowledge->awaiting[IN_BLOCK] : &knowledge->acquired,
                   flag->carried[IN_BLOCK]);
}

void flags_acquire(const Access *access)
{
    uint64_t last = 0;
    FOR_EACH_LANE (lane, access->lanes) {
        if (access_address(access, lane) == last)
            continue;
        last = access_address(access, lane);
        const Flag *flag = map_get(&access->block->launch->flags, &last, sizeof last);
        if (flag)
            acquire(access, flag);
    }
    if (may_take_lock(access))
        note_claim(access);
}

void flags_end_launch(Launch *launch)
{
    for (size_t i = 0; i < launch->flags.capacity; i++) {
        Flag *flag = launch->flags.entries[i].key ? launch->flags.entries[i].value : NULL;
        for (unsigned scope = IN_BLOCK; flag && scope < SCOPES; scope++)
            clock_release(flag->carried[scope]);
    }
    arena_free(&launch->flag_arena);
}
