/* What the two halves of the parser share: parse.c reads declarations, and parse_code.c code. */
#pragma once

#include "assembler/ir/builder.h"
#include "assembler/ir/parse.h"

typedef struct ParsedSymbol {
    uint32_t index;
    bool is_function;
} ParsedSymbol;

/* Names may be used before they are defined, so operands wait until the function has ended. */
typedef struct ParsedOperand {
    IrToken token; /* a value's name, or a number */
    IrType type;   /* that was written before a number; or VOID */
    IrToken pred;  /* of a phi's */
} ParsedOperand;

typedef struct ParsedInst {
    IrInst *inst;
    SrcLoc at;
    ParsedOperand *operands;
    IrToken targets[2];
} ParsedInst;

typedef struct ParsedBlock {
    const IrBlock *block;
    SrcLoc at;
} ParsedBlock;

typedef struct ParsedFunc {
    IrFunc *fn;
    SrcLoc at;
    VEC(ParsedInst) insts;
    VEC(ParsedBlock) blocks;
} ParsedFunc;

/* A relocation's target, or the function that a site calls. */
typedef struct ParsedReference {
    IrToken symbol;
    uint32_t owner, index; /* the variable and which of its relocations; or the site */
} ParsedReference;

typedef struct ParsedImmediate {
    IrToken symbol;
    IrInst *inst;
} ParsedImmediate;

struct IrParser {
    IrReader reader;
    const IrExtension *extension;
    IrModule *module;
    Map symbols; /* of ParsedSymbol */
    VEC(ParsedFunc) funcs;
    VEC(ParsedReference) relocations, callees;
    VEC(ParsedImmediate) immediates;
    uint64_t var_count;

    /* Of the function being read. */
    ParsedFunc *func;
    IrBuilder builder;
    Map values, blocks, constants;
};

void parse_begin_code(IrParser *parser, ParsedFunc *func);
/* Reads a label or an instruction. */
void parse_code_line(IrParser *parser);
/* Gives instructions their operands, and blocks their edges. */
void parse_end_code(IrParser *parser);
