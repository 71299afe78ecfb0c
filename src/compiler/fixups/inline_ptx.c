#include <ctype.h>

#include "compiler/fixups/rewrite.h"

static void escape_registers(Source *source, const Token *literal)
{
    for (const char *at = literal->at; at + 1 < literal->at + literal->length; at++) {
        if (*at != '%')
            continue;
        if (isalpha((unsigned char)at[1]) || at[1] == '_')
            source_edit(source, at, 0, "%");
        at++;
    }
}

static void rewrite_statement(Source *source, const Token *open, bool for_device)
{
    const Token *close = token_closing(open), *operands = open;
    while (operands < close && !spelled(operands, ":"))
        operands++;
    if (operands == close)
        return; /* With no operands, % means nothing to Clang either. */
    for (const Token *token = open; token < operands; token++) {
        if (for_device && token->kind == TOKEN_LITERAL)
            escape_registers(source, token);
    }
    /* nvcc needs no comma between operands. */
    for (const Token *token = operands; token < close; token++) {
        if (spelled(token, "(") && (token = token_closing(token)) < close &&
            token[1].kind == TOKEN_LITERAL)
            source_edit(source, token[1].at, 0, ",");
    }
}

void rewrite_inline_ptx(Source *source, bool for_device)
{
    static const char *const keywords[] = {"asm", "__asm", "__asm__", NULL};
    VEC_FOR_EACH (token, &source->tokens) {
        if (!spelled_as_any(token, keywords))
            continue;
        const Token *open = token[1].kind == TOKEN_WORD ? token + 2 : token + 1;
        if (spelled(open, "("))
            rewrite_statement(source, open, for_device);
    }
}
