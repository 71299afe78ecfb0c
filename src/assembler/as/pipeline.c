#include "assembler/as/pipeline.h"

#include <string.h>

#include "assembler/from_ptx/translate.h"
#include "assembler/instrument/check.h"
#include "assembler/instrument/profile.h"
#include "assembler/opt/passes.h"
#include "base/demangle.h"
#include "ptx/bounds.h"
#include "ptx/parser.h"

static bool check_size(Diag *diag, const IrFunc *fn, const char *space, uint32_t bytes,
                       uint32_t limit)
{
    if (bytes <= limit)
        return true;
    return diag_error(diag, ir_location(fn->module, fn->site),
                      "the kernel '%s' needs %u bytes of %s memory, and the most is %u",
                      demangle(fn->module->arena, fn->name), bytes, space, limit);
}

static bool wants_code(const AsOptions *options, const IrFunc *kernel)
{
    return options->kernel ? strcmp(options->kernel, kernel->name) == 0 : !options->no_kernels;
}

static VectKernel *prepare_kernel(Diag *diag, const AsOptions *options, const IrFunc *source)
{
    uint32_t local_bytes = 0;
    IrFunc *fn = opt_inline_calls(source, &local_bytes);
    VectKernel *kernel =
        vect_begin(fn->module->arena, fn, local_bytes, codegen_vect_options(&options->codegen));
    if (!check_size(diag, fn, "shared", kernel->shared_bytes, PTX_MAX_SHARED_BYTES) ||
        !check_size(diag, fn, "local", kernel->local_bytes, PTX_MAX_LOCAL_BYTES))
        return NULL;
    if (!wants_code(options, source))
        return kernel;
    opt_build_ssa(fn);
    opt_simplify(fn);
    if (options->codegen.hooks == CUBIN_HOOKS_CHECK)
        instrument_for_check(fn);
    if (options->codegen.hooks == CUBIN_HOOKS_PROFILE)
        instrument_for_profile(fn);
    if (!ir_verify(diag, fn))
        return NULL;
    vect_plan(kernel);
    return kernel;
}

static IrModule *read_module(Diag *diag, const char *name, const Text *ptx, CubinHooks hooks)
{
    PtxModule *parsed = ptx_parse(ptx->arena, diag, name, text_string(ptx), ptx->length);
    return parsed ? translate_module(ptx->arena, diag, parsed, hooks) : NULL;
}

bool as_assemble(Diag *diag, const AsOptions *options, const char *name, const Text *ptx, Text *out)
{
    IrModule *module = read_module(diag, name, ptx, options->codegen.hooks);
    if (!module)
        return false;
    module->keeps_calls = options->codegen.debug || options->codegen.hooks == CUBIN_HOOKS_CHECK;
    VEC(VectKernel *) kernels = {0};
    bool any_code = false;
    VEC_FOR_EACH (source, &module->funcs) {
        if (!(*source)->is_kernel || !(*source)->blocks.count)
            continue;
        VectKernel *kernel = prepare_kernel(diag, options, *source);
        if (!kernel)
            return false;
        VEC_PUSH(module->arena, &kernels, kernel);
        any_code |= wants_code(options, *source);
        if (options->print_ir && wants_code(options, *source))
            vect_print(out, kernel);
    }
    if (options->kernel && !any_code)
        return diag_error(diag, NOWHERE, "%s has no kernel named '%s'", name, options->kernel);
    return options->print_ir ||
           codegen_module(diag, module, kernels.items, kernels.count, &options->codegen, out);
}
