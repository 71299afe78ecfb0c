/* A system call does not fault on a protected page, but fails. This diverts the C library's read,
 * write, pread, pwrite, recv and send to a function of ours, when their buffer is in some range. */
#pragma once

#include "base/util.h"

typedef struct IoTrap {
    uint64_t start, end; /* multiples of 4 GiB */
    /* Both run in a signal handler. The first says which buffer the system should use instead. */
    uint64_t (*substitute)(uint64_t buffer);
    void (*moved)(uint64_t buffer, size_t bytes, bool was_filled, void *machine);
} IoTrap;

/* Once, and for good. Programs that this process starts can then gain no privileges. False if the
 * system cannot do it, or the program has its own use for SIGSYS. */
bool io_trap_install(const IoTrap *trap);
