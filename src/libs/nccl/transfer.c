#include "libs/nccl/transfer.h"

#include <stdio.h>
#include <string.h>

#include "libs/common/device.h"
#include "libs/nccl/reduce.h"

/* Small enough to stay in cache, and for malloc to reuse its memory. */
enum { CHUNK_BYTES = 96 << 10 };

typedef struct Announcement {
    Signature signature;
    uint32_t has_direct; /* its group also sends or receives */
    char place[];        /* empty unless the checker is on */
} Announcement;

static Channel channel_of(const Request *request)
{
    return request_info[request->signature.kind].is_direct ? CHANNEL_DIRECT : CHANNEL_COLLECTIVE;
}

static const char *name_of(const Request *request)
{
    return request_info[request->signature.kind].name;
}

static bool fail_for_memory(Communicator *communicator)
{
    communicator_fail(communicator, ncclSystemError, "the host has no more memory");
    return false;
}

static bool fail_for_fate(Communicator *communicator, const Request *request, int peer,
                          const char *fate)
{
    communicator_fail(communicator, ncclRemoteError, "%s cannot finish, because rank %d %s",
                      name_of(request), peer, fate);
    return false;
}

static bool fail_for_nonsense(Communicator *communicator, int peer)
{
    communicator_fail(communicator, ncclInternalError, "a message from rank %d makes no sense",
                      peer);
    return false;
}

static void fill_chunk(const Step *step, const Transfer *transfer, Message *message)
{
    const Scale *scale = &transfer->request->scale;
    memcpy(message->data, transfer->at, message->bytes);
    if (!transfer->scales)
        return;
    const void *scalar =
        scale->on_device ? host_address(scale->on_device, step->to_host) : &scale->value;
    scale_array(scale->type, message->data, scalar, message->bytes / type_size(scale->type));
}

static bool send_next(const Step *step, Transfer *transfer)
{
    Communicator *communicator = step->communicator;
    const Request *request = transfer->request;
    const char *place = request->place ? request->place : "";
    Channel channel = channel_of(request);
    size_t bytes = transfer->announces ? sizeof(Announcement) + strlen(place) + 1
                                       : min_u64(transfer->left, CHUNK_BYTES);
    /* A collective learns of a peer's end as it receives, after it has seen any mismatch. */
    const char *fate = communicator_fate(communicator, transfer->peer);
    if (fate && (channel == CHANNEL_DIRECT || !transfer->announces))
        return fail_for_fate(communicator, request, transfer->peer, fate);
    if (!fate && !mailbox_reserve(communicator->mailbox, transfer->peer, channel, bytes))
        return false;

    Message *message =
        communicator_compose(communicator, transfer->peer, MESSAGE_DATA, channel, bytes);
    if (!message)
        return fail_for_memory(communicator);
    if (transfer->announces) {
        Announcement *announcement = (Announcement *)message->data;
        memset(announcement, 0, bytes);
        announcement->signature = request->signature;
        announcement->has_direct = step->has_direct;
        memcpy(announcement->place, place, strlen(place) + 1);
        transfer->announces = false;
    } else {
        fill_chunk(step, transfer, message);
        transfer->at += bytes;
        transfer->left -= bytes;
    }
    communicator_post(communicator, message);
    return true;
}

/* NULL if the message is not one. */
static const Announcement *as_announcement(const Message *message)
{
    const Announcement *announcement = (const Announcement *)message->data;
    bool is_sound = message->bytes > sizeof *announcement && !message->data[message->bytes - 1] &&
                    signature_is_sound(&announcement->signature);
    return is_sound ? announcement : NULL;
}

