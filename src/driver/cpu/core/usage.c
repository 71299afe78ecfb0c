#include "driver/cpu/core/usage.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/os/process.h"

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

typedef struct Listing {
    ProcessUsage *list;
    size_t count, capacity;
} Listing;

/* The helper that starts the assembler shares its parent's descriptors, and comes later in the
 * list. */
static bool is_listed(const Listing *listing, ino_t file)
{
    for (size_t i = 0; i < listing->count; i++)
        if (listing->list[i].file == file)
            return true;
    return false;
}

static void add_record(pid_t pid, int fd, void *context)
{
    Listing *listing = context;
    struct stat status;
    bool is_whole = fstat(fd, &status) == 0 && (size_t)status.st_size >= sizeof(Usage);
    if (!is_whole || listing->count == listing->capacity || is_listed(listing, status.st_ino))
        return;
    Usage *record = mmap(NULL, sizeof *record, PROT_READ, MAP_SHARED, fd, 0);
    if (record == MAP_FAILED)
        return;
    if (record->version == USAGE_VERSION)
        listing->list[listing->count++] = (ProcessUsage){pid, record, status.st_ino};
    else
        munmap(record, sizeof *record);
}

size_t usage_list(ProcessUsage *list, size_t capacity)
{
    Listing listing = {list, 0, capacity};
    process_visit_memory_files(RECORD_NAME, add_record, &listing);
    return listing.count;
}

void usage_list_close(ProcessUsage *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        munmap((void *)list[i].usage, sizeof(Usage));
}
