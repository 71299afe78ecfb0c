/* LLVM splits a structure's copy into 8-byte moves, and cannot join them again as each store may
 * alias the next load. So `out[i] = in[i]` on float4 would touch every sector twice. */
#include "compiler/ptxgen/ptxgen.h"

enum { VECTOR_BYTES = 16, MOST_VECTORS = 8 };

/* 0 unless it is a short, plain copy of whole aligned vectors. */
static unsigned vectors_copied(LLVMValueRef call)
{
    if (!starts_with(callee_name(call), "llvm.memcpy.p") ||
        !LLVMIsAConstantInt(LLVMGetOperand(call, 2)) || !LLVMIsNull(LLVMGetOperand(call, 3)) ||
        min_u64(argument_alignment(call, 0), argument_alignment(call, 1)) < VECTOR_BYTES)
        return 0;
    uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    return bytes % VECTOR_BYTES || bytes > MOST_VECTORS * VECTOR_BYTES ? 0 : bytes / VECTOR_BYTES;
}

static void copy_as_vectors(Unit *unit, LLVMValueRef call, unsigned count)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(unit->context), vector = LLVMVectorType(word, 4);
    LLVMPositionBuilderBefore(unit->builder, call);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef index = LLVMConstInt(word, i, false), places[2];
        for (unsigned end = 0; end < 2; end++)
            places[end] = LLVMBuildInBoundsGEP2(unit->builder, vector, LLVMGetOperand(call, end),
                                                &index, 1, "");
        LLVMValueRef value = LLVMBuildLoad2(unit->builder, vector, places[1], "");
        LLVMSetAlignment(value, VECTOR_BYTES);
        LLVMSetAlignment(LLVMBuildStore(unit->builder, value, places[0]), VECTOR_BYTES);
    }
    LLVMInstructionEraseFromParent(call);
}

void copies_keep_wide(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        Values instructions = function_instructions(unit->arena, function);
        VEC_FOR_EACH (instruction, &instructions) {
            unsigned count = vectors_copied(*instruction);
            if (count)
                copy_as_vectors(unit, *instruction, count);
        }
    }
}
