/* All that one group asks of one communicator, as one operation in a stream.
 *
 * Its sends and receives advance side by side. Its collectives run in order: in each, every rank
 * first compares signatures with all the others, and then data moves directly between each pair.
 * The operation never blocks a worker. It does what it can, and asks to be run again. */
#pragma once

#include "libs/nccl/communicator.h"

/* Needs the communicator's context to be current. */
ncclResult_t plan_enqueue(Communicator *communicator, const Request *requests, size_t count,
                          CUstream stream);
/* Runs one request on the caller's thread and memory, after all that is queued. */
ncclResult_t plan_run_on_host(Communicator *communicator, const Request *request);
