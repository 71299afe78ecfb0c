/* heddle-ir, which only `heddle cc` runs:
 *
 *     heddle-ir host IN.bc OUT.bc [--id ID]
 *     heddle-ir device IN.bc OUT.ptx --target sm_NN [--check | --debug] [--variables]
 *                      [--relocatable] [--no-host] [--max-registers N] [--llvm OPTION]... */
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/process.h"
#include "compiler/ptxgen/ptxgen.h"

#define NEWEST_PTX_OPTION "--newest-ptx"

typedef struct {
    const char *id;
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

static bool parse_options(Unit *unit, char **words, Options *options)
{
    for (; *words; words++) {
        const char *word = *words;
        if (strcmp(word, "--check") == 0)
            options->device.build = BUILD_CHECK;
        else if (strcmp(word, "--debug") == 0)
            options->device.build = BUILD_DEBUG;
        else if (strcmp(word, "--variables") == 0)
            options->device.has_variables = true;
        else if (strcmp(word, "--no-host") == 0)
            options->device.has_no_host = true;
        else if (strcmp(word, "--relocatable") == 0)
            options->device.relocatable = true;
        else if (strcmp(word, NEWEST_PTX_OPTION) == 0)
            options->device.least_ptx_version = NEWEST_PTX_VERSION;
        else if (strcmp(word, "--id") == 0 && words[1])
            options->id = *++words;
        else if (strcmp(word, "--target") == 0 && words[1] && starts_with(words[1], "sm_"))
            options->device.target = *++words;
        else if (strcmp(word, "--max-registers") == 0 && words[1])
            options->device.max_registers = strtoul(*++words, NULL, 10);
        else if (strcmp(word, "--llvm") == 0 && words[1])
            VEC_PUSH(unit->arena, &options->llvm, *++words);
        else
            return diag_error(unit->diag, NOWHERE, "heddle-ir does not understand '%s'", word);
    }
    return true;
}

static bool read_module(Unit *unit, const char *path)
{
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        return diag_error(unit->diag, NOWHERE, "cannot read '%s': %s", path, message);
    return !LLVMParseBitcodeInContext2(unit->context, buffer, &unit->module);
}

static bool run_host(Unit *unit, const Options *options, const char *output)
{
    if (!coordinates_check_host(unit))
        return false;
    conversions_saturate_constants(unit);
    host_prepare(unit, options->id);
    return LLVMWriteBitcodeToFile(unit->module, output) == 0 ||
           diag_error(unit->diag, NOWHERE, "cannot write '%s'", output);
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
    if (!options->device.least_ptx_version) {
        command_to_retry = ARENA_ARRAY(unit->arena, char *, argc + 2);
        memcpy((void *)command_to_retry, (void *)argv, argc * sizeof *argv);
        command_to_retry[argc] = NEWEST_PTX_OPTION;
    }
    return device_write_ptx(unit, &options->device, argv[3]);
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("heddle-ir is a stage of 'heddle cc', which runs it.\n", stderr);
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
    bool done = parse_options(&unit, argv + 4, &options) && read_module(&unit, argv[2]) &&
                (strcmp(argv[1], "host") == 0 ? run_host(&unit, &options, argv[3])
                                              : run_device(&unit, &options, argc, argv));
    diag_flush(&diag);
    /* Taking a large module apart would only delay the build. */
    _exit(done ? 0 : 1);
}
