/* Copies between a box of a tensor and shared memory. Each is a loop of ordinary accesses, 16 bytes
 * at a time, so faults, the checker and the profiler treat it as they do the program's own. Where
 * nothing watches the accesses, a routine makes the copy in the loop's place. */
#include <stddef.h>

#include "assembler/from_ptx/copy.h"
#include "format/cubin/tensor_map.h"
#include "kernel_rt/routines/routines.h"

enum { BOX_ALIGNMENT = 128, SWIZZLE_SHIFT = 3 };

/* A tensor map's fields, with the coordinates of one box. All are I64. */
typedef struct Box {
    unsigned rank;
    Value map, coordinates[TENSOR_MOST_RANK]; /* as the instruction gives them */
    Value address, type, fill, swizzle_mask;
    /* Along the first axis these count bytes, and along the others elements. */
    Value start[TENSOR_MOST_RANK], size[TENSOR_MOST_RANK], count[TENSOR_MOST_RANK];
    Value step[TENSOR_MOST_RANK], stride[TENSOR_MOST_RANK];
    Value bytes;       /* that are copied */
    Value slice_bytes; /* see TensorMap */
    Value pitch;       /* of its rows in shared memory */
    /* For im2col, by axis: the region that pixels are taken from, and what is added to each. */
    Value lower[TENSOR_MOST_RANK], end[TENSOR_MOST_RANK], shift[TENSOR_MOST_RANK];
} Box;

static bool is_im2col(const Translator *t)
{
    return has(t, PTX_IM2COL) || has(t, PTX_IM2COL_NO_OFFS);
}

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

static void check_map_address(Translator *t, Value map)
{
    Value is_misplaced =
        bor(t, lies_in_window(t, map, IR_SPACE_LOCAL), lies_in_window(t, map, IR_SPACE_SHARED));
    fault_if(t, is_misplaced, CUBIN_FAULT_MISPLACED_MAP, 1, &map);
    Value is_in_param = lies_in_window(t, map, IR_SPACE_PARAM); /* a GPU aligns those */
    Value is_misaligned = ne_k(t, band_k(t, map, TENSOR_MAP_ALIGNMENT - 1), 0);
    fault_if(t, band(t, is_misaligned, bnot(t, is_in_param)), CUBIN_FAULT_MISALIGNED, 1, &map);
}

static void check_box(Translator *t, Address map, const Box *box, Address shared)
{
    Value is_foreign = ne_k(t, FIELD(mark), TENSOR_MAP_MARK);
    is_foreign = bor(t, is_foreign, ne_k(t, FIELD(is_im2col), is_im2col(t)));
    fault_if(t, bor(t, is_foreign, ne_k(t, FIELD(rank), box->rank)), CUBIN_FAULT_BAD_TENSOR_MAP, 1,
             (Value[]){generic_address(t, map)});
    fault_if(t, ne_k(t, band_k(t, box->start[0], BULK_UNIT_BYTES - 1), 0),
             CUBIN_FAULT_MISALIGNED_BOX, 1, (Value[]){add(t, box->address, box->start[0])});
    Value offset = add_k(t, shared.base, (uint64_t)shared.offset);
    fault_if(t, ne_k(t, band_k(t, offset, BOX_ALIGNMENT - 1), 0), CUBIN_FAULT_MISALIGNED_ROW, 2,
             (Value[]){generic_address(t, shared), k64(t, BOX_ALIGNMENT)});
}

static Value divide_up(Translator *t, Value x, Value y)
{
    return op2(t, IR_UDIV, add(t, x, sub_k(t, y, 1)), y);
}

static Value if_interleaved(Translator *t, const Box *box, Value then, Value otherwise)
{
    return choose(t, ne_k(t, box->slice_bytes, 0), then, otherwise);
}

static void get_axes(Translator *t, Address map, Box *box)
{
    for (unsigned axis = 0; axis < box->rank; axis++) {
        Value step = FIELD(steps[axis]);
        box->start[axis] = resize(t, box->coordinates[axis], IR_I64, true);
        box->size[axis] = FIELD(sizes[axis]);
        box->step[axis] = axis ? step : if_interleaved(t, box, step, k64(t, 1));
        box->count[axis] = divide_up(t, FIELD(box[axis]), op2_k(t, IR_UMAX, box->step[axis], 1));
        box->stride[axis] = axis ? FIELD(strides[axis - 1])
                                 : if_interleaved(t, box, box->slice_bytes, FIELD(element_bytes));
        if (axis + 2 == box->rank)
            box->count[axis] = if_interleaved(t, box, k64(t, 1), box->count[axis]);
    }
}

