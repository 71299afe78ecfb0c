// expect: race
// A barrier follows the start of a bulk copy, but only its mbarrier frees the copy's source.
// flags: -arch=sm_90
#include "async.h"

__global__ void take(int *queue)
{
    __shared__ __align__(16) int tile[128];
    __shared__ uint64_t loaded;
    int t = threadIdx.x;
    if (t == 0) {
        init(&loaded, 1);
        expect(&loaded, sizeof tile);
        bulk_load(tile, queue, sizeof tile, &loaded); // <-- here
    }
    __syncthreads();
    IF_FIXED(wait(&loaded, 0), );
    queue[t] = -1; // <-- here
    wait(&loaded, 0);
    queue[128 + t] = tile[t];
}

int main()
{
    Buffer<int> cells(256);
    take<<<1, 128>>>(cells);
    finish();
}
