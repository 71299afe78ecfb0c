#include "assembler/vector_opt/forms.h"
#include "assembler/vector_opt/passes.h"

static VirForm irregular_form(const VirKernel *kernel, const VirInst *access)
{
    bool is_load = access->op == IR_LOAD, is_record = access->access.count > 1;
    bool is_full = vir_is_full(access->mask);
    /* A thread's own arrays are often filled by many stores, whose code must stay short. */
    if (!is_load && !is_record && is_full && access->access.space == IR_SPACE_LOCAL)
        return VIR_FORM_BY_LANE;
    bool has_instruction = access->access.element >= IR_I32 &&
                           vir_has_masked_moves(kernel, access) &&
                           (is_load || kernel->plan->options.cpu == CUBIN_CPU_X86_64_V4);
    /* A gather costs about what a lane's plain load does, and a scatter more than its store. */
    if (is_load ? is_record : is_full)
        return VIR_FORM_RECORDS;
    return has_instruction || is_full ? VIR_FORM_GATHER : VIR_FORM_BY_LANE;
}

static VirForm atomic_form(const VirKernel *kernel, const VirInst *atomic, Shape address)
{
    /* C gives lanes with one address a single locked instruction. */
    bool is_contended = !vir_is_private(atomic) && shape_is_flat(address);
    bool is_inline = vect_is_specialised(kernel->plan) && vect_is_simple_atomic(atomic->access);
    return is_inline && !is_contended ? VIR_FORM_BY_LANE : VIR_FORM_CALL;
}

VirForm choose_form(const VirKernel *kernel, const VirInst *access, Shape address)
{
    if (access->op == IR_ATOMIC)
        return atomic_form(kernel, access, address);
    bool is_ordered = vir_is_ordered(access);
    if (shape_is_uniform(kernel->geometry, address) && (!is_ordered || access->access.count == 1))
        return VIR_FORM_SCALAR;
    if (!vect_is_specialised(kernel->plan) || is_ordered)
        return VIR_FORM_CALL;
    if (shape_is_flat(address) && access->op == IR_LOAD)
        return VIR_FORM_SCALAR;
    int64_t bytes = ir_access_bytes(access->access);
    if (address.stride == bytes || address.stride == -bytes)
        return VIR_FORM_VECTOR;
    if (address.stride > 0 && address.stride <= vir_widest_stride(access) &&
        address.stride % bytes == 0)
        return VIR_FORM_STRIDED;
    return irregular_form(kernel, access);
}

bool vopt_select_forms(VirKernel *kernel)
{
    VIR_FOR_EACH (inst, &kernel->body)
        if (vir_is_access(inst) && inst->form == VIR_FORM_CALL)
            inst->form = choose_form(kernel, inst, vir_address_shape(inst));
    kernel->plan->stage = STAGE_FORMS;
    return true;
}
