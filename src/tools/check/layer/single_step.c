#include "tools/check/layer/single_step.h"

#include <errno.h>
#include <signal.h>
#include <ucontext.h>

#include "tools/check/layer/options.h"

#if defined(__x86_64__)

enum { TRAP_FLAG = 0x100 };

static _Thread_local void (*after_step)(void);

static void trapped(int number, siginfo_t *info, void *machine_context)
{
    ucontext_t *machine = machine_context;
    int saved_errno = errno;
    if (after_step && info->si_code == TRAP_TRACE) {
        machine->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
        after_step();
    } else {
        signal(number, SIG_DFL);
        raise(number);
    }
    errno = saved_errno;
}

static bool claim_trap(void)
{
    struct sigaction old, own = {.sa_sigaction = trapped, .sa_flags = SA_SIGINFO};
    sigaction(SIGTRAP, NULL, &old);
    return old.sa_sigaction == trapped ||
           (old.sa_handler == SIG_DFL && sigaction(SIGTRAP, &own, NULL) == 0);
}

bool single_step(void *machine_context, void (*then)(void))
{
    ucontext_t *machine = machine_context;
    if (check_options.stops || sigismember(&machine->uc_sigmask, SIGTRAP) || !claim_trap())
        return false;
    after_step = then;
    machine->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
    return true;
}

#else

bool single_step(void *machine_context, void (*then)(void))
{
    (void)machine_context;
    (void)then;
    return false;
}

#endif
