/* The device's side: from Clang's unoptimised IR to PTX. */
#include <errno.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Error.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#include "base/demangle.h"
#include "base/file.h"
#include "compiler/ptxgen/device.h"
#include "ptx/module.h"

/* None of these passes merges two lines, or deletes or moves an access to a named local. */
#define TIDY "function(sroa<preserve-cfg>,instsimplify,simplifycfg<no-speculate-blocks>)"
/* LLVM's always-inline pass copies callees before it tidies them, which takes five times as long in
 * libraries that nest __forceinline__ templates deeply. This goes from the callees up. */
#define INLINE_FORCED "globaldce,cgscc(inline<only-mandatory>," TIDY ")"
/* Decides llvm.is.constant, as -O3 does. */
#define SETTLE "function(lower-constant-intrinsics)"
#define CHECK_PASSES INLINE_FORCED ",cgscc(inline," TIDY "),globaldce," SETTLE

static LLVMTargetMachineRef create_machine(const Unit *unit, const DeviceOptions *options,
                                           unsigned ptx_version)
{
    LLVMCodeGenOptLevel level =
        options->build == BUILD_OPTIMISED ? LLVMCodeGenLevelAggressive : LLVMCodeGenLevelNone;
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), LLVMGetTarget(unit->module),
                                   ptx_target_to_select_for(unit, options->target),
                                   arena_printf(unit->arena, "+ptx%u", ptx_version), level,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

bool run_passes(Unit *unit, const DeviceOptions *options, const char *passes)
{
    LLVMTargetMachineRef machine =
        create_machine(unit, options, ptx_version_needed(unit, options->target));
    LLVMPassBuilderOptionsRef tuning = LLVMCreatePassBuilderOptions();
    /* A thread is one lane already. */
    LLVMPassBuilderOptionsSetLoopVectorization(tuning, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(tuning, false);
    LLVMErrorRef error = LLVMRunPasses(unit->module, passes, machine, tuning);
    LLVMDisposePassBuilderOptions(tuning);
    LLVMDisposeTargetMachine(machine);
    if (!error)
        return true;
    char *message = LLVMGetErrorMessage(error);
    diag_error(unit->diag, NOWHERE, "LLVM could not optimise the device code: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

/* Without -rdc nothing outside can call a device function, so one that is inlined may go. */
static void internalise_functions(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        if (!LLVMIsDeclaration(function) && !is_kernel(function)) {
            LLVMSetComdat(function, NULL);
            LLVMSetLinkage(function, LLVMInternalLinkage);
        }
    }
}

static void define_as_trap(Unit *unit, LLVMValueRef function)
{
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMPositionBuilderAtEnd(unit->builder,
                             LLVMAppendBasicBlockInContext(unit->context, function, ""));
    intrinsic_call(unit, "llvm.trap", NULL, NULL, 0);
    LLVMBuildUnreachable(unit->builder);
}

/* The C++ ABI's handlers, which vtables name and no device library defines. */
static void define_abi_traps(Unit *unit)
{
    static const char *const names[] = {"__cxa_pure_virtual", "__cxa_deleted_virtual"};
    for (size_t i = 0; i < ARRAY_LEN(names); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(unit->module, names[i]);
        if (function && LLVMIsDeclaration(function))
            define_as_trap(unit, function);
    }
}

static bool is_provided_by_driver(const char *name)
{
    return ptx_is_system_call(name) || starts_with(name, "llvm.") ||
           starts_with(name, "__heddle_") || starts_with(name, "__nvvm_reflect");
}

static SrcLoc first_use(Unit *unit, LLVMValueRef symbol)
{
    return value_location(unit->arena, LLVMGetUser(LLVMGetFirstUse(symbol)));
}

static bool check_functions_defined(Unit *unit, DeviceBuild build)
{
    bool all = true;
    FOR_EACH_FUNCTION (function, unit->module) {
        if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) ||
            is_provided_by_driver(value_name(function)))
            continue;
        if (build == BUILD_CHECK) {
            /* A call in dead code outlasts the checker's passes. The plain build reports the rest.
             */
            define_as_trap(unit, function);
            continue;
        }
        SrcLoc at = first_use(unit, function);
        const char *name = value_name(function);
        all = diag_error(unit->diag, at, "device function '%s' is not defined in this file",
                         demangle(unit->arena, name));
        diag_help(unit->diag, at,
                  starts_with(name, "cuda")
                      ? "a kernel may call the runtime API only with -rdc=true; most programs "
                        "make such calls on the host"
                      : "define it here or in a header, or compile every file with -rdc=true (or "
                        "-dc) so that device code is linked");
    }
    return all;
}

