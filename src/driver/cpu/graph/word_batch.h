/* Batches of operations that write a word of memory or wait for one. */
#pragma once

#include "driver/cpu/sched/stream.h"

/* What a node holds. */
typedef struct WordBatch {
    Handle handle;
    CUDA_BATCH_MEM_OP_NODE_PARAMS params; /* its array is from malloc */
} WordBatch;

/* The caller releases the result. */
CUresult word_batch_create(Context *context, const CUDA_BATCH_MEM_OP_NODE_PARAMS *params,
                           WordBatch **result);
CUresult word_batch_of_work(Context *context, const Work *work, WordBatch **result);

CUresult word_batch_submit(const CUDA_BATCH_MEM_OP_NODE_PARAMS *params, Stream *stream);
