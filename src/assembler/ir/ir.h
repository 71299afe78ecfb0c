/* The assembler's intermediate representation: the program of one thread.
 *
 * A value may be used wherever its definition dominates. The translator keeps PTX's registers in
 * variables; a function with no variables is in SSA form. docs/ir.md describes the text form. */
#pragma once

#include "assembler/ir/ops.h"
#include "base/diag.h"
#include "base/map.h"
#include "base/vec.h"
#include "format/cubin/counters.h"
#include "format/cubin/services.h"

typedef enum IrType { IR_VOID, IR_I1, IR_I8, IR_I16, IR_I32, IR_I64 } IrType;

enum { IR_MAX_ELEMENTS = 8, IR_MOST_PURE_ARGS = 3, IR_MOST_PARAM_BYTES = 32 << 10 };

typedef struct IrAccess {
    uint8_t space;   /* an IrSpace */
    uint8_t element; /* an IrType */
    uint8_t count;   /* of elements: 1, 2, 4 or 8 */
    uint8_t order;   /* an IrOrder */
    uint8_t scope;   /* an IrScope; it matters only for an order above VOLATILE */
    uint8_t atomic;  /* an IrAtomic */
    bool is_hidden;  /* our own, not the program's: hooks pass it by */
} IrAccess;

typedef struct IrInst IrInst;
typedef struct IrBlock IrBlock;
typedef struct IrLoop IrLoop;
typedef struct IrModule IrModule;
typedef VEC(IrInst *) IrInsts;
typedef VEC(IrBlock *) IrBlocks;

struct IrInst {
    IrOp op;
    IrType type;
    uint32_t id;   /* below IrFunc.inst_count: passes keep their facts in arrays */
    uint32_t site; /* index into IrModule.sites */
    uint32_t arg_count;
    IrAccess access;
    uint16_t service; /* a CubinServiceId */
    uint64_t imm;
    IrInst **args;
    IrBlock *block;
    IrInst *prev, *next;
    IrInst *replacement; /* see ir_replace */
    const char *name;    /* from a text that was written by hand; or NULL */
};

struct IrBlock {
    uint32_t id; /* its index in IrFunc.blocks */
    uint32_t succ_count;
    IrBlock *succs[2];
    IrBlocks preds;
    IrInst *first, *last;
    const char *name; /* from a text that was written by hand; or NULL */

    /* For the warp scheduler. */
    bool
        forces_divergence; /* a loop's header: treat its exits as divergent, even if they are not */
    bool runs_by_lane; /* a loop's header: the loop is scalar code, for one lane after another */
    bool starts_region;
    CubinWait wait; /* before it may be entered */
    uint32_t rank;  /* lanes in a block of lower rank run first */

    /* ANALYSIS_CFG. */
    IrBlock *dominator;
    IrBlock *parent;      /* the dominator; or if that is in a loop and this is not, its header */
    uint32_t subtree_end; /* one past the last block that descends from this by `parent` */
    uint32_t dom_enter, dom_leave;
    IrLoop *loop; /* the innermost, or NULL */
};

/* A natural loop. Its blocks are those from the header's id to `last`. */
struct IrLoop {
    IrBlock *header;
    IrLoop *parent;
    uint32_t last, depth;
    uint32_t id; /* its index in IrFunc.loops */
};

/* A kernel's parameter, or a function's object in local memory. */
typedef struct IrObject {
    const char *name;
    uint32_t size, alignment;
    uint32_t offset;    /* the translator places parameters; locals are placed later */
    uint32_t call_site; /* see ir_keeps_calls: of the call whose local it is, or 0 */
} IrObject;

/* Something that a function uses, and the CPU does not have. */
typedef struct IrLack {
    const char *what; /* as it stands in a sentence */
    uint32_t site;
} IrLack;

