/* Where the messages for one rank of one communicator wait. Any thread may deliver; the rest is for
 * the thread that runs the rank's operations.
 *
 * A sender may be only so many bytes ahead of its receiver on a channel, which bounds the memory in
 * transit. Up to there a send finishes before its receive starts, as it may on a GPU. */
#pragma once

#include "base/sync.h"
#include "libs/nccl/message.h"

typedef struct Link {
    MessageQueue arrivals[CHANNEL_COUNT];
    size_t ahead[CHANNEL_COUNT];    /* bytes sent to the peer for which no credit has come */
    size_t consumed[CHANNEL_COUNT]; /* bytes taken from it for which none has gone */
    Message *farewell;
} Link;

typedef struct Mailbox {
    struct Mailbox *next; /* in its job */
    uint64_t communicator;
    uint32_t rank, size;
    _Atomic unsigned unsent; /* messages that have not left the process yet */
    Lock lock;
    Link *links; /* one for each rank; NULL once the mailbox is closed */
} Mailbox;

/* NULL if there is no memory. */
Mailbox *mailbox_new(uint64_t communicator, uint32_t rank, uint32_t size);
/* Drops what is there, and whatever comes later. The mailbox itself is released with free. */
void mailbox_close(Mailbox *mailbox);

/* Takes the message. */
void mailbox_deliver(Mailbox *mailbox, Message *message);

/* The next message from `peer`, which stays in the mailbox; or NULL. */
const Message *mailbox_peek(Mailbox *mailbox, int peer, Channel channel);
/* Frees that message. Returns how many bytes of credit to send the peer now, which is often none.
 */
size_t mailbox_consume(Mailbox *mailbox, int peer, Channel channel);
/* Whether a message of `bytes` may be sent now. If so, it is counted as sent. */
bool mailbox_reserve(Mailbox *mailbox, int peer, Channel channel, size_t bytes);
/* Why the peer has left, or NULL. All that it sent before is already there. */
const char *mailbox_farewell(Mailbox *mailbox, int peer);
