// A trap in the last warp of the last block ends loops that would take years to finish.
#include "expect.h"

__global__ void search(unsigned *found, unsigned long long turns)
{
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, x = thread;
    for (unsigned long long turn = 0; turn < turns; turn++) {
        x = x * x + (x >> 7) + 1;
        if (turn == 1000 && thread == gridDim.x * blockDim.x - 1) {
            *found = thread;
            __threadfence_system();
            __trap();
        }
    }
    *found = x;
}

int main()
{
    unsigned *found;
    SUCCEEDS(cudaMallocHost(&found, sizeof *found));
    search<<<64, 512>>>(found, 1ULL << 60);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    EXPECT(*found == 64 * 512 - 1);
}
