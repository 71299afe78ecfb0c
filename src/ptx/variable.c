/* Declarations of registers, variables and parameters. */
#include "ptx/grammar.h"

/* What comes before the names. */
typedef struct Declaration {
    PtxLinkage linkage;
    PtxWord space, type;
    uint32_t lanes, alignment;
    bool is_managed;
    PtxSpan span;
} Declaration;

static bool is_space(PtxWord word)
{
    return word == PTX_REG || word == PTX_GLOBAL || word == PTX_CONST || word == PTX_LOCAL ||
           word == PTX_SHARED || word == PTX_PARAM;
}

bool parse_at_variable(const Parser *p)
{
    return is_space(parse_current_word(p)) || token_is(p->token, ".align");
}

static uint32_t parse_alignment(Parser *p)
{
    Token at = p->token;
    uint32_t alignment = parse_u32(p);
    if (!is_power_of_two(alignment) || alignment > PTX_MAX_ALIGNMENT)
        parse_fail(p, at, "an alignment must be a power of two, at most %d", PTX_MAX_ALIGNMENT);
    return alignment;
}

/* What a pointer parameter points to is only advice. */
static void parse_pointee(Parser *p)
{
    if (is_space(parse_current_word(p)))
        parse_advance(p);
    if (parse_accept_text(p, ".align"))
        parse_alignment(p);
}

static void parse_attribute(Parser *p, Declaration *d)
{
    parse_expect(p, '(');
    d->is_managed = parse_accept_text(p, ".managed");
    if (!d->is_managed)
        parse_unexpected(p, "'.managed'");
    parse_expect(p, ')');
}

static bool accept_word(Parser *p, Declaration *d)
{
    PtxWord word = parse_current_word(p);
    if (is_space(word) && !d->space)
        d->space = word;
    else if ((ptx_bits(word) >= 8 || word == PTX_PRED) && !d->type)
        d->type = word;
    else if (word == PTX_V2 || word == PTX_V4)
        d->lanes = word == PTX_V2 ? 2 : 4;
    else
        return false;
    parse_advance(p);
    return true;
}

static Declaration parse_declaration(Parser *p, PtxLinkage linkage)
{
    Declaration d = {linkage, .lanes = 1, .span.begin = parse_offset(p, p->token)};
    Token first = p->token;
    while (p->token.kind == TOKEN_DOTTED) {
        if (parse_accept_text(p, ".align"))
            d.alignment = parse_alignment(p);
        else if (parse_accept_text(p, ".ptr"))
            parse_pointee(p);
        else if (parse_accept_text(p, ".attribute"))
            parse_attribute(p, &d);
        else if (token_is(p->token, ".texref") || token_is(p->token, ".surfref") ||
                 token_is(p->token, ".samplerref"))
            parse_fail(p, p->token, "'%.*s' is not supported: use a texture or surface object",
                       (int)p->token.length, p->token.text);
        else if (!accept_word(p, &d))
            parse_unexpected(p, d.type ? "a name" : "a type");
    }
    if (!d.space || !d.type)
        parse_unexpected(p, d.space ? "a type" : "a state space");
    else if (d.type == PTX_PRED && d.space != PTX_REG)
        parse_fail(p, first, "only a register can be a predicate");
    else if (!p->function && (d.space == PTX_REG || d.space == PTX_LOCAL || d.space == PTX_PARAM))
        parse_fail(p, first, ".%s is only allowed in a function", ptx_words[d.space].text);
    d.span.end = p->previous_end;
    return d;
}

static PtxSymbol *declare_registers(Parser *p, const Declaration *d, Token name)
{
    bool is_range = parse_accept(p, '<'), is_wide = d->type == PTX_B128;
    PtxRegisters registers = {p->function->register_count, is_range ? parse_u32(p) : 1,
                              (uint8_t)(is_wide ? 64 : ptx_bits(d->type)),
                              (uint8_t)(is_wide ? 2 : d->lanes)};
    if (is_range)
        parse_expect(p, '>');
    p->register_total += (uint64_t)registers.count * registers.lanes;
    if (parse_within(p, p->register_total, PTX_MAX_REGISTERS, "registers"))
        p->function->register_count += registers.count * registers.lanes;
    PtxSymbol *symbol =
        is_range ? scope_declare_range(p, name) : scope_declare(p, PTX_REGISTERS, name);
    symbol->registers = registers;
    return symbol;
}

static Shape parse_shape(Parser *p, const Declaration *d)
{
    Shape shape = {.type = d->type};
    while (parse_accept(p, '[') &&
           parse_within(p, shape.rank + 1, PTX_MAX_DIMENSIONS, "array dimensions")) {
        Token at = p->token;
        uint64_t extent = at.kind == ']' ? 0 : parse_integer(p);
        if (extent == 0 && shape.rank > 0)
            parse_fail(p, at, "only the first dimension of an array can be left open");
        shape.extents[shape.rank++] = extent;
        parse_expect(p, ']');
    }
    if (d->lanes > 1)
        shape.extents[shape.rank++] = d->lanes;
    return shape;
}

