/* Sets LLVM up for a CPU, has the module built, and runs LLVM over it. */
#include <llvm-c/Analysis.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#include "assembler/codegen/access.h"
#include "assembler/codegen/descriptor.h"
#include "assembler/codegen/lines.h"
#include "assembler/codegen/pinned_loads.h"
#include "assembler/codegen/wide_masks.h"

typedef struct Target {
    const char *triple, *cpu, *features;
    uint32_t vector_lanes, vector_registers;
} Target;

#define X86 "x86_64-unknown-linux-gnu"
static const Target targets[] = {
    [CUBIN_CPU_X86_64] = {X86, "x86-64", "", 4, 16},
    [CUBIN_CPU_X86_64_V2] = {X86, "x86-64-v2", "", 4, 16},
    [CUBIN_CPU_X86_64_V3] = {X86, "x86-64-v3", "+fast-gather", 8, 16},
    [CUBIN_CPU_X86_64_V4] = {X86, "x86-64-v4", "", 16, 32},
    [CUBIN_CPU_ARM64] = {"aarch64-unknown-linux-gnu", "generic", "+neon", 4, 32},
};

/* The code arrives optimised and vectorised, so most of LLVM's usual pipeline would find nothing.
 */
static const char generic_passes[] = "function(sroa,early-cse,simplifycfg,adce),globaldce";
static const char specialised_passes[] =
    "function(sroa,adce,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,"
    "simplifycfg,"
    "loop-mssa(licm,loop-rotate,licm),instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion,"
    "loop-unroll-full),"
    "gvn,sccp,instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation,simplifycfg,"
    "loop-mssa(licm),loop(indvars,loop-deletion,loop-unroll-full),early-cse<memssa>,instcombine<no-"
    "verify-fixpoint>,"
    "dse,adce,simplifycfg),globaldce";

VectOptions codegen_vect_options(const CodegenOptions *options)
{
    const Target *target = &targets[options->cpu];
    return (VectOptions){
        options->block,
        target->vector_lanes,
        target->vector_registers,
        options->debug || options->unordered || options->hooks == CUBIN_HOOKS_CHECK,
        options->hooks == CUBIN_HOOKS_CHECK && options->block.x && !options->unordered,
        options->cpu,
        options->explanation};
}

/* The scheduler compares each access in a block with this many earlier ones. With LLVM's own 1,000,
 * that is a quarter of the time for a long kernel, and the code is no better. */
static void bound_scheduler(void)
{
    LLVMParseCommandLineOptions(2, (const char *[]){"heddle-as", "-dag-maps-huge-region=96"}, "");
}

static LLVMTargetMachineRef new_machine(Diag *diag, const CodegenOptions *options)
{
    const Target *target = &targets[options->cpu];
    if (options->cpu == CUBIN_CPU_ARM64) {
        LLVMInitializeAArch64TargetInfo();
        LLVMInitializeAArch64Target();
        LLVMInitializeAArch64TargetMC();
        LLVMInitializeAArch64AsmPrinter();
    } else {
        LLVMInitializeX86TargetInfo();
        LLVMInitializeX86Target();
        LLVMInitializeX86TargetMC();
        LLVMInitializeX86AsmPrinter();
    }
    bound_scheduler();
    LLVMTargetRef found = NULL;
    char *message = NULL;
    if (LLVMGetTargetFromTriple(target->triple, &found, &message)) {
        diag_error(diag, NOWHERE, "LLVM cannot generate code for %s: %s", target->cpu, message);
        LLVMDisposeMessage(message);
        return NULL;
    }
    LLVMCodeGenOptLevel level = options->block.x ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelLess;
    if (options->debug)
        level = LLVMCodeGenLevelNone;
    return LLVMCreateTargetMachine(found, target->triple, target->cpu, target->features, level,
                                   LLVMRelocPIC, LLVMCodeModelDefault);
}

static LLVMMetadataRef alias_class(const Emitter *e, const char *name, LLVMMetadataRef parent)
{
    LLVMMetadataRef items[] = {LLVMMDStringInContext2(e->llvm, name, strlen(name)), parent,
                               LLVMValueAsMetadata(const_i64(e, 0))};
    return LLVMMDNodeInContext2(e->llvm, items, parent ? 3 : 1);
}

