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
        for (uint32_t lane = 0; access->count > 1 && lane < e->native_lanes; lane++)
            prefetch_beyond(e, pointers[lane], access->ahead);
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

/* ---- Two runs in a native vector ---- */

/* The lanes that continue the first lane's run, and the last lane's. */
typedef struct Runs {
    Ref lanes[2], starts[2];
    Ref are_all; /* an I1 */
} Runs;

/* The indices in 32 bits, if that loses nothing. */
static Ref narrow_indices(const Emitter *e, const Access *access, Ref indices)
{
    const VirInst *index = access->inst->args[0];
    bool is_extended =
        (index->op == IR_ZEXT || index->op == IR_SEXT) && index->args[0]->type == IR_I32;
    return is_extended || access->is_private ? resize(e, indices, 32, false) : indices;
}

static Runs find_runs(const Emitter *e, const Access *access, Ref wide_indices, uint64_t step)
{
    unsigned lanes = e->native_lanes;
    Ref indices = narrow_indices(e, access, wide_indices);
    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(indices));
    Ref keys = binary(e, LLVMSub, indices, ramp(type, lanes, 0, step));
    Runs runs;
    for (unsigned end = 0; end < 2; end++) {
        Ref lane = const_i32(e, end ? lanes - 1 : 0);
        Ref key = LLVMBuildExtractElement(e->builder, keys, lane, "");
        Ref index = resize(e, LLVMBuildExtractElement(e->builder, indices, lane, ""), 64, false);
        runs.lanes[end] = compare(e, LLVMIntEQ, keys, splat(e, key, lanes));
        runs.starts[end] = indexed(e, access, access->base,
                                   binary_imm(e, LLVMSub, index, end ? step * (lanes - 1) : 0));
    }
    /* Indices that are not negative do not wrap, however they were extended. */
    Ref served = binary(e, LLVMAnd, binary(e, LLVMOr, runs.lanes[0], runs.lanes[1]),
                        compare(e, LLVMIntSGE, indices, const_like(indices, 0)));
    served = bits_of(e, served);
    runs.are_all = compare(e, LLVMIntEQ, served, const_like(served, UINT64_MAX));
    return runs;
}

static Ref load_run(const Emitter *e, const Access *access, const Runs *runs, unsigned end)
{
    if (access->inst->form == VIR_FORM_VECTOR_RUNS)
        return load_masked(e, access, runs->starts[end], runs->lanes[end]);
    return splat(e, move_scalar(e, access, runs->starts[end], NULL), e->native_lanes);
}

static void move_runs(const Emitter *e, const Access *access, const Runs *runs, Ref *data)
{
    if (access->is_load) {
        Ref first = load_run(e, access, runs, 0);
        *data = choose(e, runs->lanes[0], first, load_run(e, access, runs, 1));
        return;
    }
    for (unsigned end = 0; end < 2; end++)
        store_masked(e, access, *data, runs->starts[end], runs->lanes[end]);
}

