/* What the vector IR adds to the thread IR's operations, declared once.
 *
 * The thread IR's arithmetic, accesses, warp operations and services keep their meaning, lane by
 * lane. Its phis and terminators are gone. An I1 value of any shape serves as a mask. */
#pragma once

#include "assembler/ir/ops.h"

/* What an operation names besides its operands. */
enum {
    HAS_MASK = 1,
    HAS_SLOT = 2,
    HAS_BLOCK = 4,
    HAS_ACCESS = 8, /* the `access` and the offset `imm` of the access that it serves */
    HAS_IMM = 16,
};

enum { VIR_ANY_ARGS = -1 };

/* clang-format off */
/* id, text, operands, bodies, effects, what it names */
#define VIR_OPS(X) \
    X(LANES,    "lanes",    0, 0, FX_NONE, 0)       /* a constant mask */ \
    X(RESTRIDE, "restride", 1, 0, FX_NONE, 0)       /* each segment's first lane, continued by this shape's stride */ \
    X(WRAPS,    "wraps",    1, 0, FX_NONE, 0)       /* whether an index wraps within any segment */ \
    X(ANY,      "any",      1, 0, FX_NONE, 0)       /* of a mask's lanes */ \
    X(ALL,      "all",      1, 0, FX_NONE, 0) \
    X(REPEAT,   "repeat",   1, 0, FX_NONE, HAS_IMM) /* its first imm lanes, over and over */ \
    X(LOOK_UP,  "look.up",  2, 0, FX_NONE, 0)       /* I32: the lane of its own native vector that operand 1's low bits name */ \
    X(BIAS,     "bias",     0, 0, FX_NONE, 0)       /* I64: a real address less the global one */ \
    X(OVERRUNS, "overruns", 1, 0, FX_NONE, HAS_MASK | HAS_ACCESS) /* whether an idle lane's address is outside the block's memory */ \
    \
    X(GET,    "get",    0, 0, FX_READ,  HAS_SLOT) \
    X(SET,    "set",    1, 0, FX_WRITE, HAS_SLOT) /* with a mask, idle lanes keep what they had */ \
    X(FORGET, "forget", 0, 0, FX_WRITE, HAS_SLOT) /* so that no loop carries it */ \
    \
    /* Tiles in memory, of a whole warp. Each operand is a uniform I64, and the first is the address of a slot: */ \
    /* that of the tile's first register, which the others follow, or of a panel. See ir/matrix.h for the imm. */ \
    X(ADDRESS,         "address",         0,            0, FX_PINNED, HAS_SLOT) \
    X(LOAD_TILE,       "load.tile",       3,            0, FX_WRITE,  HAS_IMM) /* tile, then as MATRIX_LOAD; lanes' offsets are in a slot */ \
    X(LOAD_PANEL,      "load.panel",      3,            0, FX_WRITE,  HAS_IMM) /* the same, into a panel or a part of it */ \
    X(STORE_TILE,      "store.tile",      3,            0, FX_WRITE,  HAS_IMM) \
    X(PACK_TILE,       "pack.tile",       VIR_ANY_ARGS, 0, FX_WRITE,  HAS_IMM) /* panel, and each register of a factor */ \
    X(MULTIPLY_PANELS, "multiply.panels", 4,            0, FX_WRITE,  HAS_IMM) /* D, the panels of A and B, and C, which may be D */ \
    \
    /* The schedule. A region's first body is its code; its second has the other regions of the loop that it heads. */ \
    X(REGION,     "region",     0, 2, FX_WRITE, HAS_BLOCK) \
    X(FOR_BLOCKS, "for.blocks", 0, 1, FX_WRITE, 0)       /* those of a coarse block */ \
    X(FOR_GROUPS, "for.groups", 0, 1, FX_WRITE, HAS_IMM) /* `count` of them, from number imm; or all, for a count of 0 */ \
    \
    /* Lanes are sent to a block, and wait there until it is entered. ENTER and LOOP give the mask of those that */ \
    /* have come, for use in the first body. A second body serves when all of the group's lanes have come. */ \
    X(SEND,    "send",    VIR_ANY_ARGS, 0, FX_WRITE,  HAS_BLOCK) /* the mask's lanes; or, to a uniform block, whether any go */ \
    X(ENTER,   "enter",   0,            2, FX_WRITE,  HAS_BLOCK) /* if any lane has come */ \
    X(LOOP,    "loop",    0,            2, FX_WRITE,  HAS_BLOCK | HAS_MASK) /* once, and again while any lane comes back */ \
    X(ARRIVED, "arrived", 0,            0, FX_READ,   HAS_BLOCK) /* the mask, which may be empty */ \
    X(CLEAR,   "clear",   0,            0, FX_WRITE,  HAS_BLOCK) /* no lane waits there now */ \
    X(FORK,    "fork",    1,            2, FX_WRITE,  HAS_MASK)  /* a branch: both bodies run, each sending one side's lanes */ \
    \
    /* A guard runs one body, by a uniform condition, and gives what that yields: several values through RESULT. */ \
    X(IF,    "if",    1,            2, FX_WRITE, 0) \
    X(YIELD, "yield", VIR_ANY_ARGS, 0, FX_WRITE, 0) \
    \
    /* Scalar code for one lane after another. All its values are uniform. */ \
    X(FOR_LANES,   "for.lanes",   0, 1, FX_WRITE,  HAS_MASK) \
    X(LANE_THREAD, "lane.thread", 0, 0, FX_PINNED, 0)        /* the number of the lane's thread */ \
    X(LANE_GET,    "lane.get",    0, 0, FX_READ,   HAS_SLOT) /* its element of a column */ \
    X(LANE_SET,    "lane.set",    1, 0, FX_WRITE,  HAS_SLOT) \
    X(LABEL,       "label",       0, 0, FX_WRITE,  HAS_BLOCK) \
    X(GOTO,        "goto",        0, 0, FX_WRITE,  HAS_BLOCK) \
    \
    X(CHECK_ALIGNMENT, "check.alignment", 1, 0, FX_WRITE, HAS_ACCESS)         /* ends the kernel at a misaligned address */ \
    X(ASK_CHECKER,     "ask.checker",     2, 0, FX_WRITE, HAS_MASK | HAS_IMM) /* CHECK_RUNS, of an address and its root: whether it is allowed */ \
    X(HAS_PERMITS,     "has.permits",     0, 0, FX_READ,  0)                  /* whether the checker has given the block its HookPermits */ \
    X(PERMIT,          "permit",          0, 0, FX_READ,  HAS_IMM)            /* the I64 that is imm bytes into them */ \
    X(FIND_TEXELS,     "find.texels",     1, 0, FX_WRITE, HAS_IMM)            /* CUBIN_QUERY_TEXELS, of a handle, for imm channels: two uniform results */ \
    X(FOCUS,           "focus",           0, 0, FX_WRITE, HAS_MASK)           /* shows a debugger the first of these lanes */

