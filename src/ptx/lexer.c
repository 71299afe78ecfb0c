#include "ptx/lexer.h"

#include <stdlib.h>
#include <string.h>

#include "ptx/bounds.h"

Lexer lexer_begin(const char *text, size_t size)
{
    return (Lexer){text, text + size, text, 1};
}

/* NUL beyond the end. */
static char peek(const Lexer *lexer, size_t ahead)
{
    if (ahead < (size_t)(lexer->end - lexer->next))
        return lexer->next[ahead];
    return '\0';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_char(char c)
{
    return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$';
}

/* 16 for a character that is no digit. */
static unsigned digit_value(char c)
{
    if (is_digit(c))
        return (unsigned)(c - '0');
    return (c | 32) >= 'a' && (c | 32) <= 'f' ? (unsigned)((c | 32) - 'a' + 10) : 16;
}

static void skip_char(Lexer *lexer)
{
    if (*lexer->next++ == '\n') {
        lexer->line++;
        lexer->line_start = lexer->next;
    }
}

/* Leaves the lexer alone if the comment never ends. */
static bool skip_block_comment(Lexer *lexer)
{
    Lexer scan = *lexer;
    for (scan.next += 2; peek(&scan, 0); skip_char(&scan)) {
        if (peek(&scan, 0) == '*' && peek(&scan, 1) == '/') {
            scan.next += 2;
            *lexer = scan;
            return true;
        }
    }
    return false;
}

/* No comment hides a NUL, at which a driver would take the text to end. */
static void skip_blanks(Lexer *lexer)
{
    for (;;) {
        char c = peek(lexer, 0);
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
            skip_char(lexer);
        } else if (c == '/' && peek(lexer, 1) == '/') {
            while (peek(lexer, 0) && peek(lexer, 0) != '\n')
                lexer->next++;
        } else if (c != '/' || peek(lexer, 1) != '*' || !skip_block_comment(lexer)) {
            return;
        }
    }
}

static int fault(Token *token, const char *cause)
{
    token->fault = cause;
    return TOKEN_FAULT;
}

/* Returns how many digits there were, or 0 if their value does not fit. */
static size_t read_digits(Lexer *lexer, unsigned base, uint64_t *value)
{
    size_t count = 0;
    for (unsigned digit; (digit = digit_value(peek(lexer, 0))) < base; lexer->next++, count++) {
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return 0;
    }
    return count;
}

/* The length of the decimal float that begins here, or 0. */
static size_t measure_decimal_float(const Lexer *lexer)
{
    size_t length = 0;
    while (is_digit(peek(lexer, length)))
        length++;
    size_t whole = length;
    if (peek(lexer, length) == '.') {
        do
            length++;
        while (is_digit(peek(lexer, length)));
    }
    if ((peek(lexer, length) | 32) == 'e') {
        size_t end = length + 1;
        end += peek(lexer, end) == '+' || peek(lexer, end) == '-';
        while (is_digit(peek(lexer, end)))
            length = ++end;
    }
    return length > whole ? length : 0;
}

static int read_decimal_float(Lexer *lexer, Token *token, size_t length)
{
    char copy[128] = {0};
    if (length >= sizeof copy)
        return fault(token, "this number is too long");
    memcpy(copy, lexer->next, length);
    lexer->next += length;
    double value = strtod(copy, NULL);
    memcpy(&token->value, &value, sizeof value);
    return TOKEN_DOUBLE;
}

static int read_literal(Lexer *lexer, Token *token)
{
    int prefix = peek(lexer, 0) == '0' ? peek(lexer, 1) | 32 : 0;
    if (prefix == 'f' || prefix == 'd') {
        lexer->next += 2;
        if (read_digits(lexer, 16, &token->value) != (prefix == 'f' ? 8U : 16U))
            return fault(token, "0f takes 8 hexadecimal digits, and 0d takes 16");
        return prefix == 'f' ? TOKEN_SINGLE : TOKEN_DOUBLE;
    }
    size_t float_length = measure_decimal_float(lexer);
    if (float_length)
        return read_decimal_float(lexer, token, float_length);

    unsigned base = prefix ? 8 : 10;
    if (prefix == 'x' || prefix == 'b') {
        base = prefix == 'x' ? 16 : 2;
        lexer->next += 2;
    }
    if (!read_digits(lexer, base, &token->value))
        return fault(token, "this is not an integer of at most 64 bits");
    token->is_unsigned = token->value > INT64_MAX || peek(lexer, 0) == 'U';
    lexer->next += peek(lexer, 0) == 'U';
    return TOKEN_INTEGER;
}

