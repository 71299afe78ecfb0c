/* Chooses the form of each memory access. */
#include "assembler/codegen/access.h"

#include <stdlib.h>

#include "assembler/codegen/prefetch.h"
#include "assembler/codegen/speculate.h"
#include "assembler/codegen/streaming.h"

typedef enum Form {
    FORM_C,
    FORM_SCALAR,
    FORM_VECTOR,
    FORM_STRIDED,
    FORM_SCATTERED,
    FORM_BY_LANE
} Form;

enum { WIDEST_GAP = 4 };

static Ref shared_bytes(const Emitter *e)
{
    Ref dynamic = load_constant(e, e->i32, e->launch, offsetof(CubinLaunch, dynamic_shared_bytes));
    return binary_imm(e, LLVMAdd, resize(e, dynamic, 64, false), e->kernel->shared_bytes);
}

static Ref shared_base(const Emitter *e)
{
    Ref base = load_constant(e, e->pointer, e->context, offsetof(CubinContext, shared));
    if (e->geometry->coarsening == 1)
        return base;
    Ref stride =
        binary_imm(e, LLVMAnd, binary_imm(e, LLVMAdd, shared_bytes(e), CUBIN_SHARED_ALIGNMENT - 1),
                   -(uint64_t)CUBIN_SHARED_ALIGNMENT);
    return offset_by(e, base, binary(e, LLVMMul, resize(e, e->sub_block, 64, false), stride));
}

Ref space_base(const Emitter *e, IrSpace space)
{
    switch (space) {
    case IR_SPACE_SHARED: return shared_base(e);
    case IR_SPACE_LOCAL:
        return load_constant(e, e->pointer, e->context, offsetof(CubinContext, local));
    case IR_SPACE_PARAM:
        return load_constant(e, e->pointer, e->launch, offsetof(CubinLaunch, params));
    case IR_SPACE_TALLY: return field(e, e->context, offsetof(CubinContext, barrier_counts));
    default: return load_constant(e, e->pointer, e->launch, offsetof(CubinLaunch, bias));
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
    case IR_SPACE_TALLY: return MEMORY_OURS;
    default: return MEMORY_GLOBAL;
    }
}

/* Addresses within a block's own memory have 32 bits, so no wrap of a wider one can matter. */
static void narrow_address(const Emitter *e, Access *access)
{
    Value *address = &access->address;
    if (!address->shape.jump && !shape_is_varying(address->shape) &&
        access->inst->args[0]->op != IR_ZEXT)
        return;
    address->shape.jump = 0;
    for (uint32_t i = 0; i < part_count(e, address->shape); i++)
        address->parts[i] = resize(e, resize(e, address->parts[i], 32, false), 64, true);
}

Access describe_access(const Emitter *e, const IrInst *inst)
{
    IrSpace space = (IrSpace)inst->access.space;
    bool is_private =
        space != IR_SPACE_GENERIC && space != IR_SPACE_GLOBAL && space != IR_SPACE_CONST;
    return (Access){.inst = inst,
                    .base = field(e, space_base(e, space), inst->imm),
                    .ahead = prefetch_distance(e, inst),
                    .element = (IrType)inst->access.element,
                    .count = inst->access.count,
                    .bytes = ir_access_bytes(inst->access),
                    .memory = memory_of(space),
                    .is_load = inst->op == IR_LOAD,
                    .is_ordered = inst->access.order != IR_PLAIN && !is_private,
                    .is_private = is_private};
}

/* ---- Choosing ---- */

bool has_masked_moves(const Emitter *e, const Access *access)
{
    CubinCpu cpu = e->options->cpu;
    return cpu == CUBIN_CPU_X86_64_V4 || (cpu == CUBIN_CPU_X86_64_V3 && access->element >= IR_I32);
}

/* Before AVX-512 a masked store is slow or missing, and a block's own memory needs none. */
static bool should_blend(const Emitter *e, const Access *access)
{
    return (access->memory == MEMORY_SHARED || access->memory == MEMORY_LOCAL) &&
           e->options->cpu != CUBIN_CPU_X86_64_V4 &&
           (!access->is_load || !has_masked_moves(e, access));
}