/* What can be computed of a function and kept until a pass changes it. Each rests on the CFG. */
typedef enum IrAnalysis {
    ANALYSIS_NONE = 0,
    ANALYSIS_CFG = 1,    /* the order of blocks, dominators and loops: see cfg.h */
    ANALYSIS_SHAPES = 2, /* these belong to the vectoriser: see vect_require */
    ANALYSIS_LIKELY_SHAPES = 4,
    ANALYSIS_SPILL_SLOTS = 8,
    ANALYSIS_ADDRESSES = 16,
    ANALYSIS_ALL = 31,
} IrAnalysis;

typedef struct IrFunc {
    IrModule *module;
    const char *name;
    uint32_t index; /* in IrModule.funcs */
    uint32_t site;
    bool is_kernel;
    bool uses_stack;
    bool has_subroutines; /* copies of functions, which return to several places by jumps */

    VEC(IrObject) params; /* a kernel's */
    uint32_t param_bytes;
    uint32_t max_threads;             /* .maxntid, multiplied out; 0 for none */
    CubinDim required_block;          /* .reqntid; zeros for none */
    CubinDim required_cluster;        /* .reqnctapercluster; likewise */
    bool needs_clusters;              /* .explicitcluster */
    uint32_t max_cluster_blocks;      /* .maxclusterrank; 0 for none */
    bool grid_counts_clusters;        /* .blocksareclusters */
    uint32_t arg_words, result_words; /* a device function's */

    VEC(IrLack) lacks; /* from the translator, until pipeline/refusal.h has acted on them */
    VEC(IrObject) locals;
    VEC(IrType) vars;
    IrBlocks blocks; /* the first is the entry, which nothing may branch to; none if undefined */
    uint32_t inst_count;

    unsigned valid_analyses; /* IrAnalysis bits */
    VEC(IrLoop *) loops;     /* ANALYSIS_CFG, as is the next */
    bool is_irreducible;     /* a cycle has several entries, or there are subroutines */

    VEC(CubinTerm) terms; /* of a kernel that the profiler has instrumented */
    uint32_t counter_bytes;
} IrFunc;

/* The 8 bytes at `offset` of an image receive an address, plus what they hold. */
typedef struct IrRelocation {
    uint64_t offset;
    uint32_t target; /* index into IrModule.variables, or into IrModule.funcs */
    bool is_function;
} IrRelocation;

typedef struct IrVariable {
    const char *name;
    IrSpace space; /* GLOBAL, CONST or SHARED; one declared inside a function is here too */
    uint64_t size;
    uint32_t alignment;
    bool is_dynamic; /* .extern .shared */
    bool is_managed;
    const uint8_t *image; /* image_size bytes; the rest are zero */
    uint64_t image_size;
    VEC(IrRelocation) relocations;
} IrVariable;

/* What a module is being compiled for. A zero leaves that choice open. */
typedef struct IrOptions {
    CubinCpu cpu;
    CubinHooks hooks;
    CubinDim block;
    bool debug, unordered;
} IrOptions;

struct IrModule {
    Arena *arena;
    uint32_t target_sm;
    IrOptions options;
    VEC(IrFunc *) funcs;
    VEC(IrVariable) variables;
    VEC(CubinSite) sites;    /* ir_new_module adds site 0, the unknown one */
    VEC(const char *) files; /* and file 0, the PTX text's own name */
    Map callees;             /* by the site of an inlined call: see ir_keeps_calls */
};

