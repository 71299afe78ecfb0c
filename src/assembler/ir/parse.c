#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "assembler/ir/fields.h"
#include "assembler/ir/parser.h"
#include "assembler/ir/verify.h"

enum { DEFAULT_SM = 80, WORD_BYTES = 8 };

static const IrWords variable_spaces =
    IR_WORDS("a variable's space", [IR_SPACE_GLOBAL] = "global", [IR_SPACE_CONST] = "const",
             [IR_SPACE_SHARED] = "shared");

IrReader *ir_parser_reader(IrParser *parser)
{
    return &parser->reader;
}

/* ---- Symbols ---- */

/* Returns its name in PTX. What follows a dot only tells it from others of that name. */
static const char *define_symbol(IrParser *parser, ParsedSymbol symbol)
{
    IrReader *reader = &parser->reader;
    IrToken name = ir_read_token(reader, TOKEN_SYMBOL, "a name that begins with '@'");
    if (map_get_string(&parser->symbols, name.text))
        ir_reader_error(reader, name.at, "'@%s' is declared twice", name.text);
    if (*name.text == '.')
        ir_reader_error(reader, name.at, "a name cannot begin with a dot");
    map_put_string(&parser->symbols, name.text, arena_copy(reader->arena, &symbol, sizeof symbol));
    return arena_strndup(reader->arena, name.text, strcspn(name.text, "."));
}

static ParsedSymbol find_symbol(IrParser *parser, IrToken name)
{
    const ParsedSymbol *symbol = map_get_string(&parser->symbols, name.text);
    if (!symbol)
        ir_reader_error(&parser->reader, name.at, "'@%s' is not declared", name.text);
    return symbol ? *symbol : (ParsedSymbol){0};
}

static uint32_t find_symbol_of_kind(IrParser *parser, IrToken name, bool is_function)
{
    ParsedSymbol symbol = find_symbol(parser, name);
    if (symbol.is_function != is_function)
        ir_reader_error(&parser->reader, name.at, "'@%s' is not a %s", name.text,
                        is_function ? "function" : "variable");
    return symbol.index;
}

const IrVariable *ir_read_variable(IrParser *parser)
{
    IrToken name = ir_read_token(&parser->reader, TOKEN_SYMBOL, "a variable");
    uint32_t index = find_symbol_of_kind(parser, name, false);
    return parser->reader.failed ? NULL : &parser->module->variables.items[index];
}

/* Locals, files and sites are numbered in the order in which they are declared. */
static void read_next_number(IrReader *reader, IrTokenKind kind, uint32_t next)
{
    SrcLoc at = reader->token.at;
    if (ir_read_unsigned(reader, kind, UINT32_MAX) != next)
        ir_reader_error(reader, at, "expected number %u, as these are numbered in order", next);
}

/* ---- Variables ---- */

static void read_bytes(IrReader *reader, const IrVariable *variable, Text *image)
{
    IrToken string = ir_read_token(reader, TOKEN_STRING, "a string");
    const unsigned char *digit = (const unsigned char *)string.text;
    for (; isxdigit(digit[0]) && isxdigit(digit[1]); digit += 2) {
        char byte = (char)strtol((char[]){(char)digit[0], (char)digit[1], '\0'}, NULL, 16);
        text_append(image, &byte, 1);
    }
    if (*digit)
        ir_reader_error(reader, string.at, "expected pairs of hexadecimal digits");
    if (image->length > variable->size)
        ir_reader_error(reader, string.at, "these bytes do not fit in the variable");
    ir_read_line_end(reader);
}

static void read_relocation(IrParser *parser, IrVariable *variable)
{
    IrReader *reader = &parser->reader;
    IrToken target = ir_read_token(reader, TOKEN_SYMBOL, "a variable or a function");
    IrRelocation relocation = {0};
    ir_read_last_fields(reader, ir_relocation_fields, &relocation);
    if (relocation.offset + WORD_BYTES > variable->size)
        ir_reader_error(reader, target.at, "this address does not fit in the variable");
    VEC_PUSH(
        reader->arena, &parser->relocations,
        (ParsedReference){target, parser->module->variables.count, variable->relocations.count});
    VEC_PUSH(reader->arena, &variable->relocations, relocation);
}

