/* heddle-nvvm, which only libNVVM runs: NVVM IR to PTX, by way of the compiler's own ptxgen. */
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "compiler/nvvm/stages.h"

static void on_fatal_error(const char *reason)
{
    fprintf(stderr, "heddle: error: LLVM cannot compile this code: %s\n", reason);
    _exit(NVVM_ERROR_COMPILATION);
}

static void on_diagnostic(LLVMDiagnosticInfoRef info, void *diag)
{
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
        diag_error(diag, NOWHERE, "%s", LLVMGetDiagInfoDescription(info));
}

static void start_llvm(const Settings *settings)
{
    LLVMInstallFatalErrorHandler(on_fatal_error);
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    const char *options[] = {
        "heddle-nvvm",
        "-expand-fp-convert-bits=64", /* there is no library to convert to and from i128 */
        settings->precise_division ? "-nvptx-prec-divf32=2" : "-nvptx-prec-divf32=0",
        settings->precise_root ? "-nvptx-prec-sqrtf32=1" : "-nvptx-prec-sqrtf32=0",
    };
    LLVMParseCommandLineOptions(ARRAY_LEN(options), options, "");
}

static bool compile(Unit *unit, const Settings *settings)
{
    DeviceOptions options = {
        .target = arena_printf(unit->arena, "sm%s", strchr(settings->arch, '_')),
        .build =
            settings->is_for_checker || !settings->optimisation ? BUILD_CHECK : BUILD_OPTIMISED,
        .relocatable = true,
        .has_no_host = true,
        .has_variables = LLVMGetNamedMetadataNumOperands(unit->module, "llvm.dbg.cu") > 0,
        .max_registers = settings->max_registers,
        .wants_newest_ptx = true,
    };
    if (settings->fuses && settings->optimisation)
        dialect_allow_fusion(unit);
    if (settings->flushes_subnormals)
        dialect_flush_subnormals(unit);
    return modules_add_libdevice(unit) && device_optimise(unit, &options) &&
           device_tune(unit, &options, DEVICE_CPU) &&
           device_write_ptx(unit, &options, "/dev/stdout");
}

static nvvmResult answer(Unit *unit, const Text *request)
{
    Settings settings;
    if (!settings_read(&settings, unit->diag, request))
        return NVVM_ERROR_INVALID_OPTION;
    start_llvm(&settings);
    nvvmResult result = modules_link(unit, request);
    if (result)
        return result;
    if (!dialect_translate(unit))
        return NVVM_ERROR_INVALID_IR;
    return compile(unit, &settings) ? NVVM_SUCCESS : NVVM_ERROR_COMPILATION;
}

int main(void)
{
    static Arena arena;
    static Text request;
    request.bytes = descriptor_read(STDIN_FILENO, &request.length);
    if (!request.bytes || !request.length) {
        fputs("heddle-nvvm is a part of libNVVM, which runs it.\n", stderr);
        return NVVM_ERROR_INVALID_INPUT;
    }
    Diag diag = {.text.arena = &arena};
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, &diag);
    Unit unit = {&arena, &diag, context, NULL, LLVMCreateBuilderInContext(context)};
    nvvmResult result = answer(&unit, &request);
    diag_flush(&diag);
    /* Taking a large module apart would only delay the caller. */
    _exit(result);
}
