/* A library that `heddle check` preloads, to know the exact size of each block of the host's heap.
 * It passes every call on to the allocator, and changes no block. */
#pragma once

#include "base/util.h"

#define HEAP_LIBRARY "heddle/libheddle-heap.so"
#define HEAP_FINDER "heddle_heap_find"

typedef struct HeapBlock {
    uint64_t start, size;
    bool is_marked, is_freed;
} HeapBlock;

/* The live block that holds `address`, or else a freed one; false if none is known. A block that is
 * given a mark keeps it until it is freed. */
typedef bool HeapFinder(uint64_t address, bool marks, HeapBlock *block);
