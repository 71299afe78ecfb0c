/* Cuts PTX text into tokens, one at a time. */
#pragma once

#include "ptx/module.h"

/* A one-character operator or punctuator is its own kind. */
enum {
    TOKEN_END = 0,
    TOKEN_NAME = 256,
    TOKEN_DOTTED, /* .global, .2d, .L2::128B */
    TOKEN_INTEGER,
    TOKEN_SINGLE,
    TOKEN_DOUBLE,
    TOKEN_STRING,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_FAULT,
};

typedef struct Token {
    int kind;
    const char *text;
    uint32_t length;
    uint32_t line, column;
    bool is_unsigned;
    uint64_t value;    /* an integer, or a float's bits */
    const char *fault; /* what is wrong with a TOKEN_FAULT */
} Token;

typedef struct Lexer {
    const char *next, *end;
    const char *line_start;
    uint32_t line;
} Lexer;

Lexer lexer_begin(const char *text, size_t size);
Token lexer_next(Lexer *lexer);
/* Passes over all that comes before the next semicolon, without cutting it into tokens. */
void lexer_skip_to_semicolon(Lexer *lexer);
/* What a string token stands for, with its escapes undone. */
char *lexer_string(Arena *arena, Token token);
