#include "assembler/pipeline/pipeline.h"

#include <string.h>

#include "assembler/ir/cfg.h"
#include "assembler/vectorize/text.h"
#include "base/demangle.h"
#include "base/digest.h"
#include "ptx/bounds.h"

typedef enum When {
    ALWAYS,
    IF_CHECKED,
    IF_PROFILED,
    IF_SHUFFLED, /* and it has no hooks */
    IF_BLOCK_KNOWN,
    IF_SPECIALISED, /* and reducible */
    IF_LOCKSTEP,    /* and specialised */
    IF_CHANGED,     /* by the latest step that has another condition */
    AS_NAMED,       /* by the command line, so it is an error if the pass cannot run */
} When;

typedef struct Step {
    PassId pass;
    When when;
} Step;

/* clang-format off */
static const Step pipeline[] = {
    /* This much is done for every kernel, since its descriptor needs it. */
    {PASS_INLINE,              ALWAYS},
    {PASS_PLACE_MEMORY,        ALWAYS},

    /* The program of one thread. */
    {PASS_SSA,                 ALWAYS},
    {PASS_SIMPLIFY,            ALWAYS},
    {PASS_HOOK_CHECK,          IF_CHECKED},
    {PASS_SIMPLIFY,            IF_CHANGED},
    {PASS_HOOK_PROFILE,        IF_PROFILED},
    {PASS_DELAY_SUMS,          IF_SHUFFLED},
    {PASS_FIND_IGNORED_AXES,   ALWAYS},
    {PASS_LOWER,               ALWAYS},
    {PASS_FLUSH_BY_MODE,       IF_BLOCK_KNOWN},
    {PASS_SIMPLIFY,            IF_CHANGED},
    {PASS_CANONICALISE_NANS,   ALWAYS},
    {PASS_SIMPLIFY,            ALWAYS},
    {PASS_NORMALISE_CFG,       ALWAYS},

    /* What follows from knowing the block's shape. */
    {PASS_SEPARATE_JOINS,      IF_SPECIALISED},
    {PASS_SIMPLIFY,            IF_CHANGED},
    {PASS_NORMALISE_CFG,       IF_CHANGED},
    {PASS_UNROLL,              IF_SPECIALISED},
    {PASS_ASSUME_ALIGNED,      IF_SPECIALISED},
    {PASS_FOLD_BY_SHAPE,       IF_SPECIALISED},
    {PASS_SIMPLIFY,            IF_CHANGED},
    {PASS_NORMALISE_CFG,       IF_CHANGED},
    {PASS_REJOIN_FAULTS,       IF_SPECIALISED},
    {PASS_SIMPLIFY,            IF_CHANGED},
    {PASS_NORMALISE_CFG,       IF_CHANGED},
    {PASS_REWRITE_INDUCTIONS,  IF_SPECIALISED},
    {PASS_SIMPLIFY,            IF_CHANGED},
    {PASS_NORMALISE_CFG,       IF_CHANGED},
    {PASS_PAIR_PRODUCTS,       IF_BLOCK_KNOWN},
    {PASS_PROVE_RACE_FREE,     IF_SPECIALISED},

    /* How threads run together. */
    {PASS_MARK_POLLING,        ALWAYS},
    {PASS_CHOOSE_SCHEDULE,     ALWAYS},
    {PASS_SPECULATE_LOCKSTEP,  IF_SPECIALISED},
    {PASS_INTERCHANGE_LOOPS,   IF_LOCKSTEP},
    {PASS_SWIZZLE_BLOCKS,      IF_LOCKSTEP},
    {PASS_COARSEN_BLOCKS,      IF_LOCKSTEP},
    {PASS_WIDEN_GROUPS,        IF_LOCKSTEP},
    {PASS_DIVERGE_ROW_WRITERS, IF_LOCKSTEP},
    {PASS_TILE_SUMS,           IF_SPECIALISED},
    {PASS_CUT_REGIONS,         ALWAYS},
    {PASS_NARROW_SPILLS,       IF_LOCKSTEP},
    {PASS_SERIALISE_LOOPS,     IF_BLOCK_KNOWN},

    /* The program of a group: its control flow. */
    {PASS_LINEARIZE,           ALWAYS},
    {PASS_VERSION_WARPS,       ALWAYS},
    {PASS_INTERCHANGE_GROUPS,  ALWAYS},
    {PASS_SPECULATE_BLOCKS,    ALWAYS},
    {PASS_VERSION_MASKS,       ALWAYS},
    {PASS_SETTLE_BRANCHES,     ALWAYS},

    /* Its accesses. */
    {PASS_GUARD_HOOKS,         ALWAYS},
    {PASS_INLINE_FETCHES,      ALWAYS},
    {PASS_PREFETCH,            ALWAYS},
    {PASS_SHARE_ROWS,          ALWAYS},
    {PASS_SELECT_FORMS,        ALWAYS},
    {PASS_LOCK_LINES,          ALWAYS},
    {PASS_CHECK_ALIGNMENT,     ALWAYS},
    {PASS_SPECULATE_ADDRESSES, ALWAYS},
    {PASS_EXPLAIN,             ALWAYS},
    {PASS_MERGE_GATHERS,       ALWAYS},
    {PASS_MEMOISE,             ALWAYS},
    {PASS_GUARD_VECTORS,       ALWAYS},
    {PASS_STREAM_STORES,       ALWAYS},
    {PASS_INDEX_GATHERS,       ALWAYS},
    {PASS_FIND_RUNS,           ALWAYS},

    /* Its values. */
    {PASS_TABULATE,            ALWAYS},
    {PASS_SINK_READS,          ALWAYS},
    {PASS_INLINE_TILES,        ALWAYS},
    {PASS_REMOVE_DEAD_CODE,    ALWAYS},
};
/* clang-format on */