/* How an access moves its lanes' data. id, text */
#define VIR_FORMS(X) \
    X(CALL,     "call")     /* kernel_rt does it, for any addresses; what every access starts as */ \
    X(SCALAR,   "scalar")   /* one address for each segment */ \
    X(VECTOR,   "vector")   /* neighbouring lanes have neighbouring addresses */ \
    X(STRIDED,  "strided")  /* they are a small step apart: whole vectors are moved, and shuffled */ \
    X(GATHER,   "gather")   /* or scatter: the CPU's instruction, for each element */ \
    X(RECORDS,  "records")  /* a plain move for each lane, of all its elements, in straight code */ \
    X(VECTOR_RUNS, "vector.runs") /* two vector moves if a native vector has two runs of neighbours; or a gather */ \
    X(SCALAR_RUNS, "scalar.runs") /* two scalar loads if it has two addresses; or a gather */ \
    X(BY_LANE,  "by.lane")  /* a loop over the mask's lanes */ \
    X(COMBINED, "combined") /* an atomic: successive lanes with one address share a locked instruction */ \
    X(PACKED,   "packed")   /* an atomic: so do lanes with neighbouring addresses */ \
    X(LOCKED,   "locked")   /* an atomic: neighbouring lanes make plain vector moves, under a lock */ \
    X(ONE_LANE, "one.lane") /* within FOR_LANES */

