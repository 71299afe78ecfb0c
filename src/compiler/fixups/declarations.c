/* To nvcc, declarations that differ only in execution space are one function. To Clang they are
 * overloads, or an error. These edits make them agree. */
#include <string.h>

#include "compiler/fixups/rewrite.h"

bool declaration_has_body(const Token *name)
{
    const Token *token = name;
    while (!token_ends_statement(token)) {
        if (spelled(token, "(") && (token = token_closing(token))->kind == TOKEN_END)
            return false;
        token++;
    }
    return spelled(token, "{");
}

/* From the `>` of A<T> to the A. */
static const Token *template_name(const Token *token)
{
    for (int depth = 0; token->kind != TOKEN_END; token--) {
        depth += spelled(token, ">") - spelled(token, "<");
        if (depth == 0)
            return token - 1;
    }
    return token;
}

/* From the f of A<T>::B::f to the A. */
static const Token *qualified_start(const Token *name)
{
    while (spelled(name - 1, ":") && spelled(name - 2, ":")) {
        const Token *scope = spelled(name - 3, ">") ? template_name(name - 3) : name - 3;
        if (scope->kind != TOKEN_WORD || spelled(scope, "void"))
            return name - 2;
        name = scope;
    }
    return name;
}

void declaration_add_space(Source *source, const Token *name, ExecutionSpace space)
{
    const char *attribute = space == SPACE_GLOBAL   ? "__global__ "
                            : space == SPACE_DEVICE ? "__device__ "
                                                    : "__host__ __device__ ";
    const char *at = qualified_start(name)->at;
    size_t length = strlen(attribute);
    if ((size_t)(at - source->text) < length || memcmp(at - length, attribute, length) != 0)
        source_edit(source, at, 0, attribute);
}

const Token *declaration_specifier(const Token *name, const char *spelling)
{
    for (const Token *token = name - 1; !token_ends_statement(token); token--) {
        if (spelled(token, spelling))
            return token;
    }
    return NULL;
}

static unsigned written_space(const Token *name)
{
    return (declaration_specifier(name, "__host__") ? SPACE_HOST : 0) |
           (declaration_specifier(name, "__device__") ? SPACE_DEVICE : 0) |
           (declaration_specifier(name, "__global__") ? SPACE_GLOBAL : 0);
}

/* Where a macro hides the template's space, each run tries the next. */
void declaration_match_template(Source *source, const Token *name, const Token *primary)
{
    const Token *start = qualified_start(name);
    if (written_space(primary))
        declaration_add_space(source, name, (ExecutionSpace)written_space(primary));
    else if (!written_space(name))
        declaration_add_space(source, name, SPACE_HOST_DEVICE);
    else if (spelled(start - 1, "__device__") && spelled(start - 2, "__host__"))
        source_replace(source, start - 2, "");
    else if (spelled(start - 1, "__device__"))
        source_replace(source, start - 1, "__global__");
}

bool declaration_is_for_device(const Source *source, const Token *inner)
{
    unsigned space = written_space(inner), depth = 0;
    for (const Token *token = inner - 1; !space && token > source->tokens.items; token--) {
        if (spelled(token, "{") && !depth)
            space = written_space(token);
        else
            depth += spelled(token, "}") - spelled(token, "{");
    }
    return space && !(space & SPACE_HOST);
}

static bool is_inline(const Token *name)
{
    return declaration_specifier(name, "inline") || declaration_specifier(name, "__inline__") ||
           declaration_specifier(name, "__forceinline__");
}

bool declaration_share_with_host(Source *source, const Token *name)
{
    const Token *device = declaration_specifier(name, "__device__");
    if (!device || declaration_specifier(name, "__host__"))
        return false;
    bool needs_inline = !is_inline(name) && !spelled(device - 1, "]");
    source_edit(source, device->at, 0, needs_inline ? "inline __host__ " : "__host__ ");
    return true;
}

