/* An opaque zero is a call that LLVM may move, merge or delete, but whose value it cannot know. It
 * stands where a real zero, or no value at all, would let LLVM prove that the code never runs. */
#include "compiler/ptxgen/ptxgen.h"

static const char *name_prefix(OpaqueZero kind)
{
    return kind == ZERO_DIVISOR ? "heddle.zero_divisor." : "heddle.zero.";
}

LLVMValueRef opaque_zero_build(Unit *unit, OpaqueZero kind, LLVMTypeRef type)
{
    /* The value 0 of "memory" means that it reads and writes none. */
    static const char *const attributes[] = {"memory", "nounwind", "willreturn",
                                             "nosync", "nofree",   "speculatable"};
    const char *name =
        arena_printf(unit->arena, "%s%u", name_prefix(kind), LLVMGetIntTypeWidth(type));
    LLVMTypeRef signature = LLVMFunctionType(type, NULL, 0, false);
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function) {
        function = LLVMAddFunction(unit->module, name, signature);
        for (size_t i = 0; i < ARRAY_LEN(attributes); i++)
            function_add_flag(unit, function, attributes[i]);
    }
    return LLVMBuildCall2(unit->builder, signature, function, NULL, 0, "");
}

bool is_opaque_zero(LLVMValueRef value, OpaqueZero kind)
{
    return starts_with(callee_name(value), name_prefix(kind));
}

Values opaque_zero_calls(Unit *unit, OpaqueZero kind)
{
    Values calls = {0};
    FOR_EACH_FUNCTION (function, unit->module) {
        if (!starts_with(value_name(function), name_prefix(kind)))
            continue;
        Values users = value_users(unit->arena, function);
        VEC_FOR_EACH (call, &users)
            VEC_PUSH(unit->arena, &calls, *call);
    }
    return calls;
}

void opaque_zeros_reveal(Unit *unit)
{
    Values calls = opaque_zero_calls(unit, ZERO_VALUE);
    VEC_FOR_EACH (call, &calls)
        instruction_replace(*call, LLVMConstNull(LLVMTypeOf(*call)));
}
