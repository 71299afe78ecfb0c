/* Sees what host code does to CUDA's memory, by the faults that it takes. Pinned and managed pages
 * are protected from when work that may use them is queued until the host has waited for it. A
 * page is protected again after each of the first so many accesses, and then left open. System
 * calls such as read() are diverted round the protection. */
#pragma once

#include "tools/check/layer/task.h"

void host_access_start(void);

/* The task, which has been submitted, may read those bytes; or with `hides`, write them too. */
void host_access_guard(const Task *task, Object *object, uint64_t offset, uint64_t size,
                       bool hides);
void host_access_allocated(Object *object);
void host_access_freed(Object *object);
/* Compares what the host has done so far. Call whenever its place in the timeline changes. */
void host_access_flush(void);
/* Whether it has touched a guarded page since then. */
bool host_access_is_recent(void);

/* For CpuTool. */
bool host_access_faulted(void *address, void *machine_context);
