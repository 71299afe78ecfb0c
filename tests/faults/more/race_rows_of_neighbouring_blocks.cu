// expect: race
// Each block's row is one element too long, so it ends on the first of the next block's.
#include "support.h"

__global__ void fill(int *cells)
{
    if (threadIdx.x < IF_FIXED(40, 41))
        cells[blockIdx.x * 40 + threadIdx.x] = blockIdx.x; // <-- here
}

int main()
{
    Buffer<int> cells(4096);
    fill<<<64, 64>>>(cells);
    finish();
}