static Form irregular_form(const Emitter *e, const Access *access)
{
    bool has_instruction = access->element >= IR_I32 && has_masked_moves(e, access) &&
                           (access->is_load || e->options->cpu == CUBIN_CPU_X86_64_V4);
    bool needs_no_mask = mask_is_full(e, &e->mask) || (access->is_load && access->count > 1);
    /* A thread's own arrays are often filled by many stores, whose code must stay short. */
    if (!access->is_load && access->count == 1 && access->memory == MEMORY_LOCAL &&
        mask_is_full(e, &e->mask))
        return FORM_BY_LANE;
    return has_instruction || needs_no_mask ? FORM_SCATTERED : FORM_BY_LANE;
}

static Form choose_form(const Emitter *e, const Access *access)
{
    Shape shape = access->address.shape;
    bool is_specialised = vect_is_specialised(e->kernel);
    /* C gives lanes with one address a single locked instruction. */
    if (access->inst->op == IR_ATOMIC)
        return is_specialised && vect_is_simple_atomic(access->inst) &&
                       (access->is_private || !shape_is_flat(shape))
                   ? FORM_BY_LANE
                   : FORM_C;
    if (shape_is_uniform(e->geometry, shape) && (!access->is_ordered || access->count == 1))
        return FORM_SCALAR;
    if (!is_specialised || access->is_ordered)
        return FORM_C;
    if (shape_is_flat(shape) && access->is_load)
        return FORM_SCALAR;
    int64_t bytes = access->bytes;
    if (shape.stride == bytes || shape.stride == -bytes)
        return FORM_VECTOR;
    int64_t widest = max_u32(WIDEST_GAP * ir_type_bytes(access->element), 2 * access->bytes);
    if (shape.stride > 0 && shape.stride <= widest && shape.stride % bytes == 0)
        return FORM_STRIDED;
    return irregular_form(e, access);
}

/* ---- Forms that may turn out not to serve ---- */

static void emit_spans(Emitter *e, Access *access)
{
    Ref streams = streaming_condition(e, access);
    if (!streams) {
        access_spans(e, access);
        return;
    }
    Access streamed = *access;
    streamed.streams = true;
    streamed.ahead = NULL;
    Label cached = begin_if(e, streams, "streamed"), end = new_label(e, "end");
    access_spans(e, &streamed);
    jump_to(e, end);
    place_label(e, cached);
    access_spans(e, access);
    end_if(e, end);
}

static void emit_form(Emitter *e, Access *access, Form form)
{
    switch (form) {
    case FORM_C: access_in_c(e, access); break;
    case FORM_SCALAR: access_scalars(e, access); break;
    case FORM_SCATTERED: access_scattered(e, access); break;
    case FORM_BY_LANE: access_by_lane(e, access); break;
    default: emit_spans(e, access); break;
    }
}

static Ref own_memory_bytes(const Emitter *e, const Access *access)
{
    return access->memory == MEMORY_SHARED
               ? shared_bytes(e)
               : const_i64(e, (uint64_t)e->kernel->local_bytes * e->geometry->threads);
}

/* Whether a native vector that has idle lanes reaches outside the block's own memory. */
static Ref leaves_own_memory(const Emitter *e, const Access *access)
{
    Shape shape = access->address.shape;
    uint32_t lanes = min_u32(shape.segment, e->native_lanes);
    Ref leaves = LLVMConstNull(e->i1), size = own_memory_bytes(e, access);
    for (uint32_t segment = 0; segment < part_count(e, shape); segment++) {
        int64_t low = INT64_MAX, high = INT64_MIN;
        for (uint32_t place = 0; place < shape.segment; place += lanes) {
            Ref active = lanes_of(e, &e->mask, segment * shape.segment + place, lanes);
            if (LLVMIsNull(active) || is_all_on(active))
                continue;
            int64_t start = (place + (shape.stride < 0 ? lanes - 1 : 0)) * shape.stride;
            int64_t end = start + lanes * llabs(shape.stride);
            low = start < low ? start : low;
            high = end > high ? end : high;
        }
        if (low > high)
            continue;
        Ref first = binary_imm(e, LLVMAdd, access->address.parts[segment],
                               access->inst->imm + (uint64_t)low);
        /* All 64 bits count: an idle segment's index may have wrapped. */
        Ref limit = simple_intrinsic(e, "llvm.usub.sat",
                                     (Ref[]){size, const_i64(e, (uint64_t)(high - low - 1))}, 2);
        leaves = binary(e, LLVMOr, leaves, compare(e, LLVMIntUGE, first, limit));
    }
    return leaves;
}

