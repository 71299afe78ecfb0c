#include <fcntl.h>
#include <unistd.h>

#include "base/os/file_times.h"
#include "base/os/object.h"
#include "format/cache/cache.h"

/* Linkers put the build ID's note in the first page, so that core dumps have it. */
static bool add_build_id(Hasher *key, int fd)
{
    unsigned char page[4096];
    ssize_t size = read(fd, page, sizeof page);
    size_t length = 0;
    const void *id = size > 0 ? object_build_id(page, (size_t)size, &length) : NULL;
    if (id)
        hasher_add(key, id, length);
    return id;
}

bool cache_key_add_program(Hasher *key, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    if (!add_build_id(key, fd) && fstat(fd, &status) == 0) {
        int64_t stamp[] = {status.st_size, file_modified_ns(&status)};
        hasher_add(key, stamp, sizeof stamp);
    }
    close(fd);
    return true;
}
