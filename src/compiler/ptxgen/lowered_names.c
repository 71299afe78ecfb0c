#include "compiler/ptxgen/lowered_names.h"

#include "compiler/ptxgen/ptxgen.h"

static LLVMValueRef symbol_in(LLVMValueRef address)
{
    while (LLVMIsAConstantExpr(address))
        address = LLVMGetOperand(address, 0);
    return LLVMIsAGlobalValue(address);
}

bool lowered_names_answer(Unit *unit)
{
    for (unsigned i = 0;; i++) {
        LLVMValueRef question =
            LLVMGetNamedGlobal(unit->module, arena_printf(unit->arena, NAME_VARIABLE "%u", i));
        if (!question)
            return true;
        LLVMValueRef symbol = symbol_in(LLVMGetInitializer(question));
        if (!symbol)
            return diag_error(unit->diag, NOWHERE,
                              "name expression %u is not the address of a kernel or a variable",
                              i + 1);
        /* It must outlast the optimiser, even if it is static and unused. */
        if (LLVMGetLinkage(symbol) != LLVMExternalLinkage)
            LLVMSetLinkage(symbol, LLVMWeakAnyLinkage);
        Text line = {.arena = unit->arena};
        text_printf(&line, NAME_COMMENT "%s\n", value_name(symbol));
        LLVMAppendModuleInlineAsm(unit->module, line.bytes, line.length);
        /* Clang's list of used variables may still name it. */
        LLVMSetInitializer(question, LLVMConstNull(LLVMGlobalGetValueType(question)));
    }
}
