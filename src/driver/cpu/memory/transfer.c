#include "driver/cpu/memory/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "driver/cpu/sched/work.h"

enum {
    SHARE_BYTES = 2 << 20, /* a huge page, so that one worker takes each fault */
    SOLO_BYTES = 512 << 10,
};

typedef struct TransferOp {
    Op op;
    const Context *context;
    Transfer transfer;
    size_t total, share;
    _Atomic size_t next;
    char staged[];
} TransferOp;

static char *row_of(const TransferSide *side, size_t row, size_t height)
{
    return side->bytes + row / height * side->slice_pitch + row % height * side->pitch;
}

/* A whole number of elements, which are aligned. */
static void fill(char *to, uint32_t pattern, size_t size)
{
    if (pattern == (pattern & 0xff) * 0x01010101) {
        memset(to, (int)(pattern & 0xff), size);
        return;
    }
    size_t whole = size - size % sizeof pattern;
    for (size_t at = 0; at < whole; at += sizeof pattern)
        memcpy(to + at, &pattern, sizeof pattern);
    memcpy(to + whole, &pattern, size - whole);
}

/* The bytes are numbered row by row. */
static void move(const Transfer *transfer, size_t first, size_t end)
{
    size_t row = first / transfer->width, column = first % transfer->width;
    for (size_t size; first < end; first += size, row++, column = 0) {
        size = min_u64(transfer->width - column, end - first);
        char *to = row_of(&transfer->to, row, transfer->height) + column;
        if (transfer->from.bytes)
            memmove(to, row_of(&transfer->from, row, transfer->height) + column, size);
        else
            fill(to, transfer->pattern, size);
    }
}

static OpStep step(Op *op, WorkerToken *token)
{
    (void)token;
    TransferOp *shared = (TransferOp *)op;
    size_t first = atomic_fetch_add(&shared->next, shared->share);
    if (first >= shared->total || shared->context->error)
        return OP_DRAINED;
    size_t end = min_u64(first + shared->share, shared->total);
    move(&shared->transfer, first, end);
    return end < shared->total ? OP_MORE : OP_DRAINED;
}

bool transfer_span(const Transfer *transfer, const TransferSide *side, size_t *span)
{
    size_t rows, slices;
    return !__builtin_mul_overflow(transfer->height - 1, side->pitch, &rows) &&
           !__builtin_mul_overflow(transfer->depth - 1, side->slice_pitch, &slices) &&
           !__builtin_add_overflow(rows, slices, span) &&
           !__builtin_add_overflow(*span, transfer->width, span);
}

static bool is_dense(const Transfer *transfer, const TransferSide *side)
{
    return !side->bytes ||
           ((transfer->height == 1 || side->pitch == transfer->width) &&
            (transfer->depth == 1 || side->slice_pitch == transfer->width * transfer->height));
}

static bool overlaps_itself(const Transfer *transfer)
{
    size_t size = transfer->width;
    uintptr_t to = (uintptr_t)transfer->to.bytes, from = (uintptr_t)transfer->from.bytes;
    return from && (to - from < size || from - to < size);
}

CUresult transfer_start(Stream *stream, const Work *work, Transfer transfer, bool staged)
{
    static const OpClass transfer_class = {.step = step};
    size_t total = transfer.width * transfer.height * transfer.depth;
    TransferOp *op = malloc(sizeof *op + (staged ? total : 0));
    if (!op)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *op = (TransferOp){{.class = &transfer_class}, stream->handle.context, .total = total};
    op->op.borrows = context_borrowing(op->context, transfer.to.device, transfer.to.owner) |
                     context_borrowing(op->context, transfer.from.device, transfer.from.owner);
    if (staged) {
        Transfer staging = transfer;
        staging.to = (TransferSide){.bytes = op->staged,
                                    .pitch = transfer.width,
                                    .slice_pitch = transfer.width * transfer.height};
        move(&staging, 0, total);
        transfer.from = staging.to;
    }
    if (is_dense(&transfer, &transfer.to) && is_dense(&transfer, &transfer.from)) {
        transfer.width = total;
        transfer.height = transfer.depth = 1;
    }
    op->transfer = transfer;
    op->op.solo = total <= SOLO_BYTES || overlaps_itself(&transfer);
    op->share = op->op.solo                       ? total
                : total < 2 * (size_t)SHARE_BYTES ? SOLO_BYTES / 2
                                                  : SHARE_BYTES;
    op->op.width = (uint32_t)min_u64(div_round_up(total, op->share), UINT16_MAX);
    stream_push(stream, work, &op->op);
    return CUDA_SUCCESS;
}
