#include "driver/cpu/graph/word_batch.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OPERATIONS = 255 };

static const struct {
    WorkKind kind;
    unsigned bytes; /* 0 for a barrier or a flush, which every operation here already is */
} kinds[] = {
    [CU_STREAM_MEM_OP_WAIT_VALUE_32] = {WORK_WAIT_VALUE, 4},
    [CU_STREAM_MEM_OP_WRITE_VALUE_32] = {WORK_WRITE_VALUE, 4},
    [CU_STREAM_MEM_OP_WAIT_VALUE_64] = {WORK_WAIT_VALUE, 8},
    [CU_STREAM_MEM_OP_WRITE_VALUE_64] = {WORK_WRITE_VALUE, 8},
    [CU_STREAM_MEM_OP_BARRIER] = {0},
};

/* Waits and writes have one layout. */
static Work work_of(const CUstreamBatchMemOpParams *operation)
{
    unsigned bytes = kinds[operation->operation].bytes;
    uint64_t value = bytes == 4 ? operation->waitValue.value : operation->waitValue.value64;
    return (Work){kinds[operation->operation].kind, .value = {operation->waitValue.address, value,
                                                              bytes, operation->waitValue.flags}};
}

static CUresult check(Context *context, const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    if (params->flags || params->count > MOST_OPERATIONS || (params->count && !params->paramArray))
        return CUDA_ERROR_INVALID_VALUE;
    CUresult status = CUDA_SUCCESS;
    for (unsigned i = 0; !status && i < params->count; i++) {
        CUstreamBatchMemOpType type = params->paramArray[i].operation;
        if (type == 0 || type >= ARRAY_LEN(kinds))
            return CUDA_ERROR_INVALID_VALUE;
        Work work = work_of(&params->paramArray[i]);
        status = work.value.bytes ? work_check(context, &work) : CUDA_SUCCESS;
    }
    return status;
}

CUresult word_batch_submit(const CUDA_BATCH_MEM_OP_NODE_PARAMS *params, Stream *stream)
{
    CUresult status = CUDA_SUCCESS;
    for (unsigned i = 0; !status && i < params->count; i++) {
        Work work = work_of(&params->paramArray[i]);
        status = work.value.bytes ? stream_submit(stream, &work) : CUDA_SUCCESS;
    }
    return status;
}

CUresult cpu_cuStreamBatchMemOp(CUstream handle, unsigned count,
                                CUstreamBatchMemOpParams *operations, unsigned flags)
{
    CUDA_BATCH_MEM_OP_NODE_PARAMS params = {NULL, count, operations, flags};
    Stream *stream;
    return stream_enter(handle, &stream) ?: check(stream->handle.context, &params) ?: word_batch_submit(&params, stream);
}

static void dispose(void *object)
{
    free(((WordBatch *)object)->params.paramArray);
}

static HandleType batch_type = {.size = sizeof(WordBatch), .dispose = dispose};

CUresult word_batch_create(Context *context, const CUDA_BATCH_MEM_OP_NODE_PARAMS *params,
                           WordBatch **result)
{
    CUresult status = check(context, params);
    if (status)
        return status;
    CUstreamBatchMemOpParams *copy = calloc(params->count + 1, sizeof *copy);
    if (!copy || !(*result = handle_new(&batch_type, NULL))) {
        free(copy);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    if (params->count)
        memcpy(copy, params->paramArray, params->count * sizeof *copy);
    (*result)->params = (CUDA_BATCH_MEM_OP_NODE_PARAMS){context, params->count, copy, 0};
    return CUDA_SUCCESS;
}

CUresult word_batch_of_work(Context *context, const Work *work, WordBatch **result)
{
    CUstreamBatchMemOpType type = CU_STREAM_MEM_OP_WAIT_VALUE_32;
    while (kinds[type].kind != work->kind || kinds[type].bytes != work->value.bytes)
        type++;
    CUstreamBatchMemOpParams operation = {.waitValue = {.operation = type,
                                                        .address = work->value.address,
                                                        .value64 = work->value.value,
                                                        .flags = work->value.flags}};
    return word_batch_create(context, &(CUDA_BATCH_MEM_OP_NODE_PARAMS){context, 1, &operation, 0},
                             result);
}
