/* An instruction is `[%name =] operation[.modifiers] [type] [immediate] operands [!site]`. */
#include <string.h>

#include "assembler/ir/fields.h"
#include "assembler/ir/parser.h"

/* The second is for a whole module. Passes recur as deep as a function has blocks. */
enum { MOST_BLOCKS = 1 << 21, MOST_VARIABLES = 1 << 24 };

typedef VEC(ParsedOperand) Operands;

void parse_begin_code(IrParser *parser, ParsedFunc *func)
{
    parser->func = func;
    parser->builder = (IrBuilder){.fn = func->fn, .site = func->fn->site};
    parser->values = parser->blocks = parser->constants = (Map){.arena = parser->reader.arena};
}

/* The printer numbers whatever has no name, so a name that looks like its work is not kept. */
static const char *name_to_keep(const char *name, const char *prefix)
{
    if (!starts_with(name, prefix))
        return name;
    const char *number = name + strlen(prefix);
    return *number && !number[strspn(number, "0123456789")] ? NULL : name;
}

static void begin_block(IrParser *parser, SrcLoc at)
{
    if (parser->builder.fn->blocks.count == MOST_BLOCKS)
        ir_reader_error(&parser->reader, at, "too many blocks: the limit is %d", MOST_BLOCKS);
    parser->builder.block = ir_new_block(parser->builder.fn);
    VEC_PUSH(parser->reader.arena, &parser->func->blocks, (ParsedBlock){parser->builder.block, at});
}

static void read_label(IrParser *parser)
{
    IrReader *reader = &parser->reader;
    IrToken label = ir_take_token(reader);
    begin_block(parser, label.at);
    IrBlock *block = parser->builder.block;
    if (map_get_string(&parser->blocks, label.text))
        ir_reader_error(reader, label.at, "the label '%s' is defined twice", label.text);
    map_put_string(&parser->blocks, label.text, block);
    block->name = name_to_keep(label.text, "b");
    ir_read_last_fields(reader, ir_block_fields, block);
}

/* ---- The operation, its type and its immediate ---- */

static bool find_op(const char *text, IrOp *op)
{
    for (*op = 0; *op < IR_OP_COUNT; ++*op)
        if (strcmp(ir_op_info[*op].text, text) == 0)
            return true;
    return false;
}

static bool apply_modifier(IrAccess *access, const char *word)
{
    const struct {
        const IrWords *words;
        uint8_t *field;
    } kinds[] = {{&ir_atomic_words, &access->atomic},
                 {&ir_order_words, &access->order},
                 {&ir_scope_words, &access->scope},
                 {&ir_space_words, &access->space},
                 {&ir_count_words, &access->count}};
    uint32_t value = 0;
    for (size_t i = 0; i < ARRAY_LEN(kinds); i++) {
        if (ir_find_word(kinds[i].words, word, &value)) {
            *kinds[i].field = (uint8_t)value;
            return true;
        }
    }
    access->is_hidden = strcmp(word, "hidden") == 0;
    return access->is_hidden;
}

static void read_mnemonic(IrReader *reader, IrInst *inst)
{
    IrToken word = ir_read_token(reader, TOKEN_WORD, "an operation");
    char *rest = arena_strdup(reader->arena, word.text);
    bool is_whole = find_op(rest, &inst->op);
    bool is_known = is_whole || find_op(strsep(&rest, "."), &inst->op);
    if (!is_known || !(is_whole || ir_is_access(inst) || inst->op == IR_FENCE)) {
        ir_reader_error(reader, word.at, "there is no operation '%.60s'", word.text);
        inst->op = IR_EXIT;
        return;
    }
    if (ir_is_access(inst) || inst->op == IR_FENCE)
        inst->access = (IrAccess){.count = ir_is_access(inst), .scope = IR_SCOPE_SYSTEM};
    while (!is_whole && rest) {
        const char *modifier = strsep(&rest, ".");
        if (!apply_modifier(&inst->access, modifier))
            ir_reader_error(reader, word.at, "an access has no modifier '.%.60s'", modifier);
    }
}

