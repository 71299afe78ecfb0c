/* Blocks of the host's heap that copies use. */
#pragma once

#include "tools/check/heap/heap.h"
#include "tools/check/layer/copies.h"
#include "tools/check/layer/task.h"

/* The block that holds `address`; false if none is known. */
bool host_heap_find(uint64_t address, HeapBlock *block);

/* The running call puts a copy in a graph, which keeps the address of this side. */
void host_heap_lend(Box box);
/* Reports if the graph that is being launched copies to or from a block that has been freed. */
void host_heap_check_replay(const Task *task, const CUDA_MEMCPY3D *params);
