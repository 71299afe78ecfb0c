/* The code for accesses that are left to C, or whose lanes lie together. */
#include <stdlib.h>
#include <string.h>

#include "assembler/codegen/access.h"
#include "assembler/codegen/constant.h"
#include "assembler/codegen/pinned_loads.h"

enum { MOST_SPAN_ELEMENTS = 512, MOST_CHUNKS = 32, ACCESSOR_ARGS = 5 };

Ref segment_pointer(const Emitter *e, const Access *access, uint32_t segment)
{
    return offset_by(e, access->base, access->address.parts[segment]);
}

static Ref address_bits(const Emitter *e, Ref pointer)
{
    return LLVMBuildPtrToInt(e->builder, pointer, e->i64, "");
}

/* ---- Left to C ---- */

static Ref describe_to_c(Emitter *e, const Access *access)
{
    const VirInst *inst = access->inst;
    Shape shape = access->address.shape;
    CubinAccess description = {
        .stride = shape.stride,
        .jump = shape.jump,
        .site = inst->site,
        .lanes = (uint16_t)e->geometry->lanes,
        .segment = shape.segment,
        .kind = inst->op == IR_ATOMIC ? CUBIN_ATOMIC
                : access->is_load     ? CUBIN_LOAD
                                      : CUBIN_STORE,
        .atomic = inst->access.atomic,
        .element_bytes = (uint8_t)ir_type_bytes(access->element),
        .element_count = (uint8_t)access->count,
        .is_ordered = access->is_ordered,
        .is_private = access->is_private,
    };
    return constant_bytes(e, &description, sizeof description);
}

static void store_starts(const Emitter *e, const Access *access, Ref starts)
{
    Value real = access->address;
    uint32_t parts = part_count(e, real.shape);
    if (shape_is_varying(real.shape)) {
        for (uint32_t i = 0; i < parts; i++)
            real.parts[i] = binary(e, LLVMAdd, real.parts[i],
                                   splat(e, address_bits(e, access->base), e->native_lanes));
        store_lanes(e, &real, starts);
        return;
    }
    for (uint32_t i = 0; i < parts; i++) {
        store(e, address_bits(e, segment_pointer(e, access, i)),
              field(e, starts, i * sizeof(uint64_t)), MEMORY_OURS);
        if (real.shape.jump)
            store(e, real.wrap_lanes[i], field(e, starts, (parts + i) * sizeof(uint64_t)),
                  MEMORY_OURS);
    }
}

static void call_accessor(const Emitter *e, Ref *args)
{
    call(e, load_constant(e, e->pointer, e->fn.launch, offsetof(CubinLaunch, access)), args,
         ACCESSOR_ARGS);
}

/* It saves its caller's registers, so that a call that is seldom made costs no spills. */
void define_rare_access(Emitter *e)
{
    LLVMTypeRef types[ACCESSOR_ARGS];
    Ref args[ACCESSOR_ARGS];
    for (unsigned i = 0; i < ACCESSOR_ARGS; i++)
        types[i] = e->pointer;
    begin_function(e, "rare.access", types, ACCESSOR_ARGS);
    add_attribute(e, e->fn.self, "noinline");
    add_attribute(e, e->fn.self, "cold");
    /* Under Intel's convention LLVM pushes the frame pointer around a call, and misaligns the
     * stack. */
    LLVMAddTargetDependentFunctionAttr(e->fn.self, "stackrealign", "");
    LLVMSetFunctionCallConv(e->fn.self, e->options->cpu == CUBIN_CPU_X86_64_V4
                                            ? LLVMIntelOCLBICallConv
                                            : LLVMPreserveAllCallConv);
    if (e->options->cpu == CUBIN_CPU_X86_64_V3) {
        /* LLVM would clear the registers' upper halves again after restoring them. */
        LLVMAddTargetDependentFunctionAttr(e->fn.self, "target-features", "-vzeroupper");
        intrinsic(e, "llvm.x86.avx.vzeroupper", NULL, 0, NULL, 0);
    }
    LLVMGetParams(e->fn.self, args);
    call_accessor(e, args);
    LLVMBuildRetVoid(e->builder);
    e->rare_access = e->fn.self;
}

