#include "assembler/ir/cfg.h"
#include "assembler/vectorize/steps.h"
#include "base/demangle.h"

VectKernel *vect_new_kernel(IrFunc *fn)
{
    VectKernel *kernel = ARENA_NEW(fn->module->arena, VectKernel);
    *kernel = (VectKernel){.arena = fn->module->arena, .fn = fn};
    return kernel;
}

void vect_configure(VectKernel *kernel, VectOptions options)
{
    kernel->options = options;
    if (kernel->is_cold)
        kernel->options.block = (CubinDim){0};
    if (kernel->stage >= STAGE_LOWERED)
        vect_complete_geometry(kernel);
    if (kernel->stage == STAGE_REGIONS)
        vect_list_regions(kernel);
}

static const char *why_independent(const VectKernel *kernel)
{
    if (kernel->options.is_observed)
        return "a tool watches it";
    if (kernel->polls)
        return "a loop may be waiting for other threads";
    if (kernel->fn->is_irreducible)
        return "it has recursion, calls too large to inline, or jumps into a loop";
    return "threads may reach a barrier or a warp operation by different paths";
}

void vect_explain(Diag *diag, const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    SrcLoc at = ir_location(fn->module, fn->site);
    const char *name = demangle(kernel->arena, fn->name);
    if (kernel->is_fallback)
        return;
    if (kernel->is_independent)
        diag_note(diag, at, "kernel %s: each warp is scheduled by itself, because %s", name,
                  why_independent(kernel));
    else
        diag_note(diag, at, "kernel %s: lockstep, %u threads to a vector%s", name,
                  kernel->geometry.lanes,
                  kernel->fallback ? ", until a loop waits long for other threads" : "");
}
