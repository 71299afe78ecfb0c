/* Operations among the lanes of a warp, and calls from a warp to C. */
#include <assert.h>

#include "assembler/codegen/instructions.h"
#include "assembler/codegen/slots.h"
#include "format/cubin/check_hooks.h"
#include "format/cubin/images.h"

static Ref whole_warp(const Emitter *e, const Value *value)
{
    Value vectors = as_vectors(e, value);
    return lanes_of(e, &vectors, 0, WARP_SIZE);
}

static Value from_warp(const Emitter *e, IrType type, Ref vector)
{
    return from_chunks(e, type, &vector, WARP_SIZE);
}

static Ref running_lanes(const Emitter *e, const VirInst *inst)
{
    Value mask = mask_of(e, inst);
    return mask_bits(e, &mask);
}

/* Unless they have met through the frame, every member that has not finished is here. */
static Ref living_lanes(const Emitter *e, const VirInst *inst)
{
    if (inst->args[0]->op == IR_PUBLISHED)
        return load(e, e->i32, field(e, e->fn.context, offsetof(CubinContext, alive)), MEMORY_OURS);
    return running_lanes(e, inst);
}

/* For each lane, the members that it named and that take part. */
static Value participants(Emitter *e, const VirInst *inst)
{
    Value members = operand(e, inst->args[inst->arg_count - 1]);
    Ref living = living_lanes(e, inst);
    if (shape_is_uniform(e->geometry, members.shape))
        return uniform_value(e, IR_I32, binary(e, LLVMAnd, members.parts[0], living));
    return from_warp(e, IR_I32,
                     binary(e, LLVMAnd, whole_warp(e, &members), splat(e, living, WARP_SIZE)));
}

static Value emit_shuffle(Emitter *e, const VirInst *inst)
{
    Value value = operand(e, inst->args[0]), source = operand(e, inst->args[1]);
    if (shape_is_uniform(e->geometry, source.shape))
        return uniform_value(
            e, IR_I32,
            lane_value(e, &value, binary_imm(e, LLVMAnd, source.parts[0], WARP_SIZE - 1)));
    Ref values = whole_warp(e, &value),
        sources = binary_imm(e, LLVMAnd, whole_warp(e, &source), WARP_SIZE - 1);
    return from_warp(e, IR_I32, permute(e, values, sources));
}

static Value emit_ballot(Emitter *e, const VirInst *inst)
{
    Value votes = operand(e, inst->args[0]), result = participants(e, inst);
    Ref bits = mask_bits(e, &votes);
    if (shape_is_varying(result.shape))
        bits = splat(e, bits, e->native_lanes);
    for (uint32_t i = 0; i < part_count(e, result.shape); i++)
        result.parts[i] = binary(e, LLVMAnd, result.parts[i], bits);
    return result;
}

static uint32_t identity_of(IrOp op)
{
    switch (op) {
    case IR_AND:
    case IR_UMIN: return UINT32_MAX;
    case IR_SMIN: return INT32_MAX;
    case IR_SMAX: return 1U << 31;
    default: return 0;
    }
}

/* Offers each lane's value in turn to the lanes that count it as a member. */
static Value combine_members(Emitter *e, const VirInst *inst, const Value *value,
                             const Value *members)
{
    bool is_match = inst->op == IR_MATCH;
    IrOp op = is_match ? IR_OR : (IrOp)inst->imm;
    Ref values = whole_warp(e, value), masks = whole_warp(e, members),
        table = scratch_memory(e, sizeof(CubinLanes));
    Ref total = new_cell(e, LLVMTypeOf(masks)), counter = new_cell(e, e->i32),
        identity = const_like(masks, identity_of(op));
    Label top = new_label(e, "member"), end = new_label(e, "end");
    store(e, values, table, MEMORY_OURS);
    write_cell(e, total, identity);
    write_cell(e, counter, const_i32(e, 0));
    end_if(e, top);
    Ref lane = read_cell(e, counter),
        bit = splat(e, binary(e, LLVMShl, const_i32(e, 1), lane), WARP_SIZE);
    Ref place = offset_by(e, table, binary_imm(e, LLVMMul, lane, ir_type_bytes(value->type)));
    Ref offered = splat(e, load(e, element_type(e, value->type), place, MEMORY_OURS), WARP_SIZE);
    if (is_match)
        offered = choose(e, compare(e, LLVMIntEQ, offered, values), bit, identity);
    Ref counts = compare(e, LLVMIntNE, binary(e, LLVMAnd, masks, bit), const_like(masks, 0));
    write_cell(e, total,
               emit_integer_op(e, op, read_cell(e, total), choose(e, counts, offered, identity)));
    write_cell(e, counter, binary_imm(e, LLVMAdd, lane, 1));
    LLVMBuildCondBr(e->builder, compare(e, LLVMIntULT, lane, const_i32(e, WARP_SIZE - 1)), top,
                    end);
    place_label(e, end);
    return from_warp(e, IR_I32, read_cell(e, total));
}

