/* Counts, and the metrics that follow from them. */
#pragma once

#include "base/util.h"
#include "format/cubin/counters.h"

/* Of one kind of event. Only accesses have the last three: see Cost. */
#define COUNT_FIELDS(X) X(warps) X(threads) X(transactions) X(excess) X(bytes)

typedef struct Count {
#define AS_COUNT_FIELD(name) uint64_t name;
    COUNT_FIELDS(AS_COUNT_FIELD)
#undef AS_COUNT_FIELD
} Count;

typedef struct Counts {
    Count of[CUBIN_EVENT_COUNT];
    uint64_t warps_launched; /* 0 for a line */
} Counts;

static inline void count_add(Count *sum, const Count *more)
{
#define AS_ADDITION(name) sum->name += more->name;
    COUNT_FIELDS(AS_ADDITION)
#undef AS_ADDITION
}

/* "global_load" and so on. */
extern const char *const event_names[CUBIN_EVENT_COUNT];

typedef enum MetricId {
#define METRIC(name, ...) METRIC_##name,
#include "tools/prof/model/metrics.def"
    METRIC_COUNT,
} MetricId;

typedef enum Unit { UNIT_COUNT, UNIT_RATIO, UNIT_PERCENT } Unit;

typedef struct Metric {
    const char *name;
    const char *title;   /* nvprof's, where it has the metric */
    const char *heading; /* of a column of source lines */
    const char *meaning;
    Unit unit;
    CubinEvent event; /* a line where this never happens has no value */
} Metric;

extern const Metric metrics[METRIC_COUNT];

/* METRIC_COUNT if there is none. */
MetricId metric_find(const char *name);
/* Whether nvprof has such a metric or event, which only hardware can measure. */
bool metric_needs_hardware(const char *name);
void metrics_evaluate(const Counts *counts, double values[METRIC_COUNT]);

/* Over a kernel's launches. All NaN for a metric that a trace lacks. */
typedef struct Spread {
    double min, max, sum;
} Spread;

/* The costliest access that one warp made on some line. */
typedef struct Sample {
    uint32_t event; /* a CubinEvent */
    uint32_t bytes, mask;
    uint32_t warp, block_x;
    uint32_t transactions, excess;
    /* From the start of the lowest's sector. Idle lanes have 0. */
    uint64_t addresses[WARP_SIZE];
} Sample;

/* Whether an access of that cost is the better one to show. `sample` may be NULL. */
static inline bool sample_is_outdone(const Sample *sample, uint32_t excess, uint32_t transactions)
{
    return !sample || excess > sample->excess ||
           (excess == sample->excess && transactions > sample->transactions);
}

/* For one that comes from a file. */
static inline bool sample_is_sound(const Sample *sample)
{
    return sample->event < CUBIN_ACCESS_EVENTS && sample->mask && sample->block_x &&
           sample->bytes && sample->bytes <= 64 && sample->warp < WARP_SIZE;
}
