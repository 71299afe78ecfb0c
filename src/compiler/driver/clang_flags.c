/* The flags that make Clang behave as nvcc does. */
#include <string.h>

#include "base/file.h"
#include "compiler/driver/stages.h"

/* Our headers need this much, so older targets differ only in __CUDA_ARCH__. */
enum { OLDEST_TARGET = 35 };
/* Clang wants a GPU named in the host pass too, where it changes nothing. */
enum { HOST_VIEW = 90 };

static bool is_on(Setting setting, bool by_default)
{
    return setting == SETTING_DEFAULT ? by_default : setting == SETTING_ON;
}

static const char *standard_of(const Options *options)
{
    if (!options->standard)
        return "gnu++17";
    return strcmp(options->standard, "c++03") == 0 ? "gnu++11" : options->standard;
}

static void add_own_headers(Build *build, Words *flags)
{
    const char *standard = standard_of(build->options);
    WORDS_ADD(build->arena, flags, "-isystem", build->tools.include);
    /* CCCL 3 needs C++17. Older code falls back on the system's Thrust. */
    if (build->tools.cccl && !ends_with(standard, "11") && !ends_with(standard, "14"))
        WORDS_ADD(build->arena, flags, "-isystem", build->tools.cccl);
}

/* Named by the user, it would come before our headers that adapt it. */
static bool is_own_cccl(const Build *build, const char *folder)
{
    return build->tools.cccl && file_is_same(folder, build->tools.cccl);
}

static void add_folders(Build *build, Words *flags, const char *flag, const Words *folders)
{
    VEC_FOR_EACH (folder, folders) {
        if (!sdk_is_include_folder(build->arena, *folder) && !is_own_cccl(build, *folder))
            WORDS_ADD(build->arena, flags, flag, *folder);
    }
}

static void add_user_preprocessing(Build *build, Words *flags)
{
    const Options *options = build->options;
    add_folders(build, flags, "-I", &options->include_folders);
    add_folders(build, flags, "-isystem", &options->system_folders);
    words_append(build->arena, flags, &options->preprocessor);
    words_append(build->arena, flags, &build->wrapper_flags);
}

