/* The vector IR: the program of a whole group of threads, between the vectoriser and LLVM.
 *
 * Each value has a shape, and each operation with an effect has a mask. Control flow is structured:
 * an instruction may hold bodies, and a value can be used after its definition, in the same body or
 * in those nested there. So a pass can copy a body, or put an instruction under a guard, without
 * repairing phis. Values that go further pass through slots. */
#pragma once

#include "assembler/vector_ir/ops.h"
#include "assembler/vectorize/plan.h"

enum {
    VIR_MOST_LANES = 256,
    VIR_MASK_WORDS = VIR_MOST_LANES / 64,
    VIR_MOST_PARTS = 16, /* the segments, or the native vectors, of a value */
    VIR_MOST_RESULTS = 256,
    VIR_LARGEST_SHIFT = 3,
    VIR_PACK_BYTES = 16, /* the most that one locked instruction changes */
    VIR_COPY_BUDGET = 1500,
};

typedef struct VirInst VirInst;
typedef VEC(VirInst *) VirInsts;

typedef struct VirBody {
    VirInst *first, *last;
    VirInst *owner; /* NULL for the kernel's */
} VirBody;

typedef enum VirHome {
    VIR_IN_REGISTERS,
    VIR_IN_FRAME,  /* the group's */
    VIR_IN_COLUMN, /* an array on the stack, which FOR_LANES can index */
    VIR_IN_TILES,  /* memory on the stack, which holds tiles while one group works on them */
} VirHome;

typedef struct VirSlot {
    uint32_t id; /* its index in VirKernel.slots */
    IrType type;
    Shape shape;
    Shape likely; /* of a varying one: what it would be if lanes never diverged */
    VirHome home;
    bool is_masked;  /* it is set under masks, so idle lanes must hold something */
    uint32_t offset; /* in the frame, or in the tiles' memory */
} VirSlot;

/* How lanes wait for a block. The last three kinds begin regions, and are their schedules. */
typedef enum VirBlockKind {
    VIR_BLOCK_UNIFORM,     /* a flag: if any lane comes, all that ran the code around it do */
    VIR_BLOCK_MASKED,      /* a mask, in registers */
    VIR_BLOCK_LABEL,       /* they do not wait: it is a place in FOR_LANES */
    VIR_REGION_WHOLE,      /* a flag: if any thread comes, all of the coarse block do */
    VIR_REGION_PENDING,    /* a mask in each group's frame */
    VIR_REGION_INDEPENDENT /* with kernel_rt's scheduler */
} VirBlockKind;

typedef struct VirBlock {
    uint32_t id; /* its index in VirKernel.blocks */
    const char *name;
    VirBlockKind kind;
    bool is_entry;      /* of the kernel */
    bool is_side;       /* only one fork sends lanes to it, in the body that enters it */
    bool may_run_empty; /* where it sends lanes, it does no harm to send none */
    bool is_speculated; /* it does run, whether or not any lane has come */
    bool is_rare;       /* lanes seldom come */
    uint32_t number;    /* a region's index in VirKernel.regions */
    uint32_t offset;    /* of a pending mask in the frame */
    CubinWait wait;     /* an independent region's */
    uint32_t wait_site;
} VirBlock;

#define AS_FIELD(field, text) VirInst *field;
struct VirInst {
    VirOp op;
    IrType type;
    Shape shape;      /* only its segment, stride and jump */
    uint32_t id;      /* below VirKernel.inst_count */
    const char *name; /* for the text; or NULL */
    uint32_t site;
    uint32_t origin; /* the id of the instruction that it is a copy of; or its own */
    uint32_t flags;  /* VIR_FLAGS */

    uint64_t imm;
    IrAccess access;
    VirForm form;
    uint16_t service;
    uint32_t shift;  /* see the role `base` */
    uint32_t period; /* of a load: lanes this far apart have one address; or 0 */
    uint32_t count;  /* of a service's results, or of groups */
    VirSlot *slot;
    VirBlock *blocks[2];   /* a fork has two, with NULL for the thread's end */
    const uint64_t *lanes; /* of LANES: VIR_MASK_WORDS */