/* A pixel of an interleaved tensor is one slice. This gives it the axes of any other tensor. */
static void put_channels_first(Translator *t, Box *box)
{
    unsigned channels = box->rank - 2;
    Value slice = box->start[channels], one = k64(t, 1);
    Value has_slice = as(t, IR_I64, ult(t, slice, box->size[channels]));
    Value distance = mul(t, slice, box->stride[channels]);
    box->address = if_interleaved(t, box, add(t, box->address, distance), box->address);
    Value *columns[] = {box->start, box->size, box->step, box->stride};
    Value firsts[] = {k64(t, 0), has_slice, one, box->stride[0]};
    for (size_t i = 0; i < ARRAY_LEN(columns); i++)
        for (unsigned axis = channels + 1; axis-- > 0;)
            columns[i][axis] =
                if_interleaved(t, box, axis ? columns[i][axis - 1] : firsts[i], columns[i][axis]);
    box->count[0] = if_interleaved(t, box, one, box->count[0]);
}

static void count_in_bytes(Translator *t, Box *box)
{
    box->start[0] = mul(t, box->start[0], box->stride[0]);
    box->size[0] = mul(t, box->size[0], box->stride[0]);
    box->count[0] = mul(t, box->count[0], box->stride[0]);
    Value span = add_k(t, box->swizzle_mask, BULK_UNIT_BYTES);
    box->pitch = if_interleaved(t, box, box->count[0], op2(t, IR_UMAX, box->count[0], span));
    box->bytes = box->count[0];
    for (unsigned axis = 1; axis < box->rank; axis++)
        box->bytes = mul(t, box->bytes, box->count[axis]);
}

static Value signed_corner(Translator *t, Value field)
{
    return resize(t, as(t, IR_I16, field), IR_I64, true);
}

static void get_pixels(Translator *t, Address map, Box *box)
{
    enum { OFFSETS = 3 };
    Value offsets[TENSOR_MOST_SPATIAL_AXES] = {0};
    if (has(t, PTX_IM2COL))
        read_vector(t, operand(t, OFFSETS), box->rank - 2, PTX_U16, offsets);
    for (unsigned axis = 1; axis + 1 < box->rank; axis++) {
        box->lower[axis] = signed_corner(t, FIELD(lower[axis - 1]));
        box->end[axis] = add(t, box->size[axis], signed_corner(t, FIELD(upper[axis - 1])));
        box->shift[axis] = offsets[axis - 1] ? as(t, IR_I64, offsets[axis - 1]) : k64(t, 0);
    }
    box->bytes = mul(t, box->count[0], FIELD(box[1]));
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
    *box = (Box){.rank = named_rank(t), .map = generic_address(t, map)};
    check_map_address(t, box->map);
    box->address = FIELD(address);
    box->type = FIELD(type);
    box->fill = FIELD(fill);
    box->swizzle_mask = FIELD(swizzle_mask);
    box->slice_bytes = FIELD(slice_bytes);
    read_vector(t, &place->items[1], box->rank, PTX_S32, box->coordinates);
    get_axes(t, map, box);
    if (is_im2col(t))
        put_channels_first(t, box);
    count_in_bytes(t, box);
    if (is_im2col(t))
        get_pixels(t, map, box);
    check_box(t, map, box, shared);
    return true;
}

/* Sixteen bytes of a box. */
typedef struct Chunk {
    Address global, shared;
    Value bytes_inside; /* the tensor: the first so many */
} Chunk;

/* These two give a chunk's coordinate along one axis. `*rest` is its I32 number along this axis and
 * the later ones, and becomes that along the later ones alone. */

static Value box_coordinate(Translator *t, const Box *box, unsigned axis, Value *rest)
{
    Value count = as(t, IR_I32, box->count[axis]);
    Value along = as(t, IR_I64, axis + 1 < box->rank ? op2(t, IR_UREM, *rest, count) : *rest);
    *rest = op2(t, IR_UDIV, *rest, count);
    Value within = axis ? k64(t, 0) : band(t, along, sub_k(t, box->stride[0], 1)); /* a slice */
    return add(t, add(t, box->start[axis], within), mul(t, sub(t, along, within), box->step[axis]));
}

