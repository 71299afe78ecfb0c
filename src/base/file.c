#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"

enum { CHUNK_SIZE = 32 << 10 };

/* Closes `fd`, keeping the errno of an earlier failure. */
static bool close_after(int fd, bool succeeded)
{
    int cause = errno;
    bool closed = close(fd) == 0;
    if (!succeeded)
        errno = cause;
    return succeeded && closed;
}

bool file_read(const char *path, Text *contents)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    char chunk[CHUNK_SIZE];
    ssize_t size;
    while ((size = read(fd, chunk, sizeof chunk)) > 0 || (size < 0 && errno == EINTR)) {
        if (size > 0)
            text_append(contents, chunk, size);
    }
    return close_after(fd, size == 0);
}

bool file_write(const char *path, const void *bytes, size_t size)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return fd >= 0 && close_after(fd, descriptor_write(fd, bytes, size));
}

bool file_is_same(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_ino == b.st_ino &&
           a.st_dev == b.st_dev;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* Closes `out`. */
static bool copy_into(const char *from, int out)
{
    int in = open(from, O_RDONLY | O_CLOEXEC);
    if (in < 0)
        return close_after(out, false);
    char chunk[CHUNK_SIZE];
    ssize_t size;
    while ((size = read(in, chunk, sizeof chunk)) > 0 && descriptor_write(out, chunk, size)) {
    }
    return close_after(out, close_after(in, size == 0));
}

static bool publish_copy(const char *from, const char *to)
{
    struct stat source;
    char beside[PATH_MAX];
    int folder_length = (int)(path_name(to) - to);
    snprintf(beside, sizeof beside, "%.*s.heddle-XXXXXX", folder_length, to);
    int out = stat(from, &source) == 0 ? mkostemp(beside, O_CLOEXEC) : -1;
    if (out < 0)
        return false;
    fchmod(out, source.st_mode & ACCESSPERMS);
    if (copy_into(from, out) && rename(beside, to) == 0)
        return true;
    int cause = errno;
    unlink(beside);
    errno = cause;
    return false;
}

bool file_publish(const char *from, const char *to)
{
    struct stat target;
    bool is_device_name = starts_with(to, "/dev/std") || starts_with(to, "/dev/fd/");
    if (is_device_name || (stat(to, &target) == 0 && !S_ISREG(target.st_mode))) {
        int out = open(to, O_WRONLY | O_APPEND | O_CLOEXEC);
        return out >= 0 && copy_into(from, out);
    }
    return rename(from, to) == 0 || (errno == EXDEV && publish_copy(from, to));
}

void folder_remove(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

char *path_stem(Arena *arena, const char *path)
{
    const char *name = path_name(path);
    return arena_strndup(arena, name, path_extension(path) - name);
}

char *path_folder(Arena *arena, const char *path)
{
    size_t length = path_name(path) - path;
    return length ? arena_strndup(arena, path, length > 1 ? length - 1 : 1)
                  : arena_strdup(arena, ".");
}

char *path_absolute(Arena *arena, const char *path)
{
    char here[PATH_MAX];
    if (path[0] == '/' || !getcwd(here, sizeof here))
        return arena_strdup(arena, path);
    return arena_printf(arena, "%s/%s", here, path);
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *path_find_program(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? arena_strdup(arena, name) : NULL;
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin";; at++) {
        int length = (int)strcspn(at, ":");
        char *path = arena_printf(arena, "%.*s/%s", length ? length : 1, length ? at : ".", name);
        if (is_program(path))
            return path;
        at += length;
        if (!*at)
            return NULL;
    }
}

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

/* Code with no file has a name such as "<frozen runpy>". */
static bool is_python_library(const char *path)
{
    if (starts_with(path, "<frozen ") || strcmp(path, "<string>") == 0)
        return true;
    return ends_with(path, ".py") && (strstr(path, "/lib/python3") || strstr(path, "-packages/") ||
                                      strstr(path, "/lib/heddle/python/"));
}

bool path_is_system_header(const char *path)
{
    if (is_python_library(path))
        return true;
    static const char *const folders[] = {"/usr/include/", "include/heddle/", "/heddle/cccl/",
                                          "/heddle/cuda/", "/include/cccl/",  "/include/c++/",
                                          "/lib/clang/"};
    for (size_t i = 0; i < ARRAY_LEN(folders); i++)
        if (strstr(path, folders[i]))
            return true;
    return false;
}
