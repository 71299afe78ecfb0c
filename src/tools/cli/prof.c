#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/util.h"
#include "tools/cli/commands.h"
#include "tools/cli/stand_ins.h"
#include "tools/prof/command/command.h"
#include "tools/smi/snapshot.h"

static bool asks_for_prediction(char **argv)
{
    const char *card = getenv("HEDDLE_EMULATE"), *device = getenv("HEDDLE_DEVICE");
    for (; *argv; argv++)
        if (starts_with(*argv, "--emulate"))
            return true;
    return (card && *card) || (device && strcmp(device, "cpu") == 0);
}

/* Where there is a GPU, NVIDIA's own tool can measure it, so ours stands aside. */
static char *find_nvidias_tool(Arena *arena, char **argv)
{
    if (asks_for_prediction(argv) || snapshot_gpus(&(Snapshot){.arena = arena}) || !getenv("PATH"))
        return NULL;
    char *folders = arena_strdup(arena, getenv("PATH")), real[PATH_MAX];
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        char *path = path_find_program(arena, arena_printf(arena, "%s/%s", folder, argv[0]));
        if (path && realpath(path, real) && !ends_with(real, "/heddle"))
            return path;
    }
    return NULL;
}

int cmd_prof(int argc, char **argv)
{
    (void)argc;
    static Arena arena;
    if (strcmp(argv[0], "nvvp") == 0)
        return prof_view_main(argv + 1);
    bool is_ncu = strcmp(argv[0], "ncu") == 0, is_nsys = strcmp(argv[0], "nsys") == 0;
    char *nvidias = is_ncu || is_nsys ? find_nvidias_tool(&arena, argv) : NULL;
    if (nvidias) {
        argv[0] = nvidias;
        return cli_replace_process(argv);
    }
    stand_ins_offer(&arena);
    return (is_ncu ? prof_ncu_main : is_nsys ? prof_nsys_main : prof_main)(argv + 1);
}