/* Pixels run from the start to the end of the region, and then again and again from its corner. */
static Value pixel_coordinate(Translator *t, const Box *box, unsigned axis, Value *rest)
{
    Value number = as(t, IR_I64, *rest), step = box->step[axis];
    Value first_run =
        divide_up(t, op2_k(t, IR_SMAX, sub(t, box->end[axis], box->start[axis]), 1), step);
    Value run = divide_up(t, sub(t, box->end[axis], box->lower[axis]), step);
    Value is_first = ult(t, number, first_run), later = sub(t, number, first_run);
    *rest = as(t, IR_I32, choose_k(t, is_first, 0, add_k(t, op2(t, IR_UDIV, later, run), 1)));
    Value origin = choose(t, is_first, box->start[axis], box->lower[axis]);
    Value along = choose(t, is_first, number, op2(t, IR_UREM, later, run));
    return add(t, add(t, origin, box->shift[axis]), mul(t, along, step));
}

/* `position` counts the bytes of the box before it. */
static Chunk find_chunk(Translator *t, const Box *box, Address shared, Value position)
{
    Value rest = as(t, IR_I32, position), address = box->address;
    Value inside = k64(t, BULK_UNIT_BYTES);
    for (unsigned axis = 0; axis < box->rank; axis++) {
        Value at = box->end[axis] ? pixel_coordinate(t, box, axis, &rest)
                                  : box_coordinate(t, box, axis, &rest);
        address = add(t, address, axis ? mul(t, at, box->stride[axis]) : at);
        if (axis == 0)
            inside = op2(t, IR_UMIN, sub(t, box->size[0], at), inside);
        inside = choose(t, ult(t, at, box->size[axis]), inside, k64(t, 0));
    }
    Value row = op2(t, IR_UDIV, as(t, IR_I32, position), as(t, IR_I32, box->count[0]));
    position = add(t, position, mul(t, as(t, IR_I64, row), sub(t, box->pitch, box->count[0])));
    /* A swizzle flips the low bits of the chunk's number by those of its 128-byte line's. */
    Value offset = add(t, add_k(t, shared.base, (uint64_t)shared.offset), position);
    offset = bxor(t, offset, band(t, lshr_k(t, offset, SWIZZLE_SHIFT), box->swizzle_mask));
    return (Chunk){{IR_SPACE_GLOBAL, address, 0}, {shared.space, offset, 0}, inside};
}

