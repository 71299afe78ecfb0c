/* The coordinator's side of the rendezvous: one thread, which ends when every rank has its answer.
 */
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/os/socket.h"
#include "base/os/thread.h"
#include "libs/nccl/rendezvous.h"

enum { MAX_GUESTS = MAX_RANKS + 64, TICK_MS = 250, STRANGER_SECONDS = 10, NO_RANK = -1 };

/* A connection. Until it has shown the secret, it is a stranger, and affects nothing. */
typedef struct Guest {
    int socket, rank;
    uint64_t arrived_ns;
    size_t received;
    Entry entry;
} Guest;

typedef struct Coordinator {
    Secret secret;
    int listener;
    int size, round, entries; /* `entries` have come in this round */
    int refused;              /* ranks that have been told of a failure */
    uint64_t started_ns;      /* when the first rank came */
    Verdict verdict;
    size_t guest_count;
    Guest guests[MAX_GUESTS];
    struct pollfd polls[MAX_GUESTS + 1];
    bool has_joined[MAX_RANKS];
    Record records[MAX_RANKS];
} Coordinator;

static unsigned seconds_since(uint64_t ns)
{
    return (unsigned)((monotonic_ns() - ns) / 1000000000);
}

static void dismiss(Guest *guest)
{
    if (guest->socket >= 0)
        close(guest->socket);
    guest->socket = -1;
}

static PRINTF_LIKE(3, 4) void fail(Coordinator *coordinator, ncclResult_t result,
                                   const char *format, ...)
{
    if (coordinator->verdict.result != ncclSuccess)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(coordinator->verdict.why, sizeof coordinator->verdict.why, format, arguments);
    va_end(arguments);
    coordinator->verdict.result = result;
}

static void admit(Coordinator *coordinator, Guest *guest)
{
    const Entry *entry = &guest->entry;
    bool is_sound = entry->size <= MAX_RANKS && entry->rank >= 0 && entry->rank < entry->size;
    if (!secret_equals(&entry->secret, &coordinator->secret) || !is_sound) {
        dismiss(guest);
        return;
    }
    if (!coordinator->size) {
        coordinator->size = entry->size;
        coordinator->started_ns = monotonic_ns();
    }
    guest->rank = entry->rank;
    if (entry->size != coordinator->size)
        fail(coordinator, ncclInvalidUsage,
             "rank %d says that the job has %d ranks, and another %d", entry->rank, entry->size,
             coordinator->size);
    if (coordinator->has_joined[entry->rank])
        fail(coordinator, ncclInvalidUsage, "two callers both say that they are rank %d",
             entry->rank);
    coordinator->has_joined[entry->rank] = true;
}

static void listen_to(Coordinator *coordinator, Guest *guest)
{
    ssize_t received = recv(guest->socket, (char *)&guest->entry + guest->received,
                            sizeof guest->entry - guest->received, MSG_DONTWAIT);
    if (received < 0 && (errno == EINTR || errno == EAGAIN))
        return;
    if (received <= 0) {
        if (guest->rank != NO_RANK) {
            fail(coordinator, ncclRemoteError, "rank %d stopped while it was joining", guest->rank);
            coordinator->refused++;
        }
        dismiss(guest);
        return;
    }
    guest->received += received;
    if (guest->received < sizeof guest->entry)
        return;
    guest->received = 0;
    if (guest->rank == NO_RANK)
        admit(coordinator, guest);
    if (guest->rank != NO_RANK) {
        coordinator->records[guest->rank] = guest->entry.record;
        coordinator->entries++;
    }
}

static void accept_guest(Coordinator *coordinator)
{
    int socket = socket_accept(coordinator->listener);
    if (socket < 0)
        sleep_ns(1000000); /* there may be no descriptor to spare */
    else if (coordinator->guest_count == MAX_GUESTS)
        close(socket);
    else
        coordinator->guests[coordinator->guest_count++] =
            (Guest){socket, NO_RANK, .arrived_ns = monotonic_ns()};
}

