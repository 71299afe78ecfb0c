/* The profiler's counting, inline: see cubin/counters.h. A call for each access would cost many
 * times the access. */
#include "format/cubin/counters.h"
#include "assembler/codegen/instructions.h"
#include "assembler/codegen/probes.h"
#include "base/random.h"

static Ref counter_of(const Emitter *e, const VirInst *inst)
{
    Ref counters = load_constant(e, e->pointer, e->fn.context, offsetof(CubinContext, counters));
    return field(e, counters, (uint32_t)inst->imm);
}

static void add_to(const Emitter *e, Ref place, Ref amount)
{
    Ref sum = binary(e, LLVMAdd, load(e, e->i64, place, MEMORY_OURS), resize(e, amount, 64, false));
    store(e, sum, place, MEMORY_OURS);
}

static Ref differ(const Emitter *e, Ref x, Ref y)
{
    return compare(e, LLVMIntNE, x, y);
}

/* The running lanes; if the instruction has an operand `index`, those for which it is true. */
static Value lanes_counted(Emitter *e, const VirInst *inst, uint32_t index)
{
    Value mask = mask_of(e, inst);
    if (index >= inst->arg_count)
        return mask;
    Value condition = operand(e, inst->args[index]);
    return mask_and(e, &mask, &condition);
}

static void emit_count(Emitter *e, const VirInst *inst)
{
    Value lanes = lanes_counted(e, inst, 0);
    Ref counter = counter_of(e, inst), bits = mask_bits(e, &lanes);
    add_to(e, field(e, counter, offsetof(CubinCount, warps)), differ(e, bits, const_i32(e, 0)));
    add_to(e, field(e, counter, offsetof(CubinCount, threads)),
           simple_intrinsic(e, "llvm.ctpop", &bits, 1));
}

static void emit_split(Emitter *e, const VirInst *inst)
{
    if (vir_is_uniform(e->kernel, inst->args[0]))
        return;
    Value taken = lanes_counted(e, inst, 0), mask = mask_of(e, inst);
    Ref bits = mask_bits(e, &taken);
    add_to(
        e, field(e, counter_of(e, inst), offsetof(CubinCount, warps)),
        binary(e, LLVMAnd, differ(e, bits, const_i32(e, 0)), differ(e, bits, mask_bits(e, &mask))));
}

static Ref offsets_from(const Emitter *e, Ref pattern, uint32_t lane)
{
    return field(e, pattern, offsetof(CubinPattern, offsets) + lane * sizeof(uint64_t));
}

static Ref frozen(const Emitter *e, Ref value)
{
    return LLVMBuildFreeze(e->builder, value, "");
}

/* Where a pattern's offsets count from. Idle lanes of a varying address hold anything. */
static Ref origin_of(const Emitter *e, const Value *address, const Value *lanes)
{
    if (!shape_is_varying(address->shape))
        return frozen(e, address->parts[0]);
    return frozen(e, lane_value(e, address, end_lane(e, lanes, false)));
}

/* Lanes within a segment follow from its first, so segments need only one comparison each. */
static Ref offsets_differ(const Emitter *e, Ref pattern, const Value *address, Ref origin,
                          const Value *lanes)
{
    bool is_varying = shape_is_varying(address->shape);
    Ref any = LLVMConstNull(e->i1), from = is_varying ? splat(e, origin, e->native_lanes) : origin;
    Value changed = varying_value(IR_I1);
    for (uint32_t i = !is_varying; i < part_count(e, address->shape); i++) {
        Ref place =
            offsets_from(e, pattern, i * (is_varying ? e->native_lanes : address->shape.segment));
        changed.parts[i] = differ(e, binary(e, LLVMSub, frozen(e, address->parts[i]), from),
                                  load(e, LLVMTypeOf(from), place, MEMORY_OURS));
        if (!is_varying)
            any = binary(e, LLVMOr, any, changed.parts[i]);
    }
    if (!is_varying)
        return any;
    changed = mask_and(e, lanes, &changed);
    return any_lane(e, &changed);
}

/* A segment in which an index wraps does not follow from its first lane. */
static Ref wraps(const Emitter *e, const Value *address)
{
    Ref any = LLVMConstNull(e->i1);
    for (uint32_t i = 0; address->shape.jump && i < part_count(e, address->shape); i++)
        any = binary(e, LLVMOr, any,
                     compare(e, LLVMIntULT, frozen(e, address->wrap_lanes[i]),
                             const_i64(e, address->shape.segment - 1U)));
    return any;
}

