#include "driver/cpu/core/usage.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"

#define RECORD_NAME "heddle-usage"

static Usage unpublished;
Usage *usage = &unpublished;
static int record_fd = -1;

/* A forked child must not be counted as a second copy of its parent. */
static void withdraw(void)
{
    if (record_fd >= 0)
        close(record_fd);
    record_fd = -1;
    usage = &unpublished;
}

void usage_publish(void)
{
    record_fd = descriptor_of_bytes(RECORD_NAME, &unpublished, sizeof unpublished);
    void *record = mmap(NULL, sizeof *usage, PROT_READ | PROT_WRITE, MAP_SHARED, record_fd, 0);
    if (record == MAP_FAILED) {
        withdraw();
        return;
    }
    usage = record;
    usage->version = USAGE_VERSION;
    pthread_atfork(NULL, NULL, withdraw);
}

static const Usage *map_record(int folder, const char *link)
{
    static const char expected[] = "/memfd:" RECORD_NAME " ";
    char target[sizeof expected - 1];
    if (readlinkat(folder, link, target, sizeof target) != sizeof target ||
        memcmp(target, expected, sizeof target) != 0)
        return NULL;
    int fd = openat(folder, link, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct stat status;
    Usage *record = fstat(fd, &status) == 0 && (size_t)status.st_size >= sizeof *record
                        ? mmap(NULL, sizeof *record, PROT_READ, MAP_SHARED, fd, 0)
                        : MAP_FAILED;
    close(fd);
    if (record == MAP_FAILED)
        return NULL;
    if (record->version == USAGE_VERSION)
        return record;
    munmap(record, sizeof *record);
    return NULL;
}

static const Usage *record_of(pid_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/fd", (int)pid);
    DIR *folder = opendir(path);
    if (!folder)
        return NULL;
    const Usage *record = NULL;
    for (struct dirent *link; !record && (link = readdir(folder));)
        record = map_record(dirfd(folder), link->d_name);
    closedir(folder);
    return record;
}

size_t usage_list(ProcessUsage *list, size_t capacity)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return 0;
    size_t count = 0;
    for (struct dirent *entry; count < capacity && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        const Usage *record = pid > 0 && pid != getpid() ? record_of(pid) : NULL;
        if (record)
            list[count++] = (ProcessUsage){pid, record};
    }
    closedir(processes);
    return count;
}

void usage_list_close(ProcessUsage *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        munmap((void *)list[i].usage, sizeof(Usage));
}
