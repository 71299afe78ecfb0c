// Runs of lanes share an address, and the first lane of some runs is idle.
#include <cstdio>

__global__ void read_by_runs(const int *in, int *out)
{
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    if (threadIdx.x % 8 != 0)
        out[threadIdx.x] = in[lane / 16] + ((const volatile int *)in)[lane / 8];
}

int main()
{
    int *in, *out, wrong = 0;
    cudaMallocManaged(&in, 4 * sizeof(int));
    cudaMallocManaged(&out, 32 * sizeof(int));
    for (int i = 0; i < 32; i++)
        in[i % 4] = 1 << (4 * (i % 4)), out[i] = -1;
    read_by_runs<<<1, 32>>>(in, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 32; i++)
        wrong += out[i] != (i % 8 ? in[i / 16] + in[i / 8] : -1);
    printf("%d wrong\n", wrong);
}
