#include "assembler/as/assemble.h"

#include <string.h>

#include "assembler/ir/fields.h"
#include "assembler/pipeline/refusal.h"
#include "assembler/vector_ir/vir.h"
#include "assembler/vectorize/text.h"
#include "format/cubin/cpu.h"
#include "ptx/selection.h"

static bool has_lowered_kernel(const Program *program)
{
    VEC_FOR_EACH (kernel, &program->kernels)
        if (kernel->plan->stage >= STAGE_LOWERED)
            return true;
    return false;
}

static IrOptions fill_in(IrOptions options, IrOptions defaults)
{
    return (IrOptions){options.cpu ? options.cpu : defaults.cpu,
                       options.hooks ? options.hooks : defaults.hooks,
                       options.block.x ? options.block : defaults.block,
                       options.debug || defaults.debug, options.unordered || defaults.unordered};
}

static const char *spell(Arena *arena, IrOptions options)
{
    Text text = {.arena = arena};
    ir_print_fields(&text, ir_module_fields, &(IrModule){.options = options});
    return text_string(&text);
}

/* The command line may add to the options in an IR text until a kernel has been lowered for them.
 * It may never contradict them. */
static bool settle_options(Diag *diag, Program *program, IrOptions given)
{
    IrModule *module = program->module;
    IrOptions own = fill_in(module->options, (IrOptions){.cpu = given.cpu});
    if (!has_lowered_kernel(program))
        own = fill_in(own, given);
    const char *wanted = spell(module->arena, fill_in(given, own));
    if (strcmp(wanted, spell(module->arena, own)) != 0)
        return diag_error(diag, ir_location(module, 0),
                          "this text is for 'module%s', not 'module%s'",
                          spell(module->arena, module->options), wanted);
    module->options = own;
    return true;
}

static bool choose_kernels(Diag *diag, const AsOptions *options, const char *name, Program *program)
{
    bool any = false;
    VEC_FOR_EACH (kernel, &program->kernels) {
        kernel->wants_code &= options->kernel
                                  ? ptx_list_has(options->kernel, kernel->plan->fn->name)
                                  : !options->no_kernels;
        any |= kernel->wants_code;
    }
    return any || !options->kernel ||
           diag_error(diag, NOWHERE, "%s has no kernel named '%s'", name, options->kernel);
}

static CodegenOptions codegen_options(Diag *diag, const AsOptions *options, IrOptions target)
{
    static const CodegenOutput outputs[] = {
        [AS_OBJECT] = CODEGEN_OBJECT, [AS_LLVM] = CODEGEN_LLVM, [AS_ASSEMBLY] = CODEGEN_ASSEMBLY};
    return (CodegenOptions){.cpu = target.cpu ? target.cpu : cubin_host_cpu(),
                            .hooks = target.hooks,
                            .block = target.block,
                            .output = outputs[options->output],
                            .debug = target.debug,
                            .unordered = target.unordered,
                            .explanation = options->explains ? diag : NULL};
}

static bool moves_matrix(const VirInst *inst)
{
    return inst->op == IR_MATRIX_LOAD || inst->op == IR_MATRIX_STORE;
}

static bool prepare_for_codegen(Diag *diag, const ProgramKernel *each)
{
    VectKernel *kernel = each->plan;
    VectStage needed = each->wants_code ? STAGE_VECTOR : STAGE_PLACED;
    if (kernel->stage < needed && kernel->fn->blocks.count) {
        diag_error(diag, NOWHERE, "these passes leave '%s' at the stage '%s', and code needs '%s'",
                   kernel->fn->name, vect_stage_name(kernel->stage), vect_stage_name(needed));
        diag_help(diag, NOWHERE, "give '--emit ir' to see what they have done");
        return false;
    }
    if (!each->wants_code)
        kernel->vir = NULL;
    return !kernel->vir || !vir_find_all(kernel->vir, moves_matrix).count ||
           diag_error(diag, NOWHERE,
                      "'%s' moves matrices, so its code needs the pass 'inline-tiles'",
                      kernel->fn->name);
}

static bool generate_code(Diag *diag, const Program *program, const CodegenOptions *options,
                          Text *out)
{
    VEC(VectKernel *) kernels = {0};
    VEC_FOR_EACH (kernel, &program->kernels) {
        if (!prepare_for_codegen(diag, kernel))
            return false;
        VEC_PUSH(program->module->arena, &kernels, kernel->plan);
    }
    return codegen_module(diag, program->module, kernels.items, kernels.count, options, out);
}

bool as_assemble(Diag *diag, const AsOptions *options, const char *name, const Text *input,
                 Text *out)
{
    Program *program = program_read_kernels(diag, name, input, options->target, options->kernel);
    if (!program || !settle_options(diag, program, options->target) ||
        !choose_kernels(diag, options, name, program))
        return false;
    bool has_refused = program_refuse_kernels(diag, program, options->is_refused != NULL);
    if (has_refused && options->is_refused) {
        *options->is_refused = true;
        return false;
    }
    CodegenOptions codegen = codegen_options(diag, options, program->module->options);
    if (!program_configure(diag, program, codegen_vect_options(&codegen)) ||
        !pipeline_run(diag, program, &options->pipeline))
        return false;
    if (options->output != AS_IR)
        return generate_code(diag, program, &codegen, out);
    /* A group's width suits one CPU. */
    if (has_lowered_kernel(program))
        program->module->options.cpu = codegen.cpu;
    program_print(out, program);
    return true;
}
