// A trap ends the blocks that would compute for ever, even if they had taken every worker first.
#include "expect.h"

__global__ void search(unsigned *out, unsigned finder, unsigned never)
{
    if (blockIdx.x == finder)
        __trap();
    unsigned x = 2 * threadIdx.x + 1;
    while (x != never)
        x *= 2 * x + 1; // it stays odd
    out[threadIdx.x] = x;
}

int main()
{
    search<<<4, 32>>>(managed<unsigned>(32), 2, 0);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
