# What each option for host code does to the program.
. "$HERE/cc.bash"

cat >host.cu <<'END'
#include <stdio.h>
#ifdef _OPENMP
#include <omp.h>
#endif
__global__ void store(int *p) { *p = 5; }
int main(int count, char **)
{
    int *managed, *small = (int *)calloc(1, sizeof(int)), threads = 0;
    cudaMallocManaged(&managed, sizeof(int));
    store<<<1, 1>>>(managed);
    cudaDeviceSynchronize();
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads++;
    printf("%d from the device, %d threads", *managed + small[count - 1], threads);
#ifdef __OPTIMIZE__
    printf(", optimised");
#endif
    puts("");
    free(small);
}
END
expect_prints "5 from the device, 1 threads" nvcc host.cu -m64 -run
expect_prints "5 from the device, 3 threads, optimised" \
    nvcc host.cu -O2 -g -Xcompiler -fopenmp,-Wall,-export-dynamic -lgomp -Xlinker --defsym=marker=1 -run
nm -D a.out >symbols
expect_contains symbols " marker"
readelf --debug-dump=info a.out >info
expect_contains info DW_TAG_variable

expect_prints "5 from the device, 1 threads" nvcc host.cu -Xcompiler -fsanitize=address -run
expect_refusal heap-buffer-overflow -- ./a.out overflow

expect_prints "" nvcc -c host.cu --coverage
expect_prints "5 from the device, 1 threads" nvcc host.o -Xcompiler --coverage -run
[[ -s host.gcno && -s host.gcda ]] || fail "no coverage files beside the object"

cat >which.cpp <<'END'
#include <cstdio>
int main()
{
#ifdef __clang__
    puts("clang");
#else
    puts("gcc");
#endif
#ifndef __cpp_exceptions
    puts("no exceptions");
#endif
}
END
expect_prints $'clang\nno exceptions' nvcc which.cpp -noeh -pg -run
[ -s gmon.out ] || fail "-pg left no profile"
expect_prints gcc nvcc which.cpp -ccbin g++ -run
expect_prints gcc nvcc which.cpp --compiler-bindir "$(dirname "$(type -P g++)")" -run
expect_refusal "cannot find the host compiler 'g++-0'" -- nvcc which.cpp -ccbin g++-0

echo 'int cudaFree(void *); int main(void) { return cudaFree(0); }' >calls.c
expect_prints "" nvcc calls.c -cudart shared -lcudadevrt -lculibos -lnvToolsExt -lcuda -lm -ldl -run
expect_refusal cudaFree -- nvcc calls.c -cudart none

cat >warns.cpp <<'END'
[[deprecated]] int old();
struct S { int a, b; S() : b(1), a(old()) {} };
END
expect_status 0 nvcc -c warns.cpp -Wreorder
expect_contains stderr "is deprecated"
expect_contains stderr "initialized after"
expect_prints "" nvcc -c warns.cpp -w
expect_prints "" nvcc -c warns.cpp -Wno-deprecated-declarations
expect_refusal "is deprecated" -- nvcc -c warns.cpp -Werror all-warnings
expect_refusal "is deprecated" -- nvcc -c warns.cpp --Werror=deprecated-declarations
expect_refusal "unknown option '-Wshadow'" -- nvcc -c warns.cpp -Wshadow
expect_refusal "is deprecated" -- \
    nvcc -c warns.cpp -forward-unknown-to-host-compiler -pedantic -Xcompiler -Werror

echo 'template <int N> int deep = deep<N - 1>; template <> int deep<0> = 0; int n = deep<20>;' >deep.cpp
expect_refusal "maximum depth of 10" -- nvcc -c deep.cpp --ftemplate-depth 10

# Options that only GCC has.
write_hello
expect_status 0 nvcc hello.cu -Xcompiler -fno-gnu-unique,-fipa-pta,-std=c99 -run
expect_equal "$(cat stdout)" "hello from 750"
expect_equal "$(grep -c "lacks the host option '-fno-gnu-unique'" stderr)" 1
expect_refusal "cannot be linked with -static" -- nvcc calls.c -Xcompiler -static

cat >fake-ar <<'END'
#!/bin/sh
echo "$1 $2" >"$3"
END
chmod +x fake-ar
expect_prints "" nvcc -lib host.o -arbin ./fake-ar -Xarchive --thin
expect_equal "$(cat a.a)" "qcs --thin"

# With no -march, the host rounds a product before it adds, even of constants; the device fuses them.
cat >fused.cu <<'END'
#include <stdio.h>
__host__ __device__ double square_plus(double x, double y) { return x * x + y; }
__global__ void compare(double x, double y, double host) { printf("%e\n", fabs(square_plus(x, y) - host)); }
int main()
{
    compare<<<1, 1>>>(2.891903, -3.980364, square_plus(2.891903, -3.980364));
    return cudaDeviceSynchronize();
}
END
[ "$(uname -m)" != x86_64 ] || expect_prints 8.881784e-16 nvcc -O2 fused.cu -run
