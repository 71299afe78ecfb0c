/* The routines that move data: each checks its arguments, and adds a request to the group. */
#include <string.h>

#include "libs/common/device.h"
#include "libs/nccl/families.h"
#include "libs/nccl/group.h"
#include "libs/nccl/reduce.h"

#define INVALID(name, format, ...) FAIL(ncclInvalidArgument, "%s: " format, name, ##__VA_ARGS__)

/* NULL if `op` is not one that ncclRedOpCreatePreMulSum has made. */
static Scale *scale_of(const Communicator *communicator, ncclRedOp_t op)
{
    size_t index = (size_t)op - ncclNumOps;
    bool exists = op >= ncclNumOps && index < communicator->scale_count;
    return exists && communicator->scales[index].is_used ? &communicator->scales[index] : NULL;
}

static ncclResult_t check_request(const Communicator *communicator, Request *request)
{
    static const uint64_t MOST_ELEMENTS = (uint64_t)1 << 46;
    Signature *signature = &request->signature;
    const char *name = request_info[signature->kind].name;
    if (communicator_check(communicator, name))
        return ncclInvalidArgument;
    int rank = communicator->rank, size = communicator->size;
    if (signature->type >= ncclNumTypes)
        return INVALID(name, "%d is not an ncclDataType_t", (int)signature->type);
    if (signature->peer < 0 || signature->peer >= size)
        return INVALID(name, "rank %d is not from 0 to %d", signature->peer, size - 1);
    if (signature->count > MOST_ELEMENTS)
        return INVALID(name, "the count is larger than any memory");
    if (signature->op >= ncclNumOps) {
        const Scale *scale = scale_of(communicator, signature->op);
        if (!scale || scale->type != signature->type)
            return INVALID(name, "%d is not an ncclRedOp_t for this communicator and type",
                           (int)signature->op);
        request->scale = *scale;
        signature->op = ncclNumOps;
    }
    if (!request->input && request_input_bytes(request, rank, size))
        return INVALID(name, "the buffer to send is null");
    if (!request->output && request_output_bytes(request, rank, size))
        return INVALID(name, "the buffer to receive is null");
    return communicator->error;
}

static ncclResult_t submit(RequestKind kind, const void *input, void *output, size_t count,
                           ncclDataType_t type, ncclRedOp_t op, int peer,
                           Communicator *communicator, cudaStream_t stream)
{
    Request request = {
        {count, kind, type, op, peer}, input, output, .place = heddle_library_place()};
    ncclResult_t result = check_request(communicator, &request);
    if (result || (count == 0 && !request_info[kind].is_direct))
        return group_note(result);
    return group_add_request(communicator, &request, stream);
}

ncclResult_t nccl_all_reduce(const void *input, void *output, size_t count, ncclDataType_t type,
                             ncclRedOp_t op, Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_ALL_REDUCE, input, output, count, type, op, 0, communicator, stream);
}

ncclResult_t nccl_reduce(const void *input, void *output, size_t count, ncclDataType_t type,
                         ncclRedOp_t op, int root, Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_REDUCE, input, output, count, type, op, root, communicator, stream);
}

ncclResult_t nccl_reduce_scatter(const void *input, void *output, size_t count, ncclDataType_t type,
                                 ncclRedOp_t op, Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_REDUCE_SCATTER, input, output, count, type, op, 0, communicator, stream);
}

ncclResult_t nccl_broadcast(const void *input, void *output, size_t count, ncclDataType_t type,
                            int root, Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_BROADCAST, input, output, count, type, ncclSum, root, communicator,
                  stream);
}

ncclResult_t nccl_broadcast_in_place(void *buffer, size_t count, ncclDataType_t type, int root,
                                     Communicator *communicator, cudaStream_t stream)
{
    return nccl_broadcast(buffer, buffer, count, type, root, communicator, stream);
}

ncclResult_t nccl_all_gather(const void *input, void *output, size_t count, ncclDataType_t type,
                             Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_ALL_GATHER, input, output, count, type, ncclSum, 0, communicator, stream);
}

ncclResult_t nccl_all_to_all(const void *input, void *output, size_t count, ncclDataType_t type,
                             Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_ALL_TO_ALL, input, output, count, type, ncclSum, 0, communicator, stream);
}

ncclResult_t nccl_gather(const void *input, void *output, size_t count, ncclDataType_t type,
                         int root, Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_GATHER, input, output, count, type, ncclSum, root, communicator, stream);
}

ncclResult_t nccl_scatter(const void *input, void *output, size_t count, ncclDataType_t type,
                          int root, Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_SCATTER, input, output, count, type, ncclSum, root, communicator, stream);
}

ncclResult_t nccl_send(const void *input, size_t count, ncclDataType_t type, int peer,
                       Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_SEND, input, NULL, count, type, ncclSum, peer, communicator, stream);
}

ncclResult_t nccl_receive(void *output, size_t count, ncclDataType_t type, int peer,
                          Communicator *communicator, cudaStream_t stream)
{
    return submit(REQUEST_RECEIVE, NULL, output, count, type, ncclSum, peer, communicator, stream);
}

ncclResult_t nccl_create_scaled_sum(ncclRedOp_t *op, void *scalar, ncclDataType_t type,
                                    ncclScalarResidence_t residence, Communicator *communicator)
{
    const char *name = "ncclRedOpCreatePreMulSum";
    if (communicator_check(communicator, name))
        return ncclInvalidArgument;
    if (!op || !scalar || type >= ncclNumTypes)
        return INVALID(name, "a pointer is null, or the type is not an ncclDataType_t");
    bool is_on_host = residence == ncclScalarHostImmediate;
    if (is_on_host && is_only_on_device(scalar))
        return INVALID(name, "the scalar is in device memory; pass ncclScalarDevice");
    size_t index = 0;
    while (scale_of(communicator, ncclNumOps + index))
        index++;
    if (index == communicator->scale_count) {
        Scale *scales = realloc(communicator->scales, (index + 1) * sizeof *scales);
        if (!scales)
            return OUT_OF_MEMORY();
        communicator->scales = scales;
        communicator->scale_count++;
    }
    Scale *scale = &communicator->scales[index];
    *scale = (Scale){.is_used = true, .type = type, .on_device = is_on_host ? NULL : scalar};
    if (is_on_host)
        memcpy(&scale->value, scalar, type_size(type));
    *op = ncclNumOps + index;
    return ncclSuccess;
}

ncclResult_t nccl_destroy_scaled_sum(ncclRedOp_t op, Communicator *communicator)
{
    Scale *scale = communicator ? scale_of(communicator, op) : NULL;
    if (!scale)
        return INVALID("ncclRedOpDestroy",
                       "ncclRedOpCreatePreMulSum did not make this operator for "
                       "this communicator");
    scale->is_used = false;
    return ncclSuccess;
}
