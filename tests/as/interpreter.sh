# A pointer that is carried round a loop with a wide switch has countless paths back to its start.
{
    echo '__global__ void interpret(const int *code, int *stack, int length) {'
    echo '    int *top = stack + code[threadIdx.x]; unsigned sum = 0;'
    echo '    for (int at = 0; at < length; at++) switch (code[at]) {'
    for ((op = 0; op < 256; op++)); do
        echo "    case $op: sum = sum * $((2 * op + 3)) + top[$op]; top += $((op % 10 == 0)) * (sum & 3); break;"
    done
    echo '    } *top = sum; }'
} >interpret.cu
nvcc -O3 -ptx interpret.cu
"$HEDDLE_BUILD/libexec/heddle/heddle-as" interpret.ptx --block 128 --emit ir -o plan
grep -q "plan stage=" plan
[ "$(grep -c independent plan)" = 0 ]
