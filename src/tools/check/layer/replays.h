/* A graph keeps the addresses of its copies and fills, and the memory may be gone when it runs. */
#pragma once

#include "driver/work.h"
#include "tools/check/layer/copies.h"

/* The running call puts a copy in a graph, which keeps the address of this side. */
void replays_note_copy(Box box);
/* For work that is being queued, or that the driver has refused. */
void replays_check(const Work *work);
