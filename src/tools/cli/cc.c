#include "compiler/driver/cc.h"
#include "base/file.h"
#include "tools/cli/commands.h"
#include "tools/cli/stand_ins.h"

/* As nvcc would, this asks -ccbin's compiler, or else GCC. */
static int ask_host_compiler(Build *build)
{
    Arena *arena = build->arena;
    const char *named = build->options->host_compiler ? build->options->host_compiler : "gcc";
    const char *in_folder = path_find_program(arena, arena_printf(arena, "%s/gcc", named));
    Words command = {0};
    VEC_PUSH(arena, &command, in_folder ? in_folder : named);
    words_append(arena, &command, &build->options->host);
    VEC_PUSH(arena, &command, NULL);
    return cli_replace_process((char *const *)command.items);
}

int cmd_cc(int argc, char **argv)
{
    static Arena arena;
    Diag diag = {.text.arena = &arena};
    Words words = {(const char **)argv + 1, argc - 1, argc - 1};
    Build build;
    /* --ptxas means NVIDIA's assembler, and never ours. */
    stand_ins_hide_programs(&arena);
    if (!cc_configure(&build, &arena, &diag, &words, cli_native_arch))
        return cli_finish(&diag, false);
    if (cc_answer_question(&build))
        return 0;
    if (build.options->asks_host_compiler)
        return ask_host_compiler(&build);
    const char *built = build.options->built_program;
    int status = cli_finish(&diag, built || cc_build(&build, NULL));
    if (status != 0 || !build.options->run || build.options->dry_run)
        return status;

    Words command = {0};
    VEC_PUSH(&arena, &command, path_absolute(&arena, built ? built : cc_program_path(&build)));
    words_append(&arena, &command, &build.options->run_arguments);
    VEC_PUSH(&arena, &command, NULL);
    return cli_replace_process((char *const *)command.items);
}
