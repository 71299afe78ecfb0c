#include "compiler/nvrtc/ask.h"

#include <dlfcn.h>
#include <errno.h>
#include <nvrtc.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/file.h"
#include "compiler/driver/recall.h"
#include "compiler/nvrtc/message.h"

enum { STREAMS = 3 };

static char library_path[PATH_MAX];

/* At load, as the loader's path may be relative to a folder that the program then leaves. */
__attribute__((constructor)) static void find_library(void)
{
    Dl_info info;
    if (!dladdr(library_path, &info) || !realpath(info.dli_fname, library_path))
        *library_path = '\0';
}

static const char *compiler_path(Arena *arena)
{
    return arena_printf(arena, "%s/libexec/heddle/heddle-rtc",
                        path_folder(arena, path_folder(arena, library_path)));
}

/* Returns 0 or an errno value. The status is not used: the program may be reaping its children. */
static int run_to_end(const char *program, const int streams[STREAMS])
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none;
    pid_t child;
    posix_spawn_file_actions_init(&files);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&files, streams[i], i);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawn(&child, program, &files, &attributes, (char *[]){(char *)program, NULL},
                            environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    while (cause == 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return cause;
}

static Text contents_of(Arena *arena, int fd)
{
    Text text = {.arena = arena};
    file_read(arena_printf(arena, "/proc/self/fd/%d", fd), &text);
    return text;
}

static Text run_compiler(Arena *arena, const Text *request)
{
    const char *program = compiler_path(arena);
    Text reply = {.arena = arena}, log = {.arena = arena};
    int streams[STREAMS], opened = 0;
    while (opened < STREAMS && (streams[opened] = descriptor_of_bytes(
                                    "nvrtc", request->bytes, opened ? 0 : request->length)) >= 0)
        opened++;
    int cause = opened < STREAMS ? errno : run_to_end(program, streams);
    if (opened == STREAMS && cause == 0) {
        reply = contents_of(arena, streams[STDOUT_FILENO]);
        log = contents_of(arena, streams[STDERR_FILENO]);
    }
    while (opened > 0)
        close(streams[--opened]);

    if (!message_field(&reply, FIELD_RESULT).bytes) {
        text_printf(&log, "heddle: error: NVRTC's compiler, %s, %s%s\n", program,
                    cause ? "cannot be run: " : "ended early", cause ? strerror(cause) : "");
        reply = (Text){.arena = arena};
        message_put_string(&reply, FIELD_NO_COMPILER, "");
        message_put(&reply, FIELD_RESULT, &(char){NVRTC_ERROR_BUILTIN_OPERATION_FAILURE}, 1);
    }
    if (message_field(&reply, FIELD_NO_COMPILER).bytes)
        text_puts(&log,
                  "heddle: help: without a compiler NVRTC answers only from the cache; run the "
                  "program once where Heddle is installed, and copy HEDDLE_CACHE_DIR here\n");
    message_put_string(&reply, FIELD_LOG, text_string(&log));
    return reply;
}

static Digest portable_key(const Text *request)
{
    Hasher key = hasher_start();
    hasher_add_string(&key, "nvrtc 1 " HEDDLE_VERSION);
    hasher_add(&key, request->bytes, request->length);
    return hasher_finish(&key);
}

static Digest local_key(Arena *arena, const Digest *portable)
{
    Hasher key = hasher_start();
    hasher_add(&key, portable, sizeof *portable);
    hasher_add_string(&key, library_path);
    recall_add_surroundings(arena, &key);
    return hasher_finish(&key);
}

static Text take_entry(Arena *arena, CacheEntry *entry)
{
    Text reply = {.arena = arena};
    text_append(&reply, entry->data, entry->size);
    cache_close(entry);
    return reply;
}

Text ask_compiler(Arena *arena, const Text *request)
{
    Digest portable = portable_key(request), local = local_key(arena, &portable);
    CacheEntry entry;
    Text list;
    if (recall(arena, &local, &list, &entry))
        return take_entry(arena, &entry);

    int64_t started = recall_now();
    Text reply = run_compiler(arena, request);
    if (message_field(&reply, FIELD_NO_COMPILER).bytes)
        return cache_get(&portable, &entry) ? take_entry(arena, &entry) : reply;
    cache_put(&portable, reply.bytes, reply.length);
    Field files = message_field(&reply, FIELD_FILES);
    if (files.bytes)
        remember(&local, &(Text){.bytes = (char *)files.bytes, .length = files.size}, started,
                 &reply);
    return reply;
}
