/* One instruction: its guard, its opcode, and operands that fit their roles. */
#include <string.h>

#include "ptx/grammar.h"

enum { MAX_SPELLING = 255, CPU_SM = 80 };

static void refuse_spelling(Parser *p, Token at, const char *spelling, PtxDecoding outcome)
{
    parse_fail(p, at, "'%s' is not %s that Heddle supports", spelling,
               outcome == PTX_UNKNOWN_NAME ? "an instruction" : "a form of this instruction");
    diag_help(p->diag, parse_location(p, at), "docs/ptx-instructions.md lists every form");
}

static void check_target(Parser *p, Token at, const PtxOpcode *opcode)
{
    const PtxModule *module = p->module;
    bool needs_suffix = ptx_needs_specific_target(opcode->spelling);
    if (opcode->min_sm > module->target_sm) {
        parse_fail(p, at, "'%s' needs sm_%u, but this module targets sm_%u", opcode->spelling,
                   opcode->min_sm, module->target_sm);
        diag_help(p->diag, parse_location(p, at), "compile with -arch=sm_%u%s", opcode->min_sm,
                  needs_suffix ? "a" : " or newer");
    } else if (needs_suffix && !module->target_suffix) {
        parse_fail(p, at, "'%s' needs a target for one architecture, but this module targets sm_%u",
                   opcode->spelling, module->target_sm);
        diag_help(p->diag, parse_location(p, at), "compile with -arch=sm_%ua", module->target_sm);
    }
}

/* NULL after a fault. */
static const PtxOpcode *parse_opcode(Parser *p)
{
    char spelling[MAX_SPELLING];
    size_t length = 0;
    Token first = parse_expect(p, TOKEN_NAME);
    for (Token part = first;; part = parse_advance(p)) {
        if (!parse_within(p, length + part.length, MAX_SPELLING, "characters in an opcode"))
            return NULL;
        memcpy(spelling + length, part.text, part.length);
        length += part.length;
        if (p->token.kind != TOKEN_DOTTED)
            break;
    }
    PtxOpcode *opcode = map_get(&p->opcodes, spelling, length);
    if (opcode)
        return opcode;

    const char *kept = arena_strndup(p->arena, spelling, length);
    opcode = ARENA_NEW(p->arena, PtxOpcode);
    PtxDecoding outcome = ptx_decode(kept, opcode);
    if (outcome != PTX_DECODED)
        *opcode = (PtxOpcode){kept, .op = PTX_OP_advice, .is_for_gpus = true};
    if (outcome == PTX_DECODED || ptx_may_run_on_gpu(kept, outcome, p->module->target_sm))
        check_target(p, first, opcode);
    else
        refuse_spelling(p, first, kept, outcome);
    map_put(&p->opcodes, spelling, length, opcode);
    return p->failed ? NULL : opcode;
}

static bool names_storage(const PtxOperand *operand)
{
    return operand->kind == PTX_SYMBOL && operand->symbol->kind <= PTX_FUNCTION;
}

static bool fits_scalar(const PtxRole *role, const PtxOperand *operand, unsigned bits)
{
    bool may_be_wider = strchr("tsV", role->letter) && operand->bits > bits;
    if (operand->kind == PTX_REGISTER)
        return (operand->bits == bits || may_be_wider) &&
               (!operand->selector || role->letter == 'v') &&
               (!operand->is_negated || (!role->is_result && (bits == 1 || role->letter == 'v')));
    if (role->is_result)
        return operand->kind == PTX_SINK;
    if (operand->kind == PTX_SINGLE || operand->kind == PTX_DOUBLE)
        return bits >= 32;
    return operand->kind == PTX_INTEGER || operand->kind == PTX_SPECIAL || names_storage(operand);
}

