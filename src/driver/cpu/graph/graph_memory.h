/* The memory of allocation nodes. It keeps one address for as long as any node names it or the
 * program has yet to free it. */
#pragma once

#include "driver/cpu/sched/stream.h"

typedef struct GraphMemory {
    Handle handle;
    CUDA_MEM_ALLOC_NODE_PARAMS params;
    Device *device;
    bool has_free_node;
    bool is_live;     /* as of the work submitted so far; it then holds a reference to itself */
    bool is_resident; /* launched, and not trimmed since */
    Point freed;
    struct GraphMemory *next;
} GraphMemory;

/* Sets params->dptr. The caller releases the result. */
CUresult graph_memory_create(CUDA_MEM_ALLOC_NODE_PARAMS *params, GraphMemory **result);
/* For a new free node, of which there may be one. Retained; NULL if the address will not do. */
GraphMemory *graph_memory_claim_free(CUdeviceptr address);

void graph_memory_begin(GraphMemory *memory);
/* In the stream's order, or at once with no stream. */
CUresult graph_memory_end(GraphMemory *memory, Stream *stream);
/* The same by address. False if that is not a graph's memory. */
bool graph_memory_free(CUdeviceptr address, Stream *stream, CUresult *status);

/* Keeps a handle alive until the queue has done what it now holds. */
Point retain_until_done(Queue *queue, void *object, bool disposal_calls_program);
