/* Declarations of __shared__ variables that nvcc takes and Clang does not. */
#include "compiler/fixups/rewrite.h"

/* After the name and any dimensions. */
static const Token *declarator_end(const Token *name)
{
    const Token *token = name + 1;
    while (spelled(token, "[") && token_closing(token)->kind != TOKEN_END)
        token = token_closing(token) + 1;
    return token;
}

/* `__shared__ T a[4];` becomes `typedef T __t_a[4]; __HEDDLE_UNCONSTRUCTED_SHARED(a)`. */
bool rewrite_unconstructed_shared(Source *source, const Token *name)
{
    const Token *shared = declaration_specifier(name, "__shared__"), *end = declarator_end(name);
    while (spelled(end, ",") && end[1].kind == TOKEN_WORD)
        end = declarator_end(end + 1);
    if (!shared || !spelled(end, ";"))
        return false;

    Text definitions = {.arena = source->arena};
    for (const Token *token = name; token < end; token = declarator_end(token) + 1) {
        source_edit(source, token->at, 0, "__t_");
        text_printf(&definitions, "; __HEDDLE_UNCONSTRUCTED_SHARED(%.*s)", (int)token->length,
                    token->at);
    }
    source_edit(source, end->at, 0, text_string(&definitions));
    source_edit(source, shared->at, shared->length, "typedef");
    for (const Token *token = name - 1; !token_ends_statement(token); token--) {
        if (spelled(token, "static") || spelled(token, "__device__"))
            source_edit(source, token->at, token->length, "");
        else if (spelled(token, "_Alignas") || spelled(token, "alignas"))
            source_edit(source, token->at, token->length, "__align__");
    }
    return true;
}

static bool drop_beside_shared(Source *source, const Token *token, const char *specifier)
{
    while (!token_ends_statement(token))
        token++;
    const Token *dropped = declaration_specifier(token, specifier);
    /* Before a brace, these would be a function's qualifier and its parameter's. */
    return dropped && spelled(token, ";") && declaration_specifier(token, "__shared__") &&
           source_replace(source, dropped, "");
}

bool rewrite_device_shared(Source *source, const Token *token)
{
    return drop_beside_shared(source, token, "__device__");
}

bool rewrite_sized_extern_shared(Source *source, const Token *token)
{
    return drop_beside_shared(source, token, "extern");
}
