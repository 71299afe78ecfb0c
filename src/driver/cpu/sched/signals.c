#include "driver/cpu/sched/signals.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "driver/cpu/core/tool.h"

enum { HOST_STACK_BYTES = 2 << 20, GENERATIONS = 8 };

static const int caught[] = {SIGSEGV, SIGBUS};

static Lock lock;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t catcher_key; /* the first use of a _Thread_local may call malloc */

/* A handler that the program installs over ours may pass signals back to it, or restore it. So each
 * time that we go in front again, it is with a different function, which passes signals on to what
 * that one displaced: the chain never loops. */
static struct sigaction displaced[ARRAY_LEN(caught)][GENERATIONS];
static int generation_count[ARRAY_LEN(caught)];

static void explain_host_fault(const void *address)
{
    Allocation near;
    uint64_t at = (uintptr_t)address;
    if (!space_is_in(at, ZONE_DEVICE) && !space_is_in(at, ZONE_INTERNAL) &&
        !space_is_in(at, ZONE_RESERVED))
        return;
    char place[96] = "", line[320];
    if (memory_find_near(at, &near) && at - near.range.start < near.size)
        snprintf(place, sizeof place, " (byte %llu of an allocation of %zu)",
                 (unsigned long long)(at - near.range.start), near.size);
    int length = snprintf(line, sizeof line,
                          "heddle: host code dereferenced the device pointer %p%s; copy it with "
                          "cudaMemcpy, or allocate it with cudaMallocManaged\n",
                          address, place);
    if (write(STDERR_FILENO, line, (size_t)length) < 0)
        return; /* there is nowhere else to say it */
}

static void pass_on(const struct sigaction *next, int signal, siginfo_t *info, void *machine)
{
    bool sent = info->si_code <= 0;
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

static void handle(int generation, int signal, siginfo_t *info, void *machine)
{
    static _Atomic(void *) explained;
    bool is_fault = info->si_code > 0;
    Catcher *catcher = pthread_getspecific(catcher_key);
    if (is_fault && catcher) {
        catcher->signal = signal;
        catcher->has_address = info->si_code != SI_KERNEL;
        catcher->real_address = (uintptr_t)info->si_addr;
        /* A sanitizer runs handlers with every signal blocked. */
        pthread_sigmask(SIG_SETMASK, &((ucontext_t *)machine)->uc_sigmask, NULL);
        siglongjmp(catcher->escape, 1);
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

static void make_key(void)
{
    pthread_key_create(&catcher_key, NULL);
}

void signals_install(void)
{
    pthread_once(&once, make_key);
    lock_acquire(&lock);
    for (size_t i = 0; i < ARRAY_LEN(caught); i++)
        go_in_front(i);
    lock_release(&lock);
}

void signals_set_catcher(Catcher *catcher)
{
    pthread_setspecific(catcher_key, catcher);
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
