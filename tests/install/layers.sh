# The build's check of src refuses each kind of fault, in a small tree of its own.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

# check STATUS FILE LINE: checks a tree whose only file holds that line.
check() {
    rm -rf src
    mkdir -p "src/$(dirname "$2")"
    echo "$3" >"src/$2"
    expect_status "$1" cmake -DSOURCE=src -P "$HEDDLE_SOURCE/cmake/Layers.cmake"
    tr -s ' \n' ' ' <stderr >said
}

refuses() {
    check 1 "$1" "$2"
    expect_contains said "$3"
}

check 0 runtime/a.c '#include "driver/table.h"'
check 0 base/os/a.c '    return fork() + syscall(1);'

refuses ptx/a.h '#include "assembler/ir/ir.h"' "which is in a later layer"
refuses driver/cpu/sched/a.c '#include "driver/cpu/graph/graph.h"' "which is in a later layer"
refuses ptx/a.c '#include "../runtime/call.h"' "must name its includes from src"
refuses runtime/a.c '#include "assembler/ir/ir.h"' "may not include"
refuses tools/check/layer/a.c '#include "driver/cpu/core/device.h"' "may not include"
refuses elsewhere/a.c '' "is in no layer"
for line in '#include <elf.h>' '    madvise(start, size, 0);' '    pid_t child = fork();' \
    '#ifdef __x86_64__' '    open("/proc/self/maps", 0);'; do
    refuses runtime/a.c "$line" "belongs behind base/os"
done
