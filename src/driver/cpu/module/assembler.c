#include "driver/cpu/module/assembler.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "driver/cpu/core/settings.h"
#include "driver/cpu/core/tool.h"
#include "format/cache/cache.h"
#include "format/cubin/cpu.h"

enum { MAX_WORDS = 20, STREAM_COUNT = 3, CANNOT_EXECUTE = 127 };

/* All else is withheld: a preloaded library, say, is meant for the program. */
static const char *const inherited[] = {"PATH", "LD_LIBRARY_PATH", "TMPDIR"};

static struct {
    char path[PATH_MAX + 64];
    Hasher identity;
    char *environment[ARRAY_LEN(inherited) + 1];
} assembler;

typedef struct Child {
    pid_t pid;
    struct Child *next;
} Child;

static Lock children_lock;
static Child *children;

static void find_beside_library(void)
{
    Dl_info info;
    char library[PATH_MAX];
    if (!dladdr(&assembler, &info) || !realpath(info.dli_fname, library))
        return;
    *strrchr(library, '/') = '\0';
    snprintf(assembler.path, sizeof assembler.path, "%s/../libexec/heddle/heddle-as", library);
}

static void locate(void)
{
    const char *named = getenv("HEDDLE_ASSEMBLER");
    if (named && *named)
        snprintf(assembler.path, sizeof assembler.path, "%s", named);
    else
        find_beside_library();
    assembler.identity = hasher_start();
    cache_key_add_program(&assembler.identity, assembler.path);
    for (size_t i = 0, count = 0; i < ARRAY_LEN(inherited); i++) {
        const char *value = getenv(inherited[i]);
        if (value && asprintf(&assembler.environment[count], "%s=%s", inherited[i], value) >= 0)
            count++;
        assembler.environment[count] = NULL;
    }
}

void assembler_locate(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, locate);
}

typedef struct Command {
    const char *words[MAX_WORDS];
    char block[40];
} Command;

static void spell_command(const Assembly *assembly, Command *command)
{
    const char **word = command->words;
#define ADD(first, second) (*word++ = (first), *word++ = (second))
    ADD("heddle-as", "-");
    ADD("-o", "-");
    ADD("--cpu", cubin_cpu_name(cubin_host_cpu()));
    if (assembly->kernel)
        ADD("--kernel", assembly->kernel);
    if (assembly->block.x) {
        snprintf(command->block, sizeof command->block, "%u,%u,%u", assembly->block.x,
                 assembly->block.y, assembly->block.z);
        ADD("--block", command->block);
    }
    if (cpu_tool.hooks)
        ADD("--hooks", cpu_tool.hooks == CUBIN_HOOKS_CHECK ? "check" : "profile");
#undef ADD
    if (assembly->no_kernels)
        *word++ = "--no-kernels";
    if (settings.shuffle)
        *word++ = "--unordered";
    if (assembly->ptx->debug && !assembly->block.x)
        *word++ = "-g";
    *word = NULL;
}

static Digest key_of(const Assembly *assembly, const Command *command)
{
    Hasher key = assembler.identity;
    hasher_add(&key, &assembly->ptx_digest, sizeof assembly->ptx_digest);
    for (const char *const *word = command->words; *word; word++)
        hasher_add_string(&key, *word);
    return hasher_finish(&key);
}

