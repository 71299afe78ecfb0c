#include "assembler/codegen/streaming.h"

#include <string.h>

enum { LEAST_STREAMED_BYTES = 64 << 20, LONGEST_STREAMING_KERNEL = 200 };

bool streaming_suits_kernel(const Emitter *e)
{
    const VectKernel *kernel = e->kernel;
    CubinCpu cpu = e->options->cpu;
    if (!vect_is_specialised(kernel) || kernel->is_independent || kernel->fn->loops.count ||
        (cpu != CUBIN_CPU_X86_64_V3 && cpu != CUBIN_CPU_X86_64_V4))
        return false;
    uint32_t size = 0;
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            bool is_plain = ir_is_access(inst)
                                ? inst->op != IR_ATOMIC && inst->access.order == IR_PLAIN
                                : !(ir_effects(inst) & FX_WRITE);
            size += inst->arg_count != 0;
            if (!is_plain || size > LONGEST_STREAMING_KERNEL)
                return false;
        }
    }
    return true;
}

void streaming_finish(const Emitter *e)
{
    intrinsic(e, "llvm.x86.sse.sfence", NULL, 0, NULL, 0);
}

/* Then its lines are in a cache anyway. */
static bool has_other_access(const IrFunc *fn, const IrInst *store)
{
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (inst != store && ir_is_access(inst) && inst->args[0] == store->args[0])
                return true;
    return false;
}

Ref streaming_condition(const Emitter *e, const Access *access)
{
    Shape shape = access->address.shape;
    uint64_t vector_bytes = (uint64_t)e->native_lanes * access->bytes;
    if (access->is_load || access->memory != MEMORY_GLOBAL || shape.stride != access->bytes ||
        shape.segment != e->geometry->lanes || access->element < IR_I32 || access->twist ||
        !mask_is_full(e, &e->mask) || !streaming_suits_kernel(e) ||
        has_other_access(e->kernel->fn, access->inst))
        return NULL;
    Ref blocks = load_constant(e, e->i32, e->launch, offsetof(CubinLaunch, grid));
    uint32_t block_bytes = vect_block_threads(e->kernel) * access->bytes;
    Ref is_large = compare(e, LLVMIntUGE, blocks, const_i32(e, LEAST_STREAMED_BYTES / block_bytes));
    Ref start = LLVMBuildPtrToInt(e->builder, segment_pointer(e, access, 0), e->i64, "");
    Ref excess = binary_imm(e, LLVMAnd, start, min_u64(vector_bytes, VECT_LINE_BYTES) - 1);
    return binary(e, LLVMAnd, is_large, compare(e, LLVMIntEQ, excess, const_i64(e, 0)));
}

void streaming_mark(const Emitter *e, Ref store)
{
    static const char name[] = "nontemporal";
    LLVMMetadataRef one = LLVMValueAsMetadata(const_i32(e, 1));
    LLVMSetMetadata(store, LLVMGetMDKindIDInContext(e->llvm, name, strlen(name)),
                    LLVMMetadataAsValue(e->llvm, LLVMMDNodeInContext2(e->llvm, &one, 1)));
    LLVMSetAlignment(store, e->native_lanes * sizeof(uint32_t));
}
