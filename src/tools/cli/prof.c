#include <string.h>

#include "tools/cli/commands.h"
#include "tools/cli/stand_ins.h"
#include "tools/prof/command/command.h"

int cmd_prof(int argc, char **argv)
{
    (void)argc;
    static Arena arena;
    if (strcmp(argv[0], "nvvp") == 0)
        return prof_view_main(argv + 1);
    stand_ins_offer(&arena);
    return prof_main(argv + 1);
}
