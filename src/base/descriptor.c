#include "base/descriptor.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/memory.h"

char *descriptor_read(int fd, size_t *size)
{
    struct stat status;
    char *bytes = fstat(fd, &status) == 0 ? malloc((size_t)status.st_size + 1) : NULL;
    if (!bytes)
        return NULL;
    for (*size = 0; *size < (size_t)status.st_size;) {
        ssize_t got = pread(fd, bytes + *size, (size_t)status.st_size - *size, (off_t)*size);
        if (got == 0)
            break;
        if (got > 0) {
            *size += (size_t)got;
        } else if (errno != EINTR) {
            free(bytes);
            return NULL;
        }
    }
    bytes[*size] = '\0';
    return bytes;
}

bool file_size_is_allowed(uint64_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur)
        return true;
    errno = EFBIG;
    return false;
}

bool descriptor_write(int fd, const void *bytes, size_t size)
{
    off_t position = lseek(fd, 0, SEEK_CUR);
    if (position >= 0 && !file_size_is_allowed((uint64_t)position + size))
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t put = write(fd, (const char *)bytes + done, size - done);
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

int descriptor_of_bytes(const char *name, const void *bytes, size_t size)
{
    int fd = memory_file_create(name);
    if (fd < 0 || (descriptor_write(fd, bytes, size) && lseek(fd, 0, SEEK_SET) == 0))
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}
