/* Plain words on the lines whose counts are poor. */
#pragma once

#include "tools/prof/trace/profile.h"

typedef struct Remark {
    const Line *line;
    CubinEvent event;
    const char *finding, *advice;
} Remark;

typedef VEC(Remark) Remarks;

/* In the order of the lines. */
Remarks remarks_on(const Kernel *kernel, Arena *arena);