/* `fill`, if it is not NULL, stands for the bytes outside the tensor. */
static void copy_chunk(Translator *t, Address to, Address from, Value bytes_inside, Value fill)
{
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

/* As tensor_round_to_tf32 does. */
static void round_chunk(Translator *t, const Chunk *chunk)
{
    Loop loop = begin_loop(t, chunk->bytes_inside);
    Address place = {chunk->shared.space, add(t, chunk->shared.base, loop.index), 0};
    Value word = load_one(t, (IrAccess){.element = IR_I32}, place);
    Value parity = band_k(t, lshr_k(t, word, TF32_DROPPED_BITS), 1);
    Value raised = add(t, add_k(t, word, TF32_DROPPED_MASK / 2), parity);
    Value rounded = band_k(t, raised, ~(uint32_t)TF32_DROPPED_MASK);
    Value is_number = ult_k(t, magnitude_of(t, word), TF32_INFINITY + 1);
    store_one(t, (IrAccess){0}, place, choose(t, is_number, rounded, k32(t, TF32_NAN)));
    end_loop(t, &loop, sizeof(uint32_t));
}

static void load_chunk(Translator *t, const Box *box, const Chunk *chunk)
{
    Value rounds = ult(t, k64(t, TENSOR_TF32 - 1), box->type);
    if (t->defers_copies) {
        defer_copy(t, DEFER_BULK_LOADS, chunk->shared, chunk->global, chunk->bytes_inside,
                   k64(t, BULK_UNIT_BYTES), box->fill, as(t, IR_I32, rounds));
        return;
    }
    copy_chunk(t, chunk->shared, chunk->global, chunk->bytes_inside, box->fill);
    IrBlock *rest = begin_if(t, rounds);
    round_chunk(t, chunk);
    end_if(t, rest);
}

/* An H100 writes all of a chunk that has the end of a row in it. That is not the program's fault,
 * so the checker is not shown it. */
static Value bytes_written(Translator *t, const Chunk *chunk)
{
    if (t->hooks == CUBIN_HOOKS_CHECK)
        return chunk->bytes_inside;
    return choose_k(t, ne_k(t, chunk->bytes_inside, 0), BULK_UNIT_BYTES, k64(t, 0));
}

static void store_chunk(Translator *t, const Chunk *chunk)
{
    Value bytes = bytes_written(t, chunk);
    if (t->defers_copies)
        defer_copy(t, DEFER_BULK_STORES, chunk->global, chunk->shared, bytes, bytes, k64(t, 0),
                   k32(t, 0));
    else
        copy_chunk(t, chunk->global, chunk->shared, bytes, NULL);
}

/* Offers the copy to the routine. Returns how many bytes that has left for the loop. */
static Value copy_by_routine(Translator *t, const Box *box, Address shared, bool is_store)
{
    if (t->hooks || t->defers_copies || is_im2col(t))
        return box->bytes;
    Value args[BOX_FIRST_COORDINATE + TENSOR_MOST_RANK] = {
        [BOX_MAP] = box->map, [BOX_OFFSET] = add_k(t, shared.base, (uint64_t)shared.offset)};
    for (unsigned axis = 0; axis < box->rank; axis++)
        args[BOX_FIRST_COORDINATE + axis] = box->coordinates[axis];
    Value is_made =
        ask(t, CUBIN_SERVICE_COPY_BOX, is_store, IR_I32, BOX_FIRST_COORDINATE + box->rank, args);
    return choose_k(t, ne_k(t, is_made, 0), 0, box->bytes);
}

void expand_tensor_load(Translator *t)
{
    Address shared = get_address(t, 0, IR_SPACE_SHARED);
    Box box;
    if (!get_box(t, 1, shared, &box))
        return;
    Receiver receiver = begin_receivers(t, 2);
    Loop loop = begin_loop(t, copy_by_routine(t, &box, receiver.to, false));
    Chunk chunk = find_chunk(t, &box, receiver.to, loop.index);
    load_chunk(t, &box, &chunk);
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
        [TENSOR_U32] = PTX_U32,  [TENSOR_S32] = PTX_S32,     [TENSOR_U64] = PTX_U64,
        [TENSOR_S64] = PTX_S64,  [TENSOR_F16] = PTX_F16,     [TENSOR_F32] = PTX_F32,
        [TENSOR_F64] = PTX_F64,  [TENSOR_BF16] = PTX_BF16,   [TENSOR_F32_FTZ] = PTX_F32,
        [TENSOR_TF32] = PTX_F32, [TENSOR_TF32_FTZ] = PTX_F32};
    Value bytes = bytes_written(t, chunk);
    Value is_unknown = ir_const(&t->builder, IR_I1, 1);
    for (unsigned type = 0; type < ARRAY_LEN(types); type++) {
        if (!types[type] || !can_reduce(word_among(t, PTX_ADD, PTX_CAS), types[type]))
            continue;
        Value is_this = eq_k(t, box->type, type);
        is_unknown = band(t, is_unknown, bnot(t, is_this));
        IrBlock *rest = begin_if(t, is_this);
        reduce_bytes(t, chunk->global, chunk->shared, bytes, types[type],
                     type == TENSOR_F32_FTZ || type == TENSOR_TF32_FTZ);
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
    Value signs = k32(t, 0);
    for (unsigned axis = 0; axis < box.rank; axis++)
        signs = bor(t, signs, box.coordinates[axis]);
    fault_if(t, slt_k(t, signs, 0), CUBIN_FAULT_NEGATIVE_STORE, 0, NULL);
    bool reduces = named(t, "cp.reduce.async.bulk.tensor");
    Loop loop = begin_loop(t, reduces ? box.bytes : copy_by_routine(t, &box, shared, true));
    Chunk chunk = find_chunk(t, &box, shared, loop.index);
    if (reduces)
        reduce_chunk(t, &box, &chunk);
    else
        store_chunk(t, &chunk);
    end_loop(t, &loop, BULK_UNIT_BYTES);
}
