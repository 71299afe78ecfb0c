#include "assembler/codegen/slots.h"

#include "assembler/codegen/instructions.h"
#include "assembler/codegen/lanes.h"

/* First the parts, then any wrap lanes. */
static uint32_t item_count(const Emitter *e, const VirSlot *slot)
{
    return part_count(e, slot->shape) * (slot->shape.jump ? 2 : 1);
}

static Ref memory_of(Emitter *e, const VirSlot *slot)
{
    if (slot->home == VIR_IN_TILES && !e->fn.tiles)
        e->fn.tiles = stack_memory(e, e->kernel->tile_bytes);
    return slot->home == VIR_IN_TILES ? e->fn.tiles : e->at.frame;
}

static Ref place_of_item(Emitter *e, const VirSlot *slot, uint32_t index)
{
    if (vir_is_in_memory(slot))
        return field(e, memory_of(e, slot),
                     slot->offset + index * part_bytes(e, slot->type, slot->shape));
    Ref **cells = &e->made.slots[slot->id];
    if (!*cells) {
        *cells = ARENA_ARRAY(e->arena, Ref, item_count(e, slot));
        for (uint32_t i = 0; i < item_count(e, slot); i++)
            (*cells)[i] = new_cell(e, part_type(e, slot->type, slot->shape));
    }
    return (*cells)[index];
}

static Ref read_item(Emitter *e, const VirSlot *slot, uint32_t index)
{
    Ref place = place_of_item(e, slot, index);
    return vir_is_in_memory(slot) ? load_part(e, slot->type, slot->shape, place)
                                  : read_cell(e, place);
}

static Column column_for(Emitter *e, const VirSlot *slot)
{
    Ref **memory = &e->made.slots[slot->id];
    if (!*memory) {
        *memory = ARENA_NEW(e->arena, Ref);
        **memory = new_column(e, slot->type).memory;
    }
    return (Column){slot->type, NULL, **memory};
}

Value read_slot(Emitter *e, const VirSlot *slot)
{
    if (slot->home == VIR_IN_COLUMN) {
        Column column = column_for(e, slot);
        return whole_column(e, &column);
    }
    Value value = {slot->shape, slot->type, {0}, {0}};
    uint32_t parts = part_count(e, slot->shape);
    for (uint32_t i = 0; i < item_count(e, slot); i++)
        *(i < parts ? &value.parts[i] : &value.wrap_lanes[i - parts]) = read_item(e, slot, i);
    return value;
}

void write_slot(Emitter *e, const VirSlot *slot, const Value *value, const Value *mask)
{
    if (slot->home == VIR_IN_COLUMN) {
        store_lanes(e, value, column_for(e, slot).memory);
        return;
    }
    Value shaped = reshaped(e, value, slot->shape);
    uint32_t parts = part_count(e, slot->shape);
    for (uint32_t i = 0; i < item_count(e, slot); i++) {
        Ref item = i < parts ? shaped.parts[i] : shaped.wrap_lanes[i - parts];
        if (mask && LLVMIsNull(mask->parts[i]))
            continue;
        if (mask && !is_all_on(mask->parts[i]))
            item = choose(e, mask->parts[i], item, read_item(e, slot, i));
        if (vir_is_in_memory(slot))
            store_part(e, slot->type, item, place_of_item(e, slot, i));
        else
            write_cell(e, place_of_item(e, slot, i), item);
    }
}

void emit_get(Emitter *e, const VirInst *inst)
{
    Value value = read_slot(e, inst->slot);
    define(e, inst, &value);
}

void emit_set(Emitter *e, const VirInst *inst)
{
    Value value = operand(e, inst->args[0]), mask = inst->mask ? mask_of(e, inst) : (Value){0};
    write_slot(e, inst->slot, &value, inst->mask ? &mask : NULL);
}

void emit_address(Emitter *e, const VirInst *inst)
{
    Ref address = LLVMBuildPtrToInt(e->builder, place_of_item(e, inst->slot, 0), e->i64, "");
    Value value = uniform_value(e, IR_I64, address);
    define(e, inst, &value);
}

void emit_forget(Emitter *e, const VirInst *inst)
{
    const VirSlot *slot = inst->slot;
    /* Idle lanes of a masked slot are computed on, so they must not be poison. */
    LLVMTypeRef type = part_type(e, slot->type, slot->shape);
    for (uint32_t i = 0; i < item_count(e, slot); i++)
        write_cell(e, place_of_item(e, slot, i),
                   slot->is_masked ? LLVMConstNull(type) : LLVMGetPoison(type));
}

void emit_lane_get(Emitter *e, const VirInst *inst)
{
    Column column = column_for(e, inst->slot);
    Value element = uniform_value(e, inst->type, read_column(e, &column, e->at.lane));
    define(e, inst, &element);
}

void emit_lane_set(Emitter *e, const VirInst *inst)
{
    Column column = column_for(e, inst->slot);
    write_column(e, &column, e->at.lane, scalar_operand(e, inst->args[0]));
}