/* An open dimension counts as one. */
static uint64_t measure(const Shape *shape)
{
    uint64_t size = ptx_bits(shape->type) / 8;
    for (unsigned i = 0; i < shape->rank; i++) {
        if (__builtin_mul_overflow(size, max_u64(shape->extents[i], 1), &size))
            return UINT64_MAX;
    }
    return size;
}

static bool check_size(Parser *p, PtxWord space, uint64_t size)
{
    switch (p->is_for_linking ? PTX_GLOBAL : space) {
    case PTX_PARAM: return parse_within(p, size, PTX_MAX_PARAM_BYTES, "bytes in a parameter");
    case PTX_CONST: return parse_within(p, size, PTX_MAX_CONST_BYTES, "bytes of constant memory");
    case PTX_SHARED: return parse_within(p, size, PTX_MAX_SHARED_BYTES, "bytes of shared memory");
    case PTX_LOCAL: return parse_within(p, size, PTX_MAX_LOCAL_BYTES, "bytes of local memory");
    default: return parse_within(p, size, PTX_MAX_GLOBAL_BYTES, "bytes in a variable");
    }
}

/* A module-level variable may be declared .extern any number of times, and defined once. */
static PtxSymbol *find_or_declare(Parser *p, const Declaration *d, Token name)
{
    PtxSymbol *symbol = scope_find(p, name);
    if (symbol && p->depth == 0 && symbol->kind == PTX_VARIABLE &&
        symbol->variable->space == d->space && (!symbol->is_defined || d->linkage == PTX_EXTERN))
        return symbol;
    symbol = scope_declare(p, PTX_VARIABLE, name);
    bool in_frame = d->space == PTX_PARAM || d->space == PTX_LOCAL;
    PtxSymbols *list = in_frame ? &p->function->frame : &p->module->variables;
    symbol->index = list->count;
    VEC_PUSH(p->arena, list, symbol);
    return symbol;
}

static PtxSymbol *declare_variable(Parser *p, const Declaration *d, Token name)
{
    PtxSymbol *symbol = find_or_declare(p, d, name);
    scope_mention(p, symbol, name);
    Shape shape = parse_shape(p, d);
    if (symbol->is_defined || !check_size(p, d->space, measure(&shape)))
        return symbol;

    PtxVariable *variable = symbol->variable = ARENA_NEW(p->arena, PtxVariable);
    bool is_open = shape.rank > 0 && shape.extents[0] == 0;
    uint32_t element_size = ptx_bits(d->type) / 8 * d->lanes;
    *variable = (PtxVariable){d->space,
                              is_open ? 0 : measure(&shape),
                              max_u32(d->alignment, element_size),
                              element_size,
                              d->is_managed,
                              .image.arena = p->arena};
    if (parse_accept(p, '=')) {
        if ((d->space != PTX_GLOBAL && d->space != PTX_CONST) || d->linkage == PTX_EXTERN)
            parse_fail(p, name, "only a .global or .const definition can have an initialiser");
        variable->size = max_u64(variable->size, parse_initialiser(p, variable, &shape));
    }
    symbol->linkage = d->linkage;
    symbol->is_defined = d->linkage != PTX_EXTERN;
    symbol->head = d->span;
    symbol->rest = (PtxSpan){parse_offset(p, name), p->previous_end};
    if (d->space == PTX_CONST && symbol->is_defined)
        check_size(p, PTX_CONST, p->const_total += variable->size);
    return symbol;
}

/* NULL after a fault. */
static PtxSymbol *parse_declarator(Parser *p, const Declaration *d)
{
    Token name = parse_expect(p, TOKEN_NAME);
    if (p->failed)
        return NULL;
    return d->space == PTX_REG ? declare_registers(p, d, name) : declare_variable(p, d, name);
}

void parse_variables(Parser *p, PtxLinkage linkage)
{
    Declaration d = parse_declaration(p, linkage);
    do
        parse_declarator(p, &d);
    while (parse_accept(p, ','));
    parse_expect(p, ';');
}

PtxSymbol *parse_parameter(Parser *p)
{
    Token first = p->token;
    Declaration d = parse_declaration(p, PTX_STATIC);
    if (d.space != PTX_PARAM && (d.space != PTX_REG || p->function->is_kernel))
        parse_fail(p, first, "a parameter must be in .param or, except in a kernel, in .reg");
    if (parse_peek(p).kind == '<')
        parse_fail(p, p->token, "a parameter cannot be a range of registers");
    return parse_declarator(p, &d);
}
