/* The page's timeline, of a size that a browser can open however long the run was. */
#pragma once

#include "tools/prof/trace/profile.h"

void timeline_write(Profile *profile, FILE *out);
