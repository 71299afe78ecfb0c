/* The memory of allocation nodes. An allocation keeps one address for as long as any node names it
 * or the program has yet to free it, and may take the address of one that is freed before it. */
#pragma once

#include "driver/cpu/graph/extent.h"
#include "driver/cpu/sched/stream.h"

typedef struct GraphMemory {
    Handle handle;
    CUDA_MEM_ALLOC_NODE_PARAMS params;
    Extent *extent;
    const void *graph; /* that its node was added to; only compared */
    bool has_free_node, has_heir;
    bool is_live; /* as of the work submitted so far; it then holds a reference to itself */
    struct GraphMemory *next, *newer;
} GraphMemory;

/* Whether a node that follows the free of `freed` in `graph` may take its address. */
bool graph_memory_can_pass_on(const GraphMemory *freed, const void *graph,
                              const CUDA_MEM_ALLOC_NODE_PARAMS *params);
/* Sets params->dptr, to the address of `freed` unless that is NULL. The caller releases the result.
 */
CUresult graph_memory_create(CUDA_MEM_ALLOC_NODE_PARAMS *params, GraphMemory *freed,
                             GraphMemory **result);
/* For a new free node, of which there may be one. Retained; NULL if the address will not do. */
GraphMemory *graph_memory_claim_free(CUdeviceptr address);

CUresult graph_memory_begin(GraphMemory *memory, Stream *stream);
/* In the stream's order, or at once with no stream. */
CUresult graph_memory_end(GraphMemory *memory, Stream *stream);
/* The same by address. False if that is not a graph's memory. */
bool graph_memory_free(CUdeviceptr address, Stream *stream, CUresult *status);

/* Keeps a handle alive until the queue has done what it now holds. */
Point retain_until_done(Queue *queue, void *object, bool disposal_calls_program);