/* Without -rdc, nvcc takes an extern device variable for a definition. */
static void define_extern_variables(Unit *unit)
{
    FOR_EACH_GLOBAL (global, unit->module) {
        bool is_dynamic_shared =
            LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == ADDRESS_SPACE_SHARED;
        /* threadIdx and its kin are lowered later. */
        bool is_built_in = starts_with(value_name(global), "__heddle_");
        if (!LLVMIsDeclaration(global) || !LLVMGetFirstUse(global) || is_dynamic_shared ||
            is_built_in)
            continue;
        diag_warning(unit->diag, first_use(unit, global),
                     "without -rdc=true, this file has its own copy of the extern variable '%s'",
                     demangle(unit->arena, value_name(global)));
        LLVMSetInitializer(global, LLVMConstNull(LLVMGlobalGetValueType(global)));
        LLVMSetExternallyInitialized(global, true);
    }
}

void set_llvm_option(const char *option)
{
    LLVMParseCommandLineOptions(2, (const char *[]){"heddle-ir", option}, "");
}

/* Keeps the passes that follow from exploiting undefined behaviour. */
static void add_guards(Unit *unit)
{
    conversions_fold_nan(unit);
    shifts_guard(unit);
    divisions_guard(unit);
}

bool remove_guards(Unit *unit, const DeviceOptions *options)
{
    /* A debugger's user would rather keep the calls. */
    bool must_inline = coordinates_share_kernel_frames(unit, options->build != BUILD_DEBUG);
    if (must_inline && !run_passes(unit, options, INLINE_FORCED ",globaldce"))
        return false;
    shifts_unguard(unit);
    locals_drop_fills(unit);
    opaque_zeros_reveal(unit);
    return !coordinates_lower_addresses(unit) || run_passes(unit, options, TIDY);
}

static bool run_main_passes(Unit *unit, const DeviceOptions *options, const char *passes)
{
    add_guards(unit);
    return run_passes(unit, options, passes) && remove_guards(unit, options);
}

/* With fewer, LLVM's own order of passes costs little. */
static bool has_many_forced_inlines(const Unit *unit)
{
    enum { MANY = 1000 };
    unsigned kind = LLVMGetEnumAttributeKindForName("alwaysinline", strlen("alwaysinline"));
    unsigned count = 0;
    FOR_EACH_FUNCTION (function, unit->module)
        count += LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind) != NULL;
    return count >= MANY;
}

/* Exit tests stay as written, since LLVM's own form loses the promise that a counter does not
 * overflow. Loops that stay loops are left for each device to unroll, so the guards stay too. */
static bool optimise_fully(Unit *unit, const DeviceOptions *options)
{
    ragged_loops_keep_rolled(unit);
    locals_fill_aggregates(unit);
    cleanups_bypass(unit);
    convergence_relax(unit);
    if (!run_passes(unit, options, "function(sroa)"))
        return false;
    assumptions_withdraw_in_ssa(unit);
    conversions_fold_nan(unit);
    counters_add_last(unit);
    set_llvm_option("-disable-lftr");
    set_llvm_option("-unroll-runtime=false");
    set_llvm_option("-unroll-allow-partial=false");
    set_llvm_option("-unroll-max-count=4");
    set_llvm_option("-unroll-remainder");
    set_llvm_option("-unroll-runtime-epilog=false");
    add_guards(unit);
    if (!run_passes(unit, options,
                    has_many_forced_inlines(unit) ? INLINE_FORCED ",default<O3>" : "default<O3>"))
        return false;
    phis_dissolve_equivalent(unit);
    pairs_carry_packed(unit);
    return true;
}

