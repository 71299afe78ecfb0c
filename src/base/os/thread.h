/* Threads, time and waiting. */
#pragma once

#include <stdatomic.h>

#include "base/util.h"

#define FOREVER UINT64_MAX

/* Sleeps if *word is still `seen`. May return early. */
void futex_wait(_Atomic uint32_t *word, uint32_t seen, uint64_t timeout_ns);
void futex_wake(_Atomic uint32_t *word, int count);

uint64_t monotonic_ns(void);
/* The same time, a few milliseconds stale, and several times as quick to read. */
uint64_t coarse_ns(void);
void sleep_ns(uint64_t duration);

/* Starts a detached thread that leaves asynchronous signals to the program's own threads.
 * Returns 0 or an errno value. */
int thread_start(const char *name, void *(*run)(void *), void *argument);

/* The system's number for the calling thread, as debuggers show it. */
uint32_t thread_number(void);
/* Of the calling thread; 0 where it is running on a stack that is not its own. */
size_t thread_stack_left(void);
