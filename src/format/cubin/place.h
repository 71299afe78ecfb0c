#pragma once

#include "format/cubin/cubin.h"

/* Where a site is in the source; the file is NULL if that is not known. */
typedef struct SourcePlace {
    const char *file;
    uint32_t line, column;
} SourcePlace;

SourcePlace cubin_place(const CubinModule *cubin, uint32_t site);
