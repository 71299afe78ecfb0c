/* What Linux tells of processes. */
#include "base/os/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int process_await_signal(const sigset_t *signals, bool *from_terminal)
{
    siginfo_t info = {0};
    int signal = sigwaitinfo(signals, &info);
    *from_terminal = info.si_code == SI_KERNEL;
    return signal;
}

void process_discard_signals(const sigset_t *signals)
{
    while (sigtimedwait(signals, NULL, &(struct timespec){0}) > 0)
        continue;
}

static char executable[PATH_MAX];

static void find_executable(void)
{
    if (readlink("/proc/self/exe", executable, sizeof executable - 1) < 0)
        executable[0] = '\0';
}

const char *process_executable(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_executable);
    return executable;
}

const char *process_name(void)
{
    return program_invocation_short_name;
}

size_t process_command_line(pid_t process, char *words, size_t capacity)
{
    char path[32] = "/proc/self/cmdline";
    if (process)
        snprintf(path, sizeof path, "/proc/%d/cmdline", (int)process);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    ssize_t length = read(fd, words, capacity);
    close(fd);
    if (length <= 0)
        return 0;
    words[length - 1] = '\0';
    return (size_t)length;
}

void process_on_exit(void (*handler)(int status, void *unused))
{
    on_exit(handler, NULL);
}

const char *process_trusted_variable(const char *name)
{
    return secure_getenv(name);
}

static bool leads_to_memory_file(int folder, const char *link, const char *name)
{
    char expected[NAME_MAX], target[NAME_MAX];
    size_t length = (size_t)snprintf(expected, sizeof expected, "/memfd:%s ", name);
    return readlinkat(folder, link, target, length) == (ssize_t)length &&
           memcmp(target, expected, length) == 0;
}

static int open_memory_file(pid_t process, const char *name)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/fd", (int)process);
    DIR *folder = opendir(path);
    if (!folder)
        return -1;
    int fd = -1;
    for (struct dirent *link; fd < 0 && (link = readdir(folder));)
        if (leads_to_memory_file(dirfd(folder), link->d_name, name))
            fd = openat(dirfd(folder), link->d_name, O_RDONLY | O_CLOEXEC);
    closedir(folder);
    return fd;
}

void process_visit_memory_files(const char *name, void (*visit)(pid_t, int fd, void *context),
                                void *context)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (struct dirent *entry; (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        int fd = process > 0 && process != getpid() ? open_memory_file(process, name) : -1;
        if (fd >= 0) {
            visit(process, fd, context);
            close(fd);
        }
    }
    closedir(processes);
}

int process_open_memory_file(pid_t process, int fd, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)process, fd);
    errno = ENOENT;
    return leads_to_memory_file(AT_FDCWD, path, name) ? open(path, O_RDWR | O_CLOEXEC) : -1;
}
