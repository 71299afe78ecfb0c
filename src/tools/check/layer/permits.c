#include "tools/check/layer/permits.h"

/* A block may run on with such a permit while other blocks change the object. They can free only a
 * heap block, and an object that they write has had a history since the launch began. */
static bool is_read_only(const Block *block, const Use *use)
{
    const Object *object = use->object;
    bool is_plain = object->memory == MEMORY_DEVICE && object->kind != OBJECT_HEAP_BLOCK;
    return is_plain && !object->is_freed && object->contents.is_defined && !use->has_history &&
           !block->launch->task->has_footprints;
}

void permits_offer(Block *block, HookAccess how, uint64_t root)
{
    Permits *permits = &block->permits;
    const Target *target = &block->targets[how.spot];
    bool qualifies = target->use ? is_read_only(block, target->use)
                                 : target->area == AREA_SHARED && how.has_no_rival;
    if (!qualifies || !hook_may_have_permit(how))
        return;
    HookPermit *permit = &permits->by_spot[how.spot];
    if (!permit->size)
        permits->granted[permits->granted_count++] = how.spot;
    *permit = (HookPermit){root, target->start, target->size};
}

static void revoke_at(Permits *permits, uint32_t index)
{
    permits->by_spot[permits->granted[index]].size = 0;
    permits->granted[index] = permits->granted[--permits->granted_count];
}

void permits_review(Block *block)
{
    Permits *permits = &block->permits;
    for (uint32_t i = permits->granted_count; i-- > 0;) {
        const Use *use = block->targets[permits->granted[i]].use;
        if (!use || !is_read_only(block, use))
            revoke_at(permits, i);
    }
}

void permits_revoke(Block *block, uint32_t spot)
{
    Permits *permits = &block->permits;
    for (uint32_t i = 0; permits->by_spot[spot].size; i++)
        if (permits->granted[i] == spot)
            revoke_at(permits, i);
}

void permits_forget_targets(Block *block)
{
    if (!block->targets)
        return;
    memset(block->targets, 0, block->launch->traits.spot_count * sizeof(Target));
    permits_review(block);
}
