/* Which functions a kernel can reach, and whether each is to be inlined. */
#pragma once

#include "assembler/ir/ir.h"

typedef struct CallNode {
    const IrFunc *fn;
    VEC(struct CallNode *) callees; /* one entry for each call, or possible target of one */
    uint32_t callers;
    uint32_t component; /* functions that can call each other have the same; callees' are lower */
    uint64_t size;      /* instructions, with those of the functions that it inlines */
    bool is_recursive;
    bool is_outlined; /* has one copy in the kernel, not one for each call */

    uint32_t visit, lowest_visit;
    bool is_open;
} CallNode;

typedef struct CallGraph {
    Arena *arena;
    CallNode *nodes;               /* by IrFunc.index; `fn` is NULL where the kernel cannot go */
    VEC(const IrFunc *) addressed; /* device functions whose address is taken */
    VEC(CallNode *) open;
    uint32_t visits, components;
} CallGraph;

CallGraph callgraph_build(Arena *arena, const IrFunc *kernel);
/* Whether an indirect call could mean this function. */
bool callgraph_signature_fits(const IrInst *call, const IrFunc *target);