/* The lower rank comes first, so that both ranks report the same thing. */
static bool fail_for_mismatch(Communicator *communicator, const Request *request, int peer,
                              const Announcement *theirs)
{
    char deeds[2][sizeof(Description) + 32];
    const char *places[2];
    int own = communicator->rank > peer, other = !own;
    snprintf(deeds[own], sizeof *deeds, "rank %d calls %s", communicator->rank,
             signature_describe(&request->signature).text);
    snprintf(deeds[other], sizeof *deeds, "rank %d calls %s", peer,
             signature_describe(&theirs->signature).text);
    places[own] = request->place ? request->place : "";
    places[other] = theirs->place;
    heddle_library_mismatch(deeds[0], places[0], deeds[1], places[1]);
    communicator_fail(communicator, ncclInvalidUsage, "the calls do not match: %s, but %s",
                      deeds[0], deeds[1]);
    return false;
}

/* A peer that is in a collective, and is sending nothing else, sends nothing more until this rank
 * calls that collective too. A receive that waits for it would wait for ever. */
static const Announcement *blocking_collective(const Step *step, int peer)
{
    const Message *message =
        step->has_collectives ? NULL
                              : mailbox_peek(step->communicator->mailbox, peer, CHANNEL_COLLECTIVE);
    const Announcement *announcement = message ? as_announcement(message) : NULL;
    return announcement && !announcement->has_direct ? announcement : NULL;
}

/* The next message from `peer`, or NULL. Whatever shows that none will come is read first, since
 * the peer's earlier messages are then certain to be there. */
static const Message *await_message(const Step *step, const Request *request, int peer)
{
    Communicator *communicator = step->communicator;
    const char *fate = communicator_fate(communicator, peer);
    const Announcement *collective = blocking_collective(step, peer);
    const Message *message = mailbox_peek(communicator->mailbox, peer, channel_of(request));
    if (!message && collective)
        fail_for_mismatch(communicator, request, peer, collective);
    else if (!message && fate)
        fail_for_fate(communicator, request, peer, fate);
    return message;
}

static bool receive_next(const Step *step, Transfer *transfer)
{
    Communicator *communicator = step->communicator;
    const Request *request = transfer->request;
    const Message *message = await_message(step, request, transfer->peer);
    if (!message)
        return false;
    if (transfer->announces) {
        const Announcement *theirs = as_announcement(message);
        if (!theirs)
            return fail_for_nonsense(communicator, transfer->peer);
        if (!signatures_match(&request->signature, &theirs->signature))
            return fail_for_mismatch(communicator, request, transfer->peer, theirs);
        transfer->announces = false;
    } else {
        if (message->bytes != min_u64(transfer->left, CHUNK_BYTES))
            return fail_for_nonsense(communicator, transfer->peer);
        memcpy(transfer->at, message->data, message->bytes);
        transfer->at += message->bytes;
        transfer->left -= message->bytes;
    }
    return communicator_consume(communicator, transfer->peer, channel_of(request)) ||
           fail_for_memory(communicator);
}

bool transfer_advance(const Step *step, Transfer *transfer)
{
    if (transfer_is_done(transfer) || step->communicator->error)
        return false;
    return transfer->sends ? send_next(step, transfer) : receive_next(step, transfer);
}

bool transfer_reduce(const Step *step, Transfer *transfer, const void **arrays)
{
    Communicator *communicator = step->communicator;
    if (transfer_is_done(transfer) || communicator->error)
        return false;
    size_t bytes = min_u64(transfer->left, CHUNK_BYTES);
    bool has_all = true;
    for (int rank = 0; rank < communicator->size; rank++) {
        const Message *message = await_message(step, transfer->request, rank);
        if (message && message->bytes != bytes)
            return fail_for_nonsense(communicator, rank);
        has_all &= message != NULL;
        arrays[rank] = message ? message->data : NULL;
    }
    if (!has_all)
        return false;
    const Signature *signature = &transfer->request->signature;
    reduce_arrays(signature->type, signature->op, transfer->at, arrays, communicator->size,
                  bytes / type_size(signature->type));
    transfer->at += bytes;
    transfer->left -= bytes;
    for (int rank = 0; rank < communicator->size; rank++)
        if (!communicator_consume(communicator, rank, CHANNEL_COLLECTIVE))
            return fail_for_memory(communicator);
    return true;
}
