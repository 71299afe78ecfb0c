/* heddle-ir, which only `heddle cc` runs. */
#include <errno.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/options.h"
#include "base/os/process.h"
#include "compiler/ptxgen/ptxgen.h"

#define NEWEST_PTX_OPTION "newest-ptx"

typedef struct {
    const char *id, *cpu_output, *shapes_output;
    bool static_template_stubs, strips_debug;
    DeviceOptions device;
    VEC(const char *) llvm;
} Options;

/* Set while a newer PTX version might still cure an error. LLVM's fatal handler takes no context.
 */
static char **command_to_retry;

/* Our table of versions may lack an instruction that the back end knows. */
static void retry_with_newest_ptx(void)
{
    if (command_to_retry)
        execv(process_executable(), command_to_retry);
}

static void on_fatal_error(const char *reason)
{
    retry_with_newest_ptx();
    fprintf(stderr, "heddle: error: LLVM cannot compile this code: %s\n", reason);
    _exit(1);
}

static void on_diagnostic(LLVMDiagnosticInfoRef info, void *diag)
{
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    retry_with_newest_ptx();
    char *message = LLVMGetDiagInfoDescription(info);
    diag_error(diag, NOWHERE, "%s", message);
    LLVMDisposeMessage(message);
}

static bool set_build(const OptionUse *use)
{
    ((Options *)use->target)->device.build = (DeviceBuild)use->option->field;
    return true;
}

static bool add_llvm_option(const OptionUse *use)
{
    VEC_PUSH(use->diag->text.arena, &((Options *)use->target)->llvm, use->value);
    return true;
}

#define FIELD(kind, name) option_set_##kind, offsetof(Options, name)

/* clang-format off */
static const Option option_rows[] = {
    {"id", NULL, "ID", FIELD(string, id), "host: the name of a relocatable module"},
    {"static-template-stubs", NULL, NULL, FIELD(flag, static_template_stubs), "host: each file keeps its own kernel templates"},
    {"shapes", NULL, "FILE", FIELD(string, shapes_output), "host: list the launches' constant block shapes"},
    {"strip-debug", NULL, NULL, FIELD(flag, strips_debug), "host: drop all debug information"},
    {"target", NULL, "sm_NN", FIELD(string, device.target), "the architecture"},
    {"cpu-ptx", NULL, "FILE", FIELD(string, cpu_output), "also write PTX for the CPU"},
    {"check", NULL, NULL, set_build, BUILD_CHECK, "PTX for the checker"},
    {"debug", NULL, NULL, set_build, BUILD_DEBUG, "PTX for a debugger"},
    {"variables", NULL, NULL, FIELD(flag, device.has_variables), "the module has full debug information"},
    {"relocatable", NULL, NULL, FIELD(flag, device.relocatable), "other modules will be linked with it"},
    {"no-host", NULL, NULL, FIELD(flag, device.has_no_host), "variables will be looked up by name"},
    {"max-registers", NULL, "N", FIELD(number, device.max_registers), "for each thread"},
    {NEWEST_PTX_OPTION, NULL, NULL, FIELD(flag, device.wants_newest_ptx), "rather than the lowest version that will do"},
    {"llvm", NULL, "OPTION", add_llvm_option, 0, "for LLVM"},
};
/* clang-format on */

static const OptionTable option_table = {option_rows, ARRAY_LEN(option_rows), false};

static bool parse_options(Diag *diag, const char *const *words, Options *options)
{
    while (*words && !diag->errors) {
        if (!option_take(&option_table, &words, options, diag))
            diag_error(diag, NOWHERE, "heddle-ir does not understand '%s'", *words);
    }
    return !diag->errors &&
           (starts_with(options->device.target, "sm_") ||
            diag_error(diag, NOWHERE, "--target takes sm_NN, not '%s'", options->device.target));
}

