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

enum { IR_ANY_ARGS = -1 };

/* clang-format off */
/* id, text, operands, effects, lanes */
#define IR_OPS(X) \
    X(CONST,    "const",    0, FX_NONE, LANES_FOLLOW_ARGS) /* imm, zero-extended */ \
    X(SPECIAL,  "special",  0, FX_NONE, LANES_FOLLOW_ARGS) /* imm: an IrSpecial; I32 but for GRID_ID */ \
    X(SYMBOL,   "symbol",   0, FX_NONE, LANES_FOLLOW_ARGS) /* I64 address, in its own space, of module variable imm */ \
    X(LOCAL,    "local",    0, FX_NONE, LANES_FOLLOW_ARGS) /* I64 local-space address of the function's local imm */ \
    X(FUNCTION, "function", 0, FX_NONE, LANES_FOLLOW_ARGS) /* I64 address of module function imm */ \
    X(WINDOW,   "window",   0, FX_NONE, LANES_FOLLOW_ARGS) /* I64 generic address of byte 0 of IrSpace imm */ \
    \
    X(ADD,    "add",    2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SUB,    "sub",    2, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(MUL,    "mul",    2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(UMULHI, "umulhi", 2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SMULHI, "smulhi", 2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(UDIV,   "udiv",   2, FX_NONE,     LANES_FOLLOW_ARGS) /* all four: x by 0 gives all ones; */ \
    X(SDIV,   "sdiv",   2, FX_NONE,     LANES_FOLLOW_ARGS) /* the minimum by -1 gives itself, remainder 0 */ \
    X(UREM,   "urem",   2, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SREM,   "srem",   2, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(AND,    "and",    2, FX_COMMUTES, LANES_FOLLOW_ARGS) /* these three take I1 too */ \
    X(OR,     "or",     2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(XOR,    "xor",    2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SHL,    "shl",    2, FX_NONE,     LANES_FOLLOW_ARGS) /* all three: the unsigned count clamps to the width */ \
    X(LSHR,   "lshr",   2, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(ASHR,   "ashr",   2, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(UMIN,   "umin",   2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(UMAX,   "umax",   2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SMIN,   "smin",   2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(SMAX,   "smax",   2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(POPC,   "popc",   1, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(CLZ,    "clz",    1, FX_NONE,     LANES_FOLLOW_ARGS) /* the width, for 0 */ \
    X(BREV,   "brev",   1, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(EQ,     "eq",     2, FX_COMMUTES, LANES_FOLLOW_ARGS) /* comparisons give I1 */ \
    X(NE,     "ne",     2, FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(ULT,    "ult",    2, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(ULE,    "ule",    2, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SLT,    "slt",    2, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SLE,    "sle",    2, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SELECT, "select", 3, FX_NONE,     LANES_FOLLOW_ARGS) /* I1 condition, if true, if false */ \
    X(ZEXT,   "zext",   1, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(SEXT,   "sext",   1, FX_NONE,     LANES_FOLLOW_ARGS) \
    X(TRUNC,  "trunc",  1, FX_NONE,     LANES_FOLLOW_ARGS) \
    \
    X(FADD,   "fadd",   2, FX_FLOAT | FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(FSUB,   "fsub",   2, FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FMUL,   "fmul",   2, FX_FLOAT | FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(FDIV,   "fdiv",   2, FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FMA,    "fma",    3, FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FSQRT,  "fsqrt",  1, FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FRSQRT, "frsqrt", 1, FX_FLOAT,               LANES_FOLLOW_ARGS) /* within 2 ulp; right at 0, infinity, subnormals */ \
    X(FNEG,   "fneg",   1, FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FABS,   "fabs",   1, FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(FMIN,   "fmin",   2, FX_FLOAT | FX_COMMUTES, LANES_FOLLOW_ARGS) /* a number beats a NaN; -0 < +0 */ \
    X(FMAX,   "fmax",   2, FX_FLOAT | FX_COMMUTES, LANES_FOLLOW_ARGS) \
    X(FROUND, "fround", 1, FX_FLOAT,               LANES_FOLLOW_ARGS) /* to an integer; imm: an IrRounding */ \
    X(FCMP,   "fcmp",   2, FX_FLOAT,               LANES_FOLLOW_ARGS) /* imm: the IrRelation bits that give true */ \
    X(FCVT,   "fcvt",   1, FX_NONE,                LANES_FOLLOW_ARGS) /* between I32 and I16 (half), or I32 and I64 */ \
    X(FTOS,   "ftos",   1, FX_FLOAT,               LANES_FOLLOW_ARGS) /* towards zero, saturating; NaN gives 0 */ \
    X(FTOU,   "ftou",   1, FX_FLOAT,               LANES_FOLLOW_ARGS) \
    X(STOF,   "stof",   1, FX_NONE,                LANES_FOLLOW_ARGS) \
    X(UTOF,   "utof",   1, FX_NONE,                LANES_FOLLOW_ARGS) \
    \
    /* The I64 address is operand 0, plus imm. `access` says the rest. A load of several elements has type VOID */ \
    /* and is read through RESULT. The whole access must be aligned to its size. */ \
    X(LOAD,   "load",   1,           FX_READ,            LANES_FOLLOW_ARGS) \
    X(STORE,  "store",  IR_ANY_ARGS, FX_WRITE,           LANES_FOLLOW_ARGS) /* address, elements */ \
    X(ATOMIC, "atomic", IR_ANY_ARGS, FX_READ | FX_WRITE, LANES_DIFFER)      /* address, operand; or address, expected, new */ \
    X(FENCE,  "fence",  0,           FX_READ | FX_WRITE, LANES_FOLLOW_ARGS) /* access.order and access.scope */ \
    X(PAUSE,  "pause",  0,           FX_READ | FX_WRITE, LANES_FOLLOW_ARGS) /* nanosleep: a hint that a loop waits */ \
    \
    /* The last operand of a SYNC operation is the I32 mask of members. Lanes that have exited do not count. */ \
    X(ACTIVE,    "active",    0, FX_WARP,                      LANES_AGREE)       /* I32 mask of the lanes here */ \
    X(SHUFFLE,   "shuffle",   3, FX_WARP | FX_SYNC,            LANES_DIFFER)      /* I32 value, I32 source lane 0..31 */ \
    X(BALLOT,    "ballot",    2, FX_WARP | FX_SYNC,            LANES_AGREE)       /* I1 -> I32 */ \
    X(MATCH,     "match",     2, FX_WARP | FX_SYNC,            LANES_DIFFER)      /* value -> I32 members with an equal one */ \
    X(REDUCE,    "reduce",    2, FX_WARP | FX_SYNC,            LANES_AGREE)       /* I32; imm: ADD, AND, OR, XOR or a MIN or MAX */ \
    X(WARP_SYNC, "warp.sync", 1, FX_WARP | FX_SYNC | FX_WRITE, LANES_FOLLOW_ARGS) \
    X(BARRIER,   "barrier",   2, FX_READ | FX_WRITE,           LANES_FOLLOW_ARGS) /* I32 number, I32 threads (0: all) */ \
    X(ARRIVE,    "arrive",    2, FX_READ | FX_WRITE,           LANES_FOLLOW_ARGS) /* the same, without waiting */ \
    \
    /* These three have type VOID and are read through RESULT. Calls pass and return I64 words. */ \
    X(SERVICE,       "service",       IR_ANY_ARGS, FX_READ | FX_WRITE | FX_WARP, LANES_DIFFER) /* `service`, imm */ \
    X(CALL,          "call",          IR_ANY_ARGS, FX_READ | FX_WRITE, LANES_DIFFER)           /* module function imm */ \
    X(CALL_INDIRECT, "call.indirect", IR_ANY_ARGS, FX_READ | FX_WRITE, LANES_DIFFER)           /* address, words */ \
    X(RESULT,        "result",        1,           FX_PINNED, LANES_FOLLOW_ARGS)               /* number imm of its operand */ \
    X(ARG,           "arg",           0,           FX_PINNED, LANES_DIFFER)                    /* I64 word imm; entry block only */ \
    \
    X(VAR_GET, "var.get", 0,           FX_PINNED,            LANES_DIFFER) /* register form only; imm: the variable */ \
    X(VAR_SET, "var.set", 1,           FX_PINNED | FX_WRITE, LANES_DIFFER) \
    X(PHI,     "phi",     IR_ANY_ARGS, FX_PINNED,            LANES_FOLLOW_ARGS) /* SSA form only; one operand a predecessor */ \
    \
    /* Lanes that meet from different branches hand their operands over through the warp's frame. */ \
    X(PUBLISH,   "publish",   1, FX_PINNED | FX_WRITE, LANES_DIFFER) \
    X(PUBLISHED, "published", 0, FX_PINNED | FX_READ,  LANES_DIFFER) /* of every lane, running or not */ \
    \
    X(JUMP,   "jump",   0,           FX_TERMINATOR, LANES_FOLLOW_ARGS) \
    X(BRANCH, "branch", 1,           FX_TERMINATOR, LANES_FOLLOW_ARGS) /* to the first successor if true */ \
    X(RETURN, "return", IR_ANY_ARGS, FX_TERMINATOR, LANES_FOLLOW_ARGS) /* I64 words */ \
    X(EXIT,   "exit",   0,           FX_TERMINATOR, LANES_FOLLOW_ARGS) /* ends the thread */
/* clang-format on */

#define AS_OP(id, text, args, effects, lanes) IR_##id,
typedef enum IrOp { IR_OPS(AS_OP) IR_OP_COUNT } IrOp;
#undef AS_OP

typedef struct IrOpInfo {
    const char *text;
    int args;
    unsigned effects;
    IrLanes lanes;
} IrOpInfo;

extern const IrOpInfo ir_op_info[IR_OP_COUNT];

typedef enum IrSpecial {
    IR_TID_X,
    IR_TID_Y,
    IR_TID_Z,
    IR_NTID_X,
    IR_NTID_Y,
    IR_NTID_Z,
    IR_CTAID_X,
    IR_CTAID_Y,
    IR_CTAID_Z,
    IR_NCTAID_X,
    IR_NCTAID_Y,
    IR_NCTAID_Z,
    IR_THREAD, /* x + ntid.x * (y + ntid.y * z): derive the lane and the warp from this */
    IR_SM_ID,
    IR_SM_COUNT,
    IR_GRID_ID,
    IR_ENV_1,
    IR_ENV_2,
    IR_STATIC_SHARED_BYTES,
    IR_DYNAMIC_SHARED_BYTES,
    IR_LOCAL_BYTES,
    IR_SPECIAL_COUNT,
} IrSpecial;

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
    IR_SPACE_TALLY, /* CubinContext.tallies: add, barrier, load, barrier, subtract */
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
} IrAtomic;
