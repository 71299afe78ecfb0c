/* C++ and pragmas that nvcc lets through with a warning at most. */
#include <string.h>

#include "compiler/fixups/rewrite.h"

bool rewrite_bad_unroll(Source *source, const Token *token)
{
    while (token[-1].kind != TOKEN_END && !spelled(token, "#"))
        token--;
    return spelled(token, "#") && spelled(token + 1, "pragma") && spelled(token + 2, "unroll") &&
           source_replace(source, token, "//");
}

bool rewrite_stray_unroll(Source *source, const Token *statement)
{
    const Token *last = statement - 1;
    if (last == source->tokens.items)
        return false;
    if (last->kind == TOKEN_END)
        return rewrite_bad_unroll(source, last);
    if (spelled(last, ")") && last[-1].kind == TOKEN_LITERAL && spelled(last - 2, "(") &&
        spelled(last - 3, "_Pragma")) {
        for (const Token *token = last - 3; token <= last; token++)
            source_replace(source, token, "");
        return true;
    }
    /* A word that is a statement by itself can only be the macro that holds the pragma. */
    return last->kind == TOKEN_WORD && token_ends_statement(last - 1) && !spelled(last, "else") &&
           !spelled(last, "do") && source_replace(source, last, "");
}

bool rewrite_legacy_reference(Source *source, const Token *name)
{
    if (spelled(name, "texture"))
        return source_replace(source, name, "__heddle_texture_reference");
    return spelled(name, "surface") && source_replace(source, name, "__heddle_surface_reference");
}

bool rewrite_misplaced_alignas(Source *source, const Token *keyword)
{
    return spelled(keyword, "alignas") &&
           source_replace(source, keyword, spelled(keyword - 1, "]") ? "__align__" : "_Alignas");
}

/* To nvcc it is an attribute, which may stand where Clang's keyword may not. */
bool rewrite_misplaced_noinline(Source *source, const Token *keyword)
{
    return spelled(keyword, "__noinline__") &&
           source_replace(source, keyword, "__attribute__((noinline))");
}

bool rewrite_needless_template(Source *source, const Token *name)
{
    return spelled(name - 1, "template") && spelled(name + 1, "(") &&
           source_replace(source, name - 1, "");
}

static bool is_doubled(const Token *token, const char *mark)
{
    return spelled(token, mark) && token->at[1] == token->at[0];
}

/* The `>` that ends the template arguments at `open`; NULL if they seem to be none. */
static const Token *closing_angle(const Token *open)
{
    int depth = 0;
    for (const Token *token = open; !token_ends_statement(token); token++) {
        if (is_doubled(token, "&") || is_doubled(token, "|") || spelled(token, "?"))
            break;
        depth += spelled(token, "<") - spelled(token, ">");
        if (!depth)
            return token;
    }
    return NULL;
}

/* The member's name, if `::`, `.` or `->` is at the token; else NULL. */
static const Token *member_at(const Token *token)
{
    if (is_doubled(token, ":") || (spelled(token, "-") && spelled(token + 1, ">")))
        return token + 2;
    return spelled(token, ".") ? token + 1 : NULL;
}

/* nvcc first reads `a.f<N>(x)` as two comparisons, so there must be an x. */
bool rewrite_missing_template(Source *source, const Token *name)
{
    bool is_member =
        spelled(name - 1, ".") || (name[-1].kind == TOKEN_MARK && member_at(name - 2) == name);
    for (; name && name->kind == TOKEN_WORD; is_member = true) {
        const Token *last = spelled(name + 1, "<") ? closing_angle(name + 1) : name;
        if (!last)
            return false;
        if (is_member && last != name && spelled(last + 1, "(") && !spelled(last + 2, ")")) {
            source_edit(source, name->at, 0, "template ");
            return true;
        }
        name = member_at(last + 1);
    }
    return false;
}

bool rewrite_untyped_main(Source *source, const Token *name)
{
    return spelled(name, "main") && !spelled(name - 1, "int") &&
           source_replace(source, name, "int main");
}

