/* Kernels that will never finish, or have not finished in time. */
#pragma once

#include "tools/check/layer/launch.h"

/* Starts the thread that enforces --timeout, if there is one. */
void watchdog_start(void);

/* Around work that is running. */
void watchdog_began(Task *task);
void watchdog_ended(Task *task);
/* Around each call that the host makes. */
void watchdog_host_enters(void);
void watchdog_host_leaves(bool was_waiting);

/* For CpuTool. */
bool watchdog_block_polled(CubinContext *context);
/* For a block that has ended its launch: because it `is_stuck`, or by a fault, which may be the
 * program's own limit on a wait. Returns whether it was a deadlock. */
bool watchdog_report_deadlock(Launch *launch, CubinDim index, bool is_stuck);
