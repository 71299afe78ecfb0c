// expect: race
// The accumulators are scaled between two products, and only the first has a fence.
// flags: -arch=sm_90a
#include "async.h"

__global__ void product(int *out)
{
    __shared__ __align__(128) int tile[128];
    uint64_t operand = fill_tile(tile);
    int d[4] = {};
    wgmma_fence();
    for (int step = 0; step < 2; step++) {
        IF_FIXED(wgmma_fence(), );
        multiply(d[0], d[1], d[2], d[3], operand); // <-- here
        finish_products();
        for (int &sum : d)
            sum *= 2; // <-- here
    }
    out[threadIdx.x] = d[0];
}

int main()
{
    Buffer<int> cells(128);
    product<<<1, 128>>>(cells);
    finish();
    return cells.at(0) != 192;
}
