#include "assembler/codegen/access.h"

#include <stdlib.h>

static Ref shared_bytes(const Emitter *e)
{
    Ref dynamic =
        load_constant(e, e->i32, e->fn.launch, offsetof(CubinLaunch, dynamic_shared_bytes));
    return binary_imm(e, LLVMAdd, resize(e, dynamic, 64, false), e->kernel->plan->shared_bytes);
}

static Ref shared_base(const Emitter *e)
{
    Ref base = load_constant(e, e->pointer, e->fn.context, offsetof(CubinContext, shared));
    if (e->geometry->coarsening == 1)
        return base;
    const VectKernel *plan = e->kernel->plan;
    Ref stride =
        vect_has_dynamic_shared(plan)
            ? const_i64(e, CUBIN_CLUSTER_STRIDE)
            : binary_imm(e, LLVMAnd,
                         binary_imm(e, LLVMAdd, shared_bytes(e), CUBIN_SHARED_ALIGNMENT - 1),
                         -(uint64_t)CUBIN_SHARED_ALIGNMENT);
    return offset_by(e, base, binary(e, LLVMMul, resize(e, e->at.sub_block, 64, false), stride));
}

Ref space_base(const Emitter *e, IrSpace space)
{
    switch (space) {
    case IR_SPACE_SHARED: return shared_base(e);
    case IR_SPACE_LOCAL:
        return load_constant(e, e->pointer, e->fn.context, offsetof(CubinContext, local));
    case IR_SPACE_PARAM:
        return load_constant(e, e->pointer, e->fn.launch, offsetof(CubinLaunch, params));
    case IR_SPACE_MEMO: return e->fn.memo ? e->fn.memo : LLVMConstNull(e->pointer);
    case IR_SPACE_VOTES: return field(e, e->fn.context, offsetof(CubinContext, barrier_counts));
    default: return load_constant(e, e->pointer, e->fn.launch, offsetof(CubinLaunch, bias));
    }
}

void emit_fence(const Emitter *e, IrOrder order, IrScope scope)
{
    /* One worker runs a whole block, in program order. */
    if (scope == IR_SCOPE_BLOCK || order < IR_ACQUIRE)
        return;
    LLVMBuildFence(e->builder,
                   order == IR_SEQ_CST ? LLVMAtomicOrderingSequentiallyConsistent
                                       : LLVMAtomicOrderingAcquireRelease,
                   false, "");
}

static Memory memory_of(IrSpace space)
{
    switch (space) {
    case IR_SPACE_GENERIC: return MEMORY_GENERIC;
    case IR_SPACE_SHARED: return MEMORY_SHARED;
    case IR_SPACE_LOCAL: return MEMORY_LOCAL;
    case IR_SPACE_MEMO:
    case IR_SPACE_VOTES: return MEMORY_OURS;
    default: return MEMORY_GLOBAL;
    }
}

/* Addresses within a block's own memory have 32 bits, so no wrap of a wider one can matter. */
Value address_of(const Emitter *e, const VirInst *inst)
{
    Value address = operand(e, inst->args[0]);
    bool is_per_lane = shape_is_varying(address.shape) || !inst->mask;
    bool is_widened = address.shape.jump || inst->args[0]->op == IR_ZEXT;
    if (!vir_is_private(inst) || !(is_per_lane || is_widened))
        return address;
    address.shape.jump = 0;
    for (uint32_t i = 0; i < part_count(e, address.shape); i++)
        address.parts[i] = resize(e, resize(e, address.parts[i], 32, false), 64, true);
    return address;
}

void prefetch_beyond(const Emitter *e, Ref pointer, Ref distance)
{
    enum { FOR_READING = 0, SECOND_CACHE = 2, DATA = 1 };
    if (!distance)
        return;
    simple_intrinsic(e, "llvm.prefetch",
                     (Ref[]){offset_by(e, pointer, distance), const_i32(e, FOR_READING),
                             const_i32(e, SECOND_CACHE), const_i32(e, DATA)},
                     4);
}

/* ---- Blends ---- */

static Ref own_memory_bytes(const Emitter *e, IrSpace space)
{
    return space == IR_SPACE_SHARED
               ? shared_bytes(e)
               : const_i64(e, (uint64_t)e->kernel->plan->local_bytes * e->geometry->threads);
}

/* The bytes, counted from a segment's first address, of its vectors that may have idle lanes. */
typedef struct Extent {
    int64_t low, high;
} Extent;

static Extent partial_vectors(const Emitter *e, Shape shape, const Value *mask, uint32_t segment)
{
    uint32_t lanes = min_u32(shape.segment, e->native_lanes);
    Extent extent = {INT64_MAX, INT64_MIN};
    for (uint32_t place = 0; place < shape.segment; place += lanes) {
        Ref active = lanes_of(e, mask, segment * shape.segment + place, lanes);
        if (LLVMIsNull(active) || is_all_on(active))
            continue;
        int64_t start = (place + (shape.stride < 0 ? lanes - 1 : 0)) * shape.stride;
        int64_t end = start + lanes * llabs(shape.stride);
        extent.low = start < extent.low ? start : extent.low;
        extent.high = end > extent.high ? end : extent.high;
    }
    return extent;
}

