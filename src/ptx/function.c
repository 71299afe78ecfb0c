/* Kernels and device functions: headers, bodies, labels. */
#include "ptx/grammar.h"
#include "ptx/selection.h"

static void parse_statements(Parser *p);

static void parse_parameters(Parser *p, PtxSymbols *list)
{
    if (!parse_accept(p, '(') || parse_accept(p, ')'))
        return;
    do {
        PtxSymbol *parameter = parse_parameter(p);
        if (parse_within(p, list->count + 1, PTX_MAX_LIST, "parameters"))
            VEC_PUSH(p->arena, list, parameter);
    } while (parse_accept(p, ','));
    parse_expect(p, ')');
}

static void parse_extents(Parser *p, uint32_t extents[3])
{
    for (int i = 0; i < 3; i++)
        extents[i] = i == 0 || parse_accept(p, ',') ? parse_u32(p) : 1;
}

void parse_pragma(Parser *p)
{
    do
        parse_expect(p, TOKEN_STRING);
    while (parse_accept(p, ','));
    parse_expect(p, ';');
}

/* Directives about a GPU's registers and occupancy, which change no result. */
static bool accept_advice(Parser *p)
{
    static const char *const counted[] = {".maxnctapersm", ".abi_preserve",
                                          ".abi_preserve_control"};
    for (size_t i = 0; i < ARRAY_LEN(counted); i++) {
        if (parse_accept_text(p, counted[i])) {
            parse_u32(p);
            return true;
        }
    }
    return parse_accept_text(p, ".noreturn");
}

static bool accept_cluster_shape(Parser *p)
{
    if (parse_accept_text(p, ".reqnctapercluster"))
        parse_extents(p, p->function->required_cluster);
    else if (parse_accept_text(p, ".maxclusterrank"))
        p->function->max_cluster_blocks = parse_u32(p);
    else if (parse_accept_text(p, ".explicitcluster"))
        p->function->needs_clusters = true;
    else if (parse_accept_text(p, ".blocksareclusters"))
        p->function->grid_counts_clusters = true;
    else
        return false;
    return true;
}

static void parse_tuning(Parser *p)
{
    while (p->token.kind == TOKEN_DOTTED) {
        if (parse_accept_text(p, ".maxntid"))
            parse_extents(p, p->function->max_threads);
        else if (parse_accept_text(p, ".reqntid"))
            parse_extents(p, p->function->required_threads);
        else if (parse_accept_text(p, ".maxnreg"))
            p->function->max_registers = parse_u32(p);
        else if (parse_accept_text(p, ".minnctapersm"))
            p->function->min_blocks = parse_u32(p);
        else if (parse_accept_text(p, ".pragma"))
            parse_pragma(p);
        else if (accept_cluster_shape(p))
            continue;
        else if (!accept_advice(p))
            parse_fail(p, p->token, "'%.*s' is not a directive that Heddle supports here",
                       (int)p->token.length, p->token.text);
    }
}

/* A call's own arguments tell the translator all that a prototype would. */
static void parse_prototype(Parser *p)
{
    PtxFunction *outer = p->function, prototype = {0};
    p->function = &prototype;
    Scope scope = scope_open(p);
    parse_parameters(p, &prototype.results);
    parse_expect(p, TOKEN_NAME);
    parse_parameters(p, &prototype.params);
    parse_tuning(p);
    scope_close(p, scope);
    p->function = outer;
    parse_expect(p, ';');
}

static void parse_call_targets(Parser *p)
{
    do {
        Token at = p->token;
        PtxOperand target = parse_operand(p);
        if (target.kind != PTX_SYMBOL || target.symbol->kind != PTX_FUNCTION)
            parse_fail(p, at, "a call target must be a function");
    } while (parse_accept(p, ','));
    parse_expect(p, ';');
}

static void parse_branch_targets(Parser *p, PtxSymbol *table)
{
    uint32_t first_use = p->label_uses.count;
    do {
        parse_label_use(p, NULL, parse_expect(p, TOKEN_NAME));
        VEC_PUSH(p->arena, &table->targets, (PtxOperand){0});
    } while (parse_within(p, ++p->name_total, PTX_MAX_NAMES, "names") && parse_accept(p, ','));
    /* Only now has the table stopped moving. */
    for (uint32_t i = 0; i < table->targets.count; i++)
        p->label_uses.items[first_use + i].operand = &table->targets.items[i];
    parse_expect(p, ';');
}

static void parse_label(Parser *p)
{
    Token name = parse_advance(p);
    parse_advance(p);
    if (parse_accept_text(p, ".branchtargets")) {
        parse_branch_targets(p, scope_declare(p, PTX_BRANCH_TARGETS, name));
    } else if (parse_accept_text(p, ".calltargets")) {
        scope_declare(p, PTX_CALL_TARGETS, name);
        parse_call_targets(p);
    } else if (parse_accept_text(p, ".callprototype")) {
        scope_declare(p, PTX_CALL_TARGETS, name);
        parse_prototype(p);
    } else {
        scope_declare(p, PTX_LABEL, name)->position = p->function->inst_count;
    }
}