/* Returns 0 or an errno value. */
static int spawn(const Command *command, const int streams[STREAM_COUNT], pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    posix_spawn_file_actions_addclosefrom_np(&actions, STREAM_COUNT);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawn(pid, assembler.path, &actions, &attributes,
                            (char *const *)command->words, assembler.environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Returns its wait status; 0 if the program has taken that. */
static int wait_for(pid_t pid)
{
    lock_acquire(&children_lock);
    Child child = {pid, children};
    children = &child;
    lock_release(&children_lock);

    /* It stays a zombie for as long as it is listed, so that its number is no one else's. */
    siginfo_t info;
    while (waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        continue;

    lock_acquire(&children_lock);
    Child **link = &children;
    while (*link != &child)
        link = &(*link)->next;
    *link = child.next;
    lock_release(&children_lock);
    int status = 0;
    waitpid(pid, &status, WNOHANG);
    return status;
}

/* Nobody is left to want their results. */
__attribute__((destructor)) static void stop_children(void)
{
    if (device_ready() != CUDA_SUCCESS)
        return;
    lock_acquire(&children_lock);
    for (const Child *child = children; child; child = child->next)
        kill(child->pid, SIGKILL);
    lock_release(&children_lock);
}

PRINTF_LIKE(3, 4)
static CUresult complain(CUresult error, char **complaint, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (vasprintf(complaint, format, args) < 0)
        *complaint = NULL;
    va_end(args);
    return error;
}

static CUresult explain_failure(int status, int messages_fd, char **complaint)
{
    size_t size = 0;
    char *messages = descriptor_read(messages_fd, &size);
    const char *text = messages ? messages : "";
    CUresult error;
    if (WIFSIGNALED(status))
        error = complain(CUDA_ERROR_UNKNOWN, complaint, "%sheddle: the assembler ended: %s\n", text,
                         strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == CANNOT_EXECUTE)
        error = complain(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, complaint,
                         "%sheddle: this code must be assembled for this CPU, which needs LLVM; "
                         "install it, or build with 'heddle cc --cpu %s'\n",
                         text, cubin_cpu_name(cubin_host_cpu()));
    else
        error = complain(CUDA_ERROR_INVALID_PTX, complaint, "%s", text);
    free(messages);
    return error;
}

static CUresult run(const Command *command, const int streams[STREAM_COUNT], const Digest *key,
                    LoadedCubin **cubin, char **complaint)
{
    pid_t pid;
    int error = spawn(command, streams, &pid);
    if (error)
        return complain(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, complaint,
                        "heddle: cannot run the assembler, %s: %s%s\n", assembler.path,
                        strerror(error),
                        error == EAGAIN ? "; raise the limit on processes (ulimit -u)" : "");
    int wait_status = wait_for(pid);
    size_t size = 0;
    char *image = wait_status ? NULL : descriptor_read(streams[STDOUT_FILENO], &size);
    CUresult status = image && size
                          ? loader_open(image, size, NULL, cubin)
                          : explain_failure(wait_status, streams[STDERR_FILENO], complaint);
    if (status == CUDA_SUCCESS)
        cache_put(key, image, size);
    free(image);
    return status;
}

static CUresult assemble(const Assembly *assembly, const Command *command, const Digest *key,
                         LoadedCubin **cubin, char **complaint)
{
    /* In ascending order, so that none is overwritten as they are put in their places. */
    int streams[STREAM_COUNT];
    streams[0] = descriptor_of_bytes("heddle-ptx", assembly->ptx->data, assembly->ptx->size);
    streams[1] = descriptor_of_bytes("heddle-output", NULL, 0);
    streams[2] = descriptor_of_bytes("heddle-messages", NULL, 0);
    CUresult status = streams[0] < 0 || streams[1] < 0 || streams[2] < 0
                          ? complain(CUDA_ERROR_OPERATING_SYSTEM, complaint,
                                     "heddle: cannot make files in memory for the assembler: %s\n",
                                     strerror(errno))
                          : run(command, streams, key, cubin, complaint);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return status;
}

CUresult assembler_get(const Assembly *assembly, LoadedCubin **cubin, char **complaint)
{
    Command command;
    CacheEntry entry;
    *complaint = NULL;
    assembler_locate();
    spell_command(assembly, &command);
    Digest key = key_of(assembly, &command);
    if (cache_get(&key, &entry)) {
        CUresult status = loader_open(entry.data, entry.size, entry.path, cubin);
        cache_close(&entry);
        if (status == CUDA_SUCCESS)
            return status;
    }
    return assembly->only_if_cached ? CUDA_ERROR_NOT_FOUND
                                    : assemble(assembly, &command, &key, cubin, complaint);
}