#define IR_FOR_EACH_BLOCK(block, fn)                               \
    for (IrBlock *block = NULL, **block##_at = (fn)->blocks.items, \
                 **block##_end = block##_at + (fn)->blocks.count;  \
         block##_at < block##_end && (block = *block##_at); block##_at++)

/* The body may remove `inst`; what it inserts straight after `inst` is not visited. */
#define IR_FOR_EACH_INST(inst, of_block)                        \
    for (IrInst *inst = (of_block)->first, *inst##_next = NULL; \
         inst && ((inst##_next = inst->next), 1); inst = inst##_next)

#define IR_FOR_EACH_PHI(phi, of_block)                        \
    for (IrInst *phi = (of_block)->first, *phi##_next = NULL; \
         phi && phi->op == IR_PHI && ((phi##_next = phi->next), 1); phi = phi##_next)

IrModule *ir_new_module(Arena *arena, const char *ptx_name);
/* Appends it to the module. */
IrFunc *ir_new_func(IrModule *module, const char *name, bool is_kernel);
IrBlock *ir_new_block(IrFunc *fn);
uint32_t ir_new_var(IrFunc *fn, IrType type);
/* In no block yet, with room for its operands. */
IrInst *ir_new_inst(IrFunc *fn, IrOp op, IrType type, uint32_t arg_count);
IrInst *ir_clone_inst(IrFunc *fn, const IrInst *inst);

/* Before `before`, or at the end if that is NULL. */
void ir_insert(IrBlock *block, IrInst *before, IrInst *inst);
void ir_remove(IrInst *inst);
/* Removes `inst`. Its users see `value` after ir_update_args, or ir_apply_replacements. */
void ir_replace(IrInst *inst, IrInst *value);
void ir_update_args(IrInst *inst);
void ir_apply_replacements(IrFunc *fn);
IrInst *ir_first_non_phi(const IrBlock *block);

/* Making a block or an edge invalidates every analysis by itself. */
static inline void ir_invalidate(IrFunc *fn, unsigned analyses)
{
    fn->valid_analyses &= analyses & ANALYSIS_CFG ? ANALYSIS_NONE : ~analyses;
}

/* How a pass returns. If it changed anything, only the analyses in `kept` stay valid. */
static inline bool ir_pass_done(IrFunc *fn, bool changed, unsigned kept)
{
    if (changed)
        ir_invalidate(fn, ANALYSIS_ALL & ~kept);
    return changed;
}

/* The type that the signature gives the result; false if each instruction has its own. */
bool ir_fixed_type(const IrInst *inst, IrType *type);
bool ir_accepts_operand_count(IrOp op, uint32_t count);
/* The type that an operand must have; VOID if any will do. It may look at the first operand. */
IrType ir_operand_type(const IrInst *inst, uint32_t index);

/* The FX_ bits of this instruction: finer than its operation's. */
unsigned ir_effects(const IrInst *inst);
/* Whether it may be computed anywhere, any number of times. */
bool ir_is_pure(const IrInst *inst);
bool ir_is_access(const IrInst *inst);
bool ir_has_calls(const IrFunc *fn);
SrcLoc ir_location(const IrModule *module, uint32_t site);
/* What FUNCTION gives. */
uint64_t ir_function_address(uint32_t index);

/* A debugger and the checker need each inlined call to have sites of its own. */
static inline bool ir_keeps_calls(const IrModule *module)
{
    return module->options.debug || module->options.hooks == CUBIN_HOOKS_CHECK;
}

static inline unsigned ir_type_bits(IrType type)
{
    return type <= IR_I1 ? (unsigned)type : 2U << type;
}

static inline unsigned ir_type_bytes(IrType type)
{
    return (ir_type_bits(type) + 7) / 8;
}

static inline IrType ir_type_of_bits(unsigned bits)
{
    return bits <= 1 ? (IrType)bits : (IrType)(trailing_zeros(bits) - 1);
}

static inline unsigned ir_access_bytes(IrAccess access)
{
    return ir_type_bytes((IrType)access.element) * access.count;
}

static inline bool ir_is_comparison(IrOp op)
{
    return op == IR_EQ || op == IR_NE || op == IR_ULT || op == IR_ULE || op == IR_SLT ||
           op == IR_SLE;
}

static inline bool ir_is_const(const IrInst *inst, uint64_t value)
{
    return inst->op == IR_CONST && inst->imm == (value & low_bits(ir_type_bits(inst->type)));
}
