/* Finds the pointer that each address was derived from. PTX has only integers, so where the code
 * leaves it open which term of a sum is the pointer, the values decide at run time. */
#pragma once

#include "assembler/ir/ir.h"

typedef struct Provenance {
    Arena *arena;
    IrFunc *fn;
    bool *may_point; /* these three by IrInst.id */
    IrInst **roots;
    uint32_t *visited; /* by which search */
    uint32_t searches;
    IrInsts open_phis;
} Provenance;

Provenance provenance_begin(Arena *arena, IrFunc *fn);

/* The values that an address may be derived from: variables, parameters, and whatever else was
 * loaded or returned. Needs the function as provenance_begin saw it. */
IrInsts provenance_sources(Provenance *provenance, IrInst *address);

/* Adds the code that computes a root, or returns NULL if there can be none. */
IrInst *provenance_root(Provenance *provenance, IrInst *address);
