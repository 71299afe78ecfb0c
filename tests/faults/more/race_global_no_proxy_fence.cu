// expect: race
// Threads write global memory that a bulk copy then reads. Their proxy fence is for shared memory.
// flags: -arch=sm_90
#include "async.h"

__global__ void round_trip(int *cells)
{
    __shared__ __align__(16) int tile[128];
    __shared__ uint64_t loaded;
    int t = threadIdx.x;
    if (t == 0)
        init(&loaded, 1);
    cells[128 + t] = t; // <-- here
    PTX(IF_FIXED("fence.proxy.async.global;", "fence.proxy.async.shared::cta;"));
    __syncthreads();
    if (t == 0) {
        expect(&loaded, sizeof tile);
        bulk_load(tile, cells + 128, sizeof tile, &loaded); // <-- here
    }
    wait(&loaded, 0);
    cells[t] = tile[127 - t];
}

int main()
{
    Buffer<int> cells(256);
    round_trip<<<1, 128>>>(cells);
    finish();
    return cells.at(0) != 127;
}
