/* The state of the code that a signal interrupted. `machine` is a handler's third argument. */
#pragma once

#include <signal.h>

#include "base/util.h"

/* Whether the processor raised the signal, rather than a thread or a process sending it. */
bool signal_is_fault(const siginfo_t *info);
/* Whether a fault's si_addr is the address that was accessed. */
bool signal_has_address(const siginfo_t *info);

uintptr_t signal_context_pc(const void *machine);
/* For a memory fault. False also where the processor does not say. */
bool signal_context_was_write(const void *machine);
bool signal_context_blocks(const void *machine, int signal);
/* Gives the thread that code's signal mask, for a handler that will leave by a jump. */
void signal_context_restore_mask(const void *machine);
/* While stepping, that code raises SIGTRAP after each instruction. False if the processor cannot.
 */
bool signal_context_set_stepping(void *machine, bool steps);
/* Whether the instruction that it is about to run updates memory atomically. */
bool signal_context_is_atomic(const void *machine);
