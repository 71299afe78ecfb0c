// expect: race
// A bulk reduction adds to sums that threads have just cleared, with no proxy fence for those.
// flags: -arch=sm_90
#include "async.h"

__global__ void total(int *sums)
{
    __shared__ __align__(16) int parts[128];
    parts[threadIdx.x] = 1;
    sums[threadIdx.x] = 0; // <-- here
    PTX(IF_FIXED("fence.proxy.async;", "fence.proxy.async.shared::cta;"));
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    PTX("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%0], [%1], 512;", // <-- here
        "l"(sums), "r"(shared(parts)));
    finish_bulk_stores();
}

int main()
{
    Buffer<int> cells(128);
    total<<<1, 128>>>(cells);
    finish();
    return cells.at(0) != 1;
}
