#include "driver/cpu/module/resources.h"

#include "base/demangle.h"
#include "driver/report.h"
#include "ptx/parser.h"

enum { NOMINAL_REGISTERS = 32 };

/* One parse serves all the module's kernels. */
static void estimate_all(Module *module, Arena *scratch)
{
    const FatbinImage *text = &module->gpu_ptx;
    const PtxModule *ptx =
        ptx_parse(scratch, &(Diag){.text.arena = scratch}, "", text->data, text->size);
    if (!ptx)
        return;
    PtxBlocks blocks = ptx_number_blocks(scratch, ptx);
    for (uint32_t i = 0; i < module->cubin->kernel_count; i++) {
        const GpuListing *listing =
            gpu_list_kernel(scratch, ptx, &blocks, module->cubin->kernels[i].name);
        if (listing)
            module->functions[i]->resources = gpu_estimate_resources(listing, card_model());
    }
}

/* Zeros if there is no PTX, or no memory. */
static GpuResources estimate(const Function *function)
{
    static _Thread_local Arena scratch; /* a jump leaves the values of local variables unknown */
    Module *module = function->module;
    jmp_buf exhausted;
    lock_acquire(&module->lock);
    scratch = (Arena){.exhausted = &exhausted};
    if (setjmp(exhausted) == 0 && !module->has_resources && module->gpu_ptx.data)
        estimate_all(module, &scratch);
    arena_free(&scratch);
    module->has_resources = true;
    lock_release(&module->lock);
    return function->resources;
}

GpuResources function_resources(const Function *function)
{
    GpuResources resources = card_is_emulated() ? estimate(function) : (GpuResources){0};
    if (resources.registers)
        return resources;
    return (GpuResources){NOMINAL_REGISTERS, .stack_bytes = function->kernel->local_bytes};
}

CUresult function_check_registers(Function *function, uint32_t threads)
{
    bool is_watched = card_is_emulated() || cpu_tool.hooks == CUBIN_HOOKS_CHECK;
    if (!is_watched || threads <= gpu_threads_for_registers(card_model(), GPU_THREAD_REGISTERS))
        return CUDA_SUCCESS;
    uint32_t registers = estimate(function).registers;
    uint32_t most = gpu_threads_for_registers(card_model(), registers);
    if (threads <= most)
        return CUDA_SUCCESS;
    if (!atomic_exchange(&function->has_warned_of_registers, true)) {
        Arena scratch = {0};
        driver_advise(
            "%s: the kernel %s needs about %u registers for each thread, so a GPU has room "
            "for blocks of %u threads, not %u. Launch smaller blocks, or give the kernel "
            "__launch_bounds__(%u)",
            card_is_emulated() ? "too many resources requested for launch"
                               : "warning: this launch would probably fail on a GPU",
            demangle(&scratch, function->kernel->name), registers, most, threads, threads);
        arena_free(&scratch);
    }
    return card_is_emulated() ? CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES : CUDA_SUCCESS;
}
