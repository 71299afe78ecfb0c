/* Blocks read memory in short bursts, often from many rows, and a CPU's own prefetcher loses track.
 * But later blocks, and later turns of a loop, mostly make the same accesses a fixed step further
 * on, so each access asks for theirs. A wrong estimate costs only time. */
#pragma once

#include "assembler/codegen/instructions.h"

/* An I64: how far beyond this access a later one will be. NULL if none is worth asking for. */
Ref prefetch_distance(const Emitter *e, const IrInst *access);
/* Does nothing for a NULL distance. */
void prefetch_beyond(const Emitter *e, Ref pointer, Ref distance);
