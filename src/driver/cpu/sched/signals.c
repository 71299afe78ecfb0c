#include "driver/cpu/sched/signals.h"

#include <sched.h>
#include <signal.h>

#include "base/os/signal_context.h"
#include "driver/tool.h"

enum {
    HOST_STACK_BYTES = 2 << 20,
    GENERATIONS = 8,
    INTERRUPT = SIGBUS, /* it is caught anyway, and never blocked where kernels run */
    INTERRUPT_PERIOD_NS = 200000,
    /* Most blocks end this soon by themselves, so a debugger seldom sees the signal. */
    INTERRUPT_GRACE_NS = 50000000,
};

/* A thread that has been sent the signal stays until it arrives, so the program never sees it. */
typedef enum CatcherState { CATCHER_IDLE, CATCHER_ENTERED, CATCHER_SIGNALLED } CatcherState;

static const int caught[] = {SIGSEGV, SIGBUS};

static Lock lock;
static void (*explain_host_fault)(const void *address);
static pthread_key_t catcher_key; /* the first use of a _Thread_local may call malloc */

/* A handler that the program installs over ours may pass signals back to it, or restore it. So each
 * time that we go in front again, it is with a different function, which passes signals on to what
 * that one displaced: the chain never loops. */
static struct sigaction displaced[ARRAY_LEN(caught)][GENERATIONS];
static int generation_count[ARRAY_LEN(caught)];

static void pass_on(const struct sigaction *next, int signal, siginfo_t *info, void *machine)
{
    bool sent = !signal_is_fault(info);
    if (next->sa_handler == SIG_IGN && sent)
        return;
    bool fatal = next->sa_handler == SIG_DFL || next->sa_handler == SIG_IGN;
    if (fatal || next->sa_flags & SA_RESETHAND)
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (fatal) {
        if (sent)
            raise(signal);
        return; /* the instruction faults again */
    }
    sigset_t mask = next->sa_mask;
    if (!(next->sa_flags & SA_NODEFER))
        sigaddset(&mask, signal);
    pthread_sigmask(SIG_BLOCK, &mask, NULL);
    if (next->sa_flags & SA_SIGINFO)
        next->sa_sigaction(signal, info, machine);
    else
        next->sa_handler(signal);
}

static _Noreturn void escape(Catcher *catcher, const void *machine)
{
    /* A sanitizer runs handlers with every signal blocked. */
    signal_context_restore_mask(machine);
    siglongjmp(catcher->escape, 1);
}

static void take_interrupt(Catcher *catcher, const void *machine)
{
    LoadedSegment code = catcher->interruptible;
    catcher->state = CATCHER_ENTERED;
    if (signal_context_pc(machine) - code.start >= code.size)
        return;
    catcher->was_interrupted = true;
    escape(catcher, machine);
}

static void handle(int generation, int signal, siginfo_t *info, void *machine)
{
    static _Atomic(void *) explained;
    bool is_fault = signal_is_fault(info);
    Catcher *catcher = pthread_getspecific(catcher_key);
    if (is_fault && catcher) {
        catcher->signal = signal;
        catcher->has_address = signal_has_address(info);
        catcher->real_address = (uintptr_t)info->si_addr;
        escape(catcher, machine);
    }
    if (signal == INTERRUPT && catcher && catcher->state == CATCHER_SIGNALLED) {
        take_interrupt(catcher, machine);
        return;
    }
    if (is_fault && cpu_tool.host_faulted && cpu_tool.host_faulted(info->si_addr, machine))
        return;
    if (is_fault && atomic_exchange(&explained, info->si_addr) != info->si_addr)
        explain_host_fault(info->si_addr);
    pass_on(&displaced[signal == SIGBUS][generation], signal, info, machine);
}

#define EACH_GENERATION(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define AS_HANDLER(n)                                                  \
    static void handle_##n(int signal, siginfo_t *info, void *machine) \
    {                                                                  \
        handle(n, signal, info, machine);                              \
    }
EACH_GENERATION(AS_HANDLER)
#define AS_POINTER(n) handle_##n,
static void (*const handlers[GENERATIONS])(int, siginfo_t *,
                                           void *) = {EACH_GENERATION(AS_POINTER)};

