#pragma once

#include "tools/check/report/frames.h"

typedef struct CheckTools {
    FrameTools frames;
    const char *self;
    const char *library; /* the folder of libheddle.so.1 */
} CheckTools;

/* `heddle check`, or with `is_sanitizer` compute-sanitizer. Returns a status. */
int check_main(char **words, bool is_sanitizer, const CheckTools *tools);
