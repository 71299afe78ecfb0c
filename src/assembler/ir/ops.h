/* Every IR operation, declared once.
 *
 * Values are untyped bits, as in PTX: a float operation reads an I32 as a float and an I64 as a
 * double. Unless a row says otherwise, the operands and the result have one type, floats round
 * to nearest even and keep subnormals, and no operation but a memory access can trap. */
#pragma once

#include "format/cubin/cubin.h"

enum {
    FX_NONE = 0,
    FX_READ = 1,
    FX_WRITE = 2,   /* or any other effect that must not be lost */
    FX_WARP = 4,    /* depends on which lanes run it together */
    FX_SYNC = 8,    /* waits for the lanes that its last operand names */
    FX_PINNED = 16, /* means something only where it stands */
    FX_TERMINATOR = 32,
    FX_COMMUTES = 64,
    FX_FLOAT = 128, /* float arithmetic: any NaN operand is as good as another */
};

/* How a result varies across the lanes that run an operation together. */
typedef enum IrLanes { LANES_FOLLOW_ARGS, LANES_AGREE, LANES_DIFFER } IrLanes;

/* What IrInst.imm holds, and so how the text spells it. */
typedef enum IrImmediate {
    IMM_NONE,
    IMM_CONSTANT,
    IMM_NUMBER,
    IMM_BITS,     /* fields, as the operation says */
    IMM_OFFSET,   /* of an access */
    IMM_SERVICE,  /* a number that IrInst.service interprets */
    IMM_SYMBOL,   /* an index into IrModule.variables */
    IMM_FUNCTION, /* an index into IrModule.funcs */
    IMM_VARIABLE, /* an index into IrFunc.vars */
    IMM_SPECIAL,  /* the rest are spelled as words */
    IMM_SPACE,
    IMM_ROUNDING,
    IMM_RELATION,
    IMM_OPERATION,
    IMM_BARRIER,
} IrImmediate;

/* The columns are id, text, signature, immediate, effects and lanes. A signature is the result's
 * type, a colon, and the operands' types:
 *
 *   p  I1     T  the instruction's own type     ?  any type
 *   w  I32    e  the element of its access      =  the type of the first operand
 *   l  I64    -  no result                      *  any number of the type before it */
