#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os/process.h"
#include "compiler/driver/build_cache.h"
#include "compiler/driver/cc.h"
#include "compiler/driver/search_path.h"
#include "format/cubin/cpu.h"
#include "tools/cli/commands.h"

static const char usage[] = "Usage: heddle run [OPTION]... FILE... [-- ARGUMENT...]\n"
                            "Builds a program and runs it. The program is cached until a file that "
                            "it was built from changes.\n"
                            "The options are those of 'heddle cc'; the status is the program's, or "
                            "1 if it does not build.\n\n"
                            "Examples:\n"
                            "  heddle run hello.cu\n"
                            "  heddle run -O3 -DN=4096 main.cu kernels.cu -lcublas -- input.txt\n"
                            "  HEDDLE_DEVICE=cpu heddle run hello.cu\n";

static Digest request_key(const Build *build, const Words *words)
{
    Hasher key = hasher_start();
    hasher_add_string(&key, "run 1");
    hasher_add_string(&key, build->tools.root);
    hasher_add_string(&key, build->tools.clang ? build->tools.clang : "");
    hasher_add_string(&key, build->tools.cccl ? build->tools.cccl : "");
    hasher_add_string(&key, cubin_cpu_name(cubin_host_cpu()));
    build_cache_add_environment(build->arena, &key);
    VEC_FOR_EACH (word, words)
        hasher_add_string(&key, *word);
    VEC_FOR_EACH (target, &build->options->targets)
        hasher_add(&key, &target->virtual.number, sizeof target->virtual.number);
    /* Some file systems keep times to the second, and sources are what people edit quickly. */
    VEC_FOR_EACH (input, &build->options->inputs) {
        Text source = {.arena = build->arena};
        if (input->kind != INPUT_LIBRARY && input->kind != INPUT_LINKED &&
            file_read(input->path, &source))
            hasher_add(&key, text_string(&source), source.length + 1);
    }
    return hasher_finish(&key);
}

/* These ask to see the build, or for files that it leaves behind. */
static bool must_build(const Options *options)
{
    return options->verbose || options->dry_run || options->keep || options->explain ||
           options->resource_usage || options->write_dependencies ||
           words_have_prefix(&options->host, "--coverage");
}

/* From the cache where it can, as debuggers and sanitizers look for the program's file. */
static int run_program(Diag *diag, const char *path, const void *bytes, size_t size, char **argv)
{
    diag_flush(diag);
    if (path)
        execv(path, argv);
    process_replace_with_image(bytes, size, argv);
    diag_error(diag, NOWHERE, "cannot run the program, from the cache or from memory: %s",
               strerror(errno));
    diag_help(diag, NOWHERE, "set HEDDLE_CACHE_DIR to a folder where programs may run");
    return cli_finish(diag, false);
}

static bool check_makes_program(const Options *options)
{
    const char *option = options->phase != PHASE_LINK ? options->phase_option
                         : options->shared            ? "-shared"
                         : options->precompile        ? "--precompile"
                         : options->output            ? "-o"
                                                      : NULL;
    if (!option)
        return true;
    diag_error(options->diag, NOWHERE, "'heddle run' leaves no file, so it does not take %s",
               option);
    diag_help(options->diag, NOWHERE,
              "use 'heddle cc' for that; the program's own arguments go after '--'");
    return false;
}

static char **program_arguments(const Build *build, char **rest)
{
    const Options *options = build->options;
    Words argv = {0};
    const char *source = options->inputs.count ? options->inputs.items[0].path : "a";
    VEC_PUSH(build->arena, &argv,
             arena_printf(build->arena, "./%s", path_stem(build->arena, source)));
    words_append(build->arena, &argv, &options->run_arguments);
    words_add(build->arena, &argv, (const char *const *)rest);
    VEC_PUSH(build->arena, &argv, NULL);
    return (char **)argv.items;
}

int cmd_run(int argc, char **argv)
{
    static Arena arena;
    Diag diag = {.text.arena = &arena};
    Words words = {0};
    int next = 1;
    for (; next < argc && strcmp(argv[next], "--") != 0; next++)
        VEC_PUSH(&arena, &words, argv[next]);
    Build build;
    if (!cc_configure(&build, &arena, &diag, &words, cli_native_arch)) {
        if (next == argc && build.options->inputs.count > 1)
            diag_help(&diag, NOWHERE, "the program's own arguments go after '--'");
        return cli_finish(&diag, false);
    }
    if (build.options->help)
        return fputs(usage, stdout) < 0;
    if (cc_answer_question(&build))
        return 0;
    if (!check_makes_program(build.options))
        return cli_finish(&diag, false);

    char **arguments = program_arguments(&build, argv + next + (next < argc));
    Digest request = request_key(&build, &words);
    CacheEntry cached;
    Text files, program;
    if (!must_build(build.options) && build_cache_lookup(&arena, &request, &files, &cached))
        return run_program(&diag, cached.path, cached.data, cached.size, arguments);

    int64_t started = build_cache_now();
    build.is_for_run = true;
    bool built = cc_build(&build, &program);
    if (!built || build.options->dry_run)
        return cli_finish(&diag, built);
    if (!search_path_note_misses(&build))
        return run_program(&diag, NULL, program.bytes, program.length, arguments);
    build_note_tools(&build);
    files = file_list_pack(&arena, &build.files_read);
    build_cache_store(&request, &files, started, &program);
    const char *path = build_cache_lookup(&arena, &request, &files, &cached) ? cached.path : NULL;
    return run_program(&diag, path, program.bytes, program.length, arguments);
}
