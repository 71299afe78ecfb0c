/* A GPU refuses a misaligned access, so we must too, at almost no cost. */
#include "assembler/codegen/access.h"

void define_report_misaligned(Emitter *e)
{
    begin_function(e, "misaligned", (LLVMTypeRef[]){e->pointer, e->i32, e->i32, e->i64}, 4);
    add_attribute(e, e->function, "noreturn");
    add_attribute(e, e->function, "noinline");
    add_attribute(e, e->function, "cold");
    Ref site = LLVMGetParam(e->function, 1), thread = LLVMGetParam(e->function, 2),
        address = LLVMGetParam(e->function, 3);
    Ref lane = binary_imm(e, LLVMURem, thread, WARP_SIZE),
        values = scratch_memory(e, sizeof(CubinLanes));
    store(e, site, field(e, e->context, offsetof(CubinContext, site)), MEMORY_OURS);
    store(e, binary_imm(e, LLVMUDiv, thread, WARP_SIZE),
          field(e, e->context, offsetof(CubinContext, warp)), MEMORY_OURS);
    store(e, address, offset_by(e, values, binary_imm(e, LLVMMul, lane, sizeof(uint64_t))),
          MEMORY_OURS);
    call_service(e, CUBIN_SERVICE_FAULT, binary(e, LLVMShl, const_i32(e, 1), lane),
                 CUBIN_FAULT_MISALIGNED, values);
    LLVMBuildUnreachable(e->builder);
    e->report_misaligned = e->function;
}

static Ref is_misaligned(const Emitter *e, const Access *access, Ref address)
{
    Ref low =
        binary_imm(e, LLVMAdd, resize(e, address, 32, false), access->inst->imm % access->bytes);
    return compare(e, LLVMIntNE, binary_imm(e, LLVMAnd, low, access->bytes - 1),
                   const_like(low, 0));
}

/* The uniform part of an address whose other part is known to be aligned; or NULL. */
static Ref deciding_scalar(Emitter *e, const Access *access, unsigned needed)
{
    Shape shape = access->address.shape;
    const IrInst *sum = access->inst->args[0];
    if (!shape_is_varying(shape))
        return shape.common >= needed ? access->address.parts[0] : NULL;
    for (uint32_t i = 0; sum->op == IR_ADD && sum->block == e->block && i < 2; i++)
        if (shape_is_uniform(e->geometry, vect_shape_at(e->kernel, sum->args[i], e->block)) &&
            shape_alignment(vect_shape_at(e->kernel, sum->args[1 - i], e->block)) >= needed)
            return operand(e, sum->args[i]).parts[0];
    return NULL;
}

static bool is_known_aligned(const Access *access, Shape address)
{
    return min_u32(shape_alignment(address), trailing_zeros(access->inst->imm)) >=
           trailing_zeros(access->bytes);
}

static void report(const Emitter *e, const Access *access, Ref lane, Ref address)
{
    if (e->geometry->coarsening > 1)
        store(e, e->block_index[0], field(e, e->context, offsetof(CubinContext, block_index)),
              MEMORY_OURS);
    call(e, e->report_misaligned,
         (Ref[]){e->context, const_i32(e, access->inst->site),
                 binary(e, LLVMAdd, e->first_thread, resize(e, lane, 32, false)),
                 binary_imm(e, LLVMAdd, address, access->inst->imm)},
         4);
    LLVMBuildUnreachable(e->builder);
}

void check_lane_alignment(Emitter *e, const Access *access, Ref lane, Ref address)
{
    const IrInst *inst = access->inst;
    if (is_known_aligned(access, vect_shape_at(e->kernel, inst->args[0], inst->block)))
        return;
    Label rare = new_label(e, "misaligned"), usual = new_label(e, "aligned");
    branch_rarely(e, is_misaligned(e, access, address), rare, usual);
    place_label(e, rare);
    report(e, access, lane, address);
    place_label(e, usual);
}

void check_alignment(Emitter *e, const Access *access)
{
    if (is_known_aligned(access, access->address.shape))
        return;
    unsigned needed = trailing_zeros(access->bytes);
    Ref scalar = deciding_scalar(e, access, needed), fails = NULL;
    Value culprits = e->mask;
    if (scalar) {
        fails = is_misaligned(e, access, scalar);
        if (e->may_be_empty)
            fails = binary(e, LLVMAnd, fails, any_lane(e, &e->mask));
    } else {
        Value addresses = as_vectors(e, &access->address);
        for (uint32_t i = 0; i < e->native_vectors; i++)
            culprits.parts[i] =
                binary(e, LLVMAnd, culprits.parts[i], is_misaligned(e, access, addresses.parts[i]));
        fails = any_lane(e, &culprits);
    }
    Label rare = new_label(e, "misaligned"), usual = new_label(e, "aligned");
    branch_rarely(e, fails, rare, usual);
    place_label(e, rare);
    Value unwrapped = access->address;
    unwrapped.shape.jump = 0;
    Ref lane = end_lane(e, &culprits, false);
    report(e, access, lane, lane_value(e, &unwrapped, lane));
    place_label(e, usual);
}
