/* An instruction is `[%name = [shape]] operation operands attributes [!site] [{ body } ...]`.
 * Everything is defined before it is used, so one pass is enough. */
#include <string.h>

#include "assembler/vector_ir/builder.h"
#include "assembler/vector_ir/text.h"

/* Passes recur as deep as bodies nest. */
enum { DEEPEST_NESTING = 10000 };

typedef struct Parser {
    IrParser *ir;
    IrReader *reader;
    VirKernel *kernel;
    Map values, blocks;
    uint32_t site, depth;
} Parser;

static bool at_mark(const IrReader *reader, char mark)
{
    return reader->token.kind == TOKEN_MARK && *reader->token.text == mark;
}

static uint64_t read_bits(IrReader *reader, IrType type)
{
    return ir_number_bits(reader, ir_read_token(reader, TOKEN_NUMBER, "a number"), type);
}

static bool accept_shape(const Parser *p, Shape *shape)
{
    IrReader *reader = p->reader;
    *shape = VIR_VARYING;
    if (ir_accept_word(reader, "uniform")) {
        *shape = vir_uniform(p->kernel);
        return true;
    }
    if (!ir_accept_word(reader, "affine"))
        return ir_accept_word(reader, "varying");
    ir_read_mark(reader, '(');
    shape->segment = (uint16_t)ir_read_unsigned(reader, TOKEN_NUMBER, VIR_MOST_LANES);
    ir_read_mark(reader, ',');
    shape->stride = (int64_t)read_bits(reader, IR_I64);
    if (ir_accept_mark(reader, ','))
        shape->jump = (int64_t)read_bits(reader, IR_I64);
    ir_read_mark(reader, ')');
    return true;
}

static Shape read_shape(const Parser *p)
{
    Shape shape;
    if (!accept_shape(p, &shape))
        ir_reader_expected(p->reader, "a shape");
    return shape;
}

/* ---- Declarations ---- */

static void read_slot(const Parser *p)
{
    IrReader *reader = p->reader;
    SrcLoc at = reader->token.at;
    if (ir_read_unsigned(reader, TOKEN_VARIABLE, UINT32_MAX) != p->kernel->slots.count)
        ir_reader_error(reader, at, "the next slot is $%u", p->kernel->slots.count);
    Shape shape = read_shape(p);
    VirSlot *slot = vir_new_slot(p->kernel, (IrType)ir_read_one_of(reader, &ir_type_words), shape,
                                 VIR_IN_REGISTERS);
    if (ir_accept_word(reader, "likely")) {
        ir_read_mark(reader, '=');
        slot->likely = read_shape(p);
    }
    ir_read_last_fields(reader, vir_slot_fields, slot);
}

static void read_block(Parser *p)
{
    IrToken name = ir_read_token(p->reader, TOKEN_WORD, "a block's name");
    if (map_get_string(&p->blocks, name.text))
        ir_reader_error(p->reader, name.at, "the block '%s' is declared twice", name.text);
    VirBlock *block = vir_new_block(p->kernel, VIR_BLOCK_UNIFORM, name.text);
    map_put_string(&p->blocks, name.text, block);
    ir_read_last_fields(p->reader, vir_block_fields, block);
}

/* ---- Operands ---- */

static VirInst *read_lanes(const Parser *p)
{
    uint64_t words[VIR_MASK_WORDS] = {0};
    uint32_t lanes = p->kernel->geometry->lanes;
    for (uint32_t word = 0; word * 64 < lanes; word++) {
        ir_read_mark(p->reader, word ? ',' : '(');
        words[word] = read_bits(p->reader, lanes < 64 ? IR_I32 : IR_I64);
    }
    ir_read_mark(p->reader, ')');
    return vir_lanes(p->kernel, words);
}

/* NULL after an error. */
static VirInst *read_value(const Parser *p, IrType implied)
{
    IrReader *reader = p->reader;
    IrToken token = reader->token;
    uint32_t type = implied;
    if (ir_accept_word(reader, "all") || ir_accept_word(reader, "none"))
        return vir_bool(p->kernel, *token.text == 'a');
    if (ir_accept_word(reader, "lanes"))
        return read_lanes(p);
    if (ir_accept_one_of(reader, &ir_type_words, &type) || token.kind == TOKEN_NUMBER) {
        if (type != IR_VOID)
            return vir_const(p->kernel, (IrType)type, read_bits(reader, (IrType)type));
        ir_reader_error(reader, token.at, "this number needs a type, as in 'i32 7'");
        return NULL;
    }
    VirInst *value = map_get_string(&p->values, ir_read_token(reader, TOKEN_VALUE, "a value").text);
    if (!value)
        ir_reader_error(reader, token.at, "'%%%s' is not defined before this", token.text);
    return value;
}