void access_runs(Emitter *e, Access *access)
{
    Value index = as_vectors(e, &access->address);
    spread_data(e, access);
    for (uint32_t native = 0; native < e->native_vectors; native++) {
        Ref indices = index.parts[native], *data = &access->data[0].parts[native];
        Ref result = new_cell(e, type_like(indices, element_type(e, access->element)));
        Runs runs = find_runs(e, access, indices, access->inst->form == VIR_FORM_VECTOR_RUNS);
        Label few = new_label(e, "runs"), many = new_label(e, "apart"), end = new_label(e, "end");
        LLVMBuildCondBr(e->builder, runs.are_all, few, many);
        place_label(e, few);
        move_runs(e, access, &runs, data);
        write_cell(e, result, *data);
        jump_to(e, end);
        place_label(e, many);
        move_element(e, access, indexed(e, access, access->base, indices),
                     access->mask.parts[native], data);
        write_cell(e, result, *data);
        end_if(e, end);
        *data = read_cell(e, result);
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

/* Writes what lanes read to `results`, if those have memory. */
static void serve_lanes(const Emitter *e, const Access *access, const Value *index,
                        const Column *results)
{
    Column indices = column_of(e, index), given[IR_MAX_ELEMENTS] = {0};
    uint32_t operands = access->inst->arg_count - 1;
    for (uint32_t i = 0; i < operands; i++)
        given[i] = column_of(e, &access->data[i]);
    uint32_t step = mask_is_full(e, &access->mask) ? LANES_IN_A_STEP : 1;
    LaneLoop loop = begin_lanes(e, &access->mask, step);
    for (uint32_t place = 0; place < step; place++) {
        Ref lane = binary_imm(e, LLVMAdd, loop.lane, place), own = read_column(e, &indices, lane);
        Ref pointer = indexed(e, access, access->base, own);
        Ref elements[IR_MAX_ELEMENTS] = {0};
        for (uint32_t i = 0; i < operands; i++)
            elements[i] = read_column(e, &given[i], lane);
        access_for_lane(e, access, pointer, elements);
        for (uint32_t i = 0; results->memory && i < access->count; i++)
            write_column(e, &results[i], lane, elements[i]);
    }
    end_lanes(e, &loop);
}

/* Idle lanes add zero to the first active lane's word. */
static void add_in_every_lane(const Emitter *e, const Access *access, const Value *index,
                              const Column *results)
{
    Access whole = *access;
    Value safe = *index, everyone = uniform_value(e, IR_I1, LLVMConstAllOnes(e->i1));
    Ref first = splat(e, lane_value(e, index, end_lane(e, &access->mask, false)), e->native_lanes);
    whole.mask = as_vectors(e, &everyone);
    whole.data[0] = as_vectors(e, &access->data[0]);
    for (uint32_t i = 0; i < e->native_vectors; i++) {
        Ref is_active = access->mask.parts[i], term = whole.data[0].parts[i];
        safe.parts[i] = choose(e, is_active, safe.parts[i], first);
        whole.data[0].parts[i] = choose(e, is_active, term, const_like(term, 0));
    }
    serve_lanes(e, &whole, &safe, results);
}

/* The end of a loop over some lanes is hard to predict, which costs more than a few idle lanes. */
static void add_by_density(const Emitter *e, const Access *access, const Value *index,
                           const Column *results)
{
    Ref bits = mask_bits(e, &access->mask), count = simple_intrinsic(e, "llvm.ctpop", &bits, 1);
    Label dense = new_label(e, "dense"), sparse = new_label(e, "sparse"), end = new_label(e, "end");
    LLVMBuildCondBr(e->builder,
                    compare(e, LLVMIntUGT, count, const_like(count, e->geometry->lanes * 5 / 8)),
                    dense, sparse);
    place_label(e, dense);
    add_in_every_lane(e, access, index, results);
    jump_to(e, end);
    place_label(e, sparse);
    serve_lanes(e, access, index, results);
    end_if(e, end);
}

void access_by_lane(Emitter *e, Access *access)
{
    const VirInst *inst = access->inst;
    Value index = as_vectors(e, &access->address);
    if (access->is_private)
        index = resized(e, &index, IR_I32);
    bool gives = access->is_load || (inst->op == IR_ATOMIC && !(inst->flags & VIR_UNUSED));
    Column results[IR_MAX_ELEMENTS] = {0};
    for (uint32_t i = 0; gives && i < access->count; i++)
        results[i] = new_column(e, access->element);
    bool adds_in_own_memory =
        inst->op == IR_ATOMIC && inst->access.atomic == IR_ATOMIC_ADD && access->is_private;
    if (adds_in_own_memory && !value_is_constant(e, &access->mask))
        add_by_density(e, access, &index, results);
    else
        serve_lanes(e, access, &index, results);
    for (uint32_t i = 0; gives && i < access->count; i++)
        access->data[i] = whole_column(e, &results[i]);
}
