#include "tools/cli/stand_ins.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/driver/toolchain.h"
#include "driver/nvidia/nvidia.h"
#include "tools/cli/commands.h"

/* Names the folder of the stand-ins while they are in force. */
#define STAND_INS_VARIABLE "HEDDLE_STAND_INS"

/* The programs have a folder of their own, because CMake looks for libraries on PATH too. */
static const char *programs_in(Arena *arena, const char *folder)
{
    return arena_printf(arena, "%s/bin", folder);
}

/* Without these, Triton would use the copies of NVIDIA's files that it carries. */
static const struct {
    const char *variable, *file;
} triton_files[] = {
    {"TRITON_LIBCUDA_PATH", "."},
    {"TRITON_LIBDEVICE_PATH", "../libdevice.bc"},
    {"TRITON_PTXAS_PATH", "bin/ptxas"},
    {"TRITON_PTXAS_BLACKWELL_PATH", "bin/ptxas"},
};

/* Even a card that CUDA_VISIBLE_DEVICES hides counts, as the command may make it visible again. */
static bool machine_has_gpu(Arena *arena)
{
    static DriverTable unused;
    static const char selection[] = "CUDA_VISIBLE_DEVICES";
    const char *selected = getenv(selection) ? arena_strdup(arena, getenv(selection)) : NULL;
    unsetenv(selection);
    NvidiaProblem problem;
    bool has_gpu = nvidia_fill(&unused, &problem) || problem.card_is_present;
    if (selected)
        setenv(selection, selected, true);
    return has_gpu;
}

static bool cpu_is_the_device(Arena *arena)
{
    const char *choice = getenv("HEDDLE_DEVICE");
    bool is_chosen = choice && *choice && strcmp(choice, "auto") != 0;
    return is_chosen ? strcmp(choice, "cpu") == 0 : !machine_has_gpu(arena);
}

void stand_ins_hide_programs(Arena *arena)
{
    const char *folder = getenv(STAND_INS_VARIABLE);
    if (folder)
        cli_remove_from_path(arena, "PATH", programs_in(arena, folder));
}

/* Undoes what an enclosing `heddle exec` did, as the device may be another now. */
static void withdraw(Arena *arena)
{
    const char *folder = getenv(STAND_INS_VARIABLE);
    if (!folder)
        return;
    stand_ins_hide_programs(arena);
    cli_remove_from_path(arena, "LD_LIBRARY_PATH", folder);
    for (size_t i = 0; i < ARRAY_LEN(triton_files); i++)
        unsetenv(triton_files[i].variable);
    unsetenv(STAND_INS_VARIABLE);
}

void stand_ins_offer(Arena *arena)
{
    const char *library = toolchain_find(arena).library;
    const char *folder = arena_printf(arena, "%s/heddle/stand-ins", library);
    cli_prepend_to_path(arena, "PYTHONPATH", arena_printf(arena, "%s/heddle/python", library));
    withdraw(arena);
    if (!cpu_is_the_device(arena))
        return;
    setenv(STAND_INS_VARIABLE, folder, true);
    cli_prepend_to_path(arena, "PATH", programs_in(arena, folder));
    cli_prepend_to_path(arena, "LD_LIBRARY_PATH", folder);
    for (size_t i = 0; i < ARRAY_LEN(triton_files); i++)
        setenv(triton_files[i].variable, arena_printf(arena, "%s/%s", folder, triton_files[i].file),
               true);
}
