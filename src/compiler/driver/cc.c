/* The phases: which products a command line asks for, and what they are called. */
#include "compiler/driver/cc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "compiler/driver/option_table.h"
#include "compiler/driver/stages.h"
#include "format/cubin/cpu.h"

static void add_variable(Arena *arena, Words *words, const char *name)
{
    const char *value = getenv(name);
    words_split(arena, words, value ? value : "", false);
}

static bool check_cpus(const Options *options)
{
    CubinCpu cpu;
    VEC_FOR_EACH (name, &options->cpus) {
        if (!cubin_cpu_parse(*name, &cpu) && strcmp(*name, "none") != 0)
            return diag_error(options->diag, NOWHERE,
                              "--cpu takes native, x86-64, x86-64-v2, x86-64-v3, x86-64-v4, arm64 "
                              "or none, not '%s'",
                              *name);
    }
    return true;
}

/* CMake and Meson find the toolkit from these lines, even when no source follows. */
static void show_environment(const Build *build)
{
    const char *toolkit = build->tools.toolkit, *path = getenv("PATH");
    fprintf(stderr, "#$ _HERE_=%s/bin\n#$ TOP=%s\n#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n",
            toolkit, toolkit, toolkit);
    fprintf(stderr, "#$ PATH=%s/bin:%s\n#$ INCLUDES=\"-I%s/include\"\n#$ LIBRARIES= %s\n", toolkit,
            path ? path : "", toolkit,
            word_quoted(build->arena, arena_printf(build->arena, "-L%s/lib64", toolkit)));
}

bool cc_configure(Build *build, Arena *arena, Diag *diag, const Words *words,
                  unsigned (*native_arch)(void))
{
    Options *options = ARENA_NEW(arena, Options);
    *options = (Options){.arena = arena, .diag = diag, .host_compiler = getenv("NVCC_CCBIN")};
    *build =
        (Build){.arena = arena, .diag = diag, .options = options, .tools = toolchain_find(arena)};
    Words all = {0};
    add_variable(arena, &all, "NVCC_PREPEND_FLAGS");
    words_append(arena, &all, words);
    add_variable(arena, &all, "NVCC_APPEND_FLAGS");
    bool parsed = options_parse(options, &all);
    /* Last of all, so that a project's own copy of the samples' helpers wins. */
    WORDS_ADD(arena, &options->preprocessor, "-idirafter",
              arena_printf(arena, "%s/samples", build->tools.include));
    if (options->verbose || options->dry_run)
        show_environment(build);
    return parsed && targets_resolve(options, native_arch) && check_cpus(options);
}

bool cc_answer_question(const Build *build)
{
    const Options *options = build->options;
    if (options->help) {
        options_print_help(stdout);
    } else if (options->version) {
        /* Build systems know nvcc by its banner, and read the version from the last line. */
        printf("This is Heddle " HEDDLE_VERSION
               ", an open CUDA toolkit. It is not NVIDIA's, and stands in for\n"
               "nvcc: NVIDIA (R) Cuda compiler driver\n"
               "Cuda compilation tools, release %s.%s, V%s.%s.%s\n",
               CUDA_MAJOR, CUDA_MINOR, CUDA_MAJOR, CUDA_MINOR, CUDA_BUILD);
    } else if (options->list_virtual || options->list_real) {
        targets_print(stdout, options->list_real ? "sm" : "compute");
    } else {
        return false;
    }
    return true;
}

static bool is_source(const Input *input)
{
    return input->kind != INPUT_LINKED && input->kind != INPUT_LIBRARY;
}

static bool is_linking(const Options *options)
{
    return options->phase == PHASE_LINK || options->phase == PHASE_DEVICE_LINK ||
           options->phase == PHASE_LIBRARY;
}

static bool check_file(Options *options, const Input *input)
{
    struct stat file;
    if (stat(input->path, &file) != 0 || access(input->path, R_OK) != 0) {
        if (options->dry_run)
            return true;
        diag_error(options->diag, NOWHERE, "cannot read '%s': %s", input->path, strerror(errno));
        if (!option_advise_split(options, input->path))
            diag_help(options->diag, NOWHERE, "check the name, and that it is in %s",
                      path_folder(options->arena, path_absolute(options->arena, input->path)));
        return false;
    }
    if (S_ISDIR(file.st_mode))
        return diag_error(options->diag, NOWHERE, "'%s' is a folder; name the files in it",
                          input->path);
    if (options->output && S_ISREG(file.st_mode) && file_is_same(options->output, input->path))
        return diag_error(options->diag, NOWHERE, "-o would overwrite the input '%s'", input->path);
    return true;
}

static bool check_kind(const Options *options, const Input *input)
{
    bool makes_image = options->phase == PHASE_CUBIN || options->phase == PHASE_FATBIN;
    if (input->kind == INPUT_PTX && !makes_image)
        return diag_error(options->diag, NOWHERE, "'%s' is PTX, which only -cubin and -fatbin take",
                          input->path);
    if ((input->kind == INPUT_C || input->kind == INPUT_CXX) &&
        (makes_image || options->phase == PHASE_PTX || options->writes_host_source))
        return diag_error(options->diag, NOWHERE,
                          "%s needs CUDA source; put '-x cu' before '%s' if it is",
                          options->phase_option, input->path);
    return true;
}

