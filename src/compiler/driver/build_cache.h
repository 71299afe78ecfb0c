/* Results kept in the disk cache for as long as the files that they were made from stay the same.
 * Under the request lies the list of those files; under a key made of their state, the result. */
#pragma once

#include "compiler/driver/options.h"
#include "format/cache/cache.h"

/* A list's entry for a file that must not appear, and the path in any entry. */
const char *file_list_absent(Arena *arena, const char *path);
const char *file_list_path(const char *entry);

/* Names with a NUL after each, and no name twice. */
Text file_list_pack(Arena *arena, const Words *files);
void file_list_unpack(Arena *arena, const Text *list, Words *files);

/* Adds the working folder and the variables that a compiler reads. */
void build_cache_add_environment(Arena *arena, Hasher *key);

/* The moment to pass as `since`, taken before the files are read. */
int64_t build_cache_now(void);

/* False if one of the files is gone, has appeared, or has changed after `since`. */
bool build_cache_key(const Digest *request, const Text *list, int64_t since, Digest *key);

bool build_cache_lookup(Arena *arena, const Digest *request, Text *list, CacheEntry *result);
void build_cache_store(const Digest *request, const Text *list, int64_t since, const Text *result);
