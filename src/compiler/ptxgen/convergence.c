/* Clang marks every call as convergent, in case it reaches a barrier or a shuffle. LLVM then will
 * not merge two such calls, nor reshape a loop that has one. It finds out better only after
 * inlining, when two calls of exp(x) have become two copies of its branches. */
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

static bool is_math_function(LLVMValueRef function)
{
    LLVMAttributeRef memory =
        LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("memory"));
    bool touches_no_memory = memory && LLVMGetEnumAttributeValue(memory) == 0;
    return touches_no_memory && !LLVMIsDeclaration(function) &&
           !starts_with(value_name(function), "_Z");
}

void convergence_relax(Unit *unit)
{
    unsigned kind = attribute_kind("convergent");
    FOR_EACH_FUNCTION (function, unit->module) {
        if (!is_math_function(function) && strcmp(value_name(function), "__assertfail") != 0)
            continue;
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
        Values users = value_users(unit->arena, function);
        VEC_FOR_EACH (user, &users) {
            if (LLVMIsACallInst(*user) && LLVMGetCalledValue(*user) == function)
                LLVMRemoveCallSiteEnumAttribute(*user, LLVMAttributeFunctionIndex, kind);
        }
    }
}