static int read_number(Lexer *lexer, Token *token)
{
    int kind = read_literal(lexer, token);
    if (kind != TOKEN_FAULT && is_name_char(peek(lexer, 0)))
        return fault(token, "this number runs into a letter or a digit that it cannot have");
    return kind;
}

static int read_name(Lexer *lexer, Token *token, int kind)
{
    lexer->next++;
    for (;;) {
        if (is_name_char(peek(lexer, 0)))
            lexer->next++;
        else if (kind == TOKEN_DOTTED && peek(lexer, 0) == ':' && peek(lexer, 1) == ':')
            lexer->next += 2;
        else
            break;
    }
    if (lexer->next - token->text > PTX_MAX_NAME_BYTES)
        return fault(token, "this name is longer than the limit of 65536 characters");
    return kind;
}

static int read_string(Lexer *lexer, Token *token)
{
    for (lexer->next++; peek(lexer, 0) != '"'; lexer->next++) {
        lexer->next += peek(lexer, 0) == '\\';
        if (peek(lexer, 0) == '\0' || peek(lexer, 0) == '\n')
            return fault(token, "this string never ends");
    }
    lexer->next++;
    return TOKEN_STRING;
}

static int read_operator(Lexer *lexer, Token *token)
{
    static const char pairs[][3] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    char c = peek(lexer, 0), after = peek(lexer, 1);
    for (size_t i = 0; i < ARRAY_LEN(pairs); i++) {
        if (c == pairs[i][0] && after == pairs[i][1]) {
            lexer->next += 2;
            return TOKEN_SHIFT_LEFT + (int)i;
        }
    }
    if (c == '/' && after == '*')
        return fault(token, "this comment never ends");
    if (c == '\0' || !strchr(",;[]{}()+-*/%<>=!~&|^?:@", c))
        return fault(token, "this character cannot occur in PTX");
    lexer->next++;
    return c;
}

static int read_token(Lexer *lexer, Token *token)
{
    char c = peek(lexer, 0), after = peek(lexer, 1);
    if (lexer->next == lexer->end)
        return TOKEN_END;
    /* .5 is a number, but .2d is a word. */
    if (is_digit(c) || (c == '.' && is_digit(after) && peek(lexer, 2) != 'd'))
        return read_number(lexer, token);
    if (is_name_char(c) || (c == '%' && is_name_char(after) && !is_digit(after)))
        return read_name(lexer, token, TOKEN_NAME);
    if (c == '.' && is_name_char(after))
        return read_name(lexer, token, TOKEN_DOTTED);
    return c == '"' ? read_string(lexer, token) : read_operator(lexer, token);
}

Token lexer_next(Lexer *lexer)
{
    skip_blanks(lexer);
    Token token = {.text = lexer->next,
                   .line = lexer->line,
                   .column = (uint32_t)(lexer->next - lexer->line_start) + 1};
    token.kind = read_token(lexer, &token);
    token.length = (uint32_t)(lexer->next - token.text);
    return token;
}

char *lexer_string(Arena *arena, Token token)
{
    char *string = arena_alloc(arena, token.length, 1), *out = string;
    for (const char *in = token.text + 1; *in != '"';) {
        bool is_escape = *in == '\\';
        in += is_escape;
        if (!is_escape || digit_value(*in) >= 8) {
            *out++ = *in++;
            continue;
        }
        unsigned code = 0;
        for (int i = 0; i < 3 && digit_value(*in) < 8; i++)
            code = code * 8 + digit_value(*in++);
        *out++ = (char)code;
    }
    return string;
}

void lexer_skip_to_semicolon(Lexer *lexer)
{
    for (char c; (c = peek(lexer, 0)) && c != ';';) {
        const char *before = lexer->next;
        if (c == '/')
            skip_blanks(lexer);
        if (lexer->next == before)
            skip_char(lexer);
    }
}