static void read_type(IrReader *reader, IrInst *inst)
{
    bool is_fixed = ir_fixed_type(inst, &inst->type);
    if (is_fixed && inst->op != IR_STORE)
        return;
    IrType type = (IrType)ir_read_one_of(reader, &ir_type_words);
    if (ir_is_access(inst))
        inst->access.element = (uint8_t)type;
    inst->type = inst->op == IR_STORE || inst->access.count > 1 ? IR_VOID : type;
}

static void read_immediate(IrParser *parser, IrInst *inst)
{
    IrReader *reader = &parser->reader;
    IrImmediate kind = ir_op_info[inst->op].immediate;
    switch (kind) {
    case IMM_NONE:
    case IMM_OFFSET: break;
    case IMM_CONSTANT: {
        IrToken number = ir_read_token(reader, TOKEN_NUMBER, "a number");
        inst->imm = ir_number_bits(reader, number, inst->type);
        break;
    }
    case IMM_NUMBER: inst->imm = ir_read_unsigned(reader, TOKEN_INDEX, UINT32_MAX); break;
    case IMM_BITS: inst->imm = ir_read_unsigned(reader, TOKEN_INDEX, UINT64_MAX); break;
    case IMM_VARIABLE: inst->imm = ir_read_unsigned(reader, TOKEN_VARIABLE, UINT32_MAX); break;
    case IMM_SYMBOL:
    case IMM_FUNCTION:
        VEC_PUSH(reader->arena, &parser->immediates,
                 (ParsedImmediate){ir_read_token(reader, TOKEN_SYMBOL, "a name after '@'"), inst});
        break;
    case IMM_SERVICE:
        inst->service = (uint16_t)ir_read_one_of(reader, &ir_service_words);
        if (reader->token.kind == TOKEN_INDEX)
            inst->imm = ir_read_unsigned(reader, TOKEN_INDEX, UINT64_MAX);
        break;
    default: inst->imm = ir_read_one_of(reader, ir_immediate_words(kind)); break;
    }
    if (kind == IMM_SPECIAL)
        ir_fixed_type(inst, &inst->type);
}

void ir_read_operation(IrParser *parser, IrInst *inst)
{
    read_mnemonic(&parser->reader, inst);
    read_type(&parser->reader, inst);
    read_immediate(parser, inst);
}

/* ---- Operands ---- */

static ParsedOperand read_value(IrReader *reader)
{
    ParsedOperand operand = {0};
    uint32_t type = IR_VOID;
    if (ir_accept_one_of(reader, &ir_type_words, &type))
        operand.token = ir_read_token(reader, TOKEN_NUMBER, "a number");
    else if (reader->token.kind == TOKEN_NUMBER)
        operand.token = ir_take_token(reader);
    else
        operand.token = ir_read_token(reader, TOKEN_VALUE, "a value or a number");
    operand.type = (IrType)type;
    return operand;
}

/* [%base], [%base+8] or [%base-8] */
static ParsedOperand read_address(IrReader *reader, IrInst *inst)
{
    ir_read_mark(reader, '[');
    ParsedOperand base = read_value(reader);
    bool is_negative = reader->token.kind == TOKEN_NUMBER && *reader->token.text == '-';
    if (is_negative || ir_accept_mark(reader, '+'))
        inst->imm =
            ir_number_bits(reader, ir_read_token(reader, TOKEN_NUMBER, "an offset"), IR_I64);
    ir_read_mark(reader, ']');
    return base;
}

/* [%value, predecessor] */
static ParsedOperand read_incoming(IrReader *reader)
{
    ir_read_mark(reader, '[');
    ParsedOperand operand = read_value(reader);
    ir_read_mark(reader, ',');
    operand.pred = ir_read_token(reader, TOKEN_WORD, "a label");
    ir_read_mark(reader, ']');
    return operand;
}

static ParsedOperand read_operand(IrReader *reader, IrInst *inst, uint32_t index)
{
    if (inst->op == IR_PHI)
        return read_incoming(reader);
    return index == 0 && ir_is_access(inst) ? read_address(reader, inst) : read_value(reader);
}

