/* Qualifiers that Clang lacks or forgets, which our headers pass on as annotations. */
#include <string.h>

#include "base/map.h"
#include "compiler/ptxgen/ptxgen.h"

#define REGISTER_LIMIT "nvvm.maxnreg"

static void set_attribute(Unit *unit, LLVMValueRef kernel, const char *name, const char *value)
{
    LLVMAddAttributeAtIndex(
        kernel, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(unit->context, name, strlen(name), value, strlen(value)));
}

static void limit_registers(Unit *unit, LLVMValueRef kernel, unsigned long long count)
{
    set_attribute(unit, kernel, REGISTER_LIMIT, arena_printf(unit->arena, "%llu", count));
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

/* An annotation's integer argument; `otherwise` if it has none there. */
static unsigned long long argument(LLVMValueRef arguments, unsigned index,
                                   unsigned long long otherwise)
{
    LLVMValueRef value = LLVMIsAGlobalVariable(arguments)
                             ? LLVMGetAggregateElement(LLVMGetInitializer(arguments), index)
                             : NULL;
    return value && LLVMIsAConstantInt(value) ? LLVMConstIntGetZExtValue(value) : otherwise;
}

/* With no extents, LLVM says only that each launch must name a cluster's shape. */
static void require_cluster(Unit *unit, LLVMValueRef kernel, LLVMValueRef extents)
{
    bool has_extents = argument(extents, 0, 0) != 0;
    set_attribute(unit, kernel, "nvvm.cluster_dim",
                  arena_printf(unit->arena, "%llu,%llu,%llu", argument(extents, 0, 0),
                               argument(extents, 1, has_extents),
                               argument(extents, 2, has_extents)));
}

static const char *three_extents(Unit *unit, LLVMValueRef arguments, unsigned first)
{
    return arena_printf(unit->arena, "%llu,%llu,%llu", argument(arguments, first, 1),
                        argument(arguments, first + 1, 1), argument(arguments, first + 2, 1));
}

static void require_block(Unit *unit, LLVMValueRef kernel, LLVMValueRef extents)
{
    set_attribute(unit, kernel, "nvvm.reqntid", three_extents(unit, extents, 0));
    set_attribute(unit, kernel, "nvvm.cluster_dim", three_extents(unit, extents, 3));
    set_attribute(unit, kernel, "nvvm.blocksareclusters", "");
}

static void apply(Unit *unit, LLVMValueRef annotation, Map *declared_constant)
{
    enum { SUBJECT, TEXT, FILE_NAME, LINE, ARGUMENTS };
    LLVMValueRef subject = without_casts(LLVMGetOperand(annotation, SUBJECT));
    LLVMValueRef text = LLVMGetInitializer(without_casts(LLVMGetOperand(annotation, TEXT)));
    const char *name = LLVMIsAConstantDataArray(text) ? LLVMGetAsString(text, &(size_t){0}) : "";
    if (strcmp(name, "heddle.constant") == 0)
        map_put_string(declared_constant, value_name(subject), subject);
    if (!LLVMIsAFunction(subject))
        return;
    LLVMValueRef arguments = without_casts(LLVMGetOperand(annotation, ARGUMENTS));
    if (strcmp(name, "heddle.maxnreg") == 0 && argument(arguments, 0, 0))
        limit_registers(unit, subject, argument(arguments, 0, 0));
    if (strcmp(name, "heddle.cluster_dims") == 0)
        require_cluster(unit, subject, arguments);
    if (strcmp(name, "heddle.block_size") == 0)
        require_block(unit, subject, arguments);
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
