/* The rewrites that tokens alone decide. */
#include <string.h>

#include "compiler/fixups/rewrite.h"

enum { CHEVRONS = 3, SHAPE_ARGUMENTS = 2 };

void rewrite_find_braced_macros(const Source *source, Map *braced_macros)
{
    VEC_FOR_EACH (token, &source->tokens) {
        if (spelled(token, "#") && spelled(token + 1, "define") && token[2].kind == TOKEN_WORD &&
            spelled(token + 3, "{"))
            map_put(braced_macros, token[2].at, token[2].length, braced_macros);
    }
}

static int run_length(const Token *token, const char *mark)
{
    int length = 0;
    while (spelled(token + length, mark))
        length++;
    return length;
}

static bool is_opening_bracket(const Token *token)
{
    return token->kind == TOKEN_MARK && strchr("([{", *token->at);
}

static bool ends_launch_search(const Token *token)
{
    return token->kind == TOKEN_END || (token->kind == TOKEN_MARK && strchr(";)]}", *token->at)) ||
           run_length(token, "<") >= CHEVRONS;
}

static const Token *past_directives(const Token *token)
{
    while (spelled(token, "#")) {
        while (token->kind != TOKEN_END)
            token++;
        token += *token->at != '\0';
    }
    return token;
}

/* The first of the three closing chevrons, or NULL. Template arguments inside may end in three as
 * well, so it is the last such run in the statement. */
static const Token *find_closing(const Token *token)
{
    const Token *closing = NULL;
    for (; !ends_launch_search(token = past_directives(token)); token++) {
        if (run_length(token, ">") == CHEVRONS)
            closing = token;
        if (is_opening_bracket(token) && (token = token_closing(token))->kind == TOKEN_END)
            break;
    }
    return closing;
}

static void join_chevrons(Source *source, const Token *first)
{
    /* In N<T>>>>, Clang would take the first three for the launch's. */
    bool ends_template = spelled(first, ">") && first->at[-1] == '>';
    if (first[CHEVRONS - 1].at == first->at + CHEVRONS - 1 && !ends_template)
        return;
    source_edit(source, first->at, 1, spelled(first, "<") ? "<<<" : ends_template ? " >>>" : ">>>");
    for (int i = 1; i < CHEVRONS; i++)
        source_edit(source, first[i].at, 1, "");
}

static void name_braced_shapes(Source *source, const Token *token, const Token *closing,
                               const Map *braced_macros)
{
    for (int argument = 0; argument < SHAPE_ARGUMENTS && token < closing; argument++, token++) {
        if (spelled(token, "{"))
            source_edit(source, token->at, 0, "dim3");
        else if (token->kind == TOKEN_WORD && map_get(braced_macros, token->at, token->length))
            source_edit(source, token->at, 0, "dim3 ");
        while (token < closing && !spelled(token, ","))
            token = (is_opening_bracket(token) ? token_closing(token) : token) + 1;
    }
}

static void rewrite_launch(Source *source, const Token *opening, const Map *braced_macros)
{
    if (spelled(opening - 1, "operator")) {
        /* operator<<<T> names a template, but Clang's lexer sees a launch. */
        if (opening[2].at == opening[1].at + 1)
            source_edit(source, opening[2].at, 0, " ");
        return;
    }
    const Token *closing = find_closing(opening + CHEVRONS);
    join_chevrons(source, opening);
    if (!closing)
        return;
    name_braced_shapes(source, opening + CHEVRONS, closing, braced_macros);
    join_chevrons(source, closing);
}

static bool defines_launch(const Source *source, const Token *name)
{
    bool in_macro = false;
    VEC_FOR_EACH (token, &source->tokens) {
        in_macro &= token->kind != TOKEN_END;
        in_macro |=
            spelled(token, "#") && spelled(token + 1, "define") && spelled_alike(token + 2, name);
        if (in_macro && run_length(token, "<") == CHEVRONS)
            return true;
    }
    return false;
}

void rewrite_braced_macro_argument(Source *source, const Token *open, const Source *header)
{
    if (!spelled(open, "{") || (!spelled(open - 1, ",") && !spelled(open - 1, "(")))
        return;
    const Token *call = open - 1;
    while (call->kind != TOKEN_END && !(spelled(call, "(") && token_closing(call) > open))
        call--;
    if (call->kind != TOKEN_END && defines_launch(header, call - 1))
        source_edit(source, open->at, 0, "dim3");
}

/* C++ wants alignas before all specifiers; C's spelling, which Clang also takes, goes anywhere. */
static void rewrite_alignas(Source *source, const Token *keyword)
{
    static const char *const specifiers[] = {
        "__shared__", "__device__", "__constant__", "__managed__", "static",
        "extern",     "const",      "volatile",     "constexpr",   NULL,
    };
    if (spelled_as_any(keyword - 1, specifiers))
        source_edit(source, keyword->at, keyword->length, "_Alignas");
}

void rewrite_tokens(Source *source, const Map *braced_macros)
{
    VEC_FOR_EACH (token, &source->tokens) {
        if (spelled(token, "<") && !spelled(token - 1, "<") && run_length(token, "<") == CHEVRONS)
            rewrite_launch(source, token, braced_macros);
        else if (spelled(token, "alignas"))
            rewrite_alignas(source, token);
    }
}
