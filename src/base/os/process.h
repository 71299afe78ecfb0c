/* Starting programs, and what the system knows of processes. */
#pragma once

#include <limits.h>
#include <signal.h>
#include <sys/types.h>

#include "base/util.h"

typedef struct ProcessSpec {
    const char *path;               /* sought on PATH if it has no slash */
    const char *const *words;       /* ends in NULL */
    const char *const *environment; /* NULL for this process's */
    const int *streams;             /* its input, output and errors; -1 or NULL for ours */
    const sigset_t *blocked;        /* NULL for no signal */
    bool may_outlive;               /* for process_run: it calls process_outlive_caller */
} ProcessSpec;

/* Starts an ordinary child, which the caller waits for. Returns 0 or an errno value. */
int process_start(const ProcessSpec *spec, pid_t *child);

typedef struct ProcessResult {
    int error;               /* an errno value if the program could not be run; else 0 */
    int status;              /* as waitpid gives it */
    char *output, *messages; /* what it wrote to stdout and stderr, each followed by a NUL */
    size_t output_size;
} ProcessResult;

/* Runs a program to its end, with `input` as its stdin. Library code may call this: the process
 * gets no SIGCHLD, its own wait() finds no child, and the program holds none of its files.
 * If the process ends, the program is killed, unless it may outlive it. */
ProcessResult process_run(const ProcessSpec *spec, const void *input, size_t size);
void process_result_free(ProcessResult *result);

/* For a program that was run with `may_outlive`: it is killed this long after its caller ends. */
void process_outlive_caller(unsigned seconds);
bool process_caller_has_ended(void);

/* The name under which a program can open its own stdin as a file. */
#define PROCESS_STDIN_PATH "/proc/self/fd/0"

/* Replaces this process by an executable that is in memory. Returns only on failure, with errno. */
void process_replace_with_image(const void *image, size_t size, char *const *words);

/* Waits for one of `signals`, which the caller has blocked, and returns it; or -1. A signal
 * `from_terminal` has reached the caller's children too. */
int process_await_signal(const sigset_t *signals, bool *from_terminal);
void process_discard_signals(const sigset_t *signals);

/* The running program's file, with links resolved; "" if the system does not say. */
const char *process_executable(void);
/* The name that it was run under, without folders. */
const char *process_name(void);
/* Reads the words of a process's command line (0 for this one), each followed by a NUL, as far as
 * they fit. Returns how many bytes it read. */
size_t process_command_line(pid_t process, char *words, size_t capacity);

/* Calls `handler` when the process exits, with its status. */
void process_on_exit(void (*handler)(int status, void *unused));
/* As getenv, but NULL in a program that runs with another user's rights. */
const char *process_trusted_variable(const char *name);

/* Opens, read-only, the file in memory of this name in each other process that has one, and passes
 * it to `visit`, which must not close it. */
void process_visit_memory_files(const char *name, void (*visit)(pid_t, int fd, void *context),
                                void *context);
/* Opens for reading and writing what is descriptor `fd` in a process, if that is a file in memory
 * of this name. Otherwise -1, and errno says why. */
int process_open_memory_file(pid_t process, int fd, const char *name);