    uint32_t arg_count;
    VirInst **args;
    union {
        struct {
            VIR_ROLES(AS_FIELD)
        };
        VirInst *roles[VIR_ROLE_COUNT];
    };
    VirBody *bodies; /* as many as the operation has */

    VirBody *body; /* that holds it; NULL for a constant, which belongs nowhere */
    VirInst *prev, *next;

    /* See VirCopier. */
    VirInst *copy;
    uint32_t copy_stamp;
};
#undef AS_FIELD

struct VirKernel {
    Arena *arena;
    VectKernel *plan; /* its options, geometry and memory */
    const Geometry *geometry;
    uint32_t native_lanes; /* of the vectors that a varying value is split into */

    VirBody body; /* its regions */
    VEC(VirBlock *) blocks, regions;
    VEC(VirSlot *) slots;
    uint32_t inst_count, copy_count;

    uint32_t frame_bytes;                /* for each group */
    uint32_t tile_bytes;                 /* see VIR_IN_TILES */
    uint32_t memo_bytes, memo_tag_bytes; /* the tags come first, and begin as zeros */
    uint32_t exchange;                   /* independent: where the frame holds published values */

    /* What was true of the thread IR. */
    uint32_t traits; /* CUBIN_KERNEL_ flags */
    bool has_loops;
    uint32_t size; /* in instructions */

    uint32_t copy_budget; /* the instructions that versioning may still add */
};

VirKernel *vir_new_kernel(VectKernel *plan);
/* What `native_lanes` must be. */
uint32_t vir_native_lanes(const VectKernel *plan);
VirBlock *vir_new_block(VirKernel *kernel, VirBlockKind kind, const char *name);
/* Gives the block the next number. */
void vir_add_region(VirKernel *kernel, VirBlock *head);
VirSlot *vir_new_slot(VirKernel *kernel, IrType type, Shape shape, VirHome home);
/* In no body yet, with room for its operands, and with empty bodies. */
VirInst *vir_new_inst(VirKernel *kernel, VirOp op, IrType type, Shape shape, uint32_t arg_count);
/* These two convert an operation that both IRs have. The first leaves its operands to be filled in,
 * and the second leaves them out. */
VirInst *vir_from_thread_operation(VirKernel *kernel, const IrInst *inst, Shape shape);
IrInst vir_thread_operation(const VirInst *inst);
/* With the same operands, and empty bodies. */
VirInst *vir_clone_inst(VirKernel *kernel, const VirInst *inst);
/* Makes `inst` a new instruction of the same type and shape, keeping its place and its users. */
void vir_reset_inst(VirKernel *kernel, VirInst *inst, VirOp op, uint32_t arg_count);

/* Before `before`, or at the end if that is NULL. */
void vir_insert(VirBody *body, VirInst *before, VirInst *inst);
void vir_remove(VirInst *inst);
/* Empties `from`. */
void vir_move_all(VirBody *from, VirBody *to, VirInst *before);

/* The next in the order of the text, within `root`; or NULL. */
VirInst *vir_next(const VirInst *inst, const VirBody *root);
/* The same, but passing over the instruction's own bodies. */
VirInst *vir_skip(const VirInst *inst, const VirBody *root);

/* Everything in a body and those nested in it. The loop may not remove `inst`. */
#define VIR_FOR_EACH(inst, root) \
    for (VirInst *inst = (root)->first; inst; inst = vir_next(inst, root))

/* A list that stays as it is while a pass edits the kernel. */
VirInsts vir_find_all(const VirKernel *kernel, bool (*is_wanted)(const VirInst *));

/* Roles, of which any may be NULL, come before the other operands. */
static inline uint32_t vir_operand_count(const VirInst *inst)
{
    return VIR_ROLE_COUNT + inst->arg_count;
}

