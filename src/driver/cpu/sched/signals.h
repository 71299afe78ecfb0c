/* What a thread needs in order to run kernels: its faults caught. */
#pragma once

#include <setjmp.h>

#include "base/os/processor.h"

/* Where a fault in a kernel goes. */
typedef struct Catcher {
    sigjmp_buf escape;
    bool has_address; /* the system does not give one that lies outside its address space */
    uint64_t real_address;
    int signal;
} Catcher;

/* Puts our handlers in front, again if the program has since installed its own. Any signal that is
 * not a kernel's goes on to the handler that they displaced. */
void signals_install(void);

/* While one is set, a fault on this thread jumps to it. */
void signals_set_catcher(Catcher *catcher);

/* Whether the calling thread, one of the program's, has stack to spare and its faults unblocked. */
bool signals_can_host(void);
