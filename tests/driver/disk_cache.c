#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/cache/cache.h"
#include "support/test.h"

static char folder[] = "/tmp/heddle-cache-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

__attribute__((constructor)) static void make_folder(void)
{
    if (!mkdtemp(folder) || setenv("HEDDLE_CACHE_DIR", folder, 1) != 0)
        abort();
}

__attribute__((destructor)) static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static bool has(const Digest *key)
{
    CacheEntry entry;
    bool found = cache_get(key, &entry);
    if (found)
        cache_close(&entry);
    return found;
}

/* Stores `text` under its own digest, and gives the entry's path. */
static Digest store(Test *t, const char *text, char path[PATH_MAX])
{
    Digest key = digest_of(text, strlen(text));
    CacheEntry entry;
    CHECK(cache_put(&key, text, strlen(text)));
    if (CHECK(cache_get(&key, &entry))) {
        CHECK_STR(entry.data, text);
        memcpy(path, entry.path, PATH_MAX);
        cache_close(&entry);
    }
    return key;
}

TEST(damaged_entries_miss)
{
    char path[PATH_MAX] = "";
    Digest key = store(t, "some code", path);
    CHECK_EQ(truncate(path, 20), 0);
    CHECK(!has(&key));

    store(t, "some code", path);
    int fd = open(path, O_WRONLY);
    REQUIRE(fd >= 0);
    CHECK_EQ(write(fd, "S", 1), 1);
    close(fd);
    CHECK(!has(&key));
}

TEST(an_entry_under_another_name_misses)
{
    char first[PATH_MAX] = "", second[PATH_MAX] = "";
    store(t, "one", first);
    Digest key = store(t, "other", second);
    CHECK_EQ(rename(first, second), 0);
    CHECK(!has(&key));
}

TEST(what_others_could_have_written_misses)
{
    char path[PATH_MAX] = "";
    Digest key = store(t, "private", path);
    struct stat status;
    REQUIRE(stat(path, &status) == 0);
    CHECK_EQ(status.st_mode & 077, 0);
    chmod(path, 0666);
    CHECK(!has(&key));

    store(t, "private", path);
    *strrchr(path, '/') = '\0';
    chmod(path, 0777);
    CHECK(!has(&key));
    chmod(path, 0700);
    CHECK(has(&key));
}

TEST(a_write_that_fails_keeps_the_old_entry)
{
    static const char larger[4096];
    char path[PATH_MAX];
    Digest key = store(t, "old", path);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max});
    bool stored = cache_put(&key, larger, sizeof larger);
    setrlimit(RLIMIT_FSIZE, &before);
    CHECK(!stored);
    CacheEntry entry;
    REQUIRE(cache_get(&key, &entry));
    CHECK_STR(entry.data, "old");
    cache_close(&entry);
}

TEST(its_size_is_bounded)
{
    enum { ENTRIES = 400, ENTRY_BYTES = 1024, LIMIT = 64 << 10 };
    static const char data[ENTRY_BYTES];
    setenv("HEDDLE_CACHE_SIZE", "64K", 1);
    int kept = 0;
    for (int i = 0; i < ENTRIES; i++) {
        Digest key = digest_of(&i, sizeof i);
        CHECK(cache_put(&key, data, sizeof data) && has(&key));
    }
    for (int i = 0; i < ENTRIES; i++) {
        Digest key = digest_of(&i, sizeof i);
        kept += has(&key);
    }
    unsetenv("HEDDLE_CACHE_SIZE");
    CHECK(kept * ENTRY_BYTES <= LIMIT);
    CHECK(kept * ENTRY_BYTES >= LIMIT / 2);
}
