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
    if (!vect_is_specialised(kernel->plan) || !vect_is_simple_atomic(atomic->access))
        return VIR_FORM_CALL;
    if (vir_is_private(atomic))
        return VIR_FORM_BY_LANE;
    /* A minimum or maximum seldom changes its word, and the combined form then takes no lock. */
    IrAtomic kind = (IrAtomic)atomic->access.atomic;
    bool seldom_writes = kind >= IR_ATOMIC_UMIN && kind <= IR_ATOMIC_SMAX;
    if (!seldom_writes && vir_can_pack(kernel, atomic, address))
        return VIR_FORM_PACKED;
    return kind == IR_ATOMIC_ADD && !shape_is_flat(address) ? VIR_FORM_BY_LANE : VIR_FORM_COMBINED;
}

/* Libraries pack a flag beside a value, and rely on one instruction moving both. */
static bool may_tear(const VirKernel *kernel, const VirInst *access, Shape address)
{
    uint32_t bytes = ir_access_bytes(access->access);
    bool loads_vectors = access->op == IR_LOAD && address.stride == bytes &&
                         bytes <= VIR_PACK_BYTES && vir_has_masked_moves(kernel, access);
    return vir_is_ordered(access) && access->access.count > 1 && !loads_vectors;
}

VirForm choose_form(const VirKernel *kernel, const VirInst *access, Shape address)
{
    if (access->op == IR_ATOMIC)
        return atomic_form(kernel, access, address);
    if (may_tear(kernel, access, address))
        return VIR_FORM_CALL;
    if (shape_is_uniform(kernel->geometry, address))
        return VIR_FORM_SCALAR;
    if (!vect_is_specialised(kernel->plan))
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
