/* What an ncclUniqueId holds: where the ranks meet, and the secret that admits them. */
#pragma once

#include <net/if.h>
#include <netinet/in.h>

#include "libs/nccl/error.h"
#include "libs/nccl/message.h"

typedef struct JobId {
    uint64_t magic;
    struct sockaddr_in address;
    Secret secret;
} JobId;

/* A new secret, and the address to listen on, with no port yet. */
ncclResult_t id_make(JobId *id);
void id_write(const JobId *id, ncclUniqueId *unique);
ncclResult_t id_read(const ncclUniqueId *unique, JobId *id);

ncclResult_t random_fill(void *bytes, size_t size);
/* The name of this host's interface that has `address`. */
bool interface_with(struct in_addr address, char name[IF_NAMESIZE]);
