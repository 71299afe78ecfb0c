/* The table of passes, and what each needs of a kernel. */
#pragma once

#include "assembler/vectorize/plan.h"

/* What can be seen to be true of a kernel, whichever passes have run. */
typedef enum Form {
    FORM_ANY = 0,
    FORM_NO_CALLS = 1,
    FORM_SSA = 2,
    FORM_NORMAL = 4, /* see ir_cfg_is_normal */
    FORM_REDUCIBLE = 8,
    FORM_SPECIALISED = 16,
    FORM_LOCKSTEP = 32,
    FORM_LOOPS = FORM_NORMAL | FORM_REDUCIBLE,
} Form;

typedef enum PassId {
#define PASS(id, ...) PASS_##id,
#include "assembler/pipeline/passes.def"
    PASS_COUNT
} PassId;

typedef struct Pass {
    const char *name, *summary;
    bool (*on_module)(IrModule *module); /* it has one of these four */
    bool (*on_func)(IrFunc *fn);
    bool (*on_kernel)(VectKernel *kernel);
    bool (*on_vector)(VirKernel *kernel);
    VectStage first_stage, last_stage;
    unsigned forms;
} Pass;

extern const Pass passes[PASS_COUNT];

/* NULL if there is none of that name. */
const Pass *pass_named(const char *name);
/* What the pass needs and the kernel lacks, as the end of a sentence; or NULL. */
const char *pass_unmet_need(const Pass *pass, const VectKernel *kernel);
