#include "driver/cpu/module/assembler.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/os/library.h"
#include "base/os/process.h"
#include "driver/cpu/core/settings.h"
#include "driver/tool.h"
#include "format/cache/cache.h"
#include "format/cubin/cpu.h"

enum { MAX_WORDS = 24, CANNOT_EXECUTE = 127 };

/* All else is withheld: a preloaded library, say, is meant for the program. */
static const char *const inherited[] = {"PATH",
                                        "LD_LIBRARY_PATH",
                                        "TMPDIR",
                                        "HOME",
                                        "XDG_CACHE_HOME",
                                        "HEDDLE_CACHE_DIR",
                                        "HEDDLE_CACHE_SIZE",
                                        "HEDDLE_VERIFY"};

static const char *const hook_names[] = {[CUBIN_HOOKS_CHECK] = "check",
                                         [CUBIN_HOOKS_PROFILE] = "profile",
                                         [CUBIN_HOOKS_PREDICT] = "predict"};

static struct {
    char path[PATH_MAX + 64];
    Hasher identity;
    char *environment[ARRAY_LEN(inherited) + 1];
} assembler;

static void find_beside_library(void)
{
    char folder[PATH_MAX];
    if (library_folder(&assembler, folder))
        snprintf(assembler.path, sizeof assembler.path, "%s/../libexec/heddle/heddle-as", folder);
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
    char block[40], key[DIGEST_HEX_SIZE];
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
        ADD("--hooks", hook_names[cpu_tool.hooks]);
#undef ADD
    if (assembly->kernel)
        *word++ = "--must-run";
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

static void ask_to_cache(Command *command, const Digest *key)
{
    const char **word = command->words;
    while (*word)
        word++;
    digest_to_hex(key, command->key);
    memcpy((void *)word, (const char *[]){"--cache", command->key, NULL}, 3 * sizeof *word);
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

static CUresult explain_failure(const ProcessResult *run, char **complaint)
{
    if (run->error)
        return complain(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, complaint,
                        "heddle: cannot run the assembler, %s: %s%s\n", assembler.path,
                        strerror(run->error),
                        run->error == EAGAIN ? "; raise the limit on processes (ulimit -u)" : "");
    if (WIFSIGNALED(run->status))
        return complain(CUDA_ERROR_UNKNOWN, complaint, "%sheddle: the assembler ended: %s\n",
                        run->messages, strsignal(WTERMSIG(run->status)));
    if (WEXITSTATUS(run->status) == CANNOT_EXECUTE)
        return complain(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, complaint,
                        "%sheddle: this code must be assembled for this CPU, which needs LLVM; "
                        "install it, or build with 'heddle cc --cpu %s'\n",
                        run->messages, cubin_cpu_name(cubin_host_cpu()));
    bool is_refused = WEXITSTATUS(run->status) == CUBIN_CPU_REFUSES;
    return complain(is_refused ? CUDA_ERROR_NO_BINARY_FOR_GPU : CUDA_ERROR_INVALID_PTX, complaint,
                    "%s", run->messages);
}

static CUresult assemble(const Assembly *assembly, Command *command, const Digest *key,
                         LoadedCubin **cubin, char **complaint)
{
    ProcessSpec spec = {.path = assembler.path,
                        .words = command->words,
                        .environment = (const char *const *)assembler.environment};
    /* The program does not wait for specialised code, and a short one would never get any. */
    spec.may_outlive = assembly->block.x != 0;
    if (spec.may_outlive)
        ask_to_cache(command, key);
    uint64_t start = monotonic_ns();
    ProcessResult run = process_run(&spec, assembly->ptx->data, assembly->ptx->size);
    if (cpu_tool.compiled)
        cpu_tool.compiled(monotonic_ns() - start);
    bool has_cubin = !run.error && run.status == 0 && run.output_size;
    CUresult status = has_cubin ? loader_open(run.output, run.output_size, NULL, cubin)
                                : explain_failure(&run, complaint);
    if (status == CUDA_SUCCESS)
        cache_put(key, run.output, run.output_size);
    process_result_free(&run);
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