typedef struct Run {
    Diag *diag;
    Program *program;
    const PipelineOptions *options;
    bool *has_changed; /* for each kernel, and any fallback: see IF_CHANGED */
} Run;

static bool is_due(const Run *run, Step step, uint32_t index)
{
    const ProgramKernel *each = &run->program->kernels.items[index];
    const VectKernel *kernel = each->plan;
    CubinHooks hooks = run->program->module->options.hooks;
    bool is_for_descriptor = passes[step.pass].last_stage == STAGE_SOURCE;
    if (!vect_has_code(kernel) || !(each->wants_code || is_for_descriptor))
        return false;
    bool may_be_skipped = step.when != AS_NAMED || kernel->is_fallback;
    if (may_be_skipped && kernel->stage > passes[step.pass].last_stage)
        return false;
    switch (step.when) {
    case IF_CHECKED: return hooks == CUBIN_HOOKS_CHECK;
    case IF_PROFILED: return hooks >= CUBIN_HOOKS_PROFILE;
    case IF_SHUFFLED: return run->program->module->options.unordered && !hooks;
    case IF_BLOCK_KNOWN: return vect_is_specialised(kernel);
    case IF_SPECIALISED: return vect_is_specialised(kernel) && !kernel->fn->is_irreducible;
    case IF_LOCKSTEP: return vect_is_specialised(kernel) && !kernel->is_independent;
    case IF_CHANGED: return run->has_changed[index];
    default: return true;
    }
}

static bool check_needs(Diag *diag, const Pass *pass, const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    const char *need = pass_unmet_need(pass, kernel);
    return !need || diag_error(diag, ir_location(fn->module, fn->site),
                               "the pass '%s' cannot run on '%s', since it needs %s", pass->name,
                               demangle(kernel->arena, fn->name), need);
}

static bool check_size(Diag *diag, const IrFunc *fn, const char *space, uint32_t bytes,
                       uint32_t limit)
{
    if (bytes <= limit)
        return true;
    return diag_error(diag, ir_location(fn->module, fn->site),
                      "the kernel '%s' needs %u bytes of %s memory, and the most is %u",
                      demangle(fn->module->arena, fn->name), bytes, space, limit);
}

