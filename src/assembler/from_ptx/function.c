/* A function's instructions, in order, into blocks. */
#include "assembler/from_ptx/emit.h"

static void (*const expansions[PTX_OP_COUNT])(Translator *) = {
#define INSTRUCTION(id, ...) expand_##id,
#include "ptx/instructions.def"
};

void refuse(Translator *t, const char *format, ...)
{
    if (t->failed)
        return;
    va_list args;
    va_start(args, format);
    diag_error(t->diag, (SrcLoc){t->ptx->name, t->inst->line, t->inst->column}, "'%s': %s",
               t->inst->opcode->spelling, arena_vprintf(t->arena, format, args));
    va_end(args);
    t->failed = true;
}

void note_lack(Translator *t, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    VEC_PUSH(t->arena, &t->builder.fn->lacks,
             (IrLack){arena_vprintf(t->arena, format, args), t->builder.site});
    va_end(args);
}

IrBlock *new_block(Translator *t)
{
    IrBlock *block = ir_new_block(t->builder.fn);
    block->rank = t->position + 1;
    return block;
}

void fault(Translator *t, CubinFault cause)
{
    ir_service(&t->builder, CUBIN_SERVICE_FAULT, cause, 0, NULL);
    ir_leaf(&t->builder, IR_EXIT, IR_VOID, 0);
}

static bool has_ended(const IrBlock *block)
{
    return block->last && (ir_op_info[block->last->op].effects & FX_TERMINATOR);
}

static void continue_in(Translator *t, IrBlock *block)
{
    if (!has_ended(t->builder.block))
        ir_jump(&t->builder, block);
    t->builder.block = block;
}

static IrBlock *block_at(Translator *t, uint32_t position)
{
    if (!t->labels[position]) {
        t->labels[position] = new_block(t);
        t->labels[position]->rank = position + 1;
    }
    return t->labels[position];
}

static IrBlock *label_block(Translator *t, const PtxOperand *label)
{
    if (label->symbol->kind == PTX_LABEL)
        return block_at(t, label->symbol->position);
    refuse(t, "'%s' does not label an instruction", label->symbol->name);
    return block_at(t, 0);
}

/* A backward branch must find its target already cut off from the code before it. */
static void find_branch_targets(Translator *t)
{
    t->labels = ARENA_ARRAY(t->arena, IrBlock *, t->function->inst_count + 1);
    for (t->inst = t->function->first; t->inst; t->inst = t->inst->next) {
        if (t->inst->opcode->op == PTX_OP_bra)
            label_block(t, operand(t, 0));
        if (t->inst->opcode->op != PTX_OP_brx)
            continue;
        const PtxSymbol *table = operand(t, 1)->symbol;
        if (table->kind != PTX_BRANCH_TARGETS) {
            refuse(t, "'%s' is not a .branchtargets list", table->name);
            return;
        }
        VEC_FOR_EACH (target, &table->targets)
            label_block(t, target);
    }
}

void expand_bra(Translator *t)
{
    ir_jump(&t->builder, label_block(t, operand(t, 0)));
}

/* A binary search among `count` targets, from number `first`. */
static void dispatch(Translator *t, Value index, const PtxOperand *targets, uint32_t first,
                     uint32_t count)
{
    if (count == 1) {
        ir_jump(&t->builder, label_block(t, &targets[first]));
        return;
    }
    uint32_t half = count / 2;
    IrBlock *lower = new_block(t), *upper = new_block(t);
    ir_branch(&t->builder, ult_k(t, index, first + half), lower, upper);
    t->builder.block = lower;
    dispatch(t, index, targets, first, half);
    t->builder.block = upper;
    dispatch(t, index, targets, first + half, count - half);
}

void expand_brx(Translator *t)
{
    const PtxSymbol *table = operand(t, 1)->symbol;
    dispatch(t, get(t, 0), table->targets.items, 0, table->targets.count);
}

void expand_ret(Translator *t)
{
    leave_function(t);
}

void expand_exit(Translator *t)
{
    ir_leaf(&t->builder, IR_EXIT, IR_VOID, 0);
}

void expand_trap(Translator *t)
{
    fault(t, CUBIN_FAULT_TRAP);
}

static void expand(Translator *t)
{
    if (t->hooks == CUBIN_HOOKS_CHECK)
        mark_async_before(t);
    if (t->hooks == CUBIN_HOOKS_PREDICT)
        probe_access(t);
    uint32_t first_new_block = t->builder.fn->blocks.count;
    expansions[t->inst->opcode->op](t);
    if (t->hooks == CUBIN_HOOKS_PREDICT)
        probe_chunks(t, first_new_block);
    if (t->hooks == CUBIN_HOOKS_CHECK)
        mark_async_after(t);
}

static bool only_computes(const IrBlock *block)
{
    for (const IrInst *inst = block->first; inst; inst = inst->next) {
        if (inst->op != IR_VAR_GET && !ir_is_pure(inst))
            return false;
    }
    return true;
}

/* What merely computes runs regardless, and selects its results. The rest is branched round. */
static void translate_guarded(Translator *t)
{
    Value condition = read_operand(t, t->inst->guard, PTX_PRED);
    if (t->inst->opcode->op == PTX_OP_bra) {
        ir_branch(&t->builder, condition, label_block(t, operand(t, 0)),
                  block_at(t, t->position + 1));
        return;
    }
    IrBuilder before = t->builder;
    IrBlock *body = t->builder.block = new_block(t);
    expand(t);
    if (only_computes(body)) {
        ir_jump(&before, body);
        commit_writes(t, condition);
    } else {
        ir_branch(&before, condition, body, block_at(t, t->position + 1));
        commit_writes(t, NULL);
    }
}

static void begin_position(Translator *t)
{
    if (t->labels[t->position] || has_ended(t->builder.block))
        continue_in(t, block_at(t, t->position));
}

static void translate_instruction(Translator *t)
{
    begin_position(t);
    uint32_t site = t->source_sites[t->inst->source];
    t->builder.site = site ? site : site_at(t, t->inst->line, t->inst->column);
    if (t->hooks == CUBIN_HOOKS_PREDICT)
        probe_position(t);
    if (t->hooks >= CUBIN_HOOKS_PROFILE)
        mark_instruction(t);
    if (t->inst->opcode->is_for_gpus) {
        note_lack(t, "the instruction '%s'", t->inst->opcode->spelling);
    } else if (t->inst->guard) {
        translate_guarded(t);
    } else {
        expand(t);
        commit_writes(t, NULL);
    }
}

void translate_function(Translator *t, const PtxSymbol *symbol)
{
    IrFunc *fn = t->module->funcs.items[symbol->index];
    t->builder = (IrBuilder){.fn = fn, .block = ir_new_block(fn), .site = fn->site};
    if (!symbol->is_defined) {
        define_system_call(t, symbol);
        return;
    }
    t->function = symbol->function;
    if (t->hooks == CUBIN_HOOKS_PREDICT)
        probe_function(t, symbol);
    t->register_pages = ARENA_ARRAY(t->arena, Cell *,
                                    div_round_up(t->function->register_count, REGISTERS_PER_PAGE));
    t->carry = t->stack_top = (Cell){0};
    t->is_normal.count = t->position = 0;
    enter_function(t, symbol);
    find_branch_targets(t);
    for (t->inst = t->function->first; t->inst && !t->failed; t->inst = t->inst->next) {
        translate_instruction(t);
        t->position++;
    }
    if (t->labels[t->position] || !has_ended(t->builder.block)) {
        begin_position(t);
        leave_function(t);
    }
}