/* clang-format off */
#define IR_OPS(X) \
    X(CONST,    "const",    "T:", IMM_CONSTANT, FX_NONE, LANES_FOLLOW_ARGS) /* imm, zero-extended */ \
    X(SPECIAL,  "special",  "T:", IMM_SPECIAL,  FX_NONE, LANES_FOLLOW_ARGS) /* imm: an IrSpecial; I32 but for GRID_ID */ \
    X(SYMBOL,   "symbol",   "l:", IMM_SYMBOL,   FX_NONE, LANES_FOLLOW_ARGS) /* address, in its own space, of module variable imm */ \
    X(LOCAL,    "local",    "l:", IMM_NUMBER,   FX_NONE, LANES_FOLLOW_ARGS) /* local-space address of the function's local imm */ \
    X(FUNCTION, "function", "l:", IMM_FUNCTION, FX_NONE, LANES_FOLLOW_ARGS) /* address of module function imm */ \
    X(WINDOW,   "window",   "l:", IMM_SPACE,    FX_NONE, LANES_FOLLOW_ARGS) /* generic address of byte 0 of IrSpace imm */ \
    \
    X(ADD,    "add",    "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SUB,    "sub",    "T:TT",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(MUL,    "mul",    "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(UMULHI, "umulhi", "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SMULHI, "smulhi", "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(UDIV,   "udiv",   "T:TT",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) /* all four: x by 0 gives all ones; */ \
    X(SDIV,   "sdiv",   "T:TT",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) /* the minimum by -1 gives itself, remainder 0 */ \
    X(UREM,   "urem",   "T:TT",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SREM,   "srem",   "T:TT",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(AND,    "and",    "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) /* these three take I1 too */ \
    X(OR,     "or",     "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(XOR,    "xor",    "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SHL,    "shl",    "T:TT",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) /* all three: the unsigned count clamps to the width */ \
    X(LSHR,   "lshr",   "T:TT",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(ASHR,   "ashr",   "T:TT",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(UMIN,   "umin",   "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(UMAX,   "umax",   "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SMIN,   "smin",   "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SMAX,   "smax",   "T:TT",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SDOT,   "sdot",   "w:ww",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) /* all three: the sum of the four bytes' products */ \
    X(UDOT,   "udot",   "w:ww",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SUDOT,  "sudot",  "w:ww",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) /* the first operand's are signed */ \
    X(POPC,   "popc",   "T:T",   IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(CLZ,    "clz",    "T:T",   IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) /* the width, for 0 */ \
    X(BREV,   "brev",   "T:T",   IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(EQ,     "eq",     "p:?=",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(NE,     "ne",     "p:?=",  IMM_NONE, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(ULT,    "ult",    "p:?=",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(ULE,    "ule",    "p:?=",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SLT,    "slt",    "p:?=",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SLE,    "sle",    "p:?=",  IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SELECT, "select", "T:pTT", IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) /* condition, if true, if false */ \
    X(ZEXT,   "zext",   "T:?",   IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SEXT,   "sext",   "T:?",   IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(TRUNC,  "trunc",  "T:?",   IMM_NONE, FX_NONE,     LANES_FOLLOW_ARGS) \
    \
    X(FADD,   "fadd",   "T:TT",  IMM_NONE,     FX_FLOAT | FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(FSUB,   "fsub",   "T:TT",  IMM_NONE,     FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FMUL,   "fmul",   "T:TT",  IMM_NONE,     FX_FLOAT | FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(FDIV,   "fdiv",   "T:TT",  IMM_NONE,     FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FMA,    "fma",    "T:TTT", IMM_NONE,     FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FSQRT,  "fsqrt",  "T:T",   IMM_NONE,     FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FRSQRT, "frsqrt", "T:T",   IMM_NONE,     FX_FLOAT,               LANES_FOLLOW_ARGS) /* within 2 ulp; right at 0, infinity, subnormals */ \
    X(FNEG,   "fneg",   "T:T",   IMM_NONE,     FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FABS,   "fabs",   "T:T",   IMM_NONE,     FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FMIN,   "fmin",   "T:TT",  IMM_NONE,     FX_FLOAT | FX_COMMUTES, LANES_FOLLOW_ARGS) /* a number beats a NaN; -0 < +0 */ \
    X(FMAX,   "fmax",   "T:TT",  IMM_NONE,     FX_FLOAT | FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(FROUND, "fround", "T:T",   IMM_ROUNDING, FX_FLOAT,               LANES_FOLLOW_ARGS) /* to an integer; imm: an IrRounding */ \
    X(FCMP,   "fcmp",   "p:?=",  IMM_RELATION, FX_FLOAT,               LANES_FOLLOW_ARGS) /* imm: the IrRelation bits that give true */ \
    X(UNDERFLOWS, "underflows", "p:?", IMM_NONE, FX_FLOAT, LANES_FOLLOW_ARGS) /* whether half of an I32 is subnormal; only for flushing a result */ \
    X(FCVT,   "fcvt",   "T:?",   IMM_NONE,     FX_NONE,                LANES_FOLLOW_ARGS) /* between I32 and I16 (half), or I32 and I64 */ \
    X(FTOS,   "ftos",   "T:?",   IMM_NONE,     FX_FLOAT,               LANES_FOLLOW_ARGS) /* towards zero, saturating; NaN gives 0 */ \
    X(FTOU,   "ftou",   "T:?",   IMM_NONE,     FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(STOF,   "stof",   "T:?",   IMM_NONE,     FX_NONE,                LANES_FOLLOW_ARGS) \
    X(UTOF,   "utof",   "T:?",   IMM_NONE,     FX_NONE,                LANES_FOLLOW_ARGS) \
    \
    /* The I64 address is operand 0, plus imm. `access` says the rest. A load of several elements has type VOID */ \
    /* and is read through RESULT. The whole access must be aligned to its size. */ \
    X(LOAD,   "load",   "T:l",   IMM_OFFSET, FX_READ,            LANES_FOLLOW_ARGS) \
    X(STORE,  "store",  "-:le*", IMM_OFFSET, FX_WRITE,           LANES_FOLLOW_ARGS) /* address, elements */ \
    X(ATOMIC, "atomic", "T:le*", IMM_OFFSET, FX_READ | FX_WRITE, LANES_DIFFER)      /* address, operand; or address, expected, new */ \
    X(FENCE,  "fence",  "-:",    IMM_NONE,   FX_READ | FX_WRITE, LANES_FOLLOW_ARGS) /* access.order and access.scope */ \
    X(PAUSE,  "pause",  "-:",    IMM_NONE,   FX_READ | FX_WRITE, LANES_FOLLOW_ARGS) /* nanosleep: a hint that a loop waits */ \
    \
    /* The last operand of a SYNC operation is the I32 mask of members. Lanes that have exited do not count. */ \
    X(ACTIVE,    "active",    "w:",    IMM_NONE,      FX_WARP,                      LANES_AGREE)       /* mask of the lanes here */ \
    X(SHUFFLE,   "shuffle",   "w:www", IMM_NONE,      FX_WARP | FX_SYNC,            LANES_DIFFER)      /* value, source lane 0..31 */ \
    X(BALLOT,    "ballot",    "w:pw",  IMM_NONE,      FX_WARP | FX_SYNC,            LANES_AGREE) \
    X(MATCH,     "match",     "w:?w",  IMM_NONE,      FX_WARP | FX_SYNC,            LANES_DIFFER)      /* the members that have an equal value */ \
    X(REDUCE,    "reduce",    "w:ww",  IMM_OPERATION, FX_WARP | FX_SYNC,            LANES_AGREE)       /* imm: ADD, AND, OR, XOR or a MIN or MAX */ \
    X(WARP_SYNC, "warp.sync", "-:w",   IMM_NONE,      FX_WARP | FX_SYNC | FX_WRITE, LANES_FOLLOW_ARGS) \
    X(BARRIER,   "barrier",   "-:ww",  IMM_BARRIER,   FX_READ | FX_WRITE,           LANES_FOLLOW_ARGS) /* number, threads (0: all) */ \
    X(ARRIVE,    "arrive",    "-:ww",  IMM_BARRIER,   FX_READ | FX_WRITE,           LANES_FOLLOW_ARGS) /* the same, without waiting */ \
    \
    /* A whole warp's fragment, in specialised code. They follow a WARP_SYNC; matrix.h gives their imm and operands. */ \
    X(MATRIX_LOAD,  "matrix.load",  "-:l?",   IMM_BITS, FX_READ | FX_WARP,  LANES_DIFFER) /* read through RESULT */ \
    X(MATRIX_STORE, "matrix.store", "-:l??*", IMM_BITS, FX_WRITE | FX_WARP, LANES_DIFFER) \
    \
    /* These three have type VOID and are read through RESULT. Calls pass and return I64 words. */ \
    X(SERVICE,       "service",       "-:?*",  IMM_SERVICE,  FX_READ | FX_WRITE | FX_WARP, LANES_DIFFER)      /* `service`, imm */ \
    X(CALL,          "call",          "-:l*",  IMM_FUNCTION, FX_READ | FX_WRITE,           LANES_DIFFER)      /* module function imm */ \
    X(CALL_INDIRECT, "call.indirect", "-:ll*", IMM_NONE,     FX_READ | FX_WRITE,           LANES_DIFFER)      /* address, words */ \
    X(RESULT,        "result",        "T:?",   IMM_NUMBER,   FX_PINNED,                    LANES_FOLLOW_ARGS) /* number imm of its operand */ \
    X(ARG,           "arg",           "l:",    IMM_NUMBER,   FX_PINNED,                    LANES_DIFFER)      /* word imm; entry block only */ \
    \
    X(VAR_GET, "var.get", "T:",   IMM_VARIABLE, FX_PINNED,            LANES_DIFFER)      /* imm: the variable */ \
    X(VAR_SET, "var.set", "-:?",  IMM_VARIABLE, FX_PINNED | FX_WRITE, LANES_DIFFER) \
    X(PHI,     "phi",     "T:T*", IMM_NONE,     FX_PINNED,            LANES_FOLLOW_ARGS) /* an operand for each predecessor */ \
    \
    /* Lanes that meet from different branches hand their operands over through the warp's frame. */ \
    X(PUBLISH,   "publish",   "-:?", IMM_NONE, FX_PINNED | FX_WRITE, LANES_DIFFER) \
    X(PUBLISHED, "published", "T:",  IMM_NONE, FX_PINNED | FX_READ,  LANES_DIFFER) /* of every lane, running or not */ \
    \
    /* After the service `leave`, the lanes that it took write each value at offset imm of the fallback's frames. */ \
    X(HAND_OVER, "hand.over", "-:?", IMM_NUMBER, FX_PINNED | FX_WRITE, LANES_DIFFER) \
    X(HAS_LEFT,  "has.left",  "p:",  IMM_NONE,   FX_PINNED | FX_READ,  LANES_AGREE)  /* whether any thread of the block has left */ \
    X(HAD_LEFT,  "had.left",  "p:",  IMM_NONE,   FX_PINNED | FX_READ,  LANES_AGREE)  /* whether any had, when this region began */ \
    \
    X(JUMP,   "jump",   "-:",   IMM_NONE, FX_TERMINATOR, LANES_FOLLOW_ARGS) \
    X(BRANCH, "branch", "-:p",  IMM_NONE, FX_TERMINATOR, LANES_FOLLOW_ARGS) /* to the first successor if true */ \
    X(RETURN, "return", "-:l*", IMM_NONE, FX_TERMINATOR, LANES_FOLLOW_ARGS) /* words */ \
    X(EXIT,   "exit",   "-:",   IMM_NONE, FX_TERMINATOR, LANES_FOLLOW_ARGS) /* ends the thread */
/* clang-format on */

#define AS_OP(id, ...) IR_##id,
typedef enum IrOp { IR_OPS(AS_OP) IR_OP_COUNT } IrOp;
#undef AS_OP

typedef struct IrOpInfo {
    const char *text, *signature;
    IrImmediate immediate;
    unsigned effects;
    IrLanes lanes;
} IrOpInfo;

extern const IrOpInfo ir_op_info[IR_OP_COUNT];

#define IR_SPECIALS(X)                                                                     \
    X(TID_X, "tid.x")                                                                      \
    X(TID_Y, "tid.y")                                                                      \
    X(TID_Z, "tid.z")                                                                      \
    X(NTID_X, "ntid.x")                                                                    \
    X(NTID_Y, "ntid.y")                                                                    \
    X(NTID_Z, "ntid.z")                                                                    \
    X(CTAID_X, "ctaid.x")                                                                  \
    X(CTAID_Y, "ctaid.y")                                                                  \
    X(CTAID_Z, "ctaid.z")                                                                  \
    X(NCTAID_X, "nctaid.x")                                                                \
    X(NCTAID_Y, "nctaid.y")                                                                \
    X(NCTAID_Z, "nctaid.z")                                                                \
    X(THREAD, "thread") /* x + ntid.x * (y + ntid.y * z), which gives the lane and warp */ \
    X(SM_ID, "sm_id")                                                                      \
    X(SM_COUNT, "sm_count")                                                                \
    X(GRID_ID, "grid_id")                                                                  \
    X(ENV_1, "env1")                                                                       \
    X(ENV_2, "env2")                                                                       \
    X(STATIC_SHARED_BYTES, "static_shared_bytes")                                          \
    X(DYNAMIC_SHARED_BYTES, "dynamic_shared_bytes")                                        \
    X(LOCAL_BYTES, "local_bytes")                                                          \
    X(CLUSTER_X, "cluster.x") /* its extent, in blocks */                                  \
    X(CLUSTER_Y, "cluster.y")                                                              \
    X(CLUSTER_Z, "cluster.z")                                                              \
    X(HAS_CLUSTERS, "has_clusters")

#define AS_SPECIAL(id, text) IR_##id,
typedef enum IrSpecial { IR_SPECIALS(AS_SPECIAL) IR_SPECIAL_COUNT } IrSpecial;
#undef AS_SPECIAL

/* The imm of a barrier at which threads may meet from different places in the code. */
enum { IR_MAY_DIVERGE = 1 };

typedef enum IrRounding { IR_TO_NEAREST, IR_TO_ZERO, IR_DOWNWARD, IR_UPWARD } IrRounding;

typedef enum IrRelation { IR_EQUAL = 1, IR_GREATER = 2, IR_LESS = 4, IR_UNORDERED = 8 } IrRelation;

/* Global and constant addresses are generic addresses as they stand. Shared, local and parameter
 * addresses count from 0; add WINDOW to make them generic. */
typedef enum IrSpace {
    IR_SPACE_GENERIC,
    IR_SPACE_GLOBAL,
    IR_SPACE_CONST,
    IR_SPACE_SHARED,
    IR_SPACE_LOCAL,
    IR_SPACE_PARAM, /* a kernel's parameters */
    IR_SPACE_VOTES, /* CubinContext.barrier_counts: add, barrier, load, barrier, subtract */
    IR_SPACE_MEMO,  /* the vector IR's: see vopt_memoise */
} IrSpace;

/* A volatile access, or one that bypasses the first cache (.cv, .cg), is VOLATILE. */
typedef enum IrOrder {
    IR_PLAIN,
    IR_VOLATILE,
    IR_RELAXED,
    IR_ACQUIRE,
    IR_RELEASE,
    IR_ACQ_REL,
    IR_SEQ_CST,
} IrOrder;

typedef enum IrScope { IR_SCOPE_BLOCK, IR_SCOPE_DEVICE, IR_SCOPE_SYSTEM } IrScope;

typedef enum IrAtomic {
    IR_ATOMIC_ADD = CUBIN_ATOMIC_ADD,
    IR_ATOMIC_AND = CUBIN_ATOMIC_AND,
    IR_ATOMIC_OR = CUBIN_ATOMIC_OR,
    IR_ATOMIC_XOR = CUBIN_ATOMIC_XOR,
    IR_ATOMIC_UMIN = CUBIN_ATOMIC_UMIN,
    IR_ATOMIC_UMAX = CUBIN_ATOMIC_UMAX,
    IR_ATOMIC_SMIN = CUBIN_ATOMIC_SMIN,
    IR_ATOMIC_SMAX = CUBIN_ATOMIC_SMAX,
    IR_ATOMIC_INC = CUBIN_ATOMIC_INC,
    IR_ATOMIC_DEC = CUBIN_ATOMIC_DEC,
    IR_ATOMIC_EXCH = CUBIN_ATOMIC_EXCH,
    IR_ATOMIC_CAS = CUBIN_ATOMIC_CAS,
    IR_ATOMIC_FADD = CUBIN_ATOMIC_FADD,         /* I32 or I64 */
    IR_ATOMIC_FADD_FTZ = CUBIN_ATOMIC_FADD_FTZ, /* I32 */
    IR_ATOMIC_HADD = CUBIN_ATOMIC_HADD,         /* one half in an I16, or two in an I32 */
    IR_ATOMIC_BFADD = CUBIN_ATOMIC_BFADD,       /* the same for bfloat16 */
    IR_ATOMIC_HMIN = CUBIN_ATOMIC_HMIN,
    IR_ATOMIC_HMAX = CUBIN_ATOMIC_HMAX,
    IR_ATOMIC_BFMIN = CUBIN_ATOMIC_BFMIN,
    IR_ATOMIC_BFMAX = CUBIN_ATOMIC_BFMAX,
} IrAtomic;