/* C gives values only to active lanes, and each segment of a flat address needs one. */
static Value flatten(const Emitter *e, const Access *access, const Value *loaded)
{
    uint32_t segment = access->address.shape.segment;
    Value flat = {.shape.segment = (uint16_t)segment, .type = access->element};
    for (uint32_t i = 0; i < part_count(e, flat.shape); i++) {
        Ref active = bits_of(e, lanes_of(e, &access->mask, i * segment, segment));
        Ref idle = simple_intrinsic(e, "llvm.cttz", (Ref[]){active, LLVMConstNull(e->i1)}, 2);
        Ref lane = binary_imm(e, LLVMAnd, resize(e, idle, 32, false), segment - 1);
        flat.parts[i] = LLVMBuildExtractElement(
            e->builder, lanes_of(e, loaded, i * segment, segment), lane, "");
    }
    return flat;
}

void access_in_c(Emitter *e, Access *access)
{
    const VirInst *inst = access->inst;
    size_t lanes = e->geometry->lanes, column = lanes * ir_type_bytes(access->element);
    size_t data_bytes = column * max_u32(access->count, inst->arg_count - 1),
           starts_bytes = lanes * sizeof(uint64_t);
    Ref data = scratch_memory(e, (uint32_t)(data_bytes + starts_bytes + lanes / 8));
    Ref starts = field(e, data, data_bytes), masks = field(e, data, data_bytes + starts_bytes);
    if (lanes == WARP_SIZE && shape_is_varying(access->address.shape))
        starts = field(e, e->fn.context, offsetof(CubinContext, access_addresses));
    store_starts(e, access, starts);
    store(e, mask_bits(e, &access->mask), masks, MEMORY_OURS);
    for (uint32_t i = 0; i + 1 < inst->arg_count; i++)
        store_lanes(e, &access->data[i], field(e, data, i * column));
    note_warp(e);
    Ref args[ACCESSOR_ARGS] = {e->fn.context, describe_to_c(e, access), masks, starts, data};
    if (inst->flags & VIR_RARE)
        LLVMSetInstructionCallConv(call(e, e->rare_access, args, ACCESSOR_ARGS),
                                   LLVMGetFunctionCallConv(e->rare_access));
    else
        call_accessor(e, args);
    for (uint32_t i = 0; inst->op != IR_STORE && i < access->count; i++)
        access->data[i] = load_lanes(e, access->element, field(e, data, i * column));
    if (access->is_load && shape_is_flat(access->address.shape))
        for (uint32_t i = 0; i < access->count; i++)
            access->data[i] = flatten(e, access, &access->data[i]);
}

/* ---- Scalars ---- */

/* Generic code's: notes the access for the signal handler, and shows it to the launch's resolver.
 * Returns where to make it. */
