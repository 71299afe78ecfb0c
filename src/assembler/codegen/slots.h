/* Slots: variables that LLVM keeps in registers, places in the group's frame, and columns. */
#pragma once

#include "assembler/codegen/value.h"

Value read_slot(Emitter *e, const VirSlot *slot);
/* Given a mask, idle lanes keep what they had. */
void write_slot(Emitter *e, const VirSlot *slot, const Value *value, const Value *mask);

void emit_get(Emitter *e, const VirInst *inst);
void emit_set(Emitter *e, const VirInst *inst);
void emit_address(Emitter *e, const VirInst *inst);
void emit_forget(Emitter *e, const VirInst *inst);
void emit_lane_get(Emitter *e, const VirInst *inst);
void emit_lane_set(Emitter *e, const VirInst *inst);
