#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "compiler/driver/toolchain.h"
#include "tools/check/report/command.h"
#include "tools/cli/commands.h"
#include "tools/cli/stand_ins.h"

int cmd_check(int argc, char **argv)
{
    (void)argc;
    static Arena arena;
    Toolchain toolchain = toolchain_find(&arena);
    const char *addr2line = toolchain_llvm_file(&toolchain, &arena, "llvm-addr2line");
    CheckTools tools = {
        {addr2line ? addr2line : path_find_program(&arena, "addr2line"), toolchain.include},
        toolchain.self,
        toolchain.library,
    };
    /* The checker runs only on the CPU. */
    setenv("HEDDLE_DEVICE", "cpu", true);
    stand_ins_offer(&arena);
    return check_main(argv + 1, strcmp(argv[0], "check") != 0, &tools);
}
