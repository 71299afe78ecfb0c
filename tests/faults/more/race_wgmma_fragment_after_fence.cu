// expect: race
// A register of A is loaded after the fence that should follow the load.
// flags: -arch=sm_90a
#include "async.h"

__global__ void product(int *out)
{
    __shared__ __align__(128) int tile[128];
    uint64_t b = fill_tile(tile);
    int d0 = 0, d1 = 0, d2 = 0, d3 = 0;
    for (int step = 0; step < 2; step++) {
        IF_FIXED(, wgmma_fence());
        int a = tile[threadIdx.x] << step; // <-- here
        IF_FIXED(wgmma_fence(), );
        WGMMA("wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, {%4, %4, %4, %4}, %5, 1;" // <-- here
              : "+r"(d0), "+r"(d1), "+r"(d2), "+r"(d3) : "r"(a), "l"(b));
        finish_products();
    }
    out[threadIdx.x] = d0;
}

int main()
{
    Buffer<int> cells(128);
    product<<<1, 128>>>(cells);
    finish();
    return cells.at(0) != 96;
}