static uint32_t target_count(const IrInst *inst)
{
    return inst->op == IR_BRANCH ? 2 : inst->op == IR_JUMP;
}

static bool at_operand(const IrReader *reader)
{
    IrToken token = reader->token;
    if (token.kind == TOKEN_MARK)
        return *token.text == '[';
    return token.kind == TOKEN_VALUE || token.kind == TOKEN_NUMBER || token.kind == TOKEN_WORD;
}

static Operands read_operands(IrReader *reader, IrInst *inst, ParsedInst *parsed)
{
    Operands operands = {0};
    bool has_more = inst->op != IR_JUMP && at_operand(reader);
    while (has_more) {
        VEC_PUSH(reader->arena, &operands, read_operand(reader, inst, operands.count));
        has_more = inst->op != IR_BRANCH && ir_accept_mark(reader, ',');
    }
    for (uint32_t i = 0; i < target_count(inst); i++) {
        if (inst->op == IR_BRANCH)
            ir_read_mark(reader, ',');
        parsed->targets[i] = ir_read_token(reader, TOKEN_WORD, "a label");
    }
    if (!ir_accepts_operand_count(inst->op, operands.count))
        ir_reader_error(reader, parsed->at, "'%s' does not take %u operand%s",
                        ir_op_info[inst->op].text, operands.count, operands.count == 1 ? "" : "s");
    return operands;
}

static void define_value(IrParser *parser, IrToken name, IrInst *inst)
{
    if (map_get_string(&parser->values, name.text))
        ir_reader_error(&parser->reader, name.at, "'%%%s' is defined twice", name.text);
    map_put_string(&parser->values, name.text, inst);
    inst->name = name_to_keep(name.text, "");
}

static void read_instruction(IrParser *parser)
{
    IrReader *reader = &parser->reader;
    ParsedInst parsed = {.at = reader->token.at};
    if (!parser->builder.block)
        begin_block(parser, parsed.at);
    IrInst *inst = parsed.inst = ir_leaf(&parser->builder, IR_EXIT, IR_VOID, 0);
    if (reader->token.kind == TOKEN_VALUE) {
        define_value(parser, ir_take_token(reader), inst);
        ir_read_mark(reader, '=');
    }
    ir_read_operation(parser, inst);
    Operands operands = read_operands(reader, inst, &parsed);
    parsed.operands = operands.items;
    inst->arg_count = operands.count;
    inst->args = ARENA_ARRAY(reader->arena, IrInst *, operands.count);
    if (reader->token.kind == TOKEN_SITE)
        inst->site = parser->builder.site = ir_read_site(reader);
    ir_read_line_end(reader);
    VEC_PUSH(reader->arena, &parser->func->insts, parsed);
}

void parse_code_line(IrParser *parser)
{
    if (parser->reader.token.kind == TOKEN_LABEL)
        read_label(parser);
    else
        read_instruction(parser);
}

/* ---- Resolving names, at the end of the function ---- */

static IrBlock *find_block(IrParser *parser, IrToken label)
{
    IrBlock *block = map_get_string(&parser->blocks, label.text);
    if (!block)
        ir_reader_error(&parser->reader, label.at, "there is no label '%s'", label.text);
    return block;
}

/* `edges` receives, for each pair of blocks, 1 + the first's index among the second's preds. */
static void add_edges(IrParser *parser, const ParsedInst *parsed, Map *edges)
{
    IrBlock *block = parsed->inst->block;
    for (uint32_t i = 0; parsed->inst == block->last && i < target_count(parsed->inst); i++) {
        IrBlock *target = find_block(parser, parsed->targets[i]);
        if (!target)
            return;
        block->succs[block->succ_count++] = target;
        VEC_PUSH(parser->reader.arena, &target->preds, block);
        map_put(edges, (uint32_t[]){block->id, target->id}, 2 * sizeof(uint32_t),
                (void *)(uintptr_t)target->preds.count);
    }
}

