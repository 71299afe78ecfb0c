# Whatever stops a build or a run says what, and how to mend it.
. "$HERE/cc.bash"

printf '__host__ __device__ int f()\n{\n    return missing;\n}\n' >wrong.cu
expect_refusal "wrong.cu:3:12: error: " -- nvcc -c wrong.cu -arch=sm_80 -gencode arch=compute_75,code=sm_75
expect_equal "$(grep -c error stderr)" 1

write_hello
expect_refusal "cannot read 'absent.cu'" "check the name" -- "$HEDDLE" run absent.cu
expect_refusal "no input files" -- nvcc
expect_refusal "unknown option '--use-fast-math'" "did you mean '--use_fast_math'" -- \
    nvcc --use-fast-math hello.cu
expect_refusal "-Xcompiler -funroll-loops" -- nvcc -funroll-loops hello.cu
expect_refusal "put a space before '-code=sm_53'" -- nvcc -arch=compute_53-code=sm_53 hello.cu
expect_refusal "put a space before '-o'" -- nvcc hello.cu-o hello
expect_refusal "the dash that web pages print" -- nvcc hello.cu –o hello
expect_refusal "would overwrite the input" -- nvcc hello.cu -o ./hello.cu
expect_refusal "-o needs a value" -- nvcc hello.cu -o
expect_refusal "64-bit only" -- nvcc -m32 hello.cu
expect_refusal "go after '--'" -- "$HEDDLE" run hello.cu 1000
expect_refusal "HEDDLE_CLANG" "apt install clang-22" -- env HEDDLE_CLANG=/nonexistent nvcc hello.cu
printf '#!/bin/sh\necho clang version 14.0.6\n' >old-clang && chmod +x old-clang
expect_refusal "needs Clang 22" "14.0.6" -- env HEDDLE_CLANG="$PWD/old-clang" nvcc hello.cu
printf 'int x;\n#pragma clang __debug parser_crash\n' >crash.cu
expect_refusal "a fault in Heddle" "crash.cu:2" -- nvcc -c crash.cu
echo 'int f(void) { return 0; }' >part.c
expect_refusal "add -c" -- nvcc part.c
expect_refusal "cuDNN, which Heddle does not provide" -- nvcc part.c -shared -lcudnn_absent

printf '__global__ void k()\n{\n    asm volatile("frobnicate.b32;");\n}\n' >odd.cu
expect_refusal frobnicate odd.cu:3 -- nvcc -c odd.cu

expect_status 1 env HEDDLE_DEVICE=none "$HEDDLE" doctor
expect_contains stdout "unset HEDDLE_DEVICE"
expect_status 0 "$HEDDLE" doctor
expect_contains stdout "built, ran and gave the right result"
expect_status 1 env HEDDLE_CLANG=/nonexistent "$HEDDLE" doctor
expect_contains stdout "apt install clang-22"
