#pragma once

#include "tools/check/report/frames.h"

typedef struct CheckTools {
    FrameTools frames;
    const char *self;
} CheckTools;

/* `heddle check`, or with `is_sanitizer` compute-sanitizer. Returns a status. */
int check_main(char **words, bool is_sanitizer, const CheckTools *tools);
