/* Finds where threads can skip a barrier or a warp operation and go on working. Threads that skip
 * one only to exit are not waited for, and are no fault. */
#pragma once

#include "assembler/ir/ir.h"

/* All by IrBlock.id. The synchronisation points of one block share a number; only the first 64 get
 * one. */
typedef struct Bypasses {
    uint8_t *numbers;  /* as HookSyncPoint.number */
    uint64_t *skipped; /* those that threads here have passed or skipped, for good */
    IrInst **writes;   /* the block's first write, if any are skipped */
} Bypasses;

bool bypasses_can_skip(const IrInst *inst);
Bypasses bypasses_find(Arena *arena, const IrFunc *fn);
