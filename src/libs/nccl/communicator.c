#include "libs/nccl/communicator.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

ncclResult_t communicator_new(Communicator **result, Job *job, uint64_t id, int rank, int size,
                              const int *members, Placement placement)
{
    Mailbox *mailbox = job_mailbox(job, id, rank, size);
    Communicator *communicator = mailbox ? malloc(sizeof *communicator + size * sizeof(int)) : NULL;
    if (!communicator)
        return OUT_OF_MEMORY();
    *communicator = (Communicator){.references = 1,
                                   .id = id,
                                   .rank = rank,
                                   .size = size,
                                   .placement = placement,
                                   .job = job_retain(job),
                                   .mailbox = mailbox};
    pthread_mutex_init(&communicator->lock, NULL);
    for (int i = 0; i < size; i++)
        communicator->members[i] = members ? members[i] : i;
    *result = communicator;
    return ncclSuccess;
}

void communicator_release(Communicator *communicator)
{
    if (--communicator->references > 0)
        return;
    pthread_mutex_destroy(&communicator->lock);
    free(communicator->scales);
    free(communicator);
}

ncclResult_t communicator_check(const Communicator *communicator, const char *name)
{
    return communicator ? ncclSuccess
                        : FAIL(ncclInvalidArgument, "%s: the communicator is null", name);
}

Message *communicator_compose(Communicator *communicator, int peer, MessageKind kind,
                              Channel channel, size_t bytes)
{
    return message_new((Envelope){.communicator = communicator->id,
                                  .kind = kind,
                                  .channel = channel,
                                  .size = communicator->size,
                                  .from = communicator->rank,
                                  .to = peer},
                       bytes);
}

void communicator_post(Communicator *communicator, Message *message)
{
    if (message->envelope.kind == MESSAGE_DATA)
        message->unsent = &communicator->mailbox->unsent;
    job_send(communicator->job, communicator->members[message->envelope.to], message);
}

bool communicator_consume(Communicator *communicator, int peer, Channel channel)
{
    size_t credit = mailbox_consume(communicator->mailbox, peer, channel);
    if (!credit)
        return true;
    Message *message = communicator_compose(communicator, peer, MESSAGE_CREDIT, channel, 0);
    if (!message)
        return false;
    message->envelope.amount = credit;
    communicator_post(communicator, message);
    return true;
}

const char *communicator_fate(Communicator *communicator, int peer)
{
    bool is_lost = job_has_lost(communicator->job, communicator->members[peer]);
    const char *farewell = mailbox_farewell(communicator->mailbox, peer);
    return farewell || !is_lost ? farewell : "has died or exited, or cannot be reached";
}

void communicator_say_farewell(Communicator *communicator, const char *deed)
{
    size_t bytes = strlen(deed) + 1;
    for (int peer = 0; peer < communicator->size; peer++) {
        Message *message = communicator_compose(communicator, peer, MESSAGE_FAREWELL, 0, bytes);
        if (!message)
            continue;
        memcpy(message->data, deed, bytes);
        communicator_post(communicator, message);
    }
}

void communicator_fail(Communicator *communicator, ncclResult_t error, const char *format, ...)
{
    if (communicator->error)
        return;
    char deed[ERROR_TEXT_BYTES] = "has failed: ", *why = deed + strlen(deed);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof deed - (why - deed), format, arguments);
    va_end(arguments);
    error_say("on rank %d, %s", communicator->rank, why);
    communicator->failed_ns = monotonic_ns();
    communicator->error = error;
    if (communicator->job)
        communicator_say_farewell(communicator, deed);
}

static bool is_busy(Communicator *communicator)
{
    pthread_mutex_lock(&communicator->lock);
    bool has_work =
        communicator->running || communicator->tickets_served != communicator->tickets_given;
    pthread_mutex_unlock(&communicator->lock);
    return has_work && !communicator->error;
}

void communicator_drain(Communicator *communicator)
{
    while (is_busy(communicator))
        sleep_ns(100000);
}

void communicator_leave(Communicator *communicator, const char *deed)
{
    pthread_mutex_lock(&communicator->lock);
    Job *job = communicator->job;
    communicator_say_farewell(communicator, deed);
    mailbox_close(communicator->mailbox);
    communicator->job = NULL;
    pthread_mutex_unlock(&communicator->lock);
    job_release(job);
    communicator_release(communicator);
}
