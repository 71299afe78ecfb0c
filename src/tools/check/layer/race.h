/* Races among the threads of one launch. */
#pragma once

#include "tools/check/layer/access.h"

/* Whether the access could take part in one. */
static inline bool race_is_possible(const Access *access)
{
    const Target *target = access->target;
    if (access->block->is_exhausted || access->is_reported)
        return false;
    return target->area == AREA_SHARED ? !access->how.has_no_rival
                                       : target->use && target->use->has_history;
}

/* Compares the access with those before it, and records it. A store is also made, lane by lane in
 * between, so that whoever sees its stamp sees its value. */
void race_check(const Access *access);
