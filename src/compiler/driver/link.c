/* The host's compiler, linker and archiver. */
#include <string.h>

#include "base/file.h"
#include "compiler/driver/stages.h"
#include "format/cubin/cpu.h"

/* Objects from Clang then need Clang's own run-time libraries. */
static bool is_instrumented(const Options *options)
{
    const Words *host = &options->host;
    return words_have_prefix(host, "-fsanitize=") || words_have_prefix(host, "--coverage") ||
           words_have_prefix(host, "-fprofile-") || words_have_prefix(host, "-ftest-coverage");
}

/* Clang compiles the host's part of CUDA source, so it needs what mpicxx would have added. */
static bool ask_mpi_wrapper(Build *build, const char *wrapper)
{
    Step *step = plan_add(build, NULL);
    COMMAND_ADD(build, step, wrapper, "-show");
    step->capture_output = true;
    if (!plan_run(build))
        return false;
    Words words = {0};
    words_split(build->arena, &words, step->log ? step->log : "", false);
    VEC_FOR_EACH (word, &words) {
        if (starts_with(*word, "-I") || starts_with(*word, "-D"))
            VEC_PUSH(build->arena, &build->wrapper_flags, *word);
    }
    return true;
}

/* As with nvcc, naming a compiler such as aarch64-linux-gnu-g++ asks for a cross build. */
static void notice_cross_compiler(Build *build, const char *name)
{
    static const struct {
        const char *triple;
        CubinCpu cpu;
    } machines[] = {{"aarch64-linux-gnu", CUBIN_CPU_ARM64}, {"x86_64-linux-gnu", CUBIN_CPU_X86_64}};
    for (size_t i = 0; i < ARRAY_LEN(machines); i++) {
        if (!starts_with(name, machines[i].triple) ||
            (machines[i].cpu == CUBIN_CPU_ARM64) == (cubin_host_cpu() == CUBIN_CPU_ARM64))
            continue;
        build->cross_target = arena_printf(build->arena, "--target=%s", machines[i].triple);
        if (!build->options->cpus.count)
            WORDS_ADD(build->arena, &build->options->cpus, cubin_cpu_name(machines[i].cpu));
    }
}

bool host_compiler_find(Build *build)
{
    const char *named = build->options->host_compiler;
    if (!named)
        return true;
    const char *found = path_find_program(build->arena, named);
    if (!found)
        found = path_find_program(build->arena, arena_printf(build->arena, "%s/g++", named));
    if (!found) {
        diag_error(build->diag, NOWHERE, "cannot find the host compiler '%s'", named);
        diag_help(build->diag, NOWHERE, "install it, or leave -ccbin out and Clang does its work");
        return false;
    }
    bool is_mpi = starts_with(path_name(found), "mpi");
    notice_cross_compiler(build, path_name(found));
    if (is_mpi || build->cross_target || !is_instrumented(build->options))
        build->host_compiler = found;
    return !is_mpi || ask_mpi_wrapper(build, found);
}

const char *link_find_archive(Build *build, const char *name)
{
    VEC_FOR_EACH (folder, &build->options->library_folders) {
        const char *archive = *name == ':'
                                  ? arena_printf(build->arena, "%s/%s", *folder, name + 1)
                                  : arena_printf(build->arena, "%s/lib%s.a", *folder, name);
        if (file_exists(arena_printf(build->arena, "%s/heddle/cuda/lib64/lib%s.so",
                                     build->tools.library, name)) ||
            file_exists(arena_printf(build->arena, "%s/lib%s.so", *folder, name)))
            return NULL;
        if (file_exists(archive))
            return archive;
    }
    return NULL;
}

static void add_run_path(Build *build, Step *step, const char *folder)
{
    COMMAND_ADD(build, step, "-Xlinker", "-rpath", "-Xlinker", folder);
}