static bool fits_value(const PtxOpcode *opcode, const PtxRole *role, PtxOperand *operand)
{
    unsigned bits = ptx_bits(role->type), count = role->letter == 'V' ? opcode->vector : 1;
    if (bits == 128) {
        bits = 64;
        count *= 2;
    }
    if (operand->kind == PTX_VECTOR && operand->count == 1)
        *operand = operand->items[0];
    if (count == 1)
        return fits_scalar(role, operand, bits);
    bool fits = operand->kind == PTX_VECTOR && operand->count == count && count <= 8;
    for (unsigned i = 0; fits && i < count; i++)
        fits = fits_scalar(role, &operand->items[i], bits);
    return fits;
}

static bool fits_address(const PtxOperand *operand)
{
    if (operand->kind != PTX_ADDRESS || operand->count != 1)
        return false;
    const PtxOperand *base = &operand->items[0];
    return base->kind == PTX_INTEGER || (base->kind == PTX_REGISTER && base->bits >= 32) ||
           (base->kind == PTX_SYMBOL && base->symbol->kind == PTX_VARIABLE);
}

static bool fits(const PtxOpcode *opcode, const PtxRole *role, PtxOperand *operand)
{
    if (operand->kind == PTX_PAIR) {
        if (!role->allows_pair || !fits_scalar(role, &operand->items[1], 1))
            return false;
        operand = &operand->items[0];
    }
    switch (role->letter) {
    case '*':
    case 'l': return true;
    case 'k': return operand->kind == PTX_INTEGER;
    case 'm': return fits_address(operand);
    default: return fits_value(opcode, role, operand);
    }
}

static const char *describe(Arena *arena, const PtxOpcode *opcode, const PtxRole *role)
{
    const char *noun = role->is_result ? "register" : "value";
    if (role->letter == 'k')
        return "an integer constant";
    if (role->letter == 'm')
        return "an address in brackets";
    if (role->letter == '*')
        return "one operand";
    if (role->type == PTX_PRED)
        return "a predicate";
    if (role->letter == 'V' && opcode->vector > 1)
        return arena_printf(arena, "a vector of %u %u-bit %ss", opcode->vector,
                            ptx_bits(role->type), noun);
    return arena_printf(arena, "a %u-bit %s", ptx_bits(role->type), noun);
}

static void note_taken_addresses(const PtxOperand *operand)
{
    if (operand->kind == PTX_SYMBOL && operand->symbol->kind == PTX_VARIABLE)
        operand->symbol->variable->is_address_taken = true;
    for (unsigned i = 0; operand->kind == PTX_VECTOR && i < operand->count; i++)
        note_taken_addresses(&operand->items[i]);
}

typedef struct Written {
    Token first;
    PtxOperand operand;
} Written;

/* Returns how many there were. */
static unsigned parse_operands(Parser *p, const PtxOpcode *opcode, Written *written)
{
    unsigned count = 0;
    if (p->token.kind == ';')
        return 0;
    do {
        if (count == opcode->role_count) {
            parse_fail(p, p->token, "'%s' has too many operands", opcode->spelling);
            break;
        }
        written[count].first = p->token;
        if (opcode->roles[count].letter == 'l')
            parse_expect(p, TOKEN_NAME);
        else if (opcode->op == PTX_OP_call)
            written[count].operand = parse_call_operand(p);
        else
            written[count].operand = parse_operand(p);
        count++;
    } while (parse_accept(p, ','));
    return count;
}

static PtxOperand address_of_element(Arena *arena, const PtxOperand *element)
{
    PtxOperand base = {PTX_SYMBOL, .symbol = element->symbol};
    return (PtxOperand){PTX_ADDRESS, .count = 1, .value = element->value,
                        .items = arena_copy(arena, &base, sizeof base)};
}

