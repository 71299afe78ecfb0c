/* What work other than a kernel does to memory: copies, fills, library calls and queued frees. */
#pragma once

#include "tools/check/layer/task.h"

/* For a task that has been submitted. */
void movement_prepare(Task *task, const Work *work, bool is_awaited);
/* Once it has run. */
void movement_end(Task *task);
