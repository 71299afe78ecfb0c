/* Kernels' names, and the choice among them that --kernels makes. */
#pragma once

#include <regex.h>

#include "base/arena.h"

/* Demangled, and spelt as nvprof spells it. */
char *kernel_title(Arena *arena, const char *symbol);

typedef enum FilterField {
    FILTER_CONTEXT,
    FILTER_STREAM,
    FILTER_NAME,
    FILTER_INVOCATION,
    FILTER_FIELDS,
} FilterField;

/* A zeroed one passes everything. */
typedef struct Filter {
    const char *name; /* as it was typed */
    bool is_given[FILTER_FIELDS];
    regex_t patterns[FILTER_FIELDS];
} Filter;

/* Takes NAME, or CONTEXT:STREAM:NAME:INVOCATION. Returns what is wrong with it, or NULL. */
const char *filter_parse(Filter *filter, Arena *arena, const char *text);
bool filter_takes_name(const Filter *filter, const char *title);
/* Invocations count from 1, for each kernel. */
bool filter_takes_launch(const Filter *filter, uint32_t context, uint32_t stream,
                         uint64_t invocation);
