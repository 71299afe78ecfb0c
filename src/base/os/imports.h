/* Changes which function the program and its libraries reach when they call one by name. */
#pragma once

#include "base/util.h"

typedef struct Replacement {
    const char *name;
    void (*function)(void);
} Replacement;

/* Acts on all that is loaded now, except the library that holds the replacements. Calls within a
 * library are not affected. It is cheap if nothing was loaded since the last call, which must have
 * had the same replacements. */
void imports_replace(const Replacement *replacements, size_t count);
