/* The code by which lanes leave lockstep for a kernel's fallback. */
#pragma once

#include "assembler/codegen/instructions.h"

/* An I1. */
Ref has_left_lockstep(const Emitter *e);
void note_leavers_before_region(const Emitter *e);

void emit_has_left(Emitter *e, const VirInst *inst);
void emit_hand_over(Emitter *e, const VirInst *inst);
void emit_pause(Emitter *e, const VirInst *inst);
