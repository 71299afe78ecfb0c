/* Moving bytes to or from one peer, a message at a time. These need the communicator's lock, and
 * never wait. If something is wrong, they make the communicator fail. */
#pragma once

#include "libs/nccl/communicator.h"

typedef struct Transfer {
    const Request *request;
    int peer;
    bool sends;
    bool announces; /* the request's signature has yet to go, or to come and be compared */
    bool scales;    /* what it sends is multiplied by the request's scalar */
    char *at;
    size_t left;
} Transfer;

/* What a step needs to know of the operation that it is part of. */
typedef struct Step {
    Communicator *communicator;
    ptrdiff_t to_host;
    bool has_collectives, has_direct;
} Step;

static inline bool transfer_is_done(const Transfer *transfer)
{
    return !transfer->announces && transfer->left == 0;
}

/* These return whether anything moved. */
bool transfer_advance(const Step *step, Transfer *transfer);
/* Takes a message from every rank at once, and stores their reduction. The transfer has no peer.
 * `arrays` has room for a pointer for each rank. */
bool transfer_reduce(const Step *step, Transfer *transfer, const void **arrays);
