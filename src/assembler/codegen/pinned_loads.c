#include "assembler/codegen/pinned_loads.h"

Ref pin_masked_load(const Emitter *e, Ref loaded)
{
    return LLVMBuildFreeze(e->builder, loaded, "");
}

static bool is_pin(Ref inst)
{
    Ref source = LLVMIsAFreezeInst(inst) ? LLVMGetOperand(inst, 0) : NULL;
    const char name[] = "llvm.masked.load";
    return source && LLVMIsAIntrinsicInst(source) &&
           LLVMGetIntrinsicID(LLVMGetCalledValue(source)) ==
               LLVMLookupIntrinsicID(name, sizeof name - 1);
}

static void unpin_in_block(Label block)
{
    for (Ref inst = LLVMGetFirstInstruction(block), next; inst; inst = next) {
        next = LLVMGetNextInstruction(inst);
        if (is_pin(inst)) {
            LLVMReplaceAllUsesWith(inst, LLVMGetOperand(inst, 0));
            LLVMInstructionEraseFromParent(inst);
        }
    }
}

void unpin_masked_loads(const Emitter *e)
{
    for (Ref function = LLVMGetFirstFunction(e->module); function;
         function = LLVMGetNextFunction(function))
        for (Label block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block))
            unpin_in_block(block);
}
