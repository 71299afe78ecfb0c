/* Parameters and local memory. Calls pass 64-bit words. A device function's parameter stays in
 * such words, as variables, unless its address is taken. */
#include "assembler/from_ptx/emit.h"
#include "ptx/bounds.h"

/* What alloca can hand out in one call of a function: four times a GPU's default stack. */
enum { ALLOCA_BYTES = 4096, ALLOCA_ALIGNMENT = 16 };

static uint32_t words_of(const PtxSymbol *param)
{
    if (param->kind == PTX_REGISTERS)
        return param->registers.lanes;
    return (uint32_t)div_round_up(param->variable->size, 8);
}

uint32_t count_words(const PtxSymbols *params)
{
    uint32_t count = 0;
    VEC_FOR_EACH (param, params)
        count += words_of(*param);
    return count;
}

static uint32_t add_local(Translator *t, const char *name, uint64_t size, uint32_t alignment)
{
    VEC_PUSH(t->arena, &t->builder.fn->locals, (IrObject){name, (uint32_t)size, alignment, 0, 0});
    return t->builder.fn->locals.count - 1;
}

static Home place_kernel_param(Translator *t, const PtxSymbol *param)
{
    IrFunc *fn = t->builder.fn;
    const PtxVariable *variable = param->variable;
    uint32_t offset = (uint32_t)align_up(fn->param_bytes, variable->alignment);
    fn->param_bytes = offset + (uint32_t)variable->size;
    VEC_PUSH(t->arena, &fn->params,
             (IrObject){param->name, (uint32_t)variable->size, variable->alignment, offset, 0});
    return (Home){NULL, IR_SPACE_PARAM, offset};
}

static Home place(Translator *t, const PtxSymbol *symbol)
{
    const PtxVariable *v = symbol->variable;
    if (t->function->is_kernel && symbol->index < t->function->params.count)
        return place_kernel_param(t, symbol);
    if (v->space == PTX_LOCAL)
        return (Home){NULL, IR_SPACE_LOCAL, add_local(t, symbol->name, v->size, v->alignment)};
    if (v->is_address_taken)
        return (Home){NULL, IR_SPACE_LOCAL,
                      add_local(t, symbol->name, align_up(v->size, 8), max_u32(v->alignment, 8))};
    return (Home){ARENA_ARRAY(t->arena, Cell, words_of(symbol) + 1), IR_SPACE_PARAM, 0};
}

static void check_total(Translator *t, const PtxSymbol *symbol, uint64_t bytes, unsigned limit,
                        const char *what)
{
    if (bytes <= limit || t->failed)
        return;
    diag_error(t->diag, symbol->at, "too many bytes of %s in '%s': the limit is %u", what,
               symbol->name, limit);
    t->failed = true;
}

static bool uses_alloca(const PtxFunction *function)
{
    for (const PtxInst *inst = function->first; inst; inst = inst->next) {
        if (inst->opcode->op == PTX_OP_alloca)
            return true;
    }
    return false;
}

static PtxOperand as_operand(Translator *t, PtxSymbol *param)
{
    if (param->kind == PTX_REGISTERS)
        return ptx_register(t->arena, &param->registers, 0);
    return (PtxOperand){PTX_SYMBOL, .symbol = param};
}

void enter_function(Translator *t, const PtxSymbol *symbol)
{
    const PtxFunction *function = t->function;
    uint64_t local_bytes = 0;
    t->homes = ARENA_ARRAY(t->arena, Home, function->frame.count);
    for (uint32_t i = 0; i < function->frame.count && !t->failed; i++) {
        const PtxSymbol *variable = function->frame.items[i];
        t->homes[i] = place(t, variable);
        local_bytes += t->homes[i].space == IR_SPACE_LOCAL ? variable->variable->size : 0;
        check_total(t, symbol, local_bytes, PTX_MAX_LOCAL_BYTES, "local memory");
        check_total(t, symbol, t->builder.fn->param_bytes, PTX_MAX_PARAM_BYTES, "parameters");
    }
    if (uses_alloca(function))
        t->stack = add_local(t, "alloca", ALLOCA_BYTES, ALLOCA_ALIGNMENT);
    uint32_t next_word = 0;
    for (uint32_t i = 0; i < function->params.count && !function->is_kernel && !t->failed; i++) {
        PtxOperand param = as_operand(t, function->params.items[i]);
        assign_words(t, &param, NULL, &next_word);
    }
    if (uses_alloca(function))
        cell_write(t, &t->stack_top, k64(t, 0));
    commit_writes(t, NULL);
}

