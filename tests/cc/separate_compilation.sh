# Device functions and variables across files and static libraries.
. "$HERE/cc.bash"

cat >a.cu <<'END'
__device__ int offset = 100;
__constant__ int factor = 3;
static __device__ int own() { return 1; }
__device__ int scale(int x) { return factor * x + offset + own(); }
END
cat >b.cu <<'END'
extern __device__ int offset;
__device__ int scale(int x);
static __device__ int own() { return 7; }
__global__ void show() { printf("%d\n", scale(own())); }
int main()
{
    int value = 200;
    cudaMemcpyToSymbol(offset, &value, sizeof value);
    show<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
END
expect_prints "" nvcc -w --gpu-architecture=sm_50 --device-c a.cu b.cu
expect_prints 222 nvcc -w --gpu-architecture=sm_50 a.o b.o -run

nvcc -lib a.o -o libscale.a
expect_prints 222 nvcc -L. -lscale b.o -run

expect_prints "" nvcc -dlink b.o libscale.a
g++ b.o a_dlink.o libscale.a -L"$CUDA_HOME/lib64" -lcudart -lcudadevrt -o by_gxx
expect_prints 222 ./by_gxx
expect_prints 222 nvcc -nodlink b.o a_dlink.o a.o -run

expect_refusal "scale(int)" offset -- nvcc b.o
expect_refusal "needs a device link" -- nvcc --no-device-link a.o b.o
nvcc -dc a.cu -arch=sm_50 -o again.o
expect_refusal "scale(int)" -- nvcc -dlink a.o again.o b.o
expect_refusal "b.cu:4:" "'scale(int)' is not defined" -rdc=true -- nvcc -dw b.cu

# Code for a later GPU is linked though the CPU could not run it.
cat >later.cu <<'END'
#include <stdio.h>
__device__ int offset = 7;
__global__ void show()
{
    int rank = 0;
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
#endif
    printf("%d\n", offset + rank);
}
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
expect_prints 7 nvcc -rdc=true -arch=sm_80 -gencode arch=compute_90,code=sm_90 later.cu -run
"$HEDDLE" dump --ptx a.out >linked
expect_contains linked griddepcontrol.wait

# Variables of one file, which a kernel names before the host does.
cat >private.cu <<'END'
#include <stdio.h>
static __constant__ int factor;
static __device__ int product[2] = {1, 1};
static __managed__ int launches;
namespace { __device__ int offset = 4; }
__global__ void multiply() { product[1] = factor * 7 + offset, launches++; }
int main()
{
    int in = 5, out[2];
    cudaMemcpyToSymbol(factor, &in, sizeof in);
    cudaMemcpyToSymbol(offset, &in, sizeof in);
    multiply<<<1, 1>>>();
    cudaMemcpyFromSymbol(out, product, sizeof out);
    printf("%d %d %d\n", out[0], out[1], launches);
}
END
expect_prints "1 40 1" nvcc -rdc=true private.cu -run

# A kernel launches one from another file.
cat >child.cu <<'END'
#include <stdio.h>
__global__ void child(int n) { printf("child of %d\n", n); }
END
cat >parent.cu <<'END'
__global__ void child(int n);
__global__ void parent() { child<<<1, 1>>>(7); }
int main() { parent<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
expect_prints "child of 7" nvcc -rdc=true parent.cu child.cu -run

# Messages give a static kernel its name in the source, without what makes its symbol unique.
cat >hidden.cu <<'END'
static __global__ void poke(int *p) { *p = 1; }
int main() { poke<<<1, 1>>>(nullptr); return cudaDeviceSynchronize() != cudaErrorIllegalAddress; }
END
nvcc -rdc=true hidden.cu -o hidden
expect_status 0 ./hidden
expect_contains stderr " in poke(int*) at "