/* Operands that have a name and may be absent. field, text */
#define VIR_ROLES(X) \
    X(mask,      "mask")      /* the lanes that run it */ \
    X(base,      "base")      /* of an access: the address is this uniform value + (operand 0 << `shift`) */ \
    X(twist,     "twist")     /* of a vector access: within each native vector, lane l has the address of lane l ^ twist */ \
    X(ahead,     "ahead")     /* of an access: prefetch the memory this many bytes further on */ \
    X(witness,   "witness")   /* of an access: a value whose first lane is aligned just if all of the addresses are */ \
    X(per_block, "per.block") /* of an access: about how far its address moves from a block to the next */ \
    X(per_trip,  "per.trip")  /* the same, from a trip to the next of a loop in which groups take turns */

/* id, text */
#define VIR_FLAGS(X) \
    X(DISJOINT,   "disjoint")   /* an OR that is also a sum */ \
    X(ALIGNED,    "aligned")    /* an access that needs no check, or has had one */ \
    X(UNUSED,     "unused")     /* an atomic whose result nothing reads */ \
    X(REUSED,     "reused")     /* an access in a loop, whose addresses blocks of other rows share */ \
    X(COMMON,     "common")     /* a load whose addresses all blocks share, and that no write can come before */ \
    X(SOLE,       "sole")       /* a store whose memory the kernel is not seen to touch elsewhere */ \
    X(GUARDED,    "guarded")    /* a vector access that runs only when it is safe */ \
    X(BLENDS,     "blends")     /* an access that may read idle lanes' memory, and write it back */ \
    X(STREAMS,    "streams")    /* a store that bypasses the caches */ \
    X(RARE,       "rare")       /* a guard whose second body seldom runs; an access in such a body */ \
    X(SPECULATES, "speculates") /* a guard whose bodies make one access, the first at a predicted address */ \
    X(EXITS,      "exits")      /* a fork whose sides are in different loops */ \
    X(REPEATS,    "repeats")    /* a region that heads a loop */
/* clang-format on */

/* An IrOp, or one of those below. */
typedef unsigned VirOp;

#define AS_OP(id, text, args, bodies, effects, names) VIR_##id,
enum { VIR_BEFORE_FIRST_OP = IR_OP_COUNT - 1, VIR_OPS(AS_OP) VIR_OP_COUNT };
#undef AS_OP

#define AS_FORM(id, text) VIR_FORM_##id,
typedef enum VirForm { VIR_FORMS(AS_FORM) VIR_FORM_COUNT } VirForm;
#undef AS_FORM

#define AS_ROLE(field, text) VIR_ROLE_##field,
enum { VIR_ROLES(AS_ROLE) VIR_ROLE_COUNT };
#undef AS_ROLE

#define AS_BIT(id, text) VIR_BIT_##id,
#define AS_FLAG(id, text) VIR_##id = 1 << VIR_BIT_##id,
enum { VIR_FLAGS(AS_BIT) VIR_FLAG_COUNT };
enum { VIR_FLAGS(AS_FLAG) };
#undef AS_BIT
#undef AS_FLAG

typedef struct VirOpInfo {
    const char *text;
    int args; /* the thread IR checks its own operations */
    unsigned bodies, effects, names;
} VirOpInfo;

VirOpInfo vir_op_info(VirOp op);