bool declaration_free_defaulted(Source *source, const Token *name)
{
    const Token *end = name;
    while (!token_ends_statement(end))
        end++;
    if (!spelled(end - 1, "default") || !spelled(end - 2, "="))
        return false;
    const Token *device = declaration_specifier(name, "__device__"),
                *host = declaration_specifier(name, "__host__");
    return !device != !host && source_replace(source, device ? device : host, "");
}

/* The `~` of the class's own declaration of this destructor, or NULL. */
static const Token *find_member_destructor(const Source *source, const Token *name)
{
    VEC_FOR_EACH (token, &source->tokens) {
        if (spelled(token, "~") && spelled_alike(token + 1, name) && spelled(token + 2, "(") &&
            !declaration_has_body(token) &&
            (token[-1].kind == TOKEN_WORD || token_ends_statement(token - 1) ||
             (spelled(token - 1, ":") && !spelled(token - 2, ":"))))
            return token;
    }
    return NULL;
}

/* The qualifiers are copied as words, since they may be macros. */
static void inherit_qualifiers(Source *source, const Token *definition, const Token *member)
{
    Text missing = {.arena = source->arena};
    bool has_any = false;
    for (const Token *token = member - 1; token->kind == TOKEN_WORD; token--) {
        const char *word = arena_strndup(source->arena, token->at, token->length);
        if (spelled(token, "virtual"))
            continue;
        has_any = true;
        if (!declaration_specifier(definition, word))
            text_printf(&missing, "%s ", word);
    }
    if (!has_any && declaration_specifier(definition, "__device__") &&
        !declaration_specifier(definition, "__host__"))
        text_puts(&missing, "__host__ ");
    if (missing.length)
        source_edit(source, qualified_start(definition)->at, 0, text_string(&missing));
}

void declaration_match_destructors(Source *source, const Source *header)
{
    VEC_FOR_EACH (token, &source->tokens) {
        if (!spelled(token, "~") || !spelled(token - 1, ":") || !spelled(token - 2, ":") ||
            token[1].kind != TOKEN_WORD || !declaration_has_body(token))
            continue;
        const Token *member = find_member_destructor(header, token + 1);
        if (member)
            inherit_qualifiers(source, token, member);
    }
}

const Token *declaration_around(const Source *source, const Token *inner)
{
    const Token *start = source->tokens.items + 1;
    unsigned depth = 0;
    for (const Token *token = start; token < inner; token++) {
        bool is_first = token == start;
        if (spelled(token, "#")) {
            while (token->kind != TOKEN_END)
                token++;
            start = is_first ? token + 1 : start;
        } else if (spelled(token, "{") && !depth &&
                   (token[-1].kind == TOKEN_LITERAL || declaration_specifier(token, "namespace"))) {
            start = token + 1;
        } else if (spelled(token, "{")) {
            depth++;
        } else if (spelled(token, "}") || spelled(token, ";")) {
            depth -= depth && spelled(token, "}");
            /* A braced initialiser in a constructor's list ends nothing. */
            if (!depth && !spelled(token + 1, ",") && !spelled(token + 1, "{"))
                start = token + 1;
        }
    }
    return start <= inner ? start : inner;
}

bool declaration_emit_only_if_used(Source *source, const Token *start)
{
    static const char *const classes[] = {"struct", "class", "union", NULL};
    static const char *const refusals[] = {"inline",     "__inline__", "__forceinline__",
                                           "__global__", "extern",     NULL};
    if (spelled(start, "template") && spelled_as_any(start + 1, classes))
        return source_replace(source, start, "extern template");
    if (spelled(start, "extern") && start[1].kind == TOKEN_LITERAL)
        start += 2;
    while (spelled(start, "template") && spelled(start + 1, "<") && spelled(start + 2, ">"))
        start += 3;
    while (spelled(start, "[") && token_closing(start)->kind != TOKEN_END)
        start = token_closing(start) + 1;
    if (start->kind != TOKEN_WORD || spelled(start, "template") || spelled_as_any(start, classes))
        return false;
    for (const Token *token = start; !token_ends_statement(token); token++) {
        if (spelled_as_any(token, refusals))
            return false;
    }
    source_edit(source, start->at, 0, "inline ");
    return true;
}
