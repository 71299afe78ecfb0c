#include "base/os/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

void *memory_reserve(size_t size)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

bool memory_map_at(void *address, size_t size, int protection, int fd)
{
    /* The address is only a hint, which Linux takes if it is free. MAP_FIXED_NOREPLACE would say
     * so outright, but old kernels and sanitizers do not know it. */
    int flags = MAP_NORESERVE | (fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED);
    void *got = mmap(address, size, protection, flags, fd, 0);
    if (got != address && got != MAP_FAILED)
        munmap(got, size);
    return got == address;
}

void memory_prefer_huge_pages(void *start, size_t size, bool prefers)
{
    madvise(start, size, prefers ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

void memory_withhold_from_children(void *start, size_t size)
{
    madvise(start, size, MADV_DONTFORK);
}

bool memory_discard(void *start, size_t size, bool is_file)
{
    return madvise(start, size, is_file ? MADV_REMOVE : MADV_DONTNEED) == 0;
}

bool memory_is_mapped(uint64_t address)
{
    unsigned char resident;
    uint64_t page = address - address % (uint64_t)getpagesize();
    return mincore((void *)(uintptr_t)page, 1, &resident) == 0;
}

size_t memory_peek(uint64_t address, void *to, size_t size)
{
    ssize_t got = process_vm_readv(getpid(), &(struct iovec){to, size}, 1,
                                   &(struct iovec){(void *)(uintptr_t)address, size}, 1, 0);
    return got < 0 ? 0 : (size_t)got;
}

int memory_file_create(const char *name)
{
    return memfd_create(name, MFD_CLOEXEC);
}

int memory_claim_file_blocks(int fd, uint64_t offset, uint64_t size)
{
    return posix_fallocate(fd, (off_t)offset, (off_t)size);
}
