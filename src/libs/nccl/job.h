/* This process's part in a job: the ranks that joined with one id. Communicators that are split
 * from them belong to the same job. A `member` is a rank of the whole job. */
#pragma once

#include "libs/nccl/id.h"
#include "libs/nccl/mailbox.h"

typedef struct Job Job;

/* Waits until all `size` members have called it. Gives the caller a reference. */
ncclResult_t job_join(const JobId *id, int size, int member, int device, Job **job);
/* A job whose members are all in this process, with one reference; or NULL. */
Job *job_new_local(int size);
Job *job_retain(Job *job);
void job_release(Job *job);

/* Finds or makes it, since a message can come before its communicator exists. NULL if there is no
 * memory. It lasts as long as the job. */
Mailbox *job_mailbox(Job *job, uint64_t communicator, uint32_t rank, uint32_t size);
/* Takes the message. */
void job_send(Job *job, int member, Message *message);
/* Whether the member's process has ended, or cannot be reached any more. */
bool job_has_lost(const Job *job, int member);
