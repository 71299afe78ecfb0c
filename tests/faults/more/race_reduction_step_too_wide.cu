// expect: race
// In one step of a reduction, one thread too many takes part.
#include "support.h"

__global__ void reduce(int *cells)
{
    __shared__ int parts[256];
    int t = threadIdx.x;
    parts[t] = parts[t + 128] = 1;
    __syncthreads();
    for (int half = 64; half > 0; half /= 2) {
        if (t < half + IF_FIXED(0, (half == 8)))
            parts[t] += parts[t + half]; // <-- here
        __syncthreads();
    }
    cells[t] = parts[0];
}

int main()
{
    Buffer<int> cells(128);
    reduce<<<1, 128>>>(cells);
    finish();
    return cells.at(0) != 128;
}
