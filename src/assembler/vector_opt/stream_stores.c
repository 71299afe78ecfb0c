/* A store that bypasses the caches saves reading each line before it is overwritten. Such stores
 * keep no order, so they serve only kernels whose threads never hear from each other. */
#include "assembler/vector_opt/passes.h"

enum { LEAST_STREAMED_BYTES = 64 << 20, LONGEST_STREAMING_KERNEL = 200 };

static bool may_communicate(const VirInst *inst)
{
    if (vir_is_access(inst))
        return inst->op == IR_ATOMIC || inst->access.order != IR_PLAIN;
    return inst->op < IR_OP_COUNT && (vir_effects(inst) & FX_WRITE);
}

static bool suits_kernel(const VirKernel *kernel)
{
    const VectKernel *plan = kernel->plan;
    bool has_instruction =
        plan->options.cpu == CUBIN_CPU_X86_64_V3 || plan->options.cpu == CUBIN_CPU_X86_64_V4;
    bool is_simple = vect_is_specialised(plan) && !plan->is_independent && !kernel->has_loops &&
                     kernel->size <= LONGEST_STREAMING_KERNEL;
    return has_instruction && is_simple && !vir_find_all(kernel, may_communicate).count;
}

/* If the kernel accesses this memory elsewhere too, its lines are already in cache, so a streaming
 * store gains nothing. */
static bool is_sole_store(const VirInst *inst)
{
    return inst->op == IR_STORE && (inst->flags & VIR_SOLE);
}

static bool fills_whole_lines(const VirKernel *kernel, const VirInst *store)
{
    Shape address = store->args[0]->shape;
    bool is_one_run = store->form == VIR_FORM_VECTOR && address.stride > 0 && !store->twist &&
                      address.segment == kernel->geometry->lanes;
    return is_one_run && store->access.element >= IR_I32 && vir_is_full(store->mask);
}

static VirInst *should_stream(const VirBuilder *b, const VirInst *store)
{
    VirKernel *kernel = b->kernel;
    uint32_t bytes = ir_access_bytes(store->access);
    uint32_t least_blocks = LEAST_STREAMED_BYTES / (vect_block_threads(kernel->plan) * bytes);
    VirInst *is_large =
        vir_binary(b, IR_ULE, vir_const(kernel, IR_I32, least_blocks), vir_special(b, IR_NCTAID_X));
    VirInst *bias = vir_emit(b, VIR_BIAS, IR_I64, vir_uniform(kernel), 0, NULL);
    VirInst *start = vir_binary_imm(b, IR_ADD, vir_firsts(b, store->args[0]), store->imm);
    uint64_t boundary = min_u32(kernel->native_lanes * bytes, VECT_LINE_BYTES);
    VirInst *excess = vir_binary_imm(b, IR_AND, vir_binary(b, IR_ADD, start, bias), boundary - 1);
    return vir_and(b, is_large, vir_binary_imm(b, IR_EQ, excess, 0));
}

bool vopt_stream_stores(VirKernel *kernel)
{
    if (!suits_kernel(kernel))
        return false;
    VirInsts stores = vir_find_all(kernel, is_sole_store);
    bool changed = false;
    VEC_FOR_EACH (store, &stores) {
        if (!fills_whole_lines(kernel, *store))
            continue;
        VirBuilder b = vir_before(kernel, *store);
        VirInst *copies[2];
        (*store)->flags &= ~(unsigned)VIR_SOLE;
        vir_guard_access(kernel, *store, should_stream(&b, *store), copies);
        copies[0]->flags |= VIR_STREAMS;
        copies[0]->ahead = NULL;
        changed = true;
    }
    return changed;
}