static Value emit_match_or_reduce(Emitter *e, const VirInst *inst)
{
    Value value = operand(e, inst->args[0]), members = participants(e, inst);
    if (inst->op == IR_MATCH || shape_is_varying(members.shape))
        return combine_members(e, inst, &value, &members);
    Value counted = mask_from_bits(e, members.parts[0]);
    Ref values = whole_warp(e, &value);
    values = choose(e, whole_warp(e, &counted), values,
                    const_like(values, identity_of((IrOp)inst->imm)));
    const char *name = arena_printf(e->arena, "llvm.vector.reduce.%s", ir_op_info[inst->imm].text);
    return uniform_value(e, IR_I32, simple_intrinsic(e, name, &values, 1));
}

/* Lanes that publish at different places may publish different types. */
static VirSlot exchange_slot(const Emitter *e, IrType type)
{
    uint32_t offset = e->kernel->exchange + (type == IR_I64 ? WARP_SIZE * sizeof(uint32_t) : 0);
    return (VirSlot){.shape.segment = 1,
                     .type = type == IR_I64 ? IR_I64 : IR_I32,
                     .home = VIR_IN_FRAME,
                     .is_masked = true,
                     .offset = offset};
}

/* The region ends straight after this; the scheduler does the waiting. */
static void note_wait(Emitter *e, const VirInst *inst)
{
    Value first = operand(e, inst->args[0]);
    Ref args = whole_warp(e, &first),
        place = field(e, e->fn.context, offsetof(CubinContext, wait_args));
    if (inst->op != IR_WARP_SYNC) {
        Value threads = operand(e, inst->args[1]);
        args = binary(e, LLVMOr, args, binary_imm(e, LLVMShl, whole_warp(e, &threads), 8));
    }
    Value mask = mask_of(e, inst);
    args = choose(e, whole_warp(e, &mask), args, load(e, LLVMTypeOf(args), place, MEMORY_OURS));
    store(e, args, place, MEMORY_OURS);
}

void emit_warp_op(Emitter *e, const VirInst *inst)
{
    Value result;
    switch (inst->op) {
    case IR_ACTIVE: result = uniform_value(e, IR_I32, running_lanes(e, inst)); break;
    case IR_SHUFFLE: result = emit_shuffle(e, inst); break;
    case IR_BALLOT: result = emit_ballot(e, inst); break;
    case IR_MATCH:
    case IR_REDUCE: result = emit_match_or_reduce(e, inst); break;
    case IR_PUBLISHED: {
        VirSlot slot = exchange_slot(e, inst->type);
        Value published = read_slot(e, &slot);
        result = resized(e, &published, inst->type);
        break;
    }
    case IR_PUBLISH: {
        VirSlot slot = exchange_slot(e, inst->args[0]->type);
        Value value = operand(e, inst->args[0]), widened = resized(e, &value, slot.type);
        Value mask = mask_of(e, inst);
        write_slot(e, &slot, &widened, &mask);
        return;
    }
    default:
        assert(inst->op == IR_WARP_SYNC || inst->op == IR_BARRIER || inst->op == IR_ARRIVE);
        if (e->kernel->plan->is_independent)
            note_wait(e, inst);
        return;
    }
    define(e, inst, &result);
}

void note_warp(const Emitter *e)
{
    if (!e->kernel->plan->is_independent)
        store(e, binary_imm(e, LLVMUDiv, e->at.first_thread, WARP_SIZE),
              field(e, e->fn.context, offsetof(CubinContext, warp)), MEMORY_OURS);
}

void note_site(const Emitter *e, const VirInst *inst)
{
    note_warp(e);
    store(e, const_i32(e, inst->site), field(e, e->fn.context, offsetof(CubinContext, site)),
          MEMORY_OURS);
}

Ref find_service(const Emitter *e, CubinServiceId service)
{
    Ref table = load_constant(e, e->pointer, e->fn.launch, offsetof(CubinLaunch, services));
    return load(e, e->pointer, field(e, table, service * sizeof(CubinService *)), MEMORY_OURS);
}

void call_service(const Emitter *e, CubinServiceId service, Ref mask, uint64_t imm, Ref values)
{
    call(e, find_service(e, service), (Ref[]){e->fn.context, mask, const_i64(e, imm), values}, 4);
}

/* Its values come and go in 64-bit words. */
static void call_for_warp(const Emitter *e, const VirInst *inst, uint32_t first_lane, Ref mask,
                          const Value *args, Ref values)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        store(e, resize(e, lanes_of(e, &args[i], first_lane, WARP_SIZE), 64, false),
              field(e, values, i * sizeof(CubinLanes)), MEMORY_OURS);
    Ref thread = binary_imm(e, LLVMAdd, e->at.first_thread, first_lane);
    store(e, binary_imm(e, LLVMUDiv, thread, WARP_SIZE),
          field(e, e->fn.context, offsetof(CubinContext, warp)), MEMORY_OURS);
    store(e, const_i32(e, inst->site), field(e, e->fn.context, offsetof(CubinContext, site)),
          MEMORY_OURS);
    call_service(e, (CubinServiceId)inst->service, mask, inst->imm, values);
}