static void read_variable(IrParser *parser, IrSpace space)
{
    IrReader *reader = &parser->reader;
    IrVariable variable = {.space = space};
    Text image = {.arena = reader->arena};
    variable.name = define_symbol(parser, (ParsedSymbol){parser->module->variables.count, false});
    ir_read_last_fields(reader, ir_variable_fields, &variable);
    while (ir_accept_word(reader, "bytes"))
        read_bytes(reader, &variable, &image);
    while (ir_accept_word(reader, "relocation"))
        read_relocation(parser, &variable);
    variable.image = (const uint8_t *)image.bytes;
    variable.image_size = image.length;
    VEC_PUSH(reader->arena, &parser->module->variables, variable);
}

/* ---- Functions ---- */

static IrObject read_object(IrReader *reader, const IrField *fields)
{
    IrObject object = {.name = ""};
    ir_read_last_fields(reader, fields, &object);
    if (!object.alignment)
        object.alignment = 1U << trailing_zeros(object.size | WORD_BYTES);
    return object;
}

static void read_param(IrReader *reader, IrFunc *fn)
{
    SrcLoc at = reader->token.at;
    IrObject param = read_object(reader, ir_param_fields);
    param.offset = (uint32_t)align_up(fn->param_bytes, param.alignment);
    fn->param_bytes = param.offset + param.size;
    if (fn->param_bytes > IR_MOST_PARAM_BYTES)
        ir_reader_error(reader, at, "too many bytes of parameters: the limit is %d",
                        IR_MOST_PARAM_BYTES);
    VEC_PUSH(reader->arena, &fn->params, param);
}

static void read_func_line(IrParser *parser, IrFunc *fn)
{
    IrReader *reader = &parser->reader;
    const IrExtension *extension = parser->extension;
    if (fn->is_kernel && ir_accept_word(reader, "param")) {
        read_param(reader, fn);
    } else if (ir_accept_word(reader, "local")) {
        read_next_number(reader, TOKEN_INDEX, fn->locals.count);
        VEC_PUSH(reader->arena, &fn->locals, read_object(reader, ir_local_fields));
    } else if (fn->is_kernel && ir_accept_word(reader, "term")) {
        CubinTerm term = {0};
        ir_read_last_fields(reader, ir_term_fields, &term);
        VEC_PUSH(reader->arena, &fn->terms, term);
    } else if (!extension->read_line(parser, extension->state, fn)) {
        parse_code_line(parser);
    }
}

static void read_func(IrParser *parser, bool is_kernel)
{
    IrReader *reader = &parser->reader;
    ParsedFunc func = {.at = reader->token.at};
    const char *name = define_symbol(parser, (ParsedSymbol){parser->module->funcs.count, true});
    func.fn = ir_new_func(parser->module, name, is_kernel);
    const IrField *fields = is_kernel ? ir_kernel_fields : ir_function_fields;
    ir_read_fields(reader, fields, func.fn);
    if (ir_accept_mark(reader, '{')) {
        ir_read_line_end(reader);
        parse_begin_code(parser, &func);
        while (reader->token.kind != TOKEN_END && reader->token.kind != TOKEN_MARK)
            read_func_line(parser, func.fn);
        ir_read_mark(reader, '}');
        parse_end_code(parser);
    }
    ir_read_last_fields(reader, fields, func.fn);
    VEC_PUSH(reader->arena, &parser->funcs, func);
}

/* ---- The module ---- */

static void read_head(IrReader *reader, IrModule *module)
{
    SrcLoc at = reader->token.at;
    if (reader->token.kind == TOKEN_STRING)
        module->files.items[0] = ir_take_token(reader).text;
    ir_read_last_fields(reader, ir_module_fields, module);
    CubinDim block = module->options.block;
    uint32_t threads = block.x * block.y * block.z;
    if ((block.x || block.y || block.z) && (!threads || threads > CUBIN_MAX_BLOCK_THREADS))
        ir_reader_error(reader, at, "a block has from 1 to %d threads", CUBIN_MAX_BLOCK_THREADS);
}

static void read_file(IrReader *reader, IrModule *module)
{
    read_next_number(reader, TOKEN_NUMBER, module->files.count);
    VEC_PUSH(reader->arena, &module->files, ir_read_token(reader, TOKEN_STRING, "a path").text);
    ir_read_line_end(reader);
}

