/* Copies between a box of a tensor and shared memory. Each is a loop of ordinary accesses, 16 bytes
 * at a time, so faults, the checker and the profiler treat it as they do the program's own. */
#include <stddef.h>

#include "assembler/from_ptx/copy.h"
#include "format/cubin/tensor_map.h"

enum { BOX_ALIGNMENT = 128, SWIZZLE_SHIFT = 3 };

/* A tensor map's fields, with the coordinates of one box. All are I64. */
typedef struct Box {
    unsigned rank;
    Value address, type, fill, swizzle_mask;
    /* Along the first axis these count bytes, and along the others elements. */
    Value start[TENSOR_MOST_RANK], size[TENSOR_MOST_RANK], count[TENSOR_MOST_RANK];
    Value step[TENSOR_MOST_RANK], stride[TENSOR_MOST_RANK]; /* from the second axis on */
    Value bytes;                                            /* that it takes in shared memory */
} Box;

static unsigned named_rank(const Translator *t)
{
    static const PtxWord words[TENSOR_MOST_RANK] = {PTX_1D, PTX_2D, PTX_3D, PTX_4D, PTX_5D};
    unsigned rank = 1;
    while (rank < TENSOR_MOST_RANK && !has(t, words[rank - 1]))
        rank++;
    return rank;
}

static Value read_field(Translator *t, Address map, size_t offset, size_t size)
{
    map.offset += (int64_t)offset;
    return as(t, IR_I64, load_one(t, (IrAccess){.element = ir_type_of_bits(8 * size)}, map));
}

#define FIELD(member) \
    read_field(t, map, offsetof(TensorMap, member), sizeof(((TensorMap *)0)->member))

static void check_box(Translator *t, Address map, const Box *box, Address shared)
{
    Value is_foreign = ne_k(t, FIELD(mark), TENSOR_MAP_MARK);
    fault_if(t, bor(t, is_foreign, ne_k(t, FIELD(rank), box->rank)), CUBIN_FAULT_BAD_TENSOR_MAP, 1,
             (Value[]){generic_address(t, map)});
    fault_if(t, ne_k(t, band_k(t, box->start[0], BULK_UNIT_BYTES - 1), 0),
             CUBIN_FAULT_MISALIGNED_BOX, 1, (Value[]){add(t, box->address, box->start[0])});
    Value offset = add_k(t, shared.base, (uint64_t)shared.offset);
    fault_if(t, ne_k(t, band_k(t, offset, BOX_ALIGNMENT - 1), 0), CUBIN_FAULT_MISALIGNED_ROW, 2,
             (Value[]){generic_address(t, shared), k64(t, BOX_ALIGNMENT)});
}

/* From operand `index`, which is [map, {coordinates}]. False if it is not. */
static bool get_box(Translator *t, unsigned index, Address shared, Box *box)
{
    const PtxOperand *place = operand(t, index);
    if (place->kind != PTX_ADDRESS || place->count != 2) {
        refuse(t, "a tensor is addressed as [map, {coordinates}]");
        return false;
    }
    Address map = get_address(t, index, IR_SPACE_GENERIC);
    *box = (Box){.rank = named_rank(t), .bytes = k64(t, 1)};
    box->address = FIELD(address);
    box->type = FIELD(type);
    box->fill = FIELD(fill);
    box->swizzle_mask = FIELD(swizzle_mask);
    read_vector(t, &place->items[1], box->rank, PTX_S32, box->start);
    for (unsigned axis = 0; axis < box->rank; axis++) {
        box->start[axis] = resize(t, box->start[axis], IR_I64, true);
        box->size[axis] = FIELD(sizes[axis]);
        box->count[axis] = FIELD(counts[axis]);
        box->step[axis] = axis ? FIELD(steps[axis]) : NULL;
        box->stride[axis] = axis ? FIELD(strides[axis - 1]) : NULL;
        box->bytes = mul(t, box->bytes, box->count[axis]);
    }
    box->start[0] = mul(t, box->start[0], FIELD(element_bytes));
    check_box(t, map, box, shared);
    return true;
}

/* Sixteen bytes of a box. */
typedef struct Chunk {
    Address global, shared;
    Value bytes_inside; /* the tensor: the first so many */
} Chunk;

