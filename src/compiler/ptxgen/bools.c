/* A bool in memory may hold any byte, as after cudaMemset(flags, 0xff, n). To nvcc it is a signed
 * char: a test asks whether it is zero, and a copy or a conversion keeps its value. Clang reads the
 * lowest bit, and promises LLVM that the others are clear. */
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

/* Clang's name for such a value. */
#define LOADED "loadedv"

bool is_byte_as_bool(LLVMValueRef value)
{
    return LLVMIsATruncInst(value) && starts_with(value_name(value), LOADED);
}

LLVMValueRef byte_as_bool(Unit *unit, LLVMValueRef byte)
{
    return LLVMBuildTrunc(unit->builder, byte, LLVMInt1TypeInContext(unit->context), LOADED);
}

static void read_as_byte(Unit *unit, LLVMValueRef bit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef byte = LLVMGetOperand(bit, 0);
    if (LLVMIsALoadInst(byte))
        LLVMSetMetadata(byte, LLVMGetMDKindIDInContext(unit->context, "range", strlen("range")),
                        NULL);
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
        if (is_byte_as_bool(*each))
            VEC_PUSH(unit->arena, &bits, *each);
    }
    VEC_FOR_EACH (bit, &bits)
        read_as_byte(unit, *bit);
}
