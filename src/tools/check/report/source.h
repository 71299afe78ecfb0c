/* The user's source files, as they are now. */
#pragma once

#include "tools/check/report/report.h"

/* Without its newline; NULL if it cannot be read. */
const char *source_line(Report *report, const Frame *frame);

/* Whether the frame's line has a call of `function` as a statement of its own. */
bool source_discards_result(Report *report, const Frame *frame, const char *function);