static inline VirInst **vir_operand(VirInst *inst, uint32_t index)
{
    return index < VIR_ROLE_COUNT ? &inst->roles[index] : &inst->args[index - VIR_ROLE_COUNT];
}

/* The FX_ bits of this instruction: finer than its operation's. */
unsigned vir_effects(const VirInst *inst);
bool vir_is_pure(const VirInst *inst);
/* A pure operation of the thread IR on operands: each lane's result follows from its own. */
bool vir_is_arithmetic(const VirInst *inst);
/* A load, store or atomic, but not the pure load of a parameter. */
bool vir_is_access(const VirInst *inst);
/* What `inst` gives for operands with these values. False if that is not worked out here. */
bool vir_evaluate(const VirInst *inst, const uint64_t *args, uint64_t *result);
/* Of those that RESULT reads. */
uint32_t vir_result_count(const VirInst *inst);
bool vir_is_same_mask(const VirInst *x, const VirInst *y);
/* About how many instructions of the thread IR a body stands for. It stops counting above `limit`.
 */
uint32_t vir_size(const VirBody *body, uint32_t limit);

static inline bool vir_is_constant(const VirInst *inst)
{
    return inst->op == IR_CONST || inst->op == VIR_LANES;
}

static inline bool vir_is_const(const VirInst *inst, uint64_t value)
{
    return inst->op == IR_CONST && inst->imm == (value & low_bits(ir_type_bits(inst->type)));
}

static inline bool vir_is_full(const VirInst *mask)
{
    return vir_is_const(mask, 1);
}

static inline bool vir_is_empty(const VirInst *mask)
{
    return vir_is_const(mask, 0);
}

/* Of a constant mask. */
static inline bool vir_has_lane(const VirInst *mask, uint32_t lane)
{
    return mask->op == IR_CONST ? mask->imm : mask->lanes[lane / 64] >> lane % 64 & 1;
}

static inline bool vir_is_sum(const VirInst *inst)
{
    return inst->op == IR_ADD || (inst->flags & VIR_DISJOINT);
}

static inline bool vir_is_uniform(const VirKernel *kernel, const VirInst *inst)
{
    return shape_is_uniform(kernel->geometry, inst->shape);
}

static inline Shape vir_uniform(const VirKernel *kernel)
{
    return (Shape){.segment = (uint16_t)kernel->geometry->lanes};
}

#define VIR_VARYING ((Shape){.segment = 1})

static inline bool vir_is_in_memory(const VirSlot *slot)
{
    return slot->home == VIR_IN_FRAME || slot->home == VIR_IN_TILES;
}

static inline bool vir_is_region(const VirBlock *block)
{
    return block->kind >= VIR_REGION_WHOLE;
}

/* ---- Accesses ---- */

/* Whether no other worker can reach its memory. Such an address has only 32 bits. */
static inline bool vir_is_private(const VirInst *access)
{
    return access->access.space > IR_SPACE_CONST;
}

static inline bool vir_is_ordered(const VirInst *access)
{
    return access->access.order != IR_PLAIN && !vir_is_private(access);
}

/* That of its operand; but no wrap of a wider index can matter to a private address. */
static inline Shape vir_address_shape(const VirInst *access)
{
    Shape shape = access->args[0]->shape;
    shape.jump = vir_is_private(access) ? 0 : shape.jump;
    return shape;
}

/* Whether the form computes an address for each lane. */
static inline bool vir_is_irregular(VirForm form)
{
    return form == VIR_FORM_GATHER || form == VIR_FORM_RECORDS || form == VIR_FORM_BY_LANE ||
           form == VIR_FORM_VECTOR_RUNS || form == VIR_FORM_SCALAR_RUNS;
}

/* Whether the packed form can serve an atomic whose address has this shape. */
bool vir_can_pack(const VirKernel *kernel, const VirInst *atomic, Shape address);
/* In bytes, for the strided form. */
int64_t vir_widest_stride(const VirInst *access);
/* Whether the CPU can move a vector of this access's elements under a mask. */
bool vir_has_masked_moves(const VirKernel *kernel, const VirInst *access);