static Ref note_access(const Emitter *e, const Access *access, Ref pointer)
{
    Ref lane = end_lane(e, &access->mask, false),
        addresses = field(e, e->fn.context, offsetof(CubinContext, access_addresses));
    note_warp(e);
    store(e, const_i32(e, access->inst->site),
          field(e, e->fn.context, offsetof(CubinContext, site)), MEMORY_OURS);
    store(e, binary(e, LLVMShl, const_i32(e, 1), lane),
          field(e, e->fn.context, offsetof(CubinContext, access_mask)), MEMORY_OURS);
    Ref noted = offset_by(e, addresses, binary_imm(e, LLVMMul, lane, sizeof(uint64_t)));
    store(e, pointer, noted, MEMORY_OURS);
    LLVMBuildFence(e->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    if (access->is_private || access->inst->access.space == IR_SPACE_CONST)
        return pointer;
    Ref resolve = load_constant(e, e->pointer, e->fn.launch, offsetof(CubinLaunch, resolve));
    Label end = begin_if(e, LLVMBuildIsNotNull(e->builder, resolve, ""), "resolve");
    call(e, resolve,
         (Ref[]){e->fn.context, const_i32(e, access->is_load ? CUBIN_LOAD : CUBIN_STORE)}, 2);
    end_if(e, end);
    return load(e, e->pointer, noted, MEMORY_OURS);
}

Ref move_scalar(const Emitter *e, const Access *access, Ref pointer, Ref stored)
{
    Ref move = stored ? store(e, stored, pointer, access->memory)
                      : load(e, element_type(e, access->element), pointer, access->memory);
    if (access->is_ordered) {
        LLVMSetOrdering(move, LLVMAtomicOrderingMonotonic);
        LLVMSetAlignment(move, access->bytes);
    }
    /* So that it faults before the next access is noted. */
    LLVMSetVolatile(move, access->is_ordered || !vect_is_specialised(e->kernel->plan));
    return move;
}

void access_scalars(Emitter *e, Access *access)
{
    uint32_t segment = access->address.shape.segment,
             segments = part_count(e, access->address.shape);
    for (uint32_t r = 0; r < segments; r++) {
        Ref pointer = segment_pointer(e, access, r);
        if (segments > 1 && !mask_is_full(e, &access->mask)) {
            /* An idle segment's address may be wild. */
            Ref active = bits_of(e, lanes_of(e, &access->mask, r * segment, segment));
            pointer = choose(e, compare(e, LLVMIntNE, active, const_like(active, 0)), pointer,
                             e->fn.launch);
        }
        if (!vect_is_specialised(e->kernel->plan))
            pointer = note_access(e, access, pointer);
        for (uint32_t i = 0; i < access->count; i++) {
            Value *data = &access->data[i];
            Ref stored =
                access->is_load ? NULL : lane_value(e, data, end_lane(e, &access->mask, true));
            Ref moved = move_scalar(
                e, access, field(e, pointer, (size_t)i * ir_type_bytes(access->element)), stored);
            if (access->is_load) {
                data->shape = (Shape){.segment = (uint16_t)segment};
                data->type = access->element;
                data->parts[r] = moved;
            }
        }
    }
}

/* ---- Spans ---- */

/* The memory that a few lanes of one segment cover, in elements. */
typedef struct Span {
    uint32_t lanes, step, length;
    bool descends;
} Span;

static unsigned place_in_span(const Span *span, uint32_t lane, uint32_t element)
{
    return (span->descends ? span->lanes - 1 - lane : lane) * span->step + element;
}

/* Lays vectors of one element each out as memory has them, with zeros in the gaps. */
static Ref interleave(const Emitter *e, const Span *span, const Ref *elements, uint32_t count)
{
    unsigned indices[MOST_SPAN_ELEMENTS];
    for (uint32_t i = 0; i < span->length; i++)
        indices[i] = count * span->lanes;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t lane = 0; lane < span->lanes; lane++)
            indices[place_in_span(span, lane, i)] = i * span->lanes + lane;
    return shuffle(e, concatenate(e, elements, count), NULL, indices, span->length);
}

static Ref pick_element(const Emitter *e, const Span *span, Ref memory, uint32_t element)
{
    unsigned indices[WARP_SIZE];
    for (uint32_t lane = 0; lane < span->lanes; lane++)
        indices[lane] = place_in_span(span, lane, element);
    return shuffle(e, memory, NULL, indices, span->lanes);
}

/* How many elements a constant mask covers, if a plain move of just those can serve; or 0. Unlike a
 * masked store, that can be forwarded to the next load. */
static unsigned plain_prefix(Ref mask)
{
    if (!LLVMIsConstant(mask))
        return 0;
    unsigned length = vector_length(mask), count = 0;
    for (unsigned i = 0; i < length; i++) {
        if (LLVMIsNull(LLVMGetAggregateElement(mask, i)))
            continue;
        if (count++ != i)
            return 0;
    }
    return count == length || is_power_of_two(count) ? count : 0;
}

/* The elements up to the last that a constant mask wants, if it wants the first; or 0. Memory
 * between two that are read is safe to read. */
