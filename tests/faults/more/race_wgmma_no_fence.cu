// expect: race
// The first wgmma has no wgmma.fence before it.
// flags: -arch=sm_90a
#include "async.h"

__global__ void product(int *out)
{
    __shared__ __align__(128) int tile[128];
    uint64_t operand = fill_tile(tile);
    int d0 = 0, d1 = 0, d2 = 0, d3 = 0;
    IF_FIXED(wgmma_fence(), );
    multiply(d0, d1, d2, d3, operand); // <-- here
    finish_products();
    out[threadIdx.x] = d0 + d1 + d2 + d3;
}

int main()
{
    Buffer<int> cells(128);
    product<<<1, 128>>>(cells);
    finish();
    return cells.at(0) != 128;
}
