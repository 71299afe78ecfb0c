/* The disk cache. It holds code that will be executed, so it is private to its user, and an entry
 * is checked whenever it is read. Any number of processes may use it at once. It can always be done
 * without: where the disk is full or read-only, a put fails and a get misses. */
#pragma once

#include <limits.h>

#include "base/digest.h"

typedef struct CacheEntry {
    char *data; /* with a NUL after it */
    size_t size;
    /* The entry's file: the data and then a trailer, so an ELF image can be run or loaded as it
     * lies, unless the folder is mounted noexec. The descriptor is closed on exec. */
    int fd;
    char path[PATH_MAX];
} CacheEntry;

/* The key must cover everything that affects the data. Close the entry if this succeeds. */
bool cache_get(const Digest *key, CacheEntry *entry);
void cache_close(CacheEntry *entry);

/* Replaces any earlier entry atomically, and evicts the least recently used beyond the limit. */
bool cache_put(const Digest *key, const void *data, size_t size);

/* The right to make an entry, so that several processes do not all make it at once. The folder is
 * held open, so one that is deleted in the meantime is not made again. */
typedef struct CacheClaim {
    Digest key;
    int shard, lock; /* or -1 */
} CacheClaim;

void cache_claim_open(const Digest *key, CacheClaim *claim);
/* False only while another process has the claim. */
bool cache_claim_try(const CacheClaim *claim);
/* Stores the data, unless it is NULL, and closes the claim. */
bool cache_fulfil(CacheClaim *claim, const void *data, size_t size);

/* Makes the folder if need be. False if there is no safe one; `path` is then the last one tried. */
bool cache_folder(char path[PATH_MAX]);

/* Adds to a key what tells one build of a program from another, wherever it is installed.
 * False if the file cannot be read. */
bool cache_key_add_program(Hasher *key, const char *path);
