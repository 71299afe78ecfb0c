/* Asynchronous copies. Each is made at once, which is one of the moments that PTX allows. */
#include "assembler/from_ptx/emit.h"

static void copy_unit(Translator *t, Address to, Address from, IrAccess unit)
{
    Value elements[IR_MAX_ELEMENTS];
    unit.space = (uint8_t)from.space;
    ir_load(&t->builder, unit, from.base, from.offset, elements);
    unit.space = (uint8_t)to.space;
    ir_store(&t->builder, unit, to.base, to.offset, elements);
}

static void copy_bytes(Translator *t, Address to, Address from, Value count, IrAccess unit)
{
    IrBuilder *b = &t->builder;
    IrBlock *test = new_block(t), *body = new_block(t), *done = new_block(t);
    uint32_t copied = ir_new_var(b->fn, IR_I64);
    ir_set(b, copied, k64(t, 0));
    ir_jump(b, test);
    b->block = test;
    Value i = ir_get(b, copied);
    ir_branch(b, ult(t, i, as(t, IR_I64, count)), body, done);
    b->block = body;
    from.base = add(t, from.base, i);
    to.base = add(t, to.base, i);
    copy_unit(t, to, from, unit);
    ir_set(b, copied, add_k(t, i, (uint64_t)unit.count * ir_type_bytes((IrType)unit.element)));
    ir_jump(b, test);
    b->block = done;
}

/* How many of the `size` bytes come from the source; the rest become zero. NULL for all. */
static Value source_bytes(Translator *t, uint64_t size)
{
    if (!is_given(t, 3) || (has(t, PTX_L2_CACHE_HINT) && !is_given(t, 4)))
        return NULL;
    if (operand(t, 3)->kind == PTX_REGISTER && operand(t, 3)->bits == 1)
        return choose_k(t, read_operand(t, operand(t, 3), PTX_PRED), 0, k32(t, size));
    Value count = read_operand(t, operand(t, 3), PTX_U32);
    return ir_is_const(count, size) ? NULL : count;
}

void expand_cp_async(Translator *t)
{
    uint64_t size = operand(t, 2)->value;
    if (size != 16 && (has(t, PTX_CG) || (size != 4 && size != 8))) {
        refuse(t, "a copy has 16 bytes or, with .ca, 4 or 8");
        return;
    }
    IrBuilder *b = &t->builder;
    Address to = get_address(t, 0, IR_SPACE_SHARED), from = get_address(t, 1, IR_SPACE_GLOBAL);
    IrAccess unit = {.space = IR_SPACE_SHARED, .element = IR_I32, .count = (uint8_t)(size / 4)};
    Value count = source_bytes(t, size);
    IrBlock *done = NULL;
    if (count) {
        IrBlock *partial = new_block(t), *whole = new_block(t);
        ir_branch(b, ult_k(t, count, size), partial, whole);
        b->block = partial;
        Value zero = k32(t, 0);
        ir_store(b, unit, to.base, to.offset, (Value[]){zero, zero, zero, zero});
        copy_bytes(t, to, from, count, (IrAccess){.element = IR_I8, .count = 1});
        ir_jump(b, done = new_block(t));
        b->block = whole;
    }
    copy_unit(t, to, from, unit);
    if (done) {
        ir_jump(b, done);
        b->block = done;
    }
}

static void copy_in_bulk(Translator *t, IrSpace to, IrSpace from)
{
    copy_bytes(t, get_address(t, 0, to), get_address(t, 1, from), get(t, 2),
               (IrAccess){.element = IR_I64, .count = 2});
}

void expand_cp_bulk_in(Translator *t)
{
    copy_in_bulk(t, IR_SPACE_SHARED, has(t, PTX_GLOBAL) ? IR_SPACE_GLOBAL : IR_SPACE_SHARED);
    mbarrier_deliver(t, get_address(t, 3, IR_SPACE_SHARED), get(t, 2));
}

void expand_cp_bulk_out(Translator *t)
{
    copy_in_bulk(t, IR_SPACE_GLOBAL, IR_SPACE_SHARED);
}