static bool read_module(Unit *unit, const char *path)
{
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        return diag_error(unit->diag, NOWHERE, "cannot read '%s': %s", path, message);
    return !LLVMParseBitcodeInContext2(unit->context, buffer, &unit->module);
}

static bool write_text(Unit *unit, const char *path, Text text)
{
    return file_write(path, text_string(&text), text.length) ||
           diag_error(unit->diag, NOWHERE, "cannot write '%s': %s", path, strerror(errno));
}

static bool run_host(Unit *unit, const Options *options, const char *output)
{
    coordinates_check_host(unit);
    conversions_saturate_constants(unit);
    if (options->static_template_stubs)
        stubs_make_templates_static(unit);
    host_prepare(unit, options->id);
    if (options->strips_debug)
        LLVMStripModuleDebugInfo(unit->module);
    if (LLVMWriteBitcodeToFile(unit->module, output) != 0)
        return diag_error(unit->diag, NOWHERE, "cannot write '%s'", output);
    return !options->shapes_output ||
           write_text(unit, options->shapes_output, launches_list_shapes(unit));
}

static bool make_ptx(Unit *unit, const Options *options, DeviceKind kind, const char *path)
{
    return device_tune(unit, &options->device, kind) &&
           device_write_ptx(unit, &options->device, path);
}

static bool copy_file(Unit *unit, const char *from, const char *to)
{
    Text text = {.arena = unit->arena};
    if (!file_read(from, &text))
        return diag_error(unit->diag, NOWHERE, "cannot read '%s': %s", from, strerror(errno));
    return write_text(unit, to, text);
}

static bool run_device(Unit *unit, const Options *options, int argc, char **argv)
{
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMParseCommandLineOptions((int)options->llvm.count, options->llvm.items, "");
    if (!device_optimise(unit, &options->device))
        return false;
    if (!options->device.wants_newest_ptx) {
        command_to_retry = ARENA_ARRAY(unit->arena, char *, argc + 2);
        memcpy((void *)command_to_retry, (void *)argv, argc * sizeof *argv);
        command_to_retry[argc] = "--" NEWEST_PTX_OPTION;
    }
    Unit for_cpu = *unit;
    bool has_two = options->cpu_output && device_tunes_for_cpu(unit, &options->device);
    if (has_two)
        for_cpu.module = LLVMCloneModule(unit->module);
    if (!make_ptx(unit, options, DEVICE_GPU, argv[3]))
        return false;
    if (has_two)
        return make_ptx(&for_cpu, options, DEVICE_CPU, options->cpu_output);
    return !options->cpu_output || copy_file(unit, argv[3], options->cpu_output);
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("heddle-ir is a stage of 'heddle cc', which runs it.\n"
              "Usage: heddle-ir host IN.bc OUT.bc [OPTION]...\n"
              "       heddle-ir device IN.bc OUT.ptx [OPTION]...\n",
              stderr);
        option_print_table(stderr, &option_table);
        return 1;
    }
    Arena arena = {0};
    Diag diag = {.text.arena = &arena};
    LLVMContextRef context = LLVMContextCreate();
    Unit unit = {&arena, &diag, context, NULL, LLVMCreateBuilderInContext(context)};
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, &diag);
    LLVMInstallFatalErrorHandler(on_fatal_error);

    Options options = {.device.target = "sm_75"};
    VEC_PUSH(&arena, &options.llvm, argv[0]);
    /* There is no library to convert between __int128 and floating point. */
    VEC_PUSH(&arena, &options.llvm, "-expand-fp-convert-bits=64");
    bool done = parse_options(&diag, (const char *const *)argv + 4, &options) &&
                read_module(&unit, argv[2]) &&
                (strcmp(argv[1], "host") == 0 ? run_host(&unit, &options, argv[3])
                                              : run_device(&unit, &options, argc, argv));
    diag_flush(&diag);
    /* Taking a large module apart would only delay the build. */
    _exit(done ? 0 : 1);
}