bool rewrite_untagged_class(Source *source, const Token *token)
{
    const Token *open = token;
    while (!token_ends_statement(open))
        open++;
    const Token *close = token_closing(open), *name = close + 1;
    if (!spelled(open, "{") || close->kind == TOKEN_END || name->kind != TOKEN_WORD ||
        spelled(name + 1, "(") || !declaration_specifier(open, "typedef"))
        return false;
    const Token *place = declaration_specifier(open, ":");
    source_edit(source, (place ? place : open)->at, 0,
                arena_printf(source->arena, " %.*s ", (int)name->length, name->at));
    return true;
}

/* `const int a = 1, b = 2;` becomes `int a, b; a = 1, b = 2;`. */
bool rewrite_bypassed_initialiser(Source *source, const Token *name)
{
    bool is_pointer = spelled(name - 1, "*");
    if (!spelled(name + 1, "=") || (!is_pointer && name[-1].kind != TOKEN_WORD) ||
        declaration_specifier(name, "auto") || declaration_specifier(name, "constexpr") ||
        declaration_specifier(name, "="))
        return false;
    Text names = {.arena = source->arena};
    text_append(&names, name->at, name->length);
    const Token *token = name;
    for (; token->kind != TOKEN_END && !spelled(token, ";"); token += token->kind != TOKEN_END) {
        if (spelled(token, ",") && (token[1].kind != TOKEN_WORD || !spelled(token + 2, "=")))
            return false;
        if (spelled(token, ","))
            text_printf(&names, ", %.*s", (int)token[1].length, token[1].at);
        if (token->kind == TOKEN_MARK && strchr("([{", *token->at))
            token = token_closing(token);
    }
    if (!spelled(token, ";"))
        return false;
    text_puts(&names, "; ");
    source_edit(source, name->at, 0, text_string(&names));
    const Token *constant = is_pointer ? NULL : declaration_specifier(name, "const");
    return !constant || source_replace(source, constant, "");
}

/* The marker has the precedence of the operator that it joins, so no operand need be found. */
bool rewrite_void_arithmetic(Source *source, const Token *sign)
{
    if ((!spelled(sign, "+") && !spelled(sign, "-")) || sign->at[1] == sign->at[0] ||
        spelled(sign + 1, "__heddle_bytes") || spelled(sign - 1, "__heddle_bytes"))
        return false;
    if (spelled(sign + 1, "="))
        return !spelled(sign + 2, "__heddle_bytes") &&
               source_replace(source, sign + 1, "= __heddle_bytes =");
    source_edit(source, sign->at, 0, "+ __heddle_bytes ");
    return true;
}

bool rewrite_long_shift(Source *source, const Token *sign)
{
    if ((!spelled(sign, "<") && !spelled(sign, ">")) || sign->at[1] != sign->at[0] ||
        spelled(sign + 2, "=") || spelled(sign + 2, "__heddle_shift") ||
        spelled(sign - 1, "__heddle_shift"))
        return false;
    source_edit(source, sign->at, 0, "<< __heddle_shift ");
    return true;
}

bool rewrite_narrow_pointer_cast(Source *source, const Token *cast)
{
    if (spelled(cast, "reinterpret_cast"))
        return source_replace(source, cast, "__heddle_truncate");
    const Token *close = token_closing(cast);
    return spelled(cast, "(") && spelled(close, ")") &&
           !(spelled(close + 1, "(") && spelled(close + 2, "__UINTPTR_TYPE__")) &&
           source_replace(source, close, ")(__UINTPTR_TYPE__)");
}

bool rewrite_pointer_against_zero(Source *source, const Token *sign)
{
    if (!spelled(sign, "<") && !spelled(sign, ">"))
        return false;
    const Token *zero = sign + 1 + spelled(sign + 1, "=");
    return (spelled(zero, "0") || spelled(zero, "NULL")) &&
           source_replace(source, zero, "__heddle_null()");
}
