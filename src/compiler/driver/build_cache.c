#include "compiler/driver/build_cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/file.h"
#include "base/map.h"
#include "base/os/file_times.h"

#define ABSENT_MARK "\1"

const char *file_list_absent(Arena *arena, const char *path)
{
    return arena_printf(arena, ABSENT_MARK "%s", path);
}

const char *file_list_path(const char *entry)
{
    return entry + starts_with(entry, ABSENT_MARK);
}

Text file_list_pack(Arena *arena, const Words *files)
{
    Text list = {.arena = arena};
    Map seen = {.arena = arena};
    VEC_FOR_EACH (path, files) {
        if (!map_get_string(&seen, *path))
            text_append(&list, *path, strlen(*path) + 1);
        map_put_string(&seen, *path, &list);
    }
    return list;
}

void file_list_unpack(Arena *arena, const Text *list, Words *files)
{
    for (size_t at = 0; at < list->length; at += strlen(list->bytes + at) + 1)
        VEC_PUSH(arena, files, list->bytes + at);
}

void build_cache_add_environment(Arena *arena, Hasher *key)
{
    static const char *const variables[] = {
        "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",  "NVCC_CCBIN",   "HEDDLE_CLANG",      "CPATH",
        "C_INCLUDE_PATH",     "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "SOURCE_DATE_EPOCH",
    };
    hasher_add_string(key, path_absolute(arena, "."));
    for (size_t i = 0; i < ARRAY_LEN(variables); i++) {
        const char *value = getenv(variables[i]);
        hasher_add_string(key, value ? value : "");
    }
}

int64_t build_cache_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return timespec_ns(now);
}

bool build_cache_key(const Digest *request, const Text *list, int64_t since, Digest *key)
{
    Hasher hasher = hasher_start();
    hasher_add(&hasher, request, sizeof *request);
    hasher_add(&hasher, text_string(list), list->length);
    for (size_t at = 0; at < list->length; at += strlen(list->bytes + at) + 1) {
        struct stat status;
        const char *path = file_list_path(list->bytes + at);
        bool must_exist = path == list->bytes + at, exists = stat(path, &status) == 0;
        if (exists != must_exist)
            return false;
        if (!exists)
            continue;
        if (file_changed_ns(&status) > since)
            return false;
        int64_t stamp[] = {status.st_size, file_modified_ns(&status), file_changed_ns(&status)};
        hasher_add(&hasher, stamp, sizeof stamp);
    }
    *key = hasher_finish(&hasher);
    return true;
}

bool build_cache_lookup(Arena *arena, const Digest *request, Text *list, CacheEntry *result)
{
    CacheEntry files;
    Digest key;
    if (!cache_get(request, &files))
        return false;
    *list = (Text){.arena = arena};
    text_append(list, files.data, files.size);
    cache_close(&files);
    return build_cache_key(request, list, INT64_MAX, &key) && cache_get(&key, result);
}

void build_cache_store(const Digest *request, const Text *list, int64_t since, const Text *result)
{
    Digest key;
    if (build_cache_key(request, list, since, &key) &&
        cache_put(&key, result->bytes, result->length))
        cache_put(request, text_string(list), list->length);
}