static bool optimise_for_build(Unit *unit, const DeviceOptions *options)
{
    switch (options->build) {
    case BUILD_OPTIMISED: return optimise_fully(unit, options);
    case BUILD_DEBUG:
        debug_describe_variables(unit);
        locals_name(unit, LOCALS_ALL);
        return run_main_passes(unit, options, INLINE_FORCED ",globaldce," SETTLE);
    case BUILD_CHECK: break;
    }
    /* Arrays first, before SROA drops their stray accesses; then what it leaves in memory. */
    locals_name(unit, LOCALS_ARRAYS);
    if (!run_main_passes(unit, options, CHECK_PASSES))
        return false;
    checked_prepare_accesses(unit);
    locals_name(unit, LOCALS_ALL);
    return run_passes(unit, options, "function(infer-address-spaces)");
}

bool device_optimise(Unit *unit, const DeviceOptions *options)
{
    if (options->has_variables && !debug_keep_only_lines(unit))
        return false;
    statics_reunite(unit);
    annotations_apply(unit, options->max_registers);
    if (options->has_no_host && !options->relocatable)
        statics_name_plainly(unit);
    if (!lowered_names_answer(unit))
        return false;
    locals_define_uninitialised(unit); /* before any pass adds locals of its own */
    coordinates_lower_reads(unit);
    long_double_lower(unit);
    managed_mark_device(unit);
    handles_lower_references(unit);
    if (options->relocatable)
        handles_name_kernels(unit);
    define_abi_traps(unit);
    if (!options->relocatable)
        internalise_functions(unit);
    arguments_keep_identity(unit);
    conversions_narrow_through_int(unit);
    bools_pass_as_bytes(unit);
    bools_read_as_bytes(unit);
    assumptions_withdraw(unit);
    objects_align_for_copies(unit);
    if (!optimise_for_build(unit, options))
        return false;
    if (!options->relocatable)
        define_extern_variables(unit);
    return true;
}

bool device_tune(Unit *unit, const DeviceOptions *options, DeviceKind kind)
{
    if (options->build == BUILD_OPTIMISED && !tuning_apply(unit, options, kind))
        return false;
    divisions_unguard(unit);
    if (!run_passes(unit, options, "function(dce),strip-dead-prototypes"))
        return false;
    conversions_saturate_constants(unit);
    indices_keep_wrapping(unit);
    arguments_expose_addresses(unit);
    return options->relocatable || check_functions_defined(unit, options->build);
}

static Text with_target(Arena *arena, LLVMMemoryBufferRef ptx, const char *target)
{
    static const char directive[] = "\n.target ";
    const char *all = arena_strndup(arena, LLVMGetBufferStart(ptx), LLVMGetBufferSize(ptx));
    const char *name = strstr(all, directive) + strlen(directive);
    Text text = {.arena = arena};
    text_printf(&text, "%.*s%s", (int)(name - all), all, target);
    text_puts(&text, name + strcspn(name, ",\n"));
    return text;
}

bool device_write_ptx(Unit *unit, const DeviceOptions *options, const char *path)
{
    unsigned version =
        options->wants_newest_ptx ? NEWEST_PTX_VERSION : ptx_version_needed(unit, options->target);
    LLVMTargetMachineRef machine = create_machine(unit, options, version);
    char *message = NULL;
    LLVMMemoryBufferRef ptx = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, unit->module, LLVMAssemblyFile, &message,
                                            &ptx)) {
        diag_error(unit->diag, NOWHERE, "LLVM could not make PTX: %s", message);
        LLVMDisposeMessage(message);
    } else {
        Text text = with_target(unit->arena, ptx, options->target);
        LLVMDisposeMemoryBuffer(ptx);
        if (!file_write(path, text.bytes, text.length))
            diag_error(unit->diag, NOWHERE, "cannot write '%s': %s", path, strerror(errno));
    }
    LLVMDisposeTargetMachine(machine);
    return unit->diag->errors == 0;
}
