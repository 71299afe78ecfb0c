#include "tools/check/layer/single_step.h"

#include <errno.h>
#include <signal.h>

#include "base/os/signal_context.h"
#include "tools/check/layer/options.h"

static _Thread_local void (*after_step)(void);

static void trapped(int number, siginfo_t *info, void *machine)
{
    int saved_errno = errno;
    if (after_step && info->si_code == TRAP_TRACE) {
        signal_context_set_stepping(machine, false);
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
    if (check_options.stops || signal_context_blocks(machine_context, SIGTRAP) || !claim_trap())
        return false;
    after_step = then;
    return signal_context_set_stepping(machine_context, true);
}
