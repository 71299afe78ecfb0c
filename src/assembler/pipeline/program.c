#include "assembler/pipeline/program.h"

#include <string.h>

#include "assembler/from_ptx/translate.h"
#include "assembler/ir/cfg.h"
#include "assembler/vector_ir/text.h"
#include "ptx/parser.h"
#include "ptx/selection.h"

/* Makes the plan of a kernel when the first of its lines is read. */
static VectKernel *plan_of(Map *plans, IrFunc *fn)
{
    VectKernel *plan = map_get(plans, &fn->index, sizeof fn->index);
    if (!plan) {
        plan = vect_new_kernel(fn);
        map_put(plans, &fn->index, sizeof fn->index, plan);
    }
    return plan;
}

static bool read_plan_line(IrParser *parser, void *plans, IrFunc *fn)
{
    if (!fn->is_kernel)
        return false;
    VectKernel *plan = plan_of(plans, fn);
    return vect_read_line(parser, plan) || vir_read(parser, plan);
}

static IrModule *read_module(Diag *diag, const char *name, const Text *text, IrOptions options,
                             const char *kernels, Map *plans)
{
    Arena *arena = text->arena;
    if (ir_is_text(text_string(text), text->length))
        return ir_parse(arena, diag, name, text_string(text), text->length,
                        &(IrExtension){read_plan_line, plans});
    /* Inlining then adds sites, whose numbers depend on all the kernels before. So do the
     * numbers of the blocks that probes name. */
    bool needs_all = !kernels || options.hooks == CUBIN_HOOKS_PREDICT ||
                     ir_keeps_calls(&(IrModule){.options = options});
    PtxModule *ptx =
        needs_all ? ptx_parse(arena, diag, name, text_string(text), text->length)
                  : ptx_parse_kernels(arena, diag, name, text_string(text), text->length, kernels);
    return ptx ? translate_module(arena, diag, ptx, options) : NULL;
}

static void find_fallback(const Program *program, VectKernel *kernel)
{
    VEC_FOR_EACH (other, &program->kernels)
        if (other->plan->is_fallback && strcmp(other->plan->fn->name, kernel->fn->name) == 0)
            kernel->fallback = other->plan;
}

Program *program_read(Diag *diag, const char *name, const Text *text, IrOptions options)
{
    return program_read_kernels(diag, name, text, options, NULL);
}

Program *program_read_kernels(Diag *diag, const char *name, const Text *text, IrOptions options,
                              const char *kernels)
{
    Map plans = {.arena = text->arena};
    Program *program = ARENA_NEW(text->arena, Program);
    program->module = read_module(diag, name, text, options, kernels, &plans);
    if (!program->module)
        return NULL;
    VEC_FOR_EACH (each, &program->module->funcs) {
        IrFunc *fn = *each;
        ir_require_cfg(fn);
        if (fn->is_kernel)
            VEC_PUSH(text->arena, &program->kernels,
                     (ProgramKernel){plan_of(&plans, fn), vect_has_code(plan_of(&plans, fn))});
    }
    VEC_FOR_EACH (kernel, &program->kernels)
        if (kernel->plan->fallback_frame_bytes)
            find_fallback(program, kernel->plan);
    return program;
}

bool program_configure(Diag *diag, Program *program, VectOptions options)
{
    VEC_FOR_EACH (kernel, &program->kernels) {
        vect_configure(kernel->plan, options);
        bool has_plan = kernel->plan->stage != STAGE_SOURCE;
        if (has_plan && !program_verify_kernel(diag, kernel->plan, "the text's plan is wrong"))
            return false;
    }
    return true;
}

typedef struct VectorText {
    const VectKernel *kernel;
    const VirFault *fault;
} VectorText;

static void print_plan_and_vector_code(IrPrinter *printer, void *state)
{
    const VectorText *text = state;
    vect_print_plan(printer, text->kernel);
    vir_print(printer, text->kernel->vir, text->fault);
}

static void print_vector_kernel(IrPrinter *printer, const VectKernel *kernel, const VirFault *fault)
{
    IrAnnotations annotations = {&(VectorText){kernel, fault}, print_plan_and_vector_code,
                                 .omits_body = true};
    ir_print_func(printer, kernel->fn, &annotations);
}

void program_print_kernel(IrPrinter *printer, VectKernel *kernel, VectDetail detail)
{
    if (kernel->vir && detail != DETAIL_PLAN)
        print_vector_kernel(printer, kernel, NULL);
    else
        vect_print(printer, kernel, detail, NULL);
}

void program_print(Text *out, const Program *program)
{
    IrPrinter printer = ir_printer_new(out, program->module);
    const ProgramKernel *kernel = program->kernels.items;
    ir_print_head(&printer);
    VEC_FOR_EACH (fn, &program->module->funcs) {
        if (!(*fn)->is_kernel) {
            ir_print_func(&printer, *fn, &(IrAnnotations){0});
            continue;
        }
        bool needs_body = kernel->wants_code || kernel->plan->stage < STAGE_PLACED;
        program_print_kernel(&printer, kernel->plan, needs_body ? DETAIL_ANALYSES : DETAIL_PLAN);
        kernel++;
    }
    ir_print_sites(&printer);
    ir_printer_free(&printer);
}

bool program_verify_kernel(Diag *diag, VectKernel *kernel, const char *context)
{
    VirFault vector_fault = kernel->vir ? vir_verify(kernel->vir) : (VirFault){0};
    IrFault fault = kernel->vir ? (IrFault){.message = vector_fault.message} : vect_verify(kernel);
    if (!fault.message)
        return true;
    const IrFunc *fn = kernel->fn;
    diag_error(diag, ir_location(fn->module, fn->site), "%s: %s", context, fault.message);
    IrPrinter printer = ir_printer_new(&diag->text, fn->module);
    if (kernel->vir)
        print_vector_kernel(&printer, kernel, &vector_fault);
    else
        vect_print(&printer, kernel, DETAIL_CODE, &fault);
    ir_printer_free(&printer);
    return false;
}