static void take_pattern(const Emitter *e, Ref pattern, const Value *address, Ref origin, Ref bits)
{
    Value offsets = as_vectors(e, address);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        offsets.parts[i] =
            binary(e, LLVMSub, frozen(e, offsets.parts[i]), splat(e, origin, e->native_lanes));
    store_lanes(e, &offsets, offsets_from(e, pattern, 0));
    store(e, bits, field(e, pattern, offsetof(CubinPattern, mask)), MEMORY_OURS);
    store(e, binary_imm(e, LLVMUDiv, e->at.first_thread, WARP_SIZE),
          field(e, pattern, offsetof(CubinPattern, warp)), MEMORY_OURS);
}

/* As cubin_pattern_way. */
static Ref pattern_for(const Emitter *e, const VirInst *inst, Ref bits)
{
    Ref lanes = binary_imm(e, LLVMOr, simple_intrinsic(e, "llvm.ctpop", &bits, 1), 1);
    Ref zeros = simple_intrinsic(e, "llvm.ctlz", (Ref[]){lanes, LLVMConstNull(e->i1)}, 2);
    Ref way = resize(e, binary(e, LLVMSub, const_i32(e, 31), zeros), 64, false);
    return offset_by(e, counter_of(e, inst), binary_imm(e, LLVMMul, way, sizeof(CubinPattern)));
}

/* Copies of an unrolled loop share a counter, but may differ in their strides. */
static uint64_t tag_of(Shape shape)
{
    return scramble(scramble((uint64_t)shape.stride) + shape.segment) << 32;
}

static void emit_pattern(Emitter *e, const VirInst *inst)
{
    Value address = operand(e, inst->args[0]), lanes = lanes_counted(e, inst, 1);
    Label end = inst->arg_count > 1 ? begin_if(e, any_lane(e, &lanes), "pattern") : NULL;
    Ref bits = mask_bits(e, &lanes), pattern = pattern_for(e, inst, bits);
    Ref key = binary_imm(e, LLVMOr, resize(e, bits, 64, false), tag_of(address.shape));
    Ref key_place = field(e, pattern, offsetof(CubinPattern, key));
    Ref origin = origin_of(e, &address, &lanes), is_odd = wraps(e, &address);
    Ref is_new = binary(e, LLVMOr, differ(e, load(e, e->i64, key_place, MEMORY_OURS), key),
                        offsets_differ(e, pattern, &address, origin, &lanes));
    Label change = new_label(e, "new.pattern"), count = new_label(e, "count");
    branch_rarely(e, binary(e, LLVMOr, is_new, is_odd), change, count);

    place_label(e, change);
    call_service(e, CUBIN_SERVICE_PROFILE_ACCESS, bits, inst->imm, LLVMConstNull(e->pointer));
    take_pattern(e, pattern, &address, origin, bits);
    store(e, choose(e, is_odd, const_i64(e, 0), key), key_place, MEMORY_OURS);
    end_if(e, count);

    Ref place = binary_imm(e, LLVMAnd, origin, CUBIN_SECTOR_BYTES - 1);
    add_to(e,
           offset_by(e, field(e, pattern, offsetof(CubinPattern, counts)),
                     binary_imm(e, LLVMMul, place, sizeof(uint64_t))),
           const_i64(e, 1));
    Ref places = field(e, pattern, offsetof(CubinPattern, places));
    Ref bit = binary(e, LLVMShl, const_i32(e, 1), resize(e, place, 32, false));
    store(e, binary(e, LLVMOr, load(e, e->i32, places, MEMORY_OURS), bit), places, MEMORY_OURS);
    if (end)
        end_if(e, end);
}

void emit_counter(Emitter *e, const VirInst *inst)
{
    if (inst->service == CUBIN_SERVICE_PROFILE_COUNT)
        emit_count(e, inst);
    else if (inst->service == CUBIN_SERVICE_PROFILE_SPLIT)
        emit_split(e, inst);
    else if (inst->service == CUBIN_SERVICE_PROFILE_ACCESS)
        emit_pattern(e, inst);
    else
        emit_probe(e, inst);
}
