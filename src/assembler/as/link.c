#include "assembler/as/link.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/file.h"

static char *find_linker(Arena *arena)
{
    char self[PATH_MAX];
    const char *folder = realpath("/proc/self/exe", self) ? path_folder(arena, self) : ".";
    const char *places[] = {arena_printf(arena, "%s/llvm/bin/ld.lld", folder),
                            HEDDLE_LLVM_BINDIR "/ld.lld", "ld.lld-22", "ld.lld"};
    char *found = NULL;
    for (size_t i = 0; !found && i < ARRAY_LEN(places); i++)
        found = path_find_program(arena, places[i]);
    return found;
}

static bool run_linker(Diag *diag, char *linker, int input, int output)
{
    char *words[] = {
        linker,           "-shared",    "--threads=1",     "-Bsymbolic", "-z", "noexecstack",
        "--eh-frame-hdr", "--build-id", "/proc/self/fd/0", "-o",         "-",  NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    pid_t child = 0;
    int cause = posix_spawn(&child, linker, &files, NULL, words, environ), status = 0;
    posix_spawn_file_actions_destroy(&files);
    if (cause)
        return diag_error(diag, NOWHERE, "cannot run '%s': %s", linker, strerror(cause));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 || diag_error(diag, NOWHERE, "'%s' failed to link the cubin", linker);
}

static bool read_back(Diag *diag, int output, Text *object)
{
    size_t size = 0;
    char *linked = descriptor_read(output, &size);
    if (!linked)
        return diag_error(diag, NOWHERE, "cannot read the linked cubin: %s", strerror(errno));
    object->length = 0;
    text_append(object, linked, size);
    free(linked);
    return true;
}

bool as_link(Diag *diag, Text *object)
{
    char *linker = find_linker(object->arena);
    if (!linker) {
        diag_error(diag, NOWHERE, "cannot find ld.lld, which links cubins");
        diag_help(diag, NOWHERE, "install it ('apt install lld-22', or conda-forge's 'lld=22')");
        return false;
    }
    int input = descriptor_of_bytes("object", object->bytes, object->length);
    int output = descriptor_of_bytes("cubin", "", 0);
    bool succeeded =
        input >= 0 && output >= 0
            ? run_linker(diag, linker, input, output) && read_back(diag, output, object)
            : diag_error(diag, NOWHERE, "cannot make a file in memory: %s", strerror(errno));
    close(input);
    close(output);
    return succeeded;
}
