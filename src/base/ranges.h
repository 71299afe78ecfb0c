/* A set of disjoint address ranges that finds the one at an address, or the first gap of a size, in
 * logarithmic time: a treap in which each node knows the widest gap beneath it. */
#pragma once

#include "base/util.h"

/* Embedded in the caller's record. */
typedef struct Range {
    uint64_t start, size;
    struct Range *left, *right;
    uint64_t low, high, widest_gap; /* of the subtree */
} Range;

typedef struct Ranges {
    Range *root;
} Ranges;

/* The range must overlap no other. */
void ranges_insert(Ranges *ranges, Range *range);
void ranges_remove(Ranges *ranges, Range *range);

/* The last that starts at or before the address, and the first that starts at or after it. */
Range *ranges_floor(const Ranges *ranges, uint64_t address);
Range *ranges_ceiling(const Ranges *ranges, uint64_t address);
/* Any that overlaps those bytes. */
Range *ranges_overlap(const Ranges *ranges, uint64_t start, uint64_t size);

/* Inserts the range, whose size is set, in the lowest gap between `low` and `high`, which must
 * enclose all the others. False if there is none. */
bool ranges_place(Ranges *ranges, Range *range, uint64_t low, uint64_t high);
