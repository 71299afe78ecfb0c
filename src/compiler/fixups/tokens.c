#include "compiler/fixups/tokens.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

static bool is_word_char(char c)
{
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' ||
           c == '$';
}

static size_t line_break_length(const char *at)
{
    return at[0] == '\r' ? 1 + (at[1] == '\n') : at[0] == '\n';
}

static size_t splice_length(const char *at)
{
    return at[0] == '\\' && line_break_length(at + 1) ? 1 + line_break_length(at + 1) : 0;
}

/* 1 for ASCII and for a byte that starts no UTF-8 sequence. */
static size_t character_length(const char *at)
{
    unsigned char lead = at[0];
    size_t length = lead < 0xc2 || lead > 0xf4 ? 1 : 2 + (lead >= 0xe0) + (lead >= 0xf0);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 1;
    }
    return length;
}

/* In GBK, Big5 and Shift JIS a character's second byte may be that of a backslash. */
static bool ends_in_double_byte(const char *comment, const char *backslash)
{
    const char *at = comment;
    while (at < backslash && ((unsigned char)*at < 0x80 || character_length(at) > 1))
        at += character_length(at);
    if (at == backslash)
        return false; /* it is UTF-8 */
    for (at = comment; at < backslash;)
        at += (unsigned char)*at < 0x80 ? 1 : 2;
    return at > backslash;
}

static const char *skip_line_comment(Source *source, const char *start, const char *end)
{
    const char *at = start;
    while (at < end && !line_break_length(at)) {
        if (!splice_length(at)) {
            at++;
        } else if (ends_in_double_byte(start, at)) {
            VEC_PUSH(source->arena, &source->false_splices, at);
            return at + 1;
        } else {
            start = at += splice_length(at);
        }
    }
    return at;
}

static const char *skip_past(const char *at, const char *end, const char *ending, size_t length)
{
    const char *found = memmem(at, end - at, ending, length);
    return found ? found + length : end;
}

/* An unclosed quote, as in the prose of an `#if 0`, ends with its line. */
static const char *skip_quoted(const char *at, const char *end)
{
    char quote = *at++;
    while (at < end && *at != quote && !line_break_length(at))
        at += splice_length(at) ? splice_length(at) : 1 + (*at == '\\' && at + 1 < end);
    return at < end && *at == quote ? at + 1 : at;
}

static const char *skip_raw_string(const char *quote, const char *end)
{
    size_t length = strcspn(quote + 1, "( \n");
    if (length > LONGEST_RAW_DELIMITER || quote[1 + length] != '(')
        return skip_quoted(quote, end);
    char ending[LONGEST_RAW_DELIMITER + 2] = ")";
    memcpy(ending + 1, quote + 1, length);
    ending[length + 1] = '"';
    return skip_past(quote + 1 + length, end, ending, length + 2);
}

/* `words` ends with NULL. */
static bool is_any_of(const Token *token, const char *const *words)
{
    for (; *words; words++) {
        if (token->length == strlen(*words) && memcmp(token->at, *words, token->length) == 0)
            return true;
    }
    return false;
}

static Token read_token(const char *start, const char *end)
{
    static const char *const raw_prefixes[] = {"R", "LR", "uR", "UR", "u8R", NULL};
    if (*start == '"' || *start == '\'')
        return (Token){TOKEN_LITERAL, skip_quoted(start, end) - start, start};
    if ((unsigned char)*start >= 0x80)
        return (Token){TOKEN_FOREIGN, character_length(start), start};
    if (!is_word_char(*start))
        return (Token){TOKEN_MARK, 1, start};

    bool is_number = *start >= '0' && *start <= '9';
    const char *at = start;
    while (is_word_char(*at) || (is_number && *at == '\'' && is_word_char(at[1])))
        at++;
    Token word = {TOKEN_WORD, at - start, start};
    if (*at == '"' && is_any_of(&word, raw_prefixes))
        return (Token){TOKEN_LITERAL, skip_raw_string(at, end) - start, start};
    return word;
}

Source source_read(Arena *arena, const char *text, size_t length)
{
    Source source = {.arena = arena, .text = text, .length = length};
    const char *at = text, *end = text + length;
    bool in_directive = false;
    VEC_PUSH(arena, &source.tokens, (Token){TOKEN_END, 0, at});
    while (at < end) {
        if (line_break_length(at) && in_directive) {
            VEC_PUSH(arena, &source.tokens, (Token){TOKEN_END, 0, at});
            in_directive = false;
        } else if ((unsigned char)*at <= ' ') {
            at++;
        } else if (splice_length(at)) {
            at += splice_length(at);
        } else if (at[0] == '/' && at[1] == '/') {
            at = skip_line_comment(&source, at, end);
        } else if (at[0] == '/' && at[1] == '*') {
            at = skip_past(at + 2, end, "*/", 2);
        } else {
            in_directive |= *at == '#';
            VEC_PUSH(arena, &source.tokens, read_token(at, end));
            at += VEC_LAST(&source.tokens).length;
        }
    }
    VEC_PUSH(arena, &source.tokens, (Token){TOKEN_END, 0, end});
    return source;
}

void source_edit(Source *source, const char *at, size_t removed, const char *inserted)
{
    uint32_t place = source->edits.count;
    while (place > 0 && source->edits.items[place - 1].at > at)
        place--;
    if (place > 0 && source->edits.items[place - 1].at == at)
        return;
    VEC_PUSH(source->arena, &source->edits, (Edit){0});
    Edit *edits = source->edits.items;
    memmove(edits + place + 1, edits + place, (source->edits.count - 1 - place) * sizeof *edits);
    edits[place] = (Edit){at, removed, inserted};
}

Text source_edited(Source *source)
{
    Text text = {.arena = source->arena};
    const char *copied = source->text;
    VEC_FOR_EACH (edit, &source->edits) {
        if (edit->at < copied)
            continue;
        text_append(&text, copied, edit->at - copied);
        text_puts(&text, edit->inserted);
        copied = edit->at + edit->removed;
    }
    text_append(&text, copied, source->text + source->length - copied);
    return text;
}

uint32_t token_code_point(const Token *token)
{
    unsigned char lead = token->at[0];
    uint32_t point = token->length == 1 ? lead : lead & (0x7f >> token->length);
    for (uint32_t i = 1; i < token->length; i++)
        point = point << 6 | (token->at[i] & 0x3f);
    return point;
}
