/* An entry is FOLDER/v1/D/KEY, where D is the key's first digit. Each of those sixteen shards keeps
 * to its share of the limit, so a put reads one small folder and needs no lock. */
#include "format/cache/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/os/file_times.h"
#include "base/os/machine.h"
#include "base/os/process.h"
#include "base/os/thread.h"
#include "base/sync.h"

enum {
    SHARDS = 16,
    DEFAULT_LIMIT = 1 << 30,
    TOUCH_SECONDS = 60,      /* how stale a use's time may be */
    ABANDONED_SECONDS = 600, /* after which a temporary file's writer is taken for dead */
};

#define FORMAT "v1"

static bool is_private(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

static int open_private_folder(int parent, const char *name)
{
    mkdirat(parent, name, 0700);
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || is_private(fd))
        return fd;
    close(fd);
    return -1;
}

static int open_root_in(char path[PATH_MAX], const char *base, const char *rest)
{
    if (snprintf(path, PATH_MAX, "%s%s/" FORMAT, base, rest) >= PATH_MAX - 2 * DIGEST_HEX_SIZE)
        return -1;
    if (access(path, F_OK) != 0) {
        for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
            *slash = '\0';
            mkdir(path, 0700);
            *slash = '/';
        }
    }
    return open_private_folder(AT_FDCWD, path);
}

static const char *absolute_variable(const char *name)
{
    const char *value = process_trusted_variable(name);
    return value && *value == '/' ? value : NULL;
}

static int open_root(char path[PATH_MAX])
{
    const char *chosen = process_trusted_variable("HEDDLE_CACHE_DIR");
    if (chosen && *chosen)
        return open_root_in(path, chosen, "");
    const char *xdg = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME");
    int fd = xdg ? open_root_in(path, xdg, "/heddle") : -1;
    if (fd < 0 && home)
        fd = open_root_in(path, home, "/.cache/heddle");
    if (fd >= 0)
        return fd;

    /* Others can write to the temporary folder, so ours within it must be private too. */
    const char *temporary = absolute_variable("TMPDIR");
    char own[PATH_MAX];
    snprintf(own, sizeof own, "%s/heddle-cache-%u", temporary ? temporary : "/tmp", geteuid());
    memcpy(path, own, sizeof own);
    if ((fd = open_private_folder(AT_FDCWD, own)) < 0)
        return -1;
    close(fd);
    return open_root_in(path, own, "");
}

bool cache_folder(char path[PATH_MAX])
{
    int fd = open_root(path);
    return fd >= 0 && close(fd) == 0;
}

/* Leaves the entry's whole path in `path`. */
static int open_shard(const char *name, char path[PATH_MAX])
{
    int root = open_root(path);
    if (root < 0)
        return -1;
    const char digit[] = {name[0], '\0'};
    int shard = open_private_folder(root, digit);
    close(root);
    size_t length = strlen(path);
    snprintf(path + length, PATH_MAX - length, "/%s/%s", digit, name);
    return shard;
}

/* The trailer. It covers the key, so that an entry under another's name is refused too. */
static Digest seal(const Digest *key, const void *data, size_t size)
{
    Hasher hasher = hasher_start();
    hasher_add(&hasher, key, sizeof *key);
    hasher_add(&hasher, data, size);
    return hasher_finish(&hasher);
}

static bool read_entry(const Digest *key, CacheEntry *entry)
{
    if (!is_private(entry->fd) || !(entry->data = descriptor_read(entry->fd, &entry->size)) ||
        entry->size < sizeof(Digest))
        return false;
    entry->size -= sizeof(Digest);
    Digest expected = seal(key, entry->data, entry->size);
    bool intact = memcmp(entry->data + entry->size, &expected, sizeof expected) == 0;
    entry->data[entry->size] = '\0';
    return intact;
}

