/* The code for control flow within a region. */
#pragma once

#include "assembler/codegen/instructions.h"

/* Where the code keeps whether lanes wait for a block; for a masked one, whether all do. */
Ref arrival_flag(Emitter *e, const VirBlock *block);

void emit_send(Emitter *e, const VirInst *inst);
void emit_enter(Emitter *e, const VirInst *inst);
void emit_loop(Emitter *e, const VirInst *inst);
void emit_arrived(Emitter *e, const VirInst *inst);
void emit_clear(Emitter *e, const VirInst *inst);
void emit_fork(Emitter *e, const VirInst *inst);
void emit_if(Emitter *e, const VirInst *inst);
void emit_for_lanes(Emitter *e, const VirInst *inst);
void emit_label(Emitter *e, const VirInst *inst);
void emit_goto(Emitter *e, const VirInst *inst);
