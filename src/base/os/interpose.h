/* For a library that is loaded before the program's own, to stand in for their functions. */
#pragma once

#include <dlfcn.h>

#include "base/util.h"

/* The loader's list of such libraries. It is split at spaces and colons. */
#define PRELOAD_VARIABLE "LD_PRELOAD"

/* The function of this name that the program would call without the calling library; or NULL. */
static inline void *interposed_function(const char *name)
{
    return dlsym(RTLD_NEXT, name);
}

/* Whether that malloc is the GNU C library's. tcmalloc answers to both of its names too. */
static inline bool interposed_malloc_is_gnu(void)
{
    return interposed_function("malloc") == interposed_function("__libc_malloc") &&
           !interposed_function("tc_malloc");
}