static void parse_statement(Parser *p)
{
    if (p->token.kind == TOKEN_NAME && parse_peek(p).kind == ':') {
        parse_label(p);
    } else if (p->token.kind == TOKEN_NAME || p->token.kind == '@') {
        parse_instruction(p);
    } else if (parse_accept(p, '{')) {
        Scope scope = scope_open(p);
        parse_statements(p);
        scope_close(p, scope);
    } else if (token_is(p->token, ".loc")) {
        parse_loc(p);
    } else if (parse_accept_text(p, ".pragma")) {
        parse_pragma(p);
    } else if (parse_accept_text(p, ".extern")) {
        parse_variables(p, PTX_EXTERN);
    } else if (parse_at_variable(p)) {
        parse_variables(p, PTX_STATIC);
    } else if (!parse_accept(p, ';')) {
        parse_unexpected(p, "an instruction or a declaration");
    }
}

/* Up to and including the closing brace. */
static void parse_statements(Parser *p)
{
    while (p->token.kind != '}' && p->token.kind != TOKEN_END)
        parse_statement(p);
    parse_expect(p, '}');
}

/* Its name belongs to the module's scope, though the scope of its results is already open. */
static PtxSymbol *find_or_declare(Parser *p, Token name)
{
    PtxSymbol *symbol = scope_find(p, name);
    if (!symbol || symbol->kind != PTX_FUNCTION) {
        if (symbol)
            parse_fail(p, name, "'%s' is already declared, on line %u", symbol->name,
                       symbol->at.line);
        p->depth--;
        symbol = scope_declare(p, PTX_FUNCTION, name);
        p->depth++;
        symbol->index = p->module->functions.count;
        symbol->function = p->function;
        VEC_PUSH(p->arena, &p->module->functions, symbol);
    }
    scope_mention(p, symbol, name);
    return symbol;
}

static void parse_body(Parser *p, PtxSymbol *symbol, Token name)
{
    if (symbol->is_defined)
        parse_fail(p, name, "'%s' is already defined, on line %u", symbol->name, symbol->at.line);
    symbol->at = parse_location(p, name);
    symbol->is_defined = true;
    symbol->rest.begin = symbol->head.end;
    p->tail = &p->function->first;
    p->source = 0;
    p->function->is_left_out =
        p->kernels && p->function->is_kernel && !ptx_list_has(p->kernels, symbol->name);
    parse_expect(p, '{');
    parse_statements(p);
    symbol->rest.end = p->previous_end;
}

void parse_function(Parser *p, PtxLinkage linkage)
{
    PtxFunction *function = p->function = ARENA_NEW(p->arena, PtxFunction);
    Token keyword = parse_advance(p);
    function->is_kernel = token_is(keyword, ".entry");
    Scope scope = scope_open(p);
    if (!function->is_kernel)
        parse_parameters(p, &function->results);
    Token name = parse_expect(p, TOKEN_NAME);
    PtxSymbol *symbol = find_or_declare(p, name);
    parse_parameters(p, &function->params);
    uint32_t params_end = p->previous_end;
    parse_tuning(p);

    if (!symbol->is_defined) {
        symbol->function = function;
        symbol->linkage = linkage;
        /* A kernel's launch bounds belong with its body, but .noreturn with a prototype. */
        symbol->head =
            (PtxSpan){parse_offset(p, keyword), function->is_kernel ? params_end : p->previous_end};
    }
    if (!parse_accept(p, ';'))
        parse_body(p, symbol, name);
    scope_close(p, scope);
    p->function = NULL;
}

/* NULL after a fault. */
static PtxSymbol *parse_function_name(Parser *p)
{
    Token name = parse_expect(p, TOKEN_NAME);
    PtxSymbol *symbol = scope_find(p, name);
    if (!symbol || symbol->kind != PTX_FUNCTION || symbol->function->is_kernel)
        parse_fail(p, name, "'%.*s' is not a device function", (int)name.length, name.text);
    return p->failed ? NULL : symbol;
}

void parse_alias(Parser *p)
{
    Token at = p->token;
    PtxSymbol *alias = parse_function_name(p);
    parse_expect(p, ',');
    const PtxSymbol *target = parse_function_name(p);
    parse_expect(p, ';');
    if (!alias || !target)
        return;
    if (alias->is_defined || !target->is_defined || target->function->alias_of)
        parse_fail(p, at, "an alias must have no body, and its target must have one");
    alias->function->alias_of = target;
    alias->is_defined = true;
}
