/* Sorting with a comparison that takes a context. Systems order qsort_r's arguments differently. */
#pragma once

#include <stdlib.h>

/* `items` may be NULL if there are none. */
static inline void sort_with_context(void *items, size_t count, size_t size,
                                     int (*compare)(const void *, const void *, void *context),
                                     void *context)
{
    if (count)
        qsort_r(items, count, size, compare, context);
}
