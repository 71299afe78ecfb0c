/* The names of device variables that are declared static. */
#include <stdlib.h>
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

/* With -rdc, Clang renames a static variable once it has seen the host use it, and leaves earlier
 * kernels with a declaration of the old name. */
void statics_reunite(Unit *unit)
{
    FOR_EACH_GLOBAL (renamed, unit->module) {
        const char *name = value_name(renamed), *suffix = strstr(name, "__static__");
        if (!suffix)
            continue;
        const char *old_name = arena_strndup(unit->arena, name, (size_t)(suffix - name));
        LLVMValueRef old = LLVMGetNamedGlobal(unit->module, old_name);
        if (old) {
            LLVMReplaceAllUsesWith(old, renamed);
            LLVMDeleteGlobal(old);
        }
    }
}

static bool is_in_device_memory(LLVMValueRef global)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    return space != 0 && space != ADDRESS_SPACE_SHARED;
}

/* Clang's name for one outside any namespace is _ZL, a length, and so many characters. */
void statics_name_plainly(Unit *unit)
{
    FOR_EACH_GLOBAL (global, unit->module) {
        if (!starts_with(value_name(global), "_ZL") || !is_in_device_memory(global))
            continue;
        char *plain;
        size_t length = strtoul(value_name(global) + strlen("_ZL"), &plain, 10);
        if (!length || length != strlen(plain) || LLVMGetNamedGlobal(unit->module, plain) ||
            LLVMGetNamedFunction(unit->module, plain))
            continue;
        value_rename(global, arena_strndup(unit->arena, plain, length));
        /* The program may read or write it, which the optimiser cannot see. */
        LLVMSetLinkage(global, LLVMExternalLinkage);
        LLVMSetExternallyInitialized(global, true);
    }
}