/* Each constant is made once, at the start of the function. */
static IrInst *constant(IrParser *parser, IrType type, uint64_t bits)
{
    uint64_t key[] = {type, bits};
    IrInst *value = map_get(&parser->constants, key, sizeof key);
    if (!value) {
        IrFunc *fn = parser->builder.fn;
        IrBuilder b = ir_before(fn, fn->blocks.items[0]->first);
        value = ir_const(&b, type, bits);
        map_put(&parser->constants, key, sizeof key, value);
    }
    return value;
}

static IrInst *resolve_operand(IrParser *parser, const ParsedInst *parsed, uint32_t index)
{
    IrReader *reader = &parser->reader;
    const ParsedOperand *operand = &parsed->operands[index];
    IrToken token = operand->token;
    if (token.kind == TOKEN_VALUE) {
        IrInst *value = map_get_string(&parser->values, token.text);
        if (!value)
            ir_reader_error(reader, token.at, "'%%%s' is not defined", token.text);
        return value;
    }
    IrType type = operand->type ? operand->type : ir_operand_type(parsed->inst, index);
    if (!type) {
        ir_reader_error(reader, token.at, "this number needs a type, as in 'i32 %s'", token.text);
        return NULL;
    }
    return constant(parser, type, ir_number_bits(reader, token, type));
}

static void resolve_phi(IrParser *parser, const ParsedInst *parsed, const Map *edges)
{
    IrInst *phi = parsed->inst;
    if (phi->arg_count != phi->block->preds.count)
        ir_reader_error(&parser->reader, parsed->at, "a phi needs an operand for each predecessor");
    for (uint32_t i = 0; i < phi->arg_count && !parser->reader.failed; i++) {
        IrToken label = parsed->operands[i].pred;
        const IrBlock *pred = find_block(parser, label);
        if (!pred)
            return;
        uint32_t edge[] = {pred->id, phi->block->id};
        uintptr_t place = (uintptr_t)map_get(edges, edge, sizeof edge);
        if (!place || phi->args[place - 1])
            ir_reader_error(&parser->reader, label.at, "'%s' %s", label.text,
                            place ? "is named twice" : "does not lead to this block");
        else
            phi->args[place - 1] = resolve_operand(parser, parsed, i);
    }
}

/* A variable needs no declaration: its first use gives it its type. */
static void declare_variable(IrParser *parser, const ParsedInst *parsed)
{
    IrFunc *fn = parser->builder.fn;
    const IrInst *inst = parsed->inst;
    parser->var_count += inst->imm + 1 - min_u64(inst->imm + 1, fn->vars.count);
    if (parser->var_count > MOST_VARIABLES) {
        ir_reader_error(&parser->reader, parsed->at, "too many variables: the limit is %d",
                        MOST_VARIABLES);
        return;
    }
    while (fn->vars.count <= inst->imm)
        ir_new_var(fn, IR_VOID);
    if (!fn->vars.items[inst->imm])
        fn->vars.items[inst->imm] = inst->op == IR_VAR_GET ? inst->type : inst->args[0]->type;
}

static void resolve_inst(IrParser *parser, const ParsedInst *parsed, const Map *edges)
{
    IrInst *inst = parsed->inst;
    if (inst->op == IR_PHI) {
        resolve_phi(parser, parsed, edges);
        return;
    }
    for (uint32_t i = 0; i < inst->arg_count && !parser->reader.failed; i++)
        inst->args[i] = resolve_operand(parser, parsed, i);
    if (ir_op_info[inst->op].immediate == IMM_VARIABLE && !parser->reader.failed)
        declare_variable(parser, parsed);
}

void parse_end_code(IrParser *parser)
{
    IrReader *reader = &parser->reader;
    Map edges = {.arena = reader->arena};
    VEC_FOR_EACH (parsed, &parser->func->blocks)
        if (!parsed->block->first)
            ir_reader_error(reader, parsed->at, "this block is empty");
    VEC_FOR_EACH (parsed, &parser->func->insts)
        if (!reader->failed)
            add_edges(parser, parsed, &edges);
    VEC_FOR_EACH (parsed, &parser->func->insts)
        if (!reader->failed)
            resolve_inst(parser, parsed, &edges);
}
