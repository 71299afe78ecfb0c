/* Which bytes of an object a piece of work touched, and how. Any thread may add to one. */
#pragma once

#include "tools/check/layer/place.h"

typedef enum Touch { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC, TOUCH_KINDS } Touch;

enum { FOOTPRINT_PAGE_BYTES = 1 << 15, FOOTPRINT_SITES = 3 };

/* A bit for each byte. */
typedef struct FootprintPage {
    _Atomic uint64_t words[FOOTPRINT_PAGE_BYTES / 64];
    uint64_t index;
    struct FootprintPage *next;
} FootprintPage;

/* Start one as `Footprint footprint = {.size = size}`. */
typedef struct Footprint {
    uint64_t size;
    Lock lock;
    _Atomic(_Atomic(FootprintPage *) *) table;
    FootprintPage *pages;
    _Atomic uint32_t sites[FOOTPRINT_SITES]; /* the first in a kernel that added to it */
} Footprint;

void footprint_add(Footprint *footprint, uint64_t offset, uint64_t size);
void footprint_add_site(Footprint *footprint, uint32_t site);
/* Finds the lowest byte that both have. Nothing may be adding to either. */
bool footprints_overlap(const Footprint *a, const Footprint *b, uint64_t *offset);
void footprint_free(Footprint *footprint);
