#include "compiler/fixups/characters.h"

#include <iconv.h>
#include <string.h>

#include "compiler/fixups/tokens.h"

enum { FULL_WIDTH_FIRST = 0xff01, FULL_WIDTH_LAST = 0xff5e, BYTE_ORDER_MARK = 0xfeff };

static const char *wide_encoding(const Text *text)
{
    const unsigned char *bytes = (const unsigned char *)text->bytes;
    if (text->length < 4)
        return NULL;
    if (!bytes[2] && !bytes[3] && (bytes[0] || bytes[1]))
        return "UTF-32LE";
    if (!bytes[0] && !bytes[1])
        return "UTF-32BE";
    /* Without a byte-order mark, the first character is ASCII. */
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || !bytes[1])
        return "UTF-16LE";
    return (bytes[0] == 0xfe && bytes[1] == 0xff) || !bytes[0] ? "UTF-16BE" : NULL;
}

static void decode(Text *text)
{
    const char *encoding = wide_encoding(text);
    if (!encoding)
        return;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return;
    size_t unread = text->length, capacity = 2 * unread, room = capacity;
    char *in = text->bytes, *utf8 = ARENA_ARRAY(text->arena, char, capacity + 1), *out = utf8;
    bool whole = iconv(converter, &in, &unread, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (whole)
        *text = (Text){text->arena, utf8, out - utf8, capacity + 1};
}

static bool is_blank(uint32_t point)
{
    return point == 0xa0 || (point >= 0x2000 && point <= 0x200a) || point == 0x202f ||
           point == 0x205f || point == 0x3000;
}

static bool is_invisible(uint32_t point)
{
    return point == 0x200b || point == 0x2060 || point == BYTE_ORDER_MARK;
}

static void tidy(Source *source)
{
    static const char gbk_space[] = "\xa1\xa1";
    VEC_FOR_EACH (token, &source->tokens) {
        if (token->kind != TOKEN_FOREIGN)
            continue;
        uint32_t point = token_code_point(token);
        if (is_blank(point))
            source_edit(source, token->at, token->length, " ");
        else if (starts_with(token->at, gbk_space))
            source_edit(source, token->at, strlen(gbk_space), " ");
        else if (is_invisible(point) && !(point == BYTE_ORDER_MARK && token->at == source->text))
            source_edit(source, token->at, token->length, "");
    }
    VEC_FOR_EACH (backslash, &source->false_splices)
        source_edit(source, *backslash, 1, " ");
    /* DOS editors end a file with Ctrl-Z. */
    if (source->length && source->text[source->length - 1] == '\x1a')
        source_edit(source, source->text + source->length - 1, 1, "");
}

void characters_normalise(Text *text)
{
    decode(text);
    Source source = source_read(text->arena, text_string(text), text->length);
    tidy(&source);
    *text = source_edited(&source);
}

static const struct {
    uint32_t point;
    const char *name, *ascii;
} lookalikes[] = {
    {0x00ab, "left angle quote", "<<"},
    {0x00bb, "right angle quote", ">>"},
    {0x00d7, "multiplication sign", "*"},
    {0x2010, "hyphen", "-"},
    {0x2013, "en dash", "-"},
    {0x2014, "em dash", "--"},
    {0x2018, "left curly single quote", "'"},
    {0x2019, "right curly single quote", "'"},
    {0x201c, "left curly double quote", "\""},
    {0x201d, "right curly double quote", "\""},
    {0x201e, "low curly double quote", "\""},
    {0x2026, "ellipsis", "..."},
    {0x2212, "minus sign", "-"},
    {0x2217, "asterisk operator", "*"},
    {0x3001, "ideographic comma", ","},
    {0x3002, "ideographic full stop", "."},
    {0x300a, "left double angle bracket", "<<"},
    {0x300b, "right double angle bracket", ">>"},
    {0x3010, "left lenticular bracket", "["},
    {0x3011, "right lenticular bracket", "]"},
    {0xff08, "full-width left parenthesis", "("},
    {0xff09, "full-width right parenthesis", ")"},
    {0xff0c, "full-width comma", ","},
    {0xff1a, "full-width colon", ":"},
    {0xff1b, "full-width semicolon", ";"},
};

static const char *explain(Arena *arena, uint32_t point)
{
    const char *name = NULL, *ascii = NULL;
    if (point >= FULL_WIDTH_FIRST && point <= FULL_WIDTH_LAST) {
        ascii = arena_printf(arena, "%c", '!' + point - FULL_WIDTH_FIRST);
        name = arena_printf(arena, "full-width %s", ascii);
    }
    for (size_t i = 0; i < ARRAY_LEN(lookalikes); i++) {
        if (lookalikes[i].point == point) {
            name = lookalikes[i].name;
            ascii = lookalikes[i].ascii;
        }
    }
    return name ? arena_printf(arena,
                               "this line has the %s (U+%04X), which C++ does not know; "
                               "type %s in its place",
                               name, point, ascii)
                : NULL;
}

/* GBK keeps the full-width forms in row 0xa3 and the curly quotes in row 0xa1, and Windows-1252 has
 * its curly quotes from 0x91. */
static uint32_t legacy_code_point(const char *at)
{
    static const uint32_t quotes[] = {0x2018, 0x2019, 0x201c, 0x201d};
    unsigned char first = at[0], second = at[1];
    if (first == 0xa3 && second >= 0xa1 && second < 0xff)
        return FULL_WIDTH_FIRST + second - 0xa1;
    if (first == 0xa1 && second >= 0xae && second <= 0xb1)
        return quotes[second - 0xae];
    return first >= 0x91 && first <= 0x94 ? quotes[first - 0x91] : first;
}

const char *characters_explain_lookalike(Arena *arena, const char *line)
{
    Source source = source_read(arena, line, strlen(line));
    VEC_FOR_EACH (token, &source.tokens) {
        if (token->kind != TOKEN_FOREIGN)
            continue;
        const char *text = explain(arena, token->length > 1 ? token_code_point(token)
                                                            : legacy_code_point(token->at));
        if (text)
            return text;
    }
    return NULL;
}
