/* Qualifiers that Clang lacks or forgets, which our headers pass on as annotations. */
#include <string.h>

#include "base/map.h"
#include "compiler/ptxgen/ptxgen.h"

#define REGISTER_LIMIT "nvvm.maxnreg"

static void limit_registers(Unit *unit, LLVMValueRef kernel, unsigned long long count)
{
    const char *value = arena_printf(unit->arena, "%llu", count);
    LLVMAddAttributeAtIndex(kernel, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(unit->context, REGISTER_LIMIT,
                                                      strlen(REGISTER_LIMIT), value,
                                                      strlen(value)));
}

static void limit_other_kernels(Unit *unit, unsigned count)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        bool has_own_limit = function_has_attribute(function, REGISTER_LIMIT) ||
                             function_has_attribute(function, "nvvm.maxntid");
        if (is_kernel(function) && !LLVMIsDeclaration(function) && !has_own_limit)
            limit_registers(unit, function, count);
    }
}

/* Clang puts every const variable in constant memory, of which there are only 64 KiB. nvcc puts
 * there only those declared __constant__. */
static void free_constant_memory(Unit *unit, const Map *declared_constant)
{
    Values misplaced = {0};
    FOR_EACH_GLOBAL (global, unit->module) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == ADDRESS_SPACE_CONSTANT &&
            !LLVMIsDeclaration(global) && !map_get_string(declared_constant, value_name(global)))
            VEC_PUSH(unit->arena, &misplaced, global);
    }
    VEC_FOR_EACH (global, &misplaced)
        global_move(unit, *global, ADDRESS_SPACE_GLOBAL);
}

static LLVMValueRef without_casts(LLVMValueRef address)
{
    while (LLVMIsAConstantExpr(address))
        address = LLVMGetOperand(address, 0);
    return address;
}

static void apply(Unit *unit, LLVMValueRef annotation, Map *declared_constant)
{
    enum { SUBJECT, TEXT, FILE_NAME, LINE, ARGUMENTS };
    LLVMValueRef subject = without_casts(LLVMGetOperand(annotation, SUBJECT));
    LLVMValueRef text = LLVMGetInitializer(without_casts(LLVMGetOperand(annotation, TEXT)));
    const char *name = LLVMIsAConstantDataArray(text) ? LLVMGetAsString(text, &(size_t){0}) : "";
    if (strcmp(name, "heddle.constant") == 0)
        map_put_string(declared_constant, value_name(subject), subject);
    if (strcmp(name, "heddle.maxnreg") != 0 || !LLVMIsAFunction(subject))
        return;
    LLVMValueRef arguments = without_casts(LLVMGetOperand(annotation, ARGUMENTS));
    LLVMValueRef count = LLVMIsAGlobalVariable(arguments)
                             ? LLVMGetAggregateElement(LLVMGetInitializer(arguments), 0)
                             : NULL;
    if (count && LLVMIsAConstantInt(count) && !LLVMIsNull(count))
        limit_registers(unit, subject, LLVMConstIntGetZExtValue(count));
}

void annotations_apply(Unit *unit, unsigned max_registers)
{
    Map declared_constant = {.arena = unit->arena};
    LLVMValueRef annotations = LLVMGetNamedGlobal(unit->module, "llvm.global.annotations");
    if (annotations) {
        LLVMValueRef list = LLVMGetInitializer(annotations);
        for (int i = 0; i < LLVMGetNumOperands(list); i++)
            apply(unit, LLVMGetOperand(list, i), &declared_constant);
        LLVMDeleteGlobal(annotations);
    }
    free_constant_memory(unit, &declared_constant);
    if (max_registers)
        limit_other_kernels(unit, max_registers);
}
