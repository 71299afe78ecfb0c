// The last warp's descending indices wrap past its idle lanes, so its accesses are left to C, which
// needs an aligned stack.
#include <cstdio>

__global__ void update(const unsigned *in, unsigned *rows, unsigned *results)
{
    unsigned value = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    const unsigned id = blockIdx.x * blockDim.x + value, last = gridDim.x * blockDim.x - 1;
    if (value % 5 == 0) {
        unsigned old = rows[last - id];
        rows[last - id] = value + 1;
        value = old;
    }
    value += ((const volatile unsigned *)in)[threadIdx.y];
    *(volatile unsigned *)&rows[last - id] = *(volatile unsigned *)&rows[last - id] + value;
    results[id] = value;
}

int main()
{
    unsigned *in, *rows, wrong = 0;
    cudaMallocManaged(&in, sizeof *in);
    cudaMallocManaged(&rows, 480 * sizeof *rows);
    *in = 1000;
    for (unsigned i = 0; i < 240; i++)
        rows[i] = 7 * i;
    update<<<2, 120>>>(in, rows, rows + 240);
    cudaError_t status = cudaDeviceSynchronize();
    for (unsigned i = 0; i < 240; i++) {
        unsigned thread = (239 - i) % 120;
        wrong += rows[i] != 7 * i + thread + 1000 + (thread % 5 == 0);
    }
    printf("%s, %u wrong\n", cudaGetErrorName(status), wrong);
}