static void add_compiler_macros(Build *build, Words *flags)
{
    const char *stream = build->options->default_stream;
    WORDS_ADD(build->arena, flags, "-D__HEDDLE__", "-D__NVCC__",
              "-D__CUDACC_VER_MAJOR__=" CUDA_MAJOR, "-D__CUDACC_VER_MINOR__=" CUDA_MINOR,
              "-D__CUDACC_VER_BUILD__=" CUDA_BUILD, "-D__CUDA_API_VER_MAJOR__=" CUDA_MAJOR,
              "-D__CUDA_API_VER_MINOR__=" CUDA_MINOR);
    if (stream && strcmp(stream, "per-thread") == 0)
        WORDS_ADD(build->arena, flags, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

static void add_cuda_macros(Build *build, Words *flags)
{
    const Options *options = build->options;
    const struct {
        bool holds;
        const char *flag;
    } macros[] = {
        {true, "-D__CUDACC__"},
        {options->is_for_nvrtc, "-D__CUDACC_RTC__"},
        {options->is_freestanding, "-D__HEDDLE_RTC__"},
        {options->relocatable == SETTING_ON, "-D__CUDACC_RDC__"},
        {options->device_debug, "-D__CUDACC_DEBUG__"},
        {options->extended_lambda, "-D__CUDACC_EXTENDED_LAMBDA__"},
        {options->relaxed_constexpr, "-D__CUDACC_RELAXED_CONSTEXPR__"},
        {options->fast_math, "-D__USE_FAST_MATH__"},
    };
    for (size_t i = 0; i < ARRAY_LEN(macros); i++) {
        if (macros[i].holds)
            WORDS_ADD(build->arena, flags, macros[i].flag);
    }
}

static void add_arch_list(Build *build, Words *flags)
{
    Text list = {.arena = build->arena};
    VEC_FOR_EACH (target, &build->options->targets)
        text_printf(&list, "%s%u0",
                    list.length ? "," : "-D__HEDDLE_ARCH_LIST__=", target->virtual.number);
    WORDS_ADD(build->arena, flags, list.bytes);
}

/* Of the user's macros, only such as these can mean anything to the prelude. */
static void add_configuring_macros(Build *build, Words *flags)
{
    const Words *words = &build->options->preprocessor;
    for (uint32_t i = 0; i + 1 < words->count; i += 2) {
        const char *flag = words->items[i], *name = words->items[i + 1];
        if (flag[1] != 'i' && (*name == '_' || starts_with(name, "NDEBUG") ||
                               starts_with(name, "CUDA_") || starts_with(name, "HEDDLE")))
            WORDS_ADD(build->arena, flags, flag, name);
    }
}

static void add_arch_macros(Build *build, Words *flags, Arch arch)
{
    Arena *arena = build->arena;
    if (arch.number < OLDEST_TARGET)
        WORDS_ADD(arena, flags, "-U__CUDA_ARCH__",
                  arena_printf(arena, "-D__CUDA_ARCH__=%u0", arch.number));
    if (*arch.suffix)
        WORDS_ADD(arena, flags,
                  arena_printf(arena, "-D__CUDA_ARCH_FAMILY_SPECIFIC__=%u0", arch.number));
    if (*arch.suffix == 'a')
        WORDS_ADD(arena, flags, arena_printf(arena, "-D__CUDA_ARCH_SPECIFIC__=%u0", arch.number));
}

static void add_device_semantics(Build *build, Words *flags)
{
    const Options *options = build->options;
    WORDS_ADD(build->arena, flags, "--cuda-device-only", "-O3",
              /* Every builtin is visible; ptxgen settles the version. */
              "--cuda-feature=+ptx90",
              /* Math functions stay calls, to be met by our library. */
              "-fmath-errno",
              /* A loop that never ends on a GPU must not end here. */
              "-fno-finite-loops",
              is_on(options->fused_multiply_add, true) ? "-ffp-contract=fast-honor-pragmas"
                                                       : "-ffp-contract=off");
    if (is_on(options->flush_to_zero, options->fast_math))
        WORDS_ADD(build->arena, flags, "-fgpu-flush-denormals-to-zero");
}

/* The host's options that change what source means, which the device pass must therefore share. */
static void add_shared_host_options(Build *build, Words *flags)
{
    static const char *const with_value[] = {"-D",       "-U",      "-I",        "-isystem",
                                             "-include", "-iquote", "-idirafter"};
    static const char *const alone[] = {
        "-std=",
        "-stdlib=",
        "-fno-exceptions",
        "-fno-rtti",
        "-fsigned-char",
        "-funsigned-char",
        "-fshort-",
        "-fpack-struct",
        "-fms-extensions",
        "-fpermissive",
        "-ftemplate-",
        "-fconstexpr-",
        "-pthread",
        "--sysroot=",
        "--gcc-",
        "-march=",
        "-mavx",
        "-msse",
        "-mfma",
        "-Wno-",
        "-ffile-prefix-map=",
        "-fdebug-prefix-map=",
    };
    const Words *host = &build->options->host;
    for (uint32_t i = 0; i < host->count; i++) {
        const char *word = host->items[i];
        for (size_t j = 0; j < ARRAY_LEN(with_value); j++) {
            if (starts_with(word, with_value[j]))
                WORDS_ADD(build->arena, flags, word);
            if (strcmp(word, with_value[j]) == 0 && i + 1 < host->count)
                WORDS_ADD(build->arena, flags, host->items[++i]);
        }
        for (size_t j = 0; j < ARRAY_LEN(alone); j++) {
            if (starts_with(word, alone[j]))
                WORDS_ADD(build->arena, flags, word);
        }
        /* GCC's version. Under a later one, omp.h needs pragmas that this pass ignores. */
        if (strcmp(word, "-fopenmp") == 0)
            WORDS_ADD(build->arena, flags, "-D_OPENMP=201511");
    }
}

void flags_for_host_code(Build *build, Words *flags)
{
    const Options *options = build->options;
    const char *level = options->optimisation ? options->optimisation : "0";
    WORDS_ADD(build->arena, flags,
              arena_printf(build->arena, "-O%s", strchr("45", *level) ? "3" : level));
    /* As GCC: Clang's default fuses constants even where the CPU has no such instruction. */
    WORDS_ADD(build->arena, flags, "-ffp-contract=fast");
    if (words_have_prefix(&options->host, "-Ofast") || *level == 'f')
        WORDS_ADD(build->arena, flags, "-Wno-deprecated-ofast");
    if (options->host_debug)
        WORDS_ADD(build->arena, flags, "-g");
    if (options->profile)
        WORDS_ADD(build->arena, flags, "-pg");
    if (options->shared)
        WORDS_ADD(build->arena, flags, "-fPIC");
    words_append(build->arena, flags, &options->host);
}

void flags_for_prelude(Build *build, Words *flags, Pass pass, Arch arch)
{
    Arena *arena = build->arena;
    const Options *options = build->options;
    if (pass == PASS_HOST)
        arch = (Arch){HOST_VIEW, ""};
    WORDS_ADD(arena, flags, "-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent",
              "--no-offload-new-driver", "-Xclang", "-target-sdk-version=12.0",
              arena_printf(arena, "--cuda-gpu-arch=sm_%u%s", max_u32(arch.number, OLDEST_TARGET),
                           *arch.suffix == 'a' ? "a" : ""),
              /* The list comes later, so that a precompiled prelude serves any. */
              "-U__CUDA_ARCH_LIST__", "-D__CUDA_ARCH_LIST__=__HEDDLE_ARCH_LIST__",
              arena_printf(arena, "-std=%s", standard_of(options)),
              /* A call to the wrong side is an error only in code that this pass emits. */
              "-fgpu-defer-diag");
    if (options->relocatable == SETTING_ON)
        WORDS_ADD(arena, flags, "-fgpu-rdc");
    if (options->no_exceptions)
        WORDS_ADD(arena, flags, "-fno-exceptions");
    WORDS_ADD(arena, flags, build->cross_target);
    add_compiler_macros(build, flags);
    add_cuda_macros(build, flags);
    add_configuring_macros(build, flags);
    add_own_headers(build, flags);
    if (pass == PASS_DEVICE) {
        add_arch_macros(build, flags, arch);
        add_device_semantics(build, flags);
        add_shared_host_options(build, flags);
    } else {
        WORDS_ADD(arena, flags, "--cuda-host-only", "-gline-tables-only");
        flags_for_host_code(build, flags);
    }
}

/* Clang's omp.h, if set-up kept a private copy. GCC has its own. */
static void add_openmp_header(Build *build, Words *flags)
{
    WORDS_ADD(build->arena, flags, "-idirafter",
              arena_printf(build->arena, "%s/include", build->tools.private_copies));
}

/* Clang's -Wall, -Wextra and -Wconversion hold warnings that GCC's do not, and with -Werror those
 * would fail a build that is clean with nvcc. Each stays on if the host's options name it. */
static void add_gcc_warning_groups(Build *build, Words *flags)
{
    static const char *const only_clangs[] = {
        "c++98-compat-extra-semi",
        "gnu",
        "inconsistent-missing-override",
        "mismatched-tags",
        "missing-braces",
        "overloaded-virtual",
        "self-assign-overloaded",
        "sign-conversion",
        "undefined-var-template",
        "unneeded-internal-declaration",
        "unused-const-variable",
        "unused-lambda-capture",
        "unused-private-field",
    };
    for (size_t i = 0; i < ARRAY_LEN(only_clangs); i++) {
        const char *name = only_clangs[i];
        bool is_named =
            words_have_prefix(&build->options->host, arena_printf(build->arena, "-W%s", name)) ||
            words_have_prefix(&build->options->host,
                              arena_printf(build->arena, "-Werror=%s", name));
        if (!is_named)
            WORDS_ADD(build->arena, flags, arena_printf(build->arena, "-Wno-%s", name));
    }
}

/* What nvcc and GCC let through, with a warning at most. */
static void add_leniency(Build *build, Words *flags, bool is_cuda_host)
{
    add_gcc_warning_groups(build, flags);
    /* GCC refuses some of these, which the front end then warns of. */
    if (is_cuda_host)
        WORDS_ADD(build->arena, flags, "-Wno-error=c++11-narrowing",
                  "-Wno-error=invalid-constexpr");
    else
        WORDS_ADD(build->arena, flags, "-Wno-c++11-narrowing", "-Wno-invalid-constexpr");
    WORDS_ADD(build->arena, flags, "-Qunused-arguments", "-Wno-unknown-warning-option",
              "-Wno-register", "-Wno-deprecated-register", "-Wno-writable-strings",
              "-Wno-implicit-const-int-float-conversion", "-Wno-vla-cxx-extension",
              "-Wno-reserved-user-defined-literal", "-Wno-invalid-source-encoding",
              "-Wno-missing-template-arg-list-after-template-kw", "-Wno-error=return-mismatch",
              "-Wno-error=non-pod-varargs", "-Wno-error=incompatible-pointer-types",
              "-Wno-error=parentheses", "-Wno-error=elaborated-enum-class",
              "-Wno-error=dtor-typedef", "-Wno-error=address-of-temporary",
              "-Wno-error=increment-bool", "-Wno-non-c-typedef-for-linkage",
              /* Falling off the end of a function returns rubbish; it does not trap. */
              "-fno-strict-return");
}

static void add_math_library(Build *build, Words *flags, const char *name)
{
    WORDS_ADD(build->arena, flags, "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
              arena_printf(build->arena, "%s/heddle/%s.bc", build->tools.library, name));
}

void flags_for_cuda_source(Build *build, Words *flags, Pass pass)
{
    const Options *options = build->options;
    add_arch_list(build, flags);
    /* Only where every path reads a variable unset; and before the user's own -Wno- options. */
    if (pass != PASS_HOST)
        WORDS_ADD(build->arena, flags, "-Wuninitialized", "-Wno-error=uninitialized",
                  "-Wno-sometimes-uninitialized", "-Wno-uninitialized-const-reference",
                  "-Wno-uninitialized-const-pointer");
    add_user_preprocessing(build, flags);
    add_openmp_header(build, flags);
    add_leniency(build, flags, pass == PASS_HOST);
    WORDS_ADD(build->arena, flags, "-Wno-unknown-cuda-version", "-Wno-pass-failed",
              "-Wno-unknown-pragmas", "-Wno-cuda-compat");
    if (options->warnings_are_errors)
        WORDS_ADD(build->arena, flags, "-Werror");
    /* ptxgen takes this back, except for constants. */
    WORDS_ADD(build->arena, flags, "-fno-strict-float-cast-overflow");
    if (pass == PASS_HOST)
        return;
    WORDS_ADD(build->arena, flags, "-gline-directives-only", "-fno-discard-value-names",
              /* An uninitialised argument is not proof that the call is never reached. */
              "-Xclang", "-no-enable-noundef-analysis",
              /* Nor is a null pointer: its access must fault. */
              "-fno-delete-null-pointer-checks",
              /* Kernels read memory as whichever type is widest. */
              "-fno-strict-aliasing");
    if (options->device_debug)
        WORDS_ADD(build->arena, flags, "-Xclang", "-debug-info-kind=standalone");
    if (options->fast_math)
        add_math_library(build, flags, "math-fast");
    add_math_library(build, flags, "math");
}

void flags_for_plain_source(Build *build, Words *flags, InputKind kind)
{
    const Options *options = build->options;
    WORDS_ADD(build->arena, flags, "-x", kind == INPUT_C ? "c" : "c++");
    if (kind == INPUT_CXX && options->standard)
        WORDS_ADD(build->arena, flags, arena_printf(build->arena, "-std=%s", options->standard));
    if (kind == INPUT_CXX && options->no_exceptions)
        WORDS_ADD(build->arena, flags, "-fno-exceptions");
    add_compiler_macros(build, flags);
    add_own_headers(build, flags);
    add_user_preprocessing(build, flags);
    if (!build->host_compiler) {
        add_openmp_header(build, flags);
        add_leniency(build, flags, false);
        WORDS_ADD(build->arena, flags, "-gline-tables-only",
                  "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
                  "-Wno-error=int-conversion");
    }
    if (options->warnings_are_errors)
        WORDS_ADD(build->arena, flags, "-Werror");
    flags_for_host_code(build, flags);
}

void flags_for_ptxgen(Build *build, Words *flags, Arch arch)
{
    Arena *arena = build->arena;
    const Options *options = build->options;
    WORDS_ADD(arena, flags, "--target",
              arena_printf(arena, "sm_%u%s", max_u32(arch.number, OLDEST_TARGET), arch.suffix));
    if (options->relocatable == SETTING_ON)
        WORDS_ADD(arena, flags, "--relocatable");
    if (options->max_registers)
        WORDS_ADD(arena, flags, "--max-registers",
                  arena_printf(arena, "%u", options->max_registers));
    if (!is_on(options->precise_division, !options->fast_math))
        WORDS_ADD(arena, flags, "--llvm",
                  options->fast_math ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1");
    if (!is_on(options->precise_root, !options->fast_math))
        WORDS_ADD(arena, flags, "--llvm", "-nvptx-prec-sqrtf32=0");
}
