#include "assembler/pipeline/passes.h"

#include <string.h>

#include "assembler/instrument/accumulators.h"
#include "assembler/instrument/check.h"
#include "assembler/instrument/profile.h"
#include "assembler/ir/cfg.h"
#include "assembler/opt/passes.h"
#include "assembler/vector_ir/linearize.h"
#include "assembler/vector_opt/passes.h"
#include "assembler/vectorize/passes.h"
#include "assembler/vectorize/text.h"

#define IF_TAKES(type, function) _Generic(function, bool (*)(type *): function, default: NULL)

const Pass passes[PASS_COUNT] = {
#define PASS(id, name, function, first, last, forms, summary) \
    {name,                                                    \
     summary,                                                 \
     IF_TAKES(IrModule, function),                            \
     IF_TAKES(IrFunc, function),                              \
     IF_TAKES(VectKernel, function),                          \
     IF_TAKES(VirKernel, function),                           \
     STAGE_##first,                                           \
     STAGE_##last,                                            \
     forms},
#include "assembler/pipeline/passes.def"
};

const Pass *pass_named(const char *name)
{
    for (const Pass *pass = passes; pass < passes + PASS_COUNT; pass++)
        if (strcmp(pass->name, name) == 0)
            return pass;
    return NULL;
}

static const char *missing_form(unsigned forms, const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    if ((forms & FORM_NO_CALLS) && kernel->stage < STAGE_PLACED && ir_has_calls(fn))
        return "no calls: run 'inline' first";
    if ((forms & FORM_SSA) && fn->vars.count)
        return "SSA form: run 'ssa' first";
    if ((forms & FORM_SPECIALISED) && !vect_is_specialised(kernel))
        return "the block's shape: give --block";
    if ((forms & FORM_REDUCIBLE) && fn->is_irreducible)
        return "a reducible CFG";
    if ((forms & FORM_NORMAL) && !ir_cfg_is_normal(fn))
        return "a normal CFG: run 'normalise-cfg' first";
    if ((forms & FORM_LOCKSTEP) && kernel->is_independent)
        return "the lockstep schedule";
    return NULL;
}

const char *pass_unmet_need(const Pass *pass, const VectKernel *kernel)
{
    bool is_early = kernel->stage < pass->first_stage;
    if (!is_early && kernel->stage <= pass->last_stage)
        return missing_form(pass->forms, kernel);
    return arena_printf(kernel->arena, "the stage '%s', not '%s'",
                        vect_stage_name(is_early ? pass->first_stage : pass->last_stage),
                        vect_stage_name(kernel->stage));
}
