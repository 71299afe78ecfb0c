/* The files of a build, from its start to its end. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "compiler/driver/build.h"

static void hold_signals(Build *build)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    sigemptyset(&build->awaited);
    for (size_t i = 0; i < ARRAY_LEN(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&build->awaited, endings[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&build->awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &build->awaited, &build->original_mask);
}

bool build_open(Build *build)
{
    build->names.arena = build->preludes.arena = build->arena;
    build->printer = (MessagePrinter){
        .arena = build->arena,
        .hide_warnings = build->options->no_warnings,
        .shown.arena = build->arena,
    };
    hold_signals(build);

    const char *named = getenv("TMPDIR");
    const char *folders[] = {named && *named ? named : "/tmp", "/tmp", "/var/tmp", "."};
    int cause = 0;
    for (size_t i = 0; !build->scratch && i < ARRAY_LEN(folders); i++) {
        const char *folder = path_absolute(build->arena, folders[i]);
        build->scratch = mkdtemp(arena_printf(build->arena, "%s/heddle-XXXXXX", folder));
        cause = cause ? cause : errno;
    }
    if (build->scratch)
        return true;
    diag_error(build->diag, NOWHERE, "cannot make a temporary folder in '%s': %s", folders[0],
               strerror(cause));
    diag_help(build->diag, NOWHERE, "set TMPDIR to a folder that you can write to");
    return false;
}

void build_close(Build *build)
{
    if (build->scratch)
        folder_remove(build->scratch);
    build->scratch = NULL;
    if (build->interruption)
        raise(build->interruption);
    sigprocmask(SIG_SETMASK, &build->original_mask, NULL);
}

void build_note_tools(Build *build)
{
    const Toolchain *tools = &build->tools;
    WORDS_ADD(build->arena, &build->files_read, tools->self, tools->clang, tools->front_end,
              tools->ptxgen, tools->assembler,
              arena_printf(build->arena, "%s/heddle/math.bc", tools->library),
              build->host_compiler);
    words_append(build->arena, &build->files_read, &build->options->option_files);
}

static const char *fresh_name(Build *build, const char *folder, const char *stem,
                              const char *suffix)
{
    const char *path = arena_printf(build->arena, "%s/%s%s", folder, stem, suffix);
    for (unsigned copy = 2; map_get_string(&build->names, path); copy++)
        path = arena_printf(build->arena, "%s/%s-%u%s", folder, stem, copy, suffix);
    map_put_string(&build->names, path, build);
    return path;
}

const char *build_intermediate(Build *build, const char *source, const char *suffix)
{
    enum { LONGEST_STEM = 180 }; /* leaves room for any suffix in a file's name */
    const Options *options = build->options;
    const char *kept = options->keep_folder ? options->keep_folder : ".";
    const char *stem =
        arena_printf(build->arena, "%.*s", LONGEST_STEM, path_stem(build->arena, source));
    return fresh_name(build, options->keep ? kept : build->scratch, stem, suffix);
}

const char *build_scratch(Build *build, const char *suffix)
{
    return fresh_name(build, build->scratch, "tmp", suffix);
}

bool build_read(Build *build, const char *path, Text *contents)
{
    *contents = (Text){.arena = build->arena};
    text_puts(contents, "");
    return file_read(path, contents) ||
           diag_error(build->diag, NOWHERE, "cannot read '%s': %s", path, strerror(errno));
}

bool build_write(Build *build, const char *path, const void *bytes, size_t size)
{
    return file_write(path, bytes, size) ||
           diag_error(build->diag, NOWHERE, "cannot write '%s': %s", path, strerror(errno));
}

static bool publish(Build *build, Step *step)
{
    const char **paths = (const char **)step->context, *from = paths[0], *to = paths[1];
    if (!starts_with(from, build->scratch)) {
        /* --keep wants the original to stay. */
        Text contents;
        from = build_scratch(build, ".copy");
        if (!build_read(build, paths[0], &contents) ||
            !build_write(build, from, contents.bytes, contents.length))
            return false;
    }
    return file_publish(from, to) ||
           diag_error(build->diag, NOWHERE, "cannot write '%s': %s", to, strerror(errno));
}

Step *plan_publish(Build *build, Step *need, const char *from, const char *to)
{
    Step *step = plan_add(build, need);
    step->summary = arena_printf(build->arena, "move %s to %s", from, to);
    step->prepare = publish;
    step->context =
        arena_copy(build->arena, (const void *)(const char *[]){from, to}, 2 * sizeof from);
    return step;
}