static Digest digest_of_text(VectKernel *kernel)
{
    Arena scratch = {0};
    Text text = {.arena = &scratch};
    IrPrinter printer = ir_printer_new(&text, kernel->fn->module);
    program_print_kernel(&printer, kernel, DETAIL_CODE);
    Digest digest = digest_of(text.bytes, text.length);
    ir_printer_free(&printer);
    arena_free(&scratch);
    return digest;
}

static bool check_unchanged(Diag *diag, const Pass *pass, VectKernel *kernel, Digest before)
{
    Digest after = digest_of_text(kernel);
    return memcmp(before.bytes, after.bytes, sizeof before.bytes) == 0 ||
           diag_error(diag, NOWHERE, "internal: the pass '%s' changed '%s', but did not say so",
                      pass->name, kernel->fn->name);
}

/* Leaves the kernel as the next pass expects it, whether or not it is verified. */
static bool finish_pass(const Run *run, const Pass *pass, VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    const char *context = arena_printf(kernel->arena, "internal: after the pass '%s'", pass->name);
    if (run->options->verifies_each && !program_verify_kernel(run->diag, kernel, context))
        return false;
    ir_require_cfg(fn);
    /* A pass that uses shapes without requiring them must not find old ones. */
    if (!(fn->valid_analyses & ANALYSIS_SHAPES))
        kernel->values = NULL;
    return check_size(run->diag, fn, "shared", kernel->shared_bytes, PTX_MAX_SHARED_BYTES) &&
           check_size(run->diag, fn, "local", kernel->local_bytes, PTX_MAX_LOCAL_BYTES);
}

static bool run_on_kernel(const Run *run, const Pass *pass, VectKernel *kernel, bool *changed)
{
    if (!check_needs(run->diag, pass, kernel))
        return false;
    bool verifies = run->options->verifies_each;
    Digest before = verifies ? digest_of_text(kernel) : (Digest){0};
    *changed = pass->on_func     ? pass->on_func(kernel->fn)
               : pass->on_kernel ? pass->on_kernel(kernel)
                                 : pass->on_vector(kernel->vir);
    if (verifies && !*changed && !check_unchanged(run->diag, pass, kernel, before))
        return false;
    return finish_pass(run, pass, kernel);
}

static bool run_step(const Run *run, Step step)
{
    const Pass *pass = &passes[step.pass];
    Program *program = run->program;
    bool has_run = pass->on_module != NULL;
    bool changed_module = pass->on_module && pass->on_module(program->module);
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        VectKernel *kernel = program->kernels.items[i].plan;
        bool changed = changed_module, had_fallback = kernel->fallback != NULL;
        if (is_due(run, step, i)) {
            has_run = true;
            if (!(pass->on_module ? finish_pass(run, pass, kernel)
                                  : run_on_kernel(run, pass, kernel, &changed)))
                return false;
        }
        if (kernel->fallback && !had_fallback)
            VEC_PUSH(kernel->arena, &program->kernels, (ProgramKernel){kernel->fallback, true});
        if (step.when != IF_CHANGED)
            run->has_changed[i] = changed;
    }
    if (has_run && run->options->prints_after[step.pass]) {
        text_printf(&run->diag->text, "; after %s\n", pass->name);
        program_print(&run->diag->text, program);
    }
    return true;
}

static bool run_steps(const Run *run)
{
    VEC_FOR_EACH (pass, &run->options->own_passes)
        if (!run_step(run, (Step){(PassId)(*pass - passes), AS_NAMED}))
            return false;
    for (size_t i = 0; !run->options->has_own_passes && i < ARRAY_LEN(pipeline); i++)
        if (!run_step(run, pipeline[i]))
            return false;
    return true;
}

bool pipeline_run(Diag *diag, Program *program, const PipelineOptions *options)
{
    Run run = {diag, program, options,
               ARENA_ARRAY(program->module->arena, bool, 2 * (size_t)program->kernels.count)};
    if (!run_steps(&run))
        return false;
    /* Every run verifies once, which costs little, so that a bug of ours makes no wrong code. */
    VEC_FOR_EACH (kernel, &program->kernels)
        if (kernel->wants_code && !program_verify_kernel(diag, kernel->plan, "internal"))
            return false;
    return true;
}
