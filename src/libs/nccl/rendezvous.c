/* A rank's side of the rendezvous. */
#include "libs/nccl/rendezvous.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/os/socket.h"

unsigned join_timeout(void)
{
    enum { DEFAULT_SECONDS = 600, MOST_SECONDS = 1000000 };
    const char *text = getenv("HEDDLE_NCCL_TIMEOUT");
    long seconds = text ? strtol(text, NULL, 10) : 0;
    return seconds > 0 ? (unsigned)min_u64(seconds, MOST_SECONDS) : DEFAULT_SECONDS;
}

bool socket_write(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = socket_send(socket, (const char *)bytes + done, size - done);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent < 0 ? 0 : sent;
    }
    return true;
}

/* It waits a little longer than the coordinator, which can say who is missing. */
static bool socket_read(int socket, void *bytes, size_t size)
{
    enum { EXTRA_SECONDS = 10 };
    for (size_t done = 0; done < size;) {
        int ready = poll(&(struct pollfd){socket, POLLIN, 0}, 1,
                         (int)(join_timeout() + EXTRA_SECONDS) * 1000);
        ssize_t received = ready > 0 ? recv(socket, (char *)bytes + done, size - done, 0) : ready;
        if (received == 0 || (received < 0 && errno != EINTR))
            return false;
        done += received < 0 ? 0 : received;
    }
    return true;
}

static bool connect_to(int socket, const struct sockaddr_in *address)
{
    while (connect(socket, (const struct sockaddr *)address, sizeof *address) != 0)
        if (errno != EINTR)
            return errno == EISCONN;
    return true;
}

static ncclResult_t explain_unreachable(const JobId *id, int error)
{
    char host[INET_ADDRSTRLEN];
    inet_ntop(AF_INET, &id->address.sin_addr, host, sizeof host);
    bool is_loopback = id->address.sin_addr.s_addr == htonl(INADDR_LOOPBACK);
    return FAIL(ncclSystemError,
                "cannot reach the process that made the job's id, at %s:%d (%s). It may have "
                "exited, or the id may have been used already%s",
                host, ntohs(id->address.sin_port), strerror(error),
                is_loopback ? ". If it is on another host, set NCCL_SOCKET_IFNAME there" : "");
}

ncclResult_t rendezvous_connect(const JobId *id, int *result, char interface[IF_NAMESIZE])
{
    struct sockaddr_in own = {0};
    int fd = socket_open(true);
    if (fd < 0)
        return explain_unreachable(id, errno);
    bool is_connected = connect_to(fd, &id->address) &&
                        getsockname(fd, (struct sockaddr *)&own, &(socklen_t){sizeof own}) == 0 &&
                        interface_with(own.sin_addr, interface);
    if (!is_connected) {
        int error = errno;
        close(fd);
        return explain_unreachable(id, error);
    }
    *result = fd;
    return ncclSuccess;
}

ncclResult_t rendezvous_exchange(int socket, const Entry *entry, Record *records)
{
    Verdict verdict;
    /* If the write fails, the coordinator may still have left a verdict. */
    socket_write(socket, entry, sizeof *entry);
    bool has_verdict = socket_read(socket, &verdict, sizeof verdict);
    if (has_verdict && verdict.result != ncclSuccess)
        return FAIL(verdict.result == ncclInvalidUsage ? ncclInvalidUsage : ncclRemoteError,
                    "rank %d cannot join: %.*s", entry->rank, (int)sizeof verdict.why, verdict.why);
    if (!has_verdict || !socket_read(socket, records, entry->size * sizeof *records))
        return FAIL(ncclRemoteError,
                    "rank %d cannot join: the process that made the job's id has refused this id, "
                    "or has stopped",
                    entry->rank);
    return ncclSuccess;
}
