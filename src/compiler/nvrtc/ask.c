#include "compiler/nvrtc/ask.h"

#include <nvrtc.h>
#include <string.h>

#include "base/file.h"
#include "base/os/library.h"
#include "base/os/process.h"
#include "compiler/driver/build_cache.h"
#include "compiler/driver/foreign_sdk.h"
#include "compiler/nvrtc/message.h"

static char home[PATH_MAX];

/* At load, as the loader's path may be relative to a folder that the program then leaves. */
__attribute__((constructor)) static void find_home(void)
{
    if (!library_folder(home, home))
        *home = '\0';
}

static Text run_compiler(Arena *arena, const Text *request)
{
    const char *program =
        arena_printf(arena, "%s/libexec/heddle/heddle-rtc", path_folder(arena, home));
    Text reply = {.arena = arena}, log = {.arena = arena};
    ProcessSpec spec = {.path = program, .words = (const char *[]){program, NULL}};
    ProcessResult run = process_run(&spec, request->bytes, request->length);
    int cause = run.error;
    if (!cause) {
        text_append(&reply, run.output, run.output_size);
        text_puts(&log, run.messages);
    }
    process_result_free(&run);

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
    hasher_add_string(&key, home);
    build_cache_add_environment(arena, &key);
    return hasher_finish(&key);
}

static Text take_entry(Arena *arena, CacheEntry *entry)
{
    Text reply = {.arena = arena};
    text_append(&reply, entry->data, entry->size);
    cache_close(entry);
    return reply;
}

/* In hex; NULL if the file cannot be read. */
static const char *contents_digest(Arena *arena, const char *path)
{
    Text contents = {.arena = arena};
    if (!file_read(path, &contents))
        return NULL;
    char hex[DIGEST_HEX_SIZE];
    Digest digest = digest_of(text_string(&contents), contents.length);
    digest_to_hex(&digest, hex);
    return arena_strdup(arena, hex);
}

/* Numba carries copies of a few of the toolkit's headers, which ours hide. */
static bool is_bundled_copy(Arena *arena, const char *path)
{
    return starts_with(path_name(path), "cuda_") &&
           file_exists(arena_printf(arena, "%s/cuda_fp16.hpp", path_folder(arena, path)));
}

/* The list names such a file when one of our headers has hidden it. */
static bool is_link_to_sdk(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return starts_with(path, LOCAL_HEADERS "/") && *sdk_linked_folder(arena) &&
           realpath(path, real) && strcasestr(real, "cuda") &&
           !starts_with(real, LOCAL_HEADERS "/");
}

static bool is_user_header(Arena *arena, const char *entry)
{
    bool is_tool = strstr(entry, "/lib/heddle/") || strstr(entry, "/libexec/heddle/") ||
                   starts_with(path_name(entry), "clang");
    return entry == file_list_path(entry) && !is_tool && !path_is_system_header(entry) &&
           !is_link_to_sdk(arena, entry) && !is_bundled_copy(arena, entry);
}

/* Paths within the working folder are relative, as the program may be moved with its headers. */
static Text with_header_digests(Arena *arena, const Text *reply, const Text *list)
{
    Text record = {.arena = arena};
    Words files = {0};
    const char *here = path_absolute(arena, "");
    text_append(&record, reply->bytes, reply->length);
    file_list_unpack(arena, list, &files);
    VEC_FOR_EACH (file, &files) {
        const char *digest = is_user_header(arena, *file) ? contents_digest(arena, *file) : NULL;
        const char *path = starts_with(*file, here) ? *file + strlen(here) : *file;
        if (digest)
            message_put_string(&record, FIELD_DIGEST, arena_printf(arena, "%s%s", digest, path));
    }
    return record;
}

/* A header that is missing is no change: a program may be shipped without its headers. */
static bool headers_are_unchanged(Arena *arena, const Text *record)
{
    Words headers = message_strings(arena, record, FIELD_DIGEST);
    VEC_FOR_EACH (header, &headers) {
        const char *digest = contents_digest(arena, *header + DIGEST_HEX_SIZE - 1);
        if (digest && !starts_with(*header, digest))
            return false;
    }
    return true;
}

static Text answer_without_compiler(Arena *arena, const Digest *portable, const Text *refusal)
{
    CacheEntry entry;
    if (!cache_get(portable, &entry))
        return *refusal;
    Text record = take_entry(arena, &entry);
    return headers_are_unchanged(arena, &record) ? record : *refusal;
}

Text ask_compiler(Arena *arena, const Text *request)
{
    Digest portable = portable_key(request), local = local_key(arena, &portable);
    CacheEntry entry;
    Text list;
    if (build_cache_lookup(arena, &local, &list, &entry))
        return take_entry(arena, &entry);

    int64_t started = build_cache_now();
    Text reply = run_compiler(arena, request);
    if (message_field(&reply, FIELD_NO_COMPILER).bytes)
        return answer_without_compiler(arena, &portable, &reply);
    Field files = message_field(&reply, FIELD_FILES);
    list = (Text){.bytes = (char *)files.bytes, .length = files.size};
    Text record = with_header_digests(arena, &reply, &list);
    cache_put(&portable, record.bytes, record.length);
    if (files.bytes)
        build_cache_store(&local, &list, started, &reply);
    return reply;
}
