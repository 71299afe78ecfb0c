#include "tools/check/layer/access.h"

#include "tools/check/layer/async.h"
#include "tools/check/layer/bounds.h"
#include "tools/check/layer/cluster.h"
#include "tools/check/layer/definedness.h"
#include "tools/check/layer/flags.h"
#include "tools/check/layer/move.h"
#include "tools/check/layer/permits.h"
#include "tools/check/layer/race.h"

const char *access_verb(HookAccess how)
{
    return how.kind == CUBIN_LOAD    ? "reads"
           : how.kind == CUBIN_STORE ? "writes"
                                     : "atomically updates";
}

/* ---- Footprints ---- */

static void leave_footprint(const Access *access)
{
    Use *use = access->target->use;
    HookAccess how = access->how;
    if (how.may_signal && !use->has_flags)
        use->has_flags = true;
    /* What is declared volatile is meant to be seen from elsewhere. */
    if (how.is_ordered && how.kind != CUBIN_ATOMIC)
        return;
    Footprint *footprint = &use->footprints[how.kind == CUBIN_LOAD    ? TOUCH_READ
                                            : how.kind == CUBIN_STORE ? TOUCH_WRITE
                                                                      : TOUCH_ATOMIC];
    footprint_add_site(footprint, access->block->context->site);
    uint64_t start = access_address(access, trailing_zeros(access->lanes)), end = start;
    if (access->is_run)
        end += (uint64_t)WARP_SIZE * access->bytes;
    FOR_EACH_LANE (lane, access->is_run ? 0 : access->lanes) {
        uint64_t address = access_address(access, lane);
        if (address < start || address > end) {
            footprint_add(footprint, start - access->target->start, end - start);
            start = end = address;
        }
        end = max_u64(end, address + access->bytes);
    }
    footprint_add(footprint, start - access->target->start, end - start);
}

/* ---- Making the access ---- */

static void load(const Access *access)
{
    if (access->how.is_ordered)
        move_ordered(access, access->lanes);
    else
        move_in(access, access->values + HOOK_DATA, move_shift(access));
    definedness_load(access);
}

/* Only a kernel that polls can be stuck, so only that needs to know. */
static bool watches_for_change(const Access *access)
{
    return access->block->launch->polls && !access->block->has_changed_memory &&
           access->target->area != AREA_LOCAL;
}

static void note_change(const Access *access)
{
    FOR_EACH_LANE (lane, access->lanes)
        access->block->has_changed_memory |= !move_changes_nothing(access, lane);
}

static void store(const Access *access)
{
    if (watches_for_change(access))
        note_change(access);
    definedness_store(access);
    if (race_is_possible(access))
        race_check(access);
    else
        move_store(access, access->lanes);
}

static void update(const Access *access)
{
    definedness_update(access);
    move_ordered(access, access->lanes);
    /* The lanes now hold what memory held before. */
    if (watches_for_change(access))
        note_change(access);
}

static void make_access(const Access *access, bool hands_over)
{
    CubinAccessKind kind = access->how.kind;
    if (kind == CUBIN_STORE) {
        store(access);
        if (hands_over)
            flags_publish(access);
    } else {
        if (kind == CUBIN_LOAD)
            load(access);
        else
            update(access);
        /* Publishing first lets the lanes of one atomic hand over to each other. */
        if (hands_over && kind == CUBIN_ATOMIC)
            flags_publish(access);
        if (hands_over)
            flags_acquire(access);
        if (race_is_possible(access))
            race_check(access);
    }
}

static void perform(const Access *access)
{
    Launch *launch = access->block->launch;
    Use *use = access->target->use;
    if (use) {
        if (access->how.kind != CUBIN_LOAD && !use->has_history) {
            launch_keep_history(launch, use);
            permits_review(access->block);
        }
        if (access_leaves_footprint(access))
            leave_footprint(access);
        if (access->is_tested && use->object->memory != MEMORY_DEVICE)
            launch->polls_host = true;
    }
    if (access->target->peer)
        cluster_note_remote_access(access);
    if (launch->traits.has_fences)
        flags_note_access(access);
    /* An mbarrier hands over by its own rules. */
    bool hands_over =
        access->how.is_ordered && launch->traits.has_fences && !async_operation_of(access);
    if (hands_over)
        lock_acquire(&launch->flag_lock);
    make_access(access, hands_over);
    if (hands_over)
        lock_release(&launch->flag_lock);
}

/* ---- Sorting lanes by their targets ---- */

