/* Records the program's calls: to the runtime, the driver and the libraries. Calls that these make
 * of each other are not recorded. */
#pragma once

#include "driver/table.h"
#include "tools/prof/model/activity.h"

void calls_watch_runtime(void);
void calls_watch_driver(DriverTable *table);

void call_enter(void);
void call_leave(const char *name);
/* The driver has kept this thread so long to compile kernels. The time is listed apart from the
 * call's. */
void call_compiled(uint64_t ns);

/* Fills in who asks for some work on the device, and when; and tells the call of it. */
void call_issues(Activity *work);
