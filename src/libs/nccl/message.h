/* What ranks send each other. A message owns a copy of its data, so no rank ever touches another's
 * buffers, and a rank that stops leaves nothing dangling. */
#pragma once

#include <stdatomic.h>
#include <stdlib.h>

#include "base/util.h"

/* The random part of a job's id. Whoever knows it belongs to the job. */
typedef struct Secret {
    uint8_t bytes[16];
} Secret;

/* Takes the same time wherever the two differ. */
static inline bool secret_equals(const Secret *a, const Secret *b)
{
    uint8_t difference = 0;
    for (size_t i = 0; i < sizeof a->bytes; i++)
        difference |= a->bytes[i] ^ b->bytes[i];
    return difference == 0;
}

/* Two ranks have a channel of each kind in each direction, and each keeps its order. */
typedef enum { CHANNEL_COLLECTIVE, CHANNEL_DIRECT, CHANNEL_COUNT } Channel;

typedef enum {
    MESSAGE_DATA,
    MESSAGE_CREDIT,   /* the receiver has consumed `amount` bytes of the channel */
    MESSAGE_FAREWELL, /* the sender has left the communicator; the data says why */
    MESSAGE_PING,     /* between processes; here the ranks are those of the whole job */
    MESSAGE_PONG,
} MessageKind;

typedef struct Envelope {
    Secret secret;
    uint64_t communicator, amount;
    uint32_t kind, channel;
    uint32_t size, from, to; /* the number of ranks, and two of them */
} Envelope;

typedef struct Message {
    struct Message *next;
    _Atomic unsigned *unsent; /* the engine lowers this once the message has left the process */
    Envelope envelope;
    size_t bytes;
    _Alignas(16) char data[];
} Message;

/* NULL if there is no memory. Release it with free. */
static inline Message *message_new(Envelope envelope, size_t bytes)
{
    Message *message = malloc(sizeof *message + bytes);
    if (message)
        *message = (Message){.envelope = envelope, .bytes = bytes};
    return message;
}

typedef struct MessageQueue {
    Message *first, *last;
} MessageQueue;

static inline void queue_append(MessageQueue *queue, Message *message)
{
    message->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = message;
    queue->last = message;
}

/* NULL if it is empty. */
static inline Message *queue_take(MessageQueue *queue)
{
    Message *message = queue->first;
    if (message)
        queue->first = message->next;
    return message;
}
