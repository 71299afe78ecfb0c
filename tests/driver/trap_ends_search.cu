// Threads that search until one of them traps all get their turns, in every warp and block.
#include "expect.h"

__global__ void search(unsigned *found, unsigned target)
{
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
    for (unsigned candidate = thread;; candidate += step) {
        if (candidate * 2654435761U == target) {
            *found = candidate;
            __threadfence_system();
            __trap();
        }
    }
}

int main()
{
    unsigned *found, answer = 100 * 4096 + 4095;
    SUCCEEDS(cudaMallocHost(&found, sizeof *found));
    search<<<8, 512>>>(found, answer * 2654435761U);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    EXPECT(*found == answer);
}
