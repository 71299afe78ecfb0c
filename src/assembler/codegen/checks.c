/* The checker's hooks. Specialised code describes a plain access by its segments, and makes it
 * itself if the checker finds nothing to say; everything else goes lane by lane to C. */
#include "assembler/codegen/access.h"
#include "format/cubin/check_hooks.h"

static Ref any_set(Emitter *e, const IrInst *shadow)
{
    Value value = operand(e, shadow), vectors = as_vectors(e, &value), set = varying_value(IR_I1);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        set.parts[i] = compare(e, LLVMIntNE, vectors.parts[i], const_like(vectors.parts[i], 0));
    Value active = mask_and(e, &e->mask, &set, true);
    return any_lane(e, &active);
}

static bool may_be_quick(const Emitter *e, const IrInst *inst)
{
    HookAccess how = {inst->imm};
    return vect_is_specialised(e->kernel) && !e->kernel->polls && how.kind != CUBIN_ATOMIC &&
           !how.is_ordered && how.strength == HOOK_PLAIN &&
           shape_is_uniform(e->geometry, vect_shape_at(e->kernel, inst->args[HOOK_ROOT], e->block));
}

/* When the segments do not tell the whole story. */
static Ref needs_lanes(Emitter *e, const IrInst *inst, const Value *address)
{
    HookAccess how = {inst->imm};
    Ref needs = LLVMConstNull(e->i1);
    for (uint32_t i = 0; address->shape.jump && i < part_count(e, address->shape); i++)
        needs = binary(e, LLVMOr, needs,
                       compare(e, LLVMIntULT, address->wrap_lanes[i],
                               const_i64(e, address->shape.segment - 1U)));
    for (uint32_t i = HOOK_DATA + how.count; how.has_shadows && i < inst->arg_count; i++)
        needs = binary(e, LLVMOr, needs, any_set(e, inst->args[i]));
    return needs;
}

static Ref ask_about_segments(Emitter *e, const IrInst *inst, const Value *address)
{
    Ref segments = scratch_memory(e, sizeof(HookRuns)),
        starts = field(e, segments, offsetof(HookRuns, starts));
    Shape shape = address->shape;
    store(e, operand(e, inst->args[HOOK_ROOT]).parts[0],
          field(e, segments, offsetof(HookRuns, root)), MEMORY_OURS);
    store(e, const_i64(e, (uint64_t)shape.stride), field(e, segments, offsetof(HookRuns, stride)),
          MEMORY_OURS);
    store(e, const_i32(e, shape.segment), field(e, segments, offsetof(HookRuns, run)), MEMORY_OURS);
    if (shape_is_varying(shape))
        store_lanes(e, address, starts);
    for (uint32_t i = 0; !shape_is_varying(shape) && i < part_count(e, shape); i++)
        store(e, address->parts[i], field(e, starts, i * sizeof(uint64_t)), MEMORY_OURS);
    note_site(e, inst);
    call_service(e, CUBIN_SERVICE_CHECK_RUNS, mask_bits(e, &e->mask), inst->imm, segments);
    Ref answer = load(e, e->i32, field(e, segments, offsetof(HookRuns, is_allowed)), MEMORY_OURS);
    return compare(e, LLVMIntNE, answer, const_i32(e, 0));
}

static Access access_directly(Emitter *e, const IrInst *hook, const Value *address)
{
    HookAccess how = {hook->imm};
    IrInst *inst = arena_copy(e->arena, hook, sizeof *hook);
    inst->op = how.kind == CUBIN_LOAD ? IR_LOAD : IR_STORE;
    inst->imm = 0;
    inst->access =
        (IrAccess){.element = (uint8_t)ir_type_of_bits(8 * how.element_bytes), .count = how.count};
    Access access = describe_access(e, inst);
    access.address = *address;
    for (uint32_t i = 0; !access.is_load && i < access.count; i++)
        access.data[i] = operand(e, hook->args[HOOK_DATA + i]);
    make_access(e, &access);
    return access;
}

/* Narrows what C gave for a load: its elements, then their shadows. */
static Value narrowed_result(const Emitter *e, const IrInst *inst, uint32_t index)
{
    HookAccess how = {inst->imm};
    IrType element = ir_type_of_bits(8 * how.element_bytes);
    bool is_shadow = index >= HOOK_DATA + (uint32_t)how.count;
    return resized(e, &e->values[inst->id][index],
                   is_shadow && element != IR_I64 ? IR_I32 : element);
}

static void emit_quick_access(Emitter *e, const IrInst *inst)
{
    uint32_t result_count = e->kernel->values[inst->id].result_count;
    Value address = operand(e, inst->args[HOOK_ADDRESS]);
    Label ask = new_label(e, "ask"), quick = new_label(e, "quick"), slow = new_label(e, "slow"),
          end = new_label(e, "checked");
    branch_rarely(e, needs_lanes(e, inst, &address), slow, ask);
    place_label(e, ask);
    branch_rarely(e, LLVMBuildNot(e->builder, ask_about_segments(e, inst, &address), ""), slow,
                  quick);

    place_label(e, slow);
    emit_service(e, inst);
    Value *results = e->values[inst->id];
    for (uint32_t i = HOOK_DATA; i < result_count; i++)
        results[i] = narrowed_result(e, inst, i);
    slow = LLVMGetInsertBlock(e->builder);
    jump_to(e, end);

    place_label(e, quick);
    address.shape.jump = 0;
    Access access = access_directly(e, inst, &address);
    for (uint32_t i = 0; access.is_load && i < access.count; i++)
        access.data[i] = as_vectors(e, &access.data[i]);
    quick = LLVMGetInsertBlock(e->builder);
    end_if(e, end);

    for (uint32_t i = HOOK_DATA; i < result_count; i++) {
        for (uint32_t native = 0; native < e->native_vectors; native++) {
            Ref *part = &results[i].parts[native],
                phi = LLVMBuildPhi(e->builder, LLVMTypeOf(*part), "");
            Ref direct = i - HOOK_DATA < access.count ? access.data[i - HOOK_DATA].parts[native]
                                                      : LLVMConstNull(LLVMTypeOf(*part));
            LLVMAddIncoming(phi, (Ref[]){*part, direct}, (Label[]){slow, quick}, 2);
            *part = phi;
        }
    }
}

void emit_checked_service(Emitter *e, const IrInst *inst)
{
    if (inst->service == CUBIN_SERVICE_CHECK_LOOP) {
        note_site(e, inst);
    } else if (inst->service == CUBIN_SERVICE_CHECK_USE) {
        Label end = begin_if(e, any_set(e, inst->args[0]), "undefined");
        emit_service(e, inst);
        end_if(e, end);
    } else if (inst->service == CUBIN_SERVICE_CHECK_ACCESS && may_be_quick(e, inst)) {
        emit_quick_access(e, inst);
    } else {
        emit_service(e, inst);
    }
}
