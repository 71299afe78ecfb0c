/* Time, summed by name: over the whole run, and within each NVTX range. */
#pragma once

#include "tools/prof/trace/profile.h"

typedef struct TimeStats {
    Name name;
    uint64_t calls, total, min, max;
} TimeStats;

typedef struct TimeStatsList {
    VEC(TimeStats *) rows; /* the longest first */
    uint64_t total;
} TimeStatsList;

typedef struct Summary {
    TimeStatsList device, api;
} Summary;

/* Of the ranges that share a thread, domain and name. Work belongs where it was asked for. */
typedef struct RangeSummary {
    uint32_t thread;
    Name domain, name;
    TimeStatsList own;
    Summary within;
    uint64_t open_until;
} RangeSummary;

typedef VEC(RangeSummary *) RangeSummaries;

Summary summarise(Profile *profile);
/* By thread, domain and name. */
RangeSummaries summarise_ranges(Profile *profile);
