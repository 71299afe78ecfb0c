/* The calls that a thread makes between ncclGroupStart and ncclGroupEnd. A call outside any group
 * is a group of its own. */
#pragma once

#include "libs/nccl/communicator.h"

void group_start(void);
ncclResult_t group_end(void);

ncclResult_t group_add_request(Communicator *communicator, const Request *request, CUstream stream);

/* Something that waits for other ranks, which may be in the same group: joining, or splitting. */
typedef struct Errand {
    ncclResult_t (*run)(const struct Errand *errand);
    Communicator **result, *parent;
    JobId id;
    Placement placement;
    int size, rank, color, key;
    const char *place;
} Errand;

ncclResult_t group_add_errand(const Errand *errand);
/* Returns `result`. If it is an error, the open group will fail too, and start nothing. */
ncclResult_t group_note(ncclResult_t result);