static void go_in_front(size_t which)
{
    struct sigaction current;
    sigaction(caught[which], NULL, &current);
    int generation = generation_count[which];
    for (int i = 0; i < generation_count[which]; i++) {
        if (current.sa_sigaction == handlers[i])
            return;
        if (current.sa_sigaction == displaced[which][i].sa_sigaction)
            generation = i;
    }
    if (generation == GENERATIONS)
        generation--;
    else if (generation == generation_count[which])
        generation_count[which]++;
    displaced[which][generation] = current;
    struct sigaction ours = {.sa_sigaction = handlers[generation],
                             .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    sigaction(caught[which], &ours, NULL);
}

void signals_install(void)
{
    lock_acquire(&lock);
    for (size_t i = 0; i < ARRAY_LEN(caught); i++)
        go_in_front(i);
    lock_release(&lock);
}

void signals_start(void (*explain)(const void *address))
{
    explain_host_fault = explain;
    pthread_key_create(&catcher_key, NULL);
    signals_install();
}

static Lock catchers_lock;
static Catcher *catchers;

void signals_add_catcher(Catcher *catcher)
{
    lock_acquire(&catchers_lock);
    catcher->next = catchers;
    if (catchers)
        catchers->previous = catcher;
    catchers = catcher;
    lock_release(&catchers_lock);
}

void signals_remove_catcher(Catcher *catcher)
{
    lock_acquire(&catchers_lock);
    *(catcher->previous ? &catcher->previous->next : &catchers) = catcher->next;
    if (catcher->next)
        catcher->next->previous = catcher->previous;
    lock_release(&catchers_lock);
}

void signals_enter(Catcher *catcher)
{
    catcher->signal = 0;
    catcher->was_interrupted = false;
    catcher->thread = pthread_self();
    pthread_setspecific(catcher_key, catcher);
    atomic_store_explicit(&catcher->state, CATCHER_ENTERED, memory_order_release);
}

static bool change_state(Catcher *catcher, uint32_t from, CatcherState to)
{
    return atomic_compare_exchange_strong(&catcher->state, &from, to);
}

void signals_leave(Catcher *catcher)
{
    while (!change_state(catcher, CATCHER_ENTERED, CATCHER_IDLE))
        sched_yield();
    pthread_setspecific(catcher_key, NULL);
}

static void send_interrupt(Catcher *catcher, const void *group)
{
    if (!change_state(catcher, CATCHER_ENTERED, CATCHER_SIGNALLED))
        return;
    /* It cannot leave now, but may have left and entered again for another group. */
    bool is_sent = false;
    if (catcher->group == group) {
        catcher->interruptible = library_segment_at(catcher->code);
        is_sent = pthread_kill(catcher->thread, INTERRUPT) == 0;
    }
    if (!is_sent)
        catcher->state = CATCHER_ENTERED;
}

/* Returns whether any was running. */
static bool visit_group(const void *group, bool interrupts)
{
    bool any = false;
    lock_acquire(&catchers_lock);
    for (Catcher *each = catchers; each; each = each->next) {
        if (each->state == CATCHER_IDLE || each->group != group)
            continue;
        any = true;
        if (interrupts)
            send_interrupt(each, group);
    }
    lock_release(&catchers_lock);
    return any;
}

void signals_interrupt(const void *group)
{
    uint64_t grace_ends = monotonic_ns() + INTERRUPT_GRACE_NS;
    for (bool is_due = false; visit_group(group, is_due);) {
        sleep_ns(INTERRUPT_PERIOD_NS);
        is_due = monotonic_ns() > grace_ends;
        if (is_due)
            signals_install();
    }
}

bool signals_can_host(void)
{
    /* Asking the system costs more than a launch does, so an answer stands for a clock's tick. */
    static _Thread_local uint64_t unblocked_at;
    uint64_t now = coarse_ns();
    sigset_t blocked;
    if (now != unblocked_at && pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 &&
        !sigismember(&blocked, SIGSEGV) && !sigismember(&blocked, SIGBUS))
        unblocked_at = now;
    return now == unblocked_at && thread_stack_left() >= HOST_STACK_BYTES;
}
