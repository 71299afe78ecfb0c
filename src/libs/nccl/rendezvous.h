/* How ranks find each other. The process that makes a job's id runs a coordinator, which admits
 * those who know the secret. In each of two rounds every rank gives it a record, and gets back all
 * the records. Then the coordinator stops listening. No data of a collective passes this way. */
#pragma once

#include "libs/nccl/engine.h"
#include "libs/nccl/id.h"

enum { RENDEZVOUS_ROUNDS = 2, MAX_RANKS = 4096 };

typedef struct Record {
    uint64_t process; /* the same for ranks that share a Job */
    int32_t device;
    EngineAddress address; /* in the second round, if the job has several processes */
} Record;

/* What a rank sends in each round. */
typedef struct Entry {
    Secret secret;
    int32_t size, rank;
    Record record;
} Entry;

/* What it gets back. On success, the records follow. */
typedef struct Verdict {
    int32_t result;
    char why[200];
} Verdict;

/* Listens at the id's address, and fills in its port. */
ncclResult_t coordinator_start(JobId *id);

/* Gives a socket for the caller to close, and the interface through which it goes. */
ncclResult_t rendezvous_connect(const JobId *id, int *socket, char interface[IF_NAMESIZE]);
ncclResult_t rendezvous_exchange(int socket, const Entry *entry, Record *records);

bool socket_write(int socket, const void *bytes, size_t size);
/* Seconds that ranks wait for each other to join. */
unsigned join_timeout(void);
