// expect: uninitialized
// Only the last block leaves a part of its tile unwritten.
#include "support.h"

__global__ void mirror(int *cells)
{
    __shared__ int tile[128];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    if (IF_FIXED(true, i < 8000))
        tile[t] = i;
    __syncthreads();
    cells[i] = tile[127 - t] + 1; // <-- here
}

int main()
{
    Buffer<int> cells(8192);
    mirror<<<63, 128>>>(cells);
    finish();
}
