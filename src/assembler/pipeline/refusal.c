#include "assembler/pipeline/refusal.h"

#include "assembler/opt/callgraph.h"
#include "base/demangle.h"

typedef VEC(IrLack) Lacks;

static bool lacks_anything(const IrModule *module)
{
    VEC_FOR_EACH (fn, &module->funcs)
        if ((*fn)->lacks.count)
            return true;
    return false;
}

/* Each thing once, from the kernel and all that it may call. */
static Lacks gather_lacks(Arena *arena, const IrFunc *kernel)
{
    CallGraph graph = callgraph_build(arena, kernel);
    Map seen = {.arena = arena};
    Lacks all = {0};
    VEC_FOR_EACH (fn, &kernel->module->funcs) {
        if (!graph.nodes[(*fn)->index].fn)
            continue;
        VEC_FOR_EACH (lack, &(*fn)->lacks) {
            if (!map_get_string(&seen, lack->what))
                VEC_PUSH(arena, &all, *lack);
            map_put_string(&seen, lack->what, lack);
        }
    }
    return all;
}

static void report(Diag *diag, const IrFunc *kernel, const Lacks *lacks, bool is_error)
{
    const IrModule *module = kernel->module;
    SrcLoc at = ir_location(module, kernel->site);
    const char *name = demangle(module->arena, kernel->name);
    if (is_error)
        diag_error(diag, at, "the kernel '%s' cannot run on the CPU", name);
    else
        diag_warning(diag, at, "the kernel '%s' will run only on a GPU", name);
    VEC_FOR_EACH (lack, lacks)
        diag_note(diag, ir_location(module, lack->site), "the CPU lacks %s", lack->what);
}

bool program_refuse_kernels(Diag *diag, Program *program, bool is_error)
{
    if (!lacks_anything(program->module))
        return false;
    bool has_reported = false;
    VEC_FOR_EACH (kernel, &program->kernels) {
        IrFunc *fn = kernel->plan->fn;
        Arena scratch = {0};
        Lacks lacks = gather_lacks(&scratch, fn);
        if (lacks.count && kernel->wants_code) {
            report(diag, fn, &lacks, is_error);
            has_reported = true;
        }
        if (lacks.count) {
            fn->blocks.count = fn->loops.count = 0;
            kernel->wants_code = false;
        }
        arena_free(&scratch);
    }
    return has_reported;
}
