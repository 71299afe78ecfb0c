/* A bool in memory may hold any byte, as after cudaMemset(flags, 0xff, n). To nvcc it is a signed
 * char: a test asks whether it is zero, and a copy or a conversion keeps its value. Clang reads the
 * lowest bit, and promises LLVM that the others are clear. */
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

static bool is_loaded_bool(LLVMValueRef inst)
{
    return LLVMIsATruncInst(inst) && starts_with(value_name(inst), "loadedv") &&
           LLVMIsALoadInst(LLVMGetOperand(inst, 0));
}

static void read_as_byte(Unit *unit, LLVMValueRef bit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef byte = LLVMGetOperand(bit, 0);
    LLVMSetMetadata(byte, LLVMGetMDKindIDInContext(unit->context, "range", strlen("range")), NULL);
    Values users = value_users(unit->arena, bit);
    VEC_FOR_EACH (user, &users) {
        LLVMTypeRef type = LLVMTypeOf(*user);
        LLVMPositionBuilderBefore(builder, *user);
        if (LLVMIsAZExtInst(*user))
            instruction_replace(*user, LLVMBuildSExtOrBitCast(builder, byte, type, ""));
        else if (LLVMIsAUIToFPInst(*user))
            instruction_replace(*user, LLVMBuildSIToFP(builder, byte, type, ""));
    }
    LLVMPositionBuilderBefore(builder, bit);
    instruction_replace(bit, LLVMBuildIsNotNull(builder, byte, ""));
}

void bools_read_as_bytes(Unit *unit)
{
    Values instructions = module_instructions(unit), bits = {0};
    VEC_FOR_EACH (each, &instructions) {
        if (is_loaded_bool(*each))
            VEC_PUSH(unit->arena, &bits, *each);
    }
    VEC_FOR_EACH (bit, &bits)
        read_as_byte(unit, *bit);
}
