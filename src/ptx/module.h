/* A parsed PTX module. Every name is resolved, and every instruction fits a form of the table. */
#pragma once

#include "base/diag.h"
#include "base/vec.h"
#include "ptx/isa.h"

typedef struct PtxSymbol PtxSymbol;
typedef VEC(PtxSymbol *) PtxSymbols;

/* Bytes of the module's text. */
typedef struct PtxSpan {
    uint32_t begin, end;
} PtxSpan;

typedef enum PtxOperandKind {
    PTX_ABSENT,
    PTX_SINK,     /* _ */
    PTX_REGISTER, /* `value` numbers it within its function */
    PTX_INTEGER,
    PTX_SINGLE,  /* `value` holds the bits of a float */
    PTX_DOUBLE,  /* or of a double */
    PTX_SPECIAL, /* `value` is a PtxSpecial; `part` the component or number */
    PTX_SYMBOL,  /* `symbol`, plus `value` bytes; `count` is 1 if written symbol[index] */
    PTX_ADDRESS, /* [items[0] + value]; a texture's has further items */
    PTX_VECTOR,  /* {items}, or a vector register; a .b128 register is its two halves */
    PTX_LIST,    /* (items) */
    PTX_PAIR,    /* items[0]|items[1] */
} PtxOperandKind;

typedef struct PtxOperand PtxOperand;
struct PtxOperand {
    uint8_t kind;    /* a PtxOperandKind */
    uint8_t bits;    /* of a register */
    bool is_negated; /* !p, or -a in vmad */
    /* A video selector such as .b3210 or .h1: its letter, how many digits it has, and in `part` the
     * digits, four bits each. */
    char selector;
    uint16_t count; /* of those digits, or of `items` */
    uint16_t part;
    uint64_t value;
    union {
        PtxSymbol *symbol;
        PtxOperand *items;
    };
};

typedef struct PtxInst PtxInst;
struct PtxInst {
    const PtxOpcode *opcode;
    PtxOperand *operands; /* one for each role; those left out are PTX_ABSENT */
    PtxOperand *guard;    /* or NULL */
    PtxInst *next;
    uint32_t line, column;
    uint32_t source; /* 1 + an index into PtxModule.sources, or 0 */
};

typedef enum PtxSymbolKind {
    PTX_VARIABLE,
    PTX_FUNCTION,
    PTX_REGISTERS,
    PTX_LABEL,
    PTX_BRANCH_TARGETS,
    PTX_CALL_TARGETS, /* or a call prototype: either follows the arguments of an indirect call */
} PtxSymbolKind;

typedef enum PtxLinkage { PTX_STATIC, PTX_VISIBLE, PTX_WEAKLY, PTX_COMMON, PTX_EXTERN } PtxLinkage;

/* The eight bytes at `offset` hold an addend to the address of `target`. */
typedef struct PtxRelocation {
    uint64_t offset;
    const PtxSymbol *target;
} PtxRelocation;

typedef struct PtxVariable {
    PtxWord space;
    uint64_t size; /* 0 for an array of unknown size */
    uint32_t alignment, element_size;
    bool is_managed;
    bool is_address_taken; /* named other than as the base of an access, or in a call */
    Text image;            /* the bytes that follow it are zero */
    VEC(PtxRelocation) relocations;
} PtxVariable;

/* One .reg declarator: `count` registers of `lanes` elements each, numbered from `first`. */
typedef struct PtxRegisters {
    uint32_t first, count;
    uint8_t bits, lanes;
} PtxRegisters;

typedef struct PtxFunction {
    bool is_kernel;
    PtxSymbols params, results; /* .param variables, or registers */
    PtxSymbols frame;           /* all its .param and .local variables, those above included */
    PtxInst *first;
    uint32_t inst_count, register_count;
    uint32_t max_threads[3], required_threads[3]; /* zeros if not given */
    uint32_t required_cluster[3];                 /* likewise; in blocks */
    uint32_t max_cluster_blocks;                  /* 0 if not given */
    uint32_t max_registers, min_blocks;           /* likewise: .maxnreg, .minnctapersm */
    bool needs_clusters, grid_counts_clusters;
    const PtxSymbol *alias_of;
    bool is_left_out; /* see selection.h; its instructions may have only their places */
} PtxFunction;

struct PtxSymbol {
    PtxSymbolKind kind;
    const char *name;
    SrcLoc at;
    PtxLinkage linkage;
    bool is_defined;
    /* In PtxModule.functions, PtxFunction.frame (.param, .local) or PtxModule.variables. */
    uint32_t index;
    uint32_t depth;      /* of its scope; 0 is the module's */
    PtxSymbol *shadowed; /* what its name meant outside that scope */
    /* After the linkage: a function's header and body, or a variable's type and declarator. */
    PtxSpan head, rest;
    union {
        PtxVariable *variable;
        PtxFunction *function;
        PtxRegisters registers;
        uint32_t position;       /* of the instruction after a label */
        VEC(PtxOperand) targets; /* of a branch table */
    };
};

/* A .loc directive. */
typedef struct PtxSource {
    uint32_t file, line, column;
    uint32_t inlined_at; /* 1 + the index of an earlier one, or 0 */
} PtxSource;

typedef struct PtxFile {
    uint32_t number;
    const char *path;
    PtxSpan quoted;
} PtxFile;

/* A place in the text that the linker must rewrite: the name of a module-level symbol or, if
 * `symbol` is NULL, a whole .loc directive. */
typedef struct PtxMention {
    PtxSpan span;
    const PtxSymbol *symbol;
    uint32_t source; /* as in PtxInst */
} PtxMention;

typedef struct PtxModule {
    const char *name, *text;
    uint32_t version; /* 85 for 8.5 */
    uint32_t target_sm;
    char target_suffix; /* 'a' in sm_90a; or 0 */
    PtxSymbols functions;
    PtxSymbols variables; /* .global, .const and .shared, whatever their scope */
    VEC(PtxSource) sources;
    VEC(PtxFile) files;
    VEC(PtxMention) mentions; /* in the text's order */
} PtxModule;

/* Whether the driver provides a function of this name, as it does vprintf. */
bool ptx_is_system_call(const char *name);
/* Whether a function or variable needs no other module: it is defined, or is a system call or
 * dynamic shared memory. */
bool ptx_is_resolved(const PtxSymbol *symbol);
/* The bits of a constant operand, as a value of `type`. */
uint64_t ptx_constant_bits(const PtxOperand *constant, PtxWord type);
/* The register, or vector of them, that `member` of a declarator is. */
PtxOperand ptx_register(Arena *arena, const PtxRegisters *registers, uint32_t member);
