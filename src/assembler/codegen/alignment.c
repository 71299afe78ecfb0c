/* A GPU refuses a misaligned access, so we must too, at almost no cost. */
#include "assembler/codegen/access.h"

void define_report_misaligned(Emitter *e)
{
    begin_function(e, "misaligned", (LLVMTypeRef[]){e->pointer, e->i32, e->i32, e->i64}, 4);
    add_attribute(e, e->fn.self, "noreturn");
    add_attribute(e, e->fn.self, "noinline");
    add_attribute(e, e->fn.self, "cold");
    Ref site = LLVMGetParam(e->fn.self, 1), thread = LLVMGetParam(e->fn.self, 2),
        address = LLVMGetParam(e->fn.self, 3);
    Ref lane = binary_imm(e, LLVMURem, thread, WARP_SIZE),
        values = scratch_memory(e, sizeof(CubinLanes));
    store(e, site, field(e, e->fn.context, offsetof(CubinContext, site)), MEMORY_OURS);
    store(e, binary_imm(e, LLVMUDiv, thread, WARP_SIZE),
          field(e, e->fn.context, offsetof(CubinContext, warp)), MEMORY_OURS);
    store(e, address, offset_by(e, values, binary_imm(e, LLVMMul, lane, sizeof(uint64_t))),
          MEMORY_OURS);
    call_service(e, CUBIN_SERVICE_FAULT, binary(e, LLVMShl, const_i32(e, 1), lane),
                 CUBIN_FAULT_MISALIGNED, values);
    LLVMBuildUnreachable(e->builder);
    e->report_misaligned = e->fn.self;
}

static Ref is_misaligned(const Emitter *e, const VirInst *check, Ref address)
{
    unsigned bytes = ir_access_bytes(check->access);
    Ref low = binary_imm(e, LLVMAdd, resize(e, address, 32, false), check->imm % bytes);
    return compare(e, LLVMIntNE, binary_imm(e, LLVMAnd, low, bytes - 1), const_like(low, 0));
}

/* Returns where the code goes on if the test passes. */
static Label begin_report(const Emitter *e, Ref fails)
{
    Label rare = new_label(e, "misaligned"), usual = new_label(e, "aligned");
    branch_rarely(e, fails, rare, usual);
    place_label(e, rare);
    return usual;
}

static void end_report(const Emitter *e, const VirInst *check, Ref lane, Ref address, Label usual)
{
    if (e->geometry->coarsening > 1)
        store(e, e->at.block_index[0], field(e, e->fn.context, offsetof(CubinContext, block_index)),
              MEMORY_OURS);
    call(e, e->report_misaligned,
         (Ref[]){e->fn.context, const_i32(e, check->site),
                 binary(e, LLVMAdd, e->at.first_thread, resize(e, lane, 32, false)),
                 binary_imm(e, LLVMAdd, address, check->imm)},
         4);
    LLVMBuildUnreachable(e->builder);
    place_label(e, usual);
}

static Value misaligned_lanes(const Emitter *e, const VirInst *check, const Value *address)
{
    Value lanes = mask_of(e, check), addresses = as_vectors(e, address);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        lanes.parts[i] =
            binary(e, LLVMAnd, lanes.parts[i], is_misaligned(e, check, addresses.parts[i]));
    return lanes;
}

void emit_alignment_check(Emitter *e, const VirInst *inst)
{
    Value address = address_of(e, inst);
    if (!inst->mask) {
        Label usual = begin_report(e, is_misaligned(e, inst, address.parts[0]));
        end_report(e, inst, e->at.lane, address.parts[0], usual);
        return;
    }
    Value culprits = inst->witness ? mask_of(e, inst) : misaligned_lanes(e, inst, &address);
    Label usual =
        begin_report(e, inst->witness ? is_misaligned(e, inst, scalar_operand(e, inst->witness))
                                      : any_lane(e, &culprits));
    address.shape.jump = 0;
    Ref lane = end_lane(e, &culprits, false);
    end_report(e, inst, lane, lane_value(e, &address, lane), usual);
}
