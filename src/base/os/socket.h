/* TCP sockets that are closed on exec. On failure each call gives -1, and errno says why. */
#pragma once

#include <sys/socket.h>

#include "base/util.h"

/* For IPv4. */
static inline int socket_open(bool is_blocking)
{
    return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | (is_blocking ? 0 : SOCK_NONBLOCK), 0);
}

static inline int socket_accept(int listener)
{
    return accept4(listener, NULL, NULL, SOCK_CLOEXEC);
}

/* Raises no SIGPIPE if the other end has gone. */
static inline ssize_t socket_send(int socket, const void *bytes, size_t size)
{
    return send(socket, bytes, size, MSG_NOSIGNAL);
}
