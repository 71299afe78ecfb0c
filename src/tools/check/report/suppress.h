/* Findings that the user does not want to hear of. */
#pragma once

#include "tools/check/report/report.h"

/* The pattern is a shell's, for a kernel, a function, a file or a FILE:LINE. */
typedef struct Suppression {
    CheckSet kinds;
    const char *pattern;
} Suppression;

typedef struct Suppressions {
    VEC(Suppression) rules;
    VEC(const char *) kernels; /* if there are any, findings in other kernels go too */
} Suppressions;

/* Adds the lines of a file, each KIND:PATTERN. */
bool suppressions_read(Suppressions *suppressions, const char *path, Diag *diag);
void suppressions_apply(const Suppressions *suppressions, Report *report);