/* When a span cannot be moved as one after all. */
static Ref span_fails(const Emitter *e, const Access *access)
{
    Shape shape = access->address.shape;
    Ref fails = LLVMConstNull(e->i1);
    if (access->blends)
        fails = leaves_own_memory(e, access);
    else if (!has_masked_moves(e, access))
        fails = LLVMBuildNot(e->builder, every_lane(e, &e->mask), "");
    for (uint32_t i = 0; shape.jump && i < part_count(e, shape); i++)
        fails = binary(e, LLVMOr, fails,
                       compare(e, LLVMIntULT, access->address.wrap_lanes[i],
                               const_i64(e, shape.segment - 1U)));
    return fails;
}

static void spread_loaded(const Emitter *e, Access *access)
{
    for (uint32_t i = 0; access->is_load && i < access->count; i++)
        access->data[i] = as_vectors(e, &access->data[i]);
}

/* Makes `access` in a form of segments; or, where that `fails`, `fallback` in a form for anything.
 */
static void emit_with_fallback(Emitter *e, Access *access, Form form, Ref fails, Access fallback,
                               Form fallback_form)
{
    Value mask = e->mask;
    if (form != FORM_SCALAR) {
        access->blends = should_blend(e, access);
        fails = binary(e, LLVMOr, fails, span_fails(e, access));
    }
    Label rare = NULL, usual = NULL, end = NULL;
    if (!LLVMIsNull(fails)) {
        rare = new_label(e, "irregular");
        usual = new_label(e, "regular");
        end = new_label(e, "end");
        branch_rarely(e, fails, rare, usual);
        place_label(e, rare);
        fallback.is_rare = true;
        emit_form(e, &fallback, fallback_form);
        spread_loaded(e, &fallback);
        rare = LLVMGetInsertBlock(e->builder);
        jump_to(e, end);
        place_label(e, usual);
    }
    if (form != FORM_SCALAR && !access->blends && !has_masked_moves(e, access))
        e->mask = constant_mask(e, true);
    emit_form(e, access, form);
    spread_loaded(e, access);
    e->mask = mask;
    if (!rare)
        return;
    end_if(e, end);
    for (uint32_t i = 0; access->is_load && i < access->count; i++) {
        for (uint32_t native = 0; native < e->native_vectors; native++) {
            Ref *part = &access->data[i].parts[native],
                phi = LLVMBuildPhi(e->builder, LLVMTypeOf(*part), "");
            LLVMAddIncoming(phi, (Ref[]){*part, fallback.data[i].parts[native]},
                            (Label[]){usual, rare}, 2);
            *part = phi;
        }
    }
}

/* ---- Telling the user ---- */

static const char *form_name(const Access *access, Form form)
{
    switch (form) {
    case FORM_SCALAR: return access->is_load ? "scalar load" : "scalar store";
    case FORM_VECTOR: return access->is_load ? "vector load" : "vector store";
    case FORM_STRIDED: return access->is_load ? "strided vector load" : "strided vector store";
    default: break;
    }
    if (access->inst->op == IR_ATOMIC)
        return "atomic, lane by lane";
    if (access->is_ordered)
        return access->is_load ? "volatile load, lane by lane" : "volatile store, lane by lane";
    return access->is_load ? "gather" : "scatter";
}

void explain_access(Emitter *e, const IrInst *inst, const char *form, const char *why)
{
    static const char *const spaces[] = {"generic", "global", "constant", "shared", "local"};
    if (!e->options->explanation || e->explained[inst->id] || inst->access.space >= IR_SPACE_PARAM)
        return;
    e->explained[inst->id] = true;
    diag_note(e->options->explanation, ir_location(e->kernel->fn->module, inst->site),
              "%s (%u-byte, %s memory)%s%s", form, ir_access_bytes(inst->access),
              spaces[inst->access.space], *why ? "; " : "", why);
}

