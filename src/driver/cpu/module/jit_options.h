/* The options of the loading and linking calls. Most tune NVIDIA's compiler and change no result;
 * those that matter here are the logs. */
#pragma once

#include "driver/table.h"

typedef struct JitLog {
    char *bytes;
    size_t capacity;
    void **length; /* the option's value, which receives the length */
} JitLog;

typedef struct JitOptions {
    JitLog info, errors;
    void **wall_time;
    uint64_t started_ns;
} JitOptions;

CUresult jit_options_read(JitOptions *options, unsigned count, const CUjit_option *names,
                          void **values);

/* Gives the results back. A complaint, which may be NULL, goes to stderr if there is no log. */
void jit_options_report(const JitOptions *options, const char *complaint);