bool cache_get(const Digest *key, CacheEntry *entry)
{
    char name[DIGEST_HEX_SIZE];
    digest_to_hex(key, name);
    int shard = open_shard(name, entry->path);
    if (shard < 0)
        return false;
    entry->data = NULL;
    entry->fd = openat(shard, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(shard);
    if (entry->fd < 0 || !read_entry(key, entry)) {
        cache_close(entry);
        return false;
    }
    struct stat status;
    if (fstat(entry->fd, &status) == 0 && time(NULL) - status.st_mtime > TOUCH_SECONDS)
        futimens(entry->fd, NULL);
    return true;
}

void cache_close(CacheEntry *entry)
{
    if (entry->fd >= 0)
        close(entry->fd);
    free(entry->data);
    entry->fd = -1;
    entry->data = NULL;
}

typedef struct Stored {
    char name[DIGEST_HEX_SIZE];
    int64_t used;
    uint64_t size;
} Stored;

static int newest_first(const void *left, const void *right)
{
    int64_t a = ((const Stored *)left)->used, b = ((const Stored *)right)->used;
    return (a < b) - (a > b);
}

/* Also clears away what killed writers left. */
static Stored *list_shard(DIR *folder, size_t *count)
{
    Stored *list = NULL;
    *count = 0;
    for (struct dirent *file; (file = readdir(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        if (strlen(file->d_name) != DIGEST_HEX_SIZE - 1) {
            if (time(NULL) - status.st_mtime > ABANDONED_SECONDS)
                unlinkat(dirfd(folder), file->d_name, 0);
            continue;
        }
        Stored *longer = realloc(list, (*count + 1) * sizeof *list);
        if (!longer)
            break;
        list = longer;
        list[*count] =
            (Stored){.used = file_modified_ns(&status), .size = (uint64_t)status.st_size};
        memcpy(list[(*count)++].name, file->d_name, DIGEST_HEX_SIZE);
    }
    return list;
}

static void evict(DIR *folder, const char *spared)
{
    const char *setting = getenv("HEDDLE_CACHE_SIZE");
    uint64_t limit, kept = 0;
    if (!setting || !parse_size(setting, &limit))
        limit = DEFAULT_LIMIT;
    size_t count;
    Stored *list = list_shard(folder, &count);
    if (!list)
        return;
    qsort(list, count, sizeof *list, newest_first);
    for (size_t i = 0; i < count; i++) {
        kept += list[i].size;
        if (kept > limit / SHARDS && strcmp(list[i].name, spared) != 0)
            unlinkat(dirfd(folder), list[i].name, 0);
    }
    free(list);
}

/* There is no fsync: what a power cut tears fails its check. */
static bool store(int shard, const char *name, const Digest *key, const void *data, size_t size)
{
    char temporary[48];
    snprintf(temporary, sizeof temporary, "new-%x-%llx", thread_number(),
             (unsigned long long)monotonic_ns());
    int fd = openat(shard, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);
    if (fd < 0)
        return false;
    Digest trailer = seal(key, data, size);
    bool written = descriptor_write(fd, data, size) && descriptor_write(fd, &trailer, DIGEST_SIZE);
    if (close(fd) == 0 && written && renameat(shard, temporary, shard, name) == 0)
        return true;
    unlinkat(shard, temporary, 0);
    return false;
}

/* Closes the shard. */
static bool put_in(int shard, const Digest *key, const void *data, size_t size)
{
    char name[DIGEST_HEX_SIZE];
    digest_to_hex(key, name);
    bool stored = store(shard, name, key, data, size);
    DIR *folder = fdopendir(shard);
    if (folder) {
        evict(folder, name);
        closedir(folder);
    } else {
        close(shard);
    }
    return stored;
}

static int open_shard_of(const Digest *key)
{
    char name[DIGEST_HEX_SIZE], path[PATH_MAX];
    digest_to_hex(key, name);
    return open_shard(name, path);
}

bool cache_put(const Digest *key, const void *data, size_t size)
{
    int shard = open_shard_of(key);
    return shard >= 0 && put_in(shard, key, data, size);
}

typedef struct LockName {
    char text[sizeof "lock-" + DIGEST_HEX_SIZE];
} LockName;

static LockName lock_name(const Digest *key)
{
    LockName name = {"lock-"};
    digest_to_hex(key, name.text + strlen(name.text));
    return name;
}

void cache_claim_open(const Digest *key, CacheClaim *claim)
{
    *claim = (CacheClaim){*key, open_shard_of(key), -1};
    if (claim->shard >= 0)
        claim->lock = openat(claim->shard, lock_name(key).text,
                             O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
}

bool cache_claim_try(const CacheClaim *claim)
{
    return claim->lock < 0 || flock(claim->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool cache_fulfil(CacheClaim *claim, const void *data, size_t size)
{
    if (claim->shard < 0)
        return false;
    bool stored = data && put_in(dup(claim->shard), &claim->key, data, size);
    unlinkat(claim->shard, lock_name(&claim->key).text, 0);
    close(claim->shard);
    if (claim->lock >= 0)
        close(claim->lock);
    claim->shard = claim->lock = -1;
    return stored;
}
