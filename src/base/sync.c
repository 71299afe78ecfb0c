#include "base/sync.h"

enum { LOCK_SPINS = 400 };

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's own names */
#pragma GCC visibility push(default)
__attribute__((weak)) void __tsan_acquire(void *address);
__attribute__((weak)) void __tsan_release(void *address);
#pragma GCC visibility pop
/* NOLINTEND(bugprone-reserved-identifier) */

void sync_give(const volatile void *address)
{
    if (__tsan_release)
        __tsan_release((void *)address);
}

void sync_take(const volatile void *address)
{
    if (__tsan_acquire)
        __tsan_acquire((void *)address);
}

bool lock_try(Lock *lock)
{
    for (int spins = 0; spins < LOCK_SPINS; spins++) {
        uint32_t free = 0;
        if ((spins == 0 || atomic_load_explicit(&lock->state, memory_order_relaxed) == 0) &&
            atomic_compare_exchange_strong(&lock->state, &free, 1)) {
            sync_take(lock);
            return true;
        }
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
    sync_take(lock);
}

void lock_release(Lock *lock)
{
    sync_give(lock);
    if (atomic_exchange(&lock->state, 0) == 2)
        futex_wake(&lock->state, 1);
}
