#include "assembler/codegen/instructions.h"

#include <assert.h>

#include "assembler/codegen/lines.h"
#include "assembler/codegen/versions.h"

static Ref launch_word(const Emitter *e, size_t offset)
{
    return load_constant(e, e->i32, e->launch, offset);
}

static Ref special(const Emitter *e, IrSpecial which)
{
    size_t axis = which % 3;
    switch (which) {
    case IR_THREAD: return e->first_thread;
    case IR_CTAID_X:
    case IR_CTAID_Y:
    case IR_CTAID_Z: return e->block_index[axis];
    case IR_NTID_X:
    case IR_NTID_Y:
    case IR_NTID_Z: return launch_word(e, offsetof(CubinLaunch, block) + axis * sizeof(uint32_t));
    case IR_NCTAID_X:
    case IR_NCTAID_Y:
    case IR_NCTAID_Z: return launch_word(e, offsetof(CubinLaunch, grid) + axis * sizeof(uint32_t));
    case IR_SM_ID: return load_constant(e, e->i32, e->context, offsetof(CubinContext, sm));
    case IR_SM_COUNT: return launch_word(e, offsetof(CubinLaunch, sm_count));
    case IR_GRID_ID: return load_constant(e, e->i64, e->launch, offsetof(CubinLaunch, grid_id));
    case IR_ENV_1: return launch_word(e, offsetof(CubinLaunch, env[0]));
    case IR_ENV_2: return launch_word(e, offsetof(CubinLaunch, env[1]));
    case IR_DYNAMIC_SHARED_BYTES:
        return launch_word(e, offsetof(CubinLaunch, dynamic_shared_bytes));
    default:
        assert(which == IR_LOCAL_BYTES);
        return launch_word(e, offsetof(CubinLaunch, local_bytes));
    }
}

Ref emit_leaf(const Emitter *e, const IrInst *inst)
{
    LLVMTypeRef type = element_type(e, inst->type);
    switch (inst->op) {
    case IR_CONST: return LLVMConstInt(type, inst->imm, false);
    case IR_SPECIAL: return special(e, (IrSpecial)inst->imm);
    case IR_LOAD:
        return load_constant(e, type, space_base(e, IR_SPACE_PARAM),
                             inst->imm + inst->args[0]->imm);
    case IR_SYMBOL:
        return load_constant(
            e, type, load_constant(e, e->pointer, e->launch, offsetof(CubinLaunch, symbols)),
            inst->imm * sizeof(uint64_t));
    default:
        assert(inst->op == IR_WINDOW);
        return binary(e, LLVMSub,
                      LLVMBuildPtrToInt(e->builder, space_base(e, (IrSpace)inst->imm), type, ""),
                      load_constant(e, type, e->launch, offsetof(CubinLaunch, bias)));
    }
}

/* The last lane of a segment that is on the same side of the wrap as its first. */
static Ref wrap_lane_of_extension(const Emitter *e, const IrInst *inst, int64_t stride, Ref first)
{
    Ref position = inst->op == IR_SEXT ? binary_imm(e, LLVMXor, first, 1U << 31) : first;
    Ref room = stride > 0 ? LLVMBuildNot(e->builder, position, "") : position;
    return resize(e, binary_imm(e, LLVMUDiv, room, (uint64_t)(stride > 0 ? stride : -stride)), 64,
                  false);
}

static Ref wrap_lane_of_result(const Emitter *e, const IrInst *inst, const Value *args,
                               uint32_t segment)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (args[i].shape.jump)
            return args[i].wrap_lanes[segment];
    if ((inst->op == IR_ZEXT || inst->op == IR_SEXT) && args[0].shape.stride)
        return wrap_lane_of_extension(e, inst, args[0].shape.stride, args[0].parts[segment]);
    return const_i64(e, UINT32_MAX);
}

/* `depth` says how far operands are to be computed again. */
static Value compute(Emitter *e, const IrInst *inst, unsigned depth);

