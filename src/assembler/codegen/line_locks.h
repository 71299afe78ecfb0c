/* The code that takes and releases the locks of kernel_rt/line_locks.h. */
#pragma once

#include "assembler/codegen/instructions.h"

/* The I64 numbers of the locks, which may be the same; NULL in a kernel that takes none. */
typedef struct HeldLines {
    Ref low, high;
} HeldLines;

/* For `bytes` from a real address: an aligned word, or at most CUBIN_LOCKED_BYTES. */
HeldLines lock_word(const Emitter *e, Ref pointer);
HeldLines lock_lines(const Emitter *e, Ref pointer, uint32_t bytes);
void unlock_lines(const Emitter *e, HeldLines held);
/* An I1: whether plain moves are atomic under the locks that are held. */
Ref has_no_outsiders(const Emitter *e);
