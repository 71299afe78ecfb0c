/* A module: its header, then its top-level directives. */
#include "ptx/parser.h"

#include <string.h>

#include "ptx/grammar.h"

static void expect_text(Parser *p, const char *text)
{
    if (!parse_accept_text(p, text))
        parse_unexpected(p, arena_printf(p->arena, "'%s'", text));
}

/* Reads the digits at the front of `rest`. */
static uint32_t take_number(Token *rest)
{
    uint32_t number = 0;
    while (rest->length && *rest->text >= '0' && *rest->text <= '9' && number < 1000) {
        number = number * 10 + (uint32_t)(*rest->text++ - '0');
        rest->length--;
    }
    return number;
}

static void parse_version(Parser *p)
{
    expect_text(p, ".version");
    Token rest = p->token;
    uint32_t major = take_number(&rest);
    if (major == 0 || rest.length != 2 || *rest.text != '.') {
        parse_unexpected(p, "a version such as 8.0");
        return;
    }
    p->module->version = major * 10 + (uint32_t)(rest.text[1] - '0');
    parse_expect(p, TOKEN_DOUBLE);
}

static bool accept_architecture(Parser *p)
{
    Token rest = p->token;
    const char *underscore = memchr(rest.text, '_', rest.length);
    if (!underscore)
        return false;
    Token kind = {.text = rest.text, .length = (uint32_t)(underscore - rest.text)};
    rest.text = underscore + 1;
    rest.length -= kind.length + 1;
    uint32_t sm = take_number(&rest);
    if ((!token_is(kind, "sm") && !token_is(kind, "compute")) || sm < 10 || rest.length > 1)
        return false;
    p->module->target_sm = sm;
    if (rest.length)
        p->module->target_suffix = *rest.text;
    return parse_accept(p, TOKEN_NAME);
}

static void parse_target(Parser *p)
{
    Token directive = p->token;
    expect_text(p, ".target");
    do {
        if (!parse_accept_text(p, "debug") && !parse_accept_text(p, "texmode_unified") &&
            !parse_accept_text(p, "texmode_independent") && !accept_architecture(p))
            parse_unexpected(p, "a target such as sm_80");
    } while (parse_accept(p, ','));
    if (!p->module->target_sm)
        parse_fail(p, directive, "'.target' must name an architecture, such as sm_80");
}

static void parse_address_size(Parser *p)
{
    Token at = p->token;
    if (!parse_accept_text(p, ".address_size") || parse_u32(p) != 64)
        parse_fail(p, at, "only 64-bit PTX is supported: '.address_size 64' must follow '.target'");
}

static PtxLinkage parse_linkage(Parser *p)
{
    if (parse_accept_text(p, ".visible"))
        return PTX_VISIBLE;
    if (parse_accept_text(p, ".weak"))
        return PTX_WEAKLY;
    if (parse_accept_text(p, ".common"))
        return PTX_COMMON;
    return parse_accept_text(p, ".extern") ? PTX_EXTERN : PTX_STATIC;
}

static void parse_definition(Parser *p)
{
    PtxLinkage linkage = parse_linkage(p);
    if (token_is(p->token, ".entry") || token_is(p->token, ".func"))
        parse_function(p, linkage);
    else if (parse_at_variable(p))
        parse_variables(p, linkage);
    else
        parse_unexpected(p, "a kernel, a function or a variable");
}

static void parse_directive(Parser *p)
{
    if (parse_accept_text(p, ".file"))
        parse_file(p);
    else if (parse_accept_text(p, ".section"))
        parse_section(p);
    else if (parse_accept_text(p, ".alias"))
        parse_alias(p);
    else if (parse_accept_text(p, ".pragma"))
        parse_pragma(p);
    else if (!parse_accept(p, ';'))
        parse_definition(p);
}

PtxModule *parse_module(Parser p, const char *name, const char *text, size_t size)
{
    if (size > PTX_MAX_TEXT_BYTES) {
        diag_error(p.diag, (SrcLoc){name, 0, 0}, "too many bytes of PTX: the limit is %d",
                   PTX_MAX_TEXT_BYTES);
        return NULL;
    }
    while (size > 0 && text[size - 1] == '\0') /* as the driver API passes it */
        size--;
    PtxModule *module = p.module = ARENA_NEW(p.arena, PtxModule);
    module->name = name;
    module->text = text;
    p.lexer = lexer_begin(text, size);
    p.token.text = text;
    p.names = p.opcodes = p.sources = p.places = (Map){.arena = p.arena};

    parse_advance(&p);
    parse_version(&p);
    parse_target(&p);
    parse_address_size(&p);
    while (p.token.kind != TOKEN_END)
        parse_directive(&p);
    return p.failed ? NULL : module;
}

PtxModule *ptx_parse(Arena *arena, Diag *diag, const char *name, const char *text, size_t size)
{
    return parse_module((Parser){.arena = arena, .diag = diag}, name, text, size);
}

PtxModule *ptx_parse_for_linking(Arena *arena, Diag *diag, const char *name, const char *text,
                                 size_t size)
{
    return parse_module((Parser){arena, diag, .is_for_linking = true}, name, text, size);
}
