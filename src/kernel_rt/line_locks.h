/* The locks under which a kernel may update a whole vector of words with plain moves.
 *
 * That is atomic only while every other atomic on those words takes the lock too. So all who may
 * use the CPU's atomics alone are counted as outsiders, and while there is one, the holder of a
 * lock uses them as well. */
#pragma once

#include "format/cubin/services.h"

/* For CubinLaunch.line_locks. */
CubinLineLocks *line_locks_table(void);

/* Around each run of a kernel's code, whether or not it takes the locks; or around any other time
 * in which there is an outsider. */
void line_locks_enter(bool takes_locks);
void line_locks_leave(bool takes_locks);
/* For memory that another process may reach. It is never undone. */
void line_locks_add_outsider(void);
/* Releases what code still held when a fault ended it. */
void line_locks_abandon(const CubinContext *context);

CubinService service_lock_line;
