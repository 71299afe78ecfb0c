/* Instructions with which a kernel edits a tensor map. */
#include "format/cubin/tensor_map.h"

#include <stddef.h>

#include "assembler/from_ptx/copy.h"

enum { MAP_BYTES = 128, WIDEST_SWIZZLE = 3 };

static void write_field(Translator *t, size_t offset, size_t size, Value value)
{
    Address map = get_address(t, 0, named_space(t));
    map.offset += (int64_t)offset;
    store_one(t, (IrAccess){0}, map, as(t, ir_type_of_bits(8 * size), value));
}

#define SET(member, value) \
    write_field(t, offsetof(TensorMap, member), sizeof(((TensorMap *)0)->member), value)

/* The instruction's constant, or 0 after a refusal. */
static uint64_t constant_up_to(Translator *t, unsigned most)
{
    if (operand(t, 1)->value <= most)
        return operand(t, 1)->value;
    refuse(t, "the constant must be from 0 to %u", most);
    return 0;
}

void expand_replace_extent(Translator *t)
{
    uint64_t axis = constant_up_to(t, TENSOR_MOST_RANK - 1);
    Value value = get(t, 2);
    if (has(t, PTX_BOX_DIM))
        SET(box[axis], value);
    else if (has(t, PTX_GLOBAL_DIM))
        SET(sizes[axis], value);
    else if (has(t, PTX_ELEMENT_STRIDE))
        SET(steps[axis], value);
    else if (axis < TENSOR_MOST_RANK - 1) /* no axis follows the last */
        SET(strides[axis], value);
}

/* Triton makes its maps from zeros, field by field. */
static void replace_rank(Translator *t)
{
    SET(rank, add_k(t, get(t, 1), 1));
    SET(mark, k32(t, TENSOR_MAP_MARK));
}

static void replace_type(Translator *t)
{
    /* PTX numbers them otherwise than the driver API does. */
    static const TensorType types[] = {TENSOR_U8,      TENSOR_U16, TENSOR_U32,  TENSOR_S32,
                                       TENSOR_U64,     TENSOR_S64, TENSOR_F16,  TENSOR_F32,
                                       TENSOR_F32_FTZ, TENSOR_F64, TENSOR_BF16, TENSOR_TF32,
                                       TENSOR_TF32_FTZ};
    if (operand(t, 1)->value >= ARRAY_LEN(types)) {
        note_lack(t, "tensors of packed elements");
        return;
    }
    TensorType type = types[operand(t, 1)->value];
    SET(type, k32(t, type));
    SET(element_bytes, k32(t, tensor_element_bytes(type)));
}

void expand_replace_field(Translator *t)
{
    uint64_t choice = operand(t, 1)->value;
    if (has(t, PTX_GLOBAL_ADDRESS))
        SET(address, get(t, 1));
    else if (has(t, PTX_RANK))
        replace_rank(t);
    else if (has(t, PTX_ELEMTYPE))
        replace_type(t);
    else if (has(t, PTX_FILL_MODE))
        SET(fill, k64(t, constant_up_to(t, 1) ? TENSOR_NANS : 0));
    else if (has(t, PTX_SWIZZLE_MODE) && choice <= WIDEST_SWIZZLE)
        SET(swizzle_mask, k32(t, low_bits((unsigned)choice) * BULK_UNIT_BYTES));
    else if (has(t, PTX_INTERLEAVE_LAYOUT))
        SET(slice_bytes, k32(t, constant_up_to(t, 2) * BULK_UNIT_BYTES));
    else if (choice)
        note_lack(t, "Blackwell's swizzles");
}

/* The whole warp takes part, and one lane copies. */
void expand_publish_map(Translator *t)
{
    if (operand(t, 2)->value != MAP_BYTES)
        refuse(t, "a tensor map has %d bytes", MAP_BYTES);
    Address to = get_address(t, 0, IR_SPACE_GLOBAL), from = get_address(t, 1, IR_SPACE_SHARED);
    sync_lanes(t, k32(t, UINT32_MAX));
    IrBlock *rest = begin_if(t, eq_k(t, lane_id(t), 0));
    copy_bytes(t, to, from, k32(t, MAP_BYTES), bulk_unit);
    end_if(t, rest);
    sync_lanes(t, k32(t, UINT32_MAX));
    ir_fence(&t->builder, IR_RELEASE, named_scope(t, IR_SCOPE_DEVICE));
}