static bool check_request(Options *options)
{
    unsigned files = 0, sources = 0;
    VEC_FOR_EACH (input, &options->inputs) {
        if (input->kind != INPUT_LIBRARY &&
            (!check_file(options, input) || !check_kind(options, input)))
            return false;
        files += input->kind != INPUT_LIBRARY;
        sources += is_source(input);
    }
    if (is_linking(options) ? !options->inputs.count : !sources) {
        diag_error(options->diag, NOWHERE,
                   files ? "there is no source to compile" : "no input files");
        diag_help(options->diag, NOWHERE, "name one, as in 'heddle cc app.cu -o app'");
        return false;
    }
    if (!is_linking(options) && sources > 1 && options->output)
        return diag_error(options->diag, NOWHERE,
                          "-o names one file, but %s makes one for each source",
                          options->phase_option);
    if ((options->phase == PHASE_PTX || options->phase == PHASE_CUBIN) &&
        options->targets.count > 1)
        return diag_error(options->diag, NOWHERE,
                          "%s takes one architecture; -fatbin takes several",
                          options->phase_option);
    bool one_cubin = options->ptxas ? options->targets.items[0].real.count == 1
                                    : options->cpus.count <= 1 && options->blocks.count <= 1 &&
                                          !words_have_prefix(&options->cpus, "none");
    if (options->phase == PHASE_CUBIN && !one_cubin)
        return diag_error(options->diag, NOWHERE,
                          "-cubin needs exactly one real architecture, CPU and block shape; "
                          "-fatbin takes several");
    return true;
}

static const char *result_path(const Build *build, const char *by_default)
{
    const Options *options = build->options;
    if (options->output)
        return strcmp(options->output, "-") == 0 ? "/dev/stdout" : options->output;
    return options->output_folder
               ? arena_printf(build->arena, "%s/%s", options->output_folder, by_default)
               : by_default;
}

const char *cc_program_path(const Build *build)
{
    Phase phase = build->options->phase;
    return result_path(build, phase == PHASE_LIBRARY       ? "a.a"
                              : phase == PHASE_DEVICE_LINK ? "a_dlink.o"
                                                           : "a.out");
}

static const char *named_after(const Build *build, const Input *input, const char *extension)
{
    return arena_printf(build->arena, "%s%s", path_stem(build->arena, input->path), extension);
}

static bool compile_each(Build *build)
{
    const Options *options = build->options;
    Phase phase = options->phase;
    const char *extension = phase == PHASE_PTX            ? ".ptx"
                            : phase == PHASE_CUBIN        ? ".cubin"
                            : phase == PHASE_FATBIN       ? ".fatbin"
                            : options->writes_host_source ? ".cu.cpp.ii"
                                                          : ".o";
    Step *previous = NULL;
    VEC_FOR_EACH (input, &options->inputs) {
        if (!is_source(input))
            continue;
        const char *name = named_after(build, input, extension), *path = result_path(build, name);
        bool is_text = phase == PHASE_PREPROCESS || phase == PHASE_DEPENDENCIES;
        Product product = compile_plan(build, input, is_text && options->output ? name : path);
        if (phase == PHASE_DEPENDENCIES && options->dependency_file)
            path = options->dependency_file;
        else if (is_text && !options->output)
            path = "/dev/stdout";
        Step *publish = plan_publish(build, product.step, product.path, path);
        plan_need(build, publish, previous);
        previous = publish;
    }
    return plan_run(build);
}

/* `files` are those that may hold device code; `inputs` are for the linker's command. */
static bool compile_for_link(Build *build, Words *inputs, Words *files)
{
    Arena *arena = build->arena;
    VEC_FOR_EACH (input, &build->options->inputs) {
        const char *word = input->path, *file = input->path;
        if (input->kind == INPUT_LIBRARY) {
            word = arena_printf(arena, "-l%s", input->path);
            file = link_find_archive(build, input->path);
        } else if (is_source(input)) {
            word = file = compile_plan(build, input, named_after(build, input, ".o")).path;
        }
        if (input->kind != INPUT_LIBRARY || build->options->phase == PHASE_LINK)
            VEC_PUSH(arena, inputs, word);
        if (file && !ends_with(file, ".so") && !strstr(path_name(file), ".so."))
            VEC_PUSH(arena, files, file);
        if (file && !is_source(input))
            VEC_PUSH(arena, &build->files_read, file);
    }
    return plan_run(build);
}

static bool link_all(Build *build, Text *program)
{
    const Options *options = build->options;
    Words inputs = {0}, files = {0};
    Product device = {0};
    if (!compile_for_link(build, &inputs, &files))
        return false;
    bool only_device = options->phase == PHASE_DEVICE_LINK;
    if ((only_device || (options->phase == PHASE_LINK && !options->no_device_link)) &&
        !device_link_plan(build, &files, only_device, &device))
        return false;
    if (device.path)
        VEC_PUSH(build->arena, &inputs, device.path);
    Product result = only_device                       ? device
                     : options->phase == PHASE_LIBRARY ? archive_plan(build, &inputs, NULL)
                                                       : link_plan(build, &inputs, device.step);
    if (program)
        return plan_run(build) && (options->dry_run || build_read(build, result.path, program));
    plan_publish(build, result.step, result.path, cc_program_path(build));
    return plan_run(build);
}

static bool precompile(Build *build)
{
    prelude_precompile(build, PASS_HOST, (Arch){0, ""});
    VEC_FOR_EACH (target, &build->options->targets)
        prelude_precompile(build, PASS_DEVICE, target->virtual);
    return plan_run(build);
}

static bool make_products(Build *build, Text *program)
{
    if (build->options->precompile)
        return precompile(build);
    return host_compiler_find(build) &&
           (is_linking(build->options) ? link_all(build, program) : compile_each(build));
}

bool cc_build(Build *build, Text *program)
{
    if ((!build->options->precompile && !check_request(build->options)) ||
        !toolchain_can_compile(&build->tools, build->diag))
        return false;
    bool built = build_open(build) && make_products(build, program);
    build_close(build);
    return built;
}
