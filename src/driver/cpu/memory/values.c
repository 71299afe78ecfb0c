/* Words that a stream writes, or waits for. */
#include <stdlib.h>

#include "driver/cpu/memory/peers.h"
#include "driver/cpu/memory/work.h"

typedef struct ValueOp {
    Op op;
    const Context *context;
    void *word;
    uint64_t value;
    unsigned bytes, condition;
} ValueOp;

static OpStep write_value(Op *op, WorkerToken *token)
{
    (void)token;
    const ValueOp *write = (ValueOp *)op;
    if (write->context->error)
        return OP_DRAINED;
    if (write->bytes == sizeof(uint32_t))
        *(_Atomic uint32_t *)write->word = (uint32_t)write->value;
    else
        *(_Atomic uint64_t *)write->word = write->value;
    return OP_DRAINED;
}

static bool is_satisfied(const ValueOp *wait)
{
    unsigned bits = wait->bytes * 8;
    uint64_t seen = bits == 32 ? *(_Atomic uint32_t *)wait->word : *(_Atomic uint64_t *)wait->word;
    switch (wait->condition) {
    case CU_STREAM_WAIT_VALUE_GEQ: return sign_extend(seen - wait->value, bits) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ: return seen == wait->value;
    case CU_STREAM_WAIT_VALUE_AND: return (seen & wait->value) != 0;
    default: return (~(seen | wait->value) & low_bits(bits)) != 0;
    }
}

static OpStep await_value(Op *op, WorkerToken *token)
{
    (void)token;
    const ValueOp *wait = (ValueOp *)op;
    return wait->context->error || is_satisfied(wait) ? OP_DRAINED : OP_IDLE;
}

CUresult value_check(Context *context, const Work *work)
{
    (void)context;
    unsigned most = work->kind == WORK_WAIT_VALUE ? CU_STREAM_WAIT_VALUE_NOR
                                                  : CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER;
    bool valid = work->value.flags <= most && work->value.address % work->value.bytes == 0 &&
                 memory_holds_writable(work->value.address, work->value.bytes);
    return valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult value_start(Stream *stream, const Work *work)
{
    static const OpClass write_class = {.step = write_value}, wait_class = {.step = await_value};
    ValueOp *op = malloc(sizeof *op);
    if (!op)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *op = (ValueOp){
        .op = {.class = work->kind == WORK_WAIT_VALUE ? &wait_class : &write_class, .solo = true},
        .context = stream->handle.context,
        .word = space_real(work->value.address),
        .value = work->value.value,
        .bytes = work->value.bytes,
        .condition = work->value.flags,
    };
    op->op.borrows = peers_borrowing(op->context, work->value.address);
    stream_push(stream, work, &op->op);
    return CUDA_SUCCESS;
}

#define DEFINE_VALUE_ENTRY(name, kind, type)                                                    \
    CUresult cpu_##name(CUstream stream, CUdeviceptr address, type value, unsigned flags)       \
    {                                                                                           \
        return stream_submit_to(stream,                                                         \
                                &(Work){kind, .value = {address, value, sizeof value, flags}}); \
    }
DEFINE_VALUE_ENTRY(cuStreamWaitValue32, WORK_WAIT_VALUE, cuuint32_t)
DEFINE_VALUE_ENTRY(cuStreamWaitValue64, WORK_WAIT_VALUE, cuuint64_t)
DEFINE_VALUE_ENTRY(cuStreamWriteValue32, WORK_WRITE_VALUE, cuuint32_t)
DEFINE_VALUE_ENTRY(cuStreamWriteValue64, WORK_WRITE_VALUE, cuuint64_t)
