/* An estimate of the machine code that NVIDIA's assembler makes of a kernel. It has an operation
 * for each PTX instruction of the kernel and of what that calls, in the order of the text. An
 * instruction that would vanish into another stays, and costs nothing. */
#pragma once

#include "gpu/access.h"
#include "gpu/card.h"
#include "ptx/blocks.h"

typedef VEC(uint32_t) GpuIndices;

typedef struct GpuCost {
    float
        uses[GPU_PIPE_COUNT]; /* instructions of a warp; for the tensor cores, multiply-adds / 32 */
    float latency;            /* in cycles, but for the time in memory */
    float temporaries;        /* registers that it needs besides its operands */
} GpuCost;

typedef struct GpuOp {
    const PtxInst *inst;
    uint32_t block;
    GpuIndices results, sources; /* registers */
    GpuAccess access;
    GpuCost cost;
    bool has_absorbed; /* an operation that feeds it, so it has no room for another */
} GpuOp;

typedef struct GpuRegister {
    uint32_t words; /* 0 for a predicate */
    uint32_t definitions, uses;
    uint32_t definer, user; /* the last operations to write and to read it */
    bool is_constant;       /* a parameter or a literal, which instructions read in place */
    bool is_uniform;        /* an integer that is the same in all of a block's threads */
    uint8_t zero_bits;      /* at its low end */
} GpuRegister;

typedef struct GpuBlock {
    uint32_t number;     /* in the module: see ptx/blocks.h */
    uint32_t first, end; /* operations */
    GpuIndices predecessors;
    bool is_predicated; /* it is scheduled with the block before it, as no branch remains there */
    uint32_t unrolling; /* of a loop that is this one block; else 1 */
} GpuBlock;

typedef struct GpuFunction {
    const PtxSymbol *symbol;
    uint32_t first, end; /* operations */
} GpuFunction;

typedef struct GpuListing {
    Arena *arena;
    const PtxModule *module;
    VEC(GpuFunction) functions; /* the kernel is the first */
    VEC(GpuBlock) blocks;
    VEC(GpuOp) ops;
    VEC(GpuRegister) registers;
} GpuListing;

/* NULL if the module has no such kernel. */
GpuListing *gpu_list_kernel(Arena *arena, const PtxModule *module, const PtxBlocks *blocks,
                            const char *name);

/* The function that an operation calls; NULL for an indirect call, or anything else. */
const PtxSymbol *gpu_callee(const PtxInst *inst);

static inline PtxOp gpu_op_kind(const GpuOp *op)
{
    return op->inst->opcode->is_for_gpus ? PTX_OP_advice : op->inst->opcode->op;
}

static inline bool gpu_op_is_free(const GpuOp *op)
{
    return op->cost.uses[GPU_ISSUE] == 0;
}

/* ---- The steps of gpu_list_kernel, in order ---- */

/* values.c: fills in what is known of each register's value. */
void gpu_analyse_values(GpuListing *listing);
/* costs.c: what each operation would cost by itself. */
void gpu_assign_costs(GpuListing *listing);
/* peepholes.c: joins operations, predicates short branches and unrolls loops. */
void gpu_optimise(GpuListing *listing);
