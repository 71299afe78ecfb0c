#include "assembler/codegen/instructions.h"

#include <assert.h>

#include "assembler/codegen/control.h"
#include "assembler/codegen/debug.h"
#include "assembler/codegen/fallback.h"
#include "assembler/codegen/schedule.h"
#include "assembler/codegen/slots.h"
#include "assembler/codegen/tiles.h"

/* ---- Values ---- */

Value operand(const Emitter *e, const VirInst *value)
{
    return vir_is_constant(value) ? constant_value(e, value) : *e->made.values[value->id];
}

Ref scalar_operand(const Emitter *e, const VirInst *value)
{
    return value ? operand(e, value).parts[0] : NULL;
}

Value mask_of(const Emitter *e, const VirInst *inst)
{
    Value mask = operand(e, inst->mask);
    return as_vectors(e, &mask);
}

Value *define_several(Emitter *e, const VirInst *inst, uint32_t count)
{
    return e->made.values[inst->id] = ARENA_ARRAY(e->arena, Value, count);
}

void define(Emitter *e, const VirInst *inst, const Value *value)
{
    *define_several(e, inst, 1) = reshaped(e, value, inst->shape);
}

/* ---- Pure operations ---- */

static Ref launch_word(const Emitter *e, size_t offset)
{
    return load_constant(e, e->i32, e->fn.launch, offset);
}

static Ref special(const Emitter *e, IrSpecial which)
{
    size_t axis = which % 3;
    switch (which) {
    case IR_THREAD: return e->at.first_thread;
    case IR_CTAID_X:
    case IR_CTAID_Y:
    case IR_CTAID_Z: return e->at.block_index[axis];
    case IR_NTID_X:
    case IR_NTID_Y:
    case IR_NTID_Z: return launch_word(e, offsetof(CubinLaunch, block) + axis * sizeof(uint32_t));
    case IR_NCTAID_X:
    case IR_NCTAID_Y:
    case IR_NCTAID_Z: return launch_word(e, offsetof(CubinLaunch, grid) + axis * sizeof(uint32_t));
    case IR_SM_ID: return load_constant(e, e->i32, e->fn.context, offsetof(CubinContext, sm));
    case IR_SM_COUNT: return launch_word(e, offsetof(CubinLaunch, sm_count));
    case IR_GRID_ID: return load_constant(e, e->i64, e->fn.launch, offsetof(CubinLaunch, grid_id));
    case IR_ENV_1: return launch_word(e, offsetof(CubinLaunch, env[0]));
    case IR_ENV_2: return launch_word(e, offsetof(CubinLaunch, env[1]));
    case IR_CLUSTER_X: return launch_word(e, offsetof(CubinLaunch, cluster.x));
    case IR_CLUSTER_Y: return launch_word(e, offsetof(CubinLaunch, cluster.y));
    case IR_CLUSTER_Z: return launch_word(e, offsetof(CubinLaunch, cluster.z));
    case IR_HAS_CLUSTERS: return launch_word(e, offsetof(CubinLaunch, has_clusters));
    case IR_DYNAMIC_SHARED_BYTES:
        return launch_word(e, offsetof(CubinLaunch, dynamic_shared_bytes));
    default:
        assert(which == IR_LOCAL_BYTES);
        return launch_word(e, offsetof(CubinLaunch, local_bytes));
    }
}

/* The first lane of an operation that reads only the launch, or the position in it. */
static Ref leaf(const Emitter *e, const VirInst *inst)
{
    LLVMTypeRef type = element_type(e, inst->type);
    switch (inst->op) {
    case VIR_LANE_THREAD:
        return binary(e, LLVMAdd, e->at.first_thread, resize(e, e->at.lane, 32, false));
    case VIR_BIAS: return load_constant(e, type, e->fn.launch, offsetof(CubinLaunch, bias));
    case IR_SPECIAL: return special(e, (IrSpecial)inst->imm);
    case IR_LOAD:
        return load_constant(e, type, space_base(e, IR_SPACE_PARAM),
                             inst->imm + inst->args[0]->imm);
    case IR_SYMBOL:
        return load_constant(
            e, type, load_constant(e, e->pointer, e->fn.launch, offsetof(CubinLaunch, symbols)),
            inst->imm * sizeof(uint64_t));
    default:
        assert(inst->op == IR_WINDOW);
        return binary(e, LLVMSub,
                      LLVMBuildPtrToInt(e->builder, space_base(e, (IrSpace)inst->imm), type, ""),
                      load_constant(e, type, e->fn.launch, offsetof(CubinLaunch, bias)));
    }
}

