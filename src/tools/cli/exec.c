#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/foreign_sdk.h"
#include "compiler/driver/search_path.h"
#include "compiler/driver/toolchain.h"
#include "tools/cli/commands.h"
#include "tools/cli/stand_ins.h"

static const char usage[] =
    "Usage: heddle exec COMMAND [ARGUMENT]...\n"
    "Runs a command with Heddle as its CUDA toolkit: our nvcc and its companions come first on "
    "PATH,\n"
    "and CUDA_HOME, CUDA_PATH and CUDACXX name them. If the CPU is the device, libcuda.so.1 and\n"
    "NVIDIA's other libraries lead to Heddle too. Nothing changes outside that command.\n\n"
    "Examples:\n"
    "  heddle exec make\n"
    "  heddle exec cmake -B build && heddle exec cmake --build build\n"
    "  heddle exec python app.py\n"
    "  heddle exec bash\n";

static void append(Arena *arena, const char *variable, const char *folders)
{
    const char *old = getenv(variable);
    setenv(variable, old && *old ? arena_printf(arena, "%s:%s", old, folders) : folders, true);
}

/* A plain g++ then finds our headers, and never an installed SDK's. */
static void set_header_paths(Arena *arena, const Toolchain *tools)
{
    static const char *const variables[] = {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    Diag diag = {.text.arena = arena};
    SdkGuard guard = sdk_guard_make(arena, &diag, tools->include);
    diag_flush(&diag);
    Text path = {.arena = arena};
    for (size_t i = 0; i < ARRAY_LEN(variables); i++) {
        Words old = search_path_of_variable(arena, variables[i]);
        path.length = 0;
        text_puts(&path, tools->include);
        VEC_FOR_EACH (folder, &old) {
            if (!sdk_is_include_folder(arena, *folder))
                text_printf(&path, ":%s", *folder);
        }
        text_printf(&path, ":%s/samples", tools->include);
        if (guard.last)
            text_printf(&path, ":%s", guard.last);
        setenv(variables[i], path.bytes, true);
    }
    if (guard.first)
        append(arena, "CPATH", guard.first);
}

int cmd_exec(int argc, char **argv)
{
    static const char *const roots[] = {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"};
    static Arena arena;
    int first = argc > 1 && strcmp(argv[1], "--") == 0 ? 2 : 1;
    if (cli_asks_for_help(argc, argv) || first >= argc) {
        fputs(usage, first < argc ? stdout : stderr);
        return first < argc ? 0 : 2;
    }
    Toolchain tools = toolchain_find(&arena);
    const char *bin = arena_printf(&arena, "%s/bin", tools.toolkit);
    const char *lib = arena_printf(&arena, "%s/lib64", tools.toolkit);
    set_header_paths(&arena, &tools);
    for (size_t i = 0; i < ARRAY_LEN(roots); i++)
        setenv(roots[i], tools.toolkit, true);
    setenv("CUDA_BIN_PATH", bin, true); /* for CMake's old FindCUDA */
    setenv("CUDACXX", arena_printf(&arena, "%s/nvcc", bin), true);
    cli_prepend_to_path(&arena, "PATH", bin);
    /* A plain g++ then finds our -lcudart ahead of any installed SDK's, and what it links runs
     * outside `heddle exec` too, unless it has a run path of its own. */
    cli_prepend_to_path(&arena, "LIBRARY_PATH", lib);
    cli_prepend_to_path(&arena, "LD_RUN_PATH", tools.library);
    cli_prepend_to_path(&arena, "LD_LIBRARY_PATH", tools.library);
    /* CMake links for itself, and would give its programs no way to find our library. */
    setenv("CMAKE_TOOLCHAIN_FILE",
           arena_printf(&arena, "%s/cmake/Heddle/RunPath.cmake", tools.library), false);
    stand_ins_offer(&arena);
    return cli_replace_process(argv + first);
}