static VirInst *read_address(const Parser *p, VirInst *inst)
{
    IrReader *reader = p->reader;
    ir_read_mark(reader, '[');
    VirInst *address = read_value(p, IR_I64);
    if (ir_accept_mark(reader, '+') || reader->token.kind == TOKEN_NUMBER)
        inst->imm = read_bits(reader, IR_I64);
    ir_read_mark(reader, ']');
    return address;
}

/* NULL for `exit`, and after an error. */
static VirBlock *read_block_name(const Parser *p)
{
    IrToken name = ir_read_token(p->reader, TOKEN_WORD, "a block's name");
    VirBlock *block = map_get_string(&p->blocks, name.text);
    if (!block && strcmp(name.text, "exit") != 0)
        ir_reader_error(p->reader, name.at, "there is no block '%s'", name.text);
    return block;
}

static VirSlot *read_slot_number(const Parser *p)
{
    SrcLoc at = p->reader->token.at;
    uint64_t number = ir_read_unsigned(p->reader, TOKEN_VARIABLE, UINT32_MAX);
    if (number < p->kernel->slots.count)
        return p->kernel->slots.items[number];
    ir_reader_error(p->reader, at, "this slot is not declared");
    return NULL;
}

static const IrWords constants = IR_WORDS("a constant", "all", "none", "lanes");

/* An attribute begins with a word too. */
static bool at_value(const IrReader *reader)
{
    IrToken token = reader->token;
    uint32_t found = 0;
    if (token.kind == TOKEN_WORD)
        return ir_find_word(&constants, token.text, &found) ||
               ir_find_word(&ir_type_words, token.text, &found);
    return token.kind == TOKEN_VALUE || token.kind == TOKEN_NUMBER || at_mark(reader, '[');
}

static void read_operands(const Parser *p, VirInst *inst)
{
    IrReader *reader = p->reader;
    unsigned names = vir_op_info(inst->op).names;
    if (names & HAS_IMM)
        inst->imm = ir_read_unsigned(reader, TOKEN_INDEX, UINT64_MAX);
    if (names & HAS_SLOT)
        inst->slot = read_slot_number(p);
    if (names & HAS_BLOCK)
        inst->blocks[0] = read_block_name(p);
    VirInsts args = {0};
    bool has_more = names & (HAS_SLOT | HAS_BLOCK) ? ir_accept_mark(reader, ',') : at_value(reader);
    for (; has_more; has_more = inst->op != VIR_FORK && ir_accept_mark(reader, ',')) {
        bool is_address = !args.count && vir_has_address(inst);
        VEC_PUSH(reader->arena, &args,
                 is_address ? read_address(p, inst)
                            : read_value(p, vir_implied_type(inst, args.count)));
        inst->args = args.items;
        inst->arg_count = args.count;
    }
    for (unsigned side = 0; inst->op == VIR_FORK && side < 2; side++) {
        ir_read_mark(reader, ',');
        inst->blocks[side] = read_block_name(p);
    }
}

/* ---- Instructions ---- */

static VirOp accept_own_op(IrReader *reader)
{
    VirOp op = VIR_LANES + 1; /* a constant is written only as an operand */
    while (op < VIR_OP_COUNT && !ir_accept_word(reader, vir_op_info(op).text))
        op++;
    return op;
}

/* ir_read_operation would leave the variable's number open until the module had been read. */
static IrInst read_symbol(const Parser *p)
{
    IrInst operation = {.op = IR_SYMBOL, .type = IR_I64};
    ir_accept_word(p->reader, "i64");
    const IrVariable *variable = ir_read_variable(p->ir);
    operation.imm =
        variable ? (uint64_t)(variable - p->kernel->plan->fn->module->variables.items) : 0;
    return operation;
}

static VirInst *read_operation(const Parser *p, bool has_shape, Shape shape)
{
    VirOp op = accept_own_op(p->reader);
    if (op < VIR_OP_COUNT) {
        IrType type = has_shape ? (IrType)ir_read_one_of(p->reader, &ir_type_words) : IR_VOID;
        return vir_new_inst(p->kernel, op, type, shape, 0);
    }
    SrcLoc at = p->reader->token.at;
    IrInst *operation = ARENA_NEW(p->reader->arena, IrInst);
    if (ir_accept_word(p->reader, "symbol"))
        *operation = read_symbol(p);
    else
        ir_read_operation(p->ir, operation);
    if (has_shape != (operation->type != IR_VOID))
        ir_reader_error(p->reader, at,
                        "a shape goes with each single result, and with nothing else");
    return vir_from_thread_operation(p->kernel, operation, shape);
}

