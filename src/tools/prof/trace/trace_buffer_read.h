/* Makes a profile of what a process left in its trace buffer. */
#pragma once

#include "tools/prof/trace/profile.h"

/* Returns what is wrong, or NULL. The sources of counted lines are read too. */
const char *trace_buffer_read(Profile *profile, const char *path);

/* Only the profile's pid and rank. False if the process died before it wrote those. */
bool trace_buffer_identify(Profile *profile, const char *path);
