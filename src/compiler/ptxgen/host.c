/* The host's side: where the fatbin goes, and when the module is registered. */
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"
#include "format/fatbin/fatbin.h"

/* The first priorities open to programs. A user's static constructor may launch a kernel, and Clang
 * would register the module only after it. */
enum { PRIORITY_REGISTER = 101, PRIORITY_MANAGED_CONSTANTS = 102 };

/* The device code is still being compiled. `heddle cc` puts it in this section of the finished
 * object, so that neither side waits for the other. */
static void place_fatbin(Unit *unit, bool relocatable)
{
    LLVMValueRef wrapper = LLVMGetNamedGlobal(unit->module, "__cuda_fatbin_wrapper");
    LLVMValueRef image = LLVMGetOperand(LLVMGetInitializer(wrapper), 2);
    LLVMSetSection(image, relocatable ? FATBIN_RELOCATABLE_SECTION : FATBIN_SECTION);
    LLVMSetAlignment(image, FATBIN_ALIGNMENT);
    LLVMSetSection(wrapper, "");
}

/* Clang's name for the hook that the device link defines depends on the file's name alone. */
static void name_link_hook(Unit *unit, const char *id)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        if (starts_with(value_name(function), "__cudaRegisterLinkedBinary"))
            value_rename(function, arena_printf(unit->arena, "__cudaRegisterLinkedBinary_%s", id));
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(unit->module); alias;
         alias = LLVMGetNextGlobalAlias(alias)) {
        if (starts_with(value_name(alias), "__fatbinwrap"))
            LLVMSetLinkage(alias, LLVMInternalLinkage);
    }
}

static LLVMValueRef constructor_entry(Unit *unit, unsigned priority, LLVMValueRef function)
{
    LLVMValueRef fields[] = {
        LLVMConstInt(LLVMInt32TypeInContext(unit->context), priority, false),
        function,
        LLVMConstNull(LLVMTypeOf(function)),
    };
    return LLVMConstStructInContext(unit->context, fields, ARRAY_LEN(fields), false);
}

static void order_constructors(Unit *unit, LLVMValueRef registration, LLVMValueRef managed)
{
    Values entries = {0};
    if (registration)
        VEC_PUSH(unit->arena, &entries, constructor_entry(unit, PRIORITY_REGISTER, registration));
    if (managed)
        VEC_PUSH(unit->arena, &entries,
                 constructor_entry(unit, PRIORITY_MANAGED_CONSTANTS, managed));
    if (!entries.count)
        return;

    LLVMValueRef list = LLVMGetNamedGlobal(unit->module, "llvm.global_ctors");
    if (list) {
        LLVMValueRef old = LLVMGetInitializer(list);
        for (int i = 0; i < LLVMGetNumOperands(old); i++) {
            if (LLVMGetOperand(LLVMGetOperand(old, i), 1) != registration)
                VEC_PUSH(unit->arena, &entries, LLVMGetOperand(old, i));
        }
        LLVMDeleteGlobal(list);
    }
    LLVMValueRef array =
        LLVMConstArray2(LLVMTypeOf(entries.items[0]), entries.items, entries.count);
    list = LLVMAddGlobal(unit->module, LLVMTypeOf(array), "llvm.global_ctors");
    LLVMSetInitializer(list, array);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
}

void host_prepare(Unit *unit, const char *id)
{
    LLVMValueRef registration = LLVMGetNamedFunction(unit->module, "__cuda_module_ctor");
    if (registration)
        place_fatbin(unit, id != NULL);
    if (id)
        name_link_hook(unit, id);
    order_constructors(unit, registration, managed_rewrite_host(unit));
}