static unsigned readable_prefix(Ref mask)
{
    if (!LLVMIsConstant(mask) || LLVMIsNull(LLVMGetAggregateElement(mask, 0)))
        return 0;
    unsigned count = vector_length(mask);
    while (LLVMIsNull(LLVMGetAggregateElement(mask, count - 1)))
        count--;
    return count;
}

Ref load_masked(const Emitter *e, const Access *access, Ref pointer, Ref mask)
{
    LLVMTypeRef element = element_type(e, access->element), type = type_like(mask, element);
    unsigned indices[MOST_SPAN_ELEMENTS];
    unsigned prefix =
        vir_has_masked_moves(e->kernel, access->inst) ? plain_prefix(mask) : readable_prefix(mask);
    if (LLVMIsNull(mask))
        return LLVMConstNull(type);
    if (prefix) {
        for (unsigned i = 0; i < vector_length(mask); i++)
            indices[i] = min_u32(i, prefix);
        Ref loaded = load(e, LLVMVectorType(element, prefix), pointer, access->memory);
        /* Or LLVM might read the halves of an element at different times. */
        LLVMSetVolatile(loaded, access->is_ordered);
        return shuffle(e, loaded, NULL, indices, vector_length(mask));
    }
    if (access->inst->flags & VIR_BLENDS)
        return load(e, type, pointer, access->memory);
    Ref loaded = intrinsic(e, "llvm.masked.load", (LLVMTypeRef[]){type, LLVMTypeOf(pointer)}, 2,
                           (Ref[]){pointer, mask, LLVMConstNull(type)}, 3);
    return pin_masked_load(e, tag(e, loaded, access->memory));
}

static void mark_streaming(const Emitter *e, Ref store)
{
    static const char name[] = "nontemporal";
    LLVMMetadataRef one = LLVMValueAsMetadata(const_i32(e, 1));
    LLVMSetMetadata(store, LLVMGetMDKindIDInContext(e->llvm, name, strlen(name)),
                    LLVMMetadataAsValue(e->llvm, LLVMMDNodeInContext2(e->llvm, &one, 1)));
    LLVMSetAlignment(store, e->native_lanes * sizeof(uint32_t));
}

void store_masked(const Emitter *e, const Access *access, Ref value, Ref pointer, Ref mask)
{
    unsigned prefix = plain_prefix(mask);
    if (prefix) {
        Ref plain = store(e, subvector(e, value, 0, prefix), pointer, access->memory);
        if (access->inst->flags & VIR_STREAMS)
            mark_streaming(e, plain);
        return;
    }
    if (LLVMIsNull(mask))
        return;
    if (access->inst->flags & VIR_BLENDS) {
        Ref old = load(e, LLVMTypeOf(value), pointer, access->memory);
        store(e, choose(e, mask, value, old), pointer, access->memory);
        return;
    }
    tag(e,
        intrinsic(e, "llvm.masked.store", (LLVMTypeRef[]){LLVMTypeOf(value), LLVMTypeOf(pointer)},
                  2, (Ref[]){value, pointer, mask}, 3),
        access->memory);
}

/* Its own inverse, so it serves for loads and stores alike. */
static Ref twisted(const Emitter *e, Ref vector, Ref twist)
{
    if (!twist)
        return vector;
    unsigned lanes = vector_length(vector);
    Ref sources = binary(e, LLVMXor, ramp(e->i32, lanes, 0, 1), splat(e, twist, lanes));
    if (LLVMIsConstant(sources))
        return LLVMBuildShuffleVector(e->builder, vector, vector, sources, "");
    unsigned bits = LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(vector)));
    Ref moved = permute(e, resize(e, vector, max_u32(bits, 32), true), sources);
    return bits == 1 ? compare(e, LLVMIntSLT, moved, const_like(moved, 0))
                     : resize(e, moved, bits, false);
}

