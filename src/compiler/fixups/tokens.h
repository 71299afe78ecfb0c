/* Just enough of C++'s lexer to find things in unpreprocessed source, and edits that keep lines. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

typedef enum {
    TOKEN_WORD,    /* an identifier, keyword or number */
    TOKEN_MARK,    /* one ASCII punctuation character: `<<` is two tokens */
    TOKEN_LITERAL, /* a string or a character */
    TOKEN_FOREIGN, /* one character beyond ASCII, or one byte that is not UTF-8 */
    TOKEN_END,     /* of a directive, or of the file */
} TokenKind;

typedef struct {
    TokenKind kind;
    uint32_t length;
    const char *at;
} Token;

typedef struct {
    const char *at;
    size_t removed;
    const char *inserted;
} Edit;

/* `tokens` starts and ends with a TOKEN_END, so a search in either direction stops by itself. */
typedef struct {
    Arena *arena;
    const char *text; /* NUL-terminated */
    size_t length;
    VEC(Token) tokens;
    VEC(const char *) false_splices; /* the second byte of a GBK character that ends a comment */
    VEC(Edit) edits;
} Source;

Source source_read(Arena *arena, const char *text, size_t length);

/* Neither the removed nor the inserted text may hold a line break. Of two edits at one place, the
 * first stands. */
void source_edit(Source *source, const char *at, size_t removed, const char *inserted);
Text source_edited(Source *source);

/* A TOKEN_FOREIGN's code point. A stray byte is read as Latin-1. */
uint32_t token_code_point(const Token *token);
