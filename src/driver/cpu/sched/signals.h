/* What a thread needs in order to run kernels: its faults caught. */
#pragma once

#include <pthread.h>
#include <setjmp.h>

#include "base/os/library.h"
#include "base/sync.h"

/* Where a fault in a kernel goes. */
typedef struct Catcher {
    sigjmp_buf escape;
    bool has_address; /* the system does not give one that lies outside its address space */
    uint64_t real_address;
    int signal; /* 0 if it was no signal that made the jump */
    bool was_interrupted;

    /* Set before signals_enter. */
    _Atomic(const void *) group; /* what signals_interrupt knows it by */
    uintptr_t code;              /* any address in the code that will run */

    /* Kept by signals.c. */
    _Atomic uint32_t state;
    pthread_t thread;
    LoadedSegment interruptible;
    struct Catcher *previous, *next;
} Catcher;

/* Once, before the rest. The handler calls `explain` for a fault in host code, before passing it
 * on. */
void signals_start(void (*explain)(const void *address));
/* Puts our handlers in front, again if the program has since installed its own. Any signal that is
 * not a kernel's goes on to the handler that they displaced. */
void signals_install(void);

/* Around the life of a catcher, which starts zeroed. */
void signals_add_catcher(Catcher *catcher);
void signals_remove_catcher(Catcher *catcher);

/* Between these, a fault on this thread jumps to the catcher. After a jump, leave too. */
void signals_enter(Catcher *catcher);
void signals_leave(Catcher *catcher);

/* Makes each thread that has entered a catcher of that group jump to it, and returns when none is
 * left. A thread is only stopped within the kernel's own code, where it holds no lock. */
void signals_interrupt(const void *group);

/* Whether the calling thread, one of the program's, has stack to spare and its faults unblocked. */
bool signals_can_host(void);
