/* How a profiled process hands its records to `heddle prof`.
 *
 * Each process maps a file of its own, a window at a time, so what it has written survives however
 * it ends. A window holds records up to one whose kind is 0. Most are written once. Those of a
 * lasting window are totals, which the process keeps changing in place. */
#pragma once

#include "tools/prof/model/activity.h"
#include "tools/prof/model/metrics.h"
#include "tools/prof/model/prediction.h"

/* What `heddle prof` tells the program. */
#define PROF_ENV_FOLDER "HEDDLE_PROF_FOLDER"
#define PROF_ENV_COUNT "HEDDLE_PROF_COUNT"     /* "always", or "cpu" for only if there is no GPU */
#define PROF_ENV_KERNELS "HEDDLE_PROF_KERNELS" /* --kernels */
#define PROF_ENV_PAUSED "HEDDLE_PROF_PAUSED"   /* set: wait for cudaProfilerStart */
#define PROF_ENV_VARIABLES "HEDDLE_PROF_VARIABLES" /* names whose values file names need */
#define PROF_ENV_CARD "HEDDLE_PROF_CARD"           /* --emulate */
#define PROF_ENV_COLD "HEDDLE_PROF_COLD" /* set: each recorded kernel finds the L2 cache empty */
/* "SKIP COUNT": only those of the chosen launches are recorded, and each has its own totals. */
#define PROF_ENV_LAUNCHES "HEDDLE_PROF_LAUNCHES"

enum { TRACE_VERSION = 3, TRACE_WINDOW_BYTES = 128 << 10, TRACE_LONGEST_TEXT = 60 << 10 };

typedef enum RecordKind {
    RECORD_END,
    RECORD_PROCESS,  /* the first; a ProcessRecord */
    RECORD_NAME,     /* the text of the next Name */
    RECORD_COMMAND,  /* text */
    RECORD_VARIABLE, /* NAME=value */
    RECORD_LABEL,
    RECORD_ACTIVITY, /* an Activity, less any zeros at its end */
    RECORD_RANGE,    /* a RangeRecord */
    /* These are lasting. */
    RECORD_STATE,
    RECORD_KERNEL,
    RECORD_LINE,
    RECORD_SAMPLE,
} RecordKind;

typedef struct RecordHeader {
    _Atomic uint32_t kind; /* written last */
    uint32_t size;         /* of what follows: a multiple of 8 */
} RecordHeader;

typedef struct ProcessRecord {
    uint32_t version, pid;
    int32_t rank; /* under MPI; else -1 */
} ProcessRecord;

typedef struct StateRecord {
    uint64_t lost; /* records for which there was no room */
    bool is_on_cpu, is_counted;
    char card[16]; /* whose times are predicted; or empty */
} StateRecord;

typedef struct LabelRecord {
    uint32_t kind, id;
    Name name;
} LabelRecord;

/* One end of an NVTX range. */
typedef struct RangeRecord {
    uint64_t time;
    uint64_t id; /* 0 for one that is pushed and popped */
    uint32_t thread, colour;
    Name name, domain;
    bool ends, is_paused;
} RangeRecord;

typedef struct KernelRecord {
    Name name;
    uint32_t device;
    uint64_t launches;
    Spread spreads[METRIC_COUNT];
    Prediction longest; /* its `ns` is 0 if times are measured */
} KernelRecord;

typedef struct LinePlace {
    uint32_t kernel; /* the number of its KernelRecord, from 0 */
    Name file;
    uint32_t line;
} LinePlace;

typedef struct LineRecord {
    LinePlace place;
    Counts counts;
} LineRecord;

typedef struct SampleRecord {
    LinePlace place;
    Sample sample;
} SampleRecord;
