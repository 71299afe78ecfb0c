#include "base/sync.h"

enum { LOCK_SPINS = 400 };

bool lock_try(Lock *lock)
{
    for (int spins = 0; spins < LOCK_SPINS; spins++) {
        uint32_t free = 0;
        if ((spins == 0 || atomic_load_explicit(&lock->state, memory_order_relaxed) == 0) &&
            atomic_compare_exchange_strong(&lock->state, &free, 1))
            return true;
        cpu_relax();
    }
    return false;
}

void lock_acquire(Lock *lock)
{
    if (lock_try(lock))
        return;
    while (atomic_exchange(&lock->state, 2) != 0)
        futex_wait(&lock->state, 2, FOREVER);
}

void lock_release(Lock *lock)
{
    if (atomic_exchange(&lock->state, 0) == 2)
        futex_wake(&lock->state, 1);
}
