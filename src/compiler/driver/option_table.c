#include "compiler/driver/option_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static bool device_compile(const OptionUse *use)
{
    Options *options = use->target;
    options->relocatable = SETTING_ON;
    return options_set_phase(options, PHASE_OBJECT, "-dc");
}

static bool device_whole(const OptionUse *use)
{
    Options *options = use->target;
    options->relocatable = SETTING_OFF;
    return options_set_phase(options, PHASE_OBJECT, "-dw");
}

static bool write_host_source(const OptionUse *use)
{
    Options *options = use->target;
    options->writes_host_source = true;
    /* The C++ compiler's options come too late to choose. */
    VEC_PUSH(options->arena, &options->host, "-fPIC");
    return options_set_phase(options, PHASE_OBJECT, "-cuda");
}

static bool list_user_dependencies(const OptionUse *use)
{
    Options *options = use->target;
    options->user_dependencies_only = true;
    return options_set_phase(options, PHASE_DEPENDENCIES, "-MM");
}

static bool write_user_dependencies(const OptionUse *use)
{
    Options *options = use->target;
    options->user_dependencies_only = options->write_dependencies = true;
    return true;
}

/* A comma separates macros, unless it is escaped, quoted or in brackets. */
static bool define(const OptionUse *use)
{
    Options *options = use->target;
    Text macro = {.arena = options->arena};
    int depth = 0;
    bool quoted = false;
    for (const char *at = use->value;; at++) {
        if (!*at || (*at == ',' && !quoted && depth <= 0)) {
            if (macro.length)
                WORDS_ADD(options->arena, &options->preprocessor, "-D", macro.bytes);
            if (!*at)
                return true;
            macro = (Text){.arena = options->arena};
            continue;
        }
        at += at[0] == '\\' && at[1] == ',';
        quoted ^= *at == '"';
        depth += quoted ? 0 : (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        text_append(&macro, at, 1);
    }
}

static Words split_list(Options *options, const char *value)
{
    Words items = {0};
    if (file_exists(value))
        VEC_PUSH(options->arena, &items, value);
    else
        words_split(options->arena, &items, value, true);
    return items;
}

static bool add_each(Options *options, const char *flag, const char *value)
{
    Words items = split_list(options, value);
    VEC_FOR_EACH (item, &items)
        WORDS_ADD(options->arena, &options->preprocessor, flag, *item);
    return true;
}

static bool undefine(const OptionUse *use)
{
    return add_each(use->target, "-U", use->value);
}

static bool pre_include(const OptionUse *use)
{
    return add_each(use->target, "-include", use->value);
}

static bool add_libraries(const OptionUse *use)
{
    Options *options = use->target;
    Words names = {0};
    words_split(options->arena, &names, use->value, true);
    VEC_FOR_EACH (name, &names)
        VEC_PUSH(options->arena, &options->inputs, (Input){INPUT_LIBRARY, *name});
    return true;
}

static bool read_files(const OptionUse *use)
{
    Options *options = use->target;
    Words paths = split_list(options, use->value);
    VEC_FOR_EACH (path, &paths) {
        if (!options_read_file(options, *path))
            return false;
    }
    return true;
}

/* Commas separate options, but not the parts of -Wl,-rpath,DIR or -fsanitize=address,undefined. */
static bool add_host_options(Options *options, const char *value)
{
    Words groups = {0};
    words_split(options->arena, &groups, value, false);
    VEC_FOR_EACH (group, &groups) {
        if (starts_with(*group, "-Wl,") || starts_with(*group, "-Wa,") ||
            starts_with(*group, "-Wp,")) {
            VEC_PUSH(options->arena, &options->host, *group);
            continue;
        }
        const char *start = *group + strspn(*group, ",");
        for (const char *at = start; *start; at++) {
            bool in_value = memchr(start, '=', at - start) && *at && at[1] && at[1] != '-';
            if (*at && (*at != ',' || in_value))
                continue;
            VEC_PUSH(options->arena, &options->host,
                     arena_strndup(options->arena, start, at - start));
            start = at + strspn(at, ",");
            at = start - 1;
        }
    }
    return true;
}

static bool pass_to_host(const OptionUse *use)
{
    return add_host_options(use->target, use->value);
}

static bool add_gencode(const OptionUse *use)
{
    Options *options = use->target;
    VEC_PUSH(options->arena, &options->gencode, use->value);
    return true;
}

bool block_shape_parse(Arena *arena, const char *text, BlockShape *block)
{
    *block = (BlockShape){.shape = {1, 1, 1}};
    const char *colon = strrchr(text, ':'), *at = colon ? colon + 1 : text;
    if (colon)
        block->kernel = arena_strndup(arena, text, colon - text);
    uint64_t threads = 1;
    for (int axis = 0; axis < 3 && (axis == 0 || *at == ',' || *at == 'x'); axis++) {
        at += axis > 0;
        size_t digits = strspn(at, "0123456789");
        block->shape[axis] = digits > 0 && digits <= 4 ? strtoul(at, NULL, 10) : 0;
        threads *= block->shape[axis];
        at += digits;
    }
    return !*at && threads >= 1 && threads <= 1024;
}

static bool add_block_shape(const OptionUse *use)
{
    Options *options = use->target;
    BlockShape block;
    if (strcmp(use->value, "none") == 0) {
        options->no_blocks = true;
        return true;
    }
    if (!block_shape_parse(options->arena, use->value, &block))
        return diag_error(options->diag, NOWHERE,
                          "--cpu-block takes [KERNEL:]X[,Y[,Z]] with 1 to 1024 threads, not '%s'",
                          use->value);
    VEC_PUSH(options->arena, &options->blocks, block);
    return true;
}

static bool check_machine(const OptionUse *use)
{
    Options *options = use->target;
    return strcmp(use->value, "64") == 0 ||
           diag_error(options->diag, NOWHERE, "-m%s is not supported: CUDA is 64-bit only",
                      use->value);
}

static bool make_errors(const OptionUse *use)
{
    Options *options = use->target;
    const char *value = use->value;
    /* What the other kinds name is an error here already, or never reported. */
    options->crossings_are_errors |= strstr(value, "cross-execution-space-call") != NULL;
    options->warnings_are_errors |= strstr(value, "all-warnings") != NULL;
    if (strstr(value, "deprecated-declarations"))
        VEC_PUSH(options->arena, &options->host, "-Werror=deprecated-declarations");
    if (strstr(value, "reorder"))
        VEC_PUSH(options->arena, &options->host, "-Werror=reorder");
    return true;
}

static bool warn_of_reordering(const OptionUse *use)
{
    return add_host_options(use->target, "-Wreorder");
}

static bool allow_deprecated(const OptionUse *use)
{
    return add_host_options(use->target, "-Wno-deprecated-declarations");
}

static bool limit_template_depth(const OptionUse *use)
{
    Options *options = use->target;
    return add_host_options(options,
                            arena_printf(options->arena, "-ftemplate-depth=%s", use->value));
}

static bool warn_of_emulation(const OptionUse *use)
{
    Options *options = use->target;
    diag_warning(options->diag, NOWHERE,
                 "-deviceemu is ignored; HEDDLE_DEVICE=cpu runs any build on the CPU");
    return true;
}

static bool set_phase(const OptionUse *use)
{
    return options_set_phase(use->target, (Phase)use->option->field, use->word);
}

static bool set_setting(const OptionUse *use)
{
    bool is_true = strcmp(use->value, "true") == 0;
    *(Setting *)option_field(use) = is_true ? SETTING_ON : SETTING_OFF;
    return is_true || strcmp(use->value, "false") == 0 || option_refuse_value(use, "true or false");
}

static bool extend_list(const OptionUse *use)
{
    const Options *options = use->target;
    words_split(options->arena, option_field(use), use->value, true);
    return true;
}

/* A folder's name may have a comma in it. */
static bool extend_folders(const OptionUse *use)
{
    const Options *options = use->target;
    if (!file_exists(use->value) && strpbrk(use->value, ",\""))
        return extend_list(use);
    VEC_PUSH(options->arena, (Words *)option_field(use), use->value);
    return true;
}

static bool refuse(const OptionUse *use)
{
    return diag_error(use->diag, NOWHERE, "%s is not supported: %s", use->word, use->option->help);
}

#define SET_FLAG option_set_flag
#define SET_STRING option_set_string
#define SET_NUMBER option_set_number
#define SET_SETTING set_setting
#define SET_LIST extend_list
#define SET_FOLDERS extend_folders

#define HEADING(text) {.help = text}
#define FIELD(kind, name) SET_##kind, offsetof(Options, name)
#define PHASE(name) set_phase, PHASE_##name
#define CALL(function) function, 0
#define IGNORED NULL, 0, NULL
#define REFUSED refuse, 0

/* clang-format off */
static const Option rows[] = {
    HEADING("Phases (the default is to link a program)"),
    {"preprocess", "E", NULL, PHASE(PREPROCESS), "print the preprocessed source"},
    {"generate-dependencies", "M", NULL, PHASE(DEPENDENCIES), "print a rule for make"},
    {"generate-nonsystem-dependencies", "MM", NULL, CALL(list_user_dependencies), "the same, without system headers"},
    {"ptx", "ptx", NULL, PHASE(PTX), "write PTX"},
    {"cubin", "cubin", NULL, PHASE(CUBIN), "write a CPU cubin, or with --ptxas a GPU's"},
    {"fatbin", "fatbin", NULL, PHASE(FATBIN), "write a fatbin"},
    {"compile", "c", NULL, PHASE(OBJECT), "write an object"},
    {"device-c", "dc", NULL, CALL(device_compile), "-c with -rdc=true"},
    {"device-w", "dw", NULL, CALL(device_whole), "-c with -rdc=false"},
    {"cuda", "cuda", NULL, CALL(write_host_source), "write a file that a C++ compiler turns into the object"},
    {"device-link", "dlink", NULL, PHASE(DEVICE_LINK), "link relocatable device code into one object"},
    {"lib", "lib", NULL, PHASE(LIBRARY), "write a static library"},
    {"link", "link", NULL, PHASE(LINK), "link"},
    {"shared", "shared", NULL, FIELD(FLAG, shared), "link a shared library"},
    {"run", "run", NULL, FIELD(FLAG, run), "link, then run"},
    {"run-args", "run-args", "ARG,...", FIELD(LIST, run_arguments), "arguments for -run"},

    HEADING("Files"),
    {"output-file", "o", "FILE", FIELD(STRING, output), "where the result goes"},
    {"output-directory", "odir", "DIR", FIELD(STRING, output_folder), "the folder for results that -o does not name"},
    {"x", "x", "c|c++|cu", FIELD(STRING, language), "the language of the source files"},
    {"include-path", "I", "DIR,...", FIELD(FOLDERS, include_folders), "look for headers there"},
    {"system-include", "isystem", "DIR,...", FIELD(FOLDERS, system_folders), "look for system headers there"},
    {"pre-include", "include", "FILE,...", CALL(pre_include), "include the file first"},
    {"define-macro", "D", "NAME[=VALUE],...", CALL(define), "define a macro"},
    {"undefine-macro", "U", "NAME,...", CALL(undefine), "undefine a macro"},
    {"library-path", "L", "DIR,...", FIELD(FOLDERS, library_folders), "look for libraries there"},
    {"library", "l", "NAME,...", CALL(add_libraries), "link a library"},
    {"options-file", "optf", "FILE,...", CALL(read_files), "read more options"},
    {"generate-dependencies-with-compile", "MD", NULL, FIELD(FLAG, write_dependencies), "write a rule for make as well"},
    {"generate-nonsystem-dependencies-with-compile", "MMD", NULL, CALL(write_user_dependencies), "the same, without system headers"},
    {"dependency-output", "MF", "FILE", FIELD(STRING, dependency_file), "where the rule goes"},
    {"dependency-target-name", "MT", "NAME", FIELD(STRING, dependency_target), "the rule's target"},
    {"generate-dependency-targets", "MP", NULL, FIELD(FLAG, phony_dependencies), "add an empty rule for each header"},

    HEADING("Architectures"),
    {"gpu-architecture", "arch", "ARCH", FIELD(STRING, arch), "compute_NN, sm_NN, native, all or all-major"},
    {"gpu-code", "code", "ARCH,...", FIELD(LIST, code), "the architectures to run on"},
    {"generate-code", "gencode", "arch=A,code=C", CALL(add_gencode), "an -arch with its -code; may be repeated"},
    {"list-gpu-arch", "arch-ls", NULL, FIELD(FLAG, list_virtual), "list the virtual architectures"},
    {"list-gpu-code", "code-ls", NULL, FIELD(FLAG, list_real), "list the real architectures"},
    {"cpu", NULL, "CPU,...", FIELD(LIST, cpus), "embed cubins for: native, x86-64, x86-64-v2, -v3, -v4, arm64; or none"},
    {"cpu-block", NULL, "[KERNEL:]X[,Y[,Z]]", CALL(add_block_shape), "specialise cubins for this block shape, or none, and not for the launches' constant ones"},
    {"ptxas", NULL, "PROGRAM", FIELD(STRING, ptxas), "embed GPU cubins made by NVIDIA's assembler"},

    HEADING("Device code"),
    {"relocatable-device-code", "rdc", "true|false", FIELD(SETTING, relocatable), "let device code be linked across files"},
    {"static-global-template-stub", "static-global-template-stub", "true|false", FIELD(SETTING, static_template_stubs), "without -rdc, each file keeps its own kernel templates (true)"},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", "true|false", FIELD(SETTING, hidden_device_entities), "a shared library exports no kernel or device variable (true)"},
    {"no-device-link", "nodlink", NULL, FIELD(FLAG, no_device_link), "skip the device link"},
    {"device-debug", "G", NULL, FIELD(FLAG, device_debug), "unoptimised, for a debugger"},
    {"use_fast_math", "use_fast_math", NULL, FIELD(FLAG, fast_math), "approximate functions, division and square roots; -ftz=true"},
    {"ftz", "ftz", "true|false", FIELD(SETTING, flush_to_zero), "flush subnormal floats to zero"},
    {"prec-div", "prec-div", "true|false", FIELD(SETTING, precise_division), "round float division correctly"},
    {"prec-sqrt", "prec-sqrt", "true|false", FIELD(SETTING, precise_root), "round float square roots correctly"},
    {"fmad", "fmad", "true|false", FIELD(SETTING, fused_multiply_add), "fuse multiplications with additions"},
    {"maxrregcount", "maxrregcount", "N", FIELD(NUMBER, max_registers), "a GPU's registers for each thread"},
    {"default-stream", "default-stream", "legacy|per-thread", FIELD(STRING, default_stream), "what stream 0 means"},
    {"extended-lambda", "extended-lambda", NULL, FIELD(FLAG, extended_lambda), "define __CUDACC_EXTENDED_LAMBDA__; they always work"},
    {"expt-extended-lambda", "expt-extended-lambda", NULL, FIELD(FLAG, extended_lambda), "the same"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", NULL, FIELD(FLAG, relaxed_constexpr), "define __CUDACC_RELAXED_CONSTEXPR__; it always holds"},
    {"ptxas-options", "Xptxas", "OPTION,...", FIELD(LIST, ptxas_options), "for --ptxas; -v is --resource-usage"},
    {"resource-usage", "res-usage", NULL, FIELD(FLAG, resource_usage), "print each kernel's memory"},
    {"explain", NULL, NULL, FIELD(FLAG, explain), "print how each access was vectorised for the CPU"},

    HEADING("Host code"),
    {"std", "std", "c++NN", FIELD(STRING, standard), "the C++ standard, for device code too (c++17)"},
    {"optimize", "O", "LEVEL", FIELD(STRING, optimisation), "optimise host code (0); device code always is"},
    {"debug", "g", NULL, FIELD(FLAG, host_debug), "debug information"},
    {"profile", "pg", NULL, FIELD(FLAG, profile), "instrument for gprof"},
    {"no-exceptions", "noeh", NULL, FIELD(FLAG, no_exceptions), "no C++ exceptions"},
    {"ftemplate-depth", "ftemplate-depth", "N", CALL(limit_template_depth), "how deeply templates may nest"},
    {"machine", "m", "64", CALL(check_machine), "the only size of address"},
    {"compiler-bindir", "ccbin", "PROGRAM|DIR", FIELD(STRING, host_compiler), "compiles .c and .cpp files, and links"},
    {"archiver-binary", "arbin", "PROGRAM", FIELD(STRING, archiver), "the archiver for -lib"},
    {"compiler-options", "Xcompiler", "OPTION,...", CALL(pass_to_host), "for the host compiler"},
    {"linker-options", "Xlinker", "OPTION,...", FIELD(LIST, linker), "for the host linker"},
    {"archive-options", "Xarchive", "OPTION,...", FIELD(LIST, archive), "for the archiver"},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", NULL, FIELD(FLAG, forward_unknown), "pass on the options not listed here"},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", NULL, FIELD(FLAG, forward_unknown), "the same"},
    {"forward-unknown-opts", "forward-unknown-opts", NULL, FIELD(FLAG, forward_unknown), "the same"},
    {"cudart", "cudart", "static|shared|none", FIELD(STRING, cudart), "none leaves the runtime out; it is always shared"},

    HEADING("The driver"),
    {"help", "h", NULL, FIELD(FLAG, help), "print this"},
    {"version", "V", NULL, FIELD(FLAG, version), "print the version"},
    {"verbose", "v", NULL, FIELD(FLAG, verbose), "print the commands"},
    {"dryrun", "dryrun", NULL, FIELD(FLAG, dry_run), "print the commands and run none"},
    {"keep", "keep", NULL, FIELD(FLAG, keep), "keep the intermediate files"},
    {"save-temps", "save-temps", NULL, FIELD(FLAG, keep), "the same"},
    {"keep-dir", "keep-dir", "DIR", FIELD(STRING, keep_folder), "keep them there"},
    {"threads", "t", "N", FIELD(NUMBER, threads), "commands to run at once (one for each core)"},
    {"precompile", NULL, NULL, FIELD(FLAG, precompile), "precompile our headers for these options, into the installation"},
    {"disable-warnings", "w", NULL, FIELD(FLAG, no_warnings), "print no warnings"},
    {"Werror", "Werror", "KIND,...", CALL(make_errors), "all-warnings, cross-execution-space-call, reorder, deprecated-declarations"},
    {"Wreorder", "Wreorder", NULL, CALL(warn_of_reordering), "warn of member initialisers out of order"},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", NULL, CALL(allow_deprecated), "do not warn of deprecated functions"},
    {"device-emulation", "deviceemu", NULL, CALL(warn_of_emulation), "ignored, with a warning"},

    HEADING("Accepted and ignored"),
    {"generate-line-info", "lineinfo", NULL, IGNORED},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", NULL, IGNORED},
    {"Wdefault-stream-launch", "Wdefault-stream-launch", NULL, IGNORED},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", NULL, IGNORED},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds", NULL, IGNORED},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", NULL, IGNORED},
    {"cudadevrt", "cudadevrt", "KIND", IGNORED},
    {"cudafe-options", "Xcudafe", "OPTIONS", IGNORED},
    {"nvlink-options", "Xnvlink", "OPTIONS", IGNORED},
    {"fatbin-options", "Xfatbin", "OPTIONS", IGNORED},
    {"cicc-options", "Xcicc", "OPTIONS", IGNORED},
    {"diag-suppress", "diag-suppress", "NUMBERS", IGNORED},
    {"diag-warn", "diag-warn", "NUMBERS", IGNORED},
    {"diag-error", "diag-error", "NUMBERS", IGNORED},
    {"display-error-number", "err-no", NULL, IGNORED},
    {"no-display-error-number", "no-err-no", NULL, IGNORED},
    {"dlink-time-opt", "dlto", NULL, IGNORED},
    {"dopt", "dopt", "KIND", IGNORED},
    {"Ofast-compile", "Ofc", "LEVEL", IGNORED},
    {"extra-device-vectorization", "extra-device-vectorization", NULL, IGNORED},
    {"extensible-whole-program", "ewp", NULL, IGNORED},
    {"restrict", "restrict", NULL, IGNORED},
    {"source-in-ptx", "src-in-ptx", NULL, IGNORED},
    {"keep-device-functions", "keep-device-functions", NULL, IGNORED},
    {"split-compile", "split-compile", "N", IGNORED},
    {"split-compile-extended", "split-compile-extended", "N", IGNORED},
    {"no-compress", "no-compress", NULL, IGNORED},
    {"compress-mode", "compress-mode", "MODE", IGNORED},
    {"objdir-as-tempdir", "objtemp", NULL, IGNORED},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", "N", IGNORED},
    {"target-directory", "target-dir", "NAME", IGNORED},
    {"brief-diagnostics", "brief-diag", "BOOL", IGNORED},
    {"device-stack-protector", "device-stack-protector", "BOOL", IGNORED},
    {"dont-use-profile", "noprof", NULL, IGNORED},
    {"forward-slash-prefix-opts", "forward-slash-prefix-opts", NULL, IGNORED},
    {"frandom-seed", "frandom-seed", "SEED", IGNORED},
    {"gen-opt-lto", "gen-opt-lto", NULL, IGNORED},
    {"jump-table-density", "jtd", "PERCENT", IGNORED},
    {"libdevice-directory", "ldir", "DIR", IGNORED},
    {"lto", "lto", NULL, IGNORED},
    {"no-host-device-initializer-list", "nohdinitlist", NULL, IGNORED},
    {"no-host-device-move-forward", "nohdmoveforward", NULL, IGNORED},
    {"optimization-info", "opt-info", "KIND", IGNORED},
    {"relocatable-ptx", "reloc-ptx", NULL, IGNORED},
    {"time", "time", "FILE", IGNORED},
    {"use-local-env", "use-local-env", NULL, IGNORED},

    {"optix-ir", "optix-ir", NULL, REFUSED, "OptiX IR is NVIDIA's own format; use -ptx"},
    {"ltoir", "ltoir", NULL, REFUSED, "LTO IR is NVIDIA's own format; use -dc"},
};
/* clang-format on */

const OptionTable option_table = {rows, ARRAY_LEN(rows), .mixes_dashes = true};

void options_print_help(FILE *out)
{
    fputs("Usage: heddle cc [OPTION]... FILE...\n"
          "Compiles CUDA C++ for the CPU and for NVIDIA GPUs, with nvcc's command line.\n\n"
          "Examples:\n"
          "  heddle cc -O3 saxpy.cu -o saxpy\n"
          "  heddle cc -arch=sm_80 -dc a.cu b.cu && heddle cc a.o b.o -lcublas -o app\n"
          "  heddle cc --explain --cpu-block 16,16 -c matmul.cu\n",
          out);
    for (size_t i = 0; i < ARRAY_LEN(rows); i++)
        if (rows[i].apply != refuse)
            option_print(out, &rows[i]);
}
