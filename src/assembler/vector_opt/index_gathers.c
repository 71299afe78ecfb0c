#include "assembler/vector_opt/passes.h"

/* A private address has only 32 bits anyway. */
static bool may_have_index(const VirInst *inst)
{
    return vir_is_access(inst) && vir_is_irregular(inst->form) && !inst->base &&
           !vir_is_private(inst) && shape_is_varying(inst->args[0]->shape);
}

static void split_address(VirKernel *kernel, VirInst *access)
{
    VirBuilder b = vir_before(kernel, access);
    VirInst *index = access->args[0], *base = vir_const(kernel, IR_I64, 0);
    while (index->op == IR_ADD) {
        unsigned side = vir_is_uniform(kernel, index->args[1]);
        if (!vir_is_uniform(kernel, index->args[side]))
            break;
        base = vir_binary(&b, IR_ADD, index->args[side], base);
        index = index->args[!side];
    }
    bool is_scaled = index->op == IR_SHL && index->args[1]->op == IR_CONST;
    if (is_scaled && index->args[1]->imm <= VIR_LARGEST_SHIFT) {
        access->shift = (uint32_t)index->args[1]->imm;
        index = index->args[0];
    }
    access->base = base;
    access->args[0] = vir_rematerialise(&b, index);
}

bool vopt_index_gathers(VirKernel *kernel)
{
    VirInsts accesses = vir_find_all(kernel, may_have_index);
    VEC_FOR_EACH (access, &accesses)
        split_address(kernel, *access);
    return accesses.count != 0;
}