/* Gives each role its operand. Those beyond the required go to the first optional roles. */
static void bind_operands(Parser *p, PtxInst *inst, const Written *written, unsigned count)
{
    const PtxOpcode *opcode = inst->opcode;
    int spare = (int)count;
    for (unsigned i = 0; i < opcode->role_count; i++)
        spare -= !opcode->roles[i].is_optional;
    if (spare < 0)
        parse_fail(p, p->token, "'%s' has too few operands", opcode->spelling);

    inst->operands = ARENA_ARRAY(p->arena, PtxOperand, opcode->role_count);
    for (unsigned i = 0, next = 0; i < opcode->role_count && !p->failed; i++) {
        const PtxRole *role = &opcode->roles[i];
        if (role->is_optional && spare-- <= 0)
            continue;
        Token first = written[next].first;
        inst->operands[i] = written[next++].operand;
        if (role->letter == 'm' && inst->operands[i].kind == PTX_SYMBOL && inst->operands[i].count)
            inst->operands[i] = address_of_element(p->arena, &inst->operands[i]);
        if (!fits(opcode, role, &inst->operands[i]))
            parse_fail(p, first, "operand %u of '%s' must be %s", next, opcode->spelling,
                       describe(p->arena, opcode, role));
        if (role->letter == 'l')
            parse_label_use(p, &inst->operands[i], first);
        note_taken_addresses(&inst->operands[i]);
    }
}

static PtxOperand *parse_guard(Parser *p)
{
    Token at = p->token;
    PtxOperand guard = parse_operand(p);
    if (guard.kind != PTX_REGISTER || guard.bits != 1 || guard.selector)
        parse_fail(p, at, "a guard must be a predicate register");
    return arena_copy(p->arena, &guard, sizeof guard);
}

bool parse_skims(const Parser *p)
{
    return p->is_for_linking && p->module->target_sm > CPU_SM;
}

/* Notes only which symbols they name. */
static void skim_operands(Parser *p)
{
    while (p->token.kind != ';' && p->token.kind != TOKEN_END) {
        Token token = parse_advance(p);
        const PtxSymbol *symbol = token.kind == TOKEN_NAME ? scope_find(p, token) : NULL;
        if (symbol)
            scope_mention(p, symbol, token);
    }
    parse_expect(p, ';');
}

static void skim_instruction(Parser *p)
{
    if (parse_accept(p, '@')) {
        parse_accept(p, '!');
        parse_advance(p);
    }
    parse_advance(p);
    skim_operands(p);
}

static void read_operands(Parser *p, PtxInst *inst)
{
    Written written[PTX_MAX_OPERANDS] = {0};
    unsigned count = parse_operands(p, inst->opcode, written);
    if (p->token.kind != ';')
        parse_unexpected(p, "',' or ';'");
    bind_operands(p, inst, written, count);
    parse_advance(p);
}

static void append(Parser *p, PtxInst *inst)
{
    inst->source = p->source;
    p->function->inst_count++;
    *p->tail = inst;
    p->tail = &inst->next;
}

/* The instruction's place still counts, as places are numbered through the whole module. */
static void pass_over_instruction(Parser *p)
{
    static const PtxOpcode unread = {.op = PTX_OP_ret, .spelling = "ret"};
    if (!parse_within(p, ++p->inst_total, PTX_MAX_INSTRUCTIONS, "instructions"))
        return;
    PtxInst *inst = ARENA_NEW(p->arena, PtxInst);
    *inst = (PtxInst){.opcode = &unread, .line = p->token.line, .column = p->token.column};
    append(p, inst);
    lexer_skip_to_semicolon(&p->lexer);
    parse_advance(p);
    parse_expect(p, ';');
}

void parse_instruction(Parser *p)
{
    if (parse_skims(p)) {
        skim_instruction(p);
        return;
    }
    if (p->function->is_left_out) {
        pass_over_instruction(p);
        return;
    }
    PtxInst *inst = ARENA_NEW(p->arena, PtxInst);
    if (parse_accept(p, '@'))
        inst->guard = parse_guard(p);
    inst->line = p->token.line;
    inst->column = p->token.column;
    inst->opcode = parse_opcode(p);
    if (!inst->opcode || !parse_within(p, ++p->inst_total, PTX_MAX_INSTRUCTIONS, "instructions"))
        return;
    if (inst->opcode->is_for_gpus)
        skim_operands(p);
    else
        read_operands(p, inst);
    append(p, inst);
}
