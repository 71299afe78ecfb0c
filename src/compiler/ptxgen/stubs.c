/* The runtime knows a kernel by the address of its host stub. Without -rdc each file has its own
 * copy of a kernel template's instance, which sees that file's variables and was built for its
 * architectures. So, as in CUDA 13, the stub is static, lest the linker keep one for all. */
#include <llvm-c/Comdat.h>
#include <string.h>

#include "base/demangle.h"
#include "compiler/ptxgen/ptxgen.h"

#define STUB_PREFIX "__device_stub__"

/* The kernel's name, if the function is a template's stub: only such a symbol spells its result. */
static const char *template_kernel_name(Arena *arena, LLVMValueRef function)
{
    if (!strstr(value_name(function), STUB_PREFIX))
        return NULL;
    const char *name = demangle(arena, value_name(function));
    const char *prefix = strstr(name, STUB_PREFIX);
    if (!prefix || !starts_with(name, "void "))
        return NULL;
    name += strlen("void ");
    return arena_printf(arena, "%.*s%s", (int)(prefix - name), name, prefix + strlen(STUB_PREFIX));
}

static void warn_of_missing_definition(Unit *unit, LLVMValueRef stub, const char *name)
{
    SrcLoc at = value_location(unit->arena, LLVMGetUser(LLVMGetFirstUse(stub)));
    diag_warning(unit->diag, at, "kernel template '%s' is not defined in this file", name);
    diag_help(unit->diag, at,
              "define it in a header, or compile every file with -rdc=true or with "
              "-static-global-template-stub=false");
}

void stubs_make_templates_static(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        const char *name = template_kernel_name(unit->arena, function);
        if (!name)
            continue;
        if (!LLVMIsDeclaration(function)) {
            LLVMSetComdat(function, NULL);
            LLVMSetLinkage(function, LLVMInternalLinkage);
        } else if (LLVMGetFirstUse(function)) {
            warn_of_missing_definition(unit, function, name);
        }
    }
}
