// expect: race
// The accumulators are cleared for the next tile while a product is still adding to them.
// flags: -arch=sm_90a
#include "async.h"

__global__ void product(int *out)
{
    __shared__ __align__(128) int tile[128];
    uint64_t operand = fill_tile(tile);
    int d[4] = {};
    wgmma_fence();
    multiply(d[0], d[1], d[2], d[3], operand); // <-- here
    IF_FIXED(finish_products(), );
    for (int &sum : d)
        sum = 0; // <-- here
    wgmma_fence();
    multiply(d[0], d[1], d[2], d[3], operand);
    finish_products();
    out[threadIdx.x] = d[0];
}

int main()
{
    Buffer<int> cells(128);
    product<<<1, 128>>>(cells);
    finish();
    return cells.at(0) != 32;
}
