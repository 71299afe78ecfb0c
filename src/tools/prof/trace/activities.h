/* Any number of activities, in order, in bounded memory: sorted runs go to a temporary file and
 * are merged as they are read. */
#pragma once

#include <stdio.h>

#include "base/file.h"
#include "tools/prof/model/activity.h"

typedef enum ActivityOrder { BY_START, BY_ISSUE } ActivityOrder;

/* A zeroed one is empty, and in order of start. */
typedef struct Activities {
    ActivityOrder order;
    uint64_t count;
    int error; /* an errno value, if any have been lost */

    Activity *latest; /* those not yet in the file */
    size_t latest_count, latest_capacity;
    FILE *runs;
} Activities;

void activities_add(Activities *list, const Activity *activity);
/* Of those at the same time, ranges come first, and the longest first. */
void activities_visit(Activities *list, void (*visit)(void *state, const Activity *), void *state);
void activities_free(Activities *list);
