/* Locks. */
#pragma once

#include "base/os/processor.h"
#include "base/os/thread.h"

/* For short critical sections: it spins before it sleeps. A zeroed Lock is free. */
typedef struct Lock {
    _Atomic uint32_t state; /* 0 free, 1 held, 2 held with sleepers */
} Lock;

void lock_acquire(Lock *lock);
/* Spins, but does not sleep. */
bool lock_try(Lock *lock);
void lock_release(Lock *lock);

/* For an order that atomics alone make: what precedes sync_give happens before what follows a later
 * sync_take of that address. A program built with ThreadSanitizer cannot see our atomics, but does
 * see our calls of malloc and memcpy, and would take those for races. */
void sync_give(const volatile void *address);
void sync_take(const volatile void *address);
