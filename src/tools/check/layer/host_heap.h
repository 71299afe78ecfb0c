/* The blocks of the host's heap, as far as the preloaded library knows them. */
#pragma once

#include "tools/check/heap/heap.h"

/* As a HeapFinder; the second gives a live block its mark. */
bool host_heap_find(uint64_t address, HeapBlock *block);
bool host_heap_mark(uint64_t address, HeapBlock *block);
