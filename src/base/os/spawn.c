/* Starting programs. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/os/process.h"

enum { STREAM_COUNT = 3, KEEPER_STACK_BYTES = 64 << 10, KERNEL_SIGSET_BYTES = 8 };

/* Tells a program that may outlive its caller that the caller has ended. */
enum { CALLER_ENDED = SIGHUP };

/* The same as clone, but ThreadSanitizer does not intercept it and take it for a fork. */
int __clone(int (*run)(void *), void *stack_top, int flags, void *argument, ...);

typedef struct Spawn {
    const ProcessSpec *spec;
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    pid_t parent;
    int error, status;
} Spawn;

static void spawn_prepare(Spawn *spawn, const ProcessSpec *spec)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    if (spec->blocked)
        blocked = *spec->blocked;
    /* The signal stays pending until the program is ready for it. */
    if (spec->may_outlive)
        sigaddset(&blocked, CALLER_ENDED);
    *spawn = (Spawn){.spec = spec, .parent = getpid()};
    posix_spawn_file_actions_init(&spawn->files);
    for (int i = 0; spec->streams && i < STREAM_COUNT; i++)
        if (spec->streams[i] >= 0)
            posix_spawn_file_actions_adddup2(&spawn->files, spec->streams[i], i);
    posix_spawnattr_init(&spawn->attributes);
    posix_spawnattr_setsigmask(&spawn->attributes, &blocked);
    posix_spawnattr_setflags(&spawn->attributes, POSIX_SPAWN_SETSIGMASK);
}

static int spawn_child(const Spawn *spawn, pid_t *child)
{
    const ProcessSpec *spec = spawn->spec;
    return posix_spawnp(child, spec->path, &spawn->files, &spawn->attributes,
                        (char *const *)spec->words,
                        spec->environment ? (char *const *)spec->environment : environ);
}

static void spawn_free(Spawn *spawn)
{
    posix_spawnattr_destroy(&spawn->attributes);
    posix_spawn_file_actions_destroy(&spawn->files);
}

int process_start(const ProcessSpec *spec, pid_t *child)
{
    Spawn spawn;
    spawn_prepare(&spawn, spec);
    int error = spawn_child(&spawn, child);
    spawn_free(&spawn);
    return error;
}

/* A child that was cloned with no exit signal is hidden from SIGCHLD and from wait(), but exec
 * makes it an ordinary one again. So the hidden child is a keeper that never calls exec: it starts
 * the program as a child of its own, and waits for that.
 *
 * The keeper shares our memory, and borrows the thread-local storage of a thread that only waits
 * for it. It makes system calls directly, as a sanitizer would take them for that thread's. */
static int keep(void *argument)
{
    Spawn *spawn = argument;
    static const uint64_t default_action[4];
    syscall(SYS_rt_sigaction, SIGCHLD, default_action, NULL, KERNEL_SIGSET_BYTES);
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGTERM);
    if (syscall(SYS_getppid) != spawn->parent)
        return 0;
    pid_t child;
    spawn->error = spawn_child(spawn, &child);
    const uint64_t awaited = 1 << (SIGCHLD - 1) | 1 << (SIGTERM - 1);
    while (!spawn->error && syscall(SYS_wait4, child, &spawn->status, WNOHANG, NULL) == 0) {
        long signal = syscall(SYS_rt_sigtimedwait, &awaited, NULL, NULL, KERNEL_SIGSET_BYTES);
        if (signal != SIGTERM || syscall(SYS_getppid) == spawn->parent)
            continue;
        /* The keeper must not linger: it holds the process's memory and open files. */
        syscall(SYS_kill, child, spawn->spec->may_outlive ? CALLER_ENDED : SIGKILL);
        if (spawn->spec->may_outlive)
            break;
    }
    return 0;
}

static void *run_keeper(void *argument)
{
    Spawn *spawn = argument;
    _Alignas(16) char stack[KEEPER_STACK_BYTES];
    int flags = CLONE_VM | CLONE_FS | CLONE_FILES;
    spawn->status = SIGKILL; /* should the keeper itself be killed */
    pid_t child = __clone(keep, stack + sizeof stack, flags, spawn);
    if (child > 0) {
        syscall(SYS_wait4, child, NULL, __WCLONE, NULL);
    } else if ((spawn->error = spawn_child(spawn, &child)) == 0) {
        /* qemu-user has no such clone, and a tight limit on processes leaves no room for one. */
        spawn->status = 0;
        waitpid(child, &spawn->status, 0);
    }
    return NULL;
}

static void run_hidden(const ProcessSpec *spec, ProcessResult *result)
{
    Spawn spawn;
    spawn_prepare(&spawn, spec);
    posix_spawn_file_actions_addclosefrom_np(&spawn.files, STREAM_COUNT);
    sigset_t all, before;
    sigfillset(&all);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&thread, NULL, run_keeper, &spawn);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!error)
        pthread_join(thread, NULL);
    result->error = error ? error : spawn.error;
    result->status = spawn.status;
    spawn_free(&spawn);
}

ProcessResult process_run(const ProcessSpec *spec, const void *input, size_t size)
{
    ProcessResult result = {0};
    /* In ascending order, so that none is overwritten as they are put in their places. */
    int streams[STREAM_COUNT], opened = 0;
    for (; opened < STREAM_COUNT; opened++)
        if ((streams[opened] = descriptor_of_bytes("heddle-stream", input, opened ? 0 : size)) < 0)
            break;
    ProcessSpec redirected = *spec;
    redirected.streams = streams;
    if (opened < STREAM_COUNT)
        result.error = errno;
    else
        run_hidden(&redirected, &result);
    if (opened == STREAM_COUNT && !result.error) {
        size_t length;
        result.output = descriptor_read(streams[STDOUT_FILENO], &result.output_size);
        result.messages = descriptor_read(streams[STDERR_FILENO], &length);
        result.error = result.output && result.messages ? 0 : ENOMEM;
    }
    while (opened > 0)
        close(streams[--opened]);
    return result;
}

void process_result_free(ProcessResult *result)
{
    free(result->output);
    free(result->messages);
}

static unsigned seconds_after_caller;
static volatile sig_atomic_t caller_has_ended;

static void on_caller_ended(int signal)
{
    (void)signal;
    if (!caller_has_ended)
        alarm(seconds_after_caller);
    caller_has_ended = true;
}

void process_outlive_caller(unsigned seconds)
{
    seconds_after_caller = seconds;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigaction(CALLER_ENDED,
              &(struct sigaction){.sa_handler = on_caller_ended, .sa_flags = SA_RESTART}, NULL);
    sigset_t ended;
    sigemptyset(&ended);
    sigaddset(&ended, CALLER_ENDED);
    pthread_sigmask(SIG_UNBLOCK, &ended, NULL);
}

bool process_caller_has_ended(void)
{
    return caller_has_ended;
}

void process_replace_with_image(const void *image, size_t size, char *const *words)
{
    int fd = descriptor_of_bytes("heddle-program", image, size);
    if (fd >= 0)
        fexecve(fd, words, environ);
}