static void await_guests(Coordinator *coordinator)
{
    size_t count = 0;
    for (size_t i = 0; i < coordinator->guest_count; i++) {
        Guest *guest = &coordinator->guests[i];
        if (guest->rank == NO_RANK && seconds_since(guest->arrived_ns) >= STRANGER_SECONDS)
            dismiss(guest);
        if (guest->socket < 0)
            continue;
        coordinator->polls[count] = (struct pollfd){guest->socket, POLLIN, 0};
        coordinator->guests[count++] = *guest;
    }
    coordinator->guest_count = count;
    coordinator->polls[count] = (struct pollfd){coordinator->listener, POLLIN, 0};
    if (poll(coordinator->polls, count + 1, count ? TICK_MS : -1) <= 0)
        return;
    for (size_t i = 0; i < count; i++)
        if (coordinator->polls[i].revents)
            listen_to(coordinator, &coordinator->guests[i]);
    if (coordinator->polls[count].revents)
        accept_guest(coordinator);
}

static void check_deadline(Coordinator *coordinator)
{
    if (!coordinator->size || seconds_since(coordinator->started_ns) < join_timeout())
        return;
    for (int rank = 0; rank < coordinator->size; rank++)
        if (!coordinator->has_joined[rank])
            fail(coordinator, ncclRemoteError,
                 "rank %d has not called ncclCommInitRank within %u s (HEDDLE_NCCL_TIMEOUT)", rank,
                 join_timeout());
}

static void answer(Coordinator *coordinator)
{
    bool has_failed = coordinator->verdict.result != ncclSuccess;
    if (!has_failed && (!coordinator->size || coordinator->entries < coordinator->size))
        return;
    for (size_t i = 0; i < coordinator->guest_count; i++) {
        Guest *guest = &coordinator->guests[i];
        if (guest->rank == NO_RANK || guest->socket < 0)
            continue;
        socket_write(guest->socket, &coordinator->verdict, sizeof coordinator->verdict);
        if (has_failed) {
            dismiss(guest);
            coordinator->refused++;
        } else {
            socket_write(guest->socket, coordinator->records, coordinator->size * sizeof(Record));
        }
    }
    coordinator->entries = 0;
    coordinator->round += !has_failed;
}

static void *coordinate(void *argument)
{
    Coordinator *coordinator = argument;
    while (coordinator->round < RENDEZVOUS_ROUNDS &&
           (!coordinator->size || coordinator->refused < coordinator->size)) {
        await_guests(coordinator);
        check_deadline(coordinator);
        answer(coordinator);
    }
    /* A child of fork has the listener too, so closing it here would not be enough. */
    shutdown(coordinator->listener, SHUT_RDWR);
    close(coordinator->listener);
    for (size_t i = 0; i < coordinator->guest_count; i++)
        dismiss(&coordinator->guests[i]);
    free(coordinator);
    return NULL;
}

static int start(Coordinator *coordinator, JobId *id)
{
    struct sockaddr *address = (struct sockaddr *)&id->address;
    int fd = socket_open(false);
    if (fd < 0)
        return errno;
    coordinator->secret = id->secret;
    coordinator->listener = fd;
    bool is_listening = bind(fd, address, sizeof id->address) == 0 && listen(fd, SOMAXCONN) == 0 &&
                        getsockname(fd, address, &(socklen_t){sizeof id->address}) == 0;
    int error = is_listening ? thread_start("heddle-nccl-id", coordinate, coordinator) : errno;
    if (error)
        close(fd);
    return error;
}

ncclResult_t coordinator_start(JobId *id)
{
    /* It is large, but only the pages that a job's ranks need are ever touched. */
    Coordinator *coordinator = calloc(1, sizeof *coordinator);
    int error = coordinator ? start(coordinator, id) : ENOMEM;
    if (!error)
        return ncclSuccess; // NOLINT(clang-analyzer-unix.Malloc): its thread frees it
    free(coordinator);
    return FAIL(ncclSystemError, "cannot listen for the job's ranks: %s", strerror(error));
}