/* Has its top bit set unless the lane's root and address both fit the target. */
ALWAYS_INLINE uint64_t misfit(const Target *target, uint64_t address, uint64_t root, uint64_t bytes)
{
    uint64_t offset = address - target->start, root_offset = root - target->root;
    return offset | (target->size - bytes - offset) | root_offset |
           (target->root_span - root_offset);
}

/* Returns those of `mask` that can go to the target as it stands, and sets `is_run`. */
ALWAYS_INLINE uint32_t lanes_that_fit(Access *access, uint32_t mask)
{
    const Target *target = access->target;
    const uint64_t *addresses = access->values[HOOK_ADDRESS], *roots = access->values[HOOK_ROOT];
    uint64_t bytes = access->bytes, stride = target->thread_stride;
    uint64_t first = block_thread(access->block, 0) * stride;
    access->is_run = false;
    if (!target->area || (target->use && target->use->object->is_freed))
        return 0;
    /* Idle lanes usually hold harmless addresses too. */
    uint64_t bad = 0, bits = 0, gaps = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t own = first + (uint64_t)lane * (uint32_t)stride;
        bad |= misfit(target, addresses[lane] - own, roots[lane] - own, bytes);
        bits |= addresses[lane];
        gaps |= addresses[lane] ^ (addresses[0] + (uint64_t)lane * (uint32_t)bytes);
    }
    if (!(bad >> 63) && !(bits & (bytes - 1))) {
        access->is_run = !gaps && mask == UINT32_MAX;
        return mask;
    }
    uint32_t fitting = 0;
    FOR_EACH_LANE (lane, mask) {
        uint64_t own = first + lane * stride;
        uint64_t root = roots[lane] ? roots[lane] - own : 0;
        bool fits = !(misfit(target, addresses[lane] - own, root, bytes) >> 63) &&
                    !(addresses[lane] & (bytes - 1));
        fitting |= (uint32_t)fits << lane;
    }
    return fitting;
}

static VECTORISED void serve(CubinContext *context, uint32_t mask, HookAccess how,
                             CubinLanes *values, bool is_tested)
{
    Block *block = block_of(context);
    Access access = {block,
                     &block->targets[how.spot],
                     how,
                     .bytes = (uint32_t)how.element_bytes * how.count,
                     .is_tested = is_tested,
                     .values = values};
    block_warp(block)->site = context->site;
    if (is_tested)
        block_warp(block)->poll_site = context->site;
    if (how.releases)
        flags_fence(block, mask, how.strength == HOOK_BLOCK_ATOMIC ? 0 : HOOK_FENCE_LEAVES_BLOCK);
    for (size_t i = 0; how.kind == CUBIN_LOAD && i < how.count; i++)
        for (size_t lane = 0; lane < WARP_SIZE; lane++)
            values[HOOK_DATA + how.count + i][lane] = 0;
    while (mask) {
        uint32_t lane = trailing_zeros(mask);
        access.lanes = lanes_that_fit(&access, mask);
        if (!access.lanes && bounds_aim(&access, lane))
            access.lanes = lanes_that_fit(&access, mask) | 1U << lane;
        if (access.lanes) {
            /* Any block of the cluster may arrive at an mbarrier. */
            if (block->cluster && async_operation_of(&access) == HOOK_MBARRIER)
                access.how.strength = HOOK_ATOMIC;
            access.is_reported = block->async && async_check(&access);
            perform(&access);
            mask &= ~access.lanes;
            continue;
        }
        /* An access that is refused does nothing, and reads zero. */
        for (size_t i = 0; how.kind != CUBIN_STORE && i < how.count; i++)
            values[HOOK_DATA + i][lane] = 0;
        mask &= mask - 1;
    }
}

void service_check_access(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    serve(context, mask, (HookAccess){imm}, values, false);
}

void service_check_poll(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    serve(context, mask, (HookAccess){imm}, values, true);
}

void service_check_use(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    static const char *const uses[] = {[HOOK_USE_BRANCH] = "decides a branch",
                                       [HOOK_USE_ADDRESS] = "goes into an address",
                                       [HOOK_USE_ATOMIC] = "goes into an atomic operation",
                                       [HOOK_USE_VOTE] = "goes into the block's vote",
                                       [HOOK_USE_STORE] = "goes into a result that is stored"};
    Block *block = block_of(context);
    if (definedness_report_use(block, mask, values[0], UINT64_MAX, uses[imm]) &&
        imm == HOOK_USE_ADDRESS)
        block->has_wild_address = true;
}
