#include "assembler/ir/reader.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/float_bits.h"

/* The sigil of each kind of token that has one. */
static const char sigils[TOKEN_MARK + 1] = {[TOKEN_VALUE] = '%',
                                            [TOKEN_SYMBOL] = '@',
                                            [TOKEN_VARIABLE] = '$',
                                            [TOKEN_INDEX] = '#',
                                            [TOKEN_SITE] = '!'};

bool ir_reader_error(IrReader *reader, SrcLoc at, const char *format, ...)
{
    if (!reader->failed) {
        va_list args;
        va_start(args, format);
        diag_error(reader->diag, at, "%s", arena_vprintf(reader->arena, format, args));
        va_end(args);
    }
    reader->failed = true;
    reader->next = reader->end;
    reader->token = (IrToken){TOKEN_END, "", at};
    return false;
}

bool ir_reader_expected(IrReader *reader, const char *what)
{
    IrToken token = reader->token;
    if (ir_at_line_end(reader))
        return ir_reader_error(reader, token.at, "expected %s before the end of the %s", what,
                               token.kind == TOKEN_END ? "text" : "line");
    return ir_reader_error(reader, token.at, "expected %s, not '%.1s%.60s'", what,
                           &sigils[token.kind], token.text);
}

/* ---- Scanning ---- */

/* -1 beyond the end. */
static int peek(const IrReader *reader, size_t ahead)
{
    return ahead < (size_t)(reader->end - reader->next) ? (unsigned char)reader->next[ahead] : -1;
}

static bool is_among(int c, const char *set)
{
    return c > 0 && strchr(set, c);
}

static void skip_blanks(IrReader *reader)
{
    while (is_among(peek(reader, 0), " \t\r"))
        reader->next++;
    if (peek(reader, 0) == ';')
        while (peek(reader, 0) != '\n' && peek(reader, 0) != -1)
            reader->next++;
}

static const char *scan_bytes(IrReader *reader, size_t length)
{
    reader->next += length;
    return arena_strndup(reader->arena, reader->next - length, length);
}

/* Letters, digits and `others`. The first `length` bytes are known to belong. */
static const char *scan_name(IrReader *reader, size_t length, const char *others)
{
    while (isalnum(peek(reader, length)) || is_among(peek(reader, length), others))
        length++;
    return scan_bytes(reader, length);
}

static void scan_string(IrReader *reader, IrToken *token)
{
    Text text = {.arena = reader->arena};
    for (reader->next++; peek(reader, 0) != '"'; reader->next++) {
        int c = peek(reader, 0);
        if (c == '\\' && isxdigit(peek(reader, 1)) && isxdigit(peek(reader, 2))) {
            c = (int)strtol((char[]){reader->next[1], reader->next[2], '\0'}, NULL, 16);
            reader->next += 2;
        } else if (c == '\\' || c == '\n') {
            c = -1;
        }
        if (c <= 0) {
            ir_reader_error(reader, token->at, "this string is not closed, or has a bad escape");
            return;
        }
        text_append(&text, &(char){(char)c}, 1);
    }
    reader->next++;
    *token = (IrToken){TOKEN_STRING, text_string(&text), token->at};
}

static void scan_word(IrReader *reader, IrToken *token)
{
    token->text = scan_name(reader, 1, "_.-");
    token->kind = peek(reader, 0) == ':' ? TOKEN_LABEL : TOKEN_WORD;
    reader->next += token->kind == TOKEN_LABEL;
}

static void scan_after_sigil(IrReader *reader, IrToken *token)
{
    char sigil = *reader->next++;
    token->kind = (IrTokenKind)((const char *)memchr(sigils, sigil, sizeof sigils) - sigils);
    token->text = scan_name(reader, 0, "_.$%");
    if (!*token->text)
        ir_reader_error(reader, token->at, "expected a name or a number after '%c'", sigil);
}

static void scan(IrReader *reader)
{
    skip_blanks(reader);
    IrToken *token = &reader->token;
    *token = (IrToken){TOKEN_END, "", reader->line};
    token->at.column = (uint32_t)(reader->next - reader->line_start) + 1;
    int c = peek(reader, 0);
    if (c == '\n') {
        token->kind = TOKEN_NEWLINE;
        reader->line_start = ++reader->next;
        reader->line.line++;
    } else if (c == '"') {
        scan_string(reader, token);
    } else if (isalpha(c) || c == '_') {
        scan_word(reader, token);
    } else if (isdigit(c) || (c == '-' && isdigit(peek(reader, 1)))) {
        *token = (IrToken){TOKEN_NUMBER, scan_name(reader, 1, "."), token->at};
    } else if (is_among(c, "%@$#!")) {
        scan_after_sigil(reader, token);
    } else if (is_among(c, "=,+[]{}()")) {
        *token = (IrToken){TOKEN_MARK, scan_bytes(reader, 1), token->at};
    } else if (c != -1) {
        ir_reader_error(reader, token->at, isprint(c) ? "unexpected '%c'" : "unexpected byte %#x",
                        c);
    }
}

