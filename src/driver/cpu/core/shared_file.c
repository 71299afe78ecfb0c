#include "driver/cpu/core/shared_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/os/memory.h"
#include "base/os/process.h"
#include "driver/report.h"

static const struct {
    const char *name;
    uint32_t magic; /* changes with the layout of the handle or the file */
} kinds[] = {
    [SHARED_MEMORY] = {"heddle-ipc-memory", 0x314d4448},
    [SHARED_EVENT] = {"heddle-ipc-event", 0x31454448},
};

static struct stat status_of(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? status : (struct stat){0};
}

int shared_file_create(SharedFileKind kind)
{
    return memory_file_create(kinds[kind].name);
}

bool shared_file_grow(int fd, uint64_t size)
{
    if ((uint64_t)status_of(fd).st_size >= size)
        return true;
    return file_size_is_allowed(size) && ftruncate(fd, (off_t)size) == 0;
}

SharedFileName shared_file_name(SharedFileKind kind, int fd)
{
    return (SharedFileName){kinds[kind].magic, getpid(), fd, status_of(fd).st_ino};
}

CUresult shared_file_open(SharedFileKind kind, const SharedFileName *name, uint64_t size, int *fd)
{
    if (name->magic != kinds[kind].magic)
        return CUDA_ERROR_INVALID_VALUE;
    if (name->process == getpid()) {
        driver_say("an IPC handle cannot be opened by the process that made it");
        return CUDA_ERROR_INVALID_CONTEXT;
    }
    if ((*fd = process_open_memory_file(name->process, name->fd, kinds[kind].name)) < 0) {
        driver_say("cannot open an IPC handle of process %d (%s); that process must be running, as "
                   "the same user and in the same container",
                   name->process, strerror(errno));
        return CUDA_ERROR_INVALID_HANDLE;
    }
    struct stat status = status_of(*fd);
    if (status.st_ino == name->inode && (uint64_t)status.st_size >= size)
        return CUDA_SUCCESS;
    close(*fd);
    return CUDA_ERROR_INVALID_HANDLE;
}
