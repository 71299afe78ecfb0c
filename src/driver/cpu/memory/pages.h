/* Keeps memory mapped under the allocations of the first three zones. As on a GPU, it
 * comes in 2 MiB granules that small allocations share: an access just past one goes unnoticed, and
 * one far past it faults. The caller serialises these calls. */
#pragma once

#include "base/ranges.h"
#include "driver/cpu/memory/space.h"

/* False, with errno set, if the system refuses. */
bool pages_commit(Zone zone, const Range *range);
/* `others` no longer holds the range. */
void pages_release(Zone zone, const Range *range, const Ranges *others);
/* Moves the granules under a range of ZONE_DEVICE into a file, where they have their offset in the
 * zone. Nothing may write them meanwhile. Returns the file's descriptor, or -1. */
int pages_share(const Range *range);
