#include "base/os/io_trap.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/os/imports.h"

enum { SENDS, FILLS };

static IoTrap trap;

static bool is_trapped(const void *buffer)
{
    return (uintptr_t)buffer >= trap.start && (uintptr_t)buffer < trap.end;
}

static void *substitute(const void *buffer)
{
    return (void *)(is_trapped(buffer) ? trap.substitute((uintptr_t)buffer) : (uintptr_t)buffer);
}

static ssize_t moved(const void *buffer, bool was_filled, ssize_t bytes)
{
    int saved_errno = errno;
    if (bytes > 0 && is_trapped(buffer))
        trap.moved((uintptr_t)buffer, (size_t)bytes, was_filled);
    errno = saved_errno;
    return bytes;
}

/* ---- Calls with one buffer ---- */

#define UNWRAP(...) __VA_ARGS__
/* clang-format off */
#define DESCRIPTOR_CALLS(X) /* name, direction, and the parameters and arguments after the buffer */ \
    X(read,     FILLS, (size_t size), (size)) \
    X(write,    SENDS, (size_t size), (size)) \
    X(pread,    FILLS, (size_t size, off_t at), (size, at)) \
    X(pread64,  FILLS, (size_t size, off_t at), (size, at)) \
    X(pwrite,   SENDS, (size_t size, off_t at), (size, at)) \
    X(pwrite64, SENDS, (size_t size, off_t at), (size, at)) \
    X(recv,     FILLS, (size_t size, int flags), (size, flags)) \
    X(send,     SENDS, (size_t size, int flags), (size, flags)) \
    X(recvfrom, FILLS, (size_t size, int flags, struct sockaddr *peer, socklen_t *length), \
                       (size, flags, peer, length)) \
    X(sendto,   SENDS, (size_t size, int flags, const struct sockaddr *peer, socklen_t length), \
                       (size, flags, peer, length))
#define STREAM_CALLS(X) \
    X(fread, FILLS) X(fread_unlocked, FILLS) X(fwrite, SENDS) X(fwrite_unlocked, SENDS)
/* clang-format on */

#define AS_DESCRIPTOR_CALL(name, direction, parameters, arguments)                       \
    static ssize_t trapped_##name(int fd, void *buffer, UNWRAP parameters)               \
    {                                                                                    \
        return moved(buffer, direction, name(fd, substitute(buffer), UNWRAP arguments)); \
    }
DESCRIPTOR_CALLS(AS_DESCRIPTOR_CALL)

#define AS_STREAM_CALL(name, direction)                                               \
    static size_t trapped_##name(void *buffer, size_t size, size_t count, FILE *file) \
    {                                                                                 \
        size_t items = (name)(substitute(buffer), size, count, file);                 \
        moved(buffer, direction, (ssize_t)(items * size));                            \
        return items;                                                                 \
    }
STREAM_CALLS(AS_STREAM_CALL)

/* ---- Calls with several ---- */

static ssize_t move_parts(__typeof__(readv) *call, bool fills, int fd, const struct iovec *parts,
                          int count)
{
    if (count <= 0 || count > IOV_MAX)
        return call(fd, parts, count);
    struct iovec substitutes[count];
    for (int i = 0; i < count; i++)
        substitutes[i] = (struct iovec){substitute(parts[i].iov_base), parts[i].iov_len};
    ssize_t total = call(fd, substitutes, count), left = total;
    for (int i = 0; i < count && left > 0; i++)
        left -= moved(parts[i].iov_base, fills, (ssize_t)min_u64((size_t)left, parts[i].iov_len));
    return total;
}

static ssize_t trapped_readv(int fd, const struct iovec *parts, int count)
{
    return move_parts(readv, FILLS, fd, parts, count);
}

static ssize_t trapped_writev(int fd, const struct iovec *parts, int count)
{
    return move_parts(writev, SENDS, fd, parts, count);
}

void io_trap_set(const IoTrap *wanted)
{
    trap = *wanted;
}

void io_trap_extend(void)
{
#define AS_ROW(name, ...) {#name, (void (*)(void))trapped_##name},
    static const Replacement calls[] = {DESCRIPTOR_CALLS(AS_ROW) STREAM_CALLS(AS_ROW)
                                            AS_ROW(readv, ) AS_ROW(writev, )};
    imports_replace(calls, ARRAY_LEN(calls));
}