IrReader ir_reader_begin(Arena *arena, Diag *diag, const char *name, const char *text,
                         size_t length)
{
    IrReader reader = {arena, diag, text, text + length, text, .line = {name, 1, 0}};
    do
        scan(&reader);
    while (reader.token.kind == TOKEN_NEWLINE);
    return reader;
}

/* ---- Taking tokens ---- */

IrToken ir_take_token(IrReader *reader)
{
    IrToken token = reader->token;
    scan(reader);
    return token;
}

bool ir_at_line_end(const IrReader *reader)
{
    return reader->token.kind == TOKEN_NEWLINE || reader->token.kind == TOKEN_END;
}

static bool take_if(IrReader *reader, bool matches)
{
    if (matches)
        scan(reader);
    return matches;
}

bool ir_accept_word(IrReader *reader, const char *word)
{
    return take_if(reader,
                   reader->token.kind == TOKEN_WORD && strcmp(reader->token.text, word) == 0);
}

bool ir_accept_one_of(IrReader *reader, const IrWords *words, uint32_t *value)
{
    return take_if(reader, reader->token.kind == TOKEN_WORD &&
                               ir_find_word(words, reader->token.text, value));
}

bool ir_accept_mark(IrReader *reader, char mark)
{
    return take_if(reader, reader->token.kind == TOKEN_MARK && *reader->token.text == mark);
}

IrToken ir_read_token(IrReader *reader, IrTokenKind kind, const char *what)
{
    if (reader->token.kind != kind)
        ir_reader_expected(reader, what);
    return ir_take_token(reader);
}

uint32_t ir_read_one_of(IrReader *reader, const IrWords *words)
{
    uint32_t value = 0;
    if (ir_accept_one_of(reader, words, &value))
        return value;
    Text what = {.arena = reader->arena};
    const char *separator = " (";
    text_puts(&what, words->what);
    for (uint32_t i = 0; i < words->count; i++) {
        if (words->items[i]) {
            text_printf(&what, "%s%s", separator, words->items[i]);
            separator = ", ";
        }
    }
    text_puts(&what, ")");
    ir_reader_expected(reader, text_string(&what));
    return 0;
}

void ir_read_mark(IrReader *reader, char mark)
{
    if (!ir_accept_mark(reader, mark))
        ir_reader_expected(reader, (char[]){'\'', mark, '\'', '\0'});
}

void ir_read_line_end(IrReader *reader)
{
    if (!ir_at_line_end(reader))
        ir_reader_expected(reader, "the end of the line");
    while (reader->token.kind == TOKEN_NEWLINE)
        scan(reader);
}

/* ---- Numbers ---- */

static bool parse_unsigned(const char *text, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, starts_with(text, "0x") ? 16 : 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

uint64_t ir_read_unsigned(IrReader *reader, IrTokenKind kind, uint64_t most)
{
    uint64_t value = 0;
    bool is_number = reader->token.kind == kind && parse_unsigned(reader->token.text, &value);
    if (take_if(reader, is_number && value <= most))
        return value;
    const char *sigil = &sigils[kind];
    ir_reader_expected(reader, arena_printf(reader->arena, "a number from %.1s0 to %.1s%" PRIu64,
                                            sigil, sigil, most));
    return 0;
}

uint32_t ir_read_site(IrReader *reader)
{
    SrcLoc at = reader->token.at;
    uint32_t site = (uint32_t)ir_read_unsigned(reader, TOKEN_SITE, UINT32_MAX);
    if (site > reader->highest_site) {
        reader->highest_site = site;
        reader->highest_site_at = at;
    }
    return site;
}

static bool parse_integer(const char *text, IrType type, uint64_t *bits)
{
    bool is_negative = *text == '-';
    uint64_t magnitude = 0, all = low_bits(ir_type_bits(type));
    if (!parse_unsigned(text + is_negative, &magnitude))
        return false;
    *bits = (is_negative ? -magnitude : magnitude) & all;
    return magnitude <= (is_negative ? all / 2 + 1 : all);
}

static bool parse_fraction(const char *text, IrType type, uint64_t *bits)
{
    char *end = NULL;
    *bits = type == IR_I32 ? f32_bits(strtof(text, &end)) : f64_bits(strtod(text, &end));
    return !*end && type >= IR_I32;
}

uint64_t ir_number_bits(IrReader *reader, IrToken number, IrType type)
{
    uint64_t bits = 0;
    bool fits = strchr(number.text, '.') ? parse_fraction(number.text, type, &bits)
                                         : parse_integer(number.text, type, &bits);
    if (!fits)
        ir_reader_error(reader, number.at, "'%.60s' is not a number of type %s", number.text,
                        ir_word(&ir_type_words, type));
    return bits;
}
