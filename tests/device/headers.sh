# The headers in the company of users' macros and overloads, old language versions and host compilers.
# shellcheck source=tests/support/lib.bash
. "$HEDDLE_SOURCE/tests/support/lib.bash"
include=$HEDDLE_BUILD/include/heddle

cat >macros.cu <<'END'
#define N 512
#define M 64
#define K 16
#define T float
#define A 1
#define value 2
#define mask 3
#define tile 4
#define width 5
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_fp4.h>
#include <cuda_occupancy.h>
#include <cuda_pipeline.h>
#include <mma.h>
__global__ void scale(half *p) { p[threadIdx.x] *= half(N); }
END
expect_status 0 nvcc -std=c++11 -Wall -Werror all-warnings -ptx macros.cu

# Old programs use the forms without a mask, and bring their own overloads for double.
cat >legacy.cu <<'END'
__device__ double atomicAdd(double *p, double x) { return *p += x; }
__device__ double __shfl_up(double x, unsigned, int = 32) { return x; }
__global__ void sum(int *p, double *q)
{
    *p = __shfl_down(*p, 1);
    atomicAdd(q, __shfl_up(*q, 1));
}
END
expect_status 0 nvcc -c legacy.cu
expect_contains stderr "use __shfl_down_sync"
expect_equal "$(grep -c warning: stderr)" 1

# NVIDIA's __ldg is no template, so a program's own can be one, and can be built on it.
cat >own_ldg.cu <<'END'
#include <crt/host_defines.h>
#include <texture_fetch_functions.h>
struct Pair { int first, second; };
template <class T> __device__ T __ldg(const T *p) { return T{__ldg(&p->second), __ldg(&p->first)}; }
__device__ Pair pair = {1, 2};
__global__ void show() { printf("%d\n", __ldg(&pair).first); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
expect_equal "$(nvcc -run own_ldg.cu)" 2

cat >plain.c <<'END'
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <device_launch_parameters.h>
int main(void)
{
    __half_raw raw = {0};
    dim3 shape = {1, 1, 1};
    return cuCabsf(make_cuComplex(3, 4)) != 5 || make_int2(raw.x, shape.z).y != 1;
}
END
gcc -std=c99 -Wall -Wextra -pedantic -Werror -I"$include" plain.c -lm -o plain
./plain || fail "wrong results in C"

cat >host.cpp <<'END'
#include <cooperative_groups.h>
#include <cuda_fp4.h>
int main()
{
    half2 pair = __floats2half2_rn(1.5f, 65519.0f) * __float2half2_rn(0.5f);
    return __high2float(pair) != 32752 || float(__nv_fp8_e4m3(1000)) != 448 || int(__nv_bfloat16(257)) != 256;
}
END
g++ -std=c++11 -O2 -Wall -Wextra -Werror -I"$include" host.cpp -o host
./host || fail "wrong results in host C++"

printf 'void forgot_global(int *p)\n{\n    p[threadIdx.x] = 1;\n}\n' >forgot.cu
expect_status 0 nvcc -c forgot.cu
expect_contains stderr "forgot.cu:3:"
expect_contains stderr "host code cannot use 'threadIdx'"
echo 'int main() {}' >>forgot.cu
expect_status 1 nvcc -w forgot.cu
expect_contains stderr "mark the function __global__"
