/* Makes instructions of the vector IR at a cursor, and folds constants on the way. */
#pragma once

#include "assembler/vector_ir/vir.h"

typedef struct VirBuilder {
    VirKernel *kernel;
    VirBody *body;
    VirInst *before; /* NULL: at the end of the body */
    uint32_t site;   /* given to each new instruction */
} VirBuilder;

static inline VirBuilder vir_before(VirKernel *kernel, VirInst *inst)
{
    return (VirBuilder){kernel, inst->body, inst, inst->site};
}

/* At the end of one of the instruction's bodies. */
static inline VirBuilder vir_within(VirKernel *kernel, VirInst *inst, unsigned body)
{
    return (VirBuilder){kernel, &inst->bodies[body], NULL, inst->site};
}

/* Inserts `inst` as it is, and returns it. */
VirInst *vir_place(const VirBuilder *b, VirInst *inst);
/* Inserts `inst`; or, if that need not be done, returns a value that equals it. */
VirInst *vir_fold(const VirBuilder *b, VirInst *inst);
/* The general form, which folds nothing; the rest are shorthand. */
VirInst *vir_emit(const VirBuilder *b, VirOp op, IrType type, Shape shape, uint32_t arg_count,
                  VirInst *const *args);
/* An operation that gives no value, with one operand or, given NULL, none. */
VirInst *vir_statement(const VirBuilder *b, VirOp op, VirInst *arg);

VirInst *vir_const(VirKernel *kernel, IrType type, uint64_t value);
VirInst *vir_bool(VirKernel *kernel, bool value);
/* A constant mask, from VIR_MASK_WORDS words. It has the longest segments that are true of it. */
VirInst *vir_lanes(VirKernel *kernel, const uint64_t *words);

/* The result is flat where both operands are, and otherwise varying. Comparisons too. */
VirInst *vir_binary(const VirBuilder *b, IrOp op, VirInst *x, VirInst *y);
VirInst *vir_binary_imm(const VirBuilder *b, IrOp op, VirInst *x, uint64_t y);
VirInst *vir_select(const VirBuilder *b, VirInst *condition, VirInst *if_true, VirInst *if_false);
VirInst *vir_resize(const VirBuilder *b, VirInst *x, IrType type, bool is_signed);
VirInst *vir_special(const VirBuilder *b, IrSpecial which);

VirInst *vir_not(const VirBuilder *b, VirInst *x);
VirInst *vir_and(const VirBuilder *b, VirInst *x, VirInst *y);
VirInst *vir_or(const VirBuilder *b, VirInst *x, VirInst *y);
/* The lanes of `mask` that take a branch's first way, for a `side` of 0, or its second. */
VirInst *vir_side(const VirBuilder *b, VirInst *mask, VirInst *condition, unsigned side);
/* These three give a uniform I1. */
VirInst *vir_any(const VirBuilder *b, VirInst *mask);
VirInst *vir_all(const VirBuilder *b, VirInst *mask);
VirInst *vir_wraps(const VirBuilder *b, VirInst *x);

/* The first lane of each segment of this length, continued by `stride`. */
VirInst *vir_restride(const VirBuilder *b, VirInst *x, uint32_t segment, int64_t stride);
/* The first, or the last, lane of each of the value's own segments, as a flat value. */
VirInst *vir_firsts(const VirBuilder *b, VirInst *x);
VirInst *vir_lasts(const VirBuilder *b, VirInst *x);

VirInst *vir_get(const VirBuilder *b, VirSlot *slot);
/* `mask` matters only to a masked slot. */
void vir_set(const VirBuilder *b, VirSlot *slot, VirInst *value, VirInst *mask);
VirInst *vir_result(const VirBuilder *b, VirInst *of, uint32_t number, IrType type);

/* Computes the vectors of a value again, so that only this path pays for them. */
VirInst *vir_rematerialise(const VirBuilder *b, VirInst *value);
/* Turns an access into a guard, and gives the copies of it that are in the guard's two bodies. */
void vir_guard_access(VirKernel *kernel, VirInst *access, VirInst *condition, VirInst **copies);
/* The access in one body of such a guard. */
VirInst *vir_guarded_access(const VirInst *guard, unsigned body);
