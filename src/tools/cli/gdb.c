#include <stdio.h>
#include <string.h>

#include "compiler/driver/toolchain.h"
#include "tools/cli/commands.h"

static const char usage[] =
    "Usage: heddle gdb [GDB OPTION]... PROGRAM\n"
    "Runs gdb with commands for CUDA threads, which 'help cuda' lists. Kernels run on the CPU.\n\n"
    "Examples:\n"
    "  heddle cc -g -G app.cu -o app && heddle gdb ./app\n"
    "  heddle gdb -ex 'cuda break app.cu:12 block 3 thread 7' -ex run ./app\n";

int cmd_gdb(int argc, char **argv)
{
    static Arena arena;
    if (cli_asks_for_help(argc, argv))
        return fputs(usage, stdout) < 0;
    const char *script =
        arena_printf(&arena, "%s/share/heddle/gdb.py", toolchain_find(&arena).root);
    const char *opening[] = {"gdb", "-ix", script};
    const char **words = ARENA_ARRAY(&arena, const char *, ARRAY_LEN(opening) + argc);
    memcpy((void *)words, (void *)opening, sizeof opening);
    memcpy((void *)(words + ARRAY_LEN(opening)), (void *)(argv + 1), argc * sizeof *argv);
    return cli_replace_process((char *const *)words);
}
