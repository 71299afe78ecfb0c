/* A warp's access to memory, which the checker makes on the kernel's behalf. */
#pragma once

#include <string.h>

#include "base/os/processor.h"
#include "tools/check/layer/launch.h"

/* The part of an access that goes to one target, and is within its bounds. */
typedef struct Access {
    Block *block;
    Target *target;
    HookAccess how;
    uint32_t lanes;
    uint32_t bytes;   /* of each lane */
    bool is_run;      /* all the lanes, one straight after another */
    bool is_tested;   /* its result steers the thread */
    bool is_reported; /* as a race with an asynchronous operation */
    CubinLanes *values;
} Access;

static inline uint64_t access_address(const Access *access, uint32_t lane)
{
    return access->values[HOOK_ADDRESS][lane];
}

/* For an access to shared memory: the block that has it. */
static inline Block *access_owner(const Access *access)
{
    return access->target->peer ? access->target->peer : access->block;
}

/* For an access to global memory. */
static inline bool access_leaves_footprint(const Access *access)
{
    return access->block->launch->task->has_footprints ||
           object_is_host_visible(access->target->use->object);
}

/* "reads", "writes" or "atomically updates" */
const char *access_verb(HookAccess how);

CubinService service_check_access, service_check_poll, service_check_use;
