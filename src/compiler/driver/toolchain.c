#include "compiler/driver/toolchain.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/os/process.h"

#define CLANG_MAJOR "22"

static const char *find_clang(Arena *arena, const char *root)
{
    const char *named = getenv("HEDDLE_CLANG");
    if (named && *named)
        return path_find_program(arena, named);
    const char *places[] = {
        arena_printf(arena, "%s/libexec/heddle/llvm/bin/clang++", root),
        HEDDLE_LLVM_BINDIR "/clang++",
        "clang++-22",
    };
    const char *found = NULL;
    for (size_t i = 0; !found && i < ARRAY_LEN(places); i++)
        found = path_find_program(arena, places[i]);
    return found;
}

static const char *real_path(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return arena_strdup(arena, realpath(path, real) ? real : path);
}

Toolchain toolchain_find(Arena *arena)
{
    const char *self = process_executable(), *folder = path_folder(arena, self);
    const char *root = path_folder(
        arena, ends_with(folder, "/libexec/heddle") ? path_folder(arena, folder) : folder);
    const char *clang = find_clang(arena, root);
    const char *cccl = arena_printf(arena, "%s/share/heddle/cccl", root);
    return (Toolchain){
        .self = self,
        .root = root,
        .include = arena_printf(arena, "%s/include/heddle", root),
        .library = arena_printf(arena, "%s/lib", root),
        .toolkit = arena_printf(arena, "%s/lib/heddle/cuda", root),
        .private_copies = arena_printf(arena, "%s/lib/heddle/private", root),
        .assembler = arena_printf(arena, "%s/libexec/heddle/heddle-as", root),
        .ptxgen = arena_printf(arena, "%s/libexec/heddle/heddle-ir", root),
        .front_end = arena_printf(arena, "%s/libexec/heddle/heddle-front", root),
        .clang = clang,
        .llvm = clang ? path_folder(arena, real_path(arena, clang)) : NULL,
        .cccl = file_exists(cccl) ? cccl : NULL,
    };
}

static bool check_clang_version(const Toolchain *tools, Diag *diag)
{
    Arena *arena = diag->text.arena;
    if (file_exists(arena_printf(arena, "%s/../lib/clang/" CLANG_MAJOR "/include", tools->llvm)))
        return true;
    ProcessSpec spec = {.path = tools->clang,
                        .words = (const char *[]){tools->clang, "--version", NULL}};
    ProcessResult run = process_run(&spec, "", 0);
    const char *banner = run.error ? "" : run.output;
    diag_error(diag, NOWHERE, "Heddle needs Clang " CLANG_MAJOR " itself, but '%s' is '%.*s'",
               tools->clang, (int)strcspn(banner, "\n"), banner);
    process_result_free(&run);
    return false;
}

static bool check_clang(const Toolchain *tools, Diag *diag)
{
    const char *named = getenv("HEDDLE_CLANG");
    if (tools->clang)
        return check_clang_version(tools, diag);
    if (named && *named)
        return diag_error(diag, NOWHERE, "cannot find Clang at '%s', which HEDDLE_CLANG names",
                          named);
    return diag_error(diag, NOWHERE, "cannot find Clang 22, which compiles CUDA source");
}

bool toolchain_can_compile(const Toolchain *tools, Diag *diag)
{
    if (!check_clang(tools, diag)) {
        diag_help(diag, NOWHERE,
                  "install it ('apt install clang-22', or conda-forge's 'clangxx=22'), "
                  "or set HEDDLE_CLANG to its clang++");
        return false;
    }
    const char *parts[] = {tools->include, tools->front_end, tools->ptxgen};
    for (size_t i = 0; i < ARRAY_LEN(parts); i++) {
        if (file_exists(parts[i]))
            continue;
        diag_error(diag, NOWHERE, "'%s' is missing", parts[i]);
        diag_help(
            diag, NOWHERE,
            "install Heddle again; to put it on PATH, link to bin/heddle rather than copy it");
        return false;
    }
    return true;
}

const char *toolchain_llvm_file(const Toolchain *tools, Arena *arena, const char *path)
{
    char real[PATH_MAX];
    const char *full = tools->llvm ? arena_printf(arena, "%s/%s", tools->llvm, path) : "";
    if (!realpath(path_folder(arena, full), real) || !file_exists(full))
        return NULL;
    return arena_printf(arena, "%s/%s", real, path_name(full));
}

const char *toolchain_openmp(const Toolchain *tools, Arena *arena)
{
    const char *copy = arena_printf(arena, "%s/libomp.so", tools->private_copies);
    return file_exists(copy) ? copy : toolchain_llvm_file(tools, arena, "../lib/libomp.so");
}