/* Once for each cache line of a segment. `place` is the span's first lane in it. */
static void prefetch_span(const Emitter *e, const Access *access, Ref pointer, uint32_t place,
                          uint32_t lanes)
{
    size_t step = (size_t)llabs(access->address.shape.stride);
    for (uint32_t i = 0; i < lanes; i++)
        if ((place + i) * step % VECT_LINE_BYTES < step)
            prefetch_beyond(e, field(e, pointer, i * step), access->ahead);
}

/* OVERRUNS vouches only for vectors with idle lanes. The gap after the last lane of any other may
 * lie beyond the block's memory, unless an active lane follows it. */
static bool must_spare_last_gap(const Emitter *e, const Access *access, uint32_t first,
                                uint32_t lanes)
{
    bool blends_gaps = (access->inst->flags & VIR_BLENDS) && access->inst->form == VIR_FORM_STRIDED;
    if (!blends_gaps || !is_all_on(lanes_of(e, &access->mask, first, lanes)))
        return false;
    uint32_t next = first + lanes;
    return next % access->address.shape.segment == 0 ||
           !is_all_on(lanes_of(e, &access->mask, next, lanes));
}

/* An unmapped page follows dynamic shared memory, and a masked move that touches one is slow even
 * if all its lanes are idle. */
static Ref away_from_guard_page(const Emitter *e, const Access *access, Ref pointer, Ref active)
{
    bool may_touch = access->memory == MEMORY_SHARED && vect_has_dynamic_shared(e->kernel->plan);
    if (!may_touch || LLVMIsConstant(active) || (access->inst->flags & VIR_BLENDS))
        return pointer;
    Ref is_used = LLVMBuildIsNotNull(e->builder, bits_of(e, active), "");
    return choose(e, is_used, pointer, space_base(e, IR_SPACE_SHARED));
}

void access_spans(Emitter *e, Access *access)
{
    Shape shape = access->address.shape;
    Span span = {min_u32(shape.segment, e->native_lanes),
                 (uint32_t)llabs(shape.stride) / ir_type_bytes(access->element), 0,
                 shape.stride < 0};
    Ref chunks[IR_MAX_ELEMENTS][MOST_CHUNKS];
    span.length = span.lanes * span.step;
    for (uint32_t i = 0; !access->is_load && i < access->count; i++)
        access->data[i] = as_vectors(e, &access->data[i]);
    for (uint32_t lane = 0; lane < e->geometry->lanes; lane += span.lanes) {
        int64_t lowest = lane % shape.segment + (span.descends ? span.lanes - 1 : 0);
        Ref pointer = field(e, segment_pointer(e, access, lane / shape.segment),
                            (size_t)(lowest * shape.stride));
        Ref active = lanes_of(e, &access->mask, lane, span.lanes);
        Ref masks[IR_MAX_ELEMENTS], elements[IR_MAX_ELEMENTS];
        if (!LLVMIsNull(active))
            prefetch_span(e, access, pointer, lane % shape.segment, span.lanes);
        pointer = away_from_guard_page(e, access, pointer, active);
        if (!is_all_on(active) && !LLVMIsNull(active))
            active = twisted(e, active, access->twist);
        for (uint32_t i = 0; i < access->count; i++) {
            masks[i] = active;
            if (!access->is_load)
                elements[i] =
                    twisted(e, lanes_of(e, &access->data[i], lane, span.lanes), access->twist);
        }
        Ref mask = interleave(e, &span, masks, access->count);
        if (!access->is_load) {
            Ref stored = interleave(e, &span, elements, access->count);
            if (must_spare_last_gap(e, access, lane, span.lanes)) {
                stored = subvector(e, stored, 0, readable_prefix(mask));
                mask = subvector(e, mask, 0, vector_length(stored));
            }
            store_masked(e, access, stored, pointer, mask);
            continue;
        }
        Ref memory = load_masked(e, access, pointer, mask);
        for (uint32_t i = 0; i < access->count; i++)
            chunks[i][lane / span.lanes] =
                twisted(e, pick_element(e, &span, memory, i), access->twist);
    }
    for (uint32_t i = 0; access->is_load && i < access->count; i++)
        access->data[i] = from_chunks(e, access->element, chunks[i], span.lanes);
}