static void read_attributes(Parser *p, VirInst *inst)
{
    IrReader *reader = p->reader;
    uint32_t word = 0;
    for (const char *before = NULL; before != reader->next;) {
        before = reader->next;
        ir_read_fields(reader, vir_form_fields, inst);
        ir_read_fields(reader, vir_inst_fields, inst);
        if (vir_op_info(inst->op).names & HAS_ACCESS)
            ir_read_fields(reader, vir_served_access_fields, inst);
        if (ir_accept_one_of(reader, &vir_flag_words, &word))
            inst->flags |= 1U << word;
        if (ir_accept_one_of(reader, &vir_role_words, &word)) {
            ir_read_mark(reader, '=');
            inst->roles[word] = read_value(p, IR_I64);
        }
    }
    if (reader->token.kind == TOKEN_SITE)
        p->site = ir_read_site(reader);
    inst->site = p->site;
}

static void read_body(Parser *p, VirBody *body);

static void read_bodies(Parser *p, VirInst *inst)
{
    VirOpInfo info = vir_op_info(inst->op);
    for (unsigned i = 0; i < info.bodies; i++) {
        if (i && !ir_accept_word(p->reader, vir_second_body_word(inst->op)))
            return;
        ir_read_mark(p->reader, '{');
        ir_read_line_end(p->reader);
        read_body(p, &inst->bodies[i]);
    }
}

static void define_value(Parser *p, IrToken name, VirInst *inst)
{
    if (map_get_string(&p->values, name.text))
        ir_reader_error(p->reader, name.at, "'%%%s' is defined twice", name.text);
    map_put_string(&p->values, name.text, inst);
    /* The printer numbers whatever has no name. */
    inst->name = name.text[strspn(name.text, "0123456789")] ? name.text : NULL;
}

static void read_instruction(Parser *p, VirBody *body)
{
    IrReader *reader = p->reader;
    IrToken first = reader->token;
    Shape shape = VIR_VARYING;
    bool has_shape = false;
    if (first.kind == TOKEN_VALUE) {
        ir_take_token(reader);
        ir_read_mark(reader, '=');
        has_shape = accept_shape(p, &shape);
    }
    VirInst *inst = read_operation(p, has_shape, shape);
    read_operands(p, inst);
    read_attributes(p, inst);
    vir_insert(body, NULL, inst);
    if (first.kind == TOKEN_VALUE)
        define_value(p, first, inst);
    if (inst->op == VIR_REGION && inst->blocks[0])
        vir_add_region(p->kernel, inst->blocks[0]);
    read_bodies(p, inst);
    ir_read_line_end(reader);
}

/* With its closing brace. */
static void read_body(Parser *p, VirBody *body)
{
    IrReader *reader = p->reader;
    if (++p->depth > DEEPEST_NESTING)
        ir_reader_error(reader, reader->token.at, "bodies nest too deeply: the limit is %d",
                        DEEPEST_NESTING);
    while (reader->token.kind != TOKEN_END && !at_mark(reader, '}'))
        read_instruction(p, body);
    ir_read_mark(reader, '}');
    p->depth--;
}

bool vir_read(IrParser *parser, VectKernel *plan)
{
    IrReader *reader = ir_parser_reader(parser);
    SrcLoc at = reader->token.at;
    if (!ir_accept_word(reader, "vector"))
        return false;
    uint32_t lanes = plan->geometry.lanes;
    if (plan->stage < STAGE_VECTOR || plan->vir || lanes < WARP_SIZE || lanes > VIR_MOST_LANES) {
        ir_reader_error(reader, at,
                        "vector code comes once, after a plan with its stage and lanes");
        return true;
    }
    vect_set_lanes(plan, lanes);
    Parser p = {parser,
                reader,
                plan->vir = vir_new_kernel(plan),
                {.arena = reader->arena},
                {.arena = reader->arena},
                .site = plan->fn->site};
    ir_read_fields(reader, vir_kernel_fields, p.kernel);
    ir_read_mark(reader, '{');
    ir_read_line_end(reader);
    while (ir_accept_word(reader, "slot"))
        read_slot(&p);
    while (ir_accept_word(reader, "block"))
        read_block(&p);
    read_body(&p, &p.kernel->body);
    ir_read_line_end(reader);
    return true;
}