static void read_site(IrParser *parser)
{
    IrReader *reader = &parser->reader;
    IrModule *module = parser->module;
    SrcLoc at = reader->token.at;
    CubinSite site = {0};
    read_next_number(reader, TOKEN_SITE, module->sites.count);
    if (ir_accept_word(reader, "calls")) {
        IrToken callee = ir_read_token(reader, TOKEN_SYMBOL, "a function");
        VEC_PUSH(reader->arena, &parser->callees,
                 (ParsedReference){callee, module->sites.count, 0});
    }
    ir_read_last_fields(reader, ir_site_fields, &site);
    if (site.file >= module->files.count || site.inlined_at >= module->sites.count)
        ir_reader_error(reader, at, "a site may refer only to files and sites declared above it");
    VEC_PUSH(reader->arena, &module->sites, site);
}

static void read_declaration(IrParser *parser)
{
    IrReader *reader = &parser->reader;
    uint32_t space = 0;
    if (ir_accept_one_of(reader, &variable_spaces, &space))
        read_variable(parser, (IrSpace)space);
    else if (ir_accept_word(reader, "kernel"))
        read_func(parser, true);
    else if (ir_accept_word(reader, "function"))
        read_func(parser, false);
    else if (ir_accept_word(reader, "file"))
        read_file(reader, parser->module);
    else if (ir_accept_word(reader, "site"))
        read_site(parser);
    else
        ir_reader_expected(reader, "kernel, function, global, const, shared, file or site");
}

static void resolve_symbols(IrParser *parser)
{
    IrModule *module = parser->module;
    VEC_FOR_EACH (reference, &parser->relocations) {
        ParsedSymbol target = find_symbol(parser, reference->symbol);
        IrRelocation *relocation =
            &module->variables.items[reference->owner].relocations.items[reference->index];
        relocation->target = target.index;
        relocation->is_function = target.is_function;
    }
    VEC_FOR_EACH (use, &parser->immediates)
        use->inst->imm = find_symbol_of_kind(parser, use->symbol, use->inst->op != IR_SYMBOL);
    VEC_FOR_EACH (reference, &parser->callees) {
        uint32_t callee = find_symbol_of_kind(parser, reference->symbol, true);
        if (!parser->reader.failed)
            map_put(&module->callees, &reference->owner, sizeof reference->owner,
                    module->funcs.items[callee]);
    }
}

static SrcLoc place_of(const ParsedFunc *func, IrFault fault)
{
    VEC_FOR_EACH (parsed, &func->insts)
        if (parsed->inst == fault.inst)
            return parsed->at;
    VEC_FOR_EACH (parsed, &func->blocks)
        if (parsed->block == fault.block)
            return parsed->at;
    return func->at;
}

static void verify(IrParser *parser)
{
    IrReader *reader = &parser->reader;
    if (reader->highest_site >= parser->module->sites.count)
        ir_reader_error(reader, reader->highest_site_at, "site !%u is not declared",
                        reader->highest_site);
    for (uint32_t i = 0; i < parser->funcs.count && !reader->failed; i++) {
        const ParsedFunc *func = &parser->funcs.items[i];
        IrFault fault = ir_verify(func->fn);
        if (fault.message)
            ir_reader_error(reader, place_of(func, fault), "%s", fault.message);
    }
}

IrModule *ir_parse(Arena *arena, Diag *diag, const char *name, const char *text, size_t length,
                   const IrExtension *extension)
{
    IrParser parser = {.reader = ir_reader_begin(arena, diag, name, text, length),
                       .extension = extension,
                       .module = ir_new_module(arena, name),
                       .symbols.arena = arena};
    parser.module->target_sm = DEFAULT_SM;
    if (ir_accept_word(&parser.reader, "module"))
        read_head(&parser.reader, parser.module);
    while (parser.reader.token.kind != TOKEN_END)
        read_declaration(&parser);
    if (!parser.reader.failed)
        resolve_symbols(&parser);
    verify(&parser);
    return parser.reader.failed ? NULL : parser.module;
}

bool ir_is_text(const char *text, size_t length)
{
    static const char *const openings[] = {";",      "module", "kernel", "function",
                                           "global", "const",  "shared"};
    size_t start = 0;
    while (start < length && isspace((unsigned char)text[start]))
        start++;
    for (size_t i = 0; i < ARRAY_LEN(openings); i++) {
        size_t size = strlen(openings[i]);
        if (size <= length - start && memcmp(text + start, openings[i], size) == 0)
            return true;
    }
    return false;
}