void leave_function(Translator *t)
{
    IrInsts words = {0};
    VEC_FOR_EACH (result, &t->function->results) {
        PtxOperand source = as_operand(t, *result);
        append_words(t, &source, PTX_B64, &words);
    }
    ir_emit(&t->builder, t->function->is_kernel ? IR_EXIT : IR_RETURN, IR_VOID, 0, words.count,
            words.items);
}

static bool is_param(const PtxOperand *operand)
{
    return operand->kind == PTX_SYMBOL && operand->symbol->kind == PTX_VARIABLE &&
           operand->symbol->variable->space == PTX_PARAM;
}

const Home *home_in_cells(Translator *t, const PtxOperand *address)
{
    const Home *home = is_param(address->items) ? &t->homes[address->items->symbol->index] : NULL;
    return home && home->words ? home : NULL;
}

static bool check_param_access(Translator *t, const PtxOperand *address, IrAccess access)
{
    const PtxSymbol *param = address->items->symbol;
    uint64_t size = 8ULL * words_of(param);
    if (address->value > size || address->value + ir_access_bytes(access) > size)
        refuse(t, "this access lies outside '%s'", param->name);
    else if (address->value % ir_type_bytes((IrType)access.element))
        refuse(t, "this access to '%s' is misaligned", param->name);
    return !t->failed;
}

void load_param(Translator *t, const PtxOperand *address, IrAccess access, Value *elements)
{
    IrType type = (IrType)access.element;
    Cell *words = home_in_cells(t, address)->words;
    bool is_valid = check_param_access(t, address, access);
    for (unsigned i = 0, bytes = ir_type_bytes(type); i < access.count; i++) {
        uint64_t offset = is_valid ? address->value + (uint64_t)i * bytes : 0;
        elements[i] = piece(t, cell_read(t, &words[offset / 8], IR_I64), type, offset % 8 / bytes);
    }
}

void store_param(Translator *t, const PtxOperand *address, IrAccess access, const Value *elements)
{
    Cell *words = home_in_cells(t, address)->words;
    if (!check_param_access(t, address, access))
        return;
    /* A vector fills whole words, or part of one. */
    unsigned size = ir_type_bytes((IrType)access.element), total = ir_access_bytes(access);
    unsigned bytes = min_u32(total, 8);
    if (address->value % bytes)
        refuse(t, "this access is misaligned");
    for (unsigned done = 0; done < total && !t->failed; done += bytes) {
        uint64_t offset = address->value + done, shift = offset % 8 * 8;
        Value word = as(t, IR_I64, join(t, elements + done / size, bytes / size));
        bool keeps_others =
            shift || (bytes < 8 && offset + bytes < address->items->symbol->variable->size);
        if (keeps_others) {
            Value old = cell_read(t, &words[offset / 8], IR_I64);
            word = bor(t, band_k(t, old, ~(low_bits(8 * bytes) << shift)), shl_k(t, word, shift));
        }
        cell_write(t, &words[offset / 8], word);
    }
}

static Address word_address(Translator *t, const PtxSymbol *param, uint32_t word)
{
    return (Address){t->homes[param->index].space, symbol_address(t, param), 8LL * word};
}

