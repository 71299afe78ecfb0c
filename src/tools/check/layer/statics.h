/* The host's global and static variables, as far as the symbol tables name them. */
#pragma once

#include "base/util.h"

typedef struct Static {
    uint64_t start, size;
    const char *name; /* as the source has it */
} Static;

bool statics_find(uint64_t address, Static *found);
