/* Copies and fills, once their addresses are known: operations that the workers share. */
#pragma once

#include "driver/cpu/sched/stream.h"

typedef struct TransferSide {
    char *bytes; /* where the driver reaches them */
    size_t pitch, slice_pitch;
    const Device *device; /* that has them; NULL if the host can see them */
    const Context *owner;
} TransferSide;

typedef struct Transfer {
    TransferSide to, from; /* a fill has no `from` */
    size_t width, height, depth;
    uint32_t pattern; /* of a fill: its element, repeated */
} Transfer;

/* A staged transfer reads its source now. */
CUresult transfer_start(Stream *stream, const Work *work, Transfer transfer, bool staged);

/* The bytes from a side's first to its last, for extents that are not zero. False on overflow. */
bool transfer_span(const Transfer *transfer, const TransferSide *side, size_t *span);