static void explain(Emitter *e, const Access *access, Form form)
{
    Shape shape = access->address.shape;
    const char *why = "";
    if (form != FORM_VECTOR && shape.stride && e->options->explanation)
        why = arena_printf(e->arena, "neighbouring threads are %lld bytes apart",
                           (long long)shape.stride);
    else if (shape_is_varying(shape) && access->inst->op != IR_ATOMIC)
        why = "the address is no fixed step from one thread to the next";
    explain_access(e, access->inst, form_name(access, form), why);
}

/* ---- The whole ---- */

/* Rows of a block that read the same memory share one register. */
static void share_repeated_vectors(const Emitter *e, Access *access)
{
    const IrInst *address = access->inst->args[0];
    uint32_t period = e->kernel->values[address->id].period;
    if (!access->is_load || access->is_ordered || !mask_is_full(e, &e->mask) ||
        shape_is_varying(vect_shape_at(e->kernel, address, e->block)))
        return;
    for (uint32_t i = 0; i < access->count; i++)
        for (uint32_t native = 0;
             shape_is_varying(access->data[i].shape) && native < e->native_vectors; native++)
            access->data[i].parts[native] =
                access->data[i].parts[native % div_round_up(period, e->native_lanes)];
}

static bool access_speculatively(Emitter *e, Access *access, Form fallback_form)
{
    Speculation speculation;
    Ref holds = NULL;
    if (!vect_is_specialised(e->kernel) || !shape_is_varying(access->address.shape) ||
        access->inst->op == IR_ATOMIC || access->is_ordered ||
        !speculate_value(e, access->inst->args[0], &speculation, &holds) || LLVMIsNull(holds))
        return false;
    Access speculated = *access;
    speculated.address = speculation.value;
    speculated.twist = speculation.twist;
    if (speculated.is_private)
        narrow_address(e, &speculated);
    Form form = choose_form(e, &speculated);
    if (form != FORM_SCALAR && form != FORM_VECTOR && form != FORM_STRIDED)
        return false;
    explain_access(e, access->inst, form_name(access, form),
                   LLVMIsConstant(holds) ? "" : "lane by lane where an index is clamped or wraps");
    emit_with_fallback(e, &speculated, form, LLVMBuildNot(e->builder, holds, ""), *access,
                       LLVMIsConstant(holds) ? FORM_C : fallback_form);
    *access = speculated;
    return true;
}

void make_access(Emitter *e, Access *access)
{
    Form form = choose_form(e, access);
    Value **gathered = &e->gathered[access->inst->id];
    if (*gathered) {
        explain(e, access, form);
        access->data[0] = **gathered;
        *gathered = NULL;
        return;
    }
    if (form != FORM_C)
        check_alignment(e, access);
    if (access_speculatively(e, access, form))
        return;
    explain(e, access, form);
    /* C is slower, but takes less code. */
    bool often_fails =
        !has_masked_moves(e, access) && !should_blend(e, access) && !mask_is_full(e, &e->mask);
    if (form == FORM_VECTOR || form == FORM_STRIDED)
        emit_with_fallback(e, access, form, LLVMConstNull(e->i1), *access,
                           often_fails ? FORM_BY_LANE : FORM_C);
    else if (form < FORM_SCATTERED || !gather_with_neighbours(e, access))
        emit_form(e, access, form);
}

void emit_access(Emitter *e, const IrInst *inst)
{
    Access access = describe_access(e, inst);
    access.address = operand(e, inst->args[0]);
    for (uint32_t i = 1; i < inst->arg_count; i++)
        access.data[i - 1] = operand(e, inst->args[i]);
    if (access.is_private)
        narrow_address(e, &access);

    bool is_fenced = access.is_ordered && inst->op != IR_ATOMIC;
    if (is_fenced && !access.is_load)
        emit_fence(e, (IrOrder)inst->access.order, (IrScope)inst->access.scope);
    make_access(e, &access);
    share_repeated_vectors(e, &access);
    if (is_fenced && access.is_load)
        emit_fence(e, (IrOrder)inst->access.order, (IrScope)inst->access.scope);

    if (inst->type != IR_VOID && e->kernel->values[inst->id].is_used)
        define(e, inst, &access.data[0]);
    for (uint32_t i = 0; access.is_load && access.count > 1 && i < access.count; i++)
        define_several(e, inst, access.count)[i] = access.data[i];
}
