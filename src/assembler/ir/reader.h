/* The tokens of the IR's text. A line is a statement, and ';' begins a comment.
 *
 * Only the first error is reported. After it the text seems to have ended, so every loop over
 * tokens stops, and a caller need check `failed` only before it uses what it has read. */
#pragma once

#include "assembler/ir/words.h"

typedef enum IrTokenKind {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_WORD,
    TOKEN_LABEL,    /* word: */
    TOKEN_NUMBER,   /* 12, -12, 0xc or 1.5 */
    TOKEN_STRING,   /* "text", where \ and two hexadecimal digits stand for a byte */
    TOKEN_VALUE,    /* %name */
    TOKEN_SYMBOL,   /* @name */
    TOKEN_VARIABLE, /* $12 */
    TOKEN_INDEX,    /* #12 */
    TOKEN_SITE,     /* !12 */
    TOKEN_MARK,     /* one of = , + [ ] { } ( ) */
} IrTokenKind;

typedef struct IrToken {
    IrTokenKind kind;
    const char *text; /* without its sigil, colon or quotes */
    SrcLoc at;
} IrToken;

typedef struct IrReader {
    Arena *arena;
    Diag *diag;
    const char *next, *end, *line_start;
    SrcLoc line;
    IrToken token; /* the next to be taken */
    bool failed;

    /* Sites are declared after the code that refers to them. */
    uint32_t highest_site;
    SrcLoc highest_site_at;
} IrReader;

IrReader ir_reader_begin(Arena *arena, Diag *diag, const char *name, const char *text,
                         size_t length);
/* Returns false. */
bool ir_reader_error(IrReader *reader, SrcLoc at, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports that the next token is not `what`. Returns false. */
bool ir_reader_expected(IrReader *reader, const char *what);

IrToken ir_take_token(IrReader *reader);
bool ir_at_line_end(const IrReader *reader);
/* These take the next token only if it is the one given. */
bool ir_accept_word(IrReader *reader, const char *word);
bool ir_accept_one_of(IrReader *reader, const IrWords *words, uint32_t *value);
bool ir_accept_mark(IrReader *reader, char mark);

/* These report an error if the next token is something else. */
IrToken ir_read_token(IrReader *reader, IrTokenKind kind, const char *what);
uint32_t ir_read_one_of(IrReader *reader, const IrWords *words);
void ir_read_mark(IrReader *reader, char mark);
/* Takes the end of the line, and any empty lines after it. */
void ir_read_line_end(IrReader *reader);
/* A token of a kind that holds a number, from 0 to `most`. */
uint64_t ir_read_unsigned(IrReader *reader, IrTokenKind kind, uint64_t most);
uint32_t ir_read_site(IrReader *reader);

/* The bits of a number that was taken earlier. A fraction gives those of a float or a double. */
uint64_t ir_number_bits(IrReader *reader, IrToken number, IrType type);
