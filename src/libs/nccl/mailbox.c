#include "libs/nccl/mailbox.h"

enum { WINDOW_BYTES = 4 << 20, CREDIT_BYTES = WINDOW_BYTES / 4, MESSAGE_OVERHEAD = 64 };

Mailbox *mailbox_new(uint64_t communicator, uint32_t rank, uint32_t size)
{
    Mailbox *mailbox = malloc(sizeof *mailbox);
    Link *links = mailbox ? calloc(size, sizeof *links) : NULL;
    if (!links) {
        free(mailbox);
        return NULL;
    }
    *mailbox = (Mailbox){.communicator = communicator, .rank = rank, .size = size, .links = links};
    return mailbox;
}

void mailbox_close(Mailbox *mailbox)
{
    lock_acquire(&mailbox->lock);
    Link *links = mailbox->links;
    mailbox->links = NULL;
    lock_release(&mailbox->lock);
    for (uint32_t peer = 0; links && peer < mailbox->size; peer++) {
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            for (Message *message; (message = queue_take(&links[peer].arrivals[channel]));)
                free(message);
        free(links[peer].farewell);
    }
    free(links);
}

/* Returns whether the link has kept the message. */
static bool accept_message(Link *link, Message *message)
{
    const Envelope *envelope = &message->envelope;
    switch (envelope->kind) {
    case MESSAGE_DATA: queue_append(&link->arrivals[envelope->channel], message); return true;
    case MESSAGE_CREDIT: link->ahead[envelope->channel] -= envelope->amount; return false;
    default:
        if (link->farewell || message->bytes == 0)
            return false;
        message->data[message->bytes - 1] = 0;
        link->farewell = message;
        return true;
    }
}

void mailbox_deliver(Mailbox *mailbox, Message *message)
{
    uint32_t from = message->envelope.from;
    bool is_sound = from < mailbox->size && message->envelope.channel < CHANNEL_COUNT;
    lock_acquire(&mailbox->lock);
    bool is_kept = is_sound && mailbox->links && accept_message(&mailbox->links[from], message);
    lock_release(&mailbox->lock);
    if (!is_kept)
        free(message);
}

const Message *mailbox_peek(Mailbox *mailbox, int peer, Channel channel)
{
    lock_acquire(&mailbox->lock);
    const Message *message = mailbox->links[peer].arrivals[channel].first;
    lock_release(&mailbox->lock);
    return message;
}

size_t mailbox_consume(Mailbox *mailbox, int peer, Channel channel)
{
    Link *link = &mailbox->links[peer];
    lock_acquire(&mailbox->lock);
    Message *message = queue_take(&link->arrivals[channel]);
    lock_release(&mailbox->lock);
    size_t consumed = link->consumed[channel] + message->bytes + MESSAGE_OVERHEAD;
    free(message);
    size_t credit = consumed >= CREDIT_BYTES ? consumed : 0;
    link->consumed[channel] = consumed - credit;
    return credit;
}

bool mailbox_reserve(Mailbox *mailbox, int peer, Channel channel, size_t bytes)
{
    lock_acquire(&mailbox->lock);
    size_t *ahead = &mailbox->links[peer].ahead[channel];
    bool has_room = *ahead < WINDOW_BYTES;
    if (has_room)
        *ahead += bytes + MESSAGE_OVERHEAD;
    lock_release(&mailbox->lock);
    return has_room;
}

const char *mailbox_farewell(Mailbox *mailbox, int peer)
{
    lock_acquire(&mailbox->lock);
    const Message *farewell = mailbox->links[peer].farewell;
    lock_release(&mailbox->lock);
    return farewell ? farewell->data : NULL;
}