static void make_alias_tags(Emitter *e)
{
    static const char *const names[MEMORY_KINDS] = {"generic", "global", "shared", "local", "ours"};
    LLVMMetadataRef root = alias_class(e, "memory", NULL),
                    generic = alias_class(e, names[MEMORY_GENERIC], root);
    for (unsigned kind = 0; kind < MEMORY_KINDS; kind++) {
        LLVMMetadataRef class =
            kind == MEMORY_GENERIC
                ? generic
                : alias_class(e, names[kind], kind == MEMORY_OURS ? root : generic);
        LLVMMetadataRef items[] = {class, class, LLVMValueAsMetadata(const_i64(e, 0))};
        e->alias_tags[kind] =
            LLVMMetadataAsValue(e->llvm, LLVMMDNodeInContext2(e->llvm, items, ARRAY_LEN(items)));
    }
}

static void begin_module(Emitter *e, LLVMTargetMachineRef machine)
{
    e->llvm = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(e->llvm, e->options->output == CODEGEN_OBJECT);
    e->module = LLVMModuleCreateWithNameInContext("cubin", e->llvm);
    e->builder = LLVMCreateBuilderInContext(e->llvm);
    e->i1 = int_type(e, 1);
    e->i8 = int_type(e, 8);
    e->i32 = int_type(e, 32);
    e->i64 = int_type(e, 64);
    e->pointer = LLVMPointerTypeInContext(e->llvm, 0);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(e->module, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(e->module, targets[e->options->cpu].triple);
    make_alias_tags(e);
}

static void build_module(Emitter *e, const IrModule *module, VectKernel *const *kernels,
                         uint32_t kernel_count)
{
    KernelCode *code = ARENA_ARRAY(e->arena, KernelCode, kernel_count);
    define_report_misaligned(e);
    define_rare_access(e);
    if (e->options->debug || e->options->block.x)
        lines_begin(e, module);
    for (uint32_t i = 0; i < kernel_count; i++) {
        if (!kernels[i]->vir)
            continue;
        code[i] = emit_kernel(e, kernels[i]->vir);
    }
    lines_end(e);
    emit_descriptor(e, module, kernels, code, kernel_count);
}

static bool run_passes(Diag *diag, const Emitter *e, LLVMTargetMachineRef machine,
                       const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(e->module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error)
        return true;
    char *message = LLVMGetErrorMessage(error);
    diag_error(diag, NOWHERE, "internal: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

static bool verify(Diag *diag, const Emitter *e)
{
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(e->module, LLVMReturnStatusAction, &message);
    if (is_broken)
        diag_error(diag, NOWHERE, "internal: LLVM refuses the generated code:\n%s", message);
    LLVMDisposeMessage(message);
    return !is_broken;
}

static bool optimise(Diag *diag, const Emitter *e, LLVMTargetMachineRef machine)
{
    bool is_specialised = e->options->block.x != 0;
    if (!verify(diag, e) ||
        !run_passes(diag, e, machine, is_specialised ? specialised_passes : generic_passes))
        return false;
    unpin_masked_loads(e);
    if (!is_specialised || e->options->cpu == CUBIN_CPU_X86_64_V4 || !e->native_lanes)
        return true;
    widen_masks(e, vir_native_lanes(&(VectKernel){.options = codegen_vect_options(e->options)}));
    return verify(diag, e) && run_passes(diag, e, machine, "function(dce)");
}

static bool write_output(Diag *diag, const Emitter *e, LLVMTargetMachineRef machine, Text *out)
{
    char *message = NULL;
    if (e->options->output == CODEGEN_LLVM) {
        message = LLVMPrintModuleToString(e->module);
        text_puts(out, message);
        LLVMDisposeMessage(message);
        return true;
    }
    LLVMMemoryBufferRef buffer = NULL;
    LLVMCodeGenFileType type =
        e->options->output == CODEGEN_OBJECT ? LLVMObjectFile : LLVMAssemblyFile;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, e->module, type, &message, &buffer)) {
        diag_error(diag, NOWHERE, "internal: %s", message);
        LLVMDisposeMessage(message);
        return false;
    }
    text_append(out, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return true;
}

bool codegen_module(Diag *diag, const IrModule *module, VectKernel *const *kernels,
                    uint32_t kernel_count, const CodegenOptions *options, Text *out)
{
    LLVMTargetMachineRef machine = new_machine(diag, options);
    if (!machine)
        return false;
    Emitter e = {.arena = module->arena, .options = options};
    begin_module(&e, machine);
    build_module(&e, module, kernels, kernel_count);
    bool succeeded = optimise(diag, &e, machine) && write_output(diag, &e, machine, out);
    LLVMDisposeBuilder(e.builder);
    LLVMContextDispose(e.llvm);
    LLVMDisposeTargetMachine(machine);
    return succeeded;
}
