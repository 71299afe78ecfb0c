/* Computes each value's shadow beside it, as in Stepanov and Serebryany, "MemorySanitizer", but by
 * bytes, and with the origin in the shadow itself. */
#pragma once

#include "assembler/ir/builder.h"

typedef struct Definedness {
    IrFunc *fn;
    /* By IrInst.id. A shadow is an I64 for an I64 and otherwise an I32; NULL if always defined. */
    IrInst **shadows;
    bool *is_computed; /* its shadow has yet to be marked so */
} Definedness;

static inline IrType shadow_type(IrType type)
{
    return type == IR_I64 ? IR_I64 : IR_I32;
}

/* Gives every phi that can need one a shadow, whose operands definedness_end fills in. */
Definedness definedness_begin(Arena *arena, IrFunc *fn, bool (*brings_shadow)(const IrInst *));
/* For an instruction that only combines its operands, after theirs. */
void definedness_follow(Definedness *definedness, IrInst *inst);
/* Needs the function's own phis. */
void definedness_end(Definedness *definedness, const IrInsts *phis);

/* The shadow to copy along with a value; a zero if it has none. */
IrInst *definedness_shadow(const Definedness *definedness, IrBuilder *b, const IrInst *value);
