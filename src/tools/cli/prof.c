#include <string.h>

#include "tools/cli/commands.h"
#include "tools/prof/command/command.h"

int cmd_prof(int argc, char **argv)
{
    (void)argc;
    return strcmp(argv[0], "nvvp") == 0 ? prof_view_main(argv + 1) : prof_main(argv + 1);
}