/* The last lane of a segment that is on the same side of the wrap as its first. */
static Ref wrap_lane_of_extension(const Emitter *e, const VirInst *inst, int64_t stride, Ref first)
{
    Ref position = inst->op == IR_SEXT ? binary_imm(e, LLVMXor, first, 1U << 31) : first;
    Ref room = stride > 0 ? LLVMBuildNot(e->builder, position, "") : position;
    return resize(e, binary_imm(e, LLVMUDiv, room, (uint64_t)(stride > 0 ? stride : -stride)), 64,
                  false);
}

static Ref wrap_lane_of_result(const Emitter *e, const VirInst *inst, const Value *args,
                               uint32_t segment)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (args[i].shape.jump)
            return args[i].wrap_lanes[segment];
    if ((inst->op == IR_ZEXT || inst->op == IR_SEXT) && inst->args[0]->shape.stride)
        return wrap_lane_of_extension(e, inst, inst->args[0]->shape.stride, args[0].parts[segment]);
    return const_i64(e, UINT32_MAX);
}

/* The first lane of each segment of a result follows from the first lanes of the operands'
 * segments. */
static Value arithmetic(const Emitter *e, const VirInst *inst)
{
    Value result = {inst->shape, inst->type, {0}, {0}}, args[IR_MOST_PURE_ARGS] = {0};
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Value arg = operand(e, inst->args[i]);
        args[i] = in_segments_of(e, &arg, result.shape.segment);
    }
    for (uint32_t part = 0; part < part_count(e, result.shape); part++) {
        Ref parts[IR_MOST_PURE_ARGS] = {0};
        for (uint32_t i = 0; i < inst->arg_count; i++)
            parts[i] = args[i].parts[part];
        result.parts[part] = emit_arithmetic(e, inst, parts);
        if (result.shape.jump)
            result.wrap_lanes[part] = wrap_lane_of_result(e, inst, args, part);
    }
    return result;
}

static Value restrided(const Emitter *e, const Value *x, Shape shape)
{
    Value result = shape_is_varying(x->shape) ? *x : in_segments_of(e, x, shape.segment);
    for (uint32_t i = 0; shape_is_varying(x->shape) && i < part_count(e, shape); i++) {
        uint32_t lane = i * shape.segment;
        result.parts[i] = LLVMBuildExtractElement(e->builder, x->parts[lane / e->native_lanes],
                                                  const_i32(e, lane % e->native_lanes), "");
    }
    result.shape = shape;
    return result;
}

static Value repeated(const Emitter *e, const Value *x, uint64_t period)
{
    Value result = as_vectors(e, x);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        result.parts[i] = result.parts[i % (period / e->native_lanes)];
    return result;
}

static Value looked_up(const Emitter *e, const Value *table, const VirInst *index)
{
    Value given = operand(e, index), indices = as_vectors(e, &given), result = as_vectors(e, table);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        result.parts[i] = look_up(e, result.parts[i], indices.parts[i]);
    return result;
}

static Value pure_result(const Emitter *e, const VirInst *inst)
{
    if (vir_is_arithmetic(inst))
        return arithmetic(e, inst);
    if (!inst->arg_count || inst->op == IR_LOAD)
        return (Value){inst->shape, inst->type, {leaf(e, inst)}, {0}};
    Value x = operand(e, inst->args[0]);
    switch (inst->op) {
    case VIR_RESTRIDE: return restrided(e, &x, inst->shape);
    case VIR_REPEAT: return repeated(e, &x, inst->imm);
    case VIR_LOOK_UP: return looked_up(e, &x, inst->args[1]);
    case VIR_WRAPS: return uniform_value(e, IR_I1, any_wraps(e, &x));
    case VIR_ANY: return uniform_value(e, IR_I1, any_lane(e, &x));
    case VIR_ALL: return uniform_value(e, IR_I1, every_lane(e, &x));
    default:
        assert(inst->op == VIR_OVERRUNS);
        return uniform_value(e, IR_I1, emit_overruns(e, inst));
    }
}

/* ---- Everything else ---- */

static void emit_pure(Emitter *e, const VirInst *inst)
{
    Value result = pure_result(e, inst);
    define(e, inst, &result);
}

static void emit_result(Emitter *e, const VirInst *inst)
{
    const Value *given = &e->made.values[inst->args[0]->id][inst->imm];
    Value result = given->type == inst->type ? *given : resized(e, given, inst->type);
    define(e, inst, &result);
}

