#include "assembler/codegen/lanes.h"

LaneLoop begin_lanes(const Emitter *e, const Value *mask, uint32_t step)
{
    bool is_full = mask_is_full(e, mask);
    Ref start = is_full ? const_i64(e, 0) : mask_bits(e, mask);
    Ref cell = new_cell(e, LLVMTypeOf(start));
    LaneLoop loop = {.top = new_label(e, "lane")};
    write_cell(e, cell, start);
    end_if(e, loop.top);
    Ref state = read_cell(e, cell), last = const_like(state, is_full ? e->geometry->lanes : 0);
    loop.end = begin_if(e, compare(e, LLVMIntNE, state, last), "");
    if (is_full) {
        loop.lane = state;
        write_cell(e, cell, binary_imm(e, LLVMAdd, state, step));
        return loop;
    }
    Ref lowest = simple_intrinsic(e, "llvm.cttz", (Ref[]){state, LLVMConstAllOnes(e->i1)}, 2);
    loop.lane = resize(e, lowest, 64, false);
    write_cell(e, cell, binary(e, LLVMAnd, state, binary_imm(e, LLVMSub, state, 1)));
    return loop;
}

void end_lanes(const Emitter *e, const LaneLoop *loop)
{
    jump_to(e, loop->top);
    place_label(e, loop->end);
}

Column new_column(const Emitter *e, IrType type)
{
    return (Column){type, NULL, stack_memory(e, e->geometry->lanes * ir_type_bytes(type))};
}

Column column_of(const Emitter *e, const Value *value)
{
    if (shape_is_uniform(e->geometry, value->shape))
        return (Column){value->type, value->parts[0], NULL};
    Column column = new_column(e, value->type);
    store_lanes(e, value, column.memory);
    return column;
}

static Ref place_of(const Emitter *e, const Column *column, Ref lane)
{
    return offset_by(e, column->memory, binary_imm(e, LLVMMul, lane, ir_type_bytes(column->type)));
}

Ref read_column(const Emitter *e, const Column *column, Ref lane)
{
    return column->scalar ? column->scalar
                          : load_part(e, column->type, (Shape){0}, place_of(e, column, lane));
}

void write_column(const Emitter *e, const Column *column, Ref lane, Ref value)
{
    store_part(e, column->type, value, place_of(e, column, lane));
}

Value whole_column(const Emitter *e, const Column *column)
{
    Value value = load_lanes(e, column->type, column->memory);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        value.parts[i] = LLVMBuildFreeze(e->builder, value.parts[i], "");
    return value;
}
