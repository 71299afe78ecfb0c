/* What the parts of vir_linearize share. */
#pragma once

#include "assembler/vector_ir/builder.h"

typedef struct Recomputed {
    VirInst *value;
    uint32_t scope;
} Recomputed;

typedef struct Lowering {
    const VectKernel *plan;
    VirKernel *kernel;
    VirBuilder b;
    const IrBlock *block; /* that is being lowered */
    VirInst *mask;        /* of the lanes in it */

    VirInst **values;       /* by IrInst.id */
    Recomputed *recomputed; /* by IrInst.id; valid within the present scope */
    uint32_t scope;
    VirSlot **slots;           /* by SpillSlot.id */
    const bool *follows_write; /* by IrInst.id; NULL until it is needed */
    uint32_t *furthest; /* by IrBlock.id: the highest id that an edge from its subtree goes to */
} Lowering;

/* ---- lower_values.c ---- */

/* Moves the builder to the end of a body. */
void lower_into(Lowering *l, VirBody *body);
/* One of the spill slots of `value`. */
VirSlot *lower_slot(Lowering *l, const IrInst *value, const SpillSlot *slot);
/* A value as the present block sees it. */
VirInst *lower_operand(Lowering *l, const IrInst *value);
/* Makes `value` the result of `inst`, and puts it in the slots that later uses read. */
void lower_define(Lowering *l, const IrInst *inst, VirInst *value);
/* The same operation, in no body yet, and with its operands to be filled in. */
VirInst *lower_operation(Lowering *l, const IrInst *inst, Shape shape);
/* Gives an access what the analyses know of its address. */
void lower_address_facts(Lowering *l, const IrInst *inst, VirInst *access);
/* Anything but a phi or a terminator. */
void lower_instruction(Lowering *l, const IrInst *inst);

/* ---- lower_lanes.c ---- */

/* Runs a loop for each lane of the mask in turn, and sends each on by the edge that it left by. */
void lower_lane_by_lane(Lowering *l, const IrLoop *loop);

/* ---- linearize.c ---- */

/* `taken` matters to a target that all lanes reach if any does, so it may be true too soon. */
void lower_send(Lowering *l, const IrBlock *target, VirInst *lanes, VirInst *taken);