static void emit_call_to_c(Emitter *e, const VirInst *inst)
{
    if (cubin_service_info[inst->service].flags & SERVICE_COUNTS)
        emit_counter(e, inst);
    else if (inst->service == CUBIN_SERVICE_CHECK_LOOP)
        note_site(e, inst);
    else
        emit_service(e, inst);
}

static void emit_question(Emitter *e, const VirInst *inst)
{
    Value answer = uniform_value(e, IR_I1, emit_ask_checker(e, inst));
    define(e, inst, &answer);
}

static void emit_permit(Emitter *e, const VirInst *inst)
{
    Ref permits =
        load(e, e->pointer, field(e, e->fn.context, offsetof(CubinContext, permits)), MEMORY_OURS);
    Value result = uniform_value(e, inst->type,
                                 inst->op == VIR_HAS_PERMITS
                                     ? LLVMBuildIsNotNull(e->builder, permits, "")
                                     : load(e, e->i64, field(e, permits, inst->imm), MEMORY_OURS));
    define(e, inst, &result);
}

static void emit_focus(Emitter *e, const VirInst *inst)
{
    Value mask = mask_of(e, inst);
    debug_choose_thread(e, &mask);
}

static void emit_own_fence(Emitter *e, const VirInst *inst)
{
    emit_fence(e, (IrOrder)inst->access.order, (IrScope)inst->access.scope);
}

static void emit_nothing(Emitter *e, const VirInst *inst)
{
    (void)e;
    (void)inst;
}

/* For every operation that is not pure. */
static void (*const emitters[VIR_OP_COUNT])(Emitter *, const VirInst *) = {
    [IR_LOAD] = emit_access,
    [IR_STORE] = emit_access,
    [IR_ATOMIC] = emit_access,
    [IR_FENCE] = emit_own_fence,
    [IR_PAUSE] = emit_pause,
    [IR_HAND_OVER] = emit_hand_over,
    [IR_HAS_LEFT] = emit_has_left,
    [IR_HAD_LEFT] = emit_has_left,
    [IR_ACTIVE] = emit_warp_op,
    [IR_SHUFFLE] = emit_warp_op,
    [IR_BALLOT] = emit_warp_op,
    [IR_MATCH] = emit_warp_op,
    [IR_REDUCE] = emit_warp_op,
    [IR_WARP_SYNC] = emit_warp_op,
    [IR_BARRIER] = emit_warp_op,
    [IR_ARRIVE] = emit_warp_op,
    [IR_PUBLISH] = emit_warp_op,
    [IR_PUBLISHED] = emit_warp_op,
    [IR_SERVICE] = emit_call_to_c,
    [IR_RESULT] = emit_result,
    [VIR_GET] = emit_get,
    [VIR_SET] = emit_set,
    [VIR_FORGET] = emit_forget,
    [VIR_ADDRESS] = emit_address,
    [VIR_LOAD_TILE] = emit_tile_operation,
    [VIR_LOAD_PANEL] = emit_tile_operation,
    [VIR_STORE_TILE] = emit_tile_operation,
    [VIR_PACK_TILE] = emit_tile_operation,
    [VIR_MULTIPLY_PANELS] = emit_tile_operation,
    [VIR_LANE_GET] = emit_lane_get,
    [VIR_LANE_SET] = emit_lane_set,
    [VIR_FOR_BLOCKS] = emit_for_blocks,
    [VIR_FOR_GROUPS] = emit_for_groups,
    [VIR_SEND] = emit_send,
    [VIR_ENTER] = emit_enter,
    [VIR_LOOP] = emit_loop,
    [VIR_ARRIVED] = emit_arrived,
    [VIR_CLEAR] = emit_clear,
    [VIR_FORK] = emit_fork,
    [VIR_IF] = emit_if,
    [VIR_YIELD] = emit_nothing,
    [VIR_FOR_LANES] = emit_for_lanes,
    [VIR_LANE_THREAD] = emit_pure,
    [VIR_LABEL] = emit_label,
    [VIR_GOTO] = emit_goto,
    [VIR_CHECK_ALIGNMENT] = emit_alignment_check,
    [VIR_ASK_CHECKER] = emit_question,
    [VIR_HAS_PERMITS] = emit_permit,
    [VIR_PERMIT] = emit_permit,
    [VIR_FIND_TEXELS] = emit_find_texels,
    [VIR_FOCUS] = emit_focus,
};

void emit_body(Emitter *e, const VirBody *body)
{
    for (const VirInst *inst = body->first; inst; inst = inst->next) {
        lines_set(e, inst->site);
        if (vir_is_pure(inst))
            emit_pure(e, inst);
        else
            emitters[inst->op](e, inst);
    }
}
