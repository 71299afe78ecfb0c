// expect: race
// The last block fetches the others' results with a bulk copy. They have only __threadfence().
// flags: -arch=sm_90
#include "async.h"

__device__ unsigned finished;

__global__ void gather(int *cells)
{
    __shared__ __align__(16) int parts[4];
    __shared__ uint64_t loaded;
    cells[4 + blockIdx.x] = 1; // <-- here
    IF_FIXED(PTX("fence.proxy.async;"), );
    __threadfence();
    if (atomicAdd(&finished, 1) != gridDim.x - 1)
        return;
    init(&loaded, 1);
    expect(&loaded, sizeof parts);
    bulk_load(parts, cells + 4, sizeof parts, &loaded); // <-- here
    wait(&loaded, 0);
    cells[0] = parts[0] + parts[1] + parts[2] + parts[3];
}

int main()
{
    Buffer<int> cells(8);
    gather<<<4, 1>>>(cells);
    finish();
    return cells.at(0) != 4;
}
