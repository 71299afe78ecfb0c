#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/cache/cache.h"

/* Linkers put the build ID's note in the first page, so that core dumps have it. */
static bool add_build_id(Hasher *key, int fd)
{
    unsigned char page[4096];
    ssize_t size = read(fd, page, sizeof page);
    for (ssize_t at = 0; at + (ssize_t)sizeof(Elf64_Nhdr) + 4 <= size; at += 4) {
        Elf64_Nhdr note;
        memcpy(&note, page + at, sizeof note);
        const unsigned char *name = page + at + sizeof note, *id = name + 4;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && memcmp(name, "GNU", 4) == 0 &&
            note.n_descsz <= page + size - id) {
            hasher_add(key, id, note.n_descsz);
            return true;
        }
    }
    return false;
}

bool cache_key_add_program(Hasher *key, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    if (!add_build_id(key, fd) && fstat(fd, &status) == 0) {
        hasher_add(key, &status.st_size, sizeof status.st_size);
        hasher_add(key, &status.st_mtim, sizeof status.st_mtim);
    }
    close(fd);
    return true;
}
