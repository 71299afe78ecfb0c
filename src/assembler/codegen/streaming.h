/* A store that passes the caches by saves reading each line before it is overwritten. That pays
 * when a launch writes more than the caches hold. Such stores keep no order, so they serve only
 * kernels whose threads never hear from each other. */
#pragma once

#include "assembler/codegen/access.h"

/* If this is true, the kernel's code must end with streaming_finish. */
bool streaming_suits_kernel(const Emitter *e);
void streaming_finish(const Emitter *e);
/* An I1 that says whether this vector access should stream; NULL if it never should. */
Ref streaming_condition(const Emitter *e, const Access *access);
void streaming_mark(const Emitter *e, Ref store);
