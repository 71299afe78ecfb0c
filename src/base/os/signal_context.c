#include "base/os/signal_context.h"

#include <pthread.h>
#include <ucontext.h>

bool signal_is_fault(const siginfo_t *info)
{
    return info->si_code > 0;
}

bool signal_has_address(const siginfo_t *info)
{
    return info->si_code != SI_KERNEL;
}

bool signal_context_blocks(const void *machine, int signal)
{
    return sigismember(&((const ucontext_t *)machine)->uc_sigmask, signal) == 1;
}

void signal_context_restore_mask(const void *machine)
{
    pthread_sigmask(SIG_SETMASK, &((const ucontext_t *)machine)->uc_sigmask, NULL);
}

#if defined(__x86_64__)

uintptr_t signal_context_pc(const void *machine)
{
    return (uintptr_t)((const ucontext_t *)machine)->uc_mcontext.gregs[REG_RIP];
}

bool signal_context_was_write(const void *machine)
{
    enum { WRITE_FAULT = 2 };
    return ((const ucontext_t *)machine)->uc_mcontext.gregs[REG_ERR] & WRITE_FAULT;
}

bool signal_context_set_stepping(void *machine, bool steps)
{
    enum { TRAP_FLAG = 0x100 };
    greg_t *flags = &((ucontext_t *)machine)->uc_mcontext.gregs[REG_EFL];
    *flags = steps ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
    return true;
}

bool signal_context_is_atomic(const void *machine)
{
    enum { LOCK = 0xf0, OPERAND_SIZE = 0x66, REX = 0x40, EXCHANGE = 0x86 };
    const uint8_t *byte = (const uint8_t *)signal_context_pc(machine);
    while (*byte == OPERAND_SIZE || (*byte & 0xf0) == REX)
        byte++;
    return *byte == LOCK || (*byte & 0xfe) == EXCHANGE;
}

#else

uintptr_t signal_context_pc(const void *machine)
{
    return ((const ucontext_t *)machine)->uc_mcontext.pc;
}

bool signal_context_was_write(const void *machine)
{
    (void)machine;
    return false;
}

bool signal_context_set_stepping(void *machine, bool steps)
{
    (void)machine, (void)steps;
    return false;
}

bool signal_context_is_atomic(const void *machine)
{
    uint32_t word = *(const uint32_t *)signal_context_pc(machine);
    bool is_exclusive_or_ordered = (word & 0x3f000000) == 0x08000000;
    return is_exclusive_or_ordered || (word & 0x3f200c00) == 0x38200000;
}

#endif
