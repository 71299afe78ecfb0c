/* Carries shadows between an access's lanes and memory, and reports where they are used. */
#pragma once

#include "tools/check/layer/access.h"

bool definedness_review_shared(const Block *block, Target *target);

/* Whether all of the target is known to be defined. */
static inline bool definedness_is_whole(const Access *access)
{
    const Block *block = access->block;
    Target *target = access->target;
    if (target->use)
        return target->use->object->contents.is_defined;
    switch (target->area) {
    case AREA_SHARED:
        if (target->peer)
            return false;
        return (target->era == block->shared_era && target->is_defined) ||
               definedness_review_shared(block, target);
    case AREA_LOCAL: return false;
    default: return true;
    }
}

/* From an address of the target to its shadow. */
static inline uint64_t definedness_shift(const Access *access)
{
    const Block *block = access_owner(access);
    const Target *target = access->target;
    if (target->area == AREA_GLOBAL)
        return (uintptr_t)target->use->object->contents.shadow - target->start;
    return target->area == AREA_SHARED ? (uintptr_t)block->shared_shadow - block->shared_start
                                       : (uintptr_t)block->local_shadow - block->local_start;
}

/* After the data of a load. */
void definedness_load(const Access *access);
/* Before the data of a store, or an atomic. */
void definedness_store(const Access *access);
void definedness_update(const Access *access);

/* Reports the first of those lanes whose shadow has any of `bits`. Returns them all. */
uint32_t definedness_report_use(const Block *block, uint32_t lanes, const uint64_t *shadows,
                                uint64_t bits, const char *use);
