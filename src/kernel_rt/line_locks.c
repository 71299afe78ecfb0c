#include "kernel_rt/line_locks.h"

#include <sched.h>

#include "base/os/processor.h"

enum { SPINS_PER_YIELD = 64 };

static CubinLineLocks table;
static _Alignas(64) uint32_t insiders;

CubinLineLocks *line_locks_table(void)
{
    return &table;
}

/* Its holder may have lost its core. */
static void wait_until_free(const CubinLineLock *lock)
{
    for (unsigned spins = 1; __atomic_load_n(&lock->holder, __ATOMIC_SEQ_CST); spins++) {
        if (spins % SPINS_PER_YIELD)
            cpu_relax();
        else
            sched_yield();
    }
}

/* Whoever takes a lock after this has seen it free will see the new count. */
void line_locks_add_outsider(void)
{
    __atomic_add_fetch(&table.outsiders, 1, __ATOMIC_SEQ_CST);
    if (!__atomic_load_n(&insiders, __ATOMIC_SEQ_CST))
        return;
    for (uint32_t i = 0; i < CUBIN_LINE_LOCKS; i++)
        wait_until_free(&table.locks[i]);
}

void line_locks_enter(bool takes_locks)
{
    if (takes_locks)
        __atomic_add_fetch(&insiders, 1, __ATOMIC_SEQ_CST);
    else
        line_locks_add_outsider();
}

void line_locks_leave(bool takes_locks)
{
    __atomic_sub_fetch(takes_locks ? &insiders : &table.outsiders, 1, __ATOMIC_SEQ_CST);
}

void line_locks_abandon(const CubinContext *context)
{
    for (CubinLineLock *lock = table.locks; lock < table.locks + CUBIN_LINE_LOCKS; lock++)
        if (__atomic_load_n(&lock->holder, __ATOMIC_RELAXED) == context)
            __atomic_store_n(&lock->holder, NULL, __ATOMIC_RELEASE);
}

void service_lock_line(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)mask;
    (void)values;
    CubinLineLock *lock = &table.locks[imm];
    do
        wait_until_free(lock);
    while (!__sync_bool_compare_and_swap(&lock->holder, NULL, context));
}
