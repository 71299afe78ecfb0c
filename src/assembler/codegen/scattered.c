/* The code for accesses whose lanes may be anywhere. */
#include "assembler/codegen/access.h"
#include "assembler/codegen/lanes.h"

enum { LANES_IN_A_STEP = 8 };

static Ref indexed(const Emitter *e, const Access *access, Ref base, Ref index)
{
    return LLVMBuildGEP2(e->builder, int_type(e, 8U << access->inst->shift), base, &index, 1, "");
}

static void spread_data(const Emitter *e, Access *access)
{
    for (uint32_t i = 0; i < access->count; i++)
        access->data[i] =
            access->is_load ? varying_value(access->element) : as_vectors(e, &access->data[i]);
}

/* ---- A plain move for each lane ---- */

/* Within each square of `count` lanes, swaps lanes and vectors. It is its own inverse. */
static void transpose_squares(const Emitter *e, Ref *vectors, uint32_t count)
{
    unsigned indices[WARP_SIZE], lanes = e->native_lanes;
    Ref all = concatenate(e, vectors, count);
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        for (uint32_t lane = 0; lane < lanes; lane++)
            indices[lane] = lane % count * lanes + lane - lane % count + i;
        vectors[i] = shuffle(e, all, NULL, indices, lanes);
    }
}

/* Moves all of a lane's elements at once. */
static void move_records(const Emitter *e, Access *access, uint32_t native, const Ref *pointers)
{
    uint32_t count = access->count;
    LLVMTypeRef record = LLVMVectorType(element_type(e, access->element), count);
    Ref vectors[IR_MAX_ELEMENTS], records[WARP_SIZE];
    if (access->is_load) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t squares = 0;
            for (uint32_t lane = i; lane < e->native_lanes; lane += count)
                records[squares++] = load(e, record, pointers[lane], access->memory);
            vectors[i] = concatenate(e, records, squares);
        }
        transpose_squares(e, vectors, count);
        for (uint32_t i = 0; i < count; i++)
            access->data[i].parts[native] = vectors[i];
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        vectors[i] = access->data[i].parts[native];
    transpose_squares(e, vectors, count);
    for (uint32_t first = 0; first < e->native_lanes; first += count)
        for (uint32_t i = 0; i < count; i++)
            store(e, subvector(e, vectors[i], first, count), pointers[first + i], access->memory);
}

static Ref index_of_lane(const Emitter *e, const Value *index, uint32_t lane)
{
    Shape shape = index->shape;
    if (shape_is_varying(shape))
        return LLVMBuildExtractElement(e->builder, index->parts[lane / e->native_lanes],
                                       const_i32(e, lane % e->native_lanes), "");
    return binary_imm(e, LLVMAdd, index->parts[lane / shape.segment],
                      lane % shape.segment * (uint64_t)shape.stride);
}

void access_records(Emitter *e, Access *access)
{
    Value index = as_vectors(e, &access->address);
    spread_data(e, access);
    Ref pointers[WARP_SIZE] = {0};
    if (!mask_is_full(e, &access->mask)) {
        /* Idle lanes read what the first active one does. */
        Ref safe =
            splat(e, lane_value(e, &index, end_lane(e, &access->mask, false)), e->native_lanes);
        for (uint32_t native = 0; native < e->native_vectors; native++)
            index.parts[native] = choose(e, access->mask.parts[native], index.parts[native], safe);
    } else if (!shape_is_varying(access->address.shape) && !access->address.shape.jump) {
        index = access->address;
    }
    for (uint32_t native = 0; native < e->native_vectors; native++) {
        for (uint32_t lane = 0; lane < e->native_lanes; lane++)
            pointers[lane] = indexed(e, access, access->base,
                                     index_of_lane(e, &index, native * e->native_lanes + lane));
        move_records(e, access, native, pointers);
    }
}

/* ---- The CPU's gathers and scatters ---- */

static void move_element(const Emitter *e, const Access *access, Ref pointers, Ref mask, Ref *data)
{
    LLVMTypeRef type = type_like(mask, element_type(e, access->element));
    LLVMTypeRef overloads[] = {type, LLVMTypeOf(pointers)};
    if (access->is_load)
        *data = tag(e,
                    intrinsic(e, "llvm.masked.gather", overloads, 2,
                              (Ref[]){pointers, mask, LLVMConstNull(type)}, 3),
                    access->memory);
    else
        tag(e, intrinsic(e, "llvm.masked.scatter", overloads, 2, (Ref[]){*data, pointers, mask}, 3),
            access->memory);
}

void access_gather(Emitter *e, Access *access)
{
    Value index = as_vectors(e, &access->address);
    spread_data(e, access);
    for (uint32_t i = 0; i < access->count; i++) {
        Ref start = field(e, access->base, (size_t)i * ir_type_bytes(access->element));
        for (uint32_t native = 0; native < e->native_vectors; native++)
            move_element(e, access, indexed(e, access, start, index.parts[native]),
                         access->mask.parts[native], &access->data[i].parts[native]);
    }
}

/* ---- Lane by lane ---- */

void access_for_lane(const Emitter *e, const Access *access, Ref pointer, Ref *elements)
{
    if (access->inst->op == IR_ATOMIC) {
        elements[0] = update_word(e, access, pointer, elements);
        return;
    }
    for (uint32_t i = 0; i < access->count; i++) {
        Ref place = field(e, pointer, (size_t)i * ir_type_bytes(access->element));
        elements[i] = move_scalar(e, access, place, access->is_load ? NULL : elements[i]);
    }
}

void access_by_lane(Emitter *e, Access *access)
{
    Value index = as_vectors(e, &access->address);
    if (access->is_private)
        index = resized(e, &index, IR_I32);
    bool gives =
        access->is_load || (access->inst->op == IR_ATOMIC && !(access->inst->flags & VIR_UNUSED));
    Column indices = column_of(e, &index), given[IR_MAX_ELEMENTS] = {0},
           results[IR_MAX_ELEMENTS] = {0};
    uint32_t operands = access->inst->arg_count - 1;
    for (uint32_t i = 0; i < operands; i++)
        given[i] = column_of(e, &access->data[i]);
    for (uint32_t i = 0; gives && i < access->count; i++)
        results[i] = new_column(e, access->element);

    uint32_t step = mask_is_full(e, &access->mask) ? LANES_IN_A_STEP : 1;
    LaneLoop loop = begin_lanes(e, &access->mask, step);
    for (uint32_t place = 0; place < step; place++) {
        Ref lane = binary_imm(e, LLVMAdd, loop.lane, place), own = read_column(e, &indices, lane);
        Ref pointer = indexed(e, access, access->base, own);
        Ref elements[IR_MAX_ELEMENTS] = {0};
        for (uint32_t i = 0; i < operands; i++)
            elements[i] = read_column(e, &given[i], lane);
        access_for_lane(e, access, pointer, elements);
        for (uint32_t i = 0; gives && i < access->count; i++)
            write_column(e, &results[i], lane, elements[i]);
    }
    end_lanes(e, &loop);
    for (uint32_t i = 0; gives && i < access->count; i++)
        access->data[i] = whole_column(e, &results[i]);
}