static Value recompute(Emitter *e, const IrInst *inst, unsigned depth)
{
    bool can = depth && ir_is_pure(inst) && shape_is_varying(e->kernel->values[inst->id].shape) &&
               vect_route(e->kernel, inst, e->block) == ROUTE_DIRECT;
    for (uint32_t i = 0; can && i < inst->arg_count; i++)
        can = is_at_hand(e, inst->args[i]);
    return can ? compute(e, inst, depth - 1) : operand(e, inst);
}

/* The first lane of each segment of a result follows from the first lanes of the operands'
 * segments. */
static Value compute(Emitter *e, const IrInst *inst, unsigned depth)
{
    const ValueFacts *facts = &e->kernel->values[inst->id];
    Value result = {facts->shape, inst->type, {0}, {0}};
    const uint64_t *lanes = inst->type == IR_I1 ? lanes_in_version(e, inst) : NULL;
    if (lanes)
        return constant_value(e, IR_I1, facts->shape, lanes);
    if (inst->arg_count == 0 || inst->op == IR_LOAD) {
        result.parts[0] = emit_leaf(e, inst);
        return result;
    }
    Value args[IR_MOST_PURE_ARGS];
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Value arg = recompute(e, inst->args[i], depth);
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

Value operand(Emitter *e, const IrInst *value)
{
    const ValueFacts *facts = &e->kernel->values[value->id];
    switch (vect_route(e->kernel, value, e->block)) {
    case ROUTE_DIRECT: return *e->values[value->id];
    case ROUTE_RECOMPUTED: return compute(e, value, 0);
    case ROUTE_KEPT: return read_slot(e, facts->kept);
    default: return read_slot(e, facts->held);
    }
}

bool is_at_hand(const Emitter *e, const IrInst *value)
{
    Route route = vect_route(e->kernel, value, e->block);
    const ValueFacts *facts = &e->kernel->values[value->id];
    return route == ROUTE_DIRECT || route == ROUTE_RECOMPUTED ||
           (route == ROUTE_KEPT && facts->kept && facts->kept->home != HOME_REGISTER &&
            facts->kept != facts->incoming);
}

Value operand_afresh(Emitter *e, const IrInst *value)
{
    enum { DEEPEST = 6 };
    return recompute(e, value, DEEPEST);
}

Value *define_several(Emitter *e, const IrInst *inst, uint32_t count)
{
    if (!e->values[inst->id])
        e->values[inst->id] = ARENA_ARRAY(e->arena, Value, count);
    return e->values[inst->id];
}

void define(Emitter *e, const IrInst *inst, const Value *value)
{
    const ValueFacts *facts = &e->kernel->values[inst->id];
    Value *shaped = define_several(e, inst, 1);
    *shaped = reshaped(e, value, facts->shape);
    if (facts->kept && facts->kept != facts->incoming)
        write_slot(e, facts->kept, shaped, &e->mask);
    if (facts->held && facts->held != facts->incoming)
        write_slot(e, facts->held, shaped, &e->mask);
}

void emit_instruction(Emitter *e, const IrInst *inst)
{
    lines_set(e, inst->site);
    if (ir_is_pure(inst)) {
        Value result = compute(e, inst, 0);
        define(e, inst, &result);
    } else if (ir_is_access(inst)) {
        emit_access(e, inst);
    } else if (inst->op == IR_RESULT) {
        const Value *given = &e->values[inst->args[0]->id][inst->imm];
        Value result = given->type == inst->type ? *given : resized(e, given, inst->type);
        define(e, inst, &result);
    } else if (ir_is_meter(inst)) {
        emit_meter(e, inst);
    } else if (inst->op == IR_SERVICE && e->options->hooks == CUBIN_HOOKS_CHECK) {
        emit_checked_service(e, inst);
    } else if (inst->op == IR_SERVICE) {
        emit_service(e, inst);
    } else if (inst->op == IR_FENCE) {
        emit_fence(e, (IrOrder)inst->access.order, (IrScope)inst->access.scope);
    } else if (inst->op != IR_PAUSE) {
        emit_warp_op(e, inst);
    }
}
