/* What the parser's files share. After the first fault the token stream reads as ended, so every
 * loop stops and no function has to pass failure up. */
#pragma once

#include "base/map.h"
#include "ptx/bounds.h"
#include "ptx/lexer.h"

/* A use of a label, which is resolved when a scope that defines the label ends. */
typedef struct LabelUse {
    PtxOperand *operand;
    Token name;
} LabelUse;

typedef struct Parser {
    Arena *arena;
    Diag *diag;
    PtxModule *module;
    Lexer lexer;
    Token token;
    uint32_t previous_end; /* where the token before it ended */
    bool failed;
    bool is_for_linking;
    const char *kernels; /* the only ones whose instructions are read; or NULL */

    Map names;           /* to the innermost PtxSymbol */
    Map opcodes;         /* each spelling is decoded once */
    Map sources;         /* each PtxSource to its number */
    Map places;          /* file, line and column to the latest source there */
    PtxSymbols in_scope; /* declared in the open scopes of a function */
    VEC(LabelUse) label_uses;
    VEC(PtxOperand) scratch; /* the items of the lists being read */
    uint32_t depth, nesting;

    PtxFunction *function; /* being read */
    PtxInst **tail;
    uint32_t source;

    uint64_t inst_total, register_total, name_total, image_total, const_total;
} Parser;

/* parser.c: the parser has only its arena, its diag and its settings. */
PtxModule *parse_module(Parser p, const char *name, const char *text, size_t size);

/* stream.c */
void parse_fail(Parser *p, Token at, const char *format, ...) PRINTF_LIKE(3, 4);
void parse_unexpected(Parser *p, const char *wanted);
/* Fails with a message about `what` if `amount` is above `limit`. */
bool parse_within(Parser *p, uint64_t amount, uint64_t limit, const char *what);
SrcLoc parse_location(const Parser *p, Token token);
uint32_t parse_offset(const Parser *p, Token token);
Token parse_advance(Parser *p);
Token parse_peek(const Parser *p);
bool token_is(Token token, const char *text);
bool parse_accept(Parser *p, int kind);
bool parse_accept_text(Parser *p, const char *text);
Token parse_expect(Parser *p, int kind);
uint32_t parse_u32(Parser *p);
/* The current token as a dotted word; PTX_NONE if it is not one. */
PtxWord parse_current_word(const Parser *p);

/* scope.c */
typedef struct Scope {
    uint32_t first_symbol, first_label_use;
} Scope;

Scope scope_open(Parser *p);
void scope_close(Parser *p, Scope scope);
PtxSymbol *scope_declare(Parser *p, PtxSymbolKind kind, Token name);
/* Declares "%r<n>". */
PtxSymbol *scope_declare_range(Parser *p, Token prefix);
PtxSymbol *scope_find(const Parser *p, Token name);
/* Also finds "%r7" in "%r<8>", and gives its number there. */
PtxSymbol *scope_find_member(const Parser *p, Token name, uint32_t *member);
void scope_mention(Parser *p, const PtxSymbol *symbol, Token name);

/* constant.c: gives a PTX_INTEGER, PTX_SINGLE or PTX_DOUBLE. */
PtxOperand parse_constant(Parser *p);
uint64_t parse_integer(Parser *p);

/* variable.c */
bool parse_at_variable(const Parser *p);
void parse_variables(Parser *p, PtxLinkage linkage);
PtxSymbol *parse_parameter(Parser *p);

/* initialiser.c */
typedef struct Shape {
    PtxWord type;
    unsigned rank;
    uint64_t extents[PTX_MAX_DIMENSIONS + 1]; /* a vector's length is last; the first may be 0 */
} Shape;

/* Returns how many bytes it spans. */
uint64_t parse_initialiser(Parser *p, PtxVariable *variable, const Shape *shape);

/* operand.c */
PtxOperand parse_operand(Parser *p);
/* In a call, parentheses enclose a list rather than an expression. */
PtxOperand parse_call_operand(Parser *p);
void parse_label_use(Parser *p, PtxOperand *operand, Token name);

/* instruction.c */
void parse_instruction(Parser *p);
/* Whether instructions pass unread: only a GPU will run them, and its driver will judge them. */
bool parse_skims(const Parser *p);

/* function.c */
void parse_function(Parser *p, PtxLinkage linkage);
void parse_alias(Parser *p);
void parse_pragma(Parser *p);

/* debug.c */
void parse_file(Parser *p);
void parse_loc(Parser *p);
void parse_section(Parser *p);
