/* Reading operands and writing results. */
#include "assembler/from_ptx/cluster.h"
#include "assembler/from_ptx/emit.h"

static uint32_t cell_var(Translator *t, Cell *cell, IrType type)
{
    if (!cell->var)
        cell->var = 1 + ir_new_var(t->builder.fn, type);
    return cell->var - 1;
}

Value cell_read(Translator *t, Cell *cell, IrType type)
{
    if (cell->known_in != t->builder.block) {
        cell->known = ir_get(&t->builder, cell_var(t, cell, type));
        cell->known_in = t->builder.block;
    }
    return cell->known;
}

void cell_write(Translator *t, Cell *cell, Value value)
{
    VEC_PUSH(t->arena, &t->writes, (Write){cell, value});
}

void commit_writes(Translator *t, Value condition)
{
    VEC_FOR_EACH (write, &t->writes) {
        Cell *cell = write->cell;
        Value value = write->value;
        if (condition)
            value = choose(t, condition, value, cell_read(t, cell, value->type));
        ir_set(&t->builder, cell_var(t, cell, value->type), value);
        cell->known = value;
        cell->known_in = t->builder.block;
    }
    t->writes.count = 0;
}

static Cell *register_cell(Translator *t, const PtxOperand *reg)
{
    Cell **page = &t->register_pages[reg->value / REGISTERS_PER_PAGE];
    if (!*page)
        *page = ARENA_ARRAY(t->arena, Cell, REGISTERS_PER_PAGE);
    return *page + reg->value % REGISTERS_PER_PAGE;
}

static Value read_register(Translator *t, const PtxOperand *source, IrType type)
{
    Value value = cell_read(t, register_cell(t, source), ir_type_of_bits(source->bits));
    if (value->type < type || (value->type == IR_I1) != (type == IR_I1))
        refuse(t, "a %u-bit register stands where %u bits are needed", source->bits,
               ir_type_bits(type));
    return as(t, type, source->is_negated && source->bits == 1 ? bnot(t, value) : value);
}

Value read_operand(Translator *t, const PtxOperand *source, PtxWord type)
{
    IrType wanted = ir_type_of(type);
    switch (source->kind) {
    case PTX_REGISTER: return read_register(t, source, wanted);
    case PTX_SPECIAL: return as(t, wanted, read_special(t, source));
    case PTX_INTEGER:
    case PTX_SINGLE:
    case PTX_DOUBLE: return ir_const(&t->builder, wanted, ptx_constant_bits(source, type));
    case PTX_SYMBOL: {
        Value address = symbol_address(t, source->symbol);
        if (source->symbol->kind == PTX_VARIABLE && source->symbol->variable->space == PTX_SHARED)
            address = export_shared_address(t, address);
        return as(t, wanted, source->value ? add_k(t, address, source->value) : address);
    }
    default:
        refuse(t, "a register or a constant is needed");
        return ir_const(&t->builder, wanted, 0);
    }
}

void write_operand(Translator *t, const PtxOperand *target, Value value, bool is_signed)
{
    if (target->kind == PTX_SINK)
        return;
    if (target->kind != PTX_REGISTER || target->bits < width(value) ||
        (target->bits == 1) != (value->type == IR_I1)) {
        refuse(t, "a result needs a %u-bit register", width(value));
        return;
    }
    cell_write(t, register_cell(t, target),
               resize(t, value, ir_type_of_bits(target->bits), is_signed));
}

Value get(Translator *t, unsigned index)
{
    return read_operand(t, operand(t, index), t->inst->opcode->roles[index].type);
}

void put(Translator *t, Value value)
{
    const PtxOperand *target = operand(t, 0);
    write_operand(t, target->kind == PTX_PAIR ? &target->items[0] : target, value,
                  ptx_is_signed(t->inst->opcode->roles[0].type));
}

void put_second(Translator *t, Value predicate)
{
    if (operand(t, 0)->kind == PTX_PAIR)
        write_operand(t, &operand(t, 0)->items[1], predicate, false);
}

static const PtxOperand *item_of(Translator *t, const PtxOperand *vector, unsigned count,
                                 unsigned index)
{
    bool is_vector = vector->kind == PTX_VECTOR;
    if (count == (is_vector ? vector->count : 1))
        return is_vector ? &vector->items[index] : vector;
    refuse(t, "a vector of %u is needed, not of %u", count, is_vector ? vector->count : 1);
    return vector;
}

void read_vector(Translator *t, const PtxOperand *source, unsigned count, PtxWord type,
                 Value *values)
{
    for (unsigned i = 0; i < count; i++)
        values[i] = read_operand(t, item_of(t, source, count, i), type);
}

void write_vector(Translator *t, const PtxOperand *target, unsigned count, const Value *values,
                  bool is_signed)
{
    for (unsigned i = 0; i < count; i++)
        write_operand(t, item_of(t, target, count, i), values[i], is_signed);
}

/* mov reads and writes up to 16 bytes, in pieces whose size may differ between its two sides. */
typedef struct Side {
    unsigned count;
    PtxWord type;
} Side;

static Side side_of(Translator *t, const PtxOperand *side)
{
    static const PtxWord by_width[] = {
        [8] = PTX_B8, [16] = PTX_B16, [32] = PTX_B32, [64] = PTX_B64};
    PtxWord type = type_at(t, 0);
    unsigned total = ptx_bits(type) * t->inst->opcode->vector;
    unsigned count = side->kind == PTX_VECTOR ? side->count : 1, bits = total / count;
    if (count > 4 || total % count || bits > 64 || (type == PTX_PRED ? bits != 1 : bits < 8)) {
        refuse(t, "%u bits cannot be moved as %u pieces", total, count);
        return (Side){1, PTX_B64};
    }
    return (Side){count, bits == ptx_bits(type) ? type : by_width[bits]};
}

void expand_mov(Translator *t)
{
    Side to = side_of(t, operand(t, 0)), from = side_of(t, operand(t, 1));
    if (t->failed)
        return;
    Value pieces[4] = {0}, results[4];
    read_vector(t, operand(t, 1), from.count, from.type, pieces);
    for (unsigned i = 0; i < to.count; i++) {
        Value *first = &pieces[i * from.count / to.count];
        if (from.count >= to.count)
            results[i] = join(t, first, from.count / to.count);
        else
            results[i] = piece(t, *first, ir_type_of(to.type), i % (to.count / from.count));
    }
    write_vector(t, operand(t, 0), to.count, results, false);
}
