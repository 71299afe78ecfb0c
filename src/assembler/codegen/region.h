/* The code of a region, for one group. */
#pragma once

#include "assembler/codegen/value.h"

/* Needed once for each kernel, before any region. */
void prepare_regions(Emitter *e);
/* `lanes` has a bit for each. */
void emit_region(Emitter *e, const IrBlock *head, Ref lanes);

/* `taken` matters to a target that all lanes reach if any does, so it may be true too soon. */
void send_lanes(Emitter *e, const IrBlock *target, const Value *lanes, Ref taken);
/* Where the emitter keeps whether any lane is on its way to a block. */
Ref arrival_flag(Emitter *e, const IrBlock *block);
/* Lockstep: whether a region's lanes are kept in the frame, since it may be given only some. */
bool has_pending_mask(const Emitter *e, const IrBlock *head);
Ref pending_mask(const Emitter *e, const IrBlock *head);

/* Whether a block may run with no lane in it, to save a branch that is hard to predict. */
bool runs_harmlessly_when_empty(const Emitter *e, const IrBlock *block);
/* The instructions that a copy for a full mask of the blocks from `root` up to `end` would cost; 0
 * if it is not worth it. */
uint32_t cost_of_full_version(const Emitter *e, const IrBlock *root, uint32_t end);
