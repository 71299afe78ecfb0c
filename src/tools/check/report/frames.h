#pragma once

#include "tools/check/report/report.h"

typedef struct FrameTools {
    const char *addr2line; /* or NULL */
    const char *headers;   /* Heddle's own */
} FrameTools;

/* Finds the source lines of host frames, and keeps only the frames that are the user's. */
void frames_resolve(Report *report, const FrameTools *tools, Diag *diag);