/* `position` counts the bytes of the box before it. */
static Chunk find_chunk(Translator *t, const Box *box, Address shared, Value position)
{
    Value rest = as(t, IR_I32, position), address = box->address;
    Value inside = k64(t, BULK_UNIT_BYTES);
    for (unsigned axis = 0; axis < box->rank; axis++) {
        Value count = as(t, IR_I32, box->count[axis]);
        Value along = as(t, IR_I64, axis + 1 < box->rank ? op2(t, IR_UREM, rest, count) : rest);
        rest = op2(t, IR_UDIV, rest, count);
        Value at = add(t, box->start[axis], axis ? mul(t, along, box->step[axis]) : along);
        address = add(t, address, axis ? mul(t, at, box->stride[axis]) : at);
        if (axis == 0)
            inside = op2(t, IR_UMIN, sub(t, box->size[0], at), inside);
        inside = choose(t, ult(t, at, box->size[axis]), inside, k64(t, 0));
    }
    /* A swizzle flips the low bits of the chunk's number by those of its 128-byte line's. */
    Value offset = add(t, add_k(t, shared.base, (uint64_t)shared.offset), position);
    offset = bxor(t, offset, band(t, lshr_k(t, offset, SWIZZLE_SHIFT), box->swizzle_mask));
    return (Chunk){{IR_SPACE_GLOBAL, address, 0}, {shared.space, offset, 0}, inside};
}

/* `fill`, if it is not NULL, stands for the bytes outside the tensor. */
static void copy_chunk(Translator *t, Address to, Address from, Value bytes_inside, Value fill)
{
    if (t->defers_copies) {
        defer_copy(t, fill ? DEFER_BULK_LOADS : DEFER_BULK_STORES, to, from, bytes_inside,
                   fill ? k64(t, BULK_UNIT_BYTES) : bytes_inside, fill ? fill : k64(t, 0));
        return;
    }
    IrBlock *partial = begin_if(t, eq_k(t, bytes_inside, BULK_UNIT_BYTES));
    copy_unit(t, to, from, bulk_unit);
    IrBlock *rest = begin_else(t, partial);
    IrAccess whole = bulk_unit;
    whole.space = (uint8_t)to.space;
    if (fill)
        ir_store(&t->builder, whole, to.base, to.offset, (Value[]){fill, fill});
    copy_bytes(t, to, from, bytes_inside, (IrAccess){.element = IR_I8, .count = 1});
    end_if(t, rest);
}

void expand_tensor_load(Translator *t)
{
    Address shared = get_address(t, 0, IR_SPACE_SHARED);
    Box box;
    if (!get_box(t, 1, shared, &box))
        return;
    Receiver receiver = begin_receivers(t, 2);
    Loop loop = begin_loop(t, box.bytes);
    Chunk chunk = find_chunk(t, &box, receiver.to, loop.index);
    copy_chunk(t, chunk.shared, chunk.global, chunk.bytes_inside, box.fill);
    end_loop(t, &loop, BULK_UNIT_BYTES);
    end_receivers(t, &receiver, as(t, IR_I32, box.bytes));
}

static bool can_reduce(PtxWord operation, PtxWord type)
{
    if (operation == PTX_INC || operation == PTX_DEC)
        return type == PTX_U32;
    if (operation == PTX_MIN || operation == PTX_MAX)
        return type != PTX_F32 && type != PTX_F64;
    return operation == PTX_ADD || !ptx_is_float(type);
}

/* The map says what type the elements have, so there is code for each that the operation takes. */
static void reduce_chunk(Translator *t, const Box *box, const Chunk *chunk)
{
    static const PtxWord types[] = {
        [TENSOR_U32] = PTX_U32, [TENSOR_S32] = PTX_S32,   [TENSOR_U64] = PTX_U64,
        [TENSOR_S64] = PTX_S64, [TENSOR_F16] = PTX_F16,   [TENSOR_F32] = PTX_F32,
        [TENSOR_F64] = PTX_F64, [TENSOR_BF16] = PTX_BF16, [TENSOR_F32_FTZ] = PTX_F32};
    Value is_unknown = ir_const(&t->builder, IR_I1, 1);
    for (unsigned type = 0; type < ARRAY_LEN(types); type++) {
        if (!types[type] || !can_reduce(word_among(t, PTX_ADD, PTX_CAS), types[type]))
            continue;
        Value is_this = eq_k(t, box->type, type);
        is_unknown = band(t, is_unknown, bnot(t, is_this));
        IrBlock *rest = begin_if(t, is_this);
        reduce_bytes(t, chunk->global, chunk->shared, chunk->bytes_inside, types[type],
                     type == TENSOR_F32_FTZ);
        end_if(t, rest);
    }
    fault_if(t, is_unknown, CUBIN_FAULT_BAD_TENSOR_MAP, 1,
             (Value[]){generic_address(t, get_address(t, 0, IR_SPACE_GENERIC))});
}

void expand_tensor_store(Translator *t)
{
    Address shared = get_address(t, 1, IR_SPACE_SHARED);
    Box box;
    if (!get_box(t, 0, shared, &box))
        return;
    Loop loop = begin_loop(t, box.bytes);
    Chunk chunk = find_chunk(t, &box, shared, loop.index);
    if (named(t, "cp.reduce.async.bulk.tensor"))
        reduce_chunk(t, &box, &chunk);
    else
        copy_chunk(t, chunk.global, chunk.shared, chunk.bytes_inside, NULL);
    end_loop(t, &loop, BULK_UNIT_BYTES);
}