Ref emit_overruns(const Emitter *e, const VirInst *inst)
{
    Value address = address_of(e, inst), mask = mask_of(e, inst);
    Ref overruns = LLVMConstNull(e->i1), size = own_memory_bytes(e, (IrSpace)inst->access.space);
    for (uint32_t segment = 0; segment < part_count(e, address.shape); segment++) {
        Extent extent = partial_vectors(e, address.shape, &mask, segment);
        if (extent.low > extent.high)
            continue;
        Ref first =
            binary_imm(e, LLVMAdd, address.parts[segment], inst->imm + (uint64_t)extent.low);
        Ref length = const_i64(e, (uint64_t)(extent.high - extent.low - 1));
        /* All 64 bits count: an idle segment's index may have wrapped. */
        Ref limit = simple_intrinsic(e, "llvm.usub.sat", (Ref[]){size, length}, 2);
        overruns = binary(e, LLVMOr, overruns, compare(e, LLVMIntUGE, first, limit));
    }
    return overruns;
}

/* ---- The whole ---- */

static void translate_operands(const Emitter *e, const VirInst *inst, Access *access)
{
    IrSpace space = (IrSpace)inst->access.space;
    *access = (Access){.inst = inst,
                       .address = address_of(e, inst),
                       .base = field(e, space_base(e, space), inst->imm),
                       .twist = scalar_operand(e, inst->twist),
                       .ahead = scalar_operand(e, inst->ahead),
                       .element = (IrType)inst->access.element,
                       .count = inst->access.count,
                       .bytes = ir_access_bytes(inst->access),
                       .memory = memory_of(space),
                       .is_load = inst->op == IR_LOAD,
                       .is_ordered = vir_is_ordered(inst),
                       .is_private = vir_is_private(inst)};
    if (inst->mask)
        access->mask = mask_of(e, inst);
    if (inst->base)
        access->base = offset_by(e, access->base, scalar_operand(e, inst->base));
    for (uint32_t i = 1; i < inst->arg_count; i++)
        access->data[i - 1] = operand(e, inst->args[i]);
}

static void access_one_lane(Emitter *e, Access *access)
{
    Ref pointer = segment_pointer(e, access, 0), elements[IR_MAX_ELEMENTS] = {0};
    for (uint32_t i = 0; i + 1 < access->inst->arg_count; i++)
        elements[i] = access->data[i].parts[0];
    prefetch_beyond(e, pointer, access->ahead);
    access_for_lane(e, access, pointer, elements);
    for (uint32_t i = 0; i < access->count; i++)
        access->data[i] = uniform_value(e, access->element, elements[i]);
}

/* LLVM has no atomic vectors. A CPU moves each aligned element whole, so it is enough that LLVM
 * neither moves an ordered access nor merges it with another. */
static void pin_if_ordered(const Emitter *e, const Access *access)
{
    VirForm form = access->inst->form;
    bool is_pinned = form == VIR_FORM_CALL || form == VIR_FORM_SCALAR;
    if (access->is_ordered && access->inst->op != IR_ATOMIC && !is_pinned)
        LLVMBuildFence(e->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
}

void emit_access(Emitter *e, const VirInst *inst)
{
    static void (*const forms[VIR_FORM_COUNT])(Emitter *, Access *) = {
        [VIR_FORM_CALL] = access_in_c,        [VIR_FORM_SCALAR] = access_scalars,
        [VIR_FORM_VECTOR] = access_spans,     [VIR_FORM_STRIDED] = access_spans,
        [VIR_FORM_GATHER] = access_gather,    [VIR_FORM_RECORDS] = access_records,
        [VIR_FORM_BY_LANE] = access_by_lane,  [VIR_FORM_COMBINED] = access_combined,
        [VIR_FORM_PACKED] = access_packed,    [VIR_FORM_LOCKED] = access_locked,
        [VIR_FORM_VECTOR_RUNS] = access_runs, [VIR_FORM_SCALAR_RUNS] = access_runs,
        [VIR_FORM_ONE_LANE] = access_one_lane};
    Access access;
    translate_operands(e, inst, &access);
    bool is_fenced = access.is_ordered && inst->op != IR_ATOMIC;
    if (is_fenced && !access.is_load)
        emit_fence(e, (IrOrder)inst->access.order, (IrScope)inst->access.scope);
    pin_if_ordered(e, &access);
    forms[inst->form](e, &access);
    pin_if_ordered(e, &access);
    if (is_fenced && access.is_load)
        emit_fence(e, (IrOrder)inst->access.order, (IrScope)inst->access.scope);

    if (inst->type != IR_VOID && !(inst->flags & VIR_UNUSED)) {
        define(e, inst, &access.data[0]);
    } else if (access.is_load) {
        Value *results = define_several(e, inst, access.count);
        for (uint32_t i = 0; i < access.count; i++)
            results[i] = access.data[i];
    }
}
