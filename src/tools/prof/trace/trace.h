/* Trace files: Chrome's JSON format, with members of our own. docs/profiler.md describes them. */
#pragma once

#include "base/diag.h"
#include "tools/prof/trace/profile.h"

enum { TRACE_VERSION = 1 };

/* How every trace that we write begins. */
#define TRACE_OPENING "{\"heddle\":"

void trace_write(Profile *profile, FILE *out);
/* The members "kernels" and "sources", which the page has too. */
void trace_write_counts(const Profile *profile, FILE *out);

/* `path` is for messages. The profile must be freed whether or not this succeeds. */
bool trace_read(Profile *profile, FILE *file, const char *path, Diag *diag);