/* Clang's OpenMP code calls LLVM's run-time library, which also answers GCC's calls. */
static void add_openmp(Build *build, Step *step, const Words *inputs)
{
    if (!words_have_prefix(&build->options->host, "-fopenmp") &&
        !words_have_prefix(inputs, "-lgomp"))
        return;
    const char *library = toolchain_openmp(&build->tools, build->arena);
    if (library) {
        const char *folder = path_folder(build->arena, library);
        COMMAND_ADD(build, step, library, "-L", folder);
        add_run_path(build, step, folder);
    }
}

/* Without it the linker would go on, and take the -lcudart of any SDK on the machine. */
static bool find_runtime(Build *build, Step *step)
{
    (void)step;
    const char *runtime = arena_printf(build->arena, "%s/libheddle.so.1", build->tools.library);
    if (file_exists(runtime))
        return true;
    diag_error(build->diag, NOWHERE, "'%s' is missing", runtime);
    diag_help(build->diag, NOWHERE, "install Heddle again");
    return false;
}

Product link_plan(Build *build, const Words *inputs, Step *need)
{
    const Options *options = build->options;
    Arena *arena = build->arena;
    Step *step = plan_add(build, need);
    Product program = {build_scratch(build, ".out"), step};
    step->prepare = find_runtime;
    if (build->host_compiler)
        COMMAND_ADD(build, step, build->host_compiler);
    else
        COMMAND_ADD(build, step, build->tools.clang, "-Qunused-arguments",
                    "-Wno-unknown-warning-option");
    /* Quicker; but the system's linker is what a project's own linker options were written for. */
    bool has_lld = toolchain_llvm_file(&build->tools, arena, "ld.lld") != NULL;
    if (!build->host_compiler && has_lld && (build->is_for_run || !path_find_program(arena, "ld")))
        COMMAND_ADD(build, step, "-fuse-ld=lld");
    if (options->shared)
        COMMAND_ADD(build, step, "-shared");
    if (options->profile)
        COMMAND_ADD(build, step, "-pg");
    COMMAND_ADD(build, step, "-o", program.path);
    /* First, ahead of any SDK's; but a cross build's -L names the other machine's Heddle. */
    if (!build->cross_target)
        COMMAND_ADD(build, step, arena_printf(arena, "-L%s/lib64", build->tools.toolkit));
    VEC_FOR_EACH (folder, &options->library_folders)
        COMMAND_ADD(build, step, arena_printf(arena, "-L%s", *folder));
    VEC_FOR_EACH (option, &options->linker)
        COMMAND_ADD(build, step, "-Xlinker", *option);
    /* As with nvcc, the order of libraries does not matter. */
    COMMAND_ADD(build, step, "-Wl,--start-group");
    VEC_FOR_EACH (input, inputs) {
        if (strcmp(*input, "-lgomp") != 0)
            COMMAND_ADD(build, step, *input);
    }
    add_openmp(build, step, inputs);
    /* Both names lead to libheddle. CMake reads this line to learn which runtime to link. */
    const char *cudart = options->cudart ? options->cudart : "static";
    if (strcmp(cudart, "none") != 0)
        COMMAND_ADD(build, step, strcmp(cudart, "shared") == 0 ? "-lcudart" : "-lcudart_static");
    COMMAND_ADD(build, step, "-Wl,--end-group", "-Wl,--enable-new-dtags");
    add_run_path(build, step, build->tools.library);
    words_append(arena, &step->command, &options->host);
    COMMAND_ADD(build, step, "-lstdc++", "-lm", "-pthread");
    return program;
}

Product archive_plan(Build *build, const Words *objects, Step *need)
{
    const Options *options = build->options;
    const char *own = toolchain_llvm_file(&build->tools, build->arena, "llvm-ar");
    const char *archiver = own && !path_find_program(build->arena, "ar") ? own : "ar";
    Product archive = {build_scratch(build, ".a"), plan_add(build, need)};
    COMMAND_ADD(build, archive.step, options->archiver ? options->archiver : archiver, "qcs");
    words_append(build->arena, &archive.step->command, &options->archive);
    COMMAND_ADD(build, archive.step, archive.path);
    words_append(build->arena, &archive.step->command, objects);
    return archive;
}