static Value read_word(Translator *t, const PtxSymbol *param, uint32_t word)
{
    Cell *words = t->homes[param->index].words;
    if (words)
        return cell_read(t, &words[word], IR_I64);
    if (t->homes[param->index].space == IR_SPACE_PARAM)
        refuse(t, "a kernel's parameter must be loaded before it is passed on");
    return load_one(t, (IrAccess){.element = IR_I64}, word_address(t, param, word));
}

static PtxWord register_type(const PtxOperand *reg)
{
    static const PtxWord by_width[] = {
        [1] = PTX_PRED, [8] = PTX_B8, [16] = PTX_B16, [32] = PTX_B32, [64] = PTX_B64};
    return by_width[reg->bits];
}

void append_words(Translator *t, const PtxOperand *source, PtxWord constant_type, IrInsts *words)
{
    if (is_param(source)) {
        for (uint32_t i = 0; i < words_of(source->symbol); i++)
            VEC_PUSH(t->arena, words, read_word(t, source->symbol, i));
    } else if (source->kind == PTX_VECTOR) {
        for (unsigned i = 0; i < source->count; i++)
            append_words(t, &source->items[i], constant_type, words);
    } else {
        PtxWord type = source->kind == PTX_REGISTER ? register_type(source) : constant_type;
        VEC_PUSH(t->arena, words, as(t, IR_I64, read_operand(t, source, type)));
    }
}

static Value take_word(Translator *t, IrInst *call, uint32_t *next_word)
{
    uint32_t number = (*next_word)++;
    return call ? ir_result(&t->builder, call, number, IR_I64)
                : ir_leaf(&t->builder, IR_ARG, IR_I64, number);
}

static void assign_param(Translator *t, const PtxSymbol *param, IrInst *call, uint32_t *next_word)
{
    Cell *words = t->homes[param->index].words;
    for (uint32_t i = 0; i < words_of(param); i++) {
        Value word = take_word(t, call, next_word);
        if (words)
            cell_write(t, &words[i], word);
        else
            store_one(t, (IrAccess){0}, word_address(t, param, i), word);
    }
}

void assign_words(Translator *t, const PtxOperand *target, IrInst *call, uint32_t *next_word)
{
    if (is_param(target)) {
        assign_param(t, target->symbol, call, next_word);
    } else if (target->kind == PTX_VECTOR) {
        for (unsigned i = 0; i < target->count; i++)
            assign_words(t, &target->items[i], call, next_word);
    } else {
        IrType type = target->kind == PTX_REGISTER ? ir_type_of_bits(target->bits) : IR_I64;
        write_operand(t, target, as(t, type, take_word(t, call, next_word)), false);
    }
}

void expand_alloca(Translator *t)
{
    uint64_t alignment = is_given(t, 2) ? operand(t, 2)->value : 8;
    if (!is_power_of_two(alignment))
        refuse(t, "an alignment must be a power of two");
    Value base = ir_leaf(&t->builder, IR_LOCAL, IR_I64, t->stack);
    Value top = add(t, base, cell_read(t, &t->stack_top, IR_I64));
    Value start = band_k(t, add_k(t, top, alignment - 1), -alignment);
    Value size = get(t, 1);
    Value capped = op2_k(t, IR_UMIN, as(t, IR_I64, size), ALLOCA_BYTES + 1);
    Value used = add(t, sub(t, start, base), capped);

    IrBlock *overflow = new_block(t), *fits = new_block(t);
    ir_branch(&t->builder, op2_k(t, IR_ULE, used, ALLOCA_BYTES), fits, overflow);
    t->builder.block = overflow;
    fault(t, CUBIN_FAULT_STACK_OVERFLOW);
    t->builder.block = fits;
    cell_write(t, &t->stack_top, used);
    put(t, as(t, size->type, start));
}

void expand_stacksave(Translator *t)
{
    put(t, as(t, ir_type_of(type_at(t, 0)), cell_read(t, &t->stack_top, IR_I64)));
}

void expand_stackrestore(Translator *t)
{
    cell_write(t, &t->stack_top, as(t, IR_I64, get(t, 0)));
}
