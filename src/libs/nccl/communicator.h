/* One rank's handle on a group of ranks. */
#pragma once

#include <cuda.h>
#include <pthread.h>

#include "libs/nccl/job.h"
#include "libs/nccl/request.h"

typedef struct ncclComm Communicator;

/* The device that a rank's operations run on. */
typedef struct Placement {
    int device;
    CUcontext context;
} Placement;

struct ncclComm {
    _Atomic unsigned references; /* the program's, and one for each plan */
    uint64_t id;                 /* the same on all its ranks */
    int rank, size;
    Placement placement;

    /* For the program's calls, which NCCL requires to come one at a time. */
    uint64_t splits, shrinks;
    Scale *scales;
    size_t scale_count;

    /* Operations run one at a time, in the order of their calls. */
    _Atomic uint64_t tickets_given;
    _Atomic ncclResult_t error;
    _Atomic bool error_is_known; /* the program has asked for it, or has aborted */

    pthread_mutex_t lock; /* held while an operation takes a step; guards the rest */
    uint64_t tickets_served, failed_ns;
    const void *running;
    Job *job; /* NULL once the program has destroyed the communicator */
    Mailbox *mailbox;
    int members[]; /* the job's number for each rank */
};

/* Retains the job. `members` may be NULL for all of the job's, in order. */
ncclResult_t communicator_new(Communicator **communicator, Job *job, uint64_t id, int rank,
                              int size, const int *members, Placement placement);
void communicator_release(Communicator *communicator);
/* For an argument of the routine `name`. */
ncclResult_t communicator_check(const Communicator *communicator, const char *name);
/* Waits until no operation is queued or running, or one has failed. */
void communicator_drain(Communicator *communicator);
/* Tells the peers, and drops the program's reference. `deed` is as in "rank 1 has aborted". */
void communicator_leave(Communicator *communicator, const char *deed);

/* The rest need the lock. */

/* For `peer` to receive; NULL if there is no memory. */
Message *communicator_compose(Communicator *communicator, int peer, MessageKind kind,
                              Channel channel, size_t bytes);
void communicator_post(Communicator *communicator, Message *message);
/* Frees the next message from `peer`. False if there is no memory. */
bool communicator_consume(Communicator *communicator, int peer, Channel channel);
/* What has become of a peer that will send nothing more, as in "rank 1 has died"; else NULL. */
const char *communicator_fate(Communicator *communicator, int peer);
void communicator_say_farewell(Communicator *communicator, const char *deed);
/* The first failure stands. It is explained on stderr, and the peers are told. */
void communicator_fail(Communicator *communicator, ncclResult_t error, const char *format, ...)
    PRINTF_LIKE(3, 4);
