/* A system call does not fault on a protected page, but fails. This gives the C library's functions
 * for input and output another buffer, when theirs is in some range. Nothing of it outlasts exec.
 */
#pragma once

#include "base/util.h"

typedef struct IoTrap {
    uint64_t start, end;
    uint64_t (*substitute)(uint64_t buffer); /* which buffer the system should use instead */
    void (*moved)(uint64_t buffer, size_t bytes, bool was_filled);
} IoTrap;

/* Once, before the first io_trap_extend. */
void io_trap_set(const IoTrap *trap);
/* Applies the trap to the calls of the program, and of each library that it has loaded so far. */
void io_trap_extend(void);
