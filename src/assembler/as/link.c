#include "assembler/as/link.h"

#include <string.h>

#include "base/file.h"
#include "base/os/process.h"

static char *find_linker(Arena *arena)
{
    const char *folder = path_folder(arena, process_executable());
    const char *places[] = {arena_printf(arena, "%s/llvm/bin/ld.lld", folder),
                            HEDDLE_LLVM_BINDIR "/ld.lld", "ld.lld-22", "ld.lld"};
    char *found = NULL;
    for (size_t i = 0; !found && i < ARRAY_LEN(places); i++)
        found = path_find_program(arena, places[i]);
    return found;
}

static bool run_linker(Diag *diag, const char *linker, Text *object)
{
    const char *words[] = {
        linker,           "-shared",    "--threads=1",      "-Bsymbolic", "-z", "noexecstack",
        "--eh-frame-hdr", "--build-id", PROCESS_STDIN_PATH, "-o",         "-",  NULL};
    ProcessResult run =
        process_run(&(ProcessSpec){.path = linker, .words = words}, object->bytes, object->length);
    if (run.error) {
        diag_error(diag, NOWHERE, "cannot run '%s': %s", linker, strerror(run.error));
    } else if (run.status) {
        diag_error(diag, NOWHERE, "'%s' failed to link the cubin\n%s", linker, run.messages);
    } else {
        object->length = 0;
        text_append(object, run.output, run.output_size);
    }
    process_result_free(&run);
    return !run.error && !run.status;
}

bool as_link(Diag *diag, Text *object)
{
    char *linker = find_linker(object->arena);
    if (!linker) {
        diag_error(diag, NOWHERE, "cannot find ld.lld, which links cubins");
        diag_help(diag, NOWHERE, "install it ('apt install lld-22', or conda-forge's 'lld=22')");
        return false;
    }
    return run_linker(diag, linker, object);
}
