/* The environment, as cuInit found it. docs/cpu-device.md describes each variable. */
#pragma once

#include "driver/cpu/core/device.h"

typedef enum Specialize { SPECIALIZE_AUTO, SPECIALIZE_NEVER, SPECIALIZE_ALWAYS } Specialize;

typedef struct Settings {
    unsigned cores, workers;
    unsigned device_count; /* before CUDA_VISIBLE_DEVICES */
    int visible[DEVICE_MAX_COUNT], visible_count;
    uint64_t device_memory; /* of each device */
    uint64_t usable_memory; /* by all of them, with pinned and managed memory */
    Specialize specialize;
    bool launch_blocking;
    bool shuffle;
    uint64_t seed;
} Settings;

extern Settings settings;

/* Says what is wrong with a variable that it refuses. */
bool settings_read(void);

/* The next number of the sequence that HEDDLE_SCHEDULE seeded. */
uint64_t schedule_random(void);