/* Each warp has its own words, so that all the results can be read after the last call. */
static void call_for_each_warp(Emitter *e, const VirInst *inst)
{
    uint32_t warps = e->geometry->lanes / WARP_SIZE;
    size_t bytes = max_u32(max_u32(inst->arg_count, inst->count), 1) * sizeof(CubinLanes);
    Ref values = scratch_memory(e, (uint32_t)(warps * bytes));
    Value mask = mask_of(e, inst), *args = ARENA_ARRAY(e->arena, Value, inst->arg_count);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Value arg = operand(e, inst->args[i]);
        args[i] = as_vectors(e, &arg);
    }
    for (uint32_t warp = 0; warp < warps; warp++) {
        Ref active = bits_of(e, lanes_of(e, &mask, warp * WARP_SIZE, WARP_SIZE));
        Label end = begin_if(e, compare(e, LLVMIntNE, active, const_i32(e, 0)), "warp");
        call_for_warp(e, inst, warp * WARP_SIZE, active, args, field(e, values, warp * bytes));
        end_if(e, end);
    }
    Value *results = define_several(e, inst, inst->count);
    for (uint32_t i = 0; i < inst->count; i++) {
        Ref chunks[VIR_MOST_LANES / WARP_SIZE];
        for (uint32_t warp = 0; warp < warps; warp++) {
            Ref place = field(e, values, warp * bytes + i * sizeof(CubinLanes));
            Ref words = load(e, LLVMVectorType(e->i64, WARP_SIZE), place, MEMORY_OURS);
            chunks[warp] = LLVMBuildFreeze(e->builder, words, "");
        }
        results[i] = from_chunks(e, IR_I64, chunks, WARP_SIZE);
    }
}

void emit_service(Emitter *e, const VirInst *inst)
{
    if (e->geometry->lanes > WARP_SIZE) {
        call_for_each_warp(e, inst);
        return;
    }
    uint32_t result_count = inst->count;
    /* The checker's hooks give all their results, used or not. */
    uint32_t least = e->options->hooks == CUBIN_HOOKS_CHECK ? HOOK_MOST_VALUES : 1;
    Ref values = scratch_memory(e, max_u32(max_u32(inst->arg_count, result_count), least) *
                                       sizeof(CubinLanes));
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Value arg = operand(e, inst->args[i]), wide = resized(e, &arg, IR_I64);
        store_lanes(e, &wide, field(e, values, i * sizeof(CubinLanes)));
    }
    note_site(e, inst);
    call_service(e, (CubinServiceId)inst->service, running_lanes(e, inst), inst->imm, values);
    Value *results = define_several(e, inst, result_count);
    for (uint32_t i = 0; i < result_count; i++)
        results[i] = load_lanes(e, IR_I64, field(e, values, i * sizeof(CubinLanes)));
}

void emit_find_texels(Emitter *e, const VirInst *inst)
{
    Ref words = scratch_memory(e, sizeof(CubinLanes));
    store(e, scalar_operand(e, inst->args[0]), words, MEMORY_OURS);
    note_site(e, inst);
    call_service(e, CUBIN_SERVICE_IMAGE_QUERY, const_i32(e, 1),
                 CUBIN_QUERY_TEXELS | inst->imm << CUBIN_QUERY_CHANNELS_SHIFT, words);
    Value *results = define_several(e, inst, CUBIN_TEXELS_WORDS);
    for (uint32_t i = 0; i < CUBIN_TEXELS_WORDS; i++) {
        IrType type = i == CUBIN_TEXELS_START ? IR_I64 : IR_I32;
        Ref word = load(e, e->i64, field(e, words, i * sizeof(uint64_t)), MEMORY_OURS);
        results[i] = uniform_value(e, type, resize(e, word, ir_type_bits(type), false));
    }
}

Ref emit_ask_checker(Emitter *e, const VirInst *inst)
{
    Value address = operand(e, inst->args[HOOK_ADDRESS]);
    Shape shape = address.shape;
    Ref question = scratch_memory(e, sizeof(HookRuns));
    Ref starts = field(e, question, offsetof(HookRuns, starts));
    store(e, scalar_operand(e, inst->args[HOOK_ROOT]), field(e, question, offsetof(HookRuns, root)),
          MEMORY_OURS);
    store(e, const_i64(e, (uint64_t)shape.stride), field(e, question, offsetof(HookRuns, stride)),
          MEMORY_OURS);
    store(e, const_i32(e, shape.segment), field(e, question, offsetof(HookRuns, run)), MEMORY_OURS);
    if (shape_is_varying(shape))
        store_lanes(e, &address, starts);
    for (uint32_t i = 0; !shape_is_varying(shape) && i < part_count(e, shape); i++)
        store(e, address.parts[i], field(e, starts, i * sizeof(uint64_t)), MEMORY_OURS);
    note_site(e, inst);
    call_service(e, CUBIN_SERVICE_CHECK_RUNS, running_lanes(e, inst), inst->imm, question);
    Ref answer = load(e, e->i32, field(e, question, offsetof(HookRuns, is_allowed)), MEMORY_OURS);
    return compare(e, LLVMIntNE, answer, const_i32(e, 0));
}
